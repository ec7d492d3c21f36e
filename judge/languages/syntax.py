"""How each language writes its comments and strings: plain data, which `lexer` reads."""

from judge.languages.lexer import Form, Syntax

_ESCAPE = r"\\\r\n|\\."
_LINE_END = r"(?=[\r\n])"

_SLASHES = Form("comment", "//", _LINE_END)
_BLOCK = Form("comment", r"/\*", r"\*/")
_NESTED_BLOCK = _BLOCK._replace(nested=r"/\*")
_HASH = Form("comment", "#", _LINE_END)
_SHEBANG = Form("comment", r"\A#!", _LINE_END)
_DOUBLE = Form("string", '"', '"', escape=_ESCAPE, one_line=True)
_SINGLE = Form("string", "'", "'", escape=_ESCAPE, one_line=True)
_LONG_DOUBLE = _DOUBLE._replace(one_line=False)
_LONG_SINGLE = _SINGLE._replace(one_line=False)
# One character, in a language where an apostrophe has other uses too.
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\s]{0,9}+)'"


_C_SPLICE = r"\\[ \t]*+(?:\r\n?|\n)"
_C_SPLICES = f"(?:{_C_SPLICE})*+"
C = Syntax(
    (
        Form("comment", f"/{_C_SPLICES}/", _LINE_END, escape=_C_SPLICE),
        Form("comment", rf"/{_C_SPLICES}\*", rf"\*{_C_SPLICES}/"),
        Form("splice", _C_SPLICE),
        Form("string", r'(?<!\w)(?:u8|[uUL])?R"([^\s()\\]{0,16}+)\(', r"\)", after_mark='"'),
        _DOUBLE._replace(escape=rf"{_C_SPLICE}|\\{_C_SPLICES}."),
        _SINGLE._replace(escape=rf"{_C_SPLICE}|\\{_C_SPLICES}."),
        Form("code", r"(?<![\w.])\.?\d[\w.]*+(?:'\w[\w.]*+)++"),  # 1'000'000
        Form("code", r"#[ \t]*+include[ \t]*+<[^<>\r\n]*+>"),  # <a//b.h>
    )
)


_CSHARP_HOLES = Form("string", "", '"', hole=r"\{", hole_ends="}:")  # a format follows the colon
CSHARP = Syntax(
    (
        _SLASHES,
        _BLOCK,
        Form("string", r'("{3,}+)', r'(?<!")(?=""")', after_mark=""),
        _CSHARP_HOLES._replace(opening=r'\$@"|@\$"', escape=r'""|\{\{'),
        _CSHARP_HOLES._replace(opening=r'\$"(?!"")', escape=r"\\.|\{\{", one_line=True),
        Form("string", '@"', '"', escape='""'),
        _DOUBLE,
        _SINGLE,
        Form("string", r"#[ \t]*+(?:region|endregion|error|warning)\b", _LINE_END),  # free text
    )
)


GO = Syntax((_SLASHES, _BLOCK, Form("string", "`", "`"), _DOUBLE, _SINGLE))


_HASKELL_SYMBOL = r"[-!#$%&*+./<=>?@\\^|~:]"
HASKELL = Syntax(
    (
        Form("comment", f"(?<!{_HASKELL_SYMBOL})--++(?!{_HASKELL_SYMBOL})", _LINE_END),  # not -->
        Form("comment", r"\{-", r"-\}", nested=r"\{-"),
        _DOUBLE._replace(escape=r"\\\s++\\|\\\^?."),  # a gap between backslashes may span lines
        Form("string", rf"(?<![\w']){_CHARACTER}"),  # not the end of foldl'
    )
)


JAVA = Syntax((_SLASHES, _BLOCK, Form("string", '"""', '"""', escape=_ESCAPE), _DOUBLE, _SINGLE))


# A slash divides after a value, and opens a regular expression anywhere else. Only a parser can
# tell which a `)` or `}` is the end of. The first is taken for a value and the second is not.
_JS_KEYWORDS = "await case delete do else in instanceof new of return throw typeof void yield"
_JS_NAME = r"[\w$]" + "".join(rf"(?<!(?<![\w$.]){word})" for word in _JS_KEYWORDS.split())
_JS_REGEX = Form("string", "/", "/", escape=r"\\.|\[(?:\\.|[^]\\\r\n])*+\]?", one_line=True)
JAVASCRIPT = Syntax(
    (
        _SHEBANG,
        _SLASHES,
        _BLOCK,
        _DOUBLE,
        _SINGLE,
        Form("string", "`", "`", escape=_ESCAPE, hole=r"\$\{"),
        _JS_REGEX._replace(opening=r"/(?=[\\^]|\[[^\w\s]|\.\D)"),  # no divisor starts so
        _JS_REGEX._replace(not_after=rf'(?:{_JS_NAME}|[])"]|\+\+|--|\d\.)\s?'),
    )
)


KOTLIN = Syntax(
    (
        _SLASHES,
        _NESTED_BLOCK,
        Form("string", '"""', '"{3,}+', hole=r"\$\{"),
        _DOUBLE._replace(hole=r"\$\{"),
        _SINGLE,
        Form("code", "`", "`", one_line=True),  # `a name that's quoted`
    )
)


def _pascal(*, comments_nest: bool) -> tuple[Form, ...]:
    return (
        _SLASHES,
        Form("string", r"\{\$", r"\}"),  # a directive is no comment, and holds no code
        Form("comment", r"\{", r"\}", nested=r"\{" if comments_nest else ""),
        Form("comment", r"\(\*", r"\*\)", nested=r"\(\*(?!\))" if comments_nest else ""),
        Form("string", "'", "'", escape="''", one_line=True),
    )


PASCAL = Syntax(
    _pascal(comments_nest=False),  # the build's mode is Delphi's, unless the source sets another
    dialect=(r"(?i)\{\$mode\s++(?:obj)?fpc", _pascal(comments_nest=True)),
)


_PHP_HOLE = r"\{(?=\$)"
PHP = Syntax(
    (
        Form("string", r"\A|\?>", r"<\?(?i:php|=)?"),  # the text round the code is printed
        Form("comment", r"//|#(?!\[)", r"(?=[\r\n]|\?>)"),
        _BLOCK,
        Form("string", r"""<<<[ \t]*+["']?(\w++)["']?""", r"\n[ \t]*+", after_mark=r"\b"),
        _LONG_DOUBLE._replace(hole=_PHP_HOLE),
        _LONG_SINGLE,
        Form("string", "`", "`", escape=_ESCAPE, hole=_PHP_HOLE),
    )
)


def _python_strings(quote: str) -> tuple[Form, Form]:
    plain = Form("string", quote, quote, escape=_ESCAPE, one_line=len(quote) == 1)
    formatted = plain._replace(
        opening=rf"(?<!\w)(?i:[ft]r?|r[ft]){quote}",
        escape=r"\\\r\n|\\[^{]|\{\{",
        hole=r"\{",
        hole_ends="}:",  # a format follows the colon
    )
    return plain, formatted


PYTHON = Syntax(
    (
        _HASH,
        Form("splice", r"\\(?:\r\n?|\n)"),
        *(form for quote in ('"""', "'''", '"', "'") for form in _python_strings(quote)),
    )
)


# `/` and `%` are operators after a value, and open a literal anywhere else. After a name and a
# space they open one if no space follows, as in `puts %w[a b]`. Ruby itself asks whether the name
# is a variable, which a lexer cannot know; so such a literal is ended with its line.
_RUBY_KEYWORDS = "and elsif if not or return then unless until when while"
_RUBY_NAME = r"\w" + "".join(rf"(?<!\b{word})" for word in _RUBY_KEYWORDS.split())
_RUBY_VALUE = rf'(?:{_RUBY_NAME}|[])}}"]) ?|[.:]'
_RUBY_TEXT = Form("string", "", escape=_ESCAPE, hole=r"#\{")


def _ruby_literals() -> list[Form]:
    literals = [_RUBY_TEXT._replace(opening="/", closing="/")]
    for letters, text in (("[qwis]", _RUBY_TEXT._replace(hole="")), ("[QWIrx]?", _RUBY_TEXT)):
        for left, right in ((r"\(", r"\)"), (r"\[", r"\]"), (r"\{", r"\}"), ("<", ">")):
            literals.append(text._replace(opening=f"%{letters}{left}", closing=right, nested=left))
        opening = rf"%{letters}([^\w\s=(\[{{<])"
        literals.append(text._replace(opening=opening, closing=r"(?=[^\w\s])", after_mark=""))
    arguments = [
        form._replace(opening=rf"(?<=\w )(?!.[\s=]){form.opening}", one_line=not form.nested)
        for form in literals
    ]
    return [*arguments, *(form._replace(not_after=_RUBY_VALUE) for form in literals)]


_RUBY_HERE = Form("string", "", r"\n[ \t]*+", after_mark=r"(?=\r?$)", next_line=True)
RUBY = Syntax(
    (
        _HASH,
        Form("comment", r"^=begin\b", r"^=end\b[^\r\n]*+"),
        Form("string", r"^__END__\r?$", r"\Z"),
        Form("code", r"""\$["'`/]|(?:\bdef |[.:])`"""),  # $' is a variable, and ` may be a method
        Form("string", r"""\?\\?["'`#/%]""", not_after=r'[\w)\]}"]'),  # ?" is a character
        _RUBY_TEXT._replace(opening='"', closing='"'),
        _RUBY_TEXT._replace(opening="`", closing="`"),
        _LONG_SINGLE,
        _RUBY_HERE._replace(opening=r"""<<[~-]["'`]([^"'`\n]++)["'`]"""),
        _RUBY_HERE._replace(opening=r"<<[~-]([^\W\d]\w*+)"),
        _RUBY_HERE._replace(opening=r"""(?<![\w)\]"'])<<["'`]?([A-Z_]\w*+)["'`]?"""),
        *_ruby_literals(),
    )
)


RUST = Syntax(
    (
        _SLASHES,
        _NESTED_BLOCK,
        Form("string", r'(?<!\w)[bc]?r(#{0,255}+)"', '"', after_mark=""),
        _LONG_DOUBLE,
        Form("string", _CHARACTER),  # any other apostrophe starts a lifetime or a label
    )
)


_BY_SCANNER = {
    "c": C,
    "csharp": CSHARP,
    "go": GO,
    "haskell": HASKELL,
    "java": JAVA,
    "javascript": JAVASCRIPT,
    "kotlin": KOTLIN,
    "pascal": PASCAL,
    "php": PHP,
    "python": PYTHON,
    "ruby": RUBY,
    "rust": RUST,
}


def of(scanner: str) -> Syntax:
    """The syntax for a language's `scanner`. A language with none has no known forms."""
    return _BY_SCANNER.get(scanner, Syntax())
