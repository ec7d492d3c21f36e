from argparse import ArgumentParser, Namespace

from judge.cli import loading, options
from judge.report import problem, screen


def configure(parser: ArgumentParser) -> None:
    options.add_optional_id(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    found = loading.load_problem(args.problem, pick=True)
    if args.json:
        texts = {"statement": problem.statement(found), "samples": problem.samples(found)}
        screen.show_json(problem.as_json(found) | texts | {"input": problem.input_json(found)})
    else:
        problem.show(found)
    return 0
