from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.formats import workspace
from judge.judging.engine import Engine
from judge.model import Verdict
from judge.report import screen, verification
from judge.report.live import live
from judge.workflows.verify import Skipped, Verified, check_problem, invalid_inputs, verify_one


def configure(parser: ArgumentParser) -> None:
    text = "ids, or paths of specs, packages or a contest's folder (default: the whole workspace)"
    parser.add_argument("problems", nargs="*", metavar="ID", help=text)
    options.add_limits(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    show = (lambda lines: None) if args.json else screen.show
    outcomes: list[Verified | Skipped] = []
    faults: list[str] = []
    for name in args.problems or workspace.ids(workspace.require()):
        problem = options.problem(args, name)
        check_problem(problem)
        with Engine(problem, args.jobs) as engine:
            with live(not args.json) as progress:
                invalid = invalid_inputs(engine, problem, progress)
            faults += invalid
            show([[(problem.id, "bold")]])
            show(line for fault in invalid for line in screen.block(fault, "red"))
            for expectation in problem.expectations:
                with live(not args.json) as progress:
                    outcomes.append(verify_one(engine, problem, expectation, progress))
                show(verification.row(outcomes[-1], problem))
        show([[]])
    if args.json:
        screen.show_json(verification.as_json(outcomes, faults))
    show([verification.total(outcomes, faults)])
    wrong = [one.report for one in outcomes if isinstance(one, Verified) and one.disagreements]
    return (
        3 if any(report.verdict is Verdict.JE for report in wrong) else int(bool(wrong or faults))
    )
