"""Runs one mutant on the cases, and finds its fate in the cheapest way that is sure."""

from collections import Counter
from enum import Enum, auto

from judge.judging import casefiles
from judge.judging.executable import Executable
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Verdict
from judge.sandbox.blob import Blob
from judge.workflows.author.mutation.builds import MutantBuilds
from judge.workflows.author.mutation.combined import Choice, Finding
from judge.workflows.author.mutation.mutants import Mutant

_SLOWDOWN = 5  # A mutant that takes this many times the original's time is put aside at first.
# These are seconds of CPU. Past the first two, a mutant's own build is the quicker way.
_COMBINED_CASES = 2.0  # that the original takes on the cases that combined programs run
_DOUBTFUL_RUNS = 0.06  # for one mutant's runs that decide nothing
_QUICK_CASE = 0.01
_BROKEN_LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)


class Fate(Enum):
    KILLED = auto()
    SURVIVED = auto()
    SLOW = auto()  # It is probably a TLE, but showing that takes a whole time limit.
    BROKEN = auto()  # It does not compile, and is not counted.


class FateFinder:
    """Asks a combined program first, and the mutant's own build for whatever that leaves open.

    A combined program is asked only about cases that it passes with no mutant chosen. It is slower
    than a plain build, so it cannot show a TLE. The mutants that it finds stuck on a quick case are
    combined again, with no checks, and are killed if they then break a real limit on that case.
    """

    def __init__(
        self, prepared: PreparedProblem, builds: MutantBuilds, times: dict[str, float]
    ) -> None:
        """`times` are the original's, by case."""
        self._prepared, self._builds, self._times = prepared, builds, times
        self._kills = Counter[str]()  # by case
        self._stuck_on: dict[Mutant, Case] = {}
        self._timed: dict[Mutant, Choice] = {}
        self._combined_cases = self._cases_passed_when_combined()

    def in_a_hurry(self, mutant: Mutant, ticket: Ticket) -> Fate:
        """A mutant that is much slower than the original is put aside as SLOW."""
        cases = self._best_first()
        if choice := self._builds.choice(mutant):
            return self._combined_fate(mutant, choice, cases, ticket)
        return self._own_fate(mutant, cases, ticket, hurry=True)

    def prepare_for_slow(self, mutants: list[Mutant], ticket: Ticket) -> None:
        stuck = [mutant for mutant in mutants if mutant in self._stuck_on]
        self._timed = self._builds.combine_for_timing(stuck, ticket)

    def of_slow(self, mutant: Mutant, ticket: Ticket) -> Fate:
        """Judges a mutant that was put aside, under the real limits."""
        if choice := self._timed.get(mutant):
            verdict = self._verdict(choice.executable(), self._stuck_on[mutant], ticket)
            if verdict in _BROKEN_LIMITS:
                return Fate.KILLED
        return self._own_fate(mutant, self._best_first(), ticket, hurry=False)

    def _cases_passed_when_combined(self) -> set[str]:
        """If a program surely fails a case, combining has changed it, and none is to be asked."""
        if not (originals := self._builds.originals()):
            return set()
        cases, seconds = [], 0.0
        for case in sorted(self._prepared.problem.cases, key=self._time_of):
            if (seconds := seconds + self._time_of(case)) <= _COMBINED_CASES:
                cases.append(case)

        def findings(case: Case) -> list[Finding]:
            return [self._finding(original, case) for original in originals]

        passed = set()
        for case, found in zip(cases, self._prepared.executor.map(findings, cases), strict=True):
            if any(is_sure and result.verdict is not Verdict.AC for result, is_sure in found):
                return set()
            if all(is_sure for _, is_sure in found):
                passed.add(case.name)
        return passed

    def _combined_fate(
        self, mutant: Mutant, choice: Choice, cases: list[Case], ticket: Ticket
    ) -> Fate:
        """After a run that decides nothing, another case may still kill the mutant surely."""
        left, doubts = [], []
        for case in cases:
            if case.name not in self._combined_cases:
                left.append(case)
                continue
            result, is_sure = self._finding(choice, case, ticket)
            if is_sure and result.verdict is not Verdict.AC:
                self._kills[case.name] += 1
                return Fate.KILLED
            if result.verdict is Verdict.TLE and self._time_of(case) < _QUICK_CASE:
                self._stuck_on.setdefault(mutant, case)
            doubts += [] if is_sure else [result.wall_time]
            if sum(doubts) > _DOUBTFUL_RUNS:
                break
        if mutant in self._stuck_on:
            return Fate.SLOW
        if doubts:  # What is undefined on one case may show on another, so no pass is kept.
            left = cases
        return self._own_fate(mutant, left, ticket, hurry=True) if left else Fate.SURVIVED

    def _finding(self, choice: Choice, case: Case, ticket: Ticket | None = None) -> Finding:
        """A quick case is passed under two fillings, and any other under one."""
        time = self._time_of(case)
        turns, seconds = range(2 if time < _QUICK_CASE else 1), _SLOWDOWN * time + 0.02
        files = self._files_of(case)
        return choice.run(self._prepared, case, *files, turns=turns, seconds=seconds, ticket=ticket)

    def _own_fate(self, mutant: Mutant, cases: list[Case], ticket: Ticket, *, hurry: bool) -> Fate:
        if not (built := self._builds.own(mutant, ticket)):
            return Fate.BROKEN
        for case in cases:
            short_limit = _SLOWDOWN * self._time_of(case) + 0.1
            is_cut = hurry and short_limit < case.limits.time / 2
            rules = case.with_time_limit(short_limit) if is_cut else case
            verdict = self._verdict(built, rules, ticket)
            if is_cut and verdict is Verdict.TLE:
                return Fate.SLOW
            if verdict is not Verdict.AC:  # A JE counts too: the checker did not accept it.
                self._kills[case.name] += 1
                return Fate.KILLED
        return Fate.SURVIVED

    def _verdict(self, built: Executable, case: Case, ticket: Ticket) -> Verdict:
        return self._prepared.run(built, case, *self._files_of(case), ticket=ticket).result.verdict

    def _files_of(self, case: Case) -> tuple[Blob, Blob]:
        windows = self._prepared.problem.windows_text
        given = casefiles.read_input(case.input, windows)
        return given, casefiles.read_answer(case.answer, windows)

    def _time_of(self, case: Case) -> float:
        return self._times.get(case.name, case.limits.time)

    def _best_first(self) -> list[Case]:
        """The cases, with those first that are quick and have killed often."""

        def cost_of_a_kill(case: Case) -> float:
            return (self._times.get(case.name, 0) + 0.01) / (self._kills[case.name] + 1)

        return sorted(self._prepared.problem.cases, key=cost_of_a_kill)
