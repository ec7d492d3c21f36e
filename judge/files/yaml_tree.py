"""Parses YAML into plain nodes, within limits on its size."""

import re
from pathlib import Path
from typing import Any

import yaml

from judge.errors import UsageError

MAX_DEPTH = 20
MAX_VALUES = 100_000  # with every alias written out

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# If the text is not valid YAML, the first of these patterns that it matches gives the advice.
_LIKELY_MISTAKES = (
    (rb"(?m)^ *\t", "indent with spaces, not tabs"),
    (rb"(?m)(^ *|:)\xc2\xa0", "it holds no-break spaces, as web pages do; type plain ones"),
    (rb": *\[[^\]\n]*\]\{", 'put the pattern of a word in quotes: "[a-z]{1..n}"'),
    (rb'\}" +(distinct|sorted)', "put distinct or sorted inside the quotes"),
    (rb": +\{\} +\w", 'put arguments that start with {} in quotes: "{} 1000"'),
    (rb"[{,] *[\w/-]*\{\d+\.\.\d+\}", "within braces, put a name that has a range in quotes"),
    (rb"(?m)^ *\{\d+\.\.\d+\}\S+:", "put a name that starts with a range in quotes"),
    (rb"(?m)^```", "remove the ``` lines"),
)


def tree(data: bytes, path: Path) -> Any:
    """Parses a document into `document.Node`s, as plain lists that the cache can keep as JSON."""
    try:
        _check_size(data, path)
        root = yaml.compose(data, _LOADER)
        return root and _plain(root)
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise UsageError(f"{error.reason}; save the file as UTF-8 text", path, line) from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        line = mark.line + 1 if mark else 1
        causes = (advice for pattern, advice in _LIKELY_MISTAKES if re.search(pattern, data))
        advice = next(causes, "check the indent, and quote text that holds a colon")
        raise UsageError(f"not valid YAML: {error.problem}; {advice}", path, line) from None


def _plain(node: yaml.Node) -> Any:
    line = node.start_mark.line + 1
    if isinstance(node, yaml.MappingNode):
        return ["mapping", line, [[_plain(key), _plain(value)] for key, value in node.value]]
    if isinstance(node, yaml.SequenceNode):
        return ["list", line, [_plain(item) for item in node.value]]
    if node.tag.endswith(":null"):
        return ["null", line, node.value]
    is_block = node.style in ("|", ">")  # type: ignore[attr-defined]
    span = node.end_mark.line - node.start_mark.line - is_block - (not node.end_mark.column)
    return ["text", line, node.value, is_block, node.style != "|" and span > 0]  # type: ignore[attr-defined]


def _check_size(data: bytes, path: Path) -> None:
    """Refuses a document that is too deep or too large once its aliases are written out.

    A few lines of aliases can stand for billions of values, so this works on the parser's events
    and builds no tree. When a collection ends, its size and height are noted under its anchor. An
    alias then adds those two figures in one step.
    """
    anchors: dict[str | None, tuple[int, int]] = {}  # the size and height of each
    stack: list[tuple[str | None, int]] = []  # open collections, and the count at their start
    heights = [0]
    count = 0
    for event in yaml.parse(data, _LOADER):
        size, height = 1, 0
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append((event.anchor, count))
            anchors[event.anchor] = (MAX_VALUES, 0)  # an alias inside its own anchor has no end
            heights.append(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = stack.pop()
            size, height = 0, heights.pop() + 1
            anchors[anchor] = (count - start, height)
        elif isinstance(event, yaml.AliasEvent):
            size, height = anchors.get(event.anchor, (1, 0))
        count += size
        heights[-1] = max(heights[-1], height)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if len(stack) + height > MAX_DEPTH:
            raise UsageError(f"nests more than {MAX_DEPTH} levels deep; flatten it", path, line)
        if count > MAX_VALUES:
            text = f"holds over {MAX_VALUES:,} values with its aliases written out; use fewer"
            raise UsageError(text, path, line)
