"""Shows why a case failed: the message, the line of a crash, the difference and the streams."""

from collections.abc import Iterator, Mapping

from judge.errors import short_path
from judge.model import CaseResult, Difference, FailedTest, Problem, Report, Verdict
from judge.names import clipped, size_text
from judge.report import screen
from judge.report.screen import Cell, Line

_SHOWN_LINES = 12
_COMPILER_LINES = 40
_COLUMN = 30
_ALL = 1 << 20  # lines


def explanation(
    report: Report, problem: Problem | None = None, verbose: bool = False
) -> Iterator[Line]:
    if case := report.failure:
        yield from case_explanation(case, problem, verbose)
        if broken := report.later_error:
            yield from section(
                f"Judging failed on case {broken.name}, so the score may be too low", broken.message
            )
    elif report.verdict is not Verdict.AC:
        yield from excerpt(report.message, _COMPILER_LINES, indent="")


def case_explanation(
    case: CaseResult, problem: Problem | None = None, verbose: bool = False
) -> Iterator[Line]:
    """Explains one case. Given its `problem`, it names the file of an input too long to show."""
    first, _, rest = case.message.partition("\n")
    yield from screen.prose([(f"Case {case.name}: ", "bold"), first or case.verdict])
    for line in excerpt(rest, indent="") if rest else ():
        yield from screen.prose(line, indent="  ")
    yield from fault(case)
    # A test's own answer and output show the difference, unless they are too long.
    if case.difference and not (case.test and is_short(case.test)):
        yield []
        yield from _side_by_side(case.difference)
    if case.test:
        yield from _test(case, case.test, problem)
    elif case.verdict is not Verdict.AC:
        yield from _input(case, problem)
    if verbose or not (case.difference or case.test):
        yield from _output(case, verbose)
    yield from aftermath(case, verbose)


def hints(report: Report) -> Iterator[Line]:
    """Shows the hints of all the cases that failed."""
    for text, cases in report.hints.items():
        yield from ([], [(hint_title(cases), "bold")])
        for line in screen.block(text, indent=""):
            yield from screen.prose(line, indent="  ")


def hint_title(cases: list[str]) -> str:
    others = f" and {len(cases) - 1:,} more" if cases[1:] else ""
    return f"Hint for case {cases[0]}{others}"


def about_test(case: CaseResult, test: FailedTest) -> str:
    """Says which test of the case fails first, for a terminal or a page."""
    text = f"Test {test.number} of {test.total} is the first that fails."
    if test.verdict is not case.verdict:
        text += " Its output is wrong; the crash comes in a later test."
    if test.passes_alone:
        text += " It passes alone, so look for state that is not cleared between tests."
    if test.may_be_a_row:
        text += " That holds only if no line's answer depends on the other lines."
    return text


def _test(case: CaseResult, test: FailedTest, problem: Problem | None) -> Iterator[Line]:
    yield []
    yield from screen.prose([(about_test(case, test), "bold")])
    yield from section("Input, with only that test", test.input)
    if test.verdict is Verdict.WA:
        yield from section("Its answer", test.answer)
    if test.verdict is Verdict.WA or test.output:
        yield from section("Its output", test.output)
    for known in problem.cases if problem else ():
        if known.name == case.name:
            yield []
            yield [(f"It starts on line {test.line} of ", "dim"), short_path(known.input)]


def is_short(test: FailedTest) -> bool:
    """Whether its answer and output can be compared at a glance."""
    texts = [text.splitlines() for text in (test.answer, test.output)]
    return all(
        len(lines) <= _SHOWN_LINES and all(len(line) <= 80 for line in lines) for lines in texts
    )


def _input(case: CaseResult, problem: Problem | None) -> Iterator[Line]:
    if case.input is not None:
        yield from section("Input", case.input)
    is_whole = case.input is not None and case.input.rstrip("\n").count("\n") < _SHOWN_LINES
    for known in problem.cases if problem and not is_whole else ():
        if known.name == case.name:
            yield from [] if case.input else [[]]
            yield [("The input is in ", "dim"), short_path(known.input)]


def _output(case: CaseResult, verbose: bool) -> Iterator[Line]:
    if case.stdout is None or not (case.stdout or verbose):
        return
    is_cut = case.stdout_size > len(case.stdout.encode())
    if is_cut:
        title = f"Start of {size_text(case.stdout_size)} of output"
        yield from section(title, case.stdout, _ALL if verbose else _SHOWN_LINES)
    elif verbose or case.verdict is Verdict.WA:
        yield from section("Output", case.stdout, _ALL if verbose else _SHOWN_LINES)
    else:
        yield from _end("Output", case.stdout)


def _end(title: str, text: str) -> Iterator[Line]:
    lines = text.strip("\n").split("\n")
    title = f"End of {title.lower()}" if len(lines) > _SHOWN_LINES else title
    return section(title, "\n".join(lines[-_SHOWN_LINES:]))


def fault(case: CaseResult) -> Iterator[Line]:
    """Shows the line at which a run ended, and the cause unless the case's message has it."""
    if not (found := case.fault):
        return
    place = f"{found.file}, line {found.line}" if found.line else ""
    cause = "" if found.text in case.message else found.text
    if place or cause:
        yield []
        yield from screen.prose([(place, "bold"), ": " if place and cause else "", cause])
    if found.source:
        yield from screen.block(found.source, "red")


def aftermath(case: CaseResult, verbose: bool = False) -> Iterator[Line]:
    """Shows the end of the dialogue with an interactor, and of standard error."""
    if case.dialogue:
        yield from section("End of the dialogue (> submission, < interactor)", case.dialogue)
    if case.stderr.strip() and verbose:
        yield from section("Standard error", case.stderr, _ALL)
    elif case.stderr.strip():
        yield from _end("Standard error", case.stderr)


def section(title: str, text: str, most: int = _SHOWN_LINES) -> Iterator[Line]:
    """Shows a title, and under it the first lines of a text."""
    yield []
    yield [(title, "dim")]
    yield from excerpt(text, most) if text else screen.block("(empty)", "dim")


def excerpt(text: str, most: int = _SHOWN_LINES, indent: str = "  ") -> Iterator[Line]:
    """Shows the first lines of a text, and says how many more there are."""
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
