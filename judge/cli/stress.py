from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cases.case_set import CaseSet
from judge.cli import loading, options
from judge.errors import CompileError
from judge.judging.events import Stage
from judge.model import Problem, Program, Tool, Verdict
from judge.report import failure, screen
from judge.report import stress as report
from judge.search.stress import Rounds
from judge.workflows.solve.selection import select
from judge.workflows.solve.stress import Plan, save, stress, stress_cases


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_generator(parser)
    add, plan, rounds = parser.add_argument, Plan(), Rounds()
    add("--case", metavar="NAME", help="shrink this case, which the solution already fails")
    add("--reference", type=Path, metavar="F", help="a solution that is right")
    add("--validator", type=Path, metavar="F", help="exits 0 or 42 on a valid input")
    add("--runs", type=options.count, default=rounds.runs, metavar="N", help="default: %(default)s")
    add(
        "--seed",
        type=options.integer,
        default=rounds.seed,
        metavar="S",
        help="the first (default: %(default)s)",
    )
    text = "the largest size of an input (default: %(default)s)"
    add("--max-size", type=options.count, default=rounds.max_size, metavar="N", help=text)
    text = "how long to shrink (default: %(default)s s)"
    add("--shrink-time", type=options.budget, default=plan.shrink_seconds, metavar="T", help=text)
    add("--save", action="store_true", help="add the find to the problem's cases")
    text = "the group to judge under and to save in (default with --save: the first that it fits)"
    add("--group", default="", metavar="G", help=text)
    options.add_debug(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    tools = {"generator": args.generator, "reference": args.reference, "validator": args.validator}
    target = loading.find_target(
        args.file, args.problem, args.language, tools=tools, pick=not args.save
    )
    problem = target.load_problem(options.limit_flags(args), spec_optional=bool(args.generator))
    problem = _with_flags(problem, args)
    cases = CaseSet(problem)
    if args.save:
        cases.check_can_save_finds(args.group)
    chosen = select(problem, [args.case]) if args.case is not None else []
    # A case is judged under the rules of its own group.
    group = cases.folder_for_find(args.group) if args.group or (args.save and not chosen) else ""
    rounds = Rounds(args.runs, args.seed, args.max_size)
    plan = Plan(rounds, args.shrink_time, group, options.variant(args))
    try:
        with options.judging(args, problem, args.jobs) as (prepared, progress):
            progress(Stage(f"building {target.program.path.name}"))
            if chosen:
                find = stress_cases(prepared, target.program, chosen, plan, progress)
            else:
                find = stress(prepared, target.program, plan, progress)
    except CompileError as error:
        if args.json:
            screen.show_json(report.compile_error_as_json(str(error)))
        else:
            screen.show([*failure.excerpt(str(error), 40, ""), [screen.verdict(Verdict.CE)]])
        return 1
    saved = save(cases, find, args.group) if args.save else None
    if args.json:
        screen.show_json(report.as_json(find, saved))
    else:
        screen.show(report.lines(find, saved))
    return options.exit_status([find.shrunk.failure.result.verdict]) if find.shrunk else 0


def _with_flags(problem: Problem, args: Namespace) -> Problem:
    """Returns the problem with the programs that the flags name in place of the spec's."""
    if args.generator:
        problem = problem.with_authoring(generator=Program(args.generator, tool=True))
    if args.reference:
        problem = problem.with_authoring(reference=Program(args.reference))
    if args.validator:
        validator = Tool(Program(args.validator, tool=True), "native")
        problem = problem.with_authoring(validators=(validator,))
    return problem
