"""Why a case failed."""

from collections.abc import Iterator, Mapping

from judge.model import CaseResult, Difference, Report, Verdict
from judge.names import clipped
from judge.report import screen
from judge.report.screen import Cell, Line

_SHOWN_LINES = 12
_COMPILER_LINES = 40
_COLUMN = 36


def explanation(report: Report) -> Iterator[Line]:
    if case := report.failure:
        yield from case_explanation(case)
        if broken := report.later_error:
            yield from section(
                f"Judging failed on case {broken.name}, so the score may be too low", broken.message
            )
    elif report.verdict is not Verdict.AC:
        yield from excerpt(report.message, _COMPILER_LINES, indent="")


def case_explanation(case: CaseResult) -> Iterator[Line]:
    first, _, rest = case.message.partition("\n")
    yield [(f"Case {case.name}: ", "bold"), first]
    if rest:
        yield from excerpt(rest)
    yield from fault(case)
    if case.difference:
        yield []
        yield from _side_by_side(case.difference)
    if case.input is not None:
        yield from section("Input", case.input)
    yield from aftermath(case)


def fault(case: CaseResult) -> Iterator[Line]:
    """The line at which a run ended. The cause is in the case's message."""
    if (found := case.fault) and found.line:
        yield []
        yield [(f"{found.file}, line {found.line}", "dim")]
        yield from screen.block(clipped(found.source, 300), "red")


def aftermath(case: CaseResult) -> Iterator[Line]:
    if case.dialogue:
        yield from section("End of the dialogue (> submission, < interactor)", case.dialogue)
    if case.stderr.strip():
        lines = case.stderr.strip("\n").split("\n")
        title = "End of standard error" if len(lines) > _SHOWN_LINES else "Standard error"
        yield from section(title, "\n".join(lines[-_SHOWN_LINES:]))


def section(title: str, text: str) -> Iterator[Line]:
    yield []
    yield [(title, "dim")]
    yield from excerpt(text) if text else screen.block("(empty)", "dim")


def excerpt(text: str, most: int = _SHOWN_LINES, indent: str = "  ") -> Iterator[Line]:
    lines = text.rstrip("\n").split("\n")
    shown = (clipped(line, 300) for line in lines[:most])
    yield from screen.block("\n".join(shown), indent=indent)
    if len(lines) > most:
        yield [indent, (f"… and {len(lines) - most:,} more", "dim")]


def _side_by_side(found: Difference) -> Iterator[Line]:
    def cells(lines: Mapping[int, str], number: int, token: str | None, style: str) -> list[Cell]:
        if number not in lines:
            return ["", ("(end)" if style and token is None else "", style)]
        text = lines[number]
        return [
            (f"{number}", "dim"),
            (clipped(text, _COLUMN), style),
        ]

    rows = [screen.heads("", "", "expected", "", "got")]
    for step in range(-2, 3):
        theirs, ours = found.answer_line + step, found.line + step
        if step == 0 or theirs in found.answer or ours in found.output:
            left = cells(found.answer, theirs, found.expected, "" if step else "green")
            right = cells(found.output, ours, found.got, "" if step else "red")
            rows.append(["" if step else ">", *left, *right])
    return screen.table(rows, right=(1, 3))
