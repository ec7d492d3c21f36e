"""The mistakes that `mutate` puts into Python."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from judge.languages.mutations import (
    Definition,
    Edit,
    Mutations,
    ancestors,
    descendants,
    field_text,
    holds,
    text_of,
    words_in,
)

_SPECIAL = re.compile(r"__\w+__")
# What the standard library calls on any object that it is given, such as a new `sys.stdout`.
_METHODS_CALLED_FOR_YOU = re.compile(
    r"read\w*|writ\w+|flush|close\w*|fileno|isatty|seek\w*|tell|keys|values|items|get|send|throw"
    r"|append|extend|insert|pop|add|update|copy|sort"
)
_PLAIN_DECORATORS = ("@staticmethod", "@classmethod", "@property")


class PythonMutations(Mutations):
    grammar = "tree_sitter_python"
    operations = ("binary_operator", "boolean_operator", "comparison_operator")
    integers = ("integer",)
    conditionals = ("if_statement", "elif_clause")
    left_alone = ("assert_statement", "string")
    constant_conditions = ("False", "True")
    empty_statement = "pass"
    reflection = frozenset(
        {"eval", "exec", "getattr", "globals", "locals", "vars", "inspect", "modules", "doctest"}
        | {"attrgetter", "methodcaller", "__dict__", "__getattribute__", "__subclasses__"}
    )

    def definitions(self, nodes: list[Node]) -> Iterator[Definition]:
        bases = words_in(filter(None, (node.child_by_field_name("superclasses") for node in nodes)))
        for node in nodes:
            name = field_text(node, "name")
            if node.type == "assignment" and _is_constant(node):
                name = field_text(node, "left")
            elif node.type == "function_definition":
                if _runs_when_defined(node) or _is_called_for_you(node, bases):
                    continue
            elif node.type != "class_definition" or _runs_when_defined(node):
                continue
            if not (_SPECIAL.fullmatch(name) or node.has_error):
                yield Definition(node, (name,))

    def own_edits(self, node: Node) -> Iterator[Edit]:
        is_range = node.type == "call" and text_of(node).startswith("range(")
        if is_range and (arguments := node.child_by_field_name("arguments")):
            for end in arguments.named_children[:2][-1:]:
                yield Edit("bound", end, f"{text_of(end)} - 1")


def _is_constant(assignment: Node) -> bool:
    """Whether it gives a global name to a lambda, or to a value made of literals alone."""
    value = assignment.child_by_field_name("right")
    outer = [node.type for node in ancestors(assignment)]
    if not value or outer != ["expression_statement", "module"]:
        return False
    return not (_runs_when_defined(value) if value.type == "lambda" else holds(value, "identifier"))


def _has_bases(node: Node) -> bool:
    return field_text(node, "superclasses") not in ("", "()", "(object)")


def _is_decorated(node: Node) -> bool:
    beside = node.parent.children if node.parent else []
    return any(one.type == "decorator" and text_of(one) not in _PLAIN_DECORATORS for one in beside)


def _runs_when_defined(node: Node) -> bool:
    """Whether a function's or a class's definition runs other code, which may keep and call it."""
    if _is_decorated(node) or _has_bases(node):
        return True
    if node.type != "class_definition":
        parameters = node.child_by_field_name("parameters")
        return bool(parameters and holds(parameters, "call"))
    return any(
        part.type == "call" or (part.type == "function_definition" and _runs_when_defined(part))
        for part in descendants(node, closed=("function_definition",))
    )


def _is_called_for_you(function: Node, bases: set[str]) -> bool:
    """Whether it is a method that a library, a base class or a class's decorator may call."""
    owner = next(
        (one for one in ancestors(function) if one.type in ("class_definition", function.type)),
        None,
    )
    if not owner or owner.type != "class_definition":
        return False
    if _has_bases(owner) or _is_decorated(owner) or field_text(owner, "name") in bases:
        return True
    return bool(_METHODS_CALLED_FOR_YOU.fullmatch(field_text(function, "name")))
