"""The spec's `submissions`: what `verify` expects of each file in submissions/ID/."""

from collections.abc import Iterator
from pathlib import Path

from judge.files.document import Fields, Value
from judge.formats import casefolder
from judge.model import Expectation, Group, Program, Rule, Verdict
from judge.names import hint, natural

_FAILURES = (Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE)


def read(listed: Value, folder: Path, root: Group) -> Iterator[Expectation]:
    entries = listed.mapping()
    files = {prefix + name for _, prefix, name in casefolder.files_below(folder)}
    loose = {file for file in files if file.partition("/")[0] not in entries}
    for name in sorted(loose | set(entries), key=natural):
        entry, program = entries[name], Program(folder / name)
        fields = entry.mapping() if entry.is_mapping else Fields(entry)
        if not entry.is_mapping:
            fields["verdict"] = entry
        needs, by_group, score = (
            fields.pop(key, fields[key]) for key in ("needs", "groups", "score")
        )
        groups = tuple((group, _verdicts(value)) for group, value in by_group.mapping().items())
        points = score.number(None)
        faults = list(_faults(by_group, score, root))
        if name not in files and not program.path.is_dir():
            text = f"{name} is not in {folder.name}/; {hint(name, sorted(files))}"
            faults.insert(0, str(entry.error(text)))
        unsaid = _implied(groups, points, root)
        for key, value in (fields or {"verdict": fields["verdict"]}).items():
            yield Expectation(
                name,
                program._replace(language=None if key == "verdict" else key),
                _verdicts(value) if value else unsaid,
                rules=() if points is None else (Rule(score=(points, points), bounds_time=False),),
                needs=tuple(item.text() for item in needs.items()),
                fault="\n".join(faults),
                groups=groups,
            )


def _verdicts(value: Value) -> tuple[Verdict, ...]:
    return tuple(item.choice(tuple(Verdict), Verdict.AC) for item in value.items()) or (Verdict.AC,)


def _implied(
    groups: tuple[tuple[str, tuple[Verdict, ...]], ...], score: float | None, root: Group
) -> tuple[Verdict, ...]:
    """The verdicts of a solution whose entry names none."""
    if any(Verdict.AC not in verdicts for _, verdicts in groups):
        return _FAILURES
    is_open = groups or (score is not None and score != root.points)
    return (Verdict.AC, *_FAILURES) if is_open else (Verdict.AC,)


def _faults(by_group: Value, score: Value, root: Group) -> Iterator[str]:
    known = [group.name for group in root.groups()]
    for name, value in by_group.mapping().items():
        if name not in known:
            yield str(value.error(f"there is no group {name}; {hint(name, known)}"))
    if score and root.points is None:
        yield str(score.error("a score is expected, and the problem has no points"))
