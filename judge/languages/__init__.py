"""Languages: a table that users may add to, the toolchains that it names, and their `quirks`."""

STRING = "\"'*+"  # a pattern for one string in what `lexer.masked` returns
