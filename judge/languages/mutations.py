"""What `mutate` must know of a language: its tree-sitter grammar, and what the nodes there are."""

from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from judge.text import decode


class Edit(NamedTuple):
    """One mistake: a node, and the text that takes its place."""

    kind: str  # edits of each kind take turns
    node: Node
    text: str
    dropped: Node | None = None  # the part that is gone, if the edit only drops something


class Mutations:
    """The defaults suit a language whose syntax is like C's. The tuples hold types of nodes."""

    grammar: str  # the module that holds it
    operations: tuple[str, ...] = ("binary_expression",)
    integers: tuple[str, ...] = ()
    number_types: tuple[str, ...] = ()
    conditionals: tuple[str, ...] = ("if_statement",)  # each has a field called `condition`
    left_alone: tuple[str, ...] = ("assert_statement",)  # nothing inside these is changed
    constant_conditions = ("(false)", "(true)")
    empty_statement = ";"

    def own_edits(self, node: Node) -> Iterable[Edit]:
        """The mistakes that only this language can make at a node."""
        return ()


def text_of(node: Node) -> str:
    return decode(node.text or b"")
