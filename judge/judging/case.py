"""Judges one run of one program on one case."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, NamedTuple

from judge.errors import Cancelled
from judge.judging import difference, faults, hints, machine, prompts, rules
from judge.judging.executable import Executable
from judge.judging.prompt_rule import AnswerLines, PromptRule
from judge.judging.protocols import Referee
from judge.judging.rules import NextPass, Ruling
from judge.model import Case, CaseResult, Verdict
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec, Stop

if TYPE_CHECKING:
    from judge.judging.console import Console

_SHORT_INPUT = 1000
_CHATTY = 1 << 20  # a longer output is not searched for prompts, unless the spec asks
_KEPT, _KEPT_IF_VERBOSE = 4 << 10, 17 << 10  # of each stream
_LATER = "in a later pass: "
_FLUSH_HINT = "; if it waits for a reply, flush the output after each line"


class Attempt(NamedTuple):
    result: CaseResult
    output: Blob
    trace: Blob | None = None  # what the build's instruments wrote, if it has any


class CaseRun(NamedTuple):
    program: Executable
    case: Case  # with the limits of the program's language
    given: Blob
    answer: Blob | None
    answer_lines: AnswerLines  # of the whole problem, to tell a prompt from a wrong answer
    checkers: list[Referee]
    interactor: Referee | None
    file_io: tuple[str, str]
    stdin_too: bool
    cap: float
    verbose: bool = False
    console: Console | None = None
    ignore_prompts: bool = False
    passes: int = 1  # how many are left
    ran: tuple[RunResult, Blob] | None = None  # its run and the output, if that was in a series

    @property
    def spec(self) -> RunSpec:
        is_silenced = self.ignore_prompts and not self.console
        program = prompts.silenced(self.program) if is_silenced else self.program
        spec = program.spec(self.case.limits, self.case.args)
        return (
            spec._replace(cpu=self.cap, idle=spec.idle + self.cap) if self.cap > spec.cpu else spec
        )

    def attempt(self, slot: Slot, sandbox: Sandbox | None = None) -> Attempt:
        """In the slot's main sandbox, unless another is given."""
        program, case, spec, sandbox = self.program, self.case, self.spec, sandbox or slot.main
        dialogue, printed = "", None
        if self.interactor:
            run, ruling, dialogue = self._interact(slot, spec, self.interactor)
            output = Blob.left_by_run(slot.helper.folder / "output") or Blob.of()
            # A testlib interactor writes a record of the dialogue, for the checker to read.
            has_record = self.interactor.protocol == "testlib"
            if ruling.verdict is Verdict.AC and has_record and self.checkers:
                ruling = self._check(slot, output)
        else:
            run, printed, output = self._run(slot, sandbox, spec)
            ruling = rules.failure(run, case.limits, program.language) or self._check(slot, output)
        if ruling.next_pass and self.passes > 1:
            return self._next_pass(slot, ruling.next_pass, run)
        if ruling.next_pass:
            ruling = Ruling(Verdict.JE, "the checker asks for more passes than the problem has")
        if ruling.verdict is Verdict.WA:
            ruling = rules.rejection(ruling, run, case.limits, program.language)
        if failed := ruling.verdict is not Verdict.AC:
            machine.check(sandbox, spec, run)
        ruling, fault, fault_kind = faults.diagnose(program, run, ruling, sandbox.folder)
        if ruling.verdict is Verdict.RE and (caveat := machine.caveat(sandbox, spec)):
            ruling = ruling._replace(message=f"{ruling.message}; {caveat}")
        if printed and ruling.verdict in (Verdict.WA, Verdict.RE, Verdict.TLE):
            ruling = self._with_hint(ruling, sandbox, printed)
        kept = _KEPT_IF_VERBOSE if self.verbose else _KEPT
        shown = output if printed and (failed or self.verbose) else None
        short = failed and self.given.size <= _SHORT_INPUT
        result = CaseResult(
            name=case.name,
            verdict=ruling.verdict,
            cpu_time=round(run.cpu_time, 6),
            wall_time=round(run.wall_time, 6),
            memory=run.memory,
            message=ruling.message,
            stderr=program.tidy(program.without_noise(run.stderr)[-kept:]),
            stdout=shown.read(0, kept).decode(errors="replace") if shown else None,
            stdout_size=shown.size if shown else 0,
            time_limit=case.limits.time,
            stopped=bool(run.stopped),
            score=rules.score(case, ruling),
            input=self.given.content().decode(errors="replace") if short else None,
            difference=ruling.difference,
            dialogue=dialogue if failed or self.verbose else "",
            sample=case.sample,
            fault=fault,
            fault_kind=fault_kind,
            interactive=bool(self.interactor),
            refused_prompt=ruling.refused_prompt,
        )
        trace = Blob.left_by_run(sandbox.folder / program.trace) if program.trace else None
        if ruling.verdict is Verdict.WA and self._only_adds_prompts(slot, output):
            result = result._replace(message=f"{result.message}\n{prompts.HINT}")
        return Attempt(result, output, trace)

    def _next_pass(self, slot: Slot, left: NextPass, run: RunResult) -> Attempt:
        """The limits hold for each pass, so the figures are those of the worst."""
        attempt = self._replace(
            given=left.input,
            checkers=[checker._replace(feedback=left.feedback) for checker in self.checkers],
            interactor=self.interactor and self.interactor._replace(feedback=left.feedback),
            passes=self.passes - 1,
            ran=None,
        ).attempt(slot)
        last = attempt.result
        result = last._replace(
            cpu_time=max(last.cpu_time, round(run.cpu_time, 6)),
            wall_time=max(last.wall_time, round(run.wall_time, 6)),
            memory=max(last.memory, run.memory),
        )
        if result.verdict is not Verdict.AC and not result.message.startswith(_LATER):
            result = result._replace(message=_LATER + result.message)
        return attempt._replace(result=result)

    def _run(self, slot: Slot, sandbox: Sandbox, spec: RunSpec) -> tuple[RunResult, Blob, Blob]:
        """The run, its standard output, and the output that counts, which may be a named file."""
        if self.ran:
            return *self.ran, self.ran[1]
        input_file, output_file = self.file_io
        has_files = self.program.copy_files_in(sandbox, self.case.files, always=bool(input_file))
        if input_file:
            self.given.save(sandbox.folder / input_file)
        stdin = Blob.of() if input_file and not self.stdin_too else self.given
        if self.console:
            run, printed = self.console.run(slot, spec, stdin, has_files)
        else:
            run, printed = slot.run(sandbox, spec, stdin, has_files)
        if not output_file:
            return run, printed, printed
        return run, printed, Blob.left_by_run(sandbox.folder / output_file) or Blob.of()

    def _with_hint(self, ruling: Ruling, sandbox: Sandbox, printed: Blob) -> Ruling:
        read = self.given.was_read or not self.given.size
        hint = hints.for_files(self.program, self.file_io, sandbox.folder, read, printed.size > 0)
        return ruling._replace(message=f"{ruling.message}\n{hint}") if hint else ruling

    def _check(self, slot: Slot, output: Blob) -> Ruling:
        if not self.answer:
            return Ruling(Verdict.AC)
        ruling = self._compare(slot, output, self.answer)
        if ruling.verdict is not Verdict.WA or not self.ignore_prompts:
            return ruling
        return self._answer_finder(slot, output, self.answer).ruling(ruling, bool(self.checkers))

    def _answer_finder(self, slot: Slot, output: Blob, answer: Blob) -> prompts.AnswerFinder:
        rule = PromptRule(self.case, self.given, answer, self.answer_lines)
        check_from = functools.partial(self._compare, slot, output, answer)
        return prompts.AnswerFinder(output, answer, rule, check_from)

    def _only_adds_prompts(self, slot: Slot, output: Blob) -> bool:
        """Whether `prompts: ignore` would mend this WA."""
        if self.ignore_prompts or self.interactor or self.console or not self.answer:
            return False
        if prompts.asks(self.program):
            silenced = self._replace(ignore_prompts=True, ran=None)
            return silenced.attempt(slot).result.verdict is Verdict.AC
        return output.size <= _CHATTY and self._answer_finder(slot, output, self.answer).accepts()

    def _compare(self, slot: Slot, output: Blob, answer: Blob, start: int = 0) -> Ruling:
        """Judges the output from the offset `start` on."""
        if not self.checkers:
            return difference.compare(output, answer, self.case.comparison, start)
        if start:
            output = Blob.filled(output.chunks(start))
        for checker in self.checkers:
            ruling = checker.check(slot, self.given, output, answer, checker.arguments(self.case))
            if ruling.verdict is not Verdict.AC:
                break
        return ruling

    def _interact(
        self, slot: Slot, spec: RunSpec, interactor: Referee
    ) -> tuple[RunResult, Ruling, str]:
        from judge.judging.interact import converse

        program, case = self.program, self.case
        answer = self.answer or Blob.of()
        theirs = interactor.prepare(slot.helper, self.given, answer, case.checker_args)
        accepts = (42,) if interactor.protocol == "kattis" else (0, 7)
        has_files = program.copy_files_in(slot.main, case.files)
        run, other, dialogue = converse(slot, spec, has_files, theirs, accepts)
        if slot.ticket.cancelled:
            raise Cancelled
        word = interactor.ruling(other, slot.helper.folder)
        if word.verdict is not Verdict.AC:
            machine.check(slot.helper, theirs, other)
        if word.verdict is Verdict.JE or (word.verdict is Verdict.WA and other.ended < run.ended):
            return run, word, dialogue
        if failure := rules.failure(run, case.limits, program.language):
            waited = run.stopped is Stop.IDLE and other.ended > run.ended
            hint = _FLUSH_HINT if waited else ""
            return run, failure._replace(message=failure.message + hint), dialogue
        return run, word, dialogue
