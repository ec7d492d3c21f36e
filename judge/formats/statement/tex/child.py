"""The process that reads one TeX statement. Its argument is the folder, and its input JSON."""

import contextlib
import json
import logging
import resource
import signal
import sys
from pathlib import Path

from judge.formats.statement.tex import SECONDS, commands, convert, engine, fingerprint
from judge.formats.statement.tree import file_in
from judge.model import MIB
from judge.text import read_text

_MEMORY = 1024 * MIB


def main() -> None:
    folder, pipe = Path(sys.argv[1]), sys.stdout
    source, constants = json.load(sys.stdin)
    sys.stdout = sys.stderr  # plasTeX prints some of its complaints
    logging.disable()
    _set_limits()

    def tell(**message: object) -> None:
        print(json.dumps(message), file=pipe, flush=True)

    def fetch(name: str) -> str | None:
        tell(file=name, fingerprint=fingerprint(folder, name))
        file = file_in(folder, name)
        return read_text(file) if file else None

    document = engine.Document(fetch, constants)
    commands.define(document)
    try:
        body = convert.body(document.read(source))
        tell(body=body, faults=document.faults)
    except (engine.Endless, RecursionError, MemoryError):
        tell(failure=f"a macro never ends, or grows too large, {document.place()}")
    except Exception:  # plasTeX has no one class for what it cannot read
        tell(failure=f"its TeX cannot be read {document.place()}")


def _set_limits() -> None:
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # the kernel then ends it, even within C code
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    most = resource.getrlimit(resource.RLIMIT_DATA)[1]
    with contextlib.suppress(ValueError, OSError):  # the machine's own limit is lower
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, most))
