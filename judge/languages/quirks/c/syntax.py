"""How C and C++ write their comments and strings."""

from judge.languages.syntax import DOUBLE, LINE_END, SINGLE, Form, Syntax

_SPLICE = r"\\[ \t]*+(?:\r\n?|\n)"
_SPLICES = f"(?>{_SPLICE})*+"
SYNTAX = Syntax(
    (
        Form("comment", f"/{_SPLICES}/", LINE_END, escape=_SPLICE),
        Form("comment", rf"/{_SPLICES}\*", rf"\*{_SPLICES}/"),
        Form("splice", _SPLICE),
        Form("string", r'(?<!\w)(?:u8|[uUL])?R"([^\s()\\]{0,16}+)\(', r"\)", after_mark='"'),
        DOUBLE._replace(escape=rf"{_SPLICE}|\\{_SPLICES}."),
        SINGLE._replace(escape=rf"{_SPLICE}|\\{_SPLICES}."),
        Form("code", r"(?<![\w.])\.?\d[\w.]*+(?>'\w[\w.]*+)++"),  # 1'000'000
        Form("code", r"#[ \t]*+include[ \t]*+<[^<>\r\n]*+>"),  # <a//b.h>
    )
)
