from argparse import ArgumentParser, Namespace

from judge.cases.case_set import CaseSet
from judge.cli import loading, options
from judge.report import screen


def configure(parser: ArgumentParser) -> None:
    options.add_case_name(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem)
    cases = CaseSet(problem)
    done = cases.remove(cases.find(args.name))
    if args.json:
        screen.show_json({"problem": problem.id, **done._asdict()})
    else:
        screen.show([["Removed case ", (done.name, "bold"), f" of {problem.id}"]])
    if done.comes_back:
        screen.say("note: `judge case generate` will bring it back while `generate` lists it")
    return 0
