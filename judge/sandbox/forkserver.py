"""Runs in the sandbox, as `python -c THIS MAIN`, and forks a new run of MAIN for each request.

It never runs MAIN itself and never reads a request's streams, so each run starts as clean as a new
interpreter. It must work on any Python 3, with nothing of the judge to import.

Standard input is a socket. A request is the arguments, each after a NUL, with descriptors for the
three streams. The reply is the wait status and the peak memory in KiB.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import atexit
import gc
import io
import os
import sys
import types
import warnings

# Importing these leaves no state that a run could tell. `random` is seeded anew at each fork.
_SHARED = (
    "argparse array bisect cmath collections copy dataclasses datetime decimal enum fractions "
    "functools hashlib heapq itertools json math operator pathlib random re statistics string "
    "struct textwrap time typing"
)
_IDLE_SECONDS = 30
_END_STRAYS = _signal.SIGUSR2
_NEEDS_COLD_RUN = _signal.SIGUSR1  # ends a run whose result a new interpreter might not give


def serve(main: str) -> None:
    channel = _socket.socket(fileno=os.dup(0))
    channel.settimeout(_IDLE_SECONDS)
    with open(os.devnull, "rb") as null:  # a stream that was opened on a socket would never seek
        os.dup2(null.fileno(), 0)
    raw = io.BufferedReader(io.FileIO(0, closefd=False))
    stdin = io.TextIOWrapper(raw, sys.stdin.encoding, sys.stdin.errors, newline="\n")
    vars(stdin)["mode"], raw.raw.name = "r", "<stdin>"
    vars(sys).update(stdin=stdin, __stdin__=stdin)
    with open(main, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("error")  # only a new interpreter would print one at each run
        code = compile(file.read(), main, "exec", dont_inherit=True)
    for name in set(code.co_names).intersection(_SHARED.split()):
        __import__(name)
    if sys.path[0] == "":
        sys.path[0] = os.path.dirname(main)
    _signal.signal(_END_STRAYS, _signal.SIG_IGN)
    if hasattr(gc, "freeze"):
        gc.freeze()
    while True:
        request, ((_, _, rights),), _, _ = channel.recvmsg(1 << 16, _socket.CMSG_SPACE(12))
        streams = memoryview(rights).cast("i").tolist()
        if not (child := os.fork()):
            channel.close()
            _run(code, [main, *map(os.fsdecode, request.split(b"\0")[1:])], streams)
        for stream in streams:
            os.close(stream)
        _, status, usage = os.wait4(child, 0)
        os.kill(0, _END_STRAYS)
        channel.send(b"%d %d" % (status, usage.ru_maxrss))


def _run(code: types.CodeType, argv: list[str], streams: list[int]) -> None:
    """Never returns."""
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    _signal.signal(_END_STRAYS, _signal.SIG_DFL)
    sys.argv, sys.modules["__main__"] = argv, (module := types.ModuleType("__main__"))
    vars(module).update(__file__=argv[0], __builtins__=sys.modules["builtins"])
    status: object = 0
    try:
        exec(code, vars(module))
    except SystemExit as ending:
        status = 0 if ending.code is None else ending.code
    except (RecursionError, MemoryError, KeyboardInterrupt):
        os.kill(os.getpid(), _NEEDS_COLD_RUN)
    except BaseException as error:
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)
        status = 1
    if isinstance(status, int) and 0 <= status < 256 and _can_skip_finalization():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    raise SystemExit(status)


def _can_skip_finalization() -> bool:
    """Whether taking the interpreter apart, which costs more than most runs, would go unseen."""
    if not hasattr(gc, "freeze") or _thread._count() or atexit._ncallbacks():
        return False
    if (
        (sys.stdout, sys.stderr) != (sys.__stdout__, sys.__stderr__)
        or sys.stdout.closed
        or sys.stderr.closed
    ):
        return False
    objects = gc.get_objects()  # only the run's own: the rest is frozen
    mortal = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    return "_ctypes" not in sys.modules and all(
        type(one) in (io.FileIO, io.BufferedReader, io.TextIOWrapper)
        and (one.closed or not one.writable())
        for one in (objects if mortal else ())
        if type(one) in mortal
    )


if __name__ == "__main__":
    serve(sys.argv[1])
