"""`judge schema`: prints the JSON Schema by which an editor checks a spec or a set."""

from argparse import ArgumentParser, Namespace

from judge.formats import native, sets


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--set", action="store_true", help="print the schema of a problem set")


def run(args: Namespace) -> int:
    print(sets.schema_text() if args.set else native.schema_text(), end="")
    return 0
