"""Adds or changes a case that a user gives: validates its input, and gets its answer."""

from collections.abc import Collection
from pathlib import Path

from judge.authoring.tools import ProblemTools
from judge.cases.case_set import Added, CaseSet
from judge.cases.version import Version
from judge.errors import short_path
from judge.formats.casefolder import Listing
from judge.judging import casefiles, prompt_notes
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.sandbox.blob import Blob
from judge.workflows.author import doubts


def add_case(
    prepared: PreparedProblem,
    name: str | None,
    group: str,
    given: Blob,
    answer: Blob | None,
    listing: Listing | None = None,
) -> Added:
    """Adds a case. With no name it takes the next number, and with no answer the reference's.

    The problem and the `listing` may be an `Outline`'s, unless a brute force is to answer.
    """
    cases = CaseSet(prepared.problem, listing)
    planned = cases.planned(cases.new_name(name, group))
    check_patterns(prepared.problem, answer, cases.new_answer_file(planned.name))
    tools = ProblemTools(prepared)
    tools.validate(given, planned)
    return cases.add(name, group, given, answer or tools.answer(given, planned))


def replace_case(
    prepared: PreparedProblem,
    case: Case,
    given: Blob,
    answer: Blob | None,
    seen: Version | None,
    agreed: Collection[str],
) -> bool:
    """Rewrites both files of a case. With no answer it takes the reference's.

    `seen` is the version that the user edited. Raises Unconfirmed for doubts whose keys are not
    among `agreed`. A script has seen none, and is asked nothing. Returns whether the reference
    confirmed that the old answer fits the new input.
    """
    problem, cases, tools = prepared.problem, CaseSet(prepared.problem), ProblemTools(prepared)
    files = cases.editable_files(case)  # objects before any program is run
    check_patterns(problem, answer, files[-1])
    tools.validate(given, case)
    now, is_confirmed = Version.on_disk(case), False
    is_unchanged = answer and Version.of(given, answer) == now  # as after a second click on Save
    if seen and not is_unchanged:
        found = [*doubts.of_overwriting(seen, now), *doubts.of_input(seen, given)]
        if answer and any(doubts.keeps_old_answer(problem, v, given, answer) for v in {seen, now}):
            old_answer = list(doubts.of_old_answer(tools, case, given, answer))
            found += old_answer
            is_confirmed = not old_answer
        doubts.require_agreement(found, agreed)
    cases.replace(case, given, answer or tools.answer(given, case), now)
    return is_confirmed


def removal_doubts(problem: Problem, case: Case, seen: Version) -> list[doubts.Doubt]:
    """What to agree to before a case is removed. `seen` is the version that the user was shown."""
    changed = doubts.of_overwriting(seen, Version.on_disk(case))
    return [*changed, *doubts.of_removal(problem, case)]


def check_patterns(problem: Problem, answer: Blob | None, file: Path | str) -> None:
    """Under `checker: regex`, raises UsageError for a line that is no regular expression."""
    if problem.has_patterns and answer:
        from judge.judging import regex_checker

        if error := regex_checker.bad_pattern(answer, file):
            raise error


def pattern_fault(problem: Problem, answer: Path | None) -> str:
    """As `check_patterns`, for an answer that is saved. Returns the error's text, or ""."""
    if not (problem.has_patterns and answer and answer.exists()):
        return ""
    from judge.judging import regex_checker

    saved = casefiles.read_answer(answer, problem.windows_text)
    return str(regex_checker.bad_pattern(saved, answer) or "")


def answer_note(problem: Problem, given: Path, answer: Path | None) -> str:
    """What to tell the owner if an answer seems to hold a prompt or a lax pattern; otherwise ""."""
    is_special = problem.ignore_prompts or problem.has_patterns
    if not (is_special and answer and answer.exists() and given.exists()):
        return ""
    saved = casefiles.read_answer(answer, problem.windows_text)
    if problem.has_patterns:
        from judge.judging import regex_checker

        note = regex_checker.note_on_answer(saved)
    else:
        note = prompt_notes.on_answer(
            problem, casefiles.read_answer(given, problem.windows_text), saved
        )
    return note and f"{short_path(answer)}: {note}"
