from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import loading, options
from judge.report import described, screen
from judge.workflows.solve.describe import describe


def configure(parser: ArgumentParser) -> None:
    options.add_optional_id(parser)
    text = "the statement, as Markdown, TeX, HTML or text (default: the spec's)"
    parser.add_argument("--statement", type=Path, metavar="F", help=text)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem)
    if args.statement:
        problem = problem.with_authoring(statement=args.statement)
    found = describe(problem)
    if args.json:
        screen.show_json(described.as_json(problem, found))
    else:
        screen.show(described.lines(problem, found))
    return 0
