"""The mistakes that `mutate` puts into Java."""

from collections.abc import Iterator

from tree_sitter import Node

from judge.languages.mutations import (
    Definition,
    Edit,
    Mutations,
    descendants,
    field_text,
    holds,
    text_of,
    words_in,
)

_CLASSES = ("class_declaration", "record_declaration", "enum_declaration", "interface_declaration")
_SUPERTYPES = ("superclass", "super_interfaces")
_ANNOTATIONS = ("annotation", "marker_annotation")
# The methods that the runtime calls in a class that extends and implements nothing.
_CALLED_FOR_YOU = ("main", "toString", "equals", "hashCode", "clone", "finalize")


class JavaMutations(Mutations):
    grammar = "tree_sitter_java"
    integers = ("decimal_integer_literal",)
    number_types = ("integral_type", "floating_point_type")
    reflection = frozenset(
        {"reflect", "forName", "loadClass", "MethodHandles", "Serializable"}
        | {"getMethod", "getMethods", "getDeclaredMethod", "getDeclaredMethods"}
        | {"getClasses", "getDeclaredClasses", "getFields", "getDeclaredFields"}
    )

    def definitions(self, nodes: list[Node]) -> Iterator[Definition]:
        bases = words_in(node for node in nodes if node.type in _SUPERTYPES)
        for node in nodes:
            if _is_plain_class(node) or _is_plain_method(node, bases):
                yield Definition(node, (field_text(node, "name"),))
            elif node.type == "field_declaration":
                fields = node.children_by_field_name("declarator")
                names = tuple(field_text(field, "name") for field in fields)
                used = [part for part in descendants(node) if part.type.endswith("identifier")]
                if len(used) == len(names):  # It only gives names to numbers.
                    yield Definition(node, names)

    def own_edits(self, node: Node) -> Iterator[Edit]:
        if node.type == "dimensions_expr" and node.named_children:
            yield Edit("array", node, f"[({text_of(node.named_children[0])}) - 1]")


def _modifiers(node: Node) -> list[str]:
    lists = (part for part in node.children if part.type == "modifiers")
    return [modifier.type for part in lists for modifier in part.children]


def _is_plain_class(node: Node) -> bool:
    """Whether this is a class that the program cannot start in."""
    if node.type not in _CLASSES or node.has_error or field_text(node, "name") == "Main":
        return False
    is_top = node.parent and node.parent.type == "program"
    return not (is_top and "public" in _modifiers(node)) and "main" not in words_in([node])


def _is_plain_method(node: Node, bases: set[str]) -> bool:
    """Whether this is a method that cannot override one of a library's."""
    if node.type != "method_declaration" or node.has_error or holds(node, *_ANNOTATIONS):
        return False
    if field_text(node, "name") in _CALLED_FOR_YOU:
        return False
    if {"static", "private"} & set(_modifiers(node)):
        return True
    owner = node.parent and node.parent.parent
    if not owner or owner.type != "class_declaration" or field_text(owner, "name") in bases:
        return False
    return not any(part.type in _SUPERTYPES for part in owner.children)
