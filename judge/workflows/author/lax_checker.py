"""Notices a checker program that accepts what is plainly wrong.

It is given a few outputs that no solution made. One case may well allow any of them, so only a
checker that accepts one kind on every case is pointed out. The shortest input comes first, and a
sound checker therefore costs one quick run for each kind.
"""

import contextlib
import re
from collections.abc import Callable

from judge.errors import JudgeError, warn
from judge.judging import casefiles
from judge.judging.prepared import PreparedProblem
from judge.model import Case
from judge.sandbox.blob import Blob


def _garbled(answer: bytes) -> bytes:
    """Keeps the answer's layout, so that a checker can read it, and replaces all that it says."""
    return re.sub(rb"[0-9]+", b"987654321", re.sub(rb"[^\s0-9.+-]+", b"wrong", answer))


_WRONG_OUTPUTS: dict[str, Callable[[bytes], bytes]] = {
    "an empty output": lambda answer: b"",
    "an output of wrong numbers and words": _garbled,
}


def point_out_lax_checker(prepared: PreparedProblem) -> None:
    problem = prepared.problem
    if problem.interactor or not problem.checkers:
        return

    def accepts_all(cases: list[Case], spoil: Callable[[bytes], bytes]) -> bool:
        has_tried = False
        for case in cases:
            answer = casefiles.read_answer(case.answer, problem.windows_text)
            if (output := spoil(right := answer.content())).strip() != right.strip():
                given = casefiles.read_input(case.input, problem.windows_text)
                if not prepared.checkers_accept(case, given, Blob.of(output), answer):
                    return False
                has_tried = True
        return has_tried

    with contextlib.suppress(JudgeError, OSError):  # judging will say what is wrong
        cases = sorted(problem.cases, key=lambda case: case.input.stat().st_size)
        for kind, spoil in _WRONG_OUTPUTS.items():
            if accepts_all(cases, spoil):
                text = f"the checker of {problem.id} accepts {kind} on every case with an answer"
                if any(checker.protocol == "function" for checker in problem.checkers):
                    text += "; a function that returns nothing accepts, so return False or assert"
                warn(f"note: {text}")
                return
