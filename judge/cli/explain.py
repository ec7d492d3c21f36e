import re
from argparse import ArgumentParser, Namespace
from fractions import Fraction

from judge.cli import options
from judge.formats import units
from judge.model import Program
from judge.report import explanation, screen
from judge.workflows.solve.explain.explain import explain


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_cases(parser)
    options.add_generator(parser)
    text = "the generator's SIZE for the largest real tests"
    parser.add_argument("--size", type=_size, metavar="N", help=text)
    text = "about how long to take (default: %(default)s s)"
    parser.add_argument(
        "--budget", type=options.typed(units.seconds), default=30, metavar="T", help=text
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = options.problem(args)
    with options.judging(args, problem) as (prepared, progress):
        program = Program(args.file, args.language)
        found = explain(prepared, program, args.budget, progress, size=args.size)
    if args.json:
        screen.show_json(explanation.as_json(found))
    else:
        screen.show(explanation.lines(found))
    return options.exit_status([found.verdict])


def _size(text: str) -> int:
    """As a statement writes it: 200000, 200,000 or 2e5."""
    plain = re.sub(r"[,_](?=\d{3}\b)|_", "", text)
    if re.fullmatch(r"\d+(\.\d+)?[eE]\d\d?", plain) and Fraction(plain).denominator == 1:
        plain = str(Fraction(plain))
    return options.count(plain)
