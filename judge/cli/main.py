"""Picks the command, and turns every ending into a message and an exit status."""

import argparse
import errno
import gc
import importlib
import signal
import sys
from typing import NoReturn

from judge.cli.streams import Streams
from judge.errors import JudgeError, UsageError, short_path
from judge.report import screen
from judge.sandbox import rlimits

GROUPS = {
    "Solving": {
        "submit": "judge a solution",
        "run": "run a solution on any input",
        "describe": "guess a description of the input, and write it into the spec",
        "explain": "say why a solution is slow, or crashes",
        "stress": "find a small input on which a solution fails",
        "bundle": "print a solution with its library inside, as one file",
        "listen": "receive problems from Competitive Companion",
        "list": "list the problems",
        "show": "show a problem's limits, statement and samples",
        "history": "list and show stored results",
    },
    "Setting": {
        "new": "start a problem",
        "case add": "add a case",
        "case list": "list a problem's cases",
        "case show": "show a case's input and answer",
        "case edit": "open a case in your editor",
        "case rm": "remove a case",
        "case generate": "make the cases that the spec lists, or the edge cases",
        "case import": "bring in cases from a folder, a zip or cph",
        "verify": "check that each solution gets the verdict that is expected",
        "mutate": "find small bugs in a right solution that no case would catch",
        "compare": "time solutions against each other",
        "limits": "propose time limits",
        "export": "write a package for Kattis or DOMjudge",
    },
    "Teaching": {
        "grade": "judge a whole class",
        "rejudge": "judge the stored sources against today's cases",
        "serve": "run a contest or a homework, or judge alone, in a browser",
        "accounts": "make a contest's logins",
    },
    "Setup": {
        "doctor": "show what works on this machine",
        "schema": "print the JSON Schema of a spec or a set",
        "completion": "print a script that completes commands in a shell",
    },
}
COMMANDS = {command: summary for group in GROUPS.values() for command, summary in group.items()}
_GC_THRESHOLD = 5000  # new objects between collections; cases and results are many, and all stay
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EMFILE, errno.ENFILE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{self.prog}: {message}; see `{self.prog} --help`")


class _Overview(_Parser):
    def format_help(self) -> str:
        lines = ["usage: judge [-h] [--version] COMMAND ...", "", "A local online judge."]
        for title, group in GROUPS.items():
            lines += ["", f"{title}:", *(f"  {name:15}{text}" for name, text in group.items())]
        return "\n".join([*lines, "", "`judge COMMAND --help` describes a command's flags.", ""])


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("judge", version("judge-harness"))
        parser.exit()


def configure(parser: argparse.ArgumentParser, command: str) -> None:
    module = importlib.import_module(f"judge.cli.{command.replace(' ', '_')}")
    module.configure(parser)
    parser.set_defaults(run=module.run)


def overview(in_full: bool = False) -> argparse.ArgumentParser:
    """Makes the parser that lists all commands. `in_full` imports each, and adds its arguments."""
    parser = _Overview(prog="judge")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
    levels = {"": parser.add_subparsers(metavar="COMMAND", required=True, parser_class=_Parser)}
    for command, summary in COMMANDS.items():
        family, _, name = command.rpartition(" ")
        if family not in levels:
            members = (other.split()[1] for other in COMMANDS if other.startswith(f"{family} "))
            parent = levels[""].add_parser(family, help=f"{', '.join(members)}: work on cases")
            levels[family] = parent.add_subparsers(metavar="COMMAND", required=True)
        child = levels[family].add_parser(name, help=summary)
        if in_full:
            configure(child, command)
    return parser


def main(argv: list[str]) -> int:
    streams = Streams()
    _handle_signals()
    try:
        return streams.exit_status(_run(argv))
    except SystemExit as ending:  # after --help, or a signal
        return streams.exit_status(int(ending.code or 0))


def _run(argv: list[str]) -> int:
    """Runs the command that the arguments start with. No other command's module is imported."""
    try:
        for command, summary in COMMANDS.items():
            if argv[: len(words := command.split())] == words:
                parser = _Parser(prog=f"judge {command}", description=summary)
                configure(parser, command)
                args, left = parser.parse_known_args(argv[len(words) :])
                if left:  # only the slower parser takes a flag between two other arguments
                    args = parser.parse_intermixed_args(argv[len(words) :])
                gc.freeze()  # what was imported stays, so no collection need look at it
                gc.set_threshold(_GC_THRESHOLD)
                gc.enable()
                return int(args.run(args))
        overview().parse_args(argv or ["--help"])
        return 2
    except JudgeError as error:
        screen.say(str(error))
        return 2 if isinstance(error, UsageError) else 3
    except KeyboardInterrupt:
        screen.say("interrupted")
        return 130
    except BrokenPipeError:
        return 141
    except (OSError, MemoryError, ImportError, RuntimeError) as error:
        if cause := rlimits.shortage(error):
            screen.say(cause)
            return 3
        if not isinstance(error, OSError):
            raise
        place = f"{short_path(error.filename)}: " if error.filename else ""
        screen.say(f"{place}{error.strerror or error}")
        return 2 if error.filename and error.errno not in _MACHINE_ERRORS else 3


def _handle_signals() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's `&` would have it ignored
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
