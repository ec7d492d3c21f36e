"""The spec's `input`, and each group's `where`, as text with its lines."""

from judge.files.document import Value
from judge.model import InputText
from judge.model.authoring import Entry

INPUT_KEYS = ("format", "where")


def read(described: Value, groups: Value) -> InputText | None:
    wheres = {name: group.mapping()["where"] for name, group in groups.mapping().items()}
    if not described:
        for where in filter(None, wheres.values()):
            raise where.error("a group's where adds to the problem's; describe the `input` first")
        return None
    if not described.is_mapping:
        raise described.error("input takes `format` and `where`; for a file's name, see `files`")
    fields = described.mapping(INPUT_KEYS)
    node = (format := fields["format"]).node
    if not format.text():
        raise format.error("input needs a `format`, with a line for each line of the input")
    if node.is_folded:
        raise format.error("write `format: |`, or YAML joins its lines into one")
    own = {name: _entries(where) for name, where in wheres.items() if where}
    line = node.line + node.is_block
    return InputText(node.content, line, _entries(fields["where"]), own, tuple(wheres))


def _entries(where: Value) -> tuple[Entry, ...]:
    entries: list[Entry] = []
    for key, value in where.mapping().items():
        if not value and entries and entries[-1][1].count("(") > entries[-1][1].count(")"):
            name, start, line = entries.pop()  # within {}, YAML ends a value at min's comma
            entries.append((name, f"{start}, {key}", line))
        elif not value and ":" in key:
            raise value.error(f"put a space after the colon of {key}")
        elif value.node.kind == "list":
            raise value.error(f'{key} takes a range, such as 1..9, or a word: "[a-z]{{1..9}}"')
        else:
            entries.append((key, value.text(), value.line))
    return tuple(entries)
