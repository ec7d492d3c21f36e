from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.formats import units
from judge.judging.engine import Engine
from judge.model import Program
from judge.report import explanation, screen
from judge.report.live import live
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
    with Engine(problem) as engine, live(not args.json) as progress:
        problem = options.prepared(engine, problem, progress)
        found = explain(engine, problem, Program(args.file, args.language), args.budget, progress)
    if args.json:
        screen.show_json(explanation.as_json(found))
    else:
        screen.show(explanation.lines(found))
    return options.exit_status([found.report.verdict])
