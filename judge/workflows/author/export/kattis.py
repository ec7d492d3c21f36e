"""A package in one of Kattis's formats: legacy, or 2025-09."""

import os
import re
from pathlib import Path
from typing import Any

from judge.errors import UsageError
from judge.judging.events import Progress
from judge.judging.prepared import PreparedProblem
from judge.model import SCORE_SLACK, Problem, Report, Verdict
from judge.text import read_text
from judge.workflows.author.export import included, material, settings, solutions
from judge.workflows.author.export.data import Data, Files, dump, plain_name, subtasks
from judge.workflows.author.export.programs import Programs, Wrapper, by_group, template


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
    """The statement as TeX, with the files that it names. A PDF is copied as it is."""
    from judge.formats.statement import to_tex

    path, folder = problem.authoring.statement, "problem_statement" if legacy else "statement"
    if not path:
        notes.append("there is no statement, so the package has only the title")
    elif path.suffix.lower() == ".pdf":
        return {f"{folder}/problem.en.pdf": path.read_bytes()}
    text, files = _as_tex(problem, path, notes) if path else ("", {})
    if not re.search(r"(?m)^[^%\n]*\\problemname", text):
        text = f"\\problemname{{{to_tex.escaped(problem.title or problem.id)}}}\n\n{text}"
    found: Files = {f"{folder}/{name}": file.read_bytes() for name, file in files.items()}
    return found | {f"{folder}/problem.en.tex": text.encode()}


def _as_tex(problem: Problem, path: Path, notes: list[str]) -> tuple[str, dict[str, Path]]:
    """Gives the text, and the files that go beside it. TeX that Kattis can read is kept."""
    from judge.formats import statement
    from judge.formats.statement import markdown, to_tex

    text, is_tex = read_text(path), path.suffix.lower() == ".tex"
    found = statement.of(problem)
    sources = [text, *(read_text(path.parent / name) for name in found.included)]
    is_kept = is_tex and not any(map(_is_foreign, sources))
    if not found.is_readable and not is_kept:
        raise UsageError(found.faults[0], path)
    if statement.NOT_UTF8 in found.faults:
        notes.append(f"in the statement, {statement.NOT_UTF8}")
    if not is_tex:
        found = markdown.read(path)
    files, names = {}, {}
    for name in found.picture_names():
        if not (picture := found.picture(name)):
            notes.append(f"the statement's picture {name} is not beside it, so it is left out")
        elif is_kept and f"{{{name}}}" not in text:  # a macro or another file gives its name
            files[picture.relative_to(path.parent.resolve()).as_posix()] = picture
        else:
            names[name] = plain_name(name.removesuffix(picture.suffix) + picture.suffix)
            files[names[name]] = picture
            text = text.replace(f"{{{name}}}", f"{{{names[name]}}}")
    if is_kept:
        included = {os.path.normpath(name): path.parent / name for name in found.included}
        return text, files | {n: f for n, f in included.items() if not n.startswith(("/", ".."))}
    if is_tex:
        notes.append("the statement is rewritten without its own macros; look it over")
    notes += [f"in the statement, {fault}" for fault in found.faults if fault != statement.NOT_UTF8]
    return to_tex.write(found, names), files


def _is_foreign(tex: str) -> bool:
    """Whether it is no part of a booklet, or hides notes in a way that Kattis lacks."""
    from judge.formats.statement.tex import hiding

    environments = "|".join(("problem", "document", *hiding.ENVIRONMENTS))
    commands = "|".join(hiding.COMMANDS)
    use = rf"\\(?:begin\s*\{{(?:{environments})\}}|(?:{commands})\b)"
    return bool(re.search(rf"(?m)^(?:[^%\\\n]|\\.)*?{use}", tex))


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
