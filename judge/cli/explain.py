from argparse import ArgumentParser, Namespace

from judge.cli import loading, options
from judge.errors import UsageError
from judge.model import Program
from judge.report import explanation, screen
from judge.workflows.solve.explain.explain import explain


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_cases(parser)
    options.add_generator(parser)
    text = "the generator's SIZE for the largest real tests"
    parser.add_argument("--size", type=options.count, metavar="N", help=text)
    text = "about how long to take, such as 90s or 5m (default: %(default)s s)"
    parser.add_argument("--budget", type=options.budget, default=30, metavar="T", help=text)
    options.add_json(parser)


def run(args: Namespace) -> int:
    tools = {"generator": args.generator}
    target = loading.find_target(
        args.file, args.problem, args.language, cases=args.cases, tools=tools
    )
    problem = target.load_problem(options.limit_flags(args))
    if args.generator:
        if not args.generator.exists():  # it is built only if needed, so a typo might never show
            raise UsageError("no such file; check the path", args.generator)
        problem = problem.with_authoring(generator=Program(args.generator, tool=True))
    with options.judging(args, problem) as (prepared, progress):
        found = explain(prepared, target.program, args.budget, progress, size=args.size)
    if args.json:
        screen.show_json(explanation.as_json(found))
    else:
        screen.show(explanation.lines(found))
    return options.exit_status([found.verdict])
