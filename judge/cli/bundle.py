import sys
from argparse import ArgumentParser, Namespace

from judge.cli import loading, options
from judge.names import safe
from judge.report import screen
from judge.solutions.one_file import bundle
from judge.text import decode


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser, limits=False)


def run(args: Namespace) -> int:
    target = loading.find_target(args.file, args.problem, args.language)
    problem = target.load_problem(spec_optional=True)
    source, warnings = bundle(target.program, problem)
    if sys.stdout.isatty():
        text = decode(source).replace("\r\n", "\n")
        print(safe(text).removesuffix("\n"))
    else:
        sys.stdout.buffer.write(source)
    for warning in warnings:
        screen.say(f"warning: {warning}")
    return 0
