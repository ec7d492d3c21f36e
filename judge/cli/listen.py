from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from judge.cli import options
from judge.formats import workspace
from judge.names import clipped, count_text
from judge.report import problem, screen
from judge.workflows.solve.listen import Received, listener


def configure(parser: ArgumentParser) -> None:
    text = "default: the first free one of those that the extension posts to"
    parser.add_argument("--port", type=options.port, metavar="N", help=text)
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
                    if len(received) == 1 and not one.solutions:
                        screen.show([[(problem.TEMPLATE_HINT, "dim")]])
                    screen.show(_lines(one))
        finally:
            if args.json:
                screen.show_json({"problems": received})
    return 0


def _lines(one: Received) -> Iterator[screen.Line]:
    samples = f"  {count_text(one.cases, 'sample')}" if one.cases or not one.message else ""
    yield []
    yield [(clipped(one.title or one.problem, 65), "bold"), samples]
    yield from problem.started(one.folder, one.solutions)
    if one.files:
        yield ["  ", ", ".join(f"{part} file {name}" for part, name in one.files.items())]
    if one.message:
        yield from screen.block(one.message, "yellow")
