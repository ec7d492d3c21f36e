"""How Python writes its comments and strings."""

from judge.languages.syntax import ESCAPE, HASH, Form, Syntax


def _strings(quote: str) -> tuple[Form, Form]:
    plain = Form("string", quote, quote, escape=ESCAPE, one_line=len(quote) == 1)
    formatted = plain._replace(
        opening=rf"(?<!\w)(?i:[ft]r?|r[ft]){quote}",
        escape=r"\\\r\n|\\[^{]|\{\{",
        hole=r"\{",
        hole_ends="}:",  # a format follows the colon
    )
    return plain, formatted


SYNTAX = Syntax(
    (
        HASH,
        Form("splice", r"\\(?:\r\n?|\n)"),
        *(form for quote in ('"""', "'''", '"', "'") for form in _strings(quote)),
    )
)
