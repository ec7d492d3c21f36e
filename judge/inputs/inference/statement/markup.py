r"""Rewrites a statement's source in one plain form, so that one set of patterns can read any.

In that form a heading is `# Input`, an item starts with `- `, and quoted text is in backticks.
Mathematics is ASCII with no delimiters, and each symbol starts with `@`. So both
`$1 \le a_i \le 100\,000$` and `1 ≤ a<sub>i</sub> ≤ 100,000` become `1 <= @a[i] <= 100000`.
"""

import re
import unicodedata
from html.parser import HTMLParser

SYMBOL = r"@[A-Za-z]++(?>\[[^\]\n]*\])?+"
VERTICAL_DOTS = "⋮"

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"  # A TeX argument, with braces in it.
_SIGNS = {
    "<=": r"\le \leq \leqq \leqslant ≤ ≦ ⩽",
    ">=": r"\ge \geq \geqq \geqslant ≥ ≧ ⩾",
    "<": r"\lt",
    ">": r"\gt",
    "!=": r"\ne \neq ≠",
    "*": r"\cdot \times · ⋅ × ∗",
    "-": "− –",
    "|": r"\lvert \rvert \vert ∣",
    " ... ": r"\dots \ldots \cdots \dotsc \dotsb … ⋯",
    VERTICAL_DOTS: r"\vdots",
    "(": r"\lfloor ⌊",
    ")": r"\rfloor ⌋",
    "{": r"\lbrace",
    "}": r"\rbrace",
    " sum ": r"\sum ∑ Σ",
    " in ": r"\in ∈",
    "min": r"\min",
    "max": r"\max",
    "l": r"\ell ℓ",
    " ": r"\, \; \: \quad \qquad",
}
_MEANINGS = {sign: meaning for meaning, signs in _SIGNS.items() for sign in signs.split()}
_WORDS_IN_MATHEMATICS = {"min", "max", "sum", "len", "and", "or", "for", "in", "if", "is", "mod"}

_ANY_FORMAT = (
    (r"(?m)^ *~~~.*", "```"),
    (r"(?m)^ *[-*•] ", "\n- "),
    (r"<sup>(.*?)</sup>", r"^{\1}"),
    (r"<sub>(.*?)</sub>", r"_{\1}"),
    (r"\*\*(\S(?:.*?\S)?)\*\*", r"\1"),
    (r"\\\$", "＄"),  # It is no delimiter.
    (r"\$+|\\[()\[\]]", "$"),
    (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits)(?![A-Za-z])|\\!", ""),
    (rf"\\(?:hspace|vspace|label|includegraphics)\*?(?:\[[^\]]*\])?{_GROUP}", " "),
    (rf"\\(?:texttt|mathtt|t){_GROUP}", r"`\1`"),
    (rf"\\(?:text[a-z]*|math[a-z]+|emph|operatorname|num|numprint|mbox){_GROUP}", r"\1"),
    (r"\{\\(?:rm|it|bf|em) ([^{}]*)\}", r"\1"),
    (rf"\\[dt]?frac{_GROUP}\s*{_GROUP}", r"(\1)/(\2)"),
    (rf"\\binom{_GROUP}\{{2\}}", r"(\1)*(\1-1)/2"),
    (r"\\not\s*=", "!="),
    (r"\\([#_&%{}])", r"\1"),
    (r"\\\s|[^\S\n]", " "),
    (r"\{,\}", ","),
)
_AFTER_SIGNS = (
    (r"\\(?=[A-Za-z])", " "),
    (r"(?<![\w.])[0-9]{1,3}(?:(?:,|'| +)[0-9]{3})+(?![0-9])", lambda m: re.sub(r"\D", "", m[0])),
    # An ordinal, such as the i-th or the (i+1)-st, names no value.
    (r"\$?(?:\([^()$]*\)|\b[a-z])\$?(?:-|\$?\^\{* ?)(?:th|st)\b\}*\$?|\$[a-z]\$'?th\b", None),
    (r"sum *_(?:\{[^{}]*\}|\w)(?:\^(?:\{[^{}]*\}|\w))?", "sum "),
)


def plain(source: str, suffix: str) -> str:
    """`source` is HTML if `suffix` says so, and else Markdown or text, with TeX for formulas."""
    if suffix in (".html", ".htm"):
        source = _HtmlReader(source).text
    source = re.sub("[⁰¹²³⁴-⁹]+", lambda found: f"^{{{_ascii(found[0])}}}", source)
    source = re.sub("[₀-₉ᵢⱼₙₘₖ]+", lambda found: f"_{{{_ascii(found[0])}}}", source)
    source = re.sub("[\U0001d400-\U0001d7ffℎ]", lambda found: _ascii(found[0]), source)
    for pattern, replacement in _ANY_FORMAT:
        source = re.sub(pattern, replacement, source)
    text = re.sub(r"\\[A-Za-z]+|\\[,;:]|[^ -~]", lambda m: _MEANINGS.get(m[0], m[0]), source)
    for pattern, rewrite in _AFTER_SIGNS:
        text = re.sub(pattern, rewrite or _ordinal, text)
    if not re.search(r"[$^_]", text):
        text = _with_lost_scripts(text)
    blocks = re.split(r"(?m)^ *```.*$", text)
    return "\n\n".join(
        _mathematics(block.replace("$", " ")) if number % 2 else _prose(block)
        for number, block in enumerate(blocks)
    )


def readable(text: str) -> str:
    """Turns the plain form back into what a person would type."""
    text = re.sub(r"\[(\w)\]", r"_\1", " ".join(text.replace("@", "").split()))
    return re.sub(r" (?=[,.)])(?!\.\.)|(?<=\() ", "", text)


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _ordinal(found: re.Match[str]) -> str:
    return " ith " + "$" * (found[0].count("$") % 2)


def _with_lost_scripts(text: str) -> str:
    """Text that is copied from a browser loses its indices and powers: `1≤ai≤109`."""
    text = re.sub(r"(?:(?<=<=)|(?<=[*-]))10([3-9]|1[0-8])\b", r"10^{\1}", text)
    text = re.sub(r"(\.\.\.[ ,<=]*[A-Za-z])([nmk])\b", r"\1_\2", text)
    return re.sub(r"\b([A-Za-z])(ij|[ij0-9])\b", r"\1_{\2}", text)


def _prose(text: str) -> str:
    """Outside delimiters, a lone letter is a symbol unless it reads as an English word."""

    def marked(found: re.Match[str]) -> str:
        if found[1] is not None:
            return f" {_mathematics(found[1])} "
        if found[0].startswith("`"):
            is_literal = not re.search(r"[$<>]|\w \w\b|\w_", found[0])
            return found[0] if is_literal else f" {_prose(found[0][1:-1])} "
        return _mathematics(found[0])

    article = r"[aAI]\s+(?!(?:and|or|is|to|of|lines|integers)\b)(?:[A-Za-z]{2}|[`\"$0-9])"
    letter = r"(?<![\w'’\"“‘])(?<!\w\.)(?:[A-Za-z]+_(?:\{[^{}]*\}|\w+)|[A-Za-z](?![\w'’]|\.\w\.))"
    number = r"\b[0-9]+(?:\^\{[^{}]*\}|[nmkNMK]\b)"
    pattern = rf"\$([^$]*)\$|`[^`\n]*`|(?!{article}){letter}(?:\[\w\])*|{number}"
    return re.sub(pattern, marked, text)


def _mathematics(text: str) -> str:
    def marked(found: re.Match[str]) -> str:
        name, index = found[1], found[2] or found[3] or ",".join(re.findall(r"\w+", found[4] or ""))
        if not name or name in _WORDS_IN_MATHEMATICS or name == "ith":
            return found[0]
        index = re.sub(r"[\s{}\[\]]", "", index)
        return f"@{name}[{index}]" if index else f"@{name}"

    text = re.sub(r"(?<![\w'`])([A-Za-z])'(?![A-Za-z])", r"\1prime", text)
    # A space is no break in `2 n - 1` or `m <= 2 n`, though it is in the query `2 x`.
    text = re.sub(r"(?<![\w^])([2-9]) +(?=[A-Za-z] *[-+] *[0-9])", r"\1", text)
    text = re.sub(r"([<>]=? *[0-9]+) +(?=[A-Za-z]\b)", r"\1", text)
    symbol = rf"([A-Za-z]+)(?:\s*_\s*(?:{_GROUP}|([0-9]+|[A-Za-z]))|((?:\[\w\])+))?"
    text = re.sub(rf"`[^`\n]*`|\b[0-9.]+e[0-9]+\b|{symbol}", marked, text)
    text = re.sub(r"\^\s*\{\s*(@?\w+)\s*\}", r"^\1", text)
    return re.sub(r"\^\{([^{}]*)\}", r"^(\1)", text)


class _HtmlReader(HTMLParser):
    """Gives a page as Markdown, in `text`."""

    _AROUND = {
        "var": ("$", "$"),
        "sup": ("^{", "}"),
        "sub": ("_{", "}"),
        "pre": ("\n```\n", "\n```\n"),
        "li": ("\n\n- ", "\n\n"),
        "br": ("\n", ""),
        **dict.fromkeys(("code", "tt", "tex-font-style-tt"), ("`", "`")),
        **dict.fromkeys(("p", "div", "tr", "section"), ("\n\n", "\n\n")),
        **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "section-title"), ("\n# ", "\n")),
    }

    def __init__(self, source: str) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._open: list[tuple[str, str]] = []  # Each tag, and the text that ends it.
        self.feed(source)
        self.close()
        self.text = "".join(self._parts)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        kinds = (*(dict(attrs).get("class") or "").split(), tag)
        start, end = next((self._AROUND[k] for k in kinds if k in self._AROUND), ("", ""))
        if tag == "code" and self._open and self._open[-1][0] == "pre":
            start = end = ""
        self._parts.append(start)
        self._open.append((tag, end))

    def handle_endtag(self, tag: str) -> None:
        while any(tag == name for name, _ in self._open):
            name, end = self._open.pop()
            self._parts.append(end)
            if name == tag:
                return

    def handle_data(self, data: str) -> None:
        if self.lasttag not in ("script", "style") or not self.cdata_elem:
            self._parts.append(data)
