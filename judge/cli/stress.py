from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import options
from judge.errors import CompileError
from judge.formats import units
from judge.formats.native import with_headers
from judge.judging.engine import Engine
from judge.model import Problem, Program, Tool, Verdict
from judge.report import failure, screen, stress
from judge.report.live import live
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.solve.stress import Find, Plan, Stress


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_generator(parser)
    add, plan = parser.add_argument, Plan()
    add("--reference", type=Path, metavar="F", help="a solution that is right")
    add("--validator", type=Path, metavar="F", help="exits 0 or 42 on a valid input")
    add("--runs", type=options.count, default=plan.runs, metavar="N", help="default: %(default)s")
    add("--seed", type=int, default=plan.seed, metavar="S", help="the first (default: %(default)s)")
    text = "the largest SIZE for the generator (default: %(default)s)"
    add("--max-size", type=options.count, default=plan.max_size, metavar="N", help=text)
    seconds, text = options.typed(units.seconds), "how long to shrink (default: %(default)s s)"
    add("--shrink-time", type=seconds, default=plan.shrink_seconds, metavar="T", help=text)
    add("--save", action="store_true", help="add the find to the problem's cases")
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = _with_flags(options.problem(args, bare=bool(args.generator)), args)
    writer = CaseWriter(problem) if args.save else None
    plan = Plan(args.runs, args.seed, args.max_size, args.shrink_time)
    try:
        with Engine(problem, args.jobs) as engine, live(not args.json) as progress:
            progress.stage(f"building {args.file.name}")
            problem = options.prepared(engine, problem, progress)
            find = Stress(engine, problem, Program(args.file, args.language), plan).run(progress)
    except CompileError as error:
        if args.json:
            screen.show_json(
                stress.as_json(Find(0, 0), None) | {"verdict": "CE", "message": str(error)}
            )
        else:
            screen.show([*failure.excerpt(str(error), 40, ""), [screen.verdict(Verdict.CE)]])
        return 1
    saved = None
    if writer and (found := find.failure):
        saved = writer.holding(found.given) or writer.put(writer.free_name("stress-"), *found[:2])
    if args.json:
        screen.show_json(stress.as_json(find, saved))
    else:
        screen.show(stress.lines(find, saved))
    return int(bool(find.failure))


def _with_flags(problem: Problem, args: Namespace) -> Problem:
    if args.reference:
        problem = problem.with_authoring(reference=Program(args.reference))
    if args.validator:
        validator = Tool(with_headers(args.validator), "native")
        problem = problem.with_authoring(validators=(validator,))
    return problem
