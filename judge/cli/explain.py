from argparse import ArgumentParser, Namespace

from judge.cases.case_set import CaseSet
from judge.cli import loading, options
from judge.errors import UsageError, warn
from judge.model import Program
from judge.report import explanation, screen
from judge.solutions.reference import reference_of
from judge.workflows.solve.explain import keep
from judge.workflows.solve.explain.explain import explain


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_cases(parser)
    options.add_generator(parser)
    text = "the generator's SIZE for the largest real tests"
    parser.add_argument("--size", type=options.count, metavar="N", help=text)
    text = "about how long to take, such as 90s or 5m (default: %(default)s s)"
    parser.add_argument("--budget", type=options.budget, default=30, metavar="T", help=text)
    parser.add_argument("--save", action="store_true", help="add the worst input to the cases")
    text = "also run the largest inputs with the checks on, to catch an array that is too short"
    parser.add_argument("--debug", action="store_true", help=text)
    options.add_json(parser)


def run(args: Namespace) -> int:
    tools = {"generator": args.generator}
    target = loading.find_target(
        args.file, args.problem, args.language, cases=args.cases, tools=tools, pick=not args.save
    )
    problem = target.load_problem(options.limit_flags(args))
    if args.generator:
        if not args.generator.exists():  # it is built only if needed, so a typo might never show
            raise UsageError("no such file; check the path", args.generator)
        problem = problem.with_authoring(generator=Program(args.generator, tool=True))
    if (args.save or args.debug) and not (problem.authoring.input or args.size):
        flag = "--save" if args.save else "--debug"
        advice = "run `judge describe` to describe the `input`, or give --size N for a generator"
        raise UsageError(f"{flag} needs a way to make the largest inputs; {advice}", problem.path)
    if args.save:
        CaseSet(problem).check_can_save_finds()
    with options.judging(args, problem) as (prepared, progress):
        if args.save:
            reference_of(problem, prepared.settings)  # objects before the search, not after it
        found = explain(prepared, target.program, args.budget, progress, args.size, args.debug)
        saved = keep.save(prepared, found.worst, progress) if args.save and found.worst else None
    if args.save and not saved:
        warn("note: nothing was saved, since no large input was run")
    if args.json:
        screen.show_json(explanation.as_json(found, saved))
    else:
        screen.show(explanation.lines(found, saved))
    return options.exit_status([found.verdict])
