"""Loads a Kattis package: problem.yaml, and the programs and the data that go with it."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from judge.errors import Unsupported, UsageError
from judge.files import document
from judge.files.document import Fields, Value
from judge.formats import units
from judge.formats.kattis import domjudge, handouts, programs
from judge.formats.kattis.data import DataReader, comparison, wide_tolerances
from judge.formats.kattis.submissions import Goal, expectations
from judge.model import MIB, Authoring, Comparison, Group, Limits, Problem, Timing, Tool
from judge.model.authoring import Constants
from judge.text import read_text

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
_SHORT_OF_BEST = 1e-5  # a partial score is at least this far from the best
_MOST_SECONDS, _MOST_MIB = 1e6, 1e9  # far beyond any use, and within what the system can count


def load(top: Path) -> Problem:
    path = top / "problem.yaml"
    spec = document.read(path, optional=True).mapping()
    version = spec["problem_format_version"].text("legacy")
    if version not in _VERSIONS:
        raise Unsupported(f"format version {version} is not supported", path)
    legacy = version.startswith("legacy")
    kinds = {word for key in ("type", "validation") for word in spec[key].words()}
    kinds |= {"static validation"} if (top / "static_validator").is_dir() else set()
    for lacking in sorted(kinds & {"submit-answer", "static validation"}):
        raise Unsupported(f"{lacking} problems are not supported", path)

    constants = tuple(_constants(spec["constants"]))
    settings = spec["limits"].mapping()
    time = _stated_time(top, settings)
    limits = Limits(  # the defaults are those of juries' tools
        time or _UNTIL_DERIVED,
        int(settings["memory"].number(1024 if legacy else 2048, 1, _MOST_MIB) * MIB),
        int(settings["output"].number(64, 1, _MOST_MIB) * MIB),
    )
    domjudge.check_special_run(top, "interactive" in kinds)
    validators = _output_validators(top, constants, declared="custom" in kinds or not legacy)
    if kinds & {"custom", "interactive", "multi-pass"} and not validators:
        raise UsageError("asks for an output validator, and the package holds none", path)
    flags = spec["validator_flags"].words()
    graders = [programs.tool(path, constants) for path in programs.programs_in(top / "graders")]
    scored = "scoring" in kinds
    grader = graders[0] if graders else None
    how = Comparison() if validators else comparison(flags, path)
    data = DataReader(
        top=top / "data",
        limits=limits,
        flags=flags,
        custom_validator=bool(validators),
        scored=scored,
        legacy=legacy,
        grader=grader,
        constants=constants,
        notes=[] if validators else list(wide_tolerances(spec["validator_flags"])),
        faults=[],
    )
    root = data.root()
    input_validators, notes = _input_validators(top, constants)
    statements = sorted(top.glob("*statement/problem*.*"), key=_statement_rank)
    statements += [*top.glob("problem.pdf"), *top.glob("problem.txt")]  # where DOMjudge has it
    for file in [file for file in statements if not file.resolve().is_relative_to(top.resolve())]:
        statements.remove(file)
        data.notes.append(f"{file.name} is not shown: it leads to no file of the package")
    attachments = handouts.attachments(top, data.notes)
    interactions = handouts.interactions(top, data.notes)
    return Problem(
        id=top.name,
        path=top,
        root=root,
        title=_title(spec["name"]) or _problemname(statements[:1]),
        limits=limits,
        comparison=how,
        checkers=() if "interactive" in kinds else validators,
        checker_args=flags,
        interactor=validators[0] if "interactive" in kinds else None,
        tool_limits=Limits(
            settings["validation_time"].number(60, 1, _MOST_SECONDS),
            int(settings["validation_memory"].number(2048, 1, _MOST_MIB) * MIB),
            256 * MIB,
        ),
        scored=scored,
        passes=int(settings["validation_passes"].number(2, 1)) if "multi-pass" in kinds else 1,
        windows_text=False,
        timing=None if time else _timing(settings, legacy),
        include=top / "include" if (top / "include").is_dir() else None,
        languages=_languages(spec["languages"]),
        notes=(*data.faults, *dict.fromkeys(data.notes), *notes),
        authoring=Authoring(
            statement=statements[0] if statements else None,
            validators=input_validators,
            expectations=tuple(
                expectations(top / "submissions", legacy, constants, _goal(spec, root))
            ),
            faults=tuple(data.faults),
            attachments=attachments,
            interactions=interactions,
            constants=constants,
        ),
    )


def _languages(listed: Value) -> tuple[str, ...]:
    """The languages allowed. One that comes with a library, such as `cppgmp`, is the plain one."""
    names = (re.sub(r"(gmp|numpy|algs4)$", "", name) for name in listed.words())
    return () if "all" in listed.words() else tuple(dict.fromkeys(names))


def _goal(spec: Fields, root: Group) -> Goal:
    if spec["grading"].mapping()["objective"].text() == "min":
        least = root.score_range[0] if root.score_range else -math.inf
        return Goal(minimise=True, partial=(least + _SHORT_OF_BEST, math.inf))
    most = math.inf if root.points is None else root.points
    return Goal(minimise=False, partial=(-math.inf, most - _SHORT_OF_BEST))


def _constants(listed: Value) -> Iterator[tuple[str, str]]:
    """Yields each token that stands for a constant, such as {{name}}, with its text."""
    for name, value in listed.mapping().items():
        for variant, text in (value.mapping() if value.is_mapping else {"value": value}).items():
            yield f"{{{{{name}.{variant}}}}}", text.text()
            if variant == "value":
                yield f"{{{{{name}}}}}", text.text()


def _stated_time(top: Path, settings: Fields) -> float | None:
    """The time limit from problem.yaml, or else from .timelimit, or else from DOMjudge's file."""
    if settings["time_limit"]:
        return settings["time_limit"].number(None, 0.001, _MOST_SECONDS)
    file = top / ".timelimit"
    words = read_text(file).split() if file.is_file() else []
    if words:
        text, line = words[0], 1
    elif stated := domjudge.setting(top, "timelimit"):
        file, (text, line) = top / domjudge.INI, stated
    else:
        return None
    try:
        return units.seconds(text + "s" if text[-1] in "0123456789." else text)
    except ValueError as error:
        raise UsageError(str(error), file, line) from None


def _timing(settings: Fields, legacy: bool) -> Timing:
    factor = (
        settings["time_multipliers"].mapping()["ac_to_time_limit"] or settings["time_multiplier"]
    )
    return Timing(
        factor.number(5 if legacy else 2, 1, _MOST_SECONDS),
        settings["time_resolution"].number(1, 0.001, _MOST_SECONDS),
    )


def _output_validators(top: Path, constants: Constants, declared: bool) -> tuple[Tool, ...]:
    single, several = top / "output_validator", top / "output_validators"
    paths = []
    if declared:
        paths = [single] if programs.entries(single) else programs.programs_in(several)
    if special := domjudge.special_comparer(top, has_validator=bool(paths)):
        paths = [special]
    for path in filter(programs.is_python_2, paths):
        raise Unsupported("is in Python 2, which is not supported", path)
    return tuple(Tool(programs.tool(path, constants), "kattis") for path in paths)


def _input_validators(top: Path, constants: Constants) -> tuple[tuple[Tool, ...], tuple[str, ...]]:
    """Returns the validators that can be run, and a note on each of the others."""
    tools, notes = [], []
    for folder in ("input_validators", "input_format_validators"):
        for path in programs.programs_in(top / folder):
            if path.suffix == ".viva" or programs.is_python_2(path):
                notes.append(f"{top.name}: validator {path.name} is not run: unsupported language")
            else:
                tools.append(Tool(programs.tool(path, constants), "kattis"))
    return tuple(tools), tuple(notes)


def _title(name: Value) -> str:
    if not name.is_mapping:
        return name.text()
    names = name.mapping()
    return (names["en"] or next(iter(names.values()), names["en"])).text()


def _problemname(statements: list[Path]) -> str:
    """The title in a TeX statement, which in the legacy format may be the only one."""
    texts = (read_text(file) for file in statements if file.suffix == ".tex")
    found = re.search(r"(?m)^[^%\n]*\\problemname\{([^\\{}$]*)\}", "".join(texts))
    return " ".join(found[1].split()) if found else ""


def _statement_rank(path: Path) -> tuple[bool, bool, str]:
    """A sort key that prefers Markdown or TeX, and then English."""
    english = len(path.suffixes) == 1 or path.suffixes[0] == ".en"
    return path.suffix not in (".md", ".tex"), not english, path.name
