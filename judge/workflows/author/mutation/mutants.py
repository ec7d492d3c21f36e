"""The slips that people make, each put into a right source."""

import importlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from judge.names import clipped

GRAMMARS = ("c", "cpp", "java", "python")
_SWAPS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_BLUNT_SWAPS = {"&&": "||", "||": "&&", "and": "or", "or": "and", "==": "!=", "!=": "=="}
_BLUNT_SWAPS |= {"+": "-", "-": "+"}
_OPERATIONS = ("binary_expression", "binary_operator", "boolean_operator", "comparison_operator")
_NUMBERS = ("number_literal", "integer", "decimal_integer_literal")
_TYPES = ("sized_type_specifier", "primitive_type", "integral_type", "floating_point_type")
_NARROWER = {r"(unsigned )?long( long)?( int)?|u?int64_t": "int", r"(long )?double": "float"}
_STATEMENTS = ("expression_statement", "break_statement", "continue_statement", "return_statement")
# Dropping these shows nothing about the cases.
_PLUMBING = re.compile(
    r"\b(cin|cout|cerr|f?scanf|f?printf|puts|print\w*|input|read\w*|next\w*|write|flush|close"
    r"|sync_with_stdio|tie|assert|setrecursionlimit|__name__)\b|^[\"']|^return 0;|^main\(\)"
)


class Mutant(NamedTuple):
    line: int
    change: str
    source: bytes


class _Edit(NamedTuple):
    kind: str
    node: Node
    text: str
    dropped: Node | None = None  # what is gone, where that is all


def mutants(source: bytes, grammar: str) -> list[Mutant]:
    """The kinds take turns, so that any first few are a fair sample."""
    by_kind = defaultdict(list)
    for node in _nodes(source, grammar):
        for edit in _edits(node, grammar == "python"):
            by_kind[edit.kind].append(edit)
    made: dict[bytes, Mutant] = {}
    for edit in filter(None, itertools.chain(*itertools.zip_longest(*by_kind.values()))):
        node = edit.node
        changed = source[: node.start_byte] + edit.text.encode() + source[node.end_byte :]
        old, new = _text(edit.dropped or node), edit.text
        if edit.kind == "number":  # alone, it would not say which
            old, new = _in_context(node, old), _in_context(node, new)
        old, new = (clipped(" ".join(text.split()), 40) for text in (old, new))
        change = f"`{old}` dropped" if edit.dropped else f"`{old}` → `{new}`"
        made.setdefault(
            changed, Mutant(source.count(b"\n", 0, node.start_byte) + 1, change, changed)
        )
    return [mutant for mutant in made.values() if mutant.source != source]


def constants(source: bytes, grammar: str) -> list[int]:
    """The numbers in a source, near which its cases lie."""
    texts = (_text(node) for node in _nodes(source, grammar) if node.type in _NUMBERS)
    return sorted({int(text) for text in texts if re.fullmatch(r"[1-9]\d{0,17}", text)} - {1})


def _nodes(source: bytes, grammar: str) -> Iterator[Node]:
    language = Language(importlib.import_module(f"tree_sitter_{grammar}").language())
    waiting = [Parser(language).parse(source).root_node]
    while waiting:
        yield (node := waiting.pop())
        if node.type not in ("assert_statement", "string", "preproc_include"):
            waiting += reversed(node.children)


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _in_context(node: Node, text: str) -> str:
    outer = node.parent
    if not (outer and outer.text) or len(outer.text) > 30:
        return text
    before, after = node.start_byte - outer.start_byte, node.end_byte - outer.start_byte
    return (outer.text[:before] + text.encode() + outer.text[after:]).decode(errors="replace")


def _edits(node: Node, is_python: bool) -> Iterator[_Edit]:
    text, field = _text(node), node.child_by_field_name
    if node.type in _OPERATIONS and "__name__" not in text:
        yield from _operation(node)
    elif node.type in _NUMBERS:
        yield from _number(node, text)
    elif node.type in _TYPES:
        for wide, narrow in _NARROWER.items():
            if re.fullmatch(wide, " ".join(text.split())):
                yield _Edit("type", node, narrow)
    elif node.type == "preproc_def" and "long long" in text:
        yield _Edit("type", node, text.replace("long long", "signed"))
    elif node.type == "identifier" and text in ("min", "max", "min_element", "max_element"):
        yield _Edit("extreme", node, ("max" if text.startswith("min") else "min") + text[3:])
    elif node.type in ("if_statement", "elif_clause") and (condition := field("condition")):
        if not _PLUMBING.search(_text(condition)):
            for value in ("False", "True") if is_python else ("(false)", "(true)"):
                is_c = not is_python and _is_c(node)
                yield _Edit("condition", condition, f"({int('true' in value)})" if is_c else value)
    elif node.type in _STATEMENTS and not _PLUMBING.search(text):
        is_early = node.parent and node.parent.parent and "def" not in node.parent.parent.type
        if node.type != "return_statement" or is_early:
            yield _Edit("statement", node, "pass" if is_python else ";", dropped=node)
    elif node.type == "array_declarator" and (size := field("size")):
        yield _Edit("array", size, f"({_text(size)}) / 2")
    elif node.type == "dimensions_expr" and node.named_children:
        yield _Edit("array", node, f"[({_text(node.named_children[0])}) - 1]")
    elif node.type == "call" and text.startswith("range(") and (arguments := field("arguments")):
        for end in arguments.named_children[:2][-1:]:
            yield _Edit("bound", end, f"{_text(end)} - 1")


def _is_c(node: Node) -> bool:
    """Or C++: both take 0 and 1 as conditions, and C may lack `false`."""
    return _is_c(node.parent) if node.parent else node.type == "translation_unit"


def _operation(node: Node) -> Iterator[_Edit]:
    whole = node.text or b""
    parts = [child for child in node.children if child.type != "comment"]
    for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        start, end = sign.start_byte - node.start_byte, sign.end_byte - node.start_byte
        before, after = (part.decode(errors="replace") for part in (whole[:start], whole[end:]))
        operator = _text(sign)
        if operator in _SWAPS:
            yield _Edit("comparison", node, before + _SWAPS[operator] + after)
            if len(parts) == 3 and right.type not in _NUMBERS:
                yield _Edit("bound", node, f"{_text(node)} {'-' if '<' in operator else '+'} 1")
        if operator in ("&&", "||", "and", "or"):
            yield _Edit("half a condition", node, _text(left), dropped=right)
            yield _Edit("half a condition", node, _text(right), dropped=left)
        elif operator == "%" or (operator in ("+", "-") and _text(right) == "1"):
            yield _Edit("bound" if operator != "%" else "remainder", node, _text(left))
        if operator in _BLUNT_SWAPS:
            yield _Edit("operator", node, before + _BLUNT_SWAPS[operator] + after)


def _number(node: Node, text: str) -> Iterator[_Edit]:
    line = node
    while line.parent and not re.search("statement|declaration", line.type):
        line = line.parent
    if re.fullmatch(r"(?i)\d+l+", text):
        yield _Edit("type", node, text.rstrip("lL"))
    elif re.fullmatch(r"1e\d\d", text):
        yield _Edit("type", node, "1e9")
    elif re.match(r"return 0;|.*\b(tie|sync_with_stdio|setrecursionlimit)\b", _text(line)):
        return
    elif re.fullmatch(r"[1-9]\d{3,17}", text):
        yield _Edit("array", node, f"{int(text) // 10}")
    elif re.fullmatch(r"0|[1-9]\d{0,2}", text):
        yield _Edit("number", node, f"{int(text) + 1}")
        if text != "0":
            yield _Edit("number", node, f"{int(text) - 1}")
