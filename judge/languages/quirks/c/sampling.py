"""Samples a native program: `sampler.c` records addresses, and addr2line finds their lines."""

import re
import struct
from pathlib import Path

from judge.languages.sampling import RunTool, Sampler
from judge.languages.table import Language

_STACK = struct.Struct("32P")  # one record of sampler.c


class NativeSampler(Sampler):
    method = "sampled, optimised as when it is judged"

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        name, source = "judge-sampler.c", Path(__file__).with_name("sampler.c").read_bytes()
        build = (*self.language.build, "-g", "-no-pie", name)
        return self.language._replace(build=build, precompile=""), {name: source}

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
