from argparse import ArgumentParser, Namespace

from judge.cases.case_set import CaseSet
from judge.cli import loading, options
from judge.report import problem, screen


def configure(parser: ArgumentParser) -> None:
    options.add_case_name(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    found = loading.load_problem(args.problem, pick=True)
    case = CaseSet(found).find(args.name)
    if args.json:
        texts = {"input_text": problem.text(case.input), "answer_text": problem.text(case.answer)}
        screen.show_json({"problem": found.id, **problem.case_json(case), **texts})
    else:
        screen.show(problem.case_lines(found, case))
    return 0
