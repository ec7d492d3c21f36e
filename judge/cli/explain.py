from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.formats import units
from judge.model import Program
from judge.report import explanation, screen
from judge.workflows.solve.explain.explain import explain


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_cases(parser)
    options.add_generator(parser)
    text = "about how long to take (default: %(default)s s)"
    parser.add_argument(
        "--budget", type=options.typed(units.seconds), default=30, metavar="T", help=text
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = options.problem(args)
    with options.judging(args, problem) as (prepared, progress):
        found = explain(prepared, Program(args.file, args.language), args.budget, progress)
    if args.json:
        screen.show_json(explanation.as_json(found))
    else:
        screen.show(explanation.lines(found))
    return options.exit_status([found.report.verdict])
