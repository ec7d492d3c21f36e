"""The instruments for a program on the JVM."""

from pathlib import Path

from judge.languages import quirks
from judge.languages.quirks.java import Java
from judge.languages.sampling import RunTool, Sampler, WorkCounter, lines_in_text
from judge.languages.table import Language
from judge.model import MIB

# A stack can be read only at a safepoint, and a counted loop has none unless it is asked for.
_FLAGS = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseCountedLoopSafepoints",
    "-XX:LoopStripMiningIter=100",
)


class FirstTier(WorkCounter):
    """Times a run without the optimising compiler.

    That compiler takes some tenths of a second, at moments that depend on the input, and then makes
    the program several times as fast. The first tier alone runs at an even speed almost at once.
    """

    slowdown = 1.5
    remark = "timed without the JVM's optimiser, for an even speed"

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        java, *words = self.language.run
        flags = ("-XX:+IgnoreUnrecognizedVMOptions", "-XX:TieredStopAtLevel=1")
        return self.language._replace(run=(java, *flags, *words)), {}

    def seconds(self, records: bytes, cpu_time: float, startup: float) -> float:
        return cpu_time


class JvmSampler(Sampler):
    """Starts the program from `JudgeSampler.java`."""

    method = "sampled by loop, not by line"
    extra_time = 1.5
    extra_memory = 128 * MIB

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        language, sampler = self.language, Path(__file__).with_name("JudgeSampler.java")
        if isinstance(quirks.of(language), Java):
            language, start = language._replace(build=(*language.build, sampler.name)), sampler.stem
        else:  # the build cannot compile it, so `java` does as it starts
            start = f"{{build}}/{sampler.name}"
        java, *words, main = language.run
        run = (java, *_FLAGS, *words, start, main)
        return language._replace(run=run), {sampler.name: sampler.read_bytes()}

    def lines(self, records: bytes, build: Path, main: str, run_tool: RunTool) -> list[int]:
        return lines_in_text(records, '"' + main.rpartition("/")[2])  # the JVM gives no folder
