from argparse import ArgumentParser, Namespace

from judge.cli import loading, options
from judge.report import problem, screen


def configure(parser: ArgumentParser) -> None:
    options.add_optional_id(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    found = loading.load_problem(args.problem, pick=True)
    if args.json:
        screen.show_json({"problem": found.id, "cases": list(map(problem.case_json, found.cases))})
    elif found.cases:
        screen.show(problem.case_listing(found))
    else:
        screen.show([[f"No cases yet. Add one with `judge case add {found.id}`."]])
    return 0
