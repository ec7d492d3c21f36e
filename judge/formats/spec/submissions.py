"""The spec's `submissions`: what `verify` expects of each file in submissions/ID/."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.files.document import Value
from judge.formats import casefolder
from judge.formats.keys import Key, Section
from judge.formats.kinds import Choice, ListOf, MappingOf, Number, Text
from judge.model import Expectation, Group, Program, Rule, Verdict
from judge.model.verdict import FAILURES
from judge.names import hint, natural


class Verdicts(ListOf[Verdict]):
    """The verdicts of which any one will do. An empty list means AC."""

    def __init__(self) -> None:
        super().__init__(Choice(tuple(Verdict)))

    def read(self, value: Value) -> tuple[Verdict, ...]:
        return super().read(value) or (Verdict.AC,)


class SubmissionKeys(Section):
    shorthand = "verdict"
    other_keys = Verdicts()  # each is a language, with the verdicts that are expected in it

    verdict = Key(
        Verdicts(),
        "A verdict, or a list of which any one will do.",
        otherwise="AC, unless `groups` or `score` implies a failure",
    )
    groups = Key(
        MappingOf(Verdicts()),
        "[Each group's verdict](setting.md#subtasks), as in `{small: AC, big: TLE}`.",
        default={},
    )
    score = Key(Number(), "The score that it must earn.")
    needs = Key(ListOf(Text()), "Python modules without which it is skipped.", default=())

    def by_language(self) -> dict[str | None, tuple[Verdict, ...] | None]:
        """The verdicts that the entry states. The language None is that of the file's extension."""
        stated: dict[str | None, tuple[Verdict, ...] | None] = {}
        for name, value in self.written.items():
            if name == SubmissionKeys.verdict.name:
                stated[None] = self.verdict
            elif name not in self.declared:
                stated[name] = self.other_keys.read(value) if value else None
        return stated or {None: None}


def read(
    entries: Mapping[str, SubmissionKeys], folder: Path, root: Group, has_reference: bool
) -> Iterator[Expectation]:
    """Yields what is expected of each listed or unlisted solution, once for each language.

    An entry that does not fit the problem fails `verify`, and does not stop other commands.
    With no reference, a file called `brute.*` stands in for one, unless it is listed as wrong. It
    may be too slow.
    """
    files = {prefix + name for _, prefix, name in casefolder.files_below(folder)}
    unlisted = {file for file in files if file.partition("/")[0] not in entries}
    for name in sorted(unlisted | set(entries), key=natural):
        path = folder / name
        is_brute = not has_reference and name.lower().startswith("brute.") and "/" not in name
        if name not in entries:
            allowed = (Verdict.AC, Verdict.TLE) if is_brute else (Verdict.AC,)
            yield Expectation(name, Program(path), allowed, is_brute_force=is_brute)
            continue
        entry = entries[name]
        faults = list(_faults(entry, root))
        if name not in files and not path.is_dir():
            text = f"{name} is not in {folder.name}/; {hint(name, sorted(files))}"
            faults.insert(0, str(entry.whole.error(text)))
        score = entry.score
        for language, verdicts in entry.by_language().items():
            yield Expectation(
                name,
                Program(path, language),
                verdicts or _implied_verdicts(entry, root),
                rules=() if score is None else (Rule(score=(score, score), bounds_time=False),),
                needs=entry.needs,
                fault="\n".join(faults),
                groups=tuple(entry.groups.items()),
                is_brute_force=is_brute and verdicts != (Verdict.WA,),
            )


def _implied_verdicts(entry: SubmissionKeys, root: Group) -> tuple[Verdict, ...]:
    """The verdicts that a solution may have if its entry names none."""
    if any(Verdict.AC not in verdicts for verdicts in entry.groups.values()):
        return FAILURES
    may_fail = entry.groups or (entry.score is not None and entry.score != root.points)
    return (Verdict.AC, *FAILURES) if may_fail else (Verdict.AC,)


def _faults(entry: SubmissionKeys, root: Group) -> Iterator[str]:
    known = [group.name for group in root.groups()]
    for name, value in entry.source(SubmissionKeys.groups).mapping().items():
        if name not in known:
            yield str(value.error(f"there is no group {name}; {hint(name, known)}"))
    if entry.score is not None and root.points is None:
        text = "a score is expected, and the problem has no points"
        yield str(entry.error(SubmissionKeys.score, text))
