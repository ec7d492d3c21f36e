"""Turns plasTeX's document into a tree. What it has no way to show, it records as a fault."""

import functools
import re
import textwrap
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import plasTeX
from plasTeX.Base.LaTeX import Accents, Arrays, FontSelection, Lists

from judge.formats.statement.tex import commands, hiding, listings
from judge.formats.statement.tex.mathematics import Formula
from judge.formats.statement.tree import Node, Part, as_blocks, is_block, item_number

_STYLES = {
    name: kind
    for kind, names in {
        "em": "emph em textit it itshape textsl sl slshape",
        "strong": "textbf bf bfseries",
        "code": "texttt tt ttfamily",
        "small": "footnotesize scriptsize tiny",
        "u": "underline",
        "s": "sout",
        "sub": "textsubscript",
        "sup": "textsuperscript",
    }.items()
    for name in names.split()
}
_HEADINGS = {"section": "h2", "subsection": "h3", "subsubsection": "h4"}
_NEW_PARAGRAPH = re.compile(
    r"par|center|flushleft|flushright|minipage|(wrap|sub)?(figure|table)\*?|abstract"
    r"|(small|med|big)(skip|break)|vfill|newpage|clearpage"
)
_SPACE = re.compile(r"hspace|hskip|hfill?|q?quad|enspace|enskip|dotfill|hrulefill| ")
# These leave no mark, since plasTeX has done what they say.
_DONE = re.compile(
    r"(re)?new[a-z]+|providecommand|DeclareRobustCommand|[egx]?def|let|catcode|label|egroup"
    r"|endgroup|(set|addto|step|refstep)counter|setboolean|documentclass|usepackage|RequirePackage"
    r"|ProvidesPackage|NeedsTeXFormat|makeat(letter|other)|endinput|document|graphicspath"
    r"|relax|setbox|footnotemark|.?hline|.line|(top|c?mid|bottom)rule|addlinespace"
)
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", "<<": "«", ">>": "»"}
_LIGATURES = {'"---': "—"} | _LIGATURES  # the dash of Russian statements
_LIGATURE = re.compile("|".join(_LIGATURES))
_BREAK = Node("p")
# A list that goes on from an earlier one, or has a word in its label, as in `label=Step \arabic*`.
_UNREAD_NUMBERING = re.compile(r"\bresume\b|\blabel *=[^,]*?(?<![\\\w])\w|^[^=\\]*\w\w +[1aAiI]\b")
# Text that a table puts into each row, as in `r@{.}l` and `>{$}c<{$}`.
_COLUMN_TEXT = re.compile(r"[@!<>]\{ *[^\s\\{}~][^{}]*\}")
_CODE_OPTIONS = (
    r"(?:\[(?P<options>(?:\{[^{}]*\}|[^\]])*)\])?(?:\{[\w+]+\})?"  # and minted's language
)


def body(document: Any) -> Node:
    nodes = list(document.childNodes)
    starts = [index for index, node in enumerate(nodes) if node.nodeName == "document"]
    converter = _Converter(document)
    return Node("body", as_blocks(converter.parts(nodes[starts[0] if starts else 0 :])))


class _Converter:
    def __init__(self, document: Any) -> None:
        self._document = document.ownerDocument
        self._is_code = False
        paths = document.getElementsByTagName("graphicspath")
        folders = (_text(self.parts(group)).strip() for path in paths for group in path)
        self._picture_folders = [folder for folder in folders if folder]

    def parts(self, nodes: Iterable[Any] | None) -> list[Part]:
        parts: list[Part] = []
        for is_text, run in groupby(nodes or (), lambda node: isinstance(node, str)):
            if not is_text:
                parts += [part for node in run for part in self._node(node)]
            elif self._is_code:
                parts.append("".join(run))
            else:
                parts.append(_LIGATURE.sub(lambda found: _LIGATURES[found[0]], "".join(run)))
        return parts

    def _node(self, node: Any) -> list[Part]:
        name = node.nodeName
        if isinstance(node, Formula):
            return [Node("display" if node.is_display else "formula", [node.tex])]
        if isinstance(node, plasTeX.UnrecognizedMacro):
            return self._unknown(node)
        if isinstance(node, (commands.Raw, commands.Verb, commands.Example)):
            return self._raw(node)
        if isinstance(node, Lists.List):
            return self._list(node)
        if isinstance(node, Arrays.Array):
            return self._table(node)
        if isinstance(node, Accents.Accent):
            letters = _text(self.parts(node)).replace("ı", "i")
            return [_symbol(f"\\{name}{{{letters}}}") if letters else name]
        if kind := _STYLES.get(name):
            return _styled(kind, self._literally(node) if kind == "code" else self.parts(node))
        if kind := _HEADINGS.get(name):
            return [Node(kind, _in_line(self.parts(node)))]
        if _NEW_PARAGRAPH.fullmatch(name):
            return [_BREAK, *self.parts(node), _BREAK]
        if _SPACE.fullmatch(name):
            return [" "]
        return self._command(node)

    def _command(self, node: Any) -> list[Part]:
        given = node.attributes or {}
        match node.nodeName:
            case "\\" | "newline" | "linebreak" | "break":
                return [Node("br")]
            case "active::~":
                return ["\xa0"]
            case "active::&":
                return ["&"]
            case "quote" | "quotation" | "verse":
                return [Node("blockquote", as_blocks(self.parts(node)))]
            case "paragraph" | "subparagraph":
                return [_BREAK, *_styled("strong", self.parts(node)), " "]
            case "thmenv":
                title = [*self.parts(node.caption), " ", *self.parts(node.ref), " "]
                head = Node("strong", [*title, *self.parts(given.get("title"))])
                return [_BREAK, head, " ", *self.parts(node), _BREAK]
            case "caption":
                is_numbered = node.ref and not given.get("*modifier*")
                number = f"{node.counter.title()} {node.ref.textContent}: " if is_numbered else ""
                return [_BREAK, number, *self.parts(node), _BREAK]
            case "footnote" | "footnotetext":
                return [" ", Node("small", ["(", *_in_line(self.parts(node)), ")"])]
            case "ref" | "autoref" | "cref" | "Cref":
                return self._reference(node)
            case "href" | "url":
                address = _text(self._literally(given["address"])).strip()
                return [Node("a", _in_line(self.parts(node)) or [address], {"href": address})]
            case "includegraphics":
                return [self._picture(_text(self._literally(given["name"])).strip())]
            case "uppercase":
                return [one.upper() if isinstance(one, str) else one for one in self.parts(node)]
            case name if name in hiding.NOTES:
                self._document.fault(f"a \\{name} is left out")
                return []
            case "loop":
                self._document.fault("a \\loop is not run, so its text is left out; write it out")
                return [Node("gap", ["[a loop that cannot be shown]"])]
            case "obeylines":
                self._document.fault("\\obeylines is not followed; end each line with \\\\")
                return []
        return self._other(node)

    def _other(self, node: Any) -> list[Part]:
        """Shows a sign, or the text of a command that only changes its looks."""
        is_setting = isinstance(node, (plasTeX.ParameterCommand, plasTeX.IfTrue, plasTeX.IfFalse))
        if is_setting or _DONE.fullmatch(node.nodeName):
            return []
        if node.str is not None:
            return [(node.str and _symbol(f"\\{node.nodeName}")) or str(node.str)]
        is_wrapper = isinstance(node, (plasTeX.Environment, FontSelection.TextCommand))
        if is_wrapper or node.hasChildNodes() or "self" in node.args or "group" in node.nodeName:
            return self.parts(node)
        return self._unknown(node)

    def _unknown(self, node: Any) -> list[Part]:
        name = node.nodeName
        if node.macroMode != node.MODE_NONE:
            self._document.fault(f"the environment {name} is not known, so its text is shown")
            return [_BREAK]
        if not node.args and (sign := _symbol(f"\\{name}")):
            return [sign]
        self._document.fault(f"the command \\{name} is not known")
        return [Node("gap", [f"\\{name}"]), " "]

    def _literally(self, nodes: Any) -> list[Part]:
        """Converts without ligatures, so that `--` stays two hyphens."""
        was_code, self._is_code = self._is_code, True
        parts = self.parts(nodes)
        self._is_code = was_code
        return parts

    def _raw(self, node: Any) -> list[Part]:
        name = node.nodeName
        if isinstance(node, commands.Verb):
            return [Node("code", [node.text])]
        if isinstance(node, commands.Example):
            return [Node("example", [Node("pre", [side]) for side in node.sides])]
        if isinstance(node, commands.Code):
            return [self._code(node)]
        if isinstance(node, commands.Drawing):
            self._document.fault(f"a {name} cannot be drawn; include it as a PNG or an SVG")
            return [Node("gap", ["[a drawing that cannot be shown]"])]
        if isinstance(node, commands.Solution):
            self._document.fault(f"the environment {name} is left out, as it may be secret")
        return []

    def _code(self, node: Any) -> Node:
        name, is_plain = node.nodeName, node.nodeName.startswith("verbatim")
        head = re.match(rf"{'' if is_plain else _CODE_OPTIONS}[ \t]*\n?", node.text)
        assert head
        options = listings.parsed(node.options or head.groupdict().get("options") or "")
        text = listings.chosen_lines(node.text[head.end() :], options)
        if text is None or (self._document.cuts_listings and not is_plain):
            advice = "choose its lines by number, in its own options"
            self._document.fault(f"the code of a {name} is left out: {advice}")
            return Node("gap", ["[code that cannot be shown]"])
        return Node("pre", [(textwrap.dedent(text) if name == "minted" else text).rstrip()])

    def _list(self, node: Any) -> list[Part]:
        items, stray = [], []
        for child in node:
            if isinstance(child, Lists.List.item):
                items.append(child)
            else:
                stray.append(child)
        labels = [self.parts(item.attributes.get("term")) for item in items]
        kind, attributes = "ul", {}
        if any(labels):
            attributes = {"class": "labelled"}
            for index, item in enumerate(items):
                usual = f"{item.position}." if node.nodeName == "enumerate" else "•"
                labels[index] = [Node("strong", _in_line(labels[index]) or [usual])]
        elif node.nodeName == "enumerate":
            kind, attributes = "ol", _numbering(node)
            if _UNREAD_NUMBERING.search(options := _source(node, "options")):
                self._document.fault(f"a list is numbered plainly, and not as [{options}] says")
        shown = map(_item, labels, map(self.parts, items))
        return [*self.parts(stray), Node(kind, list(shown), attributes)]

    def _table(self, node: Any) -> list[Part]:
        columns = _source(node, "columns") or _source(node, "colspec")  # plasTeX's, in a float
        if found := _COLUMN_TEXT.search(columns):
            self._document.fault(f"a table's {found[0]} is left out; write it in each cell")
        rows = []
        for row in node:
            cells = [
                Node("td", as_blocks(self.parts(cell)), _column_span(cell.attributes))
                for cell in row
            ]
            if any(cell.children for cell in cells):
                rows.append(Node("tr", cells))
        return [Node("table", rows)]

    def _reference(self, node: Any) -> list[Part]:
        target = node.idref.get("label")
        if target is None or target.ref is None:
            self._document.fault(f"no figure or equation has the label {node.attributes['label']}")
            return [Node("gap", ["??"])]
        if isinstance(target, Lists.List.item) and target.parentNode.nodeName == "enumerate":
            whole = target.parentNode
            return [item_number(_numbering(whole), target.position - _first(whole))]
        kind = "" if node.nodeName == "ref" else f"{(target.counter or 'equation').title()} "
        return [kind + str(target.ref.textContent)]

    def _picture(self, name: str) -> Node:
        name = name.strip('"')
        for folder in self._picture_folders:
            endings = ("", ".png", ".jpg", ".jpeg", ".svg", ".pdf")
            if any(self._document.fetch(folder + name + end) is not None for end in endings):
                return Node("picture", [], {"name": folder + name})
        return Node("picture", [], {"name": name})


def _text(parts: list[Part]) -> str:
    return Node("", parts).text


def _styled(kind: str, parts: Iterable[Part]) -> list[Part]:
    """Gives text a style. One that spans blocks is given to the text within each of them."""
    styled: list[Part] = []
    for is_text, run in groupby(parts, lambda part: not _holds_blocks(part)):
        group = Node(kind, list(run))
        if is_text:
            styled += [group] if group.nodes or group.text.strip() else group.children
        else:
            styled += [
                node if node.kind == "pre" else node._replace(children=_styled(kind, node.children))
                for node in group.nodes
            ]
    return styled


def _holds_blocks(part: Part) -> bool:
    return is_block(part) or (isinstance(part, Node) and part.kind in ("li", "tr", "td"))


def _in_line(parts: list[Part]) -> list[Part]:
    """Runs paragraphs together, for a place that has room for one line."""
    line: list[Part] = []
    for block in as_blocks(parts):
        line += [" ", *(block.children if block.kind == "p" else [block])]
    return line[1:]


def _item(label: list[Part], content: list[Part]) -> Node:
    blocks = as_blocks(content)
    if label and blocks and blocks[0].kind == "p":
        return Node("li", [Node("p", [*label, " ", *blocks[0].children]), *blocks[1:]])
    return Node("li", [*as_blocks(label), *blocks])


def _source(node: Any, argument: str) -> str:
    """The source of an argument that was not expanded."""
    return "".join(token.source for token in node.attributes.get(argument) or ()).strip()


def _first(node: Any) -> int:
    """The counter at a list's first item."""
    return next((item.position for item in node if isinstance(item, Lists.List.item)), 1)


def _numbering(node: Any) -> dict[str, str]:
    r"""Reads options such as `[(a)]` and `[label=\roman*, start=0]`."""
    options = _source(node, "options")
    start = re.search(r"start *= *(\d+)", options)
    style = re.search(r"\\([aA])lph|\\([rR])oman|^\W*([aAiI])\W*$", options)
    letter = "".join(style.groups("")).replace("r", "i").replace("R", "I") if style else "1"
    return {"start": start[1] if start else str(_first(node)), "type": letter}


def _column_span(attributes: Any) -> dict[str, str]:
    return {"colspan": str(min(int(attributes["colspan"]), 99))} if "colspan" in attributes else {}


@functools.cache
def _symbol(tex: str) -> str:
    """The character for a sign or an accented letter. plasTeX lacks many, and has some wrong."""
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        text = unicodedata.normalize("NFC", LatexNodes2Text().latex_to_text(tex))
    except (LookupError, TypeError, ValueError, AttributeError):  # it wants arguments
        return ""
    return text if len(text) == 1 or "{" in tex else ""
