"""The mistakes that `mutate` puts into C and C++."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from judge.languages.mutations import Combiner, Definition, Edit, Mutations, text_of
from judge.languages.quirks.c import combining
from judge.languages.quirks.c.definitions import CDefinitions


class CMutations(Mutations):
    grammar = "tree_sitter_c"
    integers = ("number_literal",)
    number_types = ("sized_type_specifier", "primitive_type")
    left_alone = ("preproc_include",)
    constant_conditions = ("(0)", "(1)")  # C may lack `false`
    reflection = frozenset({"dlsym"})

    def definitions(self, nodes: list[Node]) -> Iterable[Definition]:
        return CDefinitions(nodes)

    def pastes_names(self, text: str) -> bool:
        return bool(re.search(r"\w\s*##\s*\w", text))

    def own_edits(self, node: Node) -> Iterator[Edit]:
        if node.type == "preproc_def" and "long long" in text_of(node):
            yield Edit("type", node, text_of(node).replace("long long", "signed"))
        elif node.type == "array_declarator" and (size := node.child_by_field_name("size")):
            yield Edit("array", size, f"({text_of(size)}) / 2")


class CppMutations(CMutations):
    grammar = "tree_sitter_cpp"

    def combiner(
        self, source: bytes, other_files: list[bytes], command: list[str]
    ) -> Combiner | None:
        return combining.combiner(source, other_files, command)
