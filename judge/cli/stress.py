from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cases.case_set import CaseSet
from judge.cli import options
from judge.errors import CompileError
from judge.judging.events import Stage
from judge.model import Problem, Program, Tool, Verdict
from judge.report import failure, screen, stress
from judge.search.stress import Find, Plan, Stress


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_generator(parser)
    add, plan = parser.add_argument, Plan()
    add("--reference", type=Path, metavar="F", help="a solution that is right")
    add("--validator", type=Path, metavar="F", help="exits 0 or 42 on a valid input")
    add("--runs", type=options.count, default=plan.runs, metavar="N", help="default: %(default)s")
    add(
        "--seed",
        type=options.integer,
        default=plan.seed,
        metavar="S",
        help="the first (default: %(default)s)",
    )
    text = "the largest size of an input (default: %(default)s)"
    add("--max-size", type=options.count, default=plan.max_size, metavar="N", help=text)
    text = "how long to shrink (default: %(default)s s)"
    add("--shrink-time", type=options.budget, default=plan.shrink_seconds, metavar="T", help=text)
    add("--save", action="store_true", help="add the find to the problem's cases")
    text = "the group to judge under and to save in (default with --save: the first that it fits)"
    add("--group", default="", metavar="G", help=text)
    options.add_debug(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = _with_flags(options.problem(args, bare=bool(args.generator)), args)
    cases = CaseSet(problem)
    if args.save:
        cases.check_can_save_finds(args.group)
    group = cases.folder_for_find(args.group) if args.save or args.group else ""
    plan = Plan(args.runs, args.seed, args.max_size, args.shrink_time, group, options.variant(args))
    try:
        with options.judging(args, problem, args.jobs) as (prepared, progress):
            progress(Stage(f"building {args.file.name}"))
            find = Stress(prepared, Program(args.file, args.language), plan).run(progress)
    except CompileError as error:
        if args.json:
            screen.show_json(
                stress.as_json(Find(0, 0), None) | {"verdict": "CE", "message": str(error)}
            )
        else:
            screen.show([*failure.excerpt(str(error), 40, ""), [screen.verdict(Verdict.CE)]])
        return 1
    saved = None
    if args.save and (found := find.failure):
        saved = cases.save_find("stress", found.given, found.answer, args.group)
    if args.json:
        screen.show_json(stress.as_json(find, saved))
    else:
        screen.show(stress.lines(find, saved))
    return int(bool(find.failure))


def _with_flags(problem: Problem, args: Namespace) -> Problem:
    if args.reference:
        problem = problem.with_authoring(reference=Program(args.reference))
    if args.validator:
        validator = Tool(Program(args.validator, tool=True), "native")
        problem = problem.with_authoring(validators=(validator,))
    return problem
