"""problem.yaml, and the package as a whole."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from judge.errors import Unsupported, UsageError
from judge.files import document
from judge.files.document import Fields, Value
from judge.formats import units
from judge.formats.kattis import programs
from judge.formats.kattis.data import Data, comparison
from judge.formats.kattis.programs import Constants
from judge.formats.kattis.submissions import expectations
from judge.model import MIB, Authoring, Comparison, Limits, Problem, Timing, Tool

_VERSIONS = (
    "legacy",
    "legacy-icpc",
    "2023-07-draft",
    "2023-07",
    "2025-09-draft",
    "2025-09",
    "draft",
)
_UNTIL_DERIVED = 60.0  # the time limit while the accepted solutions are timed
_SHORT_OF_BEST = 1e-5


def load(top: Path) -> Problem:
    path = top / "problem.yaml"
    spec = document.read(path, optional=True).mapping()
    version = spec["problem_format_version"].text("legacy")
    if version not in _VERSIONS:
        raise Unsupported(f"format version {version} is not supported", path)
    legacy = version.startswith("legacy")
    kinds = {word for key in ("type", "validation") for word in spec[key].words()}
    kinds |= {"static validation"} if (top / "static_validator").is_dir() else set()
    for lacking in sorted(kinds & {"multi-pass", "submit-answer", "static validation"}):
        raise Unsupported(f"{lacking} problems are not supported", path)

    constants = tuple(_constants(spec["constants"]))
    settings = spec["limits"].mapping()
    time = _stated_time(top, settings)
    limits = Limits(
        time or _UNTIL_DERIVED,
        int(settings["memory"].number(1024 if legacy else 2048, 1) * MIB),  # as juries' tools do
        int(settings["output"].number(64, 1) * MIB),
    )
    validators = _output_validators(top, constants) if "custom" in kinds or not legacy else ()
    if kinds & {"custom", "interactive"} and not validators:
        raise UsageError("asks for an output validator, and the package holds none", path)
    flags = spec["validator_flags"].words()
    graders = [programs.tool(path, constants) for path in programs.programs_in(top / "graders")]
    scored = "scoring" in kinds
    grader = graders[0] if graders else None
    root = Data(
        top / "data", limits, flags, bool(validators), scored, legacy, grader, constants
    ).root()
    most = math.inf if root.points is None else root.points
    minimise = spec["grading"].mapping()["objective"].text() == "min"
    partial = (-math.inf, math.inf if minimise else most - _SHORT_OF_BEST)
    input_validators, notes = _input_validators(top, constants)
    statements = sorted(top.glob("*statement/problem*.*"), key=_statement_rank)
    return Problem(
        id=top.name,
        path=top,
        root=root,
        title=_title(spec["name"]),
        limits=limits,
        comparison=Comparison() if validators else comparison(flags, path),
        checkers=() if "interactive" in kinds else validators,
        checker_args=flags,
        interactor=validators[0] if "interactive" in kinds else None,
        tool_limits=Limits(
            settings["validation_time"].number(60, 1),
            int(settings["validation_memory"].number(2048, 1) * MIB),
            256 * MIB,
        ),
        scored=scored,
        windows_text=False,
        timing=None if time else _timing(settings, legacy),
        include=top / "include" if (top / "include").is_dir() else None,
        notes=notes,
        authoring=Authoring(
            statement=statements[0] if statements else None,
            validators=input_validators,
            expectations=tuple(expectations(top / "submissions", legacy, constants, partial)),
        ),
    )


def _constants(listed: Value) -> Iterator[tuple[str, str]]:
    for name, value in listed.mapping().items():
        for variant, text in (value.mapping() if value.is_mapping else {"value": value}).items():
            yield f"{{{{{name}.{variant}}}}}", text.text()
            if variant == "value":
                yield f"{{{{{name}}}}}", text.text()


def _stated_time(top: Path, settings: Fields) -> float | None:
    if settings["time_limit"]:
        return settings["time_limit"].number(None, 0.001)
    places = {
        ".timelimit": r"(\S+)",
        "domjudge-problem.ini": r"(?m)^\s*timelimit\s*=[ '\"]*([\d.]+)",
    }
    for name, pattern in places.items():
        file = top / name
        if file.is_file() and (found := re.search(pattern, file.read_text("utf-8-sig", "replace"))):
            try:
                return units.seconds(found[1].removesuffix("s") + "s")
            except ValueError as error:
                raise UsageError(str(error), file, 1) from None
    return None


def _timing(settings: Fields, legacy: bool) -> Timing:
    factor = (
        settings["time_multipliers"].mapping()["ac_to_time_limit"] or settings["time_multiplier"]
    )
    return Timing(
        factor.number(5 if legacy else 2, 1), settings["time_resolution"].number(1, 0.001)
    )


def _output_validators(top: Path, constants: Constants) -> tuple[Tool, ...]:
    single = top / "output_validator"
    paths = (
        [single] if programs.entries(single) else programs.programs_in(top / "output_validators")
    )
    for path in filter(programs.is_python_2, paths):
        raise Unsupported("is in Python 2, which is not supported", path)
    return tuple(Tool(programs.tool(path, constants), "kattis") for path in paths)


def _input_validators(top: Path, constants: Constants) -> tuple[tuple[Tool, ...], tuple[str, ...]]:
    tools, notes = [], []
    for folder in ("input_validators", "input_format_validators"):
        for path in programs.programs_in(top / folder):
            if path.suffix in (".ctd", ".viva") or programs.is_python_2(path):
                notes.append(f"{top.name}: validator {path.name} is not run: unsupported language")
            else:
                tools.append(Tool(programs.tool(path, constants), "kattis"))
    return tuple(tools), tuple(notes)


def _title(name: Value) -> str:
    if not name.is_mapping:
        return name.text()
    names = name.mapping()
    return (names["en"] or next(iter(names.values()), names["en"])).text()


def _statement_rank(path: Path) -> tuple[bool, bool, str]:
    english = len(path.suffixes) == 1 or path.suffixes[0] == ".en"
    return path.suffix not in (".md", ".tex"), not english, path.name
