"""Shrinks the input that a solution failed on, by whatever the problem knows of its inputs."""

import contextlib
import itertools
import time
from collections.abc import Callable

from judge.authoring.tools import Refused
from judge.errors import JudgingError
from judge.inputs.description import Description
from judge.judging.events import Progress, Step, silent
from judge.judging.executable import Executable
from judge.sandbox.blob import Blob
from judge.search.oracle import Failure, Oracle
from judge.search.shrink import learning
from judge.search.shrink.outcome import Hindrance, ShrunkFailure
from judge.search.shrink.shrinker import shrink
from judge.search.shrink.state import OutOfTime
from judge.search.sources import Inputs

_EXAMPLE_BYTES = 300_000  # of all the examples that a structure is learnt from
# An input of so few bytes can be read at a glance, so this part of the time is not spent on it.
_SHORT, _SPARED = 40, 0.75


def shrink_failure(
    failure: Failure,
    built: Executable,
    inputs: Inputs,
    oracle: Oracle,
    *,
    seconds: float,
    seed: int = 1,
    size: int = 1,
    guessed: Description | None = None,
    progress: Progress = silent,
) -> ShrunkFailure:
    """Returns the smallest input found on which `built` gets the same verdict as in `failure`.

    A candidate counts only if it is valid and the reference runs cleanly on it. The verdict must
    stay the same, or shrinking could slip from the bug that was found to another.

    Without a description, the generator is asked for examples from `seed` on, with sizes up to
    `size`. The smallest of them that fails is the better start, and all of them show the format.
    That is left out if the caller has `guessed` a description.
    """
    deadline, best = time.monotonic() + seconds, failure

    def still_fails(data: bytes) -> bool:
        nonlocal best
        given = Blob.of(data)
        progress(Step(f"{best.given.size:,} bytes"))
        with contextlib.suppress(Refused, JudgingError):
            inputs.validate(given)
            found = oracle.failure(built, given)
            if found and found.result.verdict is failure.result.verdict:
                best = found
                return True
        return False

    def still_fails_in_time(data: bytes) -> bool:
        if best.given.size <= _SHORT and time.monotonic() > deadline - _SPARED * seconds:
            raise OutOfTime
        return still_fails(data)

    def shrunk_along(description: Description, **options: bool) -> ShrunkFailure:
        data = failure.given.content()
        shrunk = shrink(description, data, still_fails_in_time, deadline, **options)
        hindrance = None if shrunk.finished else Hindrance.OUT_OF_TIME
        return ShrunkFailure(best, failure.given, hindrance)

    if source := inputs.described:
        return shrunk_along(source.description, wide=source.wide)
    if guessed:
        return shrunk_along(guessed, afresh=False, cut_text=inputs.can_validate)

    examples = inputs.generated.examples(seed, size, deadline) if inputs.generated else []
    for data in examples:
        if len(data) >= best.given.size or time.monotonic() > deadline or still_fails(data):
            break
    uncut = best.given
    totals = itertools.accumulate(map(len, examples))
    examples = examples[: sum(total <= _EXAMPLE_BYTES for total in totals)]
    _, hindrance = shrink_undescribed(
        uncut.content(), examples, still_fails, inputs.can_validate, deadline
    )
    return ShrunkFailure(best, uncut, hindrance)


def shrink_undescribed(
    data: bytes,
    examples: list[bytes],
    still_fails: Callable[[bytes], bool],
    has_validator: bool,
    deadline: float,
) -> tuple[bytes, Hindrance | None]:
    """Shrinks an input by the structure that it shares with the examples.

    If `still_fails` asks a validator, the text is then cut in any way that the validator allows,
    and no structure is needed. With neither, the input is left whole, since any cut might break it.
    """
    structure = learning.learn([data, *examples])
    if not structure and has_validator:
        structure = learning.Structure(None)
    structure = structure or learning.learn_with_line_widths([data, *examples])
    if not structure:
        return data, Hindrance.UNKNOWN_FORMAT
    description, to_described, from_described = structure
    smallest, finished = shrink(
        description,
        to_described(data),
        lambda candidate: still_fails(from_described(candidate)),
        deadline,
        cut_text=has_validator,
    )
    return from_described(smallest), None if finished else Hindrance.OUT_OF_TIME
