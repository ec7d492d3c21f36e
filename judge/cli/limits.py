from argparse import ArgumentParser, Namespace

from judge.cli import loading, options
from judge.judging.submission import check_cases
from judge.report import comparison, limits, screen
from judge.workflows.author.limits import limits as find_limits


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem, pick=True)
    check_cases(problem)
    with options.judging(args, problem, 1) as (prepared, progress):
        proposals, skipped = find_limits(prepared, progress)
    if args.json:
        groups, skips = list(map(limits.as_json, proposals)), [one._asdict() for one in skipped]
        screen.show_json({"problem": problem.id, "groups": groups, "skipped": skips})
    else:
        screen.show(line for proposal in proposals for line in limits.lines(problem.id, proposal))
        screen.show(comparison.skips(skipped))
    return int(any(proposal.proposed is None for proposal in proposals))
