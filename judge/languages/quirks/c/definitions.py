"""Lists the definitions of a C or C++ source that can be reached only by their names.

The grammar does not expand macros, so it reads `rep(i, n) {…}` as a function, and may lose track of
where a body ends. A definition is listed only if it has none of the signs of that.
"""

import itertools
import re
from collections.abc import Iterator

from tree_sitter import Node

from judge.languages.mutations import (
    Definition,
    ancestors,
    descendants,
    field_text,
    holds,
    text_of,
    words_in,
)

_CLASSES = ("struct_specifier", "class_specifier", "union_specifier")
_MACROS = ("preproc_def", "preproc_function_def")
_NAMES = ("identifier", "field_identifier", "type_identifier")
_ATTRIBUTES = ("attribute_specifier", "attribute_declaration")
_SCOPES = r"translation_unit|declaration_list|template_declaration|preproc_(if|el)\w*"
# What the language, the runtime or the standard library calls, with no word of it in the source.
_CALLED_FOR_YOU = re.compile(
    r"main|_start|__\w+|(m|c|re)alloc|free|mem(cpy|set|move|cmp)|c?r?(begin|end)|get|(iter_)?swap"
    r"|iter_move|make_error_\w+"
)
_METHODS_CALLED_FOR_YOU = re.compile(
    r"(max_)?size|data|empty|front|back|(push|pop|emplace)(_back|_front)?|insert|min|max|generate"
    r"|(try_|un)?lock\w*|(de)?allocate|construct|destroy|parse|format|now|eq|lt|compare|length"
    r"|await_\w+|\w+_suspend|(return|yield)_\w+|get_return_object\w*|unhandled_exception"
    r"|node_(begin|end)"
)


class CDefinitions:
    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        self._macros = {field_text(node, "name") for node in nodes if node.type in _MACROS}
        self._bases = words_in(node for node in nodes if node.type == "base_class_clause")
        headers = (node.start_byte for node in nodes if node.type == "system_lib_string")
        self._last_header = max(headers, default=0)

    def __iter__(self) -> Iterator[Definition]:
        for node in self._nodes:
            if node.type in _MACROS:
                if node.start_byte > self._last_header:  # or else a header may use it
                    yield Definition(node, (field_text(node, "name"),))
            elif (found := self._definition(node)) and self._is_sure(found):
                outer = found.node.parent
                is_template = outer and outer.type == "template_declaration"
                yield found._replace(node=outer) if outer and is_template else found

    def _definition(self, node: Node) -> Definition | None:
        scope = node.parent.type if node.parent else ""
        if node.type == "function_definition":
            return self._function(node)
        if not re.fullmatch(_SCOPES, scope) or _class_around(node):
            return None
        if node.type in (*_CLASSES, "alias_declaration"):
            return Definition(node, (field_text(node, "name"),)) if _is_inert(node) else None
        declarators = node.children_by_field_name("declarator")
        names = [_innermost(declarator) for declarator in declarators]
        if node.type == "type_definition" and _is_inert(node):
            tags = [part.child_by_field_name("name") for part in node.children if _is_class(part)]
            return Definition(node, tuple(text_of(name) for name in (*names, *tags) if name))
        if node.type != "declaration" or not names or holds(node, *_ATTRIBUTES):
            return None
        if declarators[0].type == "function_declarator":  # A prototype is no use of the function.
            return Definition(names[0], (text_of(names[0]),))
        return Definition(node, tuple(map(text_of, names))) if _is_constant(node, names) else None

    def _function(self, node: Node) -> Definition | None:
        """A constructor has no type, and an operator no name, so they go with what holds them."""
        if not node.child_by_field_name("type") or holds(node, *_ATTRIBUTES):
            return None
        name = _innermost(node)
        if name.type == "qualified_identifier":  # A method outside its class goes with the class.
            scope = re.match(r"\w*", text_of(name))
            is_ours = scope and any(
                _is_class(other) and field_text(other, "name") == scope[0] for other in self._nodes
            )
            return Definition(node, (scope[0],)) if scope and is_ours else None
        if owner := _class_around(node):
            title = field_text(owner, "name")
            inherits = any(part.type == "base_class_clause" for part in owner.children)
            if inherits or title in self._bases or "<" in title:  # `<` is a specialisation's
                return None
            if _METHODS_CALLED_FOR_YOU.fullmatch(text_of(name)):
                return None
        return Definition(node, (text_of(name),)) if name.type in _NAMES else None

    def _is_sure(self, found: Definition) -> bool:
        if any(name in self._macros or _CALLED_FOR_YOU.fullmatch(name) for name in found.names):
            return False
        if any(outer.type in ("ERROR", "compound_statement") for outer in ancestors(found.node)):
            return False
        return not found.node.has_error or _is_one_block(found.node)


def _innermost(node: Node) -> Node:
    """The name in a declarator, such as the `f` of `*f(int)`."""
    while True:
        inner = node.child_by_field_name("declarator")
        if node.type == "reference_declarator":
            inner = node.children[-1]
        if not inner:
            return node
        node = inner


def _is_class(node: Node) -> bool:
    return node.type in _CLASSES and bool(node.child_by_field_name("body"))


def _class_around(node: Node) -> Node | None:
    return next(filter(_is_class, ancestors(node)), None)


def _is_inert(node: Node) -> bool:
    """Whether a type does nothing until it is named.

    An enum gives names of its own, as does a struct within a struct of C's, which has no methods.
    An inline static member is initialised in any case.
    """
    members = (part for part in descendants(node) if part.type == "field_declaration")
    starts = any({"static", "inline"} <= set(map(text_of, one.children)) for one in members)
    nests = sum(map(_is_class, descendants(node))) > 1 and not holds(node, "function_definition")
    return not (starts or nests or holds(node, "enumerator"))


def _is_constant(node: Node, names: list[Node]) -> bool:
    """Whether a declaration only gives names to numbers, so that no code runs for it."""
    if any(part.type == "identifier" and part not in names for part in descendants(node)):
        return False
    kind = node.child_by_field_name("type")
    if kind and kind.type in ("primitive_type", "sized_type_specifier"):
        return not holds(node, "lambda_expression", "call_expression", "new_expression")
    return bool(re.fullmatch(r"(static )?const(expr)? \w+ \w+ ?= ?\d[\w\s'.+*<-]*;", text_of(node)))


def _is_one_block(node: Node) -> bool:
    """Whether the first brace that opens in a node closes at its end, and no sooner."""
    braces = [part for part in descendants(node) if part.type in ("{", "}") and not part.is_missing]
    depths = list(itertools.accumulate(1 if brace.type == "{" else -1 for brace in braces))
    return depths[-1:] == [0] and all(depths[:-1]) and braces[-1].end_byte == node.end_byte
