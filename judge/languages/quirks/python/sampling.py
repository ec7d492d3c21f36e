"""The instruments for a Python program, each of which is a script that starts it."""

from pathlib import Path

from judge.languages.sampling import RunTool, Sampler, WorkCounter, lines_in_text, total
from judge.languages.table import Language


class Timer(WorkCounter):
    """Leaves out the interpreter's start, which takes longer than a small input and varies more.

    A count of lines would be exact, but blind to `x in items` and to a dict's collisions.
    """

    least_noise = 0.0004

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        return _started_from(self.language, "timer.py")

    def seconds(self, records: bytes, cpu_time: float, startup: float) -> float:
        return total(records) / 1e9 or cpu_time


class CPythonSampler(Sampler):
    method = "sampled"

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        return _started_from(self.language, "sampler.py")

    def lines(self, records: bytes, build: Path, main: str, run_tool: RunTool) -> list[int]:
        return lines_in_text(records, f"{build.name}/{main}")


class PyPySampler(CPythonSampler):
    method = "sampled, with the JIT off so that lines can be told apart"


def _started_from(language: Language, script: str) -> tuple[Language, dict[str, bytes]]:
    name, source = f"judge-{script}", Path(__file__).with_name(script).read_bytes()
    *start, main = language.run
    return language._replace(run=(*start, f"{{build}}/{name}", main)), {name: source}
