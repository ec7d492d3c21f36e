"""Samples a Python program, by starting it from `sampler.py`."""

from pathlib import Path

from judge.languages.sampling import RunTool, Sampler, lines_in_text
from judge.languages.table import Language


class CPythonSampler(Sampler):
    method = "sampled"

    def attach(self) -> tuple[Language, dict[str, bytes]]:
        name, source = "judge-sampler.py", Path(__file__).with_name("sampler.py").read_bytes()
        *start, main = self.language.run
        return self.language._replace(run=(*start, f"{{build}}/{name}", main)), {name: source}

    def lines(self, records: bytes, build: Path, main: str, run_tool: RunTool) -> list[int]:
        return lines_in_text(records, f"{build.name}/{main}")


class PyPySampler(CPythonSampler):
    method = "sampled, with the JIT off so that lines can be told apart"
