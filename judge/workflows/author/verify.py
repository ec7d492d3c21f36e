"""Checks problems whole: their inputs, and every solution against what is expected of it."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.authoring import missing
from judge.authoring.solutions import Skipped, Verified, verify_one
from judge.authoring.tools import ProblemTools, Refused
from judge.cases import descriptions
from judge.errors import JudgeError, JudgingError, Unsupported, UsageError, short_path, warn
from judge.formats import load, sets, workspace
from judge.inputs.tally import Tally
from judge.inputs.unreached import Unreached, unreached
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.model import Case, Expectation, Problem, Verdict, case_names
from judge.names import count_text
from judge.solutions.parts import whole_solutions
from judge.text import BYTE_ORDER_MARK, is_utf16
from judge.workflows.author.cases import answer_note, pattern_fault
from judge.workflows.author.lax_checker import point_out_lax_checker

# Precompiling a header takes as long as it saves on four builds, so it pays from five C++ files.
_WORTH_A_HEADER = 5


class Begun(NamedTuple):
    """A problem whose solutions come next."""

    problem: Problem
    derived: bool  # its time limit comes from its solutions
    faults: list[str]


class Ended(NamedTuple):
    """A problem whose solutions have all been judged."""

    problem: Problem
    outcomes: list[Verified | Skipped]
    unreached: list[Unreached]


class Unusable(NamedTuple):
    """A package of a contest that cannot be judged. It does not hold up the others."""

    name: str
    reason: str
    unsupported: bool  # the lack is ours, and no fault of the package


class CheckedInputs(NamedTuple):
    faults: list[str]
    tallies: list[tuple[str, Tally]]  # of each valid case of a described problem, with its group
    untidy: list[str]  # what `strict` would say against valid cases, if the spec lacks it


Finding = Begun | Verified | Skipped | Ended | Unusable


class Verification:
    """One run of `verify`. It yields findings as it goes, and keeps them for the summary."""

    def __init__(self, executor: Executor, progress: Progress = silent) -> None:
        self._executor, self._progress = executor, progress
        self.outcomes: list[Verified | Skipped] = []
        self.faults: list[str] = []
        self.unreached: list[tuple[str, Unreached]] = []  # each with its problem's id

    def run(
        self, given: list[str], read: Callable[[str | Path | Problem], Problem]
    ) -> Iterator[Finding]:
        """Verifies the `given` problems, sets and contests, or else the whole workspace."""
        names = [one for name in given for one in _expand(name)]
        names = names or [*workspace.ids(workspace.require())]
        for name in names:
            try:
                yield from self._verify(read(name))
            except UsageError as error:
                if len(names) == 1 or isinstance(name, str):
                    raise
                shown = name.id if isinstance(name, Problem) else name.name
                if unsupported := isinstance(error, Unsupported):
                    self.outcomes.append(Skipped(shown, "", None, str(error)))
                else:
                    self.faults.append(str(error))
                yield Unusable(shown, str(error), unsupported)

    @property
    def wrong_verdicts(self) -> list[Verdict]:
        judged = (outcome for outcome in self.outcomes if isinstance(outcome, Verified))
        return [outcome.report.verdict for outcome in judged if outcome.disagreements]

    def _verify(self, problem: Problem) -> Iterator[Finding]:
        descriptions.check(problem)
        check_cases(problem)
        for expectation in problem.authoring.expectations:
            if expectation.fault:
                raise UsageError(expectation.fault)
        prepared = missing.with_tests(PreparedProblem(self._executor, problem), self._progress)
        _check_answers(prepared.problem)
        _check_statement(problem)
        point_out_lax_checker(prepared)
        _point_out_windows_data(problem)
        solutions = list(whole_solutions(problem, prepared.settings))
        _build_ahead(prepared, solutions, self._progress)
        checked = check_inputs(prepared, self._progress, as_saved=True)
        if checked.untidy:
            advice = "`strict: true` under `input` would refuse that"
            warn(f"note: {first_of(checked.untidy, 'input')}; {advice}")
        faults = [*problem.authoring.faults, *checked.faults]
        prepared, done = missing.derive(prepared, self._progress)
        self.faults += faults
        yield Begun(prepared.problem, bool(problem.timing), faults)
        first = len(self.outcomes)
        for one in solutions:
            self.outcomes.append(done.get(one) or verify_one(prepared, one, self._progress))
            yield self.outcomes[-1]
        missed = _unreached(problem, checked.tallies)
        self.unreached += [(problem.id, one) for one in missed]
        yield Ended(prepared.problem, self.outcomes[first:], missed)


def _point_out_windows_data(problem: Problem) -> None:
    """Data may be binary, so it is not cleaned as a case is."""
    for _, path in problem.data:
        with path.open("rb") as file:
            start = file.read(4096)
        found = {
            "is UTF-16": is_utf16(start),
            "starts with a byte-order mark": start.startswith(BYTE_ORDER_MARK),
            "has CRLF line ends": b"\r\n" in start and b"\0" not in start,
        }
        if marks := " and ".join(mark for mark, is_there in found.items() if is_there):
            text = f"{short_path(path)} {marks}, and a run gets it as it is"
            warn(f"note: {text}; unless that is meant, save it as plain UTF-8 with LF")


def _unreached(problem: Problem, tallies: list[tuple[str, Tally]]) -> list[Unreached]:
    if not (text := problem.authoring.input):
        return []
    found = {group: descriptions.description(problem, group) for group in ("", *text.groups)}
    return unreached({group: one for group, one in found.items() if one}, tallies)


def _check_answers(problem: Problem) -> None:
    """Raises UsageError for bad patterns, and warns once of answers that may not do as meant."""
    faults = (pattern_fault(problem, case.answer) for case in problem.cases)
    if text := "\n".join(filter(None, faults)):
        raise UsageError(text)
    notes = (answer_note(problem, case.input, case.answer) for case in problem.cases)
    if found := list(filter(None, notes)):
        warn(f"note: {first_of(found, 'answer')}")


def _check_statement(problem: Problem) -> None:
    """Warns of whatever a team would not see as the author wrote it."""
    if (path := problem.authoring.statement) and path.suffix.lower() != ".pdf":
        from judge.formats import statement
        from judge.formats.statement import links

        found = statement.read(path, problem.authoring.constants)
        refused = links.of(found, problem).refused
        dead = (
            f"the link to {address} is shown as text: {why}" for address, why in refused.items()
        )
        for fault in (*statement.faults(found), *dead):
            warn(f"note: {UsageError(fault, path)}")


def first_of(notes: list[str], noun: str) -> str:
    """The first of several notes of one kind, and how many others there are."""
    more = f" (and {count_text(len(notes) - 1, f'other {noun}')})" if len(notes) > 1 else ""
    return notes[0] + more


def _build_ahead(
    prepared: PreparedProblem, solutions: list[Expectation], progress: Progress
) -> None:
    """Builds all solutions in parallel, since they are then judged one after another."""
    kinds = Counter(solution.program.path.suffix.replace(".cc", ".cpp") for solution in solutions)
    builder = prepared.build if kinds[".cpp"] >= _WORTH_A_HEADER else prepared.build_once

    def build(solution: Expectation) -> None:
        with contextlib.suppress(JudgeError, OSError):  # judging it will say what is wrong
            if not solution.skip:
                builder(prepared.gather(solution.program))
        progress(Step())

    progress(Stage("building the solutions", len(solutions)))
    list(prepared.executor.map(build, solutions))


def _expand(name: str) -> list[str | Path | Problem]:
    """The problems of a set or a contest's folder. Any other name stands for one problem."""
    if not (path := sets.find(name)):
        return [*load.expand(name)]
    return [*sets.read(path).problems]


def check_inputs(
    prepared: PreparedProblem, progress: Progress = silent, *, as_saved: bool = False
) -> CheckedInputs:
    """What the description and the validators say against the problem's own cases.

    A package's validator that does not compile is a fault too, since the inputs go unchecked. One
    in a language that this machine lacks is no fault of the package, and gets a note.

    A solution and a package get an input without Windows' line endings. With `as_saved`, the white
    space is checked in the file itself.
    """
    problem, validators, unbuilt = prepared.problem, [], []
    for tool in problem.authoring.validators:
        try:
            prepared.tool(tool.program, "validator")
            validators.append(tool)
        except (Unsupported, JudgingError) as error:
            if problem.authoring.case_folder:
                raise
            if isinstance(error, Unsupported):
                warn(f"note: an input validator is not run: {error}")
            else:
                unbuilt.append(str(error).strip())
    tools = ProblemTools(prepared.using(problem.with_authoring(validators=tuple(validators))))

    def check(case: Case) -> CheckedInputs:
        described = tools.description(group := case_names.group_of(case.name))
        given = casefiles.read_input(case.input, problem.windows_text)
        tally, saved = Tally(described) if described else None, case.input if as_saved else None
        broken, untidy = descriptions.examine(problem, group, given, tally, saved)
        found = CheckedInputs([], [], [])
        try:
            if broken:
                raise Refused(f"the input is not as described: {broken}")
            tools.run_validators(given, case)
        except Refused as error:
            found.faults.append(str(UsageError(error.text, case.input)))
        else:
            found.tallies.extend([(group, tally)] if tally else [])
            found.untidy.extend([str(UsageError(untidy, case.input))] if untidy else [])
        progress(Step())
        return found

    cases = problem.cases if validators or problem.authoring.input else []
    progress(Stage("validating the inputs", len(cases)))
    results = list(prepared.executor.map(check, cases))
    return CheckedInputs(
        unbuilt + [fault for one in results for fault in one.faults],
        [tally for one in results for tally in one.tallies],
        [note for one in results for note in one.untidy],
    )
