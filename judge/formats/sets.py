"""sets/ID.yaml: the problems of a homework or a contest."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from judge.errors import UsageError, short_path, warn
from judge.files import document
from judge.files.document import Value
from judge.formats import load, namesakes, student_records, units, workspace
from judge.formats.keys import Key, Section
from judge.formats.kinds import MINUTES, SPAN, Choice, Flag, ListOf, MappingOf, Nested, Parsed, Text
from judge.formats.spec.drivers import LanguageNames
from judge.formats.student_records import StudentKeys
from judge.model import Problem
from judge.model.problem_set import ICPC_PENALTY, LatePolicy, ProblemSet, SetScoring, Visibility
from judge.names import hint

# Python's calendar, less a margin, so that each moment can be shown in any time zone.
_EARLIEST, _LATEST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 30, tzinfo=UTC)


class LateKeys(Section):
    not_a_mapping = "say what late work costs and how long it is taken: `{per_day: 10%, until: 3d}`"

    per_day = Key(
        Parsed(
            units.share,
            {"anyOf": [{"type": "string", "pattern": units.SHARE_PATTERN}, {"const": 0}]},
        ),
        "The share of the score that each day begun after the deadline costs, as in `10%`.",
        otherwise="nothing",
    )
    until = Key(
        SPAN,
        "How long after the deadline late work still counts, as in `3d`.",
        otherwise="for ever",
    )


class SetKeys(Section):
    title = Key(Text(), "The name of the homework or the contest.", default="")
    problems = Key(
        ListOf(Text()),
        "Ids, or paths from the set's folder. They are labelled A, B, C.",
        required=True,
    )
    languages = Key(
        LanguageNames(),
        "[The languages allowed](exercises.md#languages) in all of its problems, as in `[c, cpp]`.",
        default=(),
        otherwise="each problem's own",
    )
    start = Key(
        Parsed(units.moment, {"type": "string"}),
        "A date and a time, as in `2027-01-10 18:00 +01:00`. With no zone, it is this machine's.",
    )
    duration = Key(SPAN, "How long it lasts: `2h`, `1h30m`, `7d`, `5:00`.")
    freeze = Key(SPAN, "The last stretch of a contest, whose results the scoreboard holds back.")
    scoring = Key(
        Choice[SetScoring](("points", "icpc", "ioi")),
        "`points` adds up each problem's best score, and a problem without points is worth 1. "
        "`icpc` counts the problems solved, and then the penalty time. In `serve`, "
        "[`ioi`](serving.md#ioi-scoring) adds up the best score of each group, over all of a "
        "team's submissions.",
        default="points",
    )
    penalty = Key(
        MINUTES,
        "Under `icpc`, minutes for each rejected try before the AC: `20`, `20m` or `1h`.",
        default=ICPC_PENALTY,
    )
    scoreboard = Key(
        Choice[Visibility](("visible", "hidden")),
        "With `hidden`, a team of `serve` sees only its own row, and no rank.",
        otherwise="`visible`",
    )
    late = Key(
        Nested(LateKeys),
        "In `serve`, work that comes after a student's deadline counts, with a deduction.",
        otherwise="it does not count",
    )
    reveal = Key(
        Flag(),
        "In `serve`, the secret cases are shown once no student's time is left.",
        default=False,
    )
    students = Key(
        MappingOf(Nested(StudentKeys)),
        "The teacher's record, by the name or the id under which `grade` or `accounts` lists a "
        "student.",
    )

    def missing(self, key: Key[Any]) -> UsageError:
        return self.error(key, "a set needs its problems, as in `problems: [leap, stats]`")


def schema_text() -> str:
    from judge.formats import schema

    return schema.as_text(SetKeys, "A problem set for judge")


def find(name: str) -> Path | None:
    """The set that an id or a path names. A problem wins over a set of the same id."""
    path, home = Path(os.path.abspath(name)), _home()
    if path.suffix.lower() in workspace.SPEC_SUFFIXES and path.is_file():
        is_set = path.parent.name == "sets" or "problems" in document.read(path).mapping()
        return path if is_set else None
    found = [file for file in _files(home) if file.stem == name]
    if len(found) > 1:
        raise UsageError(f"{found[1].name} lies beside it; keep one of the two", found[0])
    if found and workspace.specs(home, name):
        warn(f"note: {name} is taken for the problem; for the set, write {short_path(found[0])}")
        return None
    return found[0] if found else None


def require(name: str) -> ProblemSet:
    if path := find(name):
        return read(path)
    ids = [file.stem for file in _files(_home())]
    advice = hint(name, ids) if ids else f"write sets/{name}.yaml, with `problems: [ID, ID]`"
    raise UsageError(f"no set is called {name}; {advice}")


def read(path: Path) -> ProblemSet:
    keys = SetKeys(document.read(path))
    loaded = _problems(keys)
    found = ProblemSet(
        id=path.stem,
        problems=(),
        path=path,
        title=keys.title,
        start=keys.start,
        duration=keys.duration,
        freeze=keys.freeze,
        scoring=keys.scoring,
        penalty=keys.penalty,
        scoreboard=keys.scoreboard,
        late=_late_policy(keys),
        reveal=keys.reveal,
        languages=keys.languages,
    )
    ids = namesakes.distinct_ids(loaded)
    problems = tuple(_as_member(found, one, id) for one, id in zip(loaded, ids, strict=True))
    students = tuple(student_records.read(keys.students or {}, problems))
    found = found._replace(problems=problems, students=students)
    _check_times(found, keys)
    return found


def reload_problem(owner: ProblemSet, problem: Problem) -> Problem:
    """Reads one of a set's problems again. The set's own file is not read."""
    return _as_member(owner, load.load(problem.archive or problem.path), problem.id)


def _as_member(owner: ProblemSet, problem: Problem, id: str) -> Problem:
    """Gives a problem that has just been loaded all that its set decides, such as its id there."""
    assert owner.path
    return problem._replace(
        id=id,
        own_id="" if id == problem.id else problem.id,
        workspace=problem.workspace or home_of(owner.path),
        set_languages=owner.languages,
        set_path=owner.path,
    )


def _problems(keys: SetKeys) -> list[Problem]:
    by_place: dict[Path, Problem] = {}
    for name, item in zip(keys.problems, keys.source(SetKeys.problems).items(), strict=True):
        problem = _problem(name.replace("\\", "/"), item)
        if (place := (problem.archive or problem.path).resolve()) in by_place:
            raise item.error(f"{name} is in the set already; list each once")
        by_place[place] = problem
    return list(by_place.values())


def _problem(name: str, item: Value) -> Problem:
    """Loads a problem by its id in the set's workspace, or else by its path from the set."""
    home = home_of(item.path)
    ids = workspace.ids(home)
    if name in ids:
        return load.load(workspace.spec(home, name))
    if name and (item.path.parent / name).exists():
        return load.load(item.path.parent / name)
    is_path = "/" in name or not ids
    advice = "a path starts from the set's folder" if is_path else hint(name, ids)
    raise item.error(f"there is no problem {name}; {advice}")


def _late_policy(keys: SetKeys) -> LatePolicy | None:
    if not (late := keys.late):
        return None
    if late.per_day is None and late.until is None:
        raise keys.error(SetKeys.late, late.not_a_mapping)
    if keys.scoring == "icpc":
        text = "late takes a share of a score, and `scoring: icpc` gives none; take one of them out"
        raise keys.error(SetKeys.late, text)
    return LatePolicy(late.per_day or 0, late.until)


def _check_times(found: ProblemSet, keys: SetKeys) -> None:
    duration, freeze, late = found.duration, found.freeze, found.late
    if duration is not None and not duration:
        raise keys.error(SetKeys.duration, "duration must be more than 0")
    if freeze and not (duration and freeze <= duration):
        text = "freeze is the last stretch of a `duration`; give a longer one"
        raise keys.error(SetKeys.freeze, text)
    if found.reveal and not duration:
        text = "reveal waits for the deadline, and there is none; give a `duration`"
        raise keys.error(SetKeys.reveal, text)
    if found.reveal and late and late.until is None:
        text = "reveal waits until late work no longer counts; give `late` an `until`, such as 3d"
        raise keys.error(SetKeys.reveal, text)
    spans = duration, found.longest_extension, late and late.until
    if found.start and not _EARLIEST <= found.start <= _LATEST - sum(
        filter(None, spans), timedelta()
    ):
        text = "a contest must start after the year 1 and end before the year 9999 does"
        raise keys.error(SetKeys.start, f"{text}; check the year")


def other_work(problems: ProblemSet) -> list[str]:
    """The ids of the workspace's other sets and problems."""
    home = problems.problems[0].workspace
    ids = [*workspace.ids(home), *(file.stem for file in _files(home))] if home else []
    own = {problems.id, *(problem.id for problem in problems.problems)}
    return [id for id in ids if id not in own]


def home_of(path: Path) -> Path:
    """The workspace of a set, which keeps its results."""
    return path.parent.parent if path.parent.name == "sets" else workspace.find(path) or path.parent


def _home() -> Path:
    """A set of packages needs no problems/ folder."""
    here = Path.cwd()
    return workspace.find() or next((f for f in (here, *here.parents) if _files(f)), here)


def _files(home: Path) -> list[Path]:
    return sorted(f for f in home.glob("sets/*") if f.suffix.lower() in workspace.SPEC_SUFFIXES)
