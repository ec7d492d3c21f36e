"""Sets one key in a YAML file that a person wrote, and leaves the rest as they saved it.

The file is edited as text, at places that the parser gives. The result is then parsed again, and is
written only if it means what the old file did, apart from that key.
"""

import contextlib
import json
import re
import textwrap
from pathlib import Path
from typing import Any

import yaml

from judge.errors import UsageError
from judge.files import atomic, document
from judge.text import is_utf16

_LINE_END = re.compile(r"\r\n|\n|\r")
_MARK = "\ufeff"


def set_key(path: Path, entry: str) -> None:
    """Writes `entry`, which is one top-level key with its value and any comments, into a file.

    A new key goes at the end. If the file has the key already, its lines become comments and the
    entry follows them, so a caller that must not replace a value has to look first. The file keeps
    its comments, indent, encoding and line ends.
    """
    saved = path.read_bytes()
    document.parse(saved, path).mapping()  # for its messages, if this is no mapping
    encoding = ("utf-16-le" if saved[0] == 0xFF else "utf-16-be") if is_utf16(saved) else "utf-8"
    whole = saved.decode(encoding)
    text = whole.removeprefix(_MARK)
    entry = entry.rstrip("\n") + "\n"
    with contextlib.suppress(yaml.YAMLError):
        edited = _edited(text, entry)
        if _meaning(edited) == _meaning(text) | _meaning(entry):
            atomic.write(path, (_MARK * whole.startswith(_MARK) + edited).encode(encoding))
            return
    raise UsageError(f"cannot be edited safely; write this into it yourself:\n\n{entry}", path)


def _edited(text: str, entry: str) -> str:
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    root = yaml.compose(text, yaml.SafeLoader)
    (key,) = _meaning(entry)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    old = next((pair for pair in pairs if pair[0].value == key), None)
    if isinstance(root, yaml.MappingNode) and root.flow_style:
        return _within_braces(text, root, old, entry, line_end)

    indent = " " * (pairs[0][0].start_mark.column if pairs else 0)
    if old:
        start = old[0].start_mark.index - old[0].start_mark.column
        stop = _end_of_line(text, _last_index(old[1]) - 1)
        lines = text[start:stop].splitlines(keepends=True)
        before = text[:start] + "".join(f"{indent}# {line.removeprefix(indent)}" for line in lines)
    else:
        end_marker = re.search(r"(?<![^\r\n])\.\.\.(?!\S)", text)
        stop = end_marker.start() if end_marker else len(text)
        before = text[:stop]
    if before and not before.endswith(("\r", "\n")):
        before += line_end
    return before + textwrap.indent(entry, indent).replace("\n", line_end) + text[stop:]


def _within_braces(
    text: str, root: yaml.Node, old: tuple[yaml.Node, yaml.Node] | None, entry: str, line_end: str
) -> str:
    """Edits a file such as `{time_limit: 2}`.

    A comment that ends a line of the entry stays with its value, and the others go to the top.
    """
    lines = entry.splitlines()
    parsed = yaml.compose(entry, yaml.BaseLoader)
    assert parsed
    ((key, value),) = parsed.value
    line = line_end.join(_flow_lines(key, value, lines, comma=""))
    line += line_end if "#" in lines[key.start_mark.line] else ""
    whole_lines = (one for one in map(str.lstrip, lines) if one.startswith("#"))
    comments = "".join(f"{one}{line_end}" for one in whole_lines)
    if old:
        start, stop = old[0].start_mark.index, old[1].end_mark.index
        comments += f"# {' '.join(text[start:stop].split())}{line_end}"
    else:
        start = stop = text.index("{", root.start_mark.index) + 1
        line += ", " if root.value else ""
    return comments + text[:start] + line + text[stop:]


def _flow_lines(key: yaml.Node, value: yaml.Node, source: list[str], comma: str = ",") -> list[str]:
    """Writes a key and its value as they must stand within braces, with a line for each key."""
    name = json.dumps(key.value, ensure_ascii=False)
    if isinstance(value, yaml.MappingNode):
        inner = (line for left, right in value.value for line in _flow_lines(left, right, source))
        return [f"{name}: {{", *(f"  {line}" for line in inner), f"}}{comma}"]
    text = json.dumps(yaml.load(yaml.serialize(value), yaml.BaseLoader), ensure_ascii=False)
    mark = value.end_mark if value.end_mark.line == value.start_mark.line else value.start_mark
    _, sign, comment = source[mark.line][mark.column :].partition(" #")
    return [f"{name}: {text}{comma}{sign}{comment}"]


def _last_index(node: yaml.Node) -> int:
    """Where a value's text ends. An indented collection's own end lies past later comments."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _last_index(last[1] if isinstance(node, yaml.MappingNode) else last)
    return int(node.end_mark.index)


def _end_of_line(text: str, index: int) -> int:
    return found.end() if (found := _LINE_END.search(text, index)) else len(text)


def _meaning(text: str) -> dict[str, Any]:
    """A line end is added first, since a `|` text that ends the file may gain one."""
    return yaml.load(f"{text}\n", yaml.BaseLoader) or {}
