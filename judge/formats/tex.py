"""Statements between TeX and Markdown, and TeX as plain text."""

import re
import textwrap
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pylatexenc import latex2text, latexencode, latexwalker, macrospec

# Each macro's arguments, and what it becomes as text and in Markdown.
_MACROS = {
    "problemname": ("{", "", ""),
    "section": ("*[{", "\n\n%(3)s\n\n", "\n\n## %(3)s\n\n"),
    "subsection": ("*[{", "\n\n%(3)s\n\n", "\n\n### %(3)s\n\n"),
    "illustration": ("{{{", "", "\n\n![](<%(2)s>)\n\n%(3)s\n\n"),
    "includegraphics": ("[{", "[picture]", "\n\n![](<%(2)s>)\n\n"),
    "caption": ("[{", "%(2)s", "%(2)s"),
    "label": ("{", "", ""),
    "ref": ("{", "", ""),
    "href": ("{{", "%(2)s (%(1)s)", "[%(2)s](%(1)s)"),
    "item": ("[", "\n\n- %(1)s", "\n\n- %(1)s"),
    **dict.fromkeys(("texttt", "t"), ("{", "%(1)s", "`%(1)s`")),
    **dict.fromkeys(("emph", "textit"), ("{", "%(1)s", "*%(1)s*")),
    "textbf": ("{", "%(1)s", "**%(1)s**"),
    "InputFile": ("", "\n\nInput\n\n", "\n\n## Input\n\n"),  # these are Polygon's
    "OutputFile": ("", "\n\nOutput\n\n", "\n\n## Output\n\n"),
    "Note": ("", "\n\nNote\n\n", "\n\n## Note\n\n"),
    "Interaction": ("", "\n\nInteraction\n\n", "\n\n## Interaction\n\n"),
    "Scoring": ("", "\n\nScoring\n\n", "\n\n## Scoring\n\n"),
    "exmp": ("{{", "", ""),
    "exmpfile": ("{{", "", ""),
}
_SYMBOLS = {"le": "≤", "ge": "≥", "ne": "≠", "lt": "<", "gt": ">", "dots": "…", "bmod": " mod "}
_SYMBOLS |= {name: name for name in ("min", "max", "log", "gcd")} | {"cdot": "·"}
_BLOCKS = {
    "paragraph": "%s\n\n",
    "heading": "\\section*{%s}\n\n",
    "bullet_list": "\\begin{itemize}\n%s\\end{itemize}\n\n",
    "ordered_list": "\\begin{enumerate}\n%s\\end{enumerate}\n\n",
    "list_item": "\\item %s",
    "blockquote": "\\begin{quote}\n%s\\end{quote}\n\n",
    "em": "\\emph{%s}",
    "strong": "\\textbf{%s}",
    "softbreak": "\n%s",
    "hardbreak": "\\\\\n%s",
}


def markdown() -> MarkdownIt:
    """With $ for mathematics, and tables. HTML is only text."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)


def as_text(source: str) -> str:
    paragraphs = _convert(source, in_markdown=False).split("\n\n")
    return "\n\n".join(p if "|" in p or "\n  " in p else textwrap.fill(p, 80) for p in paragraphs)


def as_markdown(source: str) -> str:
    """Its mathematics stays in TeX."""
    return _convert(source, in_markdown=True)


def from_markdown(text: str) -> str:
    return _tex(SyntaxTreeNode(markdown().parse(text)))


def _convert(source: str, in_markdown: bool) -> str:
    reading = latexwalker.get_default_latex_context_db()
    specs = [macrospec.MacroSpec(name, args) for name, (args, *_) in _MACROS.items()]
    blocks = [macrospec.EnvironmentSpec("problem", "{{{{{")]
    reading.add_context_category("ours", prepend=True, macros=specs, environments=blocks)
    writing = latex2text.get_default_latex_context_db()
    forms = {name: form[1 + in_markdown] for name, form in _MACROS.items()} | _SYMBOLS
    writing.add_context_category(
        "ours",
        prepend=True,
        macros=[latex2text.MacroTextSpec(name, form) for name, form in forms.items()],
        environments=[latex2text.EnvironmentTextSpec("tabular", _table)],
    )
    converter = latex2text.LatexNodes2Text(
        writing, math_mode="verbatim" if in_markdown else "text", strict_latex_spaces=False
    )
    source = _with_numbers(source)
    code = re.compile(r"(?s)\\begin\{(verbatim|lstlisting)\}\n?(.*?)\\end\{\1\}")
    parts, texts = code.split(source), []
    for prose, verbatim in zip(parts[::3], [*parts[2::3], ""], strict=True):
        prose = re.sub(
            r"(?s)\\\((.*?)\\\)", r"$\1$", re.sub(r"(?s)\\\[(.*?)\\\]", r"$$\1$$", prose)
        )
        if not in_markdown:
            prose = re.sub(r"(?<!\\)([_^])\{([^{}]*[^\w{}][^{}]*)\}", r"\1(\2)", prose)
            prose = re.sub(r"(\\(?:leq?|geq?|neq?|cdot|times))\s+", r"\1{} ", prose)
        try:
            text = converter.latex_to_text(prose, latex_context=reading)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            text = prose  # a macro with too few arguments
        texts += [re.sub(r"(?m)^[ \t]+", "", text), textwrap.indent(verbatim, "    ")]
    return re.sub(r"\n\s*\n", "\n\n", "\n\n".join(texts)).strip("\n")


def _with_numbers(source: str) -> str:
    """Each \\ref to a figure, as that figure's number."""
    figures = re.findall(r"(?s)\\begin\{figure\}.*?\\end\{figure\}", source)
    for number, figure in enumerate(figures, 1):
        for label in re.findall(r"\\label(\{.*?\})", figure):
            source = source.replace(f"\\ref{label}", str(number))
        source = source.replace(
            figure, figure.replace("\\caption{", f"\\caption{{Figure {number}: ")
        )
    return source


def _table(node: Any, l2tobj: Any) -> str:
    rows: list[list[list[Any]]] = [[[]]]
    for part in node.nodelist:
        if getattr(part, "macroname", "") == "\\":
            rows.append([[]])
        elif getattr(part, "specials_chars", "") == "&":
            rows[-1].append([])
        else:
            rows[-1][-1].append(part)
    cells = [[" ".join(l2tobj.nodelist_to_text(cell).split()) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in cells if any(row)]
    return "\n".join(["", "", *lines[:1], "| --- " * len(cells[0]) + "|", *lines[1:], "", ""])


def _tex(node: SyntaxTreeNode) -> str:
    inner = "".join(map(_tex, node.children))
    match node.type:
        case "text":
            return escaped(node.content)
        case "code_inline":
            return f"\\texttt{{{escaped(node.content)}}}"
        case "fence" | "code_block":
            return f"\\begin{{verbatim}}\n{node.content}\\end{{verbatim}}\n\n"
        case "math_inline":
            return f"${node.content}$"
        case "math_block" | "math_inline_double":
            return f"\\[{node.content}\\]\n"
        case "link":
            return f"{inner} (\\texttt{{{escaped(str(node.attrs['href']))}}})"
        case "image":
            return f"\\includegraphics[width=0.6\\textwidth]{{{node.attrs['src']}}}"
        case "table":
            columns = "l" * len(node.children[0].children[0].children)
            return f"\\begin{{tabular}}{{{columns}}}\n{inner}\\end{{tabular}}\n\n"
        case "tr":
            return " & ".join(map(_tex, node.children)) + " \\\\\n"
    return _BLOCKS.get(node.type, "%s") % inner


def escaped(text: str) -> str:
    digits = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
    parts = re.split("([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", text)
    return "".join(
        f"$^{{{part.translate(digits)}}}$"
        if number % 2
        else latexencode.unicode_to_latex(part, unknown_char_warning=False)
        for number, part in enumerate(parts)
    )
