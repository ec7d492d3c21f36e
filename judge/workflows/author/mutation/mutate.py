"""Judges a right solution's mutants, and finds the cases that would kill the survivors."""

import contextlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from judge import shortcuts
from judge.errors import Cancelled, CompileError, JudgingError, UsageError
from judge.judging.events import Building, Progress, Stage, Step, silent
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.languages import quirks, settings
from judge.languages.compiler import Precompile
from judge.languages.sources import is_notebook
from judge.model import Problem, Program, Verdict
from judge.solutions.reference import reference_of
from judge.workflows.author.mutation import mutants
from judge.workflows.author.mutation.builds import MutantBuilds
from judge.workflows.author.mutation.fates import Fate, FateFinder
from judge.workflows.author.mutation.killers import Killer, KillerSearch
from judge.workflows.author.mutation.mutants import Mutant
from judge.workflows.author.mutation.unused import unused_definitions

_JUDGING, _SEARCHING = 0.5, 0.85  # Each stage is over by this share of the budget.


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
        self._fates: dict[Mutant, Fate] = {}
        self._others = [text for name, text in solution.sources().items() if name != solution.main]
        driver = prepared.drivers and prepared.drivers.of(language)
        if driver:
            self._others += (text.encode(errors="replace") for text in driver.side.files.values())
        self._driver = driver
        combiner = None
        # In a dialogue, or over several passes, a run cannot be repeated without its referee.
        is_batch = not prepared.problem.interactor and prepared.problem.passes == 1
        if shortcuts.enabled() and is_batch:
            combiner = mutations.combiner(self._source, self._others, list(language.build))
        self._builds = MutantBuilds(prepared, solution, combiner)

    def run(self, budget: float, group: str = "") -> Mutation:
        start, prepared = time.monotonic(), self._prepared
        everyone, left_out = self._mutants_in_use()
        self._builds.expect(everyone)
        with self._combining(everyone, _JUDGING * budget):
            times = self._judge_original()
        finder = FateFinder(prepared, self._builds, times)
        search = KillerSearch(prepared, self._program, self._builds, group, self._progress)

        def with_fate(*fates: Fate | None) -> list[Mutant]:
            return [mutant for mutant in everyone if self._fates.get(mutant) in fates]

        def survivors() -> list[Mutant]:
            return with_fate(Fate.SURVIVED)

        self._judge_all("judging mutants", everyone, start + _JUDGING * budget, finder.in_a_hurry)
        is_done = not with_fate(None, Fate.SLOW)
        search.run(survivors(), start + (1 if is_done else _SEARCHING) * budget)
        self._judge_all("judging the rest", with_fate(None), start + budget, finder.in_a_hurry)
        slow = with_fate(Fate.SLOW)
        self._judge_all(
            "judging slow mutants", slow, start + budget, finder.of_slow, finder.prepare_for_slow
        )
        search.run(survivors(), start + budget)
        searched = filter(search.has_searched_for, survivors())
        found = [Survivor(mutant, search.killers.get(mutant)) for mutant in searched]
        return Mutation(
            file=Path(self._solution.main).name,
            killed=len(with_fate(Fate.KILLED)),
            survivors=sorted(found, key=lambda one: one.mutant.line),
            needed=search.fewest(),
            unjudged=len(with_fate(None, Fate.SLOW, Fate.SURVIVED)) - len(found),
            searched=search.tried,
            left_out=left_out,
        )

    def _judge_original(self) -> dict[str, float]:
        """Returns its time on each case."""
        if self._builds.precompile is Precompile.NOTHING:
            self._progress(Building(self._solution.name))
            with contextlib.suppress(CompileError, JudgingError):  # which the report will give
                self._prepared.build_once(self._solution)
        report = self._prepared.judge(self._solution, Options(), self._progress)
        if report.verdict is not Verdict.AC:
            text = f"gets {report.verdict}, and only a right solution can be mutated"
            raise UsageError(f"{text}: {report.message}", self._program.path)
        return {case.name: case.cpu_time for case in report.cases}

    @contextlib.contextmanager
    def _combining(self, everyone: list[Mutant], seconds: float) -> Iterator[None]:
        """Builds the combined programs meanwhile, and waits for them unless the block fails."""
        executor = self._prepared.executor
        with executor.ticket_for(seconds) as ticket, ThreadPoolExecutor(1) as thread:
            try:
                building = thread.submit(self._builds.combine, everyone, ticket)
                yield
                self._progress(Stage("building the mutants"))
                with _until_cancelled(ticket):
                    building.result()
            finally:
                executor.cancel(ticket)

    def _mutants_in_use(self) -> tuple[list[Mutant], LeftOut]:
        source, unused = bytearray(self._source), []
        if driver := self._driver:
            code = driver.driving.quirks.masked(source.decode("latin-1"))  # for offsets in bytes
            for start, end in driver.driving.never_run(code):
                source[start:end] = b"\n" * (end - start)
                unused.append((start, end, "main"))
        for node, own_names in unused_definitions(bytes(source), self._mutations, self._others):
            unused.append((node.start_byte, node.end_byte, own_names[0]))
        kept = every = mutants.mutants(self._source, self._mutations)
        names = []
        for start, end, name in unused:
            outside = [one for one in kept if not start <= one.offset < end]
            if len(outside) < len(kept):
                names.append(name)
            kept = outside
        return kept, LeftOut(len(every) - len(kept), list(dict.fromkeys(names)))

    def _judge_all(
        self,
        stage: str,
        todo: list[Mutant],
        deadline: float,
        find: Callable[[Mutant, Ticket], Fate],
        prepare: Callable[[list[Mutant], Ticket], None] | None = None,
    ) -> None:
        """Records the fates that can be found by the deadline."""
        self._progress(Stage(stage, len(todo)))
        executor = self._prepared.executor
        with executor.ticket_for(deadline - time.monotonic()) as ticket:

            def work(mutant: Mutant) -> None:
                with _until_cancelled(ticket):
                    if time.monotonic() < deadline:
                        self._fates[mutant] = find(mutant, ticket)
                        self._progress(Step(f"line {mutant.line}"))

            if prepare:
                with _until_cancelled(ticket):
                    prepare(todo, ticket)
            list(executor.map(work, todo))


@contextlib.contextmanager
def _until_cancelled(ticket: Ticket) -> Iterator[None]:
    """A run that is stopped may end in a JudgingError, which then means nothing."""
    try:
        yield
    except (Cancelled, JudgingError):
        if not ticket.cancelled:
            raise
