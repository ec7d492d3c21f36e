"""Calls checker programs and interactors, and reads their results.

A testlib program gets the paths of the input, the output and the answer. It gives its verdict by
its exit status, and its message on standard error. A Kattis program gets the paths of the input,
the answer and a feedback folder, and reads the output from standard input. It exits with 42 to
accept or 43 to reject, and leaves its message and any score in that folder. Any other ending is a
failure of the program itself, which is JE. A function is called by a Kattis program of the judge's
own; see `function_checker`.
"""

import functools
import math
import os
import re
from pathlib import Path
from typing import NamedTuple

from judge.judging import function_checker, machine, rules, untimed
from judge.judging.executable import Executable
from judge.judging.rules import NextPass, Ruling
from judge.model import Case, Limits, Verdict
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec
from judge.text import decode_output

_MESSAGE_BYTES = 4096
ASKS_FOR_GROUP = rb"""\bchecker\s*\.\s*(group|testset)\s*\(|["']--group["']"""
_TESTLIB_POINTS = 7
_TESTLIB_RESULTS = {  # by exit status: how testlib.h starts the line of its result
    0: r"\bok ",
    1: "wrong answer ",
    2: "wrong output format ",
    _TESTLIB_POINTS: r"points [-+]?[\d.]\S*",
    8: "unexpected eof ",
}
_CMS_MESSAGES = {
    "translate:success": "",
    "translate:partial": "partially correct",
    "translate:wrong": "wrong answer",
}
_CMS_WORDS = (
    r"(?i)translate:|(partially )?correct|wrong answer|judge failure|\w+ violation|output is"
)


class Referee(NamedTuple):
    """A built checker or interactor."""

    executable: Executable
    protocol: str
    role: str
    limits: Limits
    feedback: tuple[tuple[str, Blob], ...] = ()  # the files that it left in the pass before

    def arguments(self, case: Case) -> tuple[str, ...]:
        """Returns a checker's arguments. An old testlib.h fails on --group, so it must ask."""
        if self.protocol != "testlib" or not _asks_for_group(self.executable):
            return case.checker_args
        group = ("--group", case.group) if case.group else ()
        return (*case.checker_args, "--testset", "tests", *group)

    def prepare(
        self, sandbox: Sandbox, given: Blob, answer: Blob, args: tuple[str, ...]
    ) -> RunSpec:
        """Writes the files that it reads into the sandbox's folder, and returns its command."""
        self.executable.copy_files_in(sandbox, always=True)
        folder = sandbox.folder
        given.save(folder / "input")
        answer.save(folder / "answer")
        if self.protocol == "cms":
            names = ("input", "answer", "output")
        elif self.protocol != "testlib":
            (folder / "feedback").mkdir()
            for name, file in self.feedback:
                (folder / "feedback" / name).parent.mkdir(parents=True, exist_ok=True)
                file.save(folder / "feedback" / name)
            names = ("input", "answer", "feedback/")
        else:
            names = ("input", "output", "answer")
        first = [function_checker.path(self.executable)] if self.protocol == "function" else []
        paths = (f"{folder}/{name}" for name in names)
        spec = self.executable.spec(self.limits, [*first, *paths, *args])
        return spec._replace(idle=self.limits.time)

    def check(
        self, slot: Slot, given: Blob, output: Blob, answer: Blob, args: tuple[str, ...]
    ) -> Ruling:
        """Runs the checker on an output. Only an acceptance is taken from a warm interpreter."""

        def work(sandbox: Sandbox) -> Ruling:
            return self._check(slot, sandbox, given, output, answer, args)

        return untimed.call(slot, self.executable, self.limits, work, _accepts, cold=slot.helper)

    def _check(
        self,
        slot: Slot,
        sandbox: Sandbox,
        given: Blob,
        output: Blob,
        answer: Blob,
        args: tuple[str, ...],
    ) -> Ruling:
        spec = self.prepare(sandbox, given, answer, args)
        if self.protocol in ("testlib", "cms"):
            output.save(sandbox.folder / "output")
            output = Blob.of()
        result, said = slot.run(sandbox, spec, output, has_files=True)
        ruling = self.ruling(result, sandbox.folder, said.read(0, _MESSAGE_BYTES))
        if ruling.verdict is not Verdict.AC:
            machine.check(sandbox, spec, result)
        return ruling

    def ruling(self, run: RunResult, folder: Path, stdout: bytes = b"") -> Ruling:
        """Reads the result of a run of this program. If the program itself failed, that is JE."""
        said = self.executable.tidy(run.stderr[:_MESSAGE_BYTES] or stdout).strip()
        language = self.executable.language
        try:
            if run.stopped or run.status < 0:
                failure = rules.failure(run, self.limits, language)
                raise ValueError(failure.message if failure else rules.ending(run))
            if self.protocol == "kattis":
                return _kattis(run, said, folder / "feedback")
            if self.protocol == "function":
                return self._function(run, folder / "feedback")
            if run.status and rules.stderr_matches(
                language.crashed, run
            ):  # which may look like a rejection
                raise ValueError("it crashed")
            if self.protocol == "cms":
                return _cms(run, said, stdout)
            if not run.status and _speaks_cms(stdout, said):
                raise ValueError("it answers as a checker for CMS does; write protocol: cms")
            return _testlib(run, said)
        except ValueError as error:
            said = f"It printed:\n{said}" if said and self.protocol == "function" else said
            text = f"the {self.role} {self.executable.name} failed: {error}\n{said}"
            return Ruling(Verdict.JE, text.strip())

    def _function(self, run: RunResult, feedback: Path) -> Ruling:
        """Reads the result of a function. What it printed is no part of a rejection's reason."""

        def read(name: str) -> str:
            file = Blob.left_by_run(feedback / name)
            return self.executable.tidy(file.read(0, _MESSAGE_BYTES)) if file else ""

        if run.status == 42:
            return Ruling(Verdict.AC)
        if run.status == 43 and (reason := read("judgemessage.txt")):
            return Ruling(Verdict.WA, reason)
        raise ValueError(read("judgeerror.txt") or f"it {rules.ending(run)}")


def _accepts(ruling: Ruling) -> bool:
    """Whether the checker accepted in full. Zero points or a partial score does not count."""
    return ruling.verdict is Verdict.AC and ruling.points != 0 and ruling.fraction in (None, 1)


@functools.lru_cache(maxsize=16)
def _asks_for_group(checker: Executable) -> bool:
    source = Blob.left_by_run(checker.folder / checker.main)
    return bool(source and re.search(ASKS_FOR_GROUP, source.content()))


def _testlib(run: RunResult, said: str) -> Ruling:
    """Reads a testlib result: the exit status decides, whatever else is on standard error."""
    printed = decode_output(run.stderr) or said
    # _pc(n) ends with exit status n, so that it would pass for another result.
    if re.search(rf"(?m)^partially correct|partially correct \({run.status}\)", printed):
        raise ValueError("testlib's _pc results are not supported; use quitp")
    if run.status not in _TESTLIB_RESULTS:
        raise ValueError(f"it {rules.ending(run)}")
    result = _result_line(_TESTLIB_RESULTS[run.status], printed)
    if result and result.start():  # a report's summary is the first line of the message
        said = f"{printed[result.start() :].strip()}\n{printed[: result.start()].strip()}"
        said = said[:_MESSAGE_BYTES].strip()
    if run.status == 0:
        return Ruling(Verdict.AC, said)
    if run.status != _TESTLIB_POINTS:
        return Ruling(Verdict.WA, said or "rejected, with no reason given")
    if not result:
        raise ValueError(f"it {rules.ending(run)}, and printed no `points N` on standard error")
    points = _number(result[0].split()[1], least=0)
    return Ruling(Verdict.AC if points else Verdict.WA, said, points)


def _result_line(start: str, printed: str) -> re.Match[str] | None:
    """Finds the last line with this start or, failing that, the last such text within a line."""
    found = [*re.finditer(f"(?m)^{start}", printed)] or [*re.finditer(start, printed)]
    return found[-1] if found else None


def _cms(run: RunResult, said: str, stdout: bytes) -> Ruling:
    """Reads a CMS result: the share of the case's points, as the first line of standard output."""
    if run.status:
        raise ValueError(f"it {rules.ending(run)}, not 0")
    if said.startswith("Judge Failure"):  # how the IOI's testlib.h reports `_fail`
        raise ValueError("it reported a failure of its own")
    share = _number(decode_output(stdout).partition("\n")[0].strip(), 0, 1)
    said = _CMS_MESSAGES.get(said, said) if run.stderr else ""
    if not share:
        return Ruling(Verdict.WA, said or "rejected, with no reason given")
    return Ruling(Verdict.AC, said, fraction=None if share == 1 else share)


def _speaks_cms(stdout: bytes, said: str) -> bool:
    """A checker for CMS always ends with status 0, so as a testlib one it would accept anything."""
    return bool(re.fullmatch(rb"[01](\.\d*)?\s*", stdout) and re.match(_CMS_WORDS, said))


def _kattis(run: RunResult, said: str, feedback: Path) -> Ruling:
    """Reads a Kattis result. Raises ValueError if the program broke the protocol."""

    def read(name: str) -> str:
        file = Blob.left_by_run(feedback / name)
        return decode_output(file.read(0, _MESSAGE_BYTES)).strip() if file else ""

    message = "\n".join(filter(None, map(read, ("judgemessage.txt", "teammessage.txt"))))
    next_input = Blob.left_by_run(feedback / "nextpass.in")
    if next_input and run.status != 42:
        raise ValueError(f"it wrote nextpass.in, and {rules.ending(run)}, not 42")
    if run.status == 43:
        return Ruling(Verdict.WA, message or said or "rejected, with no reason given")
    if run.status != 42:
        detail = "\n".join(filter(None, (message, read("judgeerror.txt"))))
        raise ValueError(f"it {rules.ending(run)}, not 42 or 43\n{detail}".strip())
    if next_input:
        paths = (Path(top, name) for top, _, names in os.walk(feedback) for name in names)
        left = ((f"{path.relative_to(feedback)}", Blob.left_by_run(path)) for path in paths)
        kept = [(name, Blob.filled(f.chunks())) for name, f in left if f and name != "nextpass.in"]
        return Ruling(Verdict.AC, next_pass=NextPass(Blob.filled(next_input.chunks()), tuple(kept)))
    points, fraction = (
        _number(read(name), *bounds) if (feedback / name).exists() else None
        for name, bounds in (("score.txt", ()), ("score_multiplier.txt", (0, 1)))
    )
    if points is not None and fraction is not None:
        raise ValueError("it wrote both score.txt and score_multiplier.txt")
    return Ruling(Verdict.AC, message, points, fraction)


def _number(text: str, least: float = -math.inf, most: float = math.inf) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not (math.isfinite(value) and least <= value <= most):
        raise ValueError(f"{text!r} is not a valid score")
    return value
