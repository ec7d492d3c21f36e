from argparse import ArgumentParser, Namespace

from judge.cases.case_set import CaseSet
from judge.cli import asking, loading, options
from judge.report import screen
from judge.workflows.author import doubts


def configure(parser: ArgumentParser) -> None:
    options.add_case_name(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem)
    cases = CaseSet(problem)
    cases.check_can_remove(case := cases.find(args.name))
    for doubt in doubts.of_removal(problem, case):
        if not asking.ask(doubt.text, "Remove it all the same?", args.json, in_script=True):
            screen.say("Nothing was removed.")
            return 1
    done = cases.remove(case)
    if args.json:
        screen.show_json({"problem": problem.id, **done._asdict()})
    else:
        screen.show([["Removed case ", (done.name, "bold"), f" of {problem.id}"]])
    if done.comes_back:
        screen.say("note: `judge case generate` will bring it back while `generate` lists it")
    return 0
