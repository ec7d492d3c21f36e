"""Builds by forking a warm interpreter, where a build is itself a small program in that language.

Python's build only checks the syntax, and starting an interpreter for it costs as much as a case
does. As in `untimed`, only a silent success is taken from a fork. Any other build is made again by
the language's own command, so every message is that command's.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge import shortcuts
from judge.files import cache
from judge.judging import untimed
from judge.judging.executable import Executable
from judge.languages import quirks
from judge.model import Limits
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec

_MAIN = "build-program"


class CompilerRun(NamedTuple):
    """One command of a build, after it has run."""

    draft: Executable  # its folder is the one that the command ran in
    spec: RunSpec
    result: RunResult
    output: Blob


def call(
    slot: Slot,
    draft: Executable,
    command: list[str],
    limits: Limits,
    run_in: Callable[[Sandbox, list[str]], CompilerRun],
) -> CompilerRun:
    """Runs a command of a build through `run_in`, which takes a sandbox and the words to run."""
    inline = shortcuts.enabled() and quirks.of(draft.language).inline_program(command)
    if not inline:
        return run_in(slot.main, command)
    folder = _saved(inline.source, cache.root())
    program = Executable(
        draft.language._replace(run=(*inline.interpreter, "{build}/{main}")),
        _MAIN,
        folder,
        tuple((dict(draft.values) | {"main": _MAIN, "class": ""}).items()),
        (*draft.readable, str(folder)),
        data=(),
    )
    as_file = [*inline.interpreter, str(folder / _MAIN), *inline.arguments]

    def work(sandbox: Sandbox) -> CompilerRun:
        return run_in(sandbox, command if sandbox is slot.main else as_file)

    return untimed.call(slot, program, limits, work, _is_silent_success, cold=slot.main)


@functools.cache
def _saved(source: str, cache_root: Path) -> Path:
    def fill(place: Path) -> None:
        (place / _MAIN).write_text(source, encoding="utf-8")

    return cache.folder(_MAIN, cache.digest(source), fill)


def _is_silent_success(run: CompilerRun) -> bool:
    return not (run.result.status or run.result.stderr or run.output.size)
