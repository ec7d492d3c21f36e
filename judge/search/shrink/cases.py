"""Shrinks the input of a case that a solution fails."""

import time

from judge.authoring.tools import Refused, TooSlow
from judge.errors import JudgingError
from judge.inputs.inference.guess import from_samples
from judge.judging.events import Progress, Step
from judge.judging.executable import Executable
from judge.sandbox.blob import Blob
from judge.search.oracle import Failure, Oracle
from judge.search.shrink.excerpts import find_failing_excerpt
from judge.search.shrink.failures import shrink_failure
from judge.search.shrink.outcome import Hindrance, ShrunkFailure
from judge.search.sources import Inputs

_SHORT = 1000  # bytes; the shrinker needs no head start on such an input
_SHARE_OF_TIME = 0.25  # for the excerpts, if the shrinker could do without one


def shrink_case(
    failure: Failure,
    built: Executable,
    inputs: Inputs,
    oracle: Oracle,
    *,
    answers_whole: bool,
    seconds: float,
    progress: Progress,
) -> ShrunkFailure:
    """Looks for an excerpt that fails, and shrinks that.

    `answers_whole` says whether the oracle can judge the whole input. If it cannot, and no excerpt
    fails, the case is left as it is. With no description, one is guessed from the case itself and
    the samples.
    """
    started, data, best = time.monotonic(), failure.given.content(), failure
    guessed = None
    if not inputs.described and (guess := from_samples([data, *inputs.cases.examples()])):
        guessed = guess.description
    description = inputs.described.description if inputs.described else guessed

    def fails(excerpt: bytes) -> bool:
        nonlocal best
        progress(Step(f"a part of {len(excerpt):,} bytes"))
        given = Blob.of(excerpt)
        try:
            inputs.run_validators(given)
            found = oracle.failure(built, given, warm=True)
        except TooSlow:
            raise
        except (Refused, JudgingError):
            return False
        if found and found.result.verdict is failure.result.verdict:
            best = found
        return best is found

    if description and (len(data) > _SHORT or not answers_whole):
        deadline = started + seconds * (_SHARE_OF_TIME if answers_whole else 1)
        find_failing_excerpt(description, data, _suspected(failure), fails, deadline)
    if best is failure and not answers_whole:
        hindrance = Hindrance.SLOW_REFERENCE if description else Hindrance.UNKNOWN_FORMAT
        return ShrunkFailure(failure, failure.given, hindrance)
    return shrink_failure(
        best, built, inputs, oracle, seconds=seconds, guessed=guessed, progress=progress
    )


def _suspected(failure: Failure) -> float:
    """Where in the input the fault may lie, as a share: as far on as the first wrong line is."""
    if not (difference := failure.result.difference):
        return 0
    lines = failure.answer.content().rstrip().count(b"\n") + 1
    return (difference.answer_line - 0.5) / lines if lines > 1 else 0
