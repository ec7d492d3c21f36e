from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import loading, options
from judge.formats import units
from judge.model import Verdict
from judge.report import comparison, export, screen
from judge.workflows.author.compare import CAP_FACTOR, compare


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="default: all solutions"
    )
    text = f"stop a run after this much CPU time (default: {CAP_FACTOR} times the limit)"
    parser.add_argument("--cap", type=options.typed(units.seconds), metavar="T", help=text)
    parser.add_argument("--html", type=Path, metavar="F", help="also write a page")
    options.add_limits(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem, options.limit_flags(args), pick=True)
    export.check(args.html, (".html", ".htm"))
    with options.judging(args, problem, 1) as (prepared, progress):
        standings = compare(prepared, args.files, args.cap, progress)
    if args.html:
        from judge.report import page

        export.write(args.html, page.render("compare.html", standings=standings, words=comparison))
    if args.json:
        screen.show_json(comparison.as_json(standings))
    else:
        screen.show(comparison.lines(standings))
    return 3 if any(entry.report.verdict is Verdict.JE for entry in standings.entries) else 0
