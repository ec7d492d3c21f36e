"""Judges one run of one program on one case."""

from typing import NamedTuple

from judge.errors import JudgingError
from judge.judging import casefiles, difference, engine, rules
from judge.judging.engine import Engine
from judge.judging.executable import Executable
from judge.judging.protocols import Referee
from judge.judging.rules import Ruling
from judge.model import Case, CaseResult, Limits, Problem, Tool, Verdict
from judge.sandbox.blob import Blob
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec

_SHORT_INPUT = 1000
_STDERR_SHOWN = 4096
_FLUSH_HINT = "; if it waits for a reply, flush the output after each line"


class Attempt(NamedTuple):
    result: CaseResult
    output: Blob


class Examiner:
    """A problem's way of judging a case, with its checkers and interactor built."""

    def __init__(self, problem: Problem, engine: Engine) -> None:
        def referee(tool: Tool, role: str) -> Referee:
            built = engine.tool(tool.program, role)
            return Referee(built, tool.protocol, role, problem.tool_limits)

        self._problem = problem
        self._checkers = [referee(tool, "checker") for tool in problem.checkers]
        self._interactor = problem.interactor and referee(problem.interactor, "interactor")
        # A testlib interactor writes a record of the dialogue, for the checker to read.
        writes_record = problem.interactor and problem.interactor.protocol == "testlib"
        self._checks_record = bool(writes_record and problem.checkers)

    def limits(self, limits: Limits, program: Executable) -> Limits:
        """The limits as they apply to a program's language."""
        factor = self._problem.time_factors.get(program.language.name)
        return limits._replace(time=limits.time * factor) if factor else limits

    def judge(self, slot: Slot, program: Executable, case: Case, cap: float = 0) -> CaseResult:
        """With a `cap`, the run goes on past its limit, up to that much CPU time."""
        try:
            given = casefiles.read_input(case.input, self._problem.windows_text)
            answer = casefiles.read_answer(case.answer, self._problem.windows_text)
            return self.attempt(slot, program, case, given, answer, cap).result
        except (JudgingError, OSError) as error:
            return CaseResult(
                case.name, Verdict.JE, message=str(error), time_limit=case.limits.time
            )

    def attempt(
        self,
        slot: Slot,
        program: Executable,
        case: Case,
        given: Blob,
        answer: Blob | None,
        cap: float = 0,
    ) -> Attempt:
        """With no `answer`, any output is right."""
        limits = self.limits(case.limits, program)
        spec = program.spec(limits, case.args)
        if cap > spec.cpu:
            spec = spec._replace(cpu=cap, idle=spec.idle + cap)
        dialogue = ""
        if self._interactor:
            run, ruling, dialogue = self._interact(
                slot, program, case, spec, given, answer or Blob.of()
            )
            output = Blob.left_by_run(slot.helper.folder / "output") or Blob.of()
            if ruling.verdict is Verdict.AC and self._checks_record:
                ruling = self._check(slot, case, given, output, answer)
        else:
            run, output = self._run(slot, program, case, spec, given)
            failure = rules.failure(run, limits, program.language)
            ruling = failure or self._check(slot, case, given, output, answer)
        if ruling.verdict is Verdict.WA:
            ruling = rules.rejection(ruling, run, limits, program.language)
        failed = ruling.verdict is not Verdict.AC
        short = failed and given.size <= _SHORT_INPUT
        result = CaseResult(
            case.name,
            ruling.verdict,
            round(run.cpu_time, 6),
            round(run.wall_time, 6),
            run.memory,
            ruling.message,
            program.tidy(run.stderr[-_STDERR_SHOWN:]),
            limits.time,
            bool(run.stopped),
            rules.score(case, ruling),
            given.content().decode(errors="replace") if short else None,
            ruling.difference,
            dialogue if failed else "",
        )
        return Attempt(result, output)

    def _run(
        self, slot: Slot, program: Executable, case: Case, spec: RunSpec, given: Blob
    ) -> tuple[RunResult, Blob]:
        """Run a solution on an input, by standard streams or by the problem's files."""
        input_file, output_file = self._problem.file_io
        furnished = program.furnish(slot.main, case.files, always=bool(input_file))
        if input_file:
            given.save(slot.main.folder / input_file)
        run, output = engine.run(slot.main, spec, given, furnished)
        if output_file:
            output = Blob.left_by_run(slot.main.folder / output_file) or Blob.of()
        return run, output

    def _check(
        self, slot: Slot, case: Case, given: Blob, output: Blob, answer: Blob | None
    ) -> Ruling:
        if not answer:
            return Ruling(Verdict.AC)
        if not self._checkers:
            return difference.compare(output, answer, case.comparison)
        for checker in self._checkers:
            ruling = checker.check(slot.helper, given, output, answer, case.checker_args)
            if ruling.verdict is not Verdict.AC:
                break
        return ruling

    def _interact(
        self, slot: Slot, program: Executable, case: Case, spec: RunSpec, given: Blob, answer: Blob
    ) -> tuple[RunResult, Ruling, str]:
        from judge.judging.interact import converse

        assert self._interactor
        theirs = self._interactor.prepare(slot.helper, given, answer, case.checker_args)
        accepts = (42,) if self._interactor.protocol == "kattis" else (0, 7)
        run, other, dialogue = converse(
            slot, spec, program.furnish(slot.main, case.files), theirs, accepts
        )
        word = self._interactor.ruling(other, slot.helper.folder)
        if word.verdict is Verdict.JE or (word.verdict is Verdict.WA and other.ended < run.ended):
            return run, word, dialogue
        if failure := rules.failure(run, self.limits(case.limits, program), program.language):
            waited = run.stopped == "idle" and other.ended > run.ended
            return run, failure._replace(message=failure.message + _FLUSH_HINT * waited), dialogue
        return run, word, dialogue
