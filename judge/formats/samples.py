"""Which cases are samples, where no package marks them."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from judge.files.document import Value
from judge.model import Group
from judge.names import hint

Patterns = tuple[str, ...] | None  # None: the spec lists none, so names decide


def patterns(listed: Value) -> Patterns:
    return tuple(item.text() for item in listed.items()) if listed else None


def marked(root: Group, listed: Patterns) -> Group:
    def is_sample(name: str) -> bool:
        if listed is None:
            return any(part.startswith(("sample", "example")) for part in name.lower().split("/"))
        return any(_covers(pattern, name) for pattern in listed)

    return root.map(lambda case: case._replace(sample=True) if is_sample(case.name) else case)


def unmatched(listed: Value, names: list[str]) -> Iterator[str]:
    """A note on each pattern that covers none of these cases."""
    for item in listed.items():
        if not any(_covers(item.text(), name) for name in names):
            advice = hint(item.text(), names)
            if len(advice) > 200:
                advice = "`judge case list` gives their names"
            yield str(item.error(f"samples names {item.text()}, which matches no case; {advice}"))


def _covers(pattern: str, name: str) -> bool:
    """A pattern covers a case, or a folder above it. Its * stays within one part of the name."""
    wanted, parts = pattern.replace("\\", "/").rstrip("/").split("/"), name.split("/")
    return len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted))
