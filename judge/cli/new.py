from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.errors import short_path
from judge.report import screen
from judge.workflows.author.scaffold import new_problem


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("problem", metavar="ID", help="a short name, such as two-sum")
    options.add_json(parser)


def run(args: Namespace) -> int:
    spec = new_problem(args.problem)
    if args.json:
        screen.show_json({"problem": args.problem, "spec": spec})
        return 0
    steps = (
        f"judge case add {args.problem} --input '2 3' --answer 5",
        f"judge submit solution.py -p {args.problem}",
    )
    screen.show([["Made ", (short_path(spec), "bold"), ". Next:"], *screen.block("\n".join(steps))])
    return 0
