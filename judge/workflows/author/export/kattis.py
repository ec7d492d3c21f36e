"""A package in one of Kattis's formats: legacy, or 2025-09."""

import re
from pathlib import Path
from typing import Any

from judge.formats import tex
from judge.judging.events import Progress
from judge.judging.prepared import PreparedProblem
from judge.model import SCORE_SLACK, Problem, Report, Verdict
from judge.text import read_text
from judge.workflows.author.export import included, material, settings, solutions
from judge.workflows.author.export.data import Data, Files, dump, plain_name, subtasks
from judge.workflows.author.export.programs import Programs, Wrapper, by_group, template

_PICTURE = re.compile(
    r"!\[[^\]]*\]\(([^)\s:]+)\)|\\(?:includegraphics|illustration)[^{]*(?:\{[\d.]+\})?\{([^}]+)\}"
)


def files(
    prepared: PreparedProblem, dest: Path, legacy: bool, notes: list[str], progress: Progress
) -> Files:
    """Returns the package's files, and adds to `notes` what this format loses."""
    problem, programs = prepared.problem, Programs(prepared)
    notes += _notes(problem, dest, legacy)
    validator = _output_validator(problem, programs, legacy)
    flags = [] if validator else settings.comparison_flags(problem.comparison)
    are_told = programs.scores or programs.ask_for_group
    found = Data(problem, legacy, programs.scores, are_told).files(flags)
    found = material.beside_cases(problem, found, legacy) | found
    found |= validator | programs.input_validators(subtasks(problem))
    found |= _statement(problem, legacy, notes) | included.files(prepared, legacy, notes)
    about = _about(problem, legacy, flags, custom=bool(validator), scores=programs.scores)
    if not legacy and (languages := included.languages(prepared)):
        about["languages"] = languages
    found["problem.yaml"] = dump(about)
    if legacy:
        found |= settings.domjudge_ini(problem)
    filing = solutions.Filing(lambda report: _folder(report, legacy), not problem.scored)
    return found | solutions.filed(prepared, programs, filing, notes, progress)


def _notes(problem: Problem, dest: Path, legacy: bool) -> list[str]:
    notes = ["for DOMjudge, use --format domjudge: it misreads parts of this format"]
    if legacy:
        notes.append("Kattis derives its own time limit from the solutions")
    if problem.scored and not legacy:
        notes.append("BAPCtools cannot read a problem with points")
    if not (problem.authoring.input or problem.authoring.validators):
        notes.append("there is no validator, and Kattis needs one; describe the `input`")
    if not re.fullmatch("[a-z0-9]+", dest.stem):
        notes.append("Kattis takes only lower-case letters and digits as a package's name")
    return notes


def _output_validator(problem: Problem, programs: Programs, legacy: bool) -> Files:
    """The checker or interactor, wrapped in a script unless it speaks Kattis's protocol already."""
    folder = "output_validators/checker" if legacy else "output_validator"
    if not problem.referees:
        return programs.comparer(folder)
    first, *others = problem.referees
    if first.protocol == "kattis" and not (others or programs.scores):
        return {f"{folder}/{key}": text for key, text in programs.sources(first.program)[1].items()}
    groups = {
        one.folder: ("--testset", "tests", "--group", one.group)
        for one in subtasks(problem)
        if one.group and programs.ask_for_group
    }
    start = (
        "# The package may name the group, and then the most that this case can earn.\n"
        f"most=$5\ncase $4 in\n{by_group(groups)}\nesac"
    )
    return programs.translator(folder, Wrapper(start, template("score.sh")))


def _about(
    problem: Problem, legacy: bool, flags: list[str], *, custom: bool, scores: bool
) -> dict[str, Any]:
    """The content of problem.yaml."""
    about: dict[str, Any] = {} if legacy else {"problem_format_version": "2025-09"}
    about |= settings.names(problem)
    kind = "scoring" if problem.scored else "pass-fail"
    interactive = ["interactive"] if problem.interactor else []
    limits, sizes = settings.largest_limits(problem), settings.sizes(problem)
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
    """The statement as TeX, with the pictures that it names. A PDF is copied as it is."""
    path, folder = problem.authoring.statement, "problem_statement" if legacy else "statement"
    if not path:
        notes.append("there is no statement, so the package has only the title")
    elif path.suffix.lower() == ".pdf":
        return {f"{folder}/problem.en.pdf": path.read_bytes()}
    text, files = read_text(path) if path else "", Files()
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


def _folder(report: Report, legacy: bool) -> str:
    """The folder of submissions/ in which this format expects a solution with this report."""
    is_partial = report.score and report.score < (report.max_score or 0) - SCORE_SLACK
    if is_partial and (legacy or report.verdict is Verdict.AC):
        return "partially_accepted"
    kinds = {
        solutions.FOLDERS.get(case.verdict)
        for case in report.cases
        if case.verdict is not Verdict.AC
    }
    is_mixed = len(kinds) > 1 or (kinds and len(report.cases) < report.total_cases)
    return "rejected" if is_mixed and not legacy else solutions.FOLDERS[report.verdict]
