"""The shrinker: which passes run, and in what order.

The shrinker holds the smallest failing input that it knows. A *pass* is a method that proposes
candidates, each a little simpler than that input in one particular way, to `ShrinkState.consider`.
A candidate that still fails takes the input's place at once, and the pass carries on from it.
There are two sets of passes. `StructurePasses` know the input's description, so they can take a
node out of a tree and leave a tree. `TextPasses` see only lines and tokens.

Five invariants hold, whichever pass runs.

**The best input always fails.** It changes only in `consider`, and only to a candidate for which
`still_fails` has just returned true. So the shrinker may be stopped at any moment, and a mistake in
a pass can cost time or leave the input larger, but cannot produce an input that does not fail.

**Every step goes down.** A candidate is run only if it comes before the best input in the order of
`state.sort_key`. Only finitely many inputs come before a given one, so shrinking ends, and no two
passes can undo each other's work for ever. A pass therefore need not check that its candidates
are simpler.

**No candidate is run twice.** A run costs a validator, the reference and the solution, which is far
more than building a candidate. Passes overlap freely and are repeated, and `consider` skips
whatever it has seen. This takes `still_fails` to be deterministic: a failure that comes and goes
is merely shrunk less well.

**An invalid input never becomes the best one.** Almost any solution fails on an input that the
statement rules out, so a shrinker that ignored the rules would drift from the real bug to such an
input. The structure passes validate each candidate against the description before it is run. The
text passes cannot, so they run only if the caller says that `still_fails` asks a validator.

**A pass assumes nothing about the input across a success.** A successful candidate may have lost
lines or values besides the one that the pass aimed at. Passes keep positions, never values, and
check each position against the current input before they use it.

The result is a local minimum: no pass can improve it. It need not be the smallest failing input.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

from judge.inputs.description import Description
from judge.search.shrink.state import OutOfTime, ShrinkState
from judge.search.shrink.structure_passes import StructurePasses
from judge.search.shrink.text_passes import TextPasses


class Shrunk(NamedTuple):
    data: bytes
    finished: bool  # False if the deadline came first


def shrink(
    description: Description | None,
    data: bytes,
    still_fails: Callable[[bytes], bool],
    deadline: float,
    afresh: bool = True,
    *,
    wide: bool = True,
    cut_text: bool = False,
) -> Shrunk:
    """Shrinks `data`, which fails and meets the description, until the monotonic `deadline`.

    With `afresh`, new random inputs of smaller sizes are tried too. They hold large values only if
    `wide`. With `cut_text`, the text passes run last, and may leave the description behind: give it
    only if `still_fails` rejects invalid inputs by itself.
    """
    state = ShrinkState(data, still_fails, deadline)
    try:
        if description:
            _shrink_structure(state, StructurePasses(state, description), afresh, wide)
        if cut_text:
            _shrink_text(state, TextPasses(state))
    except OutOfTime:
        return Shrunk(state.best, finished=False)
    return Shrunk(state.best, finished=True)


def _shrink_structure(
    state: ShrinkState, passes: StructurePasses, afresh: bool, wide: bool
) -> None:
    """Cuts come first, since every value that they remove is one fewer to lower.

    Fresh inputs get at most a third of the time that is left, so that the values get their turn.
    """
    cuts = (passes.cut_counted_items, passes.cut_letters)
    state.repeat_until_stable(*cuts)
    until = (2 * time.monotonic() + state.deadline) / 3
    while afresh and passes.try_fresh_inputs(wide, until):
        state.repeat_until_stable(*cuts)
    state.repeat_until_stable(
        passes.lower_whole_variables, passes.lower_equal_values, passes.lower_each_value, *cuts
    )


def _shrink_text(state: ShrinkState, passes: TextPasses) -> None:
    cuts = (passes.cut_lines, passes.cut_tokens, passes.cut_letters)
    state.repeat_until_stable(*cuts)
    state.repeat_until_stable(passes.lower_labels, passes.lower_each_number, *cuts)
