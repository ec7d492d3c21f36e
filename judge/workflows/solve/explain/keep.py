"""`explain --save`: makes the worst input a case or, if it can get no answer, keeps it apart."""

from pathlib import Path
from typing import NamedTuple

from judge.authoring.tools import ProblemTools
from judge.cases.case_set import CaseSet
from judge.errors import JudgingError, UsageError
from judge.judging import casefiles
from judge.judging.events import Progress, Stage
from judge.judging.prepared import PreparedProblem
from judge.workflows.solve.explain.explain import needs_answer
from judge.workflows.solve.explain.trials import Trial

_STEM = "worst"


class Saved(NamedTuple):
    path: Path  # of the input
    why_no_case: str = ""


def save(prepared: PreparedProblem, trial: Trial, progress: Progress) -> Saved:
    problem, given = prepared.problem, trial.given.data
    cases, tools = CaseSet(problem), ProblemTools(prepared)
    if not (problem.interactor or tools.reference):
        why = "the spec names no `reference` to write its answer"
        return Saved(cases.keep_outside(_STEM, given), why)
    progress(Stage("getting the reference's answer"))
    try:
        answer = casefiles.clean(tools.answer(given, trial.case), _STEM)
    except (UsageError, JudgingError) as error:  # A broken reference must not lose the find.
        return Saved(cases.keep_outside(_STEM, given), str(error).partition("\n")[0].rstrip(":."))
    if not answer.size and needs_answer(problem):
        why = "the interactor reads an answer file, which only you can write"
        return Saved(cases.keep_outside(_STEM, given), why)
    return Saved(cases.save_find(_STEM, given, answer, found_in=trial.group))
