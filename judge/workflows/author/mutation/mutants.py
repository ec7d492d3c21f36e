"""Makes mutants: copies of a correct source, each with one of the mistakes that people make.

The mistakes that any language allows are here. A language's `Mutations` names its grammar's nodes,
and adds its own.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from judge.languages.mutations import Edit, Mutations, descendants, text_of
from judge.names import clipped
from judge.text import decode

_SWAPS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_BLUNT_SWAPS = {"&&": "||", "||": "&&", "and": "or", "or": "and", "==": "!=", "!=": "=="}
_BLUNT_SWAPS |= {"+": "-", "-": "+"}
_NARROWER = {r"(unsigned )?long( long)?( int)?|u?int64_t": "int", r"(long )?double": "float"}
_STATEMENTS = ("expression_statement", "break_statement", "continue_statement", "return_statement")
# Input, output and set-up are left alone: any case would notice a mistake there, or none could.
_BOILERPLATE = re.compile(
    r"\b(cin|cout|cerr|f?scanf|f?printf|puts|print\w*|input|read\w*|next\w*|write|flush|close"
    r"|sync_with_stdio|tie|assert|setrecursionlimit|__name__)\b|^[\"']|^return 0;|^main\(\)"
)


class Mutant(NamedTuple):
    line: int
    change: str
    source: bytes
    offset: int  # of the change, in bytes


def mutants(source: bytes, language: Mutations) -> list[Mutant]:
    """All mutants of a source. The kinds take turns, so that the first few are a fair sample."""
    by_kind = defaultdict(list)
    for node in descendants(language.parse(source), closed=language.left_alone):
        for edit in _edits(node, language):
            by_kind[edit.kind].append(edit)
    made: dict[bytes, Mutant] = {}
    for edit in filter(None, itertools.chain(*itertools.zip_longest(*by_kind.values()))):
        node = edit.node
        changed = source[: node.start_byte] + edit.text.encode() + source[node.end_byte :]
        old, new = text_of(edit.dropped or node), edit.text
        if edit.kind == "number":  # the number alone would not show which one is meant
            old, new = _in_context(node, old), _in_context(node, new)
        old, new = (clipped(" ".join(text.split()), 40) for text in (old, new))
        change = f"`{old}` dropped" if edit.dropped else f"`{old}` → `{new}`"
        line = source.count(b"\n", 0, node.start_byte) + 1
        made.setdefault(changed, Mutant(line, change, changed, node.start_byte))
    return [mutant for mutant in made.values() if mutant.source != source]


def _in_context(node: Node, text: str) -> str:
    outer = node.parent
    if not (outer and outer.text) or len(outer.text) > 30:
        return text
    before, after = node.start_byte - outer.start_byte, node.end_byte - outer.start_byte
    return decode(outer.text[:before] + text.encode() + outer.text[after:])


def _edits(node: Node, language: Mutations) -> Iterator[Edit]:
    text, field = text_of(node), node.child_by_field_name
    if node.type in language.operations and "__name__" not in text:
        yield from _operation(node, language)
    elif node.type in language.integers:
        yield from _number(node, text)
    elif node.type in language.number_types:
        for wide, narrow in _NARROWER.items():
            if re.fullmatch(wide, " ".join(text.split())):
                yield Edit("type", node, narrow)
    elif node.type == "identifier" and text in ("min", "max", "min_element", "max_element"):
        yield Edit("extreme", node, ("max" if text.startswith("min") else "min") + text[3:])
    elif node.type in language.conditionals and (condition := field("condition")):
        if not _BOILERPLATE.search(text_of(condition)):
            for value in language.constant_conditions:
                yield Edit("condition", condition, value)
    elif node.type in _STATEMENTS and not _BOILERPLATE.search(text):
        is_early = node.parent and node.parent.parent and "def" not in node.parent.parent.type
        if node.type != "return_statement" or is_early:
            yield Edit("statement", node, language.empty_statement, dropped=node)
    else:
        yield from language.own_edits(node)


def _operation(node: Node, language: Mutations) -> Iterator[Edit]:
    whole = node.text or b""
    parts = [child for child in node.children if child.type != "comment"]
    for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        start, end = sign.start_byte - node.start_byte, sign.end_byte - node.start_byte
        before, after = decode(whole[:start]), decode(whole[end:])
        operator = text_of(sign)
        if operator in _SWAPS:
            yield Edit("comparison", node, before + _SWAPS[operator] + after)
            if len(parts) == 3 and right.type not in language.integers:
                yield Edit("bound", node, f"{text_of(node)} {'-' if '<' in operator else '+'} 1")
        if operator in ("&&", "||", "and", "or"):
            yield Edit("half a condition", node, text_of(left), dropped=right)
            yield Edit("half a condition", node, text_of(right), dropped=left)
        elif operator == "%" or (operator in ("+", "-") and text_of(right) == "1"):
            yield Edit("bound" if operator != "%" else "remainder", node, text_of(left))
        if operator in _BLUNT_SWAPS:
            yield Edit("operator", node, before + _BLUNT_SWAPS[operator] + after)


def _number(node: Node, text: str) -> Iterator[Edit]:
    line = node
    while line.parent and not re.search("statement|declaration", line.type):
        line = line.parent
    if re.fullmatch(r"(?i)\d+l+", text):
        yield Edit("type", node, text.rstrip("lL"))
    elif re.fullmatch(r"1e\d\d", text):
        yield Edit("type", node, "1e9")
    elif re.match(r"return 0;|.*\b(tie|sync_with_stdio|setrecursionlimit)\b", text_of(line)):
        return
    elif re.fullmatch(r"[1-9]\d{3,17}", text):
        yield Edit("array", node, f"{int(text) // 10}")
    elif re.fullmatch(r"0|[1-9]\d{0,2}", text):
        yield Edit("number", node, f"{int(text) + 1}")
        if text != "0":
            yield Edit("number", node, f"{int(text) - 1}")
