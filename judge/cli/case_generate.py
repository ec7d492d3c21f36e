from argparse import ArgumentParser, Namespace

from judge.cli import loading, options
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Program
from judge.report import outcomes
from judge.report.live import live
from judge.workflows.author.edges import Edges
from judge.workflows.author.generate import Generation


def configure(parser: ArgumentParser) -> None:
    options.add_optional_id(parser)
    text = "make the smallest input and the largest of each shape, from the spec's `input`"
    parser.add_argument("--edges", action="store_true", help=text)
    options.add_reference(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem)
    if args.reference:
        problem = problem.with_authoring(reference=Program(args.reference))
    with Executor(args.jobs) as executor, live(not args.json) as progress:
        prepared = PreparedProblem(executor, problem)
        done = (Edges if args.edges else Generation)(prepared).run(progress)
    return outcomes.show(problem.id, done, args.json)
