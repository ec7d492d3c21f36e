from argparse import ArgumentParser, Namespace

from judge.formats.native import SCHEMA


def configure(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: Namespace) -> int:
    print(SCHEMA.read_text(), end="")
    return 0
