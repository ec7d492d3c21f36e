"""sets/ID.yaml: the problems of a homework or a contest."""

import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from judge.errors import UsageError, short_path, warn
from judge.files import document
from judge.files.document import Value
from judge.files.figures import quoted
from judge.formats import load, namesakes, units, workspace
from judge.model import Problem
from judge.model.problem_set import ProblemSet
from judge.names import hint

KEYS = ("title", "problems", "start", "duration", "freeze", "scoring", "penalty")
# Python's calendar, less a margin, so that each moment can be shown in any time zone.
_EARLIEST, _LATEST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 30, tzinfo=UTC)


def find(name: str) -> Path | None:
    """The set that an id or a path names. A problem wins over a set of the same id."""
    path, home = Path(os.path.abspath(name)), _home()
    if path.suffix.lower() in workspace.SPEC_SUFFIXES and path.is_file():
        is_set = path.parent.name == "sets" or "problems" in document.read(path).mapping()
        return path if is_set else None
    found = [file for file in _files(home) if file.stem == name]
    if len(found) > 1:
        raise UsageError(f"{found[1].name} lies beside it; keep one of the two", found[0])
    if found and (home / "problems").is_dir() and workspace.specs(home, name):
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
    fields = document.read(path).mapping(KEYS)
    listed: dict[Path, Problem] = {}
    for item in fields["problems"].items():
        problem = _problem(item)
        if (place := (problem.archive or problem.path).resolve()) in listed:
            raise item.error(f"{item.text()} is in the set already; list each once")
        listed[place] = problem
    problems = list(listed.values())
    if not problems:
        raise fields["problems"].error("a set needs its problems, as in `problems: [leap, stats]`")
    duration, freeze = (fields[key].parsed(units.span, None) for key in ("duration", "freeze"))
    if duration is not None and not duration:
        raise fields["duration"].error("duration must be more than 0")
    if freeze and not (duration and freeze <= duration):
        raise fields["freeze"].error(
            "freeze is the last stretch of a `duration`; give a longer one"
        )
    start = fields["start"].parsed(_moment, None)
    if start and not _EARLIEST <= start <= _LATEST - (duration or timedelta()):
        raise fields["start"].error(
            "a contest must start after the year 1 and end before the year 9999 does; "
            "check the year"
        )
    named = list(zip(namesakes.distinct_ids(problems), problems, strict=True))
    return ProblemSet(
        id=path.stem,
        problems=tuple(_renamed(problem, id) for id, problem in named),
        path=path,
        title=fields["title"].text(),
        start=start,
        duration=duration,
        freeze=freeze,
        scoring=fields["scoring"].choice(("points", "icpc"), "points"),
        penalty=fields["penalty"].parsed(units.minutes, 20),
    )


def _renamed(problem: Problem, id: str) -> Problem:
    return problem if id == problem.id else problem._replace(id=id, own_id=problem.id)


def home_of(path: Path) -> Path:
    """The workspace of a set, which keeps its results."""
    return path.parent.parent if path.parent.name == "sets" else workspace.find(path) or path.parent


def _home() -> Path:
    """A set of packages needs no problems/ folder."""
    here = Path.cwd()
    return workspace.find() or next((f for f in (here, *here.parents) if _files(f)), here)


def _files(home: Path) -> list[Path]:
    return sorted(f for f in home.glob("sets/*") if f.suffix.lower() in workspace.SPEC_SUFFIXES)


def _problem(item: Value) -> Problem:
    name, home = item.text().replace("\\", "/"), home_of(item.path)
    ids = workspace.ids(home) if (home / "problems").is_dir() else []
    if name in ids:
        return load.load(workspace.spec(home, name))
    if name and (item.path.parent / name).exists():
        problem = load.load(item.path.parent / name)
        return problem if problem.workspace else problem._replace(workspace=home)
    is_path = "/" in name or not ids
    advice = "a path starts from the set's folder" if is_path else hint(name, ids)
    raise item.error(f"there is no problem {name}; {advice}")


def _moment(text: str) -> datetime:
    """Without a zone, it is this machine's time."""
    try:
        plain = re.sub(r"\s*(?:UTC|GMT)$", "Z", text)
        return datetime.fromisoformat(re.sub(r"\s+(?=[+Z-])", "", plain)).astimezone()
    except (ValueError, OverflowError):
        advice = "write it as 2027-01-10 18:00 +01:00"
        raise ValueError(f"{quoted(text)} is not a time; {advice}") from None
