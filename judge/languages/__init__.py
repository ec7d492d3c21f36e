"""Languages as data: the built-in table, a workspace's additions, and the programs they name."""

STRING = "\"'*+"  # a pattern for one string in what `lexer.masked` returns
