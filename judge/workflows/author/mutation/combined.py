"""Builds many mutants into one program, and decides which of its runs to believe.

A build of C++ takes hundreds of times as long as a run, so a language's `Combiner` writes a
source's mutants as one program. That is not the program that a mutant would be by itself, so only
what cannot depend on the difference is believed:

- The run stays well within the limits of time and memory, and no check traps it.
- A failure is a wrong answer or an ordinary crash, and comes out the same however the program
  fills its uninitialised variables.

Any other run decides nothing.
"""

import functools
import math
import signal
from typing import NamedTuple

from judge.errors import CompileError, JudgingError
from judge.judging.case import Attempt
from judge.judging.executable import Executable
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.languages.compiler import BuildFailed, Precompile
from judge.languages.mutations import Combiner
from judge.model import Case, CaseResult, Solution, Verdict
from judge.sandbox.blob import Blob
from judge.text import decode
from judge.workflows.author.mutation.mutants import Mutant

ORIGINAL = 0  # the number that chooses no mutant
_BATCH_BYTES = 40_000  # of copied code in one program, since a compiler is slow on huge functions
_FEWEST = 2  # mutants that are worth a program
_ATTEMPTS = 6  # to build one program
_TIME_SHARE, _MEMORY_SHARE = 1 / 3, 1 / 2  # of the limits, within which a run is believed
_ORDINARY_ENDS = (None, signal.SIGSEGV, signal.SIGABRT)


class Finding(NamedTuple):
    result: CaseResult
    is_sure: bool  # that the mutant's own build would get the same verdict


class Choice(NamedTuple):
    """A combined program, and the number by which it knows one mutant."""

    combiner: Combiner
    program: Executable
    number: int

    def executable(self, turn: int = 0) -> Executable:
        """The program, set to run this mutant with the filling whose turn it is."""
        fillings, language = self.combiner.fillings, self.program.language
        chosen = self.combiner.environment(self.number, fillings[turn % len(fillings)])
        env = (*language.env, *chosen.items())
        return self.program._replace(language=language._replace(env=env))

    def run(
        self,
        prepared: PreparedProblem,
        case: Case,
        given: Blob,
        answer: Blob,
        *,
        turns: range,
        seconds: float = math.inf,
        ticket: Ticket | None = None,
    ) -> Finding:
        """Runs the mutant for at most `seconds` at a time.

        An AC must come out the same under the fillings of these `turns`, and a failure under all.
        """
        rules = case.with_time_limit(min(seconds, _TIME_SHARE * case.limits.time))
        run = functools.partial(prepared.run, case=rules, given=given, ticket=ticket)
        first = run(self.executable(turns.start), answer=answer)
        if not _is_ordinary(first.result, case):
            return Finding(first.result, is_sure=False)
        outcome, has_passed = _outcome(first), first.result.verdict is Verdict.AC
        stop = turns.stop if has_passed else turns.start + len(self.combiner.fillings)
        for turn in range(turns.start + 1, stop):
            again = run(self.executable(turn))  # The same output needs no second checking.
            if not _is_ordinary(again.result, case) or _outcome(again) != outcome:
                return Finding(again.result, is_sure=False)
        return Finding(first.result, is_sure=True)


def combine(
    prepared: PreparedProblem,
    solution: Solution,
    combiner: Combiner,
    mutants: list[Mutant],
    ticket: Ticket,
) -> dict[Mutant, Choice]:
    """Builds programs of about equal size, for the mutants that allow it. Raises Cancelled."""
    sizes = {one: size for one in mutants if (size := combiner.added_size(one.source, one.offset))}
    by_size, count = sorted(sizes, key=sizes.__getitem__), sum(sizes.values()) // _BATCH_BYTES + 1
    build = functools.partial(_build, prepared, solution, combiner, ticket)
    built = prepared.executor.map(build, [by_size[start::count] for start in range(count)])
    return {mutant: choice for choices in built for mutant, choice in choices.items()}


def _build(
    prepared: PreparedProblem,
    solution: Solution,
    combiner: Combiner,
    ticket: Ticket,
    batch: list[Mutant],
) -> dict[Mutant, Choice]:
    """Leaves out the mutants that the compiler blames. If it refuses the flags, tries the next."""
    numbered, flag_sets = dict(enumerate(batch, ORIGINAL + 1)), list(combiner.flag_sets)
    for _ in range(_ATTEMPTS):
        if len(numbered) < _FEWEST or not flag_sets:
            break
        source = combiner.source({n: (one.source, one.offset) for n, one in numbered.items()})
        try:
            program = prepared.build(
                solution._replace(files={**solution.files, solution.main: source}),
                ticket=ticket,
                precompile=Precompile.NOTHING,  # Other builds must not get a header of these flags.
                restage=functools.partial(combiner.staged, flag_sets[0]),
            )
            return {mutant: Choice(combiner, program, n) for n, mutant in numbered.items()}
        except BuildFailed as failure:
            if blamed := combiner.blamed(source, decode(failure.said)):
                numbered = {n: mutant for n, mutant in numbered.items() if n not in blamed}
            elif failure.names_a_line or failure.status < 0:
                break
            else:
                del flag_sets[0]
        except (CompileError, JudgingError):
            break  # If this is the machine's trouble, the mutants' own builds will meet it too.
    return {}


def _is_ordinary(result: CaseResult, case: Case) -> bool:
    if result.stopped or result.memory > _MEMORY_SHARE * case.limits.memory:
        return False
    ended_as_usual = result.signal in _ORDINARY_ENDS
    return ended_as_usual and result.verdict in (Verdict.AC, Verdict.WA, Verdict.RE)


def _outcome(attempt: Attempt) -> tuple[object, ...]:
    """How a run ended and what it wrote, whether or not that was checked."""
    return attempt.result.verdict is Verdict.RE, attempt.result.signal, attempt.output.digest()
