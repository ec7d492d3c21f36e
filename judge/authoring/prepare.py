"""Makes a loaded problem ready to be judged."""

from judge.judging.events import Progress, silent
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Problem


def prepare(executor: Executor, problem: Problem, progress: Progress = silent) -> PreparedProblem:
    """Also supplies the tests and the time limit, where a package leaves them out."""
    prepared = PreparedProblem(executor, problem)
    if not (problem.timing or problem.incomplete):
        return prepared
    from judge.authoring import missing

    return missing.with_time_limit(missing.with_tests(prepared, progress), progress)
