"""Runs of a problem's own programs: validators, generators and graders."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from judge.errors import CompileError, JudgeError, JudgingError, UsageError
from judge.judging import machine, rules
from judge.judging.executable import Executable
from judge.judging.scoring import Mark
from judge.model import GivenFile, Group, Limits, Program, Verdict
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot

Role = Literal["checker", "interactor", "validator", "generator", "reference", "grader", "probe"]

_STDERR_BYTES = 1000
_KATTIS_NAMES = {Verdict.RE: "RTE", Verdict.MLE: "RTE", Verdict.OLE: "WA"}


class ToolRun(NamedTuple):
    """How a tool's run went. The caller decides what its exit status means."""

    name: str
    status: int
    output: Blob
    stderr: str  # only its last lines
    ending: str  # how it ended, in words


def run(
    slot: Slot,
    sandbox: Sandbox,
    built: Executable,
    limits: Limits,
    args: Iterable[str],
    stdin: Blob,
    files: tuple[GivenFile, ...],
    output_file: str | None,
) -> ToolRun:
    """Runs a tool once. Raises JudgingError if it failed because of the machine."""
    spec = built.spec(limits, args)
    result, output = slot.run(sandbox, spec, stdin, built.copy_files_in(sandbox, files))
    status, failure = result.status, rules.failure(result, limits, built.language)
    ending = failure.message if failure else rules.ending(result)
    if output_file and (written := Blob.left_by_run(sandbox.folder / output_file)):
        output = written
    elif output_file and not status:
        status, ending = 1, f"wrote no {output_file}"
    if status not in (0, 42):
        machine.check(sandbox, spec, result)
    return ToolRun(built.name, status, output, built.tidy(result.stderr[-_STDERR_BYTES:]), ending)


def build_error(program: Program, role: Role, error: CompileError) -> JudgeError:
    """Returns the error to raise for a tool that does not compile."""
    if "testlib.h: No such file" in str(error) or "testlib.h' file" in str(error):
        text = f"needs testlib.h; put it beside the {role}, in {program.path.parent}"
        return UsageError(text, program.path)
    return JudgingError(f"the {role} {program.path.name} does not compile:\n{error}")


def grader_input(marks: list[Mark]) -> Blob:
    """Writes a Kattis grader's input: the verdict and score of each member of the group."""
    lines = (f"{_KATTIS_NAMES.get(verdict, verdict)} {score}\n" for verdict, score in marks)
    return Blob.of("".join(lines).encode())


def grader_mark(run: ToolRun, group: Group) -> Mark:
    """Reads the verdict and the score that a Kattis grader printed."""
    try:
        word, figure = run.output.read(0, 200).decode().split()
        verdict, score = Verdict(word.replace("RTE", "RE")), float(figure)
        if run.status or not math.isfinite(score):
            raise ValueError
    except ValueError:
        raise JudgingError(f"the grader {run.name} failed on {group.name}:\n{run.stderr}") from None
    return verdict, score if verdict is Verdict.AC else 0
