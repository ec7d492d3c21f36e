"""The scanners' way to the lexer, which is imported only when a source needs it.

Most solutions are one file that plainly uses no other. Loading the lexer and compiling its
patterns would add about two milliseconds to each of their submissions.
"""


def masked(text: str, scanner: str, *, strings: bool = True) -> str:
    """What `lexer.masked` leaves of a source, in the syntax of this scanner's language."""
    from judge.languages import lexer, syntax

    return lexer.masked(text, syntax.of(scanner), strings=strings)
