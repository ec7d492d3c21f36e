import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import BinaryIO

from judge.cli import options
from judge.errors import UsageError, short_path
from judge.judging import casefiles
from judge.judging.events import Stage
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.report import failure, screen
from judge.report.live import live
from judge.sandbox.blob import CHUNK, Blob
from judge.workflows.author.cases import add_case


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: the next number")
    for part, default in (("input", "standard input"), ("answer", "what the reference prints")):
        either = parser.add_mutually_exclusive_group()
        text = f"the {part}, with \\n for a line break (default: {default})"
        either.add_argument(f"--{part}", metavar="TEXT", help=text)
        either.add_argument(
            f"--{part}-file", type=Path, metavar="F", help=f"a file with the {part}"
        )
    parser.add_argument("--group", default="", metavar="G", help="the group to put it in")
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = options.problem(args)
    answer = _text(args.answer, args.answer_file)
    given = _text(args.input, args.input_file) or _standard_input()
    with Executor(1) as executor, live(not args.json) as progress:
        prepared = PreparedProblem(executor, problem)
        progress(Stage("adding the case"))
        added = add_case(prepared, args.name, args.group, given, answer)
    if args.json:
        screen.show_json({"problem": problem.id, **added._asdict()})
        return 0
    screen.show([["Added ", (short_path(added.input), "bold"), f" and {added.answer.name}"]])
    if not answer and not problem.interactor:
        start = Blob.open(added.answer).read(0, 4096).decode(errors="replace")
        screen.show(failure.section("Answer, from the reference", start))
    return 0


def _text(text: str | None, file: Path | None) -> Blob | None:
    if file:
        return _standard_input() if str(file) == "-" else _file(file)
    if text is None:
        return None
    if "\n" not in text:
        text = text.replace("\\n", "\n")
    data = os.fsencode(text.removesuffix("\n") + "\n" if text else "")
    return casefiles.clean(Blob.of(data), "the text")


def _file(path: Path) -> Blob:
    with path.open("rb") as file:
        whole = Blob(os.dup(file.fileno())) if path.is_file() else _drained(file)
    return casefiles.clean(whole, path)


def _standard_input() -> Blob:
    if sys.stdin.isatty():
        screen.say("Type the input, then Ctrl-D on a line of its own.")
    if not (given := _drained(sys.stdin.buffer)).size:
        raise UsageError("standard input is empty; give --input TEXT, or --input '' for no input")
    return casefiles.clean(given, "standard input")


def _drained(stream: BinaryIO) -> Blob:
    """On disk, since it may be of any size."""
    with tempfile.TemporaryFile() as copy:
        copy.writelines(iter(lambda: os.read(stream.fileno(), CHUNK), b""))
        return Blob(os.dup(copy.fileno()))
