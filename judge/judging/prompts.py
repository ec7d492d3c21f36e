"""`prompts: ignore`: what a beginner's program prints to ask for input is not its answer."""

import contextlib
import itertools
import operator
import re
from collections.abc import Callable

from judge.errors import JudgingError
from judge.judging import compare
from judge.judging.executable import Executable
from judge.judging.prompt_rule import MARK, MARKS, PromptRule, Refusal
from judge.judging.rules import Ruling
from judge.languages import quirks
from judge.model import Verdict
from judge.sandbox.blob import Blob

_LAST_ENDING = re.compile(rb"[%s\n](?=[ \t]*\Z)" % MARKS)
_ENDING = re.compile(rb"[%s\n]\s*" % MARKS)
_WINDOW = 4096  # bytes
_COMPARED = 1 << 16  # bytes, to tell where a wrong answer starts
_MOST_GUESSES = 20
_SEARCHED = 1 << 20  # bytes of a source


def silenced(program: Executable) -> Executable:
    """The same build, set to print no prompts if its language allows that."""
    if not (silencer := quirks.of(program.language).without_prompts()):
        return program
    variables, folders = silencer
    env = dict(program.language.env) | variables
    language = program.language._replace(env=tuple(env.items()))
    return program._replace(language=language, readable=(*program.readable, *folders))


def asks(program: Executable) -> bool:
    """Whether it prints a prompt that `silenced` would stop."""
    sources = filter(None, (Blob.left_by_run(program.folder / name) for name in program.sources))
    return quirks.of(program.language).prints_prompts(one.read(0, _SEARCHED) for one in sources)


class AnswerFinder:
    """Judges an output that was rejected as a whole, once more without its prompts.

    Nothing marks where the prompts end, so it tries the likely offsets. A built-in checker accepts
    only as many tokens as the jury's answer has, which leaves a few. A checker program may accept
    any length, so it also gets the text after each of the first prompts. An accepted rest counts
    only if `rule` lets all that comes before it be dropped.
    """

    def __init__(
        self, output: Blob, answer: Blob, rule: PromptRule, check_from: Callable[[int], Ruling]
    ) -> None:
        """`check_from` judges the output from an offset on."""
        self._output, self._answer, self._rule, self._check_from = output, answer, rule, check_from

    def accepts(self) -> bool:
        """Whether the output is right from some offset that leaves the answer's length."""
        return isinstance(self._search(self._starts_by_length()), Ruling)

    def ruling(self, whole: Ruling, any_length: bool) -> Ruling:
        """`whole` is the rejection of the whole output."""
        guesses = self._prompt_ends()[:_MOST_GUESSES] if any_length else []
        found = self._search(self._starts_by_length() + guesses)
        if isinstance(found, Ruling):
            return found
        start = self._likeliest_start()
        ruling = (start and self._try(start)) or whole
        if found and ruling.verdict is Verdict.WA:
            message = (
                f"line {found.line}: '{found.text}' comes before a right answer, "
                f"and is not taken for a prompt, since {found.reason}"
            )
            return ruling._replace(message=message, refused_prompt=True)
        return ruling

    def _search(self, starts: list[int]) -> Ruling | Refusal | None:
        """An AC after prompts, or else the line that alone stands in the way of one."""
        refused = None
        for start in dict.fromkeys(starts):
            if (ruling := self._try(start)) and ruling.verdict is Verdict.AC:
                if not (refusal := self._rule.refusal(self._output.read(0, start))):
                    return ruling
                refused = refused or refusal
        return refused

    def _try(self, start: int) -> Ruling | None:
        """None if a checker program fails, as it may on text that is cut in the wrong place."""
        with contextlib.suppress(JudgingError):
            if (ruling := self._check_from(start)).verdict is not Verdict.JE:
                return ruling
        return None

    def _starts_by_length(self) -> list[int]:
        """Where the answer may start, if it has as many tokens as the jury's."""
        output, wanted = self._output, compare.count_tokens(self._answer)
        if (extra := compare.count_tokens(output) - wanted) < 0:
            return []
        offset, token = compare.token_at(output, extra)
        before = output.read(max(offset - _WINDOW, 0), min(offset, _WINDOW))
        if not wanted:  # without a mark, any line at all would pass for an empty answer
            return [offset] if MARK.fullmatch(before.rstrip()[-1:]) else []
        starts = [offset + mark.end() for mark in MARK.finditer(token or b"")][:_MOST_GUESSES]
        if extra and (ending := _LAST_ENDING.search(before)):
            starts = [offset, offset - len(before) + ending.end(), *starts]
        return starts

    def _prompt_ends(self) -> list[int]:
        """The offsets near the output's start at which a prompt could end, with text after it."""
        ends = (ending.end() for ending in _ENDING.finditer(self._output.read(0, _WINDOW)))
        return [end for end in ends if end < self._output.size]

    def _likeliest_start(self) -> int:
        """Where a wrong answer starts, so that the message names its fault and not the prompt.

        Of the offsets with only prompts before them, it takes the one from which the output agrees
        with the answer for the most tokens. Among equals it takes the one that leaves a length
        nearest to the answer's, and then the last. If nothing but a prompt was printed, that is
        the output's end.
        """
        text, wanted = self._output.read(0, _COMPARED), self._answer.read(0, _COMPARED).split()
        starts = [0, *self._prompt_ends()]
        if len(text) < _WINDOW and MARK.fullmatch(text.rstrip()[-1:]):
            starts.append(len(text))
        while refusal := self._rule.refusal(text[: starts[-1]]):
            starts = [start for start in starts[:-1] if not text[refusal.end : start].strip()]

        def likeness(start: int) -> tuple[int, int, int]:
            got = text[start:].split()
            agreeing = list(itertools.takewhile(bool, map(operator.eq, got, wanted)))
            return len(agreeing), -abs(len(got) - len(wanted)), start

        return max(starts, key=likeness)
