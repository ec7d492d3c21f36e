from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.judging.engine import Engine
from judge.report import outcomes
from judge.report.live import live
from judge.workflows.author.generate import Generation


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = options.problem(args)
    with Engine(problem, args.jobs) as engine, live(not args.json) as progress:
        done = Generation(engine, problem).run(progress)
    return outcomes.show(problem.id, done, args.json)
