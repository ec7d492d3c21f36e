import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping

from judge.cli import loading, options
from judge.formats import workspace
from judge.model import Verdict, codec
from judge.report import history, screen, submission
from judge.store.history import History
from judge.text import decode_output

_LISTED = 50


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", nargs="?", metavar="ID", help="default: all problems")
    add("--verdict", type=str.upper, choices=[v.value for v in Verdict], help="only this verdict")
    add("--name", default="", metavar="TEXT", help="only students or files with this in their name")
    add(
        "--limit",
        type=options.count,
        metavar="N",
        help=f"the newest N (default: {_LISTED}; JSON: all)",
    )
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--show", type=options.count, metavar="N", help="show result N again")
    either.add_argument("--source", type=options.count, metavar="N", help="print its source")
    options.add_json(parser)


def run(args: Namespace) -> int:
    with History(workspace.require()) as kept:
        if args.show:
            report = kept.report(args.show)
            screen.show_json(codec.encode(report)) if args.json else screen.show(
                submission.lines(report)
            )
            if kept.entry(args.show).is_of_other_cases:
                screen.say("note: it was judged with --cases, not on the problem's own cases")
        elif args.source:
            _print_source(kept.solution(args.source).files, args.json)
        else:
            _list(kept, args)
    return 0


def _list(kept: History, args: Namespace) -> None:
    limit = args.limit or (-1 if args.json else _LISTED)
    entries = kept.entries(args.problem, args.verdict, args.name, limit)
    if args.problem and not entries:  # it may be a path, or a typo
        problem = loading.load_problem(args.problem, pick=True)
        entries = kept.entries(problem, args.verdict, args.name, limit)
    if args.json:
        screen.show_json({"results": [entry._asdict() for entry in entries]})
    elif entries:
        more = (
            f"; these are the newest {limit}, and --limit shows more"
            if len(entries) == limit
            else ""
        )
        screen.show([*history.listing(entries), [(f"--show N shows one again{more}", "dim")]])
    else:
        screen.show([["No results."]])


def _print_source(files: Mapping[str, bytes], as_json: bool) -> None:
    texts = {name: decode_output(content) for name, content in files.items()}
    if as_json:
        screen.show_json({"files": texts})
    elif len(files) == 1 and not sys.stdout.isatty():
        sys.stdout.buffer.writelines(files.values())  # as it was, for `> file`
    else:
        for name, text in texts.items():
            screen.show([[(name, "bold")], *screen.block(text.replace("\r\n", "\n"), indent="")])
