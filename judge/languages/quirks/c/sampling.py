"""The instruments for a native program, each of which is a C file that is linked into it."""

import re
import struct
from pathlib import Path

from judge.languages.sampling import RunTool, Sampler, WorkCounter, total
from judge.languages.table import Language

_STACK = struct.Struct("32P")  # one record of sampler.c
_COUNTED_CALLS = ("memcpy", "memmove", "memset", "memcmp", "memchr", "strlen")  # as in counter.c
_SECONDS_A_BLOCK = 1e-9
_LEAST_UNCOUNTED = 0.005  # CPU time that is no sign of work which the count has missed


class BlockCounter(WorkCounter):
    """Counts the basic blocks that are run. The same input always gives the same count."""

    noise, least_noise = 0.02, 1e-5
    slowdown = 4.0
    shows_growth = False

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        wrapped = ",".join(f"--wrap={call}" for call in _COUNTED_CALLS)
        return _linked(self.language, "counter.c", "-fsanitize-coverage=trace-pc", f"-Wl,{wrapped}")

    def seconds(self, records: bytes, cpu_time: float, startup: float) -> float:
        """The count misses the kernel and most libraries, so a time that it cannot explain wins."""
        beyond_chance = cpu_time - 2 * startup - _LEAST_UNCOUNTED
        return max(total(records) * _SECONDS_A_BLOCK, beyond_chance / self.slowdown)


class NativeSampler(Sampler):
    """`sampler.c` records addresses, and addr2line finds their lines."""

    method = "sampled, optimised as when it is judged"

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        return _linked(self.language, "sampler.c", "-g", "-no-pie")

    def lines(self, records: bytes, build: Path, main: str, run_tool: RunTool) -> list[int]:
        whole = records[: len(records) - len(records) % _STACK.size]
        # A caller's address is that of the instruction after its call.
        stacks = [
            (top, *(address - 1 for address in callers if address))
            for top, *callers in _STACK.iter_unpack(whole)
        ]
        addresses = {address for stack in stacks for address in stack}
        asked = "".join(f"{address:#x}\n" for address in addresses)
        said = run_tool(("addr2line", "-a", "-i", "-s", "-e", "{build}/main"), asked.encode())
        own = re.compile(rb"(?m)^%s:([1-9]\d*)" % re.escape(main.rpartition("/")[2].encode()))
        line_of = {
            int(entry.split()[0], 16): int(found[1])
            for entry in re.split(rb"(?m)^0x", said)[1:]
            if (found := own.search(entry))
        }
        return [next(filter(None, map(line_of.get, stack)), 0) for stack in stacks]


def _linked(language: Language, file: str, *flags: str) -> tuple[Language, dict[str, bytes]]:
    name, source = f"judge-{file}", Path(__file__).with_name(file).read_bytes()
    return language._replace(build=(*language.build, *flags, name), precompile=""), {name: source}
