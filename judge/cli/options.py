"""Arguments that several commands share."""

import argparse
import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from judge.formats import load, units
from judge.judging.events import Progress
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import Problem, Program, Verdict
from judge.report import screen
from judge.report.live import live
from judge.workflows.prepare import prepare

T = TypeVar("T")


def typed(parse: Callable[[str], T]) -> Callable[[str], T]:
    """An argument type whose ValueError reaches the user in its own words."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    text = "runs at a time (default: one for each core)"
    parser.add_argument("-j", "--jobs", type=count, metavar="N", help=text)


def add_debug(parser: argparse.ArgumentParser) -> None:
    text = "define LOCAL, turn the language's checks on, and name the line of a fault"
    parser.add_argument("--debug", action="store_true", help=text)


def variant(args: argparse.Namespace) -> Variant:
    return Variant.DEBUG if args.debug else Variant.NORMAL


def add_id(parser: argparse.ArgumentParser) -> None:
    text = "a problem's id, or the path of a spec or a package"
    parser.add_argument("problem", metavar="ID", help=text)


def add_file(parser: argparse.ArgumentParser) -> None:
    """A solution, and what to judge it against."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the solution")
    text = "a problem's id, or the path of a spec or a package; not needed in submissions/ID/"
    parser.add_argument("-p", "--problem", metavar="ID", help=text)
    parser.add_argument("--language", metavar="L", help="default: by the file's extension")
    add_limits(parser)


def add_limits(parser: argparse.ArgumentParser) -> None:
    seconds, size = typed(units.seconds), typed(units.size)
    parser.add_argument("--time-limit", type=seconds, metavar="T", help="such as 2s or 1500ms")
    parser.add_argument("--memory-limit", type=size, metavar="M", help="such as 256MB")


def add_cases(parser: argparse.ArgumentParser) -> None:
    text = "a folder of NAME.in and NAME.ans; needs no spec"
    parser.add_argument("--cases", type=Path, metavar="DIR", help=text)


def add_generator(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--generator", type=Path, metavar="F", help="called as: F SEED SIZE")


def problem(
    args: argparse.Namespace, name: str | Path | None = None, bare: bool = False
) -> Problem:
    """The problem that the arguments name, under the limits that they give."""
    given = vars(args)
    if "file" in given:
        found = load.for_file(args.file, args.problem, given.get("cases"), bare)
    else:
        found = load.load(name or args.problem)
    if given.get("generator"):
        found = found.with_authoring(generator=Program(args.generator, tool=True))
    for note in found.notes:
        screen.say(f"note: {note}")
    return found.with_limits(given.get("time_limit"), given.get("memory_limit"))


@contextlib.contextmanager
def judging(
    args: argparse.Namespace, problem: Problem, jobs: int | None = None
) -> Iterator[tuple[PreparedProblem, Progress]]:
    """The problem ready to be judged, and a display of progress for as long as that lasts."""
    with Executor(jobs) as executor, live(not args.json) as progress:
        yield prepare(executor, problem, progress), progress


def exit_status(verdicts: Iterable[Verdict]) -> int:
    return max(({Verdict.AC: 0, Verdict.JE: 3}.get(verdict, 1) for verdict in verdicts), default=0)
