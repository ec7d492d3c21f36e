"""Adds or changes a case that a user gives: validates its input, and gets its answer."""

from pathlib import Path

from judge.authoring.tools import ProblemTools
from judge.cases.case_set import Added, CaseSet
from judge.errors import short_path
from judge.judging import casefiles, prompt_notes
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.sandbox.blob import Blob


def add_case(
    prepared: PreparedProblem, name: str | None, group: str, given: Blob, answer: Blob | None
) -> Added:
    """Adds a case. With no name it takes the next number, and with no answer the reference's."""
    cases = CaseSet(prepared.problem)
    planned = cases.planned(cases.new_name(name, group))
    return cases.add(name, group, given, _checked_answer(prepared, planned, given, answer))


def replace_case(prepared: PreparedProblem, case: Case, given: Blob, answer: Blob | None) -> None:
    """Rewrites both files of a case. With no answer it takes the reference's."""
    cases = CaseSet(prepared.problem)
    cases.editable_files(case)  # objects before any program is run
    cases.replace(case, given, _checked_answer(prepared, case, given, answer))


def prompt_note(problem: Problem, given: Path, answer: Path | None) -> str:
    """What to tell the owner if a case's answer seems to hold a prompt; otherwise ""."""
    if not (problem.ignore_prompts and answer and answer.exists() and given.exists()):
        return ""
    blobs = (casefiles.read_answer(file, problem.windows_text) for file in (given, answer))
    note = prompt_notes.on_answer(problem, *blobs)
    return note and f"{short_path(answer)}: {note}"


def _checked_answer(
    prepared: PreparedProblem, case: Case, given: Blob, answer: Blob | None
) -> Blob:
    tools = ProblemTools(prepared)
    tools.validate(given, case)
    return answer or tools.answer(given, case)
