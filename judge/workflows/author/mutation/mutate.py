"""Judges a right solution's mutants, and finds the cases that would kill the survivors."""

import contextlib
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from judge.errors import Cancelled, CompileError, JudgingError, UsageError
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.executable import Executable
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import Case, Problem, Program, Verdict
from judge.workflows.author.mutation import mutants
from judge.workflows.author.mutation.mutants import Mutant
from judge.workflows.author.mutation.search import Killer, Search

_JUDGING, _SEARCHING = 0.5, 0.85  # the shares of the budget by which each is over
_LEASH = 5  # times the original's time, after which a mutant is first put aside


class Survivor(NamedTuple):
    mutant: Mutant
    killer: Killer | None  # None: possibly equivalent


class Mutation(NamedTuple):
    file: str
    killed: int
    survivors: list[Survivor]
    needed: list[Killer]  # the fewest that kill all that can be killed
    unjudged: int  # for lack of time
    searched: int | None  # inputs; None where the problem has no way to make any


class _Fate(Enum):
    KILLED = auto()
    SURVIVED = auto()
    SLOW = auto()  # so probably killed, which takes a whole time limit to show
    BROKEN = auto()  # it does not compile


def right_solution(problem: Problem) -> Program:
    accepted = (e.program for e in problem.authoring.expectations if e.verdicts == (Verdict.AC,))
    if not (program := problem.authoring.reference or next(accepted, None)):
        raise UsageError("has no right solution to mutate; name a FILE", problem.path)
    return program


class Mutator:
    def __init__(self, prepared: PreparedProblem, program: Program, progress: Progress = silent):
        self._prepared, self._program, self._progress = prepared, program, progress
        self._solution = solution = prepared.gather(program)
        if solution.fault:
            raise UsageError(solution.fault, program.path)
        language = prepared.languages.named(solution.language)
        self._grammar = (
            "python" if language.scanner == "python" else language.dialect_of or language.name
        )
        if self._grammar not in mutants.GRAMMARS or solution.main.lower().endswith(".ipynb"):
            raise UsageError("only C, C++, Java and Python sources can be mutated", program.path)
        self._source = solution.files[solution.main]
        self._times: dict[str, float] = {}
        self._kills = Counter[str]()
        self._fates: dict[Mutant, _Fate] = {}
        self._builds: dict[Mutant, Executable] = {}

    def run(self, budget: float, group: str = "") -> Mutation:
        start, prepared = time.monotonic(), self._prepared
        report = prepared.judge(self._solution, Options(), self._progress)
        if report.verdict is not Verdict.AC:
            text = f"gets {report.verdict}, and only a right solution can be mutated"
            raise UsageError(f"{text}: {report.message}", self._program.path)
        self._times = {case.name: case.cpu_time for case in report.cases}
        numbers = mutants.constants(self._source, self._grammar)
        search = Search(prepared, self._program, group, numbers, self._progress)
        everyone = mutants.mutants(self._source, self._grammar)

        def with_fate(*fates: _Fate | None) -> list[Mutant]:
            return [mutant for mutant in everyone if self._fates.get(mutant) in fates]

        def survivors() -> dict[Mutant, Executable]:
            return {mutant: self._builds[mutant] for mutant in with_fate(_Fate.SURVIVED)}

        self._judge_all("judging mutants", everyone, True, start + _JUDGING * budget)
        is_done = not with_fate(None, _Fate.SLOW)
        search.run(survivors(), start + (1 if is_done else _SEARCHING) * budget)
        self._judge_all("judging the rest", with_fate(None), True, start + budget)
        self._judge_all("judging slow mutants", with_fate(_Fate.SLOW), False, start + budget)
        search.run(survivors(), start + budget)
        found = [Survivor(mutant, search.killers.get(mutant)) for mutant in survivors()]
        return Mutation(
            file=Path(self._solution.main).name,
            killed=len(with_fate(_Fate.KILLED)),
            survivors=sorted(found, key=lambda one: one.mutant.line),
            needed=search.fewest(),
            unjudged=len(with_fate(None, _Fate.SLOW)),
            searched=search.tried,
        )

    def _judge_all(self, stage: str, todo: list[Mutant], leashed: bool, deadline: float) -> None:
        self._progress(Stage(stage, len(todo)))
        executor = self._prepared.executor
        with _until(deadline, executor.cancel) as ticket:

            def work(mutant: Mutant) -> None:
                with contextlib.suppress(Cancelled):
                    if time.monotonic() < deadline:
                        self._fates[mutant] = self._fate(mutant, leashed, ticket)
                        self._progress(Step(f"line {mutant.line}"))

            list(executor.map(work, todo))

    def _fate(self, mutant: Mutant, leashed: bool, ticket: Ticket) -> _Fate:
        prepared, solution = self._prepared, self._solution
        files = {**solution.files, solution.main: mutant.source}
        try:
            built = self._builds[mutant] = prepared.build(
                solution._replace(files=files), ticket=ticket
            )
        except CompileError:
            return _Fate.BROKEN
        windows = prepared.problem.windows_text
        for case in sorted(prepared.problem.cases, key=self._promise):
            leash = _LEASH * self._times.get(case.name, case.limits.time) + 0.1
            is_cut = leashed and leash < case.limits.time / 2
            rules = case._replace(limits=case.limits._replace(time=leash)) if is_cut else case
            given = casefiles.read_input(case.input, windows)
            answer = casefiles.read_answer(case.answer, windows)
            try:
                verdict = prepared.run(built, rules, given, answer, ticket=ticket).result.verdict
            except JudgingError:
                if ticket.cancelled:
                    raise Cancelled from None
                raise
            if is_cut and verdict is Verdict.TLE:
                return _Fate.SLOW
            if verdict is not Verdict.AC:  # a checker that chokes on its output has not passed it
                self._kills[case.name] += 1
                return _Fate.KILLED
        return _Fate.SURVIVED

    def _promise(self, case: Case) -> float:
        """The likeliest killer for its time comes first."""
        return (self._times.get(case.name, 0) + 0.01) / (self._kills[case.name] + 1)


@contextlib.contextmanager
def _until(deadline: float, cancel: Callable[[Ticket], None]) -> Iterator[Ticket]:
    ticket = Ticket()
    timer = threading.Timer(max(deadline - time.monotonic(), 0), cancel, [ticket])
    timer.daemon = True
    timer.start()
    try:
        yield ticket
    finally:
        timer.cancel()
