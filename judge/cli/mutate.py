from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge import extras
from judge.cases.case_set import CaseSet
from judge.cli import loading, options
from judge.model import Program
from judge.report import screen


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    add = parser.add_argument
    add("solution", nargs="?", type=Path, metavar="FILE", help="default: the reference")
    add("--save", action="store_true", help="add the fewest cases that kill the survivors")
    add("--group", default="", metavar="G", help="the group to make inputs for, and to save in")
    text = "about how long to take, such as 90s or 5m (default: %(default)s s)"
    add("--budget", type=options.budget, default=60, metavar="T", help=text)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    extras.require("mutate", "mutate needs tree-sitter")
    from judge.report import mutation
    from judge.workflows.author.mutation.mutate import Mutator, right_solution

    problem = loading.load_problem(args.problem)
    program = Program(args.solution) if args.solution else right_solution(problem)
    cases = CaseSet(problem)
    if args.save:
        cases.check_can_save_finds(args.group)
    group = cases.folder_for_find(args.group)
    with options.judging(args, problem, args.jobs) as (prepared, progress):
        done = Mutator(prepared, program, progress).run(args.budget, group)
    to_save = done.needed if args.save else []
    saved = [cases.save_find("mutant", *killer, args.group) for killer in to_save]
    if args.json:
        screen.show_json(mutation.as_json(done, saved))
    else:
        screen.show(mutation.lines(done, saved))
    return int(bool(done.needed or done.unjudged or (done.survivors and done.searched is None)))
