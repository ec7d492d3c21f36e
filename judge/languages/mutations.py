"""What `mutate` must know of a language: its tree-sitter grammar, and what the nodes there are."""

import importlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from judge.languages.sources import Staged
from judge.text import decode


class Edit(NamedTuple):
    """One mistake: a node, and the text that takes its place."""

    kind: str  # edits of each kind take turns
    node: Node
    text: str
    dropped: Node | None = None  # the part that is gone, if the edit only drops something


class Definition(NamedTuple):
    """Code that has no effect unless other code mentions one of its names."""

    node: Node
    names: tuple[str, ...]


class Combiner(ABC):
    """Writes mutants of one source as a single program, which picks one of them as it starts.

    A mutant is given as its text and the offset of its change. Where its own build might behave in
    another way, the program must end by a trap, or give results that differ with the filling.
    """

    fillings: tuple[int, ...]  # for variables that have no value yet, the most telling first
    flag_sets: tuple[tuple[str, ...], ...]  # to be tried in turn, until the compiler accepts one

    @abstractmethod
    def added_size(self, mutant: bytes, offset: int) -> int | None:
        """How many bytes a mutant adds to the program, or None if it needs a build of its own."""

    @abstractmethod
    def source(self, mutants: Mapping[int, tuple[bytes, int]]) -> bytes:
        """The program, for mutants that are numbered from 1. Under 0 it is the original."""

    @abstractmethod
    def blamed(self, source: bytes, said: str) -> set[int]:
        """The mutants in whose code the compiler found the errors that it reports."""

    @abstractmethod
    def staged(self, flags: tuple[str, ...], plain: Staged) -> Staged:
        """Adds one of the `flag_sets`, and whatever else the program's build needs."""

    @abstractmethod
    def environment(self, number: int, filling: int) -> dict[str, str]:
        """The variables that choose a mutant and one of the `fillings`."""

    @abstractmethod
    def for_timing(self) -> "Combiner":
        """A combiner with no checks, in whose program a mutant's loops are compiled as its own."""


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
    reflection: frozenset[str] = frozenset()  # words with which code can reach what it never names

    def parse(self, source: bytes) -> Node:
        grammar = Language(importlib.import_module(self.grammar).language())
        return Parser(grammar).parse(source).root_node

    def definitions(self, nodes: list[Node]) -> Iterable[Definition]:
        """The definitions among all the nodes of a source. Those that are unused are not mutated.

        Leave out whatever can run without being named: the entry point, an operator, an override,
        or a method that a library calls. It then counts as part of the code around it.
        """
        return ()

    def pastes_names(self, text: str) -> bool:
        """Whether this code can make a name by joining words, as a macro can."""
        return False

    def own_edits(self, node: Node) -> Iterable[Edit]:
        """The mistakes that only this language can make at a node."""
        return ()

    def combiner(
        self, source: bytes, other_files: list[bytes], command: list[str]
    ) -> Combiner | None:
        """How to build this source's mutants together, if that is both safe and worth while."""
        return None


def text_of(node: Node) -> str:
    return decode(node.text or b"")


def field_text(node: Node, field: str) -> str:
    child = node.child_by_field_name(field)
    return text_of(child) if child else ""


def words_in(nodes: Iterable[Node]) -> set[str]:
    return {word for node in nodes for word in re.findall(r"\w+", text_of(node))}


def descendants(node: Node, closed: tuple[str, ...] = ()) -> Iterator[Node]:
    """A node and all below it, in the order of the text. The `closed` types are not entered."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if node.type not in closed:
            waiting += reversed(node.children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def holds(node: Node, *types: str) -> bool:
    return any(part.type in types for part in descendants(node))
