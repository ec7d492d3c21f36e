"""Ruby, whose files use one another through require_relative."""

import re
from collections.abc import Iterator

from judge.languages import slips
from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree
from judge.languages.syntax import ESCAPE, HASH, LONG_SINGLE, Form, Syntax

# `/` and `%` are operators after a value, and open a literal anywhere else. After a name and a
# space they open one if no space follows, as in `puts %w[a b]`. Ruby itself asks whether the name
# is a variable, which a lexer cannot know; so such a literal is ended with its line.
_KEYWORDS = "and elsif if not or return then unless until when while"
_NAME = r"\w" + "".join(rf"(?<!\b{word})" for word in _KEYWORDS.split())
_VALUE = rf'(?:{_NAME}|[])}}"]) ?|[.:]'
_TEXT = Form("string", "", escape=ESCAPE, hole=r"#\{")


def _literals() -> list[Form]:
    literals = [_TEXT._replace(opening="/", closing="/")]
    for letters, text in (("[qwis]", _TEXT._replace(hole="")), ("[QWIrx]?", _TEXT)):
        for left, right in ((r"\(", r"\)"), (r"\[", r"\]"), (r"\{", r"\}"), ("<", ">")):
            literals.append(text._replace(opening=f"%{letters}{left}", closing=right, nested=left))
        opening = rf"%{letters}([^\w\s=(\[{{<])"
        literals.append(text._replace(opening=opening, closing=r"(?=[^\w\s])", after_mark=""))
    arguments = [
        form._replace(opening=rf"(?<=\w )(?!.[\s=]){form.opening}", one_line=not form.nested)
        for form in literals
    ]
    return [*arguments, *(form._replace(not_after=_VALUE) for form in literals)]


_HERE = Form("string", "", r"\n[ \t]*+", after_mark=r"(?=\r?$)", next_line=True)
SYNTAX = Syntax(
    (
        HASH,
        Form("comment", r"^=begin\b", r"^=end\b[^\r\n]*+"),
        Form("string", r"^__END__\r?$", r"\Z"),
        Form("code", r"""\$["'`/]|(?:\bdef |[.:])`"""),  # $' is a variable, and ` may be a method
        Form("string", r"""\?\\?["'`#/%]""", not_after=r'[\w)\]}"]'),  # ?" is a character
        _TEXT._replace(opening='"', closing='"'),
        _TEXT._replace(opening="`", closing="`"),
        LONG_SINGLE,
        _HERE._replace(opening=r"""<<[~-]["'`]([^"'`\n]++)["'`]"""),
        _HERE._replace(opening=r"<<[~-]([^\W\d]\w*+)"),
        _HERE._replace(opening=r"""(?<![\w)\]"'])<<["'`]?([A-Z_]\w*+)["'`]?"""),
        *_literals(),
    )
)

_REQUIRE = r"""\brequire_relative[\s(]*+['"]([^'"\n]+)['"]"""


class Ruby(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Ruby's integers do not overflow, so look for a mask or a `pack` of 32 bits.",
        "Ruby's integers do not overflow, so look for a mask or a `pack` of 64 bits.",
    )

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
        if "require_relative" not in (text := tree.text(file)):
            return
        # Strings are searched too. The lexer has to guess where some of Ruby's start, and a wrong
        # guess must not hide a file.
        for name in re.findall(_REQUIRE, self.masked(text, strings=False)):
            if found := tree.file(file.folder, name.removesuffix(".rb") + ".rb", (".rb",)):
                yield found

    def explain_silent_run(self, stderr: str, files: list[slips.Source]) -> str:
        return slips.uncalled_main(files[0], "def", "main")


QUIRKS = Ruby
