"""What the debug build found, for `explain`."""

from collections.abc import Iterator
from typing import Any

from judge.model import CaseResult, Verdict
from judge.report import failure, screen, submission
from judge.report.screen import Line
from judge.workflows.solve.explain.checks import Checked

_OUTCOMES = {
    None: "there is no debug build",
    Verdict.CE: "with LOCAL defined and the checks on, it does not compile",
    Verdict.WA: "its checks find nothing, and the output is wrong there too",
    Verdict.RE: "it crashes too, and gives no line",
    Verdict.JE: "it could not be judged",
}


def lines(checked: Checked, failed: CaseResult, warnings: str) -> Iterator[Line]:
    """`failed` and `warnings` are the normal build's."""
    title = ("Debug build: ", "bold")
    if checked.fault and checked.fault == failed.fault:
        yield [title, "it finds the same fault"]
    elif checked.fault:
        yield from screen.prose([title, checked.fault.text])
        yield from failure.fault(failed._replace(fault=checked.fault, message=checked.fault.text))
    elif checked.verdict in (Verdict.AC, Verdict.WA) and checked.verdict is not failed.verdict:
        suspects = "suspect a variable that is never set, or code under LOCAL"
        yield from screen.prose(
            [title, f"its checks find nothing, yet it is {checked.verdict}; {suspects}"]
        )
    else:
        cut_short = f"its checks found nothing before it ended as {checked.verdict}"
        yield from screen.prose([title, _OUTCOMES.get(checked.verdict, cut_short)])
        if checked.verdict in (None, Verdict.CE, Verdict.JE):
            yield from failure.excerpt(checked.message)
        else:
            for hint in checked.message.split("\n")[1:]:
                yield from screen.prose([hint], indent="  ")
    if warnings := checked.warnings or warnings:
        yield []
        yield from list(submission.warnings(warnings))[:-1]


def as_json(checked: Checked) -> dict[str, Any]:
    return {**checked._asdict(), "fault": checked.fault and checked.fault._asdict()}
