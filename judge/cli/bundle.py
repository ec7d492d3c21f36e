import sys
from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.model import Program
from judge.names import safe
from judge.report import screen
from judge.solutions.one_file import bundle


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser, limits=False)


def run(args: Namespace) -> int:
    problem = options.problem(args, bare=True)
    source, warnings = bundle(Program(args.file, args.language), problem)
    if sys.stdout.isatty():
        text = source.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        print(safe(text).removesuffix("\n"))
    else:
        sys.stdout.buffer.write(source)
    for warning in warnings:
        screen.say(f"warning: {warning}")
    return 0
