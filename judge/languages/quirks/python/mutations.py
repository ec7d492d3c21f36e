"""The mistakes that `mutate` puts into Python."""

from collections.abc import Iterator

from tree_sitter import Node

from judge.languages.mutations import Edit, Mutations, text_of


class PythonMutations(Mutations):
    grammar = "tree_sitter_python"
    operations = ("binary_operator", "boolean_operator", "comparison_operator")
    integers = ("integer",)
    conditionals = ("if_statement", "elif_clause")
    left_alone = ("assert_statement", "string")
    constant_conditions = ("False", "True")
    empty_statement = "pass"

    def own_edits(self, node: Node) -> Iterator[Edit]:
        is_range = node.type == "call" and text_of(node).startswith("range(")
        if is_range and (arguments := node.child_by_field_name("arguments")):
            for end in arguments.named_children[:2][-1:]:
                yield Edit("bound", end, f"{text_of(end)} - 1")
