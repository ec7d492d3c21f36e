from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import loading, options
from judge.errors import short_path
from judge.report import screen
from judge.workflows.author.export.package import Format, export


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    parser.add_argument("dest", type=Path, metavar="DEST", help="a new folder, or a zip")
    text = "kattis, its legacy format (the default); kattis-2025, for BAPCtools; or domjudge"
    formats = [format.value for format in Format]
    parser.add_argument("--format", type=str.lower, choices=formats, default="kattis", help=text)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem)
    with options.judging(args, problem, args.jobs) as (prepared, progress):
        notes = export(prepared, args.dest, Format(args.format), progress)
    if args.json:
        screen.show_json({"package": args.dest, "format": args.format, "notes": notes})
    else:
        for note in notes:
            screen.show(screen.prose([("note: ", "yellow"), note]))
        screen.show([[f"Wrote {short_path(args.dest)}"]])
    return 0
