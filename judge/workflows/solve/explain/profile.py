"""Finds the lines of a solution's own source where its time goes.

The language's sampler records the call stack. Each sample is charged to the innermost line of the
solution on that stack, which may be one that called a library.
"""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from judge.errors import CompileError
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.languages import quirks
from judge.model import Case, Solution
from judge.sandbox.blob import Blob
from judge.text import decode

_ENOUGH_BYTES = 64 << 10
_LEAST_SAMPLES = 15
_MOST_RUNS = 20
_SHOWN, _LEAST_SHARE = 5, 0.03


class HotLine(NamedTuple):
    line: int
    share: float
    text: str


class Profile(NamedTuple):
    lines: list[HotLine]
    method: str  # or why there are no lines


def profile(
    prepared: PreparedProblem, solution: Solution, case: Case, given: Blob, seconds: float
) -> Profile:
    language = prepared.languages.named(solution.language)
    sampler = quirks.of(language).sampler()
    if not sampler or solution.main not in solution.files:
        return Profile([], f"there is no sampler for {language.title}")
    try:
        built = prepared.build(solution, Variant.PROFILE)
    except CompileError:
        return Profile([], "the sampler does not build on this machine")

    def run_tool(command: Sequence[str], stdin: bytes) -> bytes:
        tool = built.with_command(*command)
        return prepared.run_tool(tool, stdin=Blob.of(stdin)).output.content()

    limits = case.limits._replace(
        time=seconds + sampler.extra_time, memory=case.limits.memory + sampler.extra_memory
    )
    records, cut_short = _sample(prepared, built, case._replace(limits=limits), given)
    lines = sampler.lines(records, built.folder, built.own_main, run_tool)
    if sum(map(bool, lines)) < _LEAST_SAMPLES:
        return Profile([], "too few samples fell in its own lines")
    source = decode((built.folder / built.own_main).read_bytes()).split("\n")
    hottest = Counter(line for line in lines if 0 < line <= len(source)).most_common(_SHOWN)
    hot = [HotLine(line, round(n / len(lines), 3), source[line - 1].strip()) for line, n in hottest]
    method = sampler.method + (f", over its first {max(seconds, 1):.0f} s" if cut_short else "")
    return Profile([line for line in hot if line.share >= _LEAST_SHARE], method)


def _sample(
    prepared: PreparedProblem, built: Executable, case: Case, given: Blob
) -> tuple[bytes, bool]:
    """The samples of as many runs as it takes, and whether a run had to be stopped."""
    prepared = prepared.using(prepared.problem._replace(time_factors={}))
    records, halfway = b"", time.monotonic() + case.limits.time / 2
    for _ in range(_MOST_RUNS):
        result, _, trace = prepared.run(built, case, given)
        records += trace.content() if trace else b""
        if len(records) > _ENOUGH_BYTES or time.monotonic() > halfway:
            break
    return records, result.stopped
