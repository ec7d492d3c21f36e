"""A statement as its reader sees it. Each format is read into this tree, and written from it.

A node's kind is the name of the HTML element that shows it, apart from these:

| Kind | Is |
| --- | --- |
| `formula`, `display` | Mathematics in a line, or set apart. Its text is TeX |
| `picture` | Its `name` is as the author wrote it. Its text describes it |
| `example` | A sample that the statement holds: a `pre` for the input, and one for the answer |
| `gap` | Something that could not be rendered. Its text stands in for it |
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.authoring import Constants

BLOCKS = {"p", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "blockquote", "table", "pre", "hr"}
BLOCKS |= {"example"}
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


class Node(NamedTuple):
    kind: str
    children: Sequence["Node | str"] = ()
    attributes: Mapping[str, str] = {}

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.children)

    @property
    def nodes(self) -> list["Node"]:
        return [part for part in self.children if isinstance(part, Node)]

    def find(self, *kinds: str) -> Iterator["Node"]:
        """Yields the nodes of these kinds, at any depth."""
        for node in self.nodes:
            if node.kind in kinds:
                yield node
            yield from node.find(*kinds)


Part = Node | str


class Statement(NamedTuple):
    path: Path
    body: Node
    faults: Sequence[str] = ()  # what its reader could not render
    included: Sequence[str] = ()  # the other files that its text comes from, by name
    is_readable: bool = True  # if not, the body only says so
    constants: Constants = ()  # those that were filled into its Markdown

    def picture(self, name: str) -> Path | None:
        """Finds a picture's file. TeX lets its extension be left out."""
        files = (file_in(self.path.parent, name + ending) for ending in ("", *PICTURES))
        return next((file for file in files if file and file.suffix.lower() in PICTURES), None)

    def picture_names(self) -> list[str]:
        return list(dict.fromkeys(node.attributes["name"] for node in self.body.find("picture")))


def unreadable(path: Path, reason: str) -> Statement:
    """Stands in for a statement. It quotes none of the source, which may hold the jury's notes."""
    notice = Node("p", [Node("gap", ["The statement cannot be shown. `judge verify` says why."])])
    return Statement(path, Node("body", [notice]), [f"cannot be shown: {reason}"], (), False)


def file_in(folder: Path, name: str) -> Path | None:
    """The file of this name, unless the name or a link leads out of the folder."""
    try:
        file = (folder / name).resolve()
        return file if file.is_relative_to(folder.resolve()) and file.is_file() else None
    except (OSError, ValueError, RuntimeError):  # too long a name, a NUL, or a loop of links
        return None


def without_tex_comments(formula: str) -> str:
    return re.sub(r"(\\.)|%.*", lambda found: found[1] or "", formula)


def is_block(part: Part) -> bool:
    return isinstance(part, Node) and part.kind in BLOCKS


def as_blocks(parts: Sequence[Part]) -> list[Node]:
    """Makes a paragraph of each run of text between blocks, and drops the empty paragraphs."""
    blocks: list[Node] = []
    for are_blocks, group in groupby(parts, is_block):
        run = Node("p", list(group))
        blocks += run.nodes if are_blocks else [run]
    trimmed = (Node("p", _trimmed(one.children)) if one.kind == "p" else one for one in blocks)
    return [one for one in trimmed if one.children or one.kind != "p"]


def _trimmed(parts: Sequence[Part]) -> Sequence[Part]:
    """Drops the spaces and line breaks at both ends."""
    seen = [
        index
        for index, part in enumerate(parts)
        if (part.strip(" ") if isinstance(part, str) else part.kind != "br")
    ]
    kept = list(parts[seen[0] : seen[-1] + 1]) if seen else []
    if kept and isinstance(first := kept[0], str):
        kept[0] = first.lstrip(" ")
    if kept and isinstance(last := kept[-1], str):
        kept[-1] = last.rstrip(" ")
    return kept


def item_number(numbering: Mapping[str, str], index: int) -> str:
    """The number or letter of an item, from the attributes of its `ol`. The first has index 0."""
    number, style = int(numbering.get("start", 1)) + index, numbering.get("type", "1")
    if style in "aA" and 1 <= number <= 26:
        return chr(ord(style) + number - 1)
    if style in "iI" and 1 <= number < 40:
        roman = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
        return roman.upper() if style == "I" else roman
    return str(number)


def from_json(value: Any) -> Node:
    kind, children, attributes = value
    parts = [child if isinstance(child, str) else from_json(child) for child in children]
    return Node(kind, parts, attributes)
