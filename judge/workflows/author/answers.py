"""Writes the answers of inputs that lie in the case folder without one."""

from judge.authoring.tools import ProblemTools, Refused
from judge.cases.case_set import CaseSet
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step
from judge.judging.prepared import PreparedProblem
from judge.model import Case
from judge.workflows.author.outcomes import Outcome, Status


def write_answers(
    prepared: PreparedProblem, tools: ProblemTools, todo: list[Case], progress: Progress
) -> list[Outcome]:
    """Validates each input and saves the reference's output beside it. The input is not changed."""
    problem, cases = prepared.problem, CaseSet(prepared.problem)

    def work(case: Case) -> Outcome:
        try:
            given = casefiles.read_input(case.input, problem.windows_text)
            tools.validate(given, case)
            answer = casefiles.clean(tools.answer(given, case), case.name)
            is_written = cases.add_answer(case, answer)
            return Outcome(case.name, Status.ANSWERED if is_written else Status.UNCHANGED)
        except Refused as error:
            return Outcome(case.name, Status.REFUSED, str(error))
        finally:
            progress(Step(case.name))

    progress(Stage("writing the missing answers", len(todo)))
    return list(prepared.executor.map(work, todo))
