"""Reads TeX with plasTeX, in a child process.

TeX is a programming language, and plasTeX keeps state in its classes, so each statement gets a new
process with limits on time and memory. Only that process imports the modules below.

| Module | Does |
| --- | --- |
| `child` | Is the process: it sets the limits, reads one statement, and prints the result |
| `engine` | Makes plasTeX keep to the statement's folder, stop in time, and skip what TeX skips |
| `commands`, `macros.sty` | Define what statements use: common packages, Kattis's and Polygon's |
| `xparse` | Defines `\\NewDocumentCommand` and its kin |
| `listings` | Picks the lines of code that a listing shows |
| `hiding` | Names the commands that hide notes. An export imports it too |
| `mathematics` | Takes each formula whole, with only its macros expanded |
| `convert` | Turns plasTeX's document into a `tree` |

The result is cached by the statement's content, and is good while the files that it asked for are
as they were. So is a failure, or each view of a page would run into the same limit again.
"""

import functools
import importlib.util
import json
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from judge.files import cache
from judge.formats.statement.tree import Statement, file_in, from_json, unreadable
from judge.model.authoring import Constants
from judge.text import read_text

SECONDS = 10  # of CPU time

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__}.child import main; main()"
_reading: dict[str, threading.Lock] = {}


def read(path: Path, constants: Constants = ()) -> Statement:
    source, folder = read_text(path), path.parent.resolve()
    key = cache.digest("tex", _version(), source, constants)
    compute = functools.partial(_read_in_child, source, folder, constants)
    try:
        with _reading.setdefault(key, threading.Lock()):  # all teams open a page at the same time
            result = cache.remember(key, compute)
            if any(fingerprint(folder, name) != then for name, then in result["files"].items()):
                result = cache.remember(key, compute, refresh=True)
    except OSError as error:
        return unreadable(path, str(error))
    if "failure" in result:
        return unreadable(path, result["failure"])
    included = [name for name, found in result["files"].items() if found]
    return Statement(path, from_json(result["body"]), result["faults"], included)


def fingerprint(folder: Path, name: str) -> str | None:
    file = file_in(folder, name)
    return cache.file_digest(file) if file else None


@functools.cache
def _version() -> str:
    """Changes whenever the code that reads a statement does."""
    library = importlib.util.find_spec("plasTeX")
    here = Path(__file__).parent
    files = [*sorted(here.glob("*.*")), here.parent / "tree.py", library and library.origin]
    return cache.digest([cache.stamp(file) for file in files if file])


def _read_in_child(source: str, folder: Path, constants: Constants) -> dict[str, Any]:
    """The child prints a line for each file as it asks for it, and a last one with its result.

    Raises OSError if the failure is the machine's, so that it is not cached.
    """
    places = [*sys.path, str(Path(__file__).parents[4])]
    child = subprocess.run(
        [sys.executable, "-P", "-c", _START, str(folder), *places],
        input=json.dumps([source, dict(constants)]),
        capture_output=True,
        text=True,
    )
    lines = [json.loads(line) for line in child.stdout.split("\n")[:-1]]
    files = {line["file"]: line["fingerprint"] for line in lines if "file" in line}
    if child.returncode == -signal.SIGPROF:
        return {"files": files, "failure": f"reading it takes more than {SECONDS} s"}
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2] or f"status {child.returncode}"
        raise OSError(f"the process that reads TeX failed ({cause})")
    return {"files": files, **lines[-1]}
