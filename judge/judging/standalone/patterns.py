"""Checks an output against an answer whose lines are regular expressions.

Each pattern is searched for from where the last match ended. A search can take exponential time,
and `re` neither has a time limit nor lets other threads run meanwhile. So the searches are made in
a process of their own, which is this file run with `--serve`. It sets a timer of CPU time for each
search, at which the kernel ends it. It first names the line that it is at, so that its parent can
tell which search that was. A pattern that is plain text is first looked for as text, which
needs no timer and no compiling.
"""

from __future__ import annotations

import contextlib
import pickle
import re
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SECONDS = 2.0  # of CPU time, for one search
_MEMORY = 1 << 30  # bytes, for backtracking; the texts get their own share on top
_WIDTH = 80  # characters shown of a pattern or of the output
_SPECIAL = r"\\.^$*+?{}\[\]|()"
_PLAIN = re.compile(rf"(?:[^{_SPECIAL}]|\\[^0-9A-Za-z])*")
# These keep a number from matching within a longer one, as 5 would in 15, -5, 50 and 5.1.
_NUMBER_STARTS, _NUMBER_ENDS = r"(?<![\d.-])", r"(?!\.?\d)"


class Finding(NamedTuple):
    """`verdict` is "AC", "WA", or "bad" for a line of the answer that is no pattern."""

    verdict: str
    message: str = ""
    line: int = 0  # of the answer


def patterns(answer: bytes) -> dict[int, str]:
    """The answer's patterns, by their lines' numbers. A line of white space counts as empty."""
    lines = _text(answer).removeprefix("\ufeff").split("\n")
    return {number: line for number, line in enumerate(lines, 1) if line.strip()}


def escaped(output: bytes) -> bytes:
    """An answer whose patterns match this output's lines as plain text, but for spaces at the end.

    Unlike `re.escape` it leaves spaces alone, since people read and edit these answers. A number at
    either end of a line is bounded.
    """
    text = re.sub(f"[{_SPECIAL}]", r"\\\g<0>", _text(output).removeprefix("\ufeff"))
    lines = (line.rstrip().replace("\r", r"\r") for line in text.split("\n"))
    bounded = (
        _NUMBER_STARTS * line[:1].isdecimal() + line + _NUMBER_ENDS * line[-1:].isdecimal()
        for line in lines
    )
    return "\n".join(bounded).encode("utf-8", "surrogateescape")


def quoted(text: str) -> str:
    shown = text[:_WIDTH].encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    return f"'{shown}{'…' * (len(text) > _WIDTH)}'"


def _text(data: bytes) -> str:
    """A byte that is not UTF-8 matches only itself."""
    return data.decode("utf-8", "surrogateescape").replace("\r\n", "\n")


class Searcher:
    """The process that searches. It serves one thread at a time, and ends when its pipe closes."""

    def __init__(self) -> None:
        command = [sys.executable, "-S", "-I", "-W", "ignore", __file__, "--serve"]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def check(self, output: bytes, answer: bytes) -> Finding:
        """Raises ChildProcessError if anything but its timer ends the process."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        line = 0
        with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
            pickle.dump((output, answer, SECONDS), requests)
            requests.flush()
            while isinstance(reply := pickle.load(replies), int):
                line = reply
            return Finding(*reply)
        if (status := self.close()) != -signal.SIGPROF:
            raise ChildProcessError(f"the search for patterns ended with status {status}")
        return _stopped(line, patterns(answer)[line], f"took more than {SECONDS:g} s")

    def close(self) -> int:
        """Returns the exit status."""
        with contextlib.suppress(BrokenPipeError), self._process:
            self._process.kill()  # a fork of this program may hold its pipe open
        return self._process.wait()


def _stopped(line: int, pattern: str, reason: str) -> Finding:
    search = f"the search for the pattern {quoted(pattern)} (line {line} of the answer)"
    return Finding("WA", f"{search} {reason} on this output, and was stopped", line)


def _serve() -> None:
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    _, most_memory = resource.getrlimit(resource.RLIMIT_AS)

    def send(reply: object) -> None:
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def limit_memory(size: int) -> None:
        with contextlib.suppress(ValueError, OSError):  # a lower limit holds, or there is none
            resource.setrlimit(resource.RLIMIT_AS, (size, most_memory))

    while True:
        try:
            output, answer, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        limit_memory(_MEMORY + 10 * len(output) + 100 * len(answer))
        finding = _search(_text(output), patterns(answer), seconds, send)
        limit_memory(most_memory)
        del output, answer
        send(tuple(finding))


def _search(
    text: str, wanted: dict[int, str], seconds: float, announce: Callable[[int], None]
) -> Finding:
    """All patterns are compiled first, so that a bad one is found whatever the output is."""
    compiled = {}
    for line, pattern in wanted.items():
        try:
            if not _PLAIN.fullmatch(_unbounded(pattern)):
                compiled[line] = re.compile(pattern, re.MULTILINE)
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            return Finding("bad", f"{quoted(pattern)} is no regular expression: {error}", line)
    start = 0
    for line, pattern in wanted.items():
        end = None if line in compiled else _find_as_text(pattern, text, start)
        if end is None:
            announce(line)
            regex = compiled.get(line) or re.compile(pattern)
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                found = regex.search(text, start)
            except MemoryError:
                return _stopped(line, pattern, "took too much memory")
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
            end = found.end() if found else -1
        if end < 0:
            return _not_found(line, pattern, text, start)
        start = end
    return Finding("AC")


def _unbounded(pattern: str) -> str:
    return pattern.removeprefix(_NUMBER_STARTS).removesuffix(_NUMBER_ENDS)


def _find_as_text(pattern: str, text: str, start: int) -> int | None:
    """Returns where a plain pattern's match ends, or -1. None means that only a search can tell."""
    plain = _unbounded(pattern)
    if "\\" in plain:
        plain = re.sub(r"\\(.)", r"\1", plain)
    if (at := text.find(plain, start)) < 0:
        return -1
    end = at + len(plain)
    if pattern.startswith(_NUMBER_STARTS) and not re.compile(_NUMBER_STARTS).match(text, at):
        return None
    if pattern.endswith(_NUMBER_ENDS) and not re.compile(_NUMBER_ENDS).match(text, end):
        return None
    return end


def _not_found(line: int, pattern: str, text: str, start: int) -> Finding:
    message = f"the pattern {quoted(pattern)} (line {line} of the answer) was not found"
    if not text:
        message = f"printed nothing; {message}"
    elif not start:
        message += " anywhere in the output"
    else:
        number = text.count("\n", 0, start - 1) + 1
        before = text[max(start - _WIDTH // 2, 0) : start].rstrip("\n").rpartition("\n")[2]
        message += (
            f" after {quoted(before)} on line {number} of the output, where the last match ended"
        )
    if pattern != pattern.strip():
        message += "; the white space at the pattern's start or end counts"
    return Finding("WA", message, line)


def main() -> int:
    """An output validator. A bad pattern is its own failure."""
    searcher = Searcher()
    found = searcher.check(sys.stdin.buffer.read(), Path(sys.argv[2]).read_bytes())
    searcher.close()
    if found.message:
        Path(sys.argv[3], "judgemessage.txt").write_text(found.message, "utf-8")
    return {"AC": 42, "WA": 43}.get(found.verdict, 1)


if __name__ == "__main__":
    if sys.argv[1:] != ["--serve"]:
        sys.exit(main())
    _serve()
