"""Names the first test that fails, but only where runs bear that out.

The solution is run on the first k tests, and a binary search finds the k at which it starts to
fail. It gets all the tests before k too, since a solution that does not clear its state fails only
after them. The answer to the first k tests is cut from the case's own, if its looks show where.
Otherwise the reference writes it.

Three things must then hold. The run on k tests fails at the same place as the run on all. The test
fails alone as it did there, or else passes alone. And the "tests" are independent, and not the rows
or the queries of one test: the reference must answer one in the same way in other company. With no
reference the solution has to show that, by passing other tests alone, and equal tests must have
equal answers. That cannot tell tests from rows whose bearing on each other the solution ignores, so
a test of one line is then named with that caveat.

The whole search has a deadline, and whatever goes wrong in it leaves the report as it was.
"""

import contextlib
import functools
import time
from collections.abc import Callable, Iterable, Iterator

from judge.authoring.tools import ProblemTools
from judge.cases import descriptions
from judge.errors import Cancelled, JudgeError
from judge.judging import casefiles
from judge.judging.executable import Executable
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import Case, CaseResult, FailedTest, Problem, Report, Solution, Verdict, case_names
from judge.search.failing_test import split
from judge.search.failing_test.answers import Division, Labels, divisions
from judge.search.failing_test.runs import PartRunner, ReferenceFailed, Run, Uncertain
from judge.text import decode_output

SECONDS = 2.0  # for cutting the input and for all the runs; a build is cached, and is not counted
_MOST_BYTES = 4 << 20  # of an input or an answer; reading more would take up the time
_KEPT_INPUT, _KEPT_OUTPUT = 256 << 10, 4 << 10  # bytes
_WITNESSES = 4  # other tests that are run alone, if there is no reference
_MOST_COMPARED = 10_000  # tests among which equal ones are looked for, in that case too
_REACH, _COMPANY_BYTES = 4, 1000  # tests on each side that the reference gets too, and their size
_ORDERED = ("tokens", "lines", "spaces", "exact")  # comparisons that go from start to end

Answers = Callable[[int], bytes]  # the answer to the first so many tests


def with_failed_test(prepared: PreparedProblem, solution: Solution, report: Report) -> Report:
    """Adds `test` to the case that decided the verdict, if it can be found. Nothing else changes.

    It is for the problem's owner alone. A broken limit is not looked into, since all the tests
    share the time, the memory and the output.
    """
    problem, result = prepared.problem, report.failure
    if not result or result.verdict not in (Verdict.WA, Verdict.RE):
        return report
    if problem.interactor or problem.passes > 1 or problem.ignore_prompts or problem.has_patterns:
        return report
    case = next(case for case in problem.cases if case.name == result.name)
    with contextlib.suppress(JudgeError, Cancelled, Uncertain, OSError, MemoryError):
        variant = Variant.DEBUG if report.debug else Variant.NORMAL
        named = result._replace(test=_find(prepared, solution, variant, case, result))
        return report._replace(cases=tuple(named if c is result else c for c in report.cases))
    return report


def _find(
    prepared: PreparedProblem, solution: Solution, variant: Variant, case: Case, result: CaseResult
) -> FailedTest | None:
    problem, start = prepared.problem, time.thread_time()
    if any(path and path.stat().st_size > _MOST_BYTES for path in (case.input, case.answer)):
        return None
    answer = casefiles.read_answer(case.answer, problem.windows_text).content()
    if b"\n" not in answer.strip() or not (tests := _tests(problem, case)) or tests.total < 2:
        return None
    left = SECONDS - (time.thread_time() - start)
    built = prepared.build(solution, variant)
    reference = _reference(prepared, solution)
    with prepared.executor.ticket_for(left) as ticket:
        search = _TestSearch(prepared, case, result, tests, answer, ticket, built, reference)
        return search.find()


def _tests(problem: Problem, case: Case) -> split.Tests | None:
    def read(case: Case) -> bytes:
        return casefiles.read_input(case.input, problem.windows_text).content()

    if description := descriptions.description(problem, case_names.group_of(case.name)):
        tests = split.as_described(description, read(case))
        if tests or not descriptions.has_guesses(problem):  # a guessed bound may be too narrow
            return tests
    small = (one for one in problem.cases if one.input.stat().st_size <= split.SMALL_INPUT)
    return split.as_guessed(read(case), map(read, small))


def _reference(prepared: PreparedProblem, solution: Solution) -> Executable | None:
    """Builds the reference, unless there is none that could be of use."""
    tools = ProblemTools(prepared)
    with contextlib.suppress(JudgeError):
        if tools.reference and prepared.gather(tools.reference).files != solution.files:
            return prepared.tool(tools.reference, "reference")
    return None


class _TestSearch:
    """The search within one case. Tests are counted from 0 here."""

    def __init__(
        self,
        prepared: PreparedProblem,
        case: Case,
        result: CaseResult,
        tests: split.Tests,
        answer: bytes,
        ticket: Ticket,
        built: Executable,
        reference: Executable | None,
    ) -> None:
        self._case, self._result, self._tests, self._answer = case, result, tests, answer
        self._built, self._reference = built, reference
        self._labels = Labels(answer, tests.total)
        self._runner = PartRunner(prepared, case, tests, self._labels, ticket)
        self._is_ordered = case.comparison.mode in _ORDERED
        self._has_one_answer = self._is_ordered and not prepared.problem.checkers
        self._written = {0: b""}  # by the reference, for the first so many tests

    def find(self) -> FailedTest | None:
        proposed = divisions(self._answer, self._tests, self._labels) if self._is_ordered else ()
        for division in proposed:
            with contextlib.suppress(Uncertain):
                return self._by_division(division)
        return self._by_reference() if self._reference else None

    def _by_division(self, division: Division) -> FailedTest:
        offsets = division.offsets(self._answer)

        def part(index: int) -> bytes:
            return self._answer[offsets[index] : offsets[index + 1]]

        test, run, alone = self._first_failure(lambda count: self._answer[: offsets[count]])
        index = test.number - 1
        _require(test.verdict is Verdict.RE or division.fits(run.output, range(test.number)))
        if self._reference:
            with contextlib.suppress(ReferenceFailed):
                own = self._check_independence(self._reference_on, index, self._company(index))
                if self._has_one_answer:
                    _require(self._runner.same(own, part(index)))
                else:
                    _require(division.fits(own, [index]))
                return test
        self._check_without_reference(division, part, index, alone)
        is_one_line = len(self._tests.own_lines(index)) == 1 and not self._labels.pattern
        return test._replace(may_be_a_row=is_one_line and test.verdict is Verdict.WA)

    def _check_without_reference(
        self, division: Division, part: Callable[[int], bytes], index: int, alone: Run
    ) -> None:
        """Requires that the solution treats the tests as independent, and is right in that."""
        if self._has_one_answer:
            self._check_equal_tests(part)
        is_wrong_alone = alone.result.verdict is Verdict.WA
        if is_wrong_alone:
            self._check_independence(self._solution_on, index, [_neighbour(index)])
        has_passed = index > 0  # the first test, alone
        for other in self._witnesses(index, part):
            witness = self._runner.judge(self._built, [other], part(other))
            has_passed |= witness.passes
            # A later test may fail too, as long as that says nothing against the division.
            if witness.result.verdict is Verdict.RE:
                _require(other > index and self._result.verdict is Verdict.RE)
            elif not witness.passes:
                _require(other > index and is_wrong_alone)
                _require(division.fits(witness.output, [other]))
        _require(is_wrong_alone or has_passed)

    def _check_equal_tests(self, part: Callable[[int], bytes]) -> None:
        """Requires that equal tests have equal answers, as equal rows of one test need not."""
        answers: dict[bytes, bytes] = {}
        for index in range(min(self._tests.total, _MOST_COMPARED)):
            answer = self._labels.renumbered(part(index))
            first = answers.setdefault(b"\n".join(self._tests.own_lines(index)), answer)
            _require(first == answer or self._runner.same(first, answer))

    def _by_reference(self) -> FailedTest:
        test, _, _ = self._first_failure(self._written_answer)
        index = test.number - 1
        self._check_independence(self._reference_on, index, self._company(index))
        if not self._has_one_answer:  # then nothing has shown yet that the reference is right
            assert self._reference
            everything = range(self._tests.total)
            _require(self._runner.judge(self._reference, everything, self._answer).passes)
        return test

    def _written_answer(self, count: int) -> bytes:
        """The reference gets only the tests that it has not answered yet, since it may be slow."""
        if count not in self._written:
            done = max(known for known in self._written if known < count)
            more = self._reference_on(range(done, count), SECONDS)
            text = self._labels.renumbered(self._written[done] + more)
            if self._has_one_answer:
                _require(self._runner.same(text, self._answer, start_only=True))
            self._written[count] = text
        return self._written[count]

    def _first_failure(self, answers: Answers) -> tuple[FailedTest, Run, Run]:
        """Returns the test, the run that ends with it, and its run alone."""

        @functools.cache
        def run_on(count: int) -> Run:
            return self._runner.judge(self._built, range(count), answers(count))

        total = self._tests.total
        number = _first(lambda count: not run_on(count).passes, total, self._likely(answers))
        run, earlier = run_on(number), run_on(number - 1).output if number > 1 else b""
        _require(self._is_the_cases_failure(run.result))
        answer = answers(number)[len(answers(number - 1)) :]
        alone = self._runner.judge(self._built, [number - 1], answer) if number > 1 else run
        output = _after(earlier, run.output)
        if alone.passes:  # a solution that fails at random must not be told to clear its state
            again = self._runner.judge(self._built, range(number), answers(number))
            _require(again.result.verdict is run.result.verdict)
        else:
            _require(alone.result.verdict is run.result.verdict)
            output = alone.output if output is None else output
        given = self._tests.only([number - 1])
        test = FailedTest(
            number,
            decode_output(given[:_KEPT_INPUT]),
            total,
            line=self._tests.starts[number - 1] + 1,
            verdict=run.result.verdict,
            answer=decode_output(answer[:_KEPT_OUTPUT]),
            output=decode_output((output or b"")[:_KEPT_OUTPUT]),
            passes_alone=alone.passes,
            is_cut=len(given) > _KEPT_INPUT,
        )
        _require(output is not None or test.verdict is Verdict.RE)
        return test, run, alone

    def _likely(self, answers: Answers) -> list[int]:
        """The counts of tests to try first: those around the line that differs, or small ones."""
        if not (difference := self._result.difference):
            return [1, 16, 256]
        line, total = difference.answer_line, self._tests.total
        share = total * line / self._answer.count(b"\n")
        near = [int(0.9 * share), int(1.1 * share) + 1]
        number = _first(lambda count: answers(count).count(b"\n") >= line, total, near)
        return [number - 1, number, number - 2, number + 1]

    def _is_the_cases_failure(self, part: CaseResult) -> bool:
        """Whether a run on the first tests fails as the run on all did, and not for being cut."""
        whole = self._result
        if part.verdict is not whole.verdict:
            # A crash hides the wrong answers before it. Cutting may have upset the white space.
            return part.verdict is Verdict.WA and self._case.comparison.mode == "tokens"
        if part.verdict is Verdict.RE:
            return (part.signal, part.fault) == (whole.signal, whole.fault)
        if not (part.difference and whole.difference):
            return not self._has_one_answer
        ours, theirs = part.difference, whole.difference
        if ours.got is None or ours.expected is None:  # there, the next test's tokens followed
            return abs(ours.line - theirs.line) <= 2
        return (ours.line, ours.got) == (theirs.line, theirs.got)

    def _check_independence(
        self, output_on: Callable[[list[int]], bytes], index: int, company: list[int]
    ) -> bytes:
        """Requires the same output for a test before and after some others, and returns it.

        A running total, a maximum so far or "seen before" would differ somewhere.
        """
        own, others = output_on([index]), output_on(company)
        _require(self._runner.same(output_on([index, *company, index]), own + others + own))
        return own

    def _company(self, index: int) -> list[int]:
        """The tests around one, but only its neighbour where more might slow a brute force.

        The neighbour alone proves little: many a fault shows on a tie with the row before.
        """
        around = range(max(index - _REACH, 0), min(index + _REACH + 1, self._tests.total))
        others = [other for other in around if other != index]
        return others if len(self._tests.only(others)) <= _COMPANY_BYTES else [_neighbour(index)]

    def _witnesses(self, index: int, part: Callable[[int], bytes]) -> Iterator[int]:
        """Picks tests whose answers differ, since YES and NO need not both stand alone."""
        seen: set[bytes] = set()
        for other in (*range(index - 1, 0, -1), *range(self._tests.total - 1, index, -1)):
            if len(seen) == _WITNESSES:
                return
            if (answer := self._labels.renumbered(part(other))) not in seen:
                seen.add(answer)
                yield other

    def _reference_on(self, indexes: Iterable[int], seconds: float = SECONDS / 4) -> bytes:
        assert self._reference
        return self._runner.answer(self._reference, list(indexes), seconds)

    def _solution_on(self, indexes: list[int]) -> bytes:
        run = self._runner.judge(self._built, indexes)
        _require(run.passes)
        return run.output + b"\n"


def _first(holds: Callable[[int], bool], last: int, likely: list[int]) -> int:
    """Finds the first number from 1 for which something holds, given that it does for `last`."""
    low, high, left = 0, last, iter(likely)
    while high - low > 1:
        middle = next((one for one in left if low < one < high), (low + high) // 2)
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


def _neighbour(index: int) -> int:
    return index - 1 if index else 1


def _after(start: bytes, text: bytes) -> bytes | None:
    """The rest of a text, or None if it starts otherwise."""
    start = start.rstrip()
    return text[len(start) :].lstrip() if text.startswith(start) else None


def _require(evidence: bool) -> None:
    if not evidence:
        raise Uncertain
