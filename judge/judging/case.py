"""Judges one run of one program on one case.

A verdict is reached in three steps:

1. Run the program. A broken limit or a crash decides the verdict, whatever was printed (`rules`).
2. Otherwise check the output, with a built-in comparison, a checker program or the interactor.
3. If the run failed, ask whether the machine is to blame, which makes it JE (`machine`). If it is
   not, look for the line of the crash and for a hint.

The modules that explain a failure are imported on the first failure, so that an accepted solution
does not wait for them.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from judge.errors import Cancelled
from judge.judging import built_in, machine, rules
from judge.judging.executable import Executable
from judge.judging.rules import NextPass, Ruling
from judge.model import Case, CaseResult, Fault, FaultKind, GivenFile, Verdict
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec, Stop
from judge.text import decode_output

if TYPE_CHECKING:
    from judge.judging.console import Console
    from judge.judging.prompt_rule import AnswerLines
    from judge.judging.prompts import AnswerFinder
    from judge.judging.protocols import Referee
else:  # so that their fields need no quotes; see judge.model
    Console = Referee = object

_SHORT_INPUT = 1000  # bytes; a failed case's result holds its input only up to this size
_PROMPT_SEARCH_BYTES = 1 << 20  # a longer output is not searched for prompts, unless the spec asks
_KEPT, _KEPT_IF_VERBOSE = 4 << 10, 17 << 10  # bytes of each stream that a result holds
_PROMPTS_HINT = "If it only adds prompts, put `prompts: ignore` in the spec."
_FLUSH_HINT = "; if it waits for a reply, flush the output after each line"


class Attempt(NamedTuple):
    """A judged run, with the files that are too large to keep in its result."""

    result: CaseResult
    output: Blob
    trace: Blob | None = None  # what the build's instruments wrote, if it has any


class CaseRun(NamedTuple):
    """Everything that is needed to run a program on a case, and to judge that run."""

    program: Executable
    case: Case  # with the limits of the program's language
    given: Blob  # the input
    answer: Blob | None  # with None, any output is accepted
    answer_lines: Callable[[], "AnswerLines"]  # to tell a prompt from a wrong answer
    checkers: list[Referee]
    interactor: Referee | None
    files: tuple[GivenFile, ...]  # to copy into the run's folder
    file_io: tuple[str, str]  # the names of the input and output files; "" for a standard stream
    stdin_too: bool  # the input is on standard input as well as in its file
    cap: float  # the CPU time up to which the run may go on past its limit
    verbose: bool = False
    console: Console | None = None
    ignore_prompts: bool = False
    passes: int = 1  # how many passes of a multi-pass problem are left, this one included
    is_first_pass: bool = True

    @property
    def spec(self) -> RunSpec:
        """What to ask of the sandbox."""
        program = self.program
        if self.ignore_prompts and not self.console:
            from judge.judging import prompts

            program = prompts.silenced(program)
        spec = program.spec(self.case.limits, self.case.args)
        return (
            spec._replace(cpu=self.cap, idle=spec.idle + self.cap) if self.cap > spec.cpu else spec
        )

    def attempt(
        self, slot: Slot, sandbox: Sandbox | None = None, ran: tuple[RunResult, Blob] | None = None
    ) -> Attempt:
        """Makes the run and judges it, in the slot's main sandbox unless another is given.

        If a series has made the run already, `ran` is its result and its output.
        """
        program, case, sandbox = self.program, self.case, sandbox or slot.main
        dialogue, printed = "", None
        if self.interactor:
            run, ruling, dialogue = self._interact(slot, self.spec, self.interactor)
            output = Blob.left_by_run(slot.helper.folder / "output") or Blob.of()
            # A testlib interactor writes a record of the dialogue, for the checker to read.
            has_record = self.interactor.protocol == "testlib"
            if ruling.verdict is Verdict.AC and has_record and self.checkers:
                ruling = self._check(slot, output)
        else:
            run, printed = ran or self._run(slot, sandbox)
            output = self._output_file(sandbox) or printed
            ruling = rules.failure(run, case.limits, program.language) or self._check(slot, output)
        if ruling.next_pass and self.passes > 1:
            return self._next_pass(slot, ruling.next_pass, run)
        if ruling.next_pass:
            ruling = Ruling(Verdict.JE, "the checker asks for more passes than the problem has")
        if ruling.verdict is Verdict.WA:
            ruling = rules.rejection(ruling, run, case.limits, program.language)
        fault, fault_kind = None, None
        if failed := ruling.verdict is not Verdict.AC:
            machine.check(sandbox, self.spec, run)
            ruling, fault, fault_kind = self._explain(ruling, run, sandbox, printed)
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
            stdout=decode_output(shown.read(0, kept)) if shown else None,
            stdout_size=shown.size if shown else 0,
            time_limit=case.limits.time,
            stopped=bool(run.stopped),
            score=rules.score(case, ruling),
            input=decode_output(self.given.content()) if short else None,
            difference=ruling.difference,
            dialogue=dialogue if failed or self.verbose else "",
            sample=case.sample,
            fault=fault,
            fault_kind=fault_kind,
            interactive=bool(self.interactor),
            refused_prompt=ruling.refused_prompt,
            signal=ruling.signal,
        )
        trace = Blob.left_by_run(sandbox.folder / program.trace) if program.trace else None
        # This comes last, since it may run the program again, which empties the run's folder.
        if ruling.verdict is Verdict.WA and self._only_adds_prompts(slot, output):
            result = result._replace(message=f"{result.message}\n{_PROMPTS_HINT}")
        return Attempt(result, output, trace)

    def _next_pass(self, slot: Slot, left: NextPass, run: RunResult) -> Attempt:
        """Runs the remaining passes, on what the checker left after this one.

        The limits apply to each pass by itself, so the result has the worst figures of any pass.
        """
        attempt = self._replace(
            given=left.input,
            checkers=[checker._replace(feedback=left.feedback) for checker in self.checkers],
            interactor=self.interactor and self.interactor._replace(feedback=left.feedback),
            passes=self.passes - 1,
            is_first_pass=False,
        ).attempt(slot)
        last = attempt.result
        result = last._replace(
            cpu_time=max(last.cpu_time, round(run.cpu_time, 6)),
            wall_time=max(last.wall_time, round(run.wall_time, 6)),
            memory=max(last.memory, run.memory),
        )
        if result.verdict is not Verdict.AC and self.is_first_pass:
            result = result._replace(message=f"in a later pass: {result.message}")
        return attempt._replace(result=result)

    def _run(self, slot: Slot, sandbox: Sandbox) -> tuple[RunResult, Blob]:
        """Makes the run. Returns its result and its standard output."""
        input_file, _ = self.file_io
        has_files = self.program.copy_files_in(sandbox, self.files, always=bool(input_file))
        if input_file:
            self.given.save(sandbox.folder / input_file)
        stdin = Blob.of() if input_file and not self.stdin_too else self.given
        if self.console:
            return self.console.run(slot, self.spec, stdin, has_files)
        return slot.run(sandbox, self.spec, stdin, has_files)

    def _output_file(self, sandbox: Sandbox) -> Blob | None:
        """Opens the file that the run had to write, if there is one. A missing file is empty."""
        _, name = self.file_io
        return (Blob.left_by_run(sandbox.folder / name) or Blob.of()) if name else None

    def _explain(
        self, ruling: Ruling, run: RunResult, sandbox: Sandbox, printed: Blob | None
    ) -> tuple[Ruling, Fault | None, FaultKind | None]:
        """Finds the fault behind a failure, and adds hints to its message. The verdict stays."""
        from judge.judging import faults, hints

        program, folder = self.program, sandbox.folder
        ruling, fault, kind = faults.diagnose(program, run, ruling, folder)
        message = ruling.message
        if ruling.overflow:
            message += f"\n{ruling.overflow.advice(program.language)}"
        if ruling.verdict is Verdict.RE and (caveat := machine.caveat(sandbox, self.spec)):
            message += f"; {caveat}"
        if printed and ruling.verdict in (Verdict.WA, Verdict.RE, Verdict.TLE):
            read = self.given.was_read or not self.given.size
            data = [file.name for file in self.files]
            hint = hints.for_data(data, run.stderr) or hints.for_files(
                program, self.file_io, data, folder, read, printed.size > 0
            )
            if hint:
                message += f"\n{hint}"
        return ruling._replace(message=message), fault, kind

    def _check(self, slot: Slot, output: Blob) -> Ruling:
        """Judges the whole output and, under `prompts: ignore`, a rejected one without prompts."""
        if not self.answer:
            return Ruling(Verdict.AC)
        ruling = self._compare(slot, output, self.answer)
        if ruling.verdict is not Verdict.WA or not self.ignore_prompts:
            return ruling
        return self._answer_finder(slot, output, self.answer).ruling(ruling, bool(self.checkers))

    def _answer_finder(self, slot: Slot, output: Blob, answer: Blob) -> "AnswerFinder":
        from judge.judging.prompt_rule import PromptRule
        from judge.judging.prompts import AnswerFinder

        rule = PromptRule(self.case, self.given, answer, self.answer_lines())
        check_from = functools.partial(self._compare, slot, output, answer)
        return AnswerFinder(output, answer, rule, check_from)

    def _only_adds_prompts(self, slot: Slot, output: Blob) -> bool:
        """Whether `prompts: ignore` would mend this WA."""
        if self.ignore_prompts or self.interactor or self.console or not self.answer:
            return False
        if self.case.comparison.mode == "regex":  # which does not go with `prompts: ignore`
            return False
        from judge.judging import prompts

        if prompts.asks(self.program):
            silenced = self._replace(ignore_prompts=True)
            return silenced.attempt(slot).result.verdict is Verdict.AC
        return (
            output.size <= _PROMPT_SEARCH_BYTES
            and self._answer_finder(slot, output, self.answer).accepts()
        )

    def _compare(self, slot: Slot, output: Blob, answer: Blob, start: int = 0) -> Ruling:
        """Judges the output from the offset `start` on."""
        if not self.checkers:
            return built_in.compare(output, answer, self.case.comparison, start, self.case.answer)
        if start:
            output = Blob.filled(output.chunks(start))
        for checker in self.checkers:
            ruling = checker.check(slot, self.given, output, answer, checker.arguments(self.case))
            if ruling.verdict is not Verdict.AC:
                break
        return ruling

    def _interact(
        self, slot: Slot, spec: RunSpec, interactor: "Referee"
    ) -> tuple[RunResult, Ruling, str]:
        """Returns the submission's run, the ruling, and the end of the dialogue.

        When one side fails, the other often fails too, for lack of a partner. So the side that
        ended first decides: a rejection that came before the submission's end is WA, even if the
        submission then crashed. A failure of the interactor itself is always JE.
        """
        from judge.judging.interact import converse

        program, case = self.program, self.case
        answer = self.answer or Blob.of()
        interactor_spec = interactor.prepare(slot.helper, self.given, answer, case.checker_args)
        accepts = (42,) if interactor.protocol == "kattis" else (0, 7)
        has_files = program.copy_files_in(slot.main, self.files)
        run, interactor_run, dialogue = converse(slot, spec, has_files, interactor_spec, accepts)
        if slot.ticket.cancelled:
            raise Cancelled
        ruling = interactor.ruling(interactor_run, slot.helper.folder)
        if ruling.verdict is not Verdict.AC:
            machine.check(slot.helper, interactor_spec, interactor_run)
        if ruling.verdict is Verdict.JE or (
            ruling.verdict is Verdict.WA and interactor_run.ended < run.ended
        ):
            return run, ruling, dialogue
        if failure := rules.failure(run, case.limits, program.language):
            waited = run.stopped is Stop.IDLE and interactor_run.ended > run.ended
            hint = _FLUSH_HINT if waited else ""
            return run, failure._replace(message=failure.message + hint), dialogue
        return run, ruling, dialogue
