"""Finds the code of a source that nothing uses, as most of a contestant's template is.

A language lists the definitions that can be reached only by their names. Everything outside those
is in use. A definition comes into use when the one around it is in use, and code in use mentions
its name; that is repeated until nothing changes. Any word outside a comment is a mention, even in
a string, and scopes and types are ignored. So unused code may be kept, but never the reverse.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from judge.languages.mutations import Definition, Mutations, descendants
from judge.text import decode


class _Outline(NamedTuple):
    """A source, split by its definitions. The key None stands for the top of the file."""

    inner: dict[Definition | None, list[Definition]]
    text: dict[Definition | None, str]  # without comments and inner definitions


def unused_definitions(
    source: bytes, language: Mutations, other_files: Iterable[bytes] = ()
) -> list[Definition]:
    """The outermost definitions that nothing uses. All of the `other_files` counts as in use."""
    outline = _outline(source, language)
    text = "\n".join([outline.text[None], *map(decode, other_files)])
    waiting, words, pastes = outline.inner[None], set[str](), False
    while True:
        words.update(re.findall(r"\w+", text))
        if words & language.reflection:
            return []
        pastes = pastes or language.pastes_names(text)
        reached = [
            one
            for one in waiting
            if any(name in words or (pastes and _is_made_of(name, words)) for name in one.names)
        ]
        if not reached:
            return sorted(waiting, key=lambda one: one.node.start_byte)
        text = "\n".join(outline.text[one] for one in reached)
        waiting = [one for one in waiting if one not in reached]
        waiting += (inner for one in reached for inner in outline.inner[one])


def _outline(source: bytes, language: Mutations) -> _Outline:
    root = language.parse(source)
    nodes = list(descendants(root))
    definitions = {
        one.node: one
        for one in language.definitions(nodes)
        if one.names and all(re.fullmatch(r"\w+", name) for name in one.names)
    }
    inner: dict[Definition | None, list[Definition]] = defaultdict(list)
    holes: dict[Definition | None, list[Node]] = defaultdict(list)
    for node in nodes:
        if node in definitions or node.type.endswith("comment"):
            outer = node.parent
            while outer and outer not in definitions:
                outer = outer.parent
            owner = definitions[outer] if outer else None
            holes[owner].append(node)
            if node in definitions:
                inner[owner].append(definitions[node])

    def own_text(owner: Definition | None) -> str:
        whole = owner.node if owner else root
        starts = [whole.start_byte, *(hole.end_byte for hole in holes[owner])]
        ends = [*(hole.start_byte for hole in holes[owner]), whole.end_byte]
        return decode(b" ".join(source[a:b] for a, b in zip(starts, ends, strict=True)))

    return _Outline(inner, {owner: own_text(owner) for owner in (None, *definitions.values())})


def _is_made_of(name: str, words: set[str]) -> bool:
    """Whether some of the words, joined together, give the name."""
    cuts = [0]
    for end in range(1, len(name) + 1):
        if any(name[start:end] in words for start in cuts):
            cuts.append(end)
    return cuts[-1] == len(name)
