"""Finds the parts of a statement in Markdown that a team would not see as they were meant."""

import re
from collections.abc import Iterator

from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode

from judge.names import clipped

# A closing tag, or one that has none. `vector<int>` and `a<b and c>d` are no HTML.
_HTML = re.compile(r"(?i)</[a-z][a-z0-9]*>|<(?:br|hr) */?>|<img\s[^<>]*>")
_TEX = re.compile(r"\\[A-Za-z]{2,}\{[^{}]*\}")


def find(root: SyntaxTreeNode, lines: list[str]) -> Iterator[str]:
    """`lines` are those that `root` was parsed from."""
    for node in root.walk():
        match node.type:
            case "text":
                for tag in _HTML.findall(node.content):
                    yield f"HTML, such as {tag}, is shown as text, with all that it encloses"
                for command in _TEX.findall(node.content):
                    yield f"{command} is outside a formula, so it is shown as it was typed"
            case "formula" if re.search(r"(?<!\\)%", node.content):
                yield f"the % in ${_short(node.content)}$ hides the rest of it; write \\%"
            case "tr" if node.map and _cell_count(row := lines[node.map[0]]) > len(node.children):
                yield f"the row {_short(row)} has more cells than its table, so its end is lost"


def _cell_count(row: str) -> int:
    """Counts up to the last cell that is not empty."""
    return len(escapedSplit(row.lstrip("> \t").removeprefix("|").rstrip("| \t")))


def _short(text: str) -> str:
    return clipped(" ".join(text.split()), 60)
