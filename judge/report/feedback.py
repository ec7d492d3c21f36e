"""Files for each student: a page of feedback, and their sources for a detector of copies."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.errors import warn
from judge.languages import settings
from judge.languages.sources import LIBRARY
from judge.model import CaseResult, Problem, Report, Verdict
from judge.model.gradebook import Gradebook, Row
from judge.names import size_text
from judge.report import (
    failure,
    feedback_forms,
    findings,
    material,
    page,
    record,
    screen,
    submission,
)
from judge.report.material import Enclosure
from judge.report.problem import SHOWN, start
from judge.solutions import notebook
from judge.workflows.teach.intake.layouts.table import SITES

Enclosed = dict[str, list[Enclosure]]  # by the problem's id
_OUTDATED = "The problem has changed since this was judged, so this is only what was kept then."
_NOT_KEPT = "(not kept)"


class Sample(NamedTuple):
    result: CaseResult
    input: str
    answer: str
    interaction: str  # the problem's own example of this sample's dialogue, if it has one
    note: str = ""  # says so if the texts are only what the result kept


def failed_samples(problem: Problem, report: Report) -> list[Sample]:
    def text(path: Path | None) -> str:
        return "" if problem.interactor else start(problem, path)  # the interactor's secret

    samples = {case.name: case for case in problem.cases if case.sample}
    interactions = material.interactions(problem)
    return [
        Sample(result, text(case.input), text(case.answer), interactions.get(case.name, ""))
        for result in report.cases
        if result.verdict not in (Verdict.AC, Verdict.JE) and (case := samples.get(result.name))
    ]


def _as_judged(sample: Sample) -> Sample:
    """Replaces today's files by what the result kept: a short input, and a few expected lines."""
    result, answer = sample.result, _NOT_KEPT
    if result.difference:
        lines = result.difference.answer
        answer = "…\n" * (min(lines, default=1) > 1) + "\n".join(lines.values())
    given = _NOT_KEPT if result.input is None else result.input
    return sample._replace(input=given, answer=answer, note=_OUTDATED)


def pages(book: Gradebook, for_site: bool) -> dict[str, bytes]:
    """Makes each student's feedback. `for_site` names the files as their course site expects."""
    languages = settings.load(book.problems.problems[0].workspace).languages
    senders = [*(row.sender for row in book.rows), *book.others.values()]
    is_for_upload = for_site and any(sender.site for sender in senders)
    enclosed = {problem.id: material.enclosures(problem) for problem in book.problems.problems}
    attachments = {
        f"attachments/{id}/{one.name}": one.content
        for id, own in enclosed.items()
        for one in own
        if one.content is not None
    }
    files, by_hand = {}, []
    for row, name in zip(book.rows, _file_names(book), strict=True):
        site = SITES.get(row.sender.site) if for_site else None
        own_page = _page(book, row, enclosed).encode(errors="replace")
        lines = _lines(book, row, enclosed)
        wanted = site.feedback_file(name, row.sender) if site else None
        fitted = wanted and feedback_forms.fitted(wanted, own_page, attachments, lines, languages)
        file, content = fitted or (f"{name}.html", own_page)
        files[file] = content
        if is_for_upload and not fitted:
            by_hand.append(file)
    if by_hand:
        names = ", ".join(by_hand) if len(by_hand) < len(files) else "all of them"
        warn(f"note: the site cannot take these pages from the zip; attach them by hand: {names}")
    _warn_of_attachments(enclosed, as_text=any(map(feedback_forms.is_plain_text, files)))
    return files


def _warn_of_attachments(enclosed: Enclosed, as_text: bool) -> None:
    """Names those that some student does not get. `as_text` says that some feedback is text."""
    for id, own in enclosed.items():
        for one in own:
            if one.content is None:
                why = f"feedback holds {size_text(material.ENCLOSED_BYTES)} for each problem"
            elif as_text and one.text is None:
                why = "feedback that is plain text holds only short texts"
            else:
                continue
            warn(f"note: give students {id}'s attachment {one.name} in another way: {why}")


def sources(book: Gradebook) -> dict[str, bytes]:
    """Lays the sources out in a folder for each student, and in a set for each problem."""
    files = {}
    for row, name in zip(book.rows, _file_names(book), strict=True):
        for problem, solution in row.solutions.items():
            folder = f"{problem}/{name}" if book.problems.path else name
            for key, content in solution.files.items():
                path = PurePosixPath(key.removeprefix(solution.folder))
                if LIBRARY in path.parts or ".." in path.parts:
                    continue
                if path.suffix.lower() == ".ipynb" and (code := _cells(content)):
                    path, content = path.with_name(f"{path.name}.py"), code
                files[f"{folder}/{path}"] = content
    return files


def _cells(content: bytes) -> bytes:
    try:
        return notebook.code(content).encode(errors="replace")
    except ValueError:
        return b""


def _results(book: Gradebook, row: Row) -> list[tuple[Problem, Report, list[Sample]]]:
    def samples(problem: Problem, report: Report) -> list[Sample]:
        found = failed_samples(problem, report)
        return list(map(_as_judged, found)) if problem.id in row.outdated else found

    judged = (problem for problem in book.problems.problems if problem.id in row.reports)
    reports = ((problem, row.reports[problem.id].for_outsider()) for problem in judged)
    return [(problem, report, samples(problem, report)) for problem, report in reports]


def _notes(book: Gradebook, row: Row) -> list[str]:
    """Of the teacher's record, a student sees their own entry and no other."""
    return list(filter(None, (record.entry(book, row), *record.notes(book, row, for_student=True))))


def _page(book: Gradebook, row: Row, enclosed: Enclosed) -> str:
    return page.render(
        "feedback.html",
        title=book.problems.title or book.problems.id,
        student=row.student,
        book=book,
        row=row,
        total=record.total(book, row),
        notes=_notes(book, row),
        missing=book.missing(row),
        results=_results(book, row),
        enclosed=enclosed,
    )


def _lines(book: Gradebook, row: Row, enclosed: Enclosed) -> Iterator[screen.Line]:
    yield [f"{book.problems.title or book.problems.id}: {record.total(book, row)}"]
    yield from ([note] for note in _notes(book, row))
    for problem, report, samples in _results(book, row):
        if row.is_unread(problem.id):
            yield from ([], [f"{problem.id}: nothing was judged: {report.message}"])
            yield from material.quoted(enclosed[problem.id])
            continue
        if record.standing(book, row, problem) or book.shown_score(row) is None:
            report = report._replace(score=None)  # the judge's score is not the one that stands
        yield []
        yield from submission.lines(report)
        for sample in samples:
            yield from _sample_lines(problem, sample, is_explained=sample.result is report.failure)
        if found := findings.for_student(row, problem.id):
            yield from ([], [findings.HEADING], *([f"  {text}"] for text in found))
        yield from material.quoted(enclosed[problem.id])


def _sample_lines(problem: Problem, sample: Sample, is_explained: bool) -> Iterator[screen.Line]:
    """Shows a failed sample. `is_explained` says that the report above gives its cause already."""
    result = sample.result
    yield from ([], [f"Sample {result.name}: {result.verdict}"])
    if sample.note:
        yield [sample.note]
    if not is_explained:
        yield from screen.prose([result.message.partition("\n")[0]])
        yield from failure.fault(result)
    if not problem.interactor:
        expected = "Patterns to match, in order" if problem.has_patterns else "Expected"
        parts = sample.input, sample.answer, result.stdout or ""
        for title, text in zip(("Input", expected, "Your output"), parts, strict=True):
            yield from failure.section(title, text, SHOWN)
    if not is_explained:
        yield from failure.aftermath(result)
    if sample.interaction:
        title = f"The statement's interaction ({material.DIALOGUE_KEY})"
        yield from failure.section(title, sample.interaction, SHOWN)


def _file_names(book: Gradebook) -> list[str]:
    """Gives each student a safe file name, unique even where letter case does not count."""
    names: dict[str, str] = {}
    for row in book.rows:
        name = stem = re.sub(r"[^\w ,()#'+-]", "_", row.student)[:60].strip().lstrip("-") or "_"
        while name.casefold() in names:
            name = f"{stem} #{len(names)}" if name == stem else f"{name}_"
        names[name.casefold()] = name
    return list(names.values())
