"""Under `prompts: ignore`, decides which lines before an answer may be dropped as prompts.

A wrong program often prints too much: a prime lister that starts at 0, or one that says both YES
and NO. So a line that looks like part of a result is never a prompt. That is a line of numbers
alone, or a line of one of the problem's answers, whatever its numbers are. The same goes for what
follows a line's last `:`, `?`, `=` or `>`, unless that only repeats the input. A line of an answer
may hold such a mark itself, as `Result: odd` does, so it is looked for after the earlier marks too.
"""

import collections
import functools
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.judging import casefiles
from judge.model import Case, Problem
from judge.names import clipped
from judge.sandbox.blob import Blob

MARKS = b":?=>"  # a prompt ends in one of these, or in a line break
MARK = re.compile(b"[%s]" % MARKS)
_MOST_MARKS = 20  # a line of an answer is looked for after this many of a line's last marks
_NUMBER = rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_ANY_NUMBER = b"\0"
_SEPARATORS = bytes.maketrans(b",;", b"  ")
_SHOWN = 60  # characters of a line

_Words = tuple[bytes | float, ...]


class Refusal(NamedTuple):
    """A line before the answer that cannot be dropped."""

    line: int
    end: int  # the offset up to which the text is still a prompt
    text: str
    reason: str


class AnswerLines:
    """The lines of a problem's answers. They are read when they are first needed.

    A sample is held against the samples' answers only. Its verdict and message are shown to
    outsiders, who could otherwise print a guess and learn whether a secret answer holds it.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def known_to(self, case: Case) -> frozenset[bytes]:
        return self._of_samples if case.sample else self._of_all

    @functools.cached_property
    def _of_samples(self) -> frozenset[bytes]:
        return self._read(case for case in self._problem.cases if case.sample)

    @functools.cached_property
    def _of_all(self) -> frozenset[bytes]:
        return self._read(self._problem.cases)

    def _read(self, cases: Iterable[Case]) -> frozenset[bytes]:
        windows_text = self._problem.windows_text
        answers = (casefiles.read_answer(case.answer, windows_text) for case in cases)
        return frozenset(form for answer in answers for form in _forms(answer))


class PromptRule:
    """Applies the rule to the output of one case."""

    def __init__(self, case: Case, given: Blob, answer: Blob, lines: AnswerLines) -> None:
        self._case, self._given, self._answer, self._lines = case, given, answer, lines

    def refusal(self, before: bytes) -> Refusal | None:
        """Finds the first line of this text that is not a prompt. None: all may be dropped."""
        echoes: list[_Words] = []
        partial_echo: Refusal | None = None
        offset = 0
        for number, line in enumerate(io.BytesIO(before), 1):
            after_mark = max(map(line.rfind, MARKS)) + 1
            if reason := self._why_no_prompt(line):
                earlier = self._unless_input(partial_echo, echoes)
                return earlier or _refusal(number, offset, line, reason)
            if result := self._result_after_prompt(line):
                start, reason = result
                echoes.append(words := _words(line[after_mark:]))
                if not partial_echo and words not in self._input_lines:
                    partial_echo = _refusal(number, offset + start, line[start:], reason)
            offset += len(line)
        return self._unless_input(partial_echo, echoes)

    def _result_after_prompt(self, line: bytes) -> tuple[int, str] | None:
        """Finds the first mark after which the line is not a prompt, and gives the reason."""
        for mark in collections.deque(MARK.finditer(line), _MOST_MARKS):
            if reason := self._why_no_prompt(line[mark.end() :]):
                return mark.end(), reason
        return None

    def _unless_input(self, refusal: Refusal | None, echoes: list[_Words]) -> Refusal | None:
        """Lifts a refusal if the echoes add up to the whole input, as `a=2` and `b=3` do."""
        if refusal and tuple(word for echo in echoes for word in echo) == self._input:
            return None
        return refusal

    def _why_no_prompt(self, text: bytes) -> str:
        if not (form := _form(text)):
            return ""
        if set(form.translate(_SEPARATORS)) - set(b" ") == set(_ANY_NUMBER):
            return "it holds only numbers"
        if (form.lower() if self._case.comparison.ignore_case else form) in self._answer_lines:
            return "it is like a line of an answer"
        return ""

    @functools.cached_property
    def _answer_lines(self) -> frozenset[bytes]:
        forms = self._lines.known_to(self._case).union(_forms(self._answer))
        return frozenset(map(bytes.lower, forms)) if self._case.comparison.ignore_case else forms

    @functools.cached_property
    def _input(self) -> _Words:
        return _words(self._given.content())

    @functools.cached_property
    def _input_lines(self) -> set[_Words]:
        return {self._input, *map(_words, self._given.content().splitlines())}


def _refusal(line: int, end: int, text: bytes, reason: str) -> Refusal:
    shown = text.strip().decode(errors="backslashreplace")
    return Refusal(line, end, clipped(shown, _SHOWN), reason)


def _form(line: bytes) -> bytes:
    """Evens out a line's spacing and hides its numbers, so `0 is prime` is like `2 is prime`."""
    return re.sub(_NUMBER, _ANY_NUMBER, b" ".join(line.split()))


def _forms(answer: Blob) -> Iterator[bytes]:
    return map(_form, io.BytesIO(answer.content()))


def _words(text: bytes) -> _Words:
    """Splits text into words. A number is taken by its value, since C echoes 2 as 2.000000."""
    words = text.translate(_SEPARATORS).split()
    return tuple(float(word) if re.fullmatch(_NUMBER, word) else word for word in words)
