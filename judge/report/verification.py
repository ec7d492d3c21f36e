"""Shows what `verify` found."""

from collections.abc import Iterable, Iterator
from typing import Any

from judge.authoring.expectations import either
from judge.authoring.solutions import Skipped, Verified
from judge.inputs.unreached import Unreached
from judge.judging.score_checks import unpaid_failures
from judge.model import Problem, Verdict, codec
from judge.names import count_text
from judge.report import bounds, failure, screen, submission
from judge.report.screen import Cell, Line
from judge.workflows.author.verify import Begun, Ended, Finding, Unusable


def blocks(findings: Iterable[Finding]) -> Iterator[list[Line]]:
    """Yields the lines for each finding as it comes, so that they can be shown at once."""
    problem = None
    for found in findings:
        if isinstance(found, Begun):
            problem, time = found.problem, found.problem.limits.time
            origin = f" (time limit {time:g} s, from the jury's solutions)" if found.derived else ""
            faults = (line for fault in found.faults for line in screen.block(fault, "red"))
            yield [[(problem.id, "bold"), (origin, "dim")], *faults]
        elif isinstance(found, Unusable):
            mark = ("  skip  ", "yellow") if found.unsupported else ("  FAIL  ", "bold red")
            yield [[(found.name, "bold")], [mark, found.reason], []]
        elif isinstance(found, Ended):
            ending = _grid(found) if found.outcomes else _no_solutions(found.problem)
            yield [*ending, *bounds.lines(found.unreached), []]
        elif problem:
            yield list(_row(found, problem))


def _no_solutions(problem: Problem) -> Iterator[Line]:
    folder = f"submissions/{problem.id}/" if problem.authoring.case_folder else "the package"
    yield [(f"  no solutions to judge; put one in {folder}", "yellow")]


def _grid(ended: Ended) -> Iterator[Line]:
    """Tabulates solutions against subtasks: the top groups, or those of a package's `secret`."""
    every = [g for g in ended.problem.root.groups() if g.name not in ("sample", "secret")]
    groups = [g for g in every if not any(g in outer.groups() for outer in every)]
    judged = [outcome for outcome in ended.outcomes if isinstance(outcome, Verified)]
    if len(groups) < 2 or not judged:
        return
    titles = [group.name.removeprefix("secret/") for group in groups]
    rows = [screen.heads("", "", *titles, "score" if ended.problem.scored else "")]
    for expectation, report, _ in judged:
        got, expected = {g.name: g.verdict for g in report.groups}, dict(expectation.groups)
        cells: list[Cell] = []
        for group in groups:
            verdict, wanted = got.get(group.name), expected.get(group.name)
            shown = screen.verdict(verdict) if verdict else ("-", "dim")
            wrong = f" (not {either(wanted)})" if wanted and verdict not in wanted else ""
            cells.append([shown, (wrong, "red")])
        rows.append([report.submission, report.language, *cells, submission.score(report)])
    yield []
    yield from screen.table(rows, right=(len(groups) + 2,))


def _row(outcome: Verified | Skipped, problem: Problem) -> Iterator[Line]:
    width = max(
        (len(expectation.name) for expectation in problem.authoring.expectations), default=0
    )
    if isinstance(outcome, Skipped):
        name = f"  {outcome.submission:{width}}  {outcome.language or '':8}"
        yield [("  skip", "yellow"), name, (outcome.reason, "dim")]
        return
    report = outcome.report
    verdict, style = screen.verdict(report.verdict)
    yield [
        ("  FAIL", "bold red") if outcome.disagreements else ("  ok  ", "green"),
        f"  {report.submission:{width}}  {report.language:7} ",
        (f"{verdict:3}", style),
        "  " + submission.summary(report, before_case="caught by"),
    ]
    notes: list[Line] = [[(fault, "red")] for fault in outcome.disagreements]
    if outcome.uncaught:
        notes.append([("no case catches this wrong solution; `judge stress` may find one", "red")])
    elif outcome.disagreements:
        notes += failure.explanation(report)
    if not outcome.disagreements and (unpaid := unpaid_failures(problem.root, report)):
        notes.append([(unpaid, "yellow")])
    if report.close_call:
        notes.append([submission.close_call(report.close_call)])
    yield from (["        ", *note] for note in notes)


def total(outcomes: list[Verified | Skipped], faults: list[str]) -> Line:
    judged = [outcome for outcome in outcomes if isinstance(outcome, Verified)]
    wrong = sum(bool(outcome.disagreements) for outcome in judged)
    parts = [f"{len(judged) - wrong} of {count_text(len(judged), 'run')} as expected"]
    if skipped := len(outcomes) - len(judged):
        parts.append(f"{skipped} skipped")
    if faults:
        parts.append(count_text(len(faults), "other fault"))
    return [
        ("FAIL", "bold red") if wrong or faults else ("OK", "bold green"),
        "  ",
        ", ".join(parts),
    ]


def as_json(
    outcomes: list[Verified | Skipped], faults: list[str], unreached: list[tuple[str, Unreached]]
) -> dict[str, Any]:
    results = [_result(outcome) for outcome in outcomes if isinstance(outcome, Verified)]
    return {
        "ok": not faults and all(result["ok"] for result in results),
        "results": results,
        "skipped": [outcome._asdict() for outcome in outcomes if isinstance(outcome, Skipped)],
        "faults": faults,
        "unreached": [bounds.as_json(problem, one) for problem, one in unreached],
    }


def _result(outcome: Verified) -> dict[str, Any]:
    report = outcome.report
    return codec.encode(report) | {
        "expected": sorted(outcome.expectation.verdicts, key=list(Verdict).index),
        "ok": not outcome.disagreements,
        "disagreements": outcome.disagreements,
        "caught_by": report.failure and report.failure.name,
        "uncaught": outcome.uncaught,
    }
