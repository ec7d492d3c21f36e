"""Exports a problem as a package, and says what the format cannot express."""

import os
import shutil
import tempfile
from enum import StrEnum
from pathlib import Path

from judge.cases import descriptions
from judge.errors import Unsupported, UsageError
from judge.judging import casefiles
from judge.judging.events import Progress, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.model import MIB, Comparison, Problem
from judge.workflows.author.cases import pattern_fault
from judge.workflows.author.export import domjudge, included, kattis, material, settings
from judge.workflows.author.export.data import Files
from judge.workflows.author.export.programs import Programs
from judge.workflows.author.verify import check_inputs, first_of


class Format(StrEnum):
    KATTIS = "kattis"  # its legacy format
    KATTIS_2025 = "kattis-2025"
    DOMJUDGE = "domjudge"


def export(
    prepared: PreparedProblem, dest: Path, format: Format, progress: Progress = silent
) -> list[str]:
    """Writes the package, and returns notes on how it differs from the problem.

    Raises Unsupported where a difference would change verdicts.
    """
    problem = prepared.problem
    _check(problem, dest)
    material.check_data(problem, has_case_files=format is Format.KATTIS_2025)
    included.check(problem, format is not Format.DOMJUDGE, format is Format.KATTIS_2025)
    faults, _, untidy = check_inputs(prepared, progress)
    if faults:
        raise UsageError(f"{faults[0]}\nA package holds only valid inputs; see `judge verify`.")
    prepared.build_referees()
    notes = _notes(problem, Programs(prepared))
    if (text := problem.authoring.input) and not untidy:
        prepared = prepared.using(problem.with_authoring(input=text._replace(strict=True)))
    elif untidy and format is not Format.DOMJUDGE:
        reason = first_of(untidy, "input")
        notes.append(f"the validator allows any white space, or it would refuse a case: {reason}")
    if format is Format.DOMJUDGE:
        files = domjudge.files(prepared, dest, notes, progress)
    else:
        files = kattis.files(prepared, dest, format is Format.KATTIS, notes, progress)
    files |= material.attachments(problem, notes)
    _write(files, dest, problem.windows_text, in_folder=format is Format.KATTIS_2025)
    return notes


def _check(problem: Problem, dest: Path) -> None:
    """Raises if the destination is taken, or if no format can judge the problem rightly."""
    if (problem.path / "data").is_dir():
        raise UsageError("is a Kattis package already", problem.archive or problem.path)
    if os.path.lexists(dest) and not (dest.is_dir() and not any(dest.iterdir())):
        raise UsageError(
            "exists, and is never overwritten; remove it, or choose another name", dest
        )
    descriptions.check(problem)
    check_cases(problem)
    for case in problem.cases:
        if fault := pattern_fault(problem, case.answer):
            raise UsageError(fault)
    how = problem.comparison
    if any(problem.file_io):
        raise Unsupported("a package has no `files`; use the standard streams", problem.path)
    if problem.ignore_prompts:
        raise Unsupported("a package cannot ignore prompts; remove `prompts`", problem.path)
    if how.mode == "lines" and how != Comparison("lines"):
        raise Unsupported("a package cannot compare lines with a tolerance", problem.path)


def _notes(problem: Problem, programs: Programs) -> list[str]:
    """Lists what is lost in every format."""
    limits = settings.largest_limits(problem)
    how, authoring = problem.comparison, problem.authoring
    has_tolerance = not problem.referees and (how.absolute, how.relative) != (None, None)
    notes = []
    if any(case.limits != limits for case in problem.cases):
        largest = f"{limits.time:g} s and {limits.memory // MIB} MiB"
        notes.append(f"every group gets the largest limits, {largest}, so slow code may earn more")
    if problem.time_factors:
        notes.append("time_factors is left out: a package has one time limit")
    if has_tolerance:
        notes.append("the package's tolerance also holds between two integers")
    if problem.has_patterns:
        notes.append(
            "the answers are patterns: another judge shows a sample's as they are, and a tool that "
            "tries an answer as an output may object"
        )
    if programs.give_points and not problem.scored:
        notes.append("the checker's points are left out, since the problem has none")
    if authoring.recipes or authoring.generator:
        notes.append("the generators are left out; their cases are in the package")
    if not any(case.sample for case in problem.cases):
        notes.append("no case is a sample; name one sample, or list it under `samples`")
    elif problem.interactor:
        notes.append(
            "an interactive sample's input is secret here, but it is written to data/sample, "
            "which another judge may publish"
        )
    return notes


def _write(files: Files, dest: Path, windows_text: bool, in_folder: bool) -> None:
    """Writes the package whole or not at all, as a folder or a zip.

    With `in_folder` the zip holds one folder round the files, which 2025-09 wants and DOMjudge
    refuses.
    """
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
