from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import loading, options
from judge.formats import load
from judge.judging.executor import Executor
from judge.model import Problem, Verdict
from judge.report import screen, verification
from judge.report.live import live
from judge.workflows.author.verify import Verification


def configure(parser: ArgumentParser) -> None:
    text = "problems, sets, packages or a contest's folder (default: the whole workspace)"
    parser.add_argument("problems", nargs="*", metavar="ID", help=text)
    options.add_limits(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    def read(given: str | Path | Problem) -> Problem:
        # A set has already read its problems, and given them their ids.
        problem = given if isinstance(given, Problem) else load.load(given)
        return loading.announce_and_limit(problem, options.limit_flags(args))

    with Executor(args.jobs) as executor, live(not args.json) as progress:
        done = Verification(executor, progress)
        findings = done.run(args.problems, read)
        for lines in verification.blocks(findings):
            if not args.json:
                screen.show(lines)
    if args.json:
        screen.show_json(verification.as_json(done.outcomes, done.faults, done.unreached))
    else:
        screen.show([verification.total(done.outcomes, done.faults)])
    return 3 if Verdict.JE in done.wrong_verdicts else int(bool(done.wrong_verdicts or done.faults))
