from argparse import ArgumentParser, Namespace

from judge.cli import loading, options
from judge.languages import allowed, settings
from judge.report import material, problem, screen


def configure(parser: ArgumentParser) -> None:
    options.add_optional_id(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    found = loading.load_problem(args.problem, pick=True)
    languages = []
    if found.limits_languages:
        table = settings.load(found.workspace).languages
        languages = [one.name for one in allowed.languages(found, table)]
    if args.json:
        texts = {"statement": problem.statement(found), "samples": problem.samples(found)}
        described = {"input": problem.input_json(found), "languages": languages or None}
        screen.show_json(problem.as_json(found) | texts | described | material.as_json(found))
    else:
        problem.show(found, languages)
    return 0
