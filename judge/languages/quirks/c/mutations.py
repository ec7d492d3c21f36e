"""The mistakes that `mutate` puts into C and C++."""

from collections.abc import Iterator

from tree_sitter import Node

from judge.languages.mutations import Edit, Mutations, text_of


class CMutations(Mutations):
    grammar = "tree_sitter_c"
    integers = ("number_literal",)
    number_types = ("sized_type_specifier", "primitive_type")
    left_alone = ("preproc_include",)
    constant_conditions = ("(0)", "(1)")  # C may lack `false`

    def own_edits(self, node: Node) -> Iterator[Edit]:
        if node.type == "preproc_def" and "long long" in text_of(node):
            yield Edit("type", node, text_of(node).replace("long long", "signed"))
        elif node.type == "array_declarator" and (size := node.child_by_field_name("size")):
            yield Edit("array", size, f"({text_of(size)}) / 2")


class CppMutations(CMutations):
    grammar = "tree_sitter_cpp"
