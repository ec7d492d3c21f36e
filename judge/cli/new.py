import os
import shlex
from argparse import ArgumentParser, Namespace

from judge.authoring.scaffold import new_problem
from judge.cli import options
from judge.report import problem, screen


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("problem", metavar="ID", help="a short name, such as two-sum")
    options.add_json(parser)


def run(args: Namespace) -> int:
    new = new_problem(args.problem)
    if args.json:
        screen.show_json({"problem": args.problem, **new._asdict()})
        return 0
    steps = (
        f"cd {shlex.quote(os.path.relpath(new.folder))}",
        "judge case add --input '2 3' --answer 5",
        "judge submit",
    )
    place = "Your solution starts as" if new.solutions else "Your solution goes in"
    screen.show([["Made ", (os.path.relpath(new.spec), "bold"), f". {place}"]])
    screen.show(problem.started(new.folder, new.solutions))
    screen.show([["Next:"], *screen.block("\n".join(steps))])
    if not new.solutions:
        screen.show([[(problem.TEMPLATE_HINT, "dim")]])
    return 0
