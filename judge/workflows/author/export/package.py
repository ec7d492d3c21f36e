"""The package as a whole, and what it cannot say."""

import math
import os
import re
import shutil
import tempfile
import uuid
from pathlib import Path
from typing import Any

from judge.errors import Unsupported, UsageError
from judge.formats import tex
from judge.judging import casefiles
from judge.judging.events import Progress, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.model import MIB, Comparison, Limits, Problem
from judge.workflows.author import descriptions
from judge.workflows.author.export import solutions
from judge.workflows.author.export.data import Data, Files, dump, plain_name, subtasks
from judge.workflows.author.export.programs import Programs
from judge.workflows.author.verify import invalid_inputs

_PICTURE = re.compile(
    r"!\[[^\]]*\]\(([^)\s:]+)\)|\\(?:includegraphics|illustration)[^{]*(?:\{[\d.]+\})?\{([^}]+)\}"
)


def export(
    prepared: PreparedProblem, dest: Path, legacy: bool, progress: Progress = silent
) -> list[str]:
    """Returns notes on what differs. Raises Unsupported where that would change verdicts."""
    problem = prepared.problem
    _check(problem, dest)
    if faults := invalid_inputs(prepared, progress):
        raise UsageError(f"{faults[0]}\nA package holds only valid inputs; see `judge verify`.")
    prepared.build_referees()
    programs = Programs(prepared, subtasks(problem), legacy)
    limits = Limits(*map(max, zip(*(case.limits for case in problem.cases), strict=True)))
    notes = _notes(problem, programs, limits, dest, legacy)
    validator = programs.output_validator()
    flags = [] if validator else _flags(problem.comparison)
    files = Data(problem, legacy, programs.scores, programs.are_told).files(flags)
    files |= validator | programs.input_validators() | _statement(problem, legacy, notes)
    about = _about(problem, limits, legacy, flags, custom=bool(validator), scores=programs.scores)
    files["problem.yaml"] = dump(about)
    if legacy:
        files["domjudge-problem.ini"] = f"timelimit = {limits.time:g}\n".encode()
    files |= solutions.filed(prepared, programs, legacy, notes, progress)
    _write(files, dest, problem.windows_text, in_folder=not legacy)
    return notes


def _check(problem: Problem, dest: Path) -> None:
    if (problem.path / "data").is_dir():
        raise UsageError("is a Kattis package already", problem.archive or problem.path)
    if os.path.lexists(dest) and not (dest.is_dir() and not any(dest.iterdir())):
        raise UsageError(
            "exists, and is never overwritten; remove it, or choose another name", dest
        )
    descriptions.check(problem)
    check_cases(problem)
    how = problem.comparison
    if any(problem.file_io):
        raise Unsupported("a package has no `files`; use the standard streams", problem.path)
    if problem.ignore_prompts:
        raise Unsupported("a package cannot ignore prompts; remove `prompts`", problem.path)
    if how.mode == "lines" and how != Comparison("lines"):
        raise Unsupported("a package cannot compare lines with a tolerance", problem.path)


def _notes(
    problem: Problem, programs: Programs, limits: Limits, dest: Path, legacy: bool
) -> list[str]:
    how, authoring = problem.comparison, problem.authoring
    has_tolerance = not problem.referees and (how.absolute, how.relative) != (None, None)
    notes = []
    if any(case.limits != limits for case in problem.cases):
        largest = f"{limits.time:g} s and {limits.memory // MIB} MiB"
        notes.append(f"every group gets the largest limits, {largest}, so slow code may earn more")
    if problem.time_factors:
        notes.append("time_factors is left out: a package has one time limit")
    if legacy:
        notes.append("DOMjudge takes the time limit; Kattis derives its own from the solutions")
    if problem.scored and not legacy:
        notes.append("BAPCtools cannot read a problem with points")
    if has_tolerance:
        notes.append("the package's tolerance also holds between two integers")
    if programs.give_points and not problem.scored:
        notes.append("the checker's points are left out, since the problem has none")
    if authoring.recipes or authoring.generator:
        notes.append("the generators are left out; their cases are in the package")
    if not (authoring.input or authoring.validators):
        notes.append("there is no validator, and Kattis needs one; describe the `input`")
    if not any(case.sample for case in problem.cases):
        notes.append("no case is a sample; name one sample, or list it under `samples`")
    if not re.fullmatch("[a-z0-9]+", dest.stem):
        notes.append("Kattis takes only lower-case letters and digits as a package's name")
    return notes


def _flags(how: Comparison) -> list[str]:
    flags = [] if how.ignore_case else ["case_sensitive"]
    flags += ["space_change_sensitive"] if how.mode in ("exact", "spaces") else []
    for kind, tolerance in (("absolute", how.absolute), ("relative", how.relative)):
        flags += [] if tolerance is None else [f"float_{kind}_tolerance", repr(tolerance)]
    return flags


def _about(
    problem: Problem, limits: Limits, legacy: bool, flags: list[str], *, custom: bool, scores: bool
) -> dict[str, Any]:
    name = problem.title or problem.id
    about: dict[str, Any] = {} if legacy else {"problem_format_version": "2025-09"}
    about |= {"name": name, "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{problem.id} {name}"))}
    kind = "scoring" if problem.scored else "pass-fail"
    interactive = ["interactive"] if problem.interactor else []
    sizes = {"memory": math.ceil(limits.memory / MIB), "output": math.ceil(limits.output / MIB)}
    if not legacy:
        step = {} if limits.time % 1 == 0 else {"time_resolution": limits.time}
        return about | {
            "type": [kind, *interactive],
            "limits": {"time_limit": limits.time} | step | sizes,
        }
    about |= {"type": kind, "limits": sizes}
    if custom:
        about["validation"] = " ".join(["custom", *interactive, *(["score"] if scores else [])])
    return about | ({"validator_flags": " ".join(flags)} if flags else {})


def _statement(problem: Problem, legacy: bool, notes: list[str]) -> Files:
    path, folder = problem.authoring.statement, "problem_statement" if legacy else "statement"
    if not path:
        notes.append("there is no statement, so the package has only the title")
    elif path.suffix.lower() == ".pdf":
        return {f"{folder}/problem.en.pdf": path.read_bytes()}
    text, files = path.read_text("utf-8-sig", "replace") if path else "", Files()
    for name in {one or other for one, other in _PICTURE.findall(text)} if path else ():
        picture = (path.parent / name).resolve() if path else Path()
        if path and picture.is_file() and picture.is_relative_to(path.parent.resolve()):
            files[f"{folder}/{plain_name(name)}"] = picture.read_bytes()
            text = text.replace(name, plain_name(name))
        else:
            notes.append(f"the statement's picture {name} is not beside it, so it is left out")
    is_tex = bool(path and path.suffix.lower() == ".tex")
    if is_tex and "\\begin{problem}" in text:  # Polygon's macros
        text, is_tex = tex.as_markdown(text), False
        notes.append("the statement is rewritten without Polygon's macros; look it over")
    text = text if is_tex else tex.from_markdown(text)
    if "\\problemname" not in text:
        text = f"\\problemname{{{tex.escaped(problem.title or problem.id)}}}\n\n{text}"
    return files | {f"{folder}/problem.en.tex": text.encode()}


def _write(files: Files, dest: Path, windows_text: bool, in_folder: bool) -> None:
    """Whole or not at all. DOMjudge wants a zip with no folder round its files."""
    dest.absolute().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=dest.absolute().parent) as draft:
        top = Path(draft, "package", dest.stem or "problem")
        for name, content in files.items():
            (path := top / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                path.write_bytes(content)
            else:
                casefiles.read_answer(content, windows_text).save(path)
            if path.name in ("build", "run"):
                path.chmod(0o755)
        if dest.suffix.lower() in (".zip", ".kpp"):
            top = Path(
                shutil.make_archive(f"{draft}/zipped", "zip", top.parent if in_folder else top)
            )
        top.replace(dest)
