from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.errors import UsageError
from judge.formats import load, workspace
from judge.report import problem, screen


def configure(parser: ArgumentParser) -> None:
    options.add_json(parser)


def run(args: Namespace) -> int:
    problems, status = [], 0
    for name in workspace.ids(workspace.require()):
        try:
            problems.append(load.load(name))
        except UsageError as error:  # one wrong spec must not hide the others
            screen.say(str(error))
            status = 2
    if args.json:
        screen.show_json({"problems": [problem.as_json(one) for one in problems]})
    else:
        screen.show(problem.listing(problems))
    return status
