from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import loading, options
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Program
from judge.report import outcomes
from judge.report.live import live
from judge.workflows.author.importing import import_cases


def configure(parser: ArgumentParser) -> None:
    options.add_optional_id(parser)
    parser.add_argument("path", type=Path, metavar="PATH", help="a folder, a zip or a .prob file")
    parser.add_argument("--group", default="", metavar="G", help="the group to put them in")
    options.add_reference(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem)
    if args.reference:
        problem = problem.with_authoring(reference=Program(args.reference))
    with Executor(1) as executor, live(not args.json) as progress:
        prepared = PreparedProblem(executor, problem)
        done = import_cases(prepared, args.path, args.group, progress)
    return outcomes.show(problem.id, done, args.json)
