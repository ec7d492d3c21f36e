"""Reads Markdown, with tables and mathematics. HTML in it is only text, unless it is hidden."""

import functools
import re
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from judge.formats.statement import hidden_html, markdown_faults
from judge.formats.statement.tree import Node, Part, Statement, as_blocks, without_tex_comments
from judge.model.authoring import Constants
from judge.text import read_text

# As in `[//]: # (note)`, also within a list or a quotation. The note may go on over several lines.
_LINK_AS_COMMENT = re.compile(
    r"""(?mx) ^[ \t>]* \[[^\]\n]+\]: [ ]* (?:\#|<>) [ ]+
    (?: \( (?:[^)\n]*\n(?!\s*\n))* .*\)[ ]*$ | " (?:[^"\n]*\n(?!\s*\n))* .*"[ ]*$ | [("'].* ) \n?"""
)
_FRONT_MATTER = re.compile(r"\A--- *\n[\w-]+:.*\n(?:.*\n)*?(?:---|\.\.\.) *(?:\n|\Z)")
_FORMULA = re.compile(
    r"(?s)(?P<dollars>\${1,3})(?P<between>(?>\\text\w*\{[^{}]*\}|\\.|[^\\$`])+?)"
    r"(?P=dollars)|\\\((?P<round>.+?)\\\)|\\\[(?P<square>.+?)\\\]"
)
_SIGN = re.compile(r"\\[^$]|[\^_=<>+*≤≥]")
# As in `2$n$` or `$(a+b)$2`: it starts and ends as a term does, and has no word in it.
_TERM = re.compile(r"(?!.*(?:[A-Za-z]{3}|or|to))(?=[A-Za-z(|])[ -~]*[A-Za-z0-9)|!']")
_CLOSERS = {"$$": "$$", "\\[": "\\]"}


def read(path: Path, constants: Constants = ()) -> Statement:
    body, faults = _parsed(_source(path, constants))
    return Statement(path, body, faults, constants=constants)


def as_typed(statement: Statement) -> str:
    return _without_hidden(_source(statement.path, statement.constants))[0]


def _source(path: Path, constants: Constants) -> str:
    source = read_text(path)
    for token, value in constants:
        source = source.replace(token, value)
    return source


def _without_hidden(source: str) -> tuple[str, list[str]]:
    """Cuts out the front matter, and each comment and hidden element outside code, with faults.

    Only the parser knows what is code. So each start is tagged with its place, and the text is
    parsed to see which tags end up in code. What is cut may itself hold a backtick or a fence, so
    that is done again after each stretch that does.
    """
    source, has_front_matter = _FRONT_MATTER.subn("", source)
    faults = ["the front matter, between the first two `---`, is left out"] * has_front_matter
    in_code, kept, position = _starts_in_code(source), "", 0
    while hidden := next(hidden_html.find(source, position), None):
        kept += source[position : hidden.start]
        if hidden.start in in_code:
            kept, position = kept + "<", hidden.start + 1
            continue
        position = hidden.end
        faults += filter(None, [hidden.fault])
        if kept[-1:] in ("", "\n") and source.startswith("\n", position):
            position += 1  # an empty line in its place would end a paragraph or a table
        if re.search("`|~~~", source[hidden.start : position]):
            source, position = kept + source[position:], len(kept)
            in_code = _starts_in_code(source)
    return _without_links_as_comments(kept + source[position:]), faults


def _without_links_as_comments(source: str) -> str:
    def kept(found: re.Match[str]) -> str:
        line = source.count("\n", 0, found.start())
        blocks = (one for one in _parser().parse(source) if one.type in ("fence", "code_block"))
        return found[0] if any(one.map and line in range(*one.map) for one in blocks) else ""

    return _LINK_AS_COMMENT.sub(kept, source)


def _starts_in_code(source: str) -> set[int]:
    if not (starts := {hidden.start for hidden in hidden_html.find(source)}):
        return set()
    tagged = re.sub("<", lambda at: f"<!--{at.start()};" if at.start() in starts else "<", source)
    nodes = SyntaxTreeNode(_parser().parse(tagged)).walk()
    code = (node.content for node in nodes if node.type in ("fence", "code_block", "code_inline"))
    return {int(place) for text in code for place in re.findall(r"<!--([0-9]{1,9});", text)}


@functools.lru_cache(64)
def _parsed(source: str) -> tuple[Node, list[str]]:
    visible, cut_out = _without_hidden(source)
    text = _with_bars(visible)
    root = SyntaxTreeNode(_parser().parse(text))
    faults = [*markdown_faults.find(root, text.split("\n")), *cut_out]
    return Node("body", as_blocks(_children(root))), faults


def _with_bars(source: str) -> str:
    """Escapes each bar of a formula in a table, as in `$|s|$`, since it would end the cell."""

    def escaped(found: re.Match[str]) -> str:
        is_in_one_cell = found[0].count("|") % 2 == 0 and _is_mathematics(found)
        return re.sub(r"(?<!\\)\|", r"\\|", found[0]) if is_in_one_cell else found[0]

    lines = source.split("\n")
    for token in _parser().parse(source) if "|" in source else ():
        for number in range(*token.map) if token.type == "tr_open" and token.map else ():
            lines[number] = _FORMULA.sub(escaped, lines[number])
    return "\n".join(lines)


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.block.ruler.at("reference", _link_definition)
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.block.ruler.before("table", "display", _display, {"alt": ["paragraph"]})
    return parser


def _link_definition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """The parser's own rule would take a footnote, as in `[^1]: Inclusive.`, for an address."""
    is_footnote = state.src.startswith("[^", state.bMarks[first] + state.tShift[first])
    return not is_footnote and reference(state, first, end, silent)


def _formula(state: StateInline, silent: bool) -> bool:
    """The parser's rule for a formula within a paragraph."""
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if not found or not _is_mathematics(found):
        return False
    if not silent:
        kind = "display" if found["square"] or found["dollars"] == "$$" else "formula"
        state.push(kind, "", 0).content = found["between"] or found["round"] or found["square"]
    state.pos = found.end()
    return True


def _is_mathematics(found: re.Match[str]) -> bool:
    r"""Tells a formula from two prices, as in `$5 or $6`, and from brackets, as in `a\[i\]`."""
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    if found["square"]:
        return not before.isalnum() and before != "]" and bool(_SIGN.search(found["square"]))
    if found["dollars"] != "$":
        return True
    text, touches_digit = found["between"], before.isdigit() or after.isdigit()
    if text == text.strip():
        return not touches_digit or bool(re.search(r"[\\^_]", text) or _TERM.fullmatch(text))
    is_between_formulas = text[0] in ",.;:)" and "\\" not in text
    if touches_digit or is_between_formulas or not text.strip():
        return False
    has_words = len(text.split()) > 1 and re.search(r"[^\W\d]{2}", text)
    is_lone_word = text.strip() in ("and", "or")
    return bool(_SIGN.search(text)) or not (has_words or is_lone_word or text[0].isdigit())


def _display(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """The parser's rule for a formula on lines of its own, some of which may look like a list's."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    closer = _CLOSERS.get(line(first)[:2])
    if not closer or state.sCount[first] - state.blkIndent >= 4 or line(first).startswith("$$$"):
        return False
    text = ""
    for number in range(first, end):
        text += f"{line(number)}\n"
        formula, closed, rest = text[2:].partition(closer)
        if rest.strip() or not line(number).strip():
            return False
        if closed:
            if not silent:
                state.push("display", "", 0).content = formula
                state.line = number + 1
            return True
    return False


def _is_arithmetic(emphasis: SyntaxTreeNode) -> bool:
    """Tells whether its stars are operators, as in `2*n*m` or `10**5 to 10**9`."""
    before = emphasis.previous_sibling
    return bool(before and before.type == "text" and re.search(r"[A-Za-z0-9)]$", before.content))


def _children(node: SyntaxTreeNode) -> list[Part]:
    return [part for child in node.children for part in _parts(child)]


def _parts(node: SyntaxTreeNode) -> list[Part]:
    children = _children(node)
    match node.type:
        case "text" | "text_special":
            return [node.content]
        case "softbreak":
            return [" "]
        case "inline" | "thead" | "tbody":
            return children
        case "formula" | "display":
            tex = without_tex_comments(node.content)
            formula = Node(node.type, [re.sub(r"(?<!\\)\\\s+$", "", tex).strip()])
            return [Node("p", [formula]) if node.block else formula]
        case "fence" if node.info.strip() == "math":
            return [Node("p", [Node("display", [without_tex_comments(node.content).strip()])])]
        case "fence" | "code_block":
            return [Node("pre", [node.content])]
        case "code_inline":
            return [Node("code", [node.content])]
        case "image":
            return [Node("picture", children, {"name": unquote(str(node.attrs["src"]))})]
        case "em" | "strong" if _is_arithmetic(node):
            return [node.markup, *children, node.markup]
        case "heading":
            return [Node("h2" if node.tag == "h1" else node.tag, children)]
    attributes = {key: str(value) for key, value in node.attrs.items() if key in ("href", "start")}
    return [Node(node.tag, children, attributes)]
