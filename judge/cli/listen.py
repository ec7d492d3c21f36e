from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import options
from judge.formats import workspace
from judge.names import count_text
from judge.report import screen
from judge.workflows.solve.listen import listener


def configure(parser: ArgumentParser) -> None:
    text = "default: the first free one of those that the extension posts to"
    parser.add_argument("--port", type=int, metavar="N", help=text)
    parser.add_argument("--once", action="store_true", help="stop after one problem or contest")
    options.add_json(parser)


def run(args: Namespace) -> int:
    received = []
    with listener(args.port) as server:
        screen.say(
            f"Listening on 127.0.0.1:{server.server_port}. Click the green plus; Ctrl-C stops."
        )
        try:
            for one in server.receive(workspace.find() or Path.cwd(), args.once):
                received.append(one._asdict())
                if not args.json:
                    what = one.message or f"with {count_text(one.cases, 'sample')}"
                    screen.show([[(one.problem, "bold"), f"  {one.title} {what}"]])
        finally:
            if args.json:
                screen.show_json({"problems": received})
    return 0
