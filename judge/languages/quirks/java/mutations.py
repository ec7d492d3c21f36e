"""The mistakes that `mutate` puts into Java."""

from collections.abc import Iterator

from tree_sitter import Node

from judge.languages.mutations import Edit, Mutations, text_of


class JavaMutations(Mutations):
    grammar = "tree_sitter_java"
    integers = ("decimal_integer_literal",)
    number_types = ("integral_type", "floating_point_type")

    def own_edits(self, node: Node) -> Iterator[Edit]:
        if node.type == "dimensions_expr" and node.named_children:
            yield Edit("array", node, f"[({text_of(node.named_children[0])}) - 1]")
