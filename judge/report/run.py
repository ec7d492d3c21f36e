"""Shows how a run of `judge run` ended."""

from collections.abc import Iterator

from judge.model import CaseResult, Verdict
from judge.names import size_text
from judge.report import failure, screen
from judge.report.screen import Line


def lines(result: CaseResult) -> Iterator[Line]:
    """The last line sums the run up. It never says AC, since nothing checked the output."""
    if result.verdict is Verdict.AC:
        figures = f"{screen.seconds(result.cpu_time)}, {size_text(result.memory)}"
        yield [("Ended", "bold green"), (f"  {figures}", "dim")]
        return
    first, *hints = result.message.split("\n")
    yield from failure.fault(result)
    for hint in hints:
        yield from screen.prose([hint])
    place = f"line {result.fault.line}: " if result.fault and result.fault.line else ""
    yield [screen.verdict(result.verdict), f"  {place}{first}"]
