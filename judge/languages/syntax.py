"""How a language writes its comments and strings: plain data, which `lexer` reads.

Each language has its own `Syntax` among its quirks. The forms that several of them share are here.
"""

from typing import Literal, NamedTuple

# A splice is a backslash that joins two lines. A form of the kind "code" is stepped over and not
# reported: it only looks like the start of another, as the apostrophe in 1'000 does.
Kind = Literal["comment", "string", "splice", "code"]


class Form(NamedTuple):
    """One way to write a comment or a string. Its texts are regular expressions."""

    kind: Kind
    opening: str
    closing: str = ""  # if it is empty, the opening is the whole form
    # With this, the opening's first group is a mark, as the x of R"x( is. The form then ends at
    # `closing`, the same mark, and `after_mark`.
    after_mark: str | None = None
    escape: str = ""  # what is stepped over inside it
    nested: str = ""  # what needs a closing of its own inside it
    hole: str = ""  # what opens code inside it
    hole_ends: str = "}"  # the characters that end that code, outside any brackets
    one_line: bool = False  # it ends with its line at the latest
    next_line: bool = False  # its text starts on the next line, as a here document's does
    not_after: str = ""  # it is an operator where the code before it ends like this


class Syntax(NamedTuple):
    forms: tuple[Form, ...] = ()  # where two open at one place, the first counts
    # A source in which this pattern is found has these forms instead.
    dialect: tuple[str, tuple[Form, ...]] | None = None


ESCAPE = r"\\\r\n|\\."
LINE_END = r"(?=[\r\n])"

SLASHES = Form("comment", "//", LINE_END)
BLOCK = Form("comment", r"/\*", r"\*/")
NESTED_BLOCK = BLOCK._replace(nested=r"/\*")
HASH = Form("comment", "#", LINE_END)
SHEBANG = Form("comment", r"\A#!", LINE_END)
DOUBLE = Form("string", '"', '"', escape=ESCAPE, one_line=True)
SINGLE = Form("string", "'", "'", escape=ESCAPE, one_line=True)
LONG_DOUBLE = DOUBLE._replace(one_line=False)
LONG_SINGLE = SINGLE._replace(one_line=False)
# One character, in a language where an apostrophe has other uses too.
CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\s]{0,9}+)'"
