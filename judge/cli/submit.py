from argparse import ArgumentParser, Namespace

from judge import codec
from judge.cli import options
from judge.judging.engine import Engine
from judge.judging.submission import Options, judge_submission
from judge.model import Program
from judge.report import screen, submission
from judge.report.live import live


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_cases(parser)
    parser.add_argument("--all", action="store_true", help="go on after a failing case")
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = options.problem(args)
    program = Program(args.file, args.language)
    with Engine(problem, args.jobs) as engine, live(not args.json) as progress:
        problem = options.prepared(engine, problem, progress)
        report = judge_submission(engine, problem, program, Options(args.all), progress)
    if args.json:
        screen.show_json(codec.encode(report))
    else:
        screen.show(submission.lines(report))
    return options.exit_status([report.verdict])
