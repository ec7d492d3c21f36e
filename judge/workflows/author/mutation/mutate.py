"""Judges a right solution's mutants, and finds the cases that would kill the survivors."""

import contextlib
import time
from collections import Counter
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
from judge.languages import quirks, settings
from judge.languages.sources import is_notebook
from judge.model import Case, Problem, Program, Verdict
from judge.solutions.reference import reference_of
from judge.workflows.author.mutation import mutants
from judge.workflows.author.mutation.killers import Killer, KillerSearch
from judge.workflows.author.mutation.mutants import Mutant
from judge.workflows.author.mutation.unused import unused_definitions

_JUDGING, _SEARCHING = 0.5, 0.85  # Each stage is over by this share of the budget.
_SLOWDOWN = 5  # A mutant that takes this many times the original's time is put aside at first.


class Survivor(NamedTuple):
    mutant: Mutant
    killer: Killer | None  # None if none was found, so the mutant may be equivalent


class LeftOut(NamedTuple):
    """The mutants of code that nothing uses. They are not judged, since all would survive."""

    mutants: int
    names: list[str]  # of the functions, classes, macros and constants that they are in


class Mutation(NamedTuple):
    file: str
    killed: int
    survivors: list[Survivor]
    needed: list[Killer]  # the fewest killers that kill every survivor that has one
    unjudged: int  # how many mutants there was no time to judge, or to try any new input on
    searched: int | None  # how many inputs were tried; None if the problem cannot make any
    left_out: LeftOut


class _Fate(Enum):
    KILLED = auto()
    SURVIVED = auto()
    SLOW = auto()  # It is probably a TLE, but showing that takes a whole time limit.
    BROKEN = auto()  # It does not compile, and is not counted.


def right_solution(problem: Problem) -> Program:
    """Returns the spec's reference, or else the first solution that is expected to get AC.

    A brute force comes last, since it need not pass the cases in time.
    """
    accepted = (e.program for e in problem.authoring.expectations if e.verdicts == (Verdict.AC,))
    program = problem.authoring.reference or next(accepted, None)
    if not (program := program or reference_of(problem, settings.load(problem.workspace))):
        raise UsageError("has no right solution to mutate; name a FILE", problem.path)
    return program


class Mutator:
    """Mutation testing: a mutant that passes every case shows a bug that the cases would miss.

    The budget goes first to what is cheap. Mutants are judged with a short time limit, and one that
    exceeds it is put aside, since many loop for ever. Then killers are sought for the survivors.
    What time is left goes to the mutants not yet judged, to the slow ones under the real limit, and
    to killers for any new survivors.
    """

    def __init__(self, prepared: PreparedProblem, program: Program, progress: Progress = silent):
        prepared = prepared.for_jury(program)
        self._prepared, self._program, self._progress = prepared, program, progress
        self._solution = solution = prepared.gather(program)
        if solution.fault:
            raise UsageError(solution.fault, program.path)
        language = prepared.languages.named(solution.language)
        dialect_of = prepared.languages.get(language.dialect_of, language)
        mutations = quirks.of(language).mutations() or quirks.of(dialect_of).mutations()
        if not mutations or is_notebook(solution.main):
            raise UsageError("only C, C++, Java and Python sources can be mutated", program.path)
        self._mutations = mutations
        self._source = solution.files[solution.main]
        self._times: dict[str, float] = {}  # of the original, by case
        self._kills = Counter[str]()  # by case
        self._fates: dict[Mutant, _Fate] = {}
        self._builds: dict[Mutant, Executable] = {}

    def run(self, budget: float, group: str = "") -> Mutation:
        start, prepared = time.monotonic(), self._prepared
        report = prepared.judge(self._solution, Options(), self._progress)
        if report.verdict is not Verdict.AC:
            text = f"gets {report.verdict}, and only a right solution can be mutated"
            raise UsageError(f"{text}: {report.message}", self._program.path)
        self._times = {case.name: case.cpu_time for case in report.cases}
        search = KillerSearch(prepared, self._program, group, self._progress)
        everyone, left_out = self._mutants_in_use()

        def with_fate(*fates: _Fate | None) -> list[Mutant]:
            return [mutant for mutant in everyone if self._fates.get(mutant) in fates]

        def survivors() -> dict[Mutant, Executable]:
            return {mutant: self._builds[mutant] for mutant in with_fate(_Fate.SURVIVED)}

        self._judge_all("judging mutants", everyone, start + _JUDGING * budget, hurry=True)
        is_done = not with_fate(None, _Fate.SLOW)
        search.run(survivors(), start + (1 if is_done else _SEARCHING) * budget)
        self._judge_all("judging the rest", with_fate(None), start + budget, hurry=True)
        self._judge_all("judging slow mutants", with_fate(_Fate.SLOW), start + budget, hurry=False)
        search.run(survivors(), start + budget)
        searched = filter(search.has_searched_for, survivors())
        found = [Survivor(mutant, search.killers.get(mutant)) for mutant in searched]
        return Mutation(
            file=Path(self._solution.main).name,
            killed=len(with_fate(_Fate.KILLED)),
            survivors=sorted(found, key=lambda one: one.mutant.line),
            needed=search.fewest(),
            unjudged=len(with_fate(None, _Fate.SLOW, _Fate.SURVIVED)) - len(found),
            searched=search.tried,
            left_out=left_out,
        )

    def _mutants_in_use(self) -> tuple[list[Mutant], LeftOut]:
        solution = self._solution
        others = [
            text
            for name, text in solution.files.items()
            if name != solution.main and name not in solution.data
        ]
        source, unused = bytearray(self._source), []
        if driver := self._prepared.build(solution).driver:
            others += (text.encode(errors="replace") for text in driver.side.files.values())
            code = driver.driving.quirks.masked(source.decode("latin-1"))  # for offsets in bytes
            for start, end in driver.driving.never_run(code):
                source[start:end] = b"\n" * (end - start)
                unused.append((start, end, "main"))
        for node, own_names in unused_definitions(bytes(source), self._mutations, others):
            unused.append((node.start_byte, node.end_byte, own_names[0]))
        kept = every = mutants.mutants(self._source, self._mutations)
        names = []
        for start, end, name in unused:
            outside = [one for one in kept if not start <= one.offset < end]
            if len(outside) < len(kept):
                names.append(name)
            kept = outside
        return kept, LeftOut(len(every) - len(kept), list(dict.fromkeys(names)))

    def _judge_all(self, stage: str, todo: list[Mutant], deadline: float, *, hurry: bool) -> None:
        """With `hurry`, a mutant that is much slower than the original is put aside as SLOW."""
        self._progress(Stage(stage, len(todo)))
        executor = self._prepared.executor
        with executor.ticket_for(deadline - time.monotonic()) as ticket:

            def work(mutant: Mutant) -> None:
                with contextlib.suppress(Cancelled):
                    if time.monotonic() < deadline:
                        self._fates[mutant] = self._fate(mutant, hurry, ticket)
                        self._progress(Step(f"line {mutant.line}"))

            list(executor.map(work, todo))

    def _fate(self, mutant: Mutant, hurry: bool, ticket: Ticket) -> _Fate:
        prepared, solution = self._prepared, self._solution
        files = {**solution.files, solution.main: mutant.source}
        try:
            built = self._builds[mutant] = prepared.build(
                solution._replace(files=files), ticket=ticket
            )
        except CompileError:
            return _Fate.BROKEN
        windows = prepared.problem.windows_text
        for case in sorted(prepared.problem.cases, key=self._cost_of_a_kill):
            short_limit = _SLOWDOWN * self._times.get(case.name, case.limits.time) + 0.1
            is_cut = hurry and short_limit < case.limits.time / 2
            rules = case.with_time_limit(short_limit) if is_cut else case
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
            if verdict is not Verdict.AC:  # A JE counts too: the checker did not accept it.
                self._kills[case.name] += 1
                return _Fate.KILLED
        return _Fate.SURVIVED

    def _cost_of_a_kill(self, case: Case) -> float:
        """Orders the cases so that those that are quick, and have killed often, run first."""
        return (self._times.get(case.name, 0) + 0.01) / (self._kills[case.name] + 1)
