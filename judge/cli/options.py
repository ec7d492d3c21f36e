"""The arguments that several commands share, and the types that parse them."""

import argparse
import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from judge.authoring.prepare import prepare
from judge.cli.loading import LimitFlags
from judge.files import figures
from judge.formats import units
from judge.judging.events import Progress
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import Problem, Verdict
from judge.report.live import live

T = TypeVar("T")
_OPTIONAL_ID = (
    "a problem's id or its start, or the path of a spec or a package; not needed in submissions/ID/"
)


def typed(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Makes an argument type of `parse`, so that the user reads the text of its ValueError."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


integer = typed(figures.integer)
budget = typed(units.budget)


def count(text: str) -> int:
    if (value := integer(text)) < 1:
        raise argparse.ArgumentTypeError(f"{figures.quoted(text)} is not a whole number from 1 up")
    return value


def port(text: str) -> int:
    if not 0 <= (value := integer(text)) <= 65535:
        raise argparse.ArgumentTypeError(f"{figures.quoted(text)} is not a port, from 0 to 65535")
    return value


def _jobs(text: str) -> int:
    if (value := count(text)) > 1_000_000:
        raise argparse.ArgumentTypeError(f"{figures.quoted(text)} is too large")
    return value


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    text = "runs at a time (default: one for each core)"
    parser.add_argument("-j", "--jobs", type=_jobs, metavar="N", help=text)


def add_debug(parser: argparse.ArgumentParser) -> None:
    text = "define LOCAL, turn the language's checks on, and name the line of a fault"
    parser.add_argument("--debug", action="store_true", help=text)


def variant(args: argparse.Namespace) -> Variant:
    return Variant.DEBUG if args.debug else Variant.NORMAL


def add_id(parser: argparse.ArgumentParser) -> None:
    text = "a problem's id or its start, or the path of a spec or a package"
    parser.add_argument("problem", metavar="ID", help=text)


def add_id_or_set(parser: argparse.ArgumentParser) -> None:
    text = "a problem's id or its start, a set's id, or the path of a spec, a package or a set"
    parser.add_argument("problem", metavar="ID", help=text)


def add_optional_id(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", nargs="?", metavar="ID", help=_OPTIONAL_ID)


def add_case_name(parser: argparse.ArgumentParser) -> None:
    add_optional_id(parser)
    parser.add_argument("name", metavar="NAME", help="a case, as `judge case list` names it")


def add_file(parser: argparse.ArgumentParser, limits: bool = True) -> None:
    """Adds the solution, its language, and the problem to judge it against."""
    text = "the solution (default: the one saved last in submissions/ID/)"
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=text)
    parser.add_argument("-p", "--problem", metavar="ID", help=_OPTIONAL_ID)
    parser.add_argument("--language", metavar="L", help="default: by the file's extension")
    if limits:
        add_limits(parser)


def add_limits(parser: argparse.ArgumentParser) -> None:
    seconds, size = typed(units.seconds), typed(units.size)
    parser.add_argument("--time-limit", type=seconds, metavar="T", help="such as 2s or 1500ms")
    parser.add_argument("--memory-limit", type=size, metavar="M", help="such as 256MB")


def limit_flags(args: argparse.Namespace) -> LimitFlags:
    """The values of the flags that `add_limits` adds."""
    return LimitFlags(args.time_limit, args.memory_limit)


def add_cases(parser: argparse.ArgumentParser) -> None:
    text = "a folder of NAME.in and NAME.ans; needs no spec"
    parser.add_argument("--cases", type=Path, metavar="DIR", help=text)


def add_generator(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--generator", type=Path, metavar="F", help="called as: F SEED SIZE")


def add_reference(parser: argparse.ArgumentParser) -> None:
    text = "a solution to write the answers"
    parser.add_argument("--reference", type=Path, metavar="F", help=text)


@contextlib.contextmanager
def judging(
    args: argparse.Namespace, problem: Problem, jobs: int | None = None
) -> Iterator[tuple[PreparedProblem, Progress]]:
    """Starts the launchers, prepares the problem, and shows progress until the block ends."""
    with Executor(jobs) as executor, live(not args.json) as progress:
        yield prepare(executor, problem, progress), progress


def exit_status(verdicts: Iterable[Verdict]) -> int:
    return max(({Verdict.AC: 0, Verdict.JE: 3}.get(verdict, 1) for verdict in verdicts), default=0)
