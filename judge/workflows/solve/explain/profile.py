"""Finds the lines of a solution's own source where its time goes.

A sampler rides inside the run, so it needs no rights that the sandbox denies. Each sample is
charged to the innermost line of the solution on the stack, which may be one that called a library.
"""

import re
import struct
import time
from collections import Counter
from typing import NamedTuple

from judge.errors import CompileError
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import MIB, Case, Solution
from judge.sandbox.blob import Blob

_METHODS = {
    "cpython": "sampled",
    "pypy": "sampled, with the JIT off so that lines can be told apart",
    "native": "sampled, optimised as when it is judged",
    "jvm": "sampled by loop, not by line",
}
_STACK = struct.Struct("32P")
_ENOUGH_BYTES = 64 << 10
_LEAST_SAMPLES = 15
_MOST_RUNS = 20
_JVM_SECONDS, _JVM_MEMORY = 1.5, 128 * MIB  # what its sampler may take to start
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
    if language.profiler not in _METHODS or solution.main not in solution.files:
        return Profile([], f"there is no sampler for {language.title}")
    try:
        built = prepared.build(solution, Variant.PROFILE)
    except CompileError:
        return Profile([], "the sampler does not build on this machine")

    limits = case.limits._replace(time=seconds)
    if language.profiler == "jvm":
        limits = limits._replace(time=seconds + _JVM_SECONDS, memory=limits.memory + _JVM_MEMORY)
    records, cut_short = _sample(prepared, built, case._replace(limits=limits), given)
    native = language.profiler == "native"
    lines = _native_lines(prepared, built, records) if native else _named_lines(built, records)
    if sum(map(bool, lines)) < _LEAST_SAMPLES:
        return Profile([], "too few samples fell in its own lines")
    source = (built.folder / built.main).read_bytes().decode(errors="replace").split("\n")
    hottest = Counter(line for line in lines if 0 < line <= len(source)).most_common(_SHOWN)
    hot = [HotLine(line, round(n / len(lines), 3), source[line - 1].strip()) for line, n in hottest]
    method = _METHODS[language.profiler] + (
        f", over its first {max(seconds, 1):.0f} s" if cut_short else ""
    )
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


def _named_lines(built: Executable, records: bytes) -> list[int]:
    """For each sample, its line in the solution, or 0."""
    name = f"{built.folder.name}/{built.main}"
    if built.language.profiler == "jvm":  # it gives no folder
        name = '"' + built.main.rpartition("/")[2]
    own = re.compile(re.escape(name).encode() + rb'", line (\d+)')
    stacks = re.split(rb"(?m)^Stack", records)[1:]
    return [int(found[1]) if (found := own.search(stack)) else 0 for stack in stacks]


def _native_lines(prepared: PreparedProblem, built: Executable, records: bytes) -> list[int]:
    whole = records[: len(records) - len(records) % _STACK.size]
    # A caller's address is that of the instruction after its call.
    stacks = [(top, *(a - 1 for a in callers if a)) for top, *callers in _STACK.iter_unpack(whole)]
    asked = "".join(f"{address:#x}\n" for address in {a for stack in stacks for a in stack})
    reader = built.with_command("addr2line", "-a", "-i", "-s", "-e", "{build}/main")
    said = prepared.run_tool(reader, stdin=Blob.of(asked.encode())).output.content()
    own = re.compile(rb"(?m)^%s:([1-9]\d*)" % re.escape(built.main.rpartition("/")[2].encode()))
    lines = {
        int(entry.split()[0], 16): int(found[1])
        for entry in re.split(rb"(?m)^0x", said)[1:]
        if (found := own.search(entry))
    }
    return [next((lines[address] for address in stack if address in lines), 0) for stack in stacks]
