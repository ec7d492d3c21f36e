from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from judge.cli import options
from judge.errors import Unsupported, UsageError
from judge.formats import load, workspace
from judge.judging.engine import Engine
from judge.model import Problem, Verdict
from judge.report import screen, verification
from judge.report.live import live
from judge.report.screen import Line
from judge.workflows.author.prepare import derive, with_tests
from judge.workflows.author.verify import (
    Skipped,
    Verified,
    check_problem,
    invalid_inputs,
    verify_one,
)


def configure(parser: ArgumentParser) -> None:
    text = "ids, or paths of specs, packages or a contest's folder (default: the whole workspace)"
    parser.add_argument("problems", nargs="*", metavar="ID", help=text)
    options.add_limits(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    given = args.problems or workspace.ids(workspace.require())
    names = [one for name in given for one in load.expand(name)]
    outcomes: list[Verified | Skipped] = []
    faults: list[str] = []
    for name in names:
        try:
            _verify(args, options.problem(args, name), outcomes, faults)
        except UsageError as error:
            if len(names) == 1 or not isinstance(name, Path):
                raise
            # One package must not hold up the rest of its contest.
            if lacking := isinstance(error, Unsupported):
                outcomes.append(Skipped(name.name, "", None, str(error)))
            else:
                faults.append(str(error))
            mark = ("  skip  ", "yellow") if lacking else ("  FAIL  ", "bold red")
            _show(args, [[(name.name, "bold")], [mark, str(error)], []])
    if args.json:
        screen.show_json(verification.as_json(outcomes, faults))
    _show(args, [verification.total(outcomes, faults)])
    wrong = [one.report for one in outcomes if isinstance(one, Verified) and one.disagreements]
    return (
        3 if any(report.verdict is Verdict.JE for report in wrong) else int(bool(wrong or faults))
    )


def _verify(
    args: Namespace, problem: Problem, outcomes: list[Verified | Skipped], faults: list[str]
) -> None:
    check_problem(problem)
    derived = bool(problem.timing)
    with Engine(problem, args.jobs) as engine:
        with live(not args.json) as progress:
            problem = with_tests(engine, problem, progress)
            invalid = invalid_inputs(engine, problem, progress)
            problem, done = derive(engine, problem, progress)
        faults += invalid
        origin = f" (time limit {problem.limits.time:g} s, from the jury's solutions)" * derived
        _show(args, [[(problem.id, "bold"), (origin, "dim")]])
        _show(args, (line for fault in invalid for line in screen.block(fault, "red")))
        for expectation in problem.authoring.expectations:
            with live(not args.json) as progress:
                outcome = done.get(expectation) or verify_one(
                    engine, problem, expectation, progress
                )
            outcomes.append(outcome)
            _show(args, verification.row(outcome, problem))
    _show(args, [[]])


def _show(args: Namespace, lines: Iterable[Line]) -> None:
    if not args.json:
        screen.show(lines)
