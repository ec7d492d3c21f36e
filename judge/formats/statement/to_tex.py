"""Writes a statement as TeX that uses no macro but LaTeX's own and those of Kattis's packages."""

import re
from collections.abc import Mapping

from pylatexenc import latexencode

from judge.formats.statement.tree import Node, Part, Statement, item_number

_FORMS = {
    "p": "%s\n\n",
    "h2": "\\section*{%s}\n\n",
    **dict.fromkeys(("h3", "h4", "h5", "h6"), "\\subsection*{%s}\n\n"),
    "ul": "\\begin{itemize}\n%s\\end{itemize}\n\n",
    "ol": "\\begin{enumerate}\n%s\\end{enumerate}\n\n",
    "blockquote": "\\begin{quote}\n%s\\end{quote}\n\n",
    "em": "\\emph{%s}",
    "strong": "\\textbf{%s}",
    "code": "\\texttt{%s}",
    "u": "\\underline{%s}",
    "s": "\\sout{%s}",
    "sub": "\\textsubscript{%s}",
    "sup": "\\textsuperscript{%s}",
    "br": "\\newline\n%s",
}
_OWN_DISPLAY = re.compile(r"\\begin\{(?:align|alignat|eqnarray|equation|flalign|gather|multline)\b")


def write(statement: Statement, pictures: Mapping[str, str]) -> str:
    """`pictures` gives the name of each picture's file in the package. Any other is left out."""

    def written(part: Part) -> str:
        if isinstance(part, str):
            return re.sub("-(?=-)", "-{}", escaped(part))  # two hyphens would make a dash
        inner = [written(child) for child in part.children]
        match part.kind:
            case "pre":
                return f"\\begin{{verbatim}}\n{part.text.rstrip()}\n\\end{{verbatim}}\n\n"
            case "formula":
                return f"${part.text}$"
            case "display":
                return f"{part.text}\n" if _OWN_DISPLAY.match(part.text) else f"\\[{part.text}\\]\n"
            case "a":
                return f"{''.join(inner)} (\\texttt{{{escaped(part.attributes['href'])}}})"
            case "picture" if name := pictures.get(part.attributes["name"]):
                return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"
            case "table":
                columns = "l" * max((sum(map(_span, row.nodes)) for row in part.nodes), default=1)
                return f"\\begin{{tabular}}{{{columns}}}\n{''.join(inner)}\\end{{tabular}}\n\n"
            case "tr":
                return _guarded(" & ".join(inner)) + " \\\\\n"
            case "td" | "th":
                text = "".join(inner).strip().replace("\n\n", " ")
                return f"\\multicolumn{{{_span(part)}}}{{l}}{{{text}}}" if _span(part) > 1 else text
            case "ul" | "ol":
                items = (f"{_item(part, at)} {_guarded(text)}" for at, text in enumerate(inner))
                return _FORMS[part.kind] % "".join(items)
        return _FORMS.get(part.kind, "%s") % "".join(inner)

    return written(statement.body)


def escaped(text: str) -> str:
    digits = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
    parts = re.split("([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", text)
    return "".join(
        f"$^{{{part.translate(digits)}}}$"
        if number % 2
        else latexencode.unicode_to_latex(part, unknown_char_warning=False)
        for number, part in enumerate(parts)
    )


def _item(whole: Node, index: int) -> str:
    """Starts an item. If LaTeX would number it otherwise, its own number is given."""
    number = item_number(whole.attributes, index)
    return "\\item" if number == str(index + 1) else f"\\item[{number}.]"


def _span(cell: Node) -> int:
    return int(cell.attributes.get("colspan", 1))


def _guarded(text: str) -> str:
    """Keeps a leading bracket or star from being read as an option of the command before it."""
    return f"{{}}{text}" if text.startswith(("[", "*")) else text
