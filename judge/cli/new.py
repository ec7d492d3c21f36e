import os
import shlex
from argparse import ArgumentParser, Namespace

from judge.authoring.scaffold import new_problem, new_referee
from judge.cli import options
from judge.report import problem, screen


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("problem", metavar="ID", help="a short name, such as two-sum")
    roles = parser.add_mutually_exclusive_group()
    for role, name in (("checker", "a checker"), ("interactor", "an interactor")):
        text = f"write {name} to edit; the problem may exist already"
        roles.add_argument(f"--{role}", dest="role", action="store_const", const=role, help=text)
    options.add_json(parser)


def run(args: Namespace) -> int:
    new = new_referee(args.problem, args.role) if args.role else new_problem(args.problem)
    if args.json:
        paths = {"spec": new.spec, "folder": new.folder, "solutions": new.solutions}
        screen.show_json({"problem": args.problem, **paths, "program": new.program})
        return 0
    if new.program:
        named = f", and made it the {args.role} in {os.path.relpath(new.spec)}."
        screen.show([["Wrote ", (os.path.relpath(new.program), "bold"), named]])
        screen.show([["Until you edit it, it accepts only the tokens of a case's answer."]])
    if not new.is_new:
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
