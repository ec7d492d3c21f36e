"""How checker programs and interactors are called, and what their endings mean."""

import math
from pathlib import Path
from typing import NamedTuple

from judge.judging import machine, rules
from judge.judging.executable import Executable
from judge.judging.rules import Ruling
from judge.model import Limits, Verdict
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec

_MESSAGE_BYTES = 4096


class Referee(NamedTuple):
    """A built checker or interactor."""

    executable: Executable
    protocol: str
    role: str
    limits: Limits

    def prepare(
        self, sandbox: Sandbox, given: Blob, answer: Blob, args: tuple[str, ...]
    ) -> RunSpec:
        self.executable.copy_files_in(sandbox, always=True)
        folder = sandbox.folder
        given.save(folder / "input")
        answer.save(folder / "answer")
        if self.protocol == "kattis":
            (folder / "feedback").mkdir()
            names = ("input", "answer", "feedback/")
        else:
            names = ("input", "output", "answer")
        spec = self.executable.spec(self.limits, [*(f"{folder}/{name}" for name in names), *args])
        return spec._replace(idle=self.limits.time)

    def check(
        self, slot: Slot, given: Blob, output: Blob, answer: Blob, args: tuple[str, ...]
    ) -> Ruling:
        sandbox = slot.helper
        spec = self.prepare(sandbox, given, answer, args)
        if self.protocol == "testlib":
            output.save(sandbox.folder / "output")
            output = Blob.of()
        result, said = slot.run(sandbox, spec, output, has_files=True)
        ruling = self.ruling(result, sandbox.folder, said.read(0, _MESSAGE_BYTES))
        if ruling.verdict is not Verdict.AC:
            machine.check(sandbox, spec, result)
        return ruling

    def ruling(self, run: RunResult, folder: Path, stdout: bytes = b"") -> Ruling:
        said = self.executable.tidy(run.stderr[:_MESSAGE_BYTES] or stdout).strip()
        language = self.executable.language
        try:
            if run.stopped or run.status < 0:
                failure = rules.failure(run, self.limits, language)
                raise ValueError(failure.message if failure else rules.ending(run))
            if self.protocol == "kattis":
                return _kattis(run, said, folder / "feedback")
            if run.status and rules.says(language.crashed, run):  # which may look like a rejection
                raise ValueError("it crashed")
            return _testlib(run, said)
        except ValueError as error:
            text = f"the {self.role} {self.executable.name} failed: {error}\n{said}"
            return Ruling(Verdict.JE, text.strip())


def _testlib(run: RunResult, said: str) -> Ruling:
    if said.startswith("partially correct"):
        raise ValueError("testlib's _pc results are not supported; use quitp")
    if run.status == 0:
        return Ruling(Verdict.AC, said)
    if run.status in (1, 2):
        return Ruling(Verdict.WA, said or "rejected, with no reason given")
    if run.status == 7 and said.startswith("points "):
        points = _number(said.split()[1], math.inf)
        return Ruling(Verdict.AC if points > 0 else Verdict.WA, said, points)
    raise ValueError(f"it {rules.ending(run)}")


def _kattis(run: RunResult, said: str, feedback: Path) -> Ruling:
    def read(name: str) -> str:
        file = Blob.left_by_run(feedback / name)
        return file.read(0, _MESSAGE_BYTES).decode(errors="replace").strip() if file else ""

    message = "\n".join(filter(None, map(read, ("judgemessage.txt", "teammessage.txt"))))
    if run.status == 43:
        return Ruling(Verdict.WA, message or said or "rejected, with no reason given")
    if run.status != 42:
        detail = "\n".join(filter(None, (message, read("judgeerror.txt"))))
        raise ValueError(f"it {rules.ending(run)}, not 42 or 43\n{detail}".strip())
    if (feedback / "nextpass.in").exists():
        raise ValueError("it asks for another pass, which is not supported")
    points, fraction = read("score.txt"), read("score_multiplier.txt")
    return Ruling(
        Verdict.AC,
        message,
        _number(points, math.inf) if points else None,
        _number(fraction, 1) if fraction else None,
    )


def _number(text: str, most: float) -> float:
    if not math.isfinite(value := float(text)) or value > most:
        raise ValueError(f"{text} is not a valid score")
    return value
