"""Asks before a doubtful change. A script cannot answer, so it gets a note instead."""

import sys

from judge.report import screen


def ask(doubt: str, question: str, as_json: bool, *, in_script: bool) -> bool:
    """Returns whether the user says yes, or else `in_script` if nobody is at a terminal."""
    screen.say(f"note: {doubt}")
    if as_json or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return in_script
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
