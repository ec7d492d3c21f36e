import os
import shlex
from argparse import ArgumentParser, Namespace

from judge.authoring.scaffold import new_problem, new_referee
from judge.cli import options
from judge.errors import UsageError
from judge.formats import workspace
from judge.report import problem, screen


def configure(parser: ArgumentParser) -> None:
    text = "a short name, such as two-sum; in submissions/ID/, the flags below need none"
    parser.add_argument("problem", nargs="?", metavar="ID", help=text)
    roles = parser.add_mutually_exclusive_group()
    for role, name in (("checker", "a checker"), ("interactor", "an interactor")):
        text = f"write {name} to edit; the problem may exist already"
        roles.add_argument(f"--{role}", dest="role", action="store_const", const=role, help=text)
    options.add_json(parser)


def run(args: Namespace) -> int:
    name = workspace.current() if args.problem is None and args.role else args.problem
    if name is None:
        raise UsageError("the problem's ID is required, as in `judge new two-sum`")
    new = new_referee(name, args.role) if args.role else new_problem(name)
    if args.json:
        paths = {"spec": new.spec, "folder": new.folder, "solutions": new.solutions}
        screen.show_json({"problem": name, **paths, "program": new.program})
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
