"""Runs in the sandbox, as `python -c THIS MAIN`, and forks a new run of MAIN for each request.

It never runs MAIN itself and never reads a request's streams, so each run starts as clean as a new
interpreter. It must work on CPython 3.8 and later, with nothing of the judge to import.

Standard input is a socket. A request is the arguments, each after a NUL, with descriptors for the
three streams. The reply is the wait status and the peak memory in KiB.
"""

from __future__ import annotations

import _ast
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
_STARTS_PROCESS = ("os.fork", "os.posix_spawn", "os.system", "subprocess.")
_HIGHEST_LIMIT = 2**31 - 1
_IDLE_SECONDS = 30
_END_STRAYS = _signal.SIGUSR2
_NEEDS_COLD_RUN = _signal.SIGUSR1  # ends a run whose result a new interpreter might not give


def serve(main: str, headroom: int) -> None:
    """Serves requests. `headroom` is how deeply MAIN could recurse in a new process."""
    channel = _socket.socket(fileno=os.dup(0))
    channel.settimeout(_IDLE_SECONDS)
    with open(main, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("error")  # only a new interpreter would print one at each run
        source = file.read()
        code = compile(source, main, "exec", dont_inherit=True)
    for name in _imports(source, main):
        if name in _SHARED.split():
            __import__(name)
    if sys.path[0] == "":
        sys.path[0] = os.path.dirname(main)
    _signal.signal(_END_STRAYS, _signal.SIG_IGN)
    _hide_depth(headroom - _headroom_of_a_run())
    _refuse_threads()
    stdin_kind = None
    while True:
        request, ((_, _, rights),), _, _ = channel.recvmsg(1 << 16, _socket.CMSG_SPACE(12))
        streams = memoryview(rights).cast("i").tolist()
        if stdin_kind != (kind := _kind_of(streams[0])):
            stdin_kind = kind
            _open_stdin(streams[0])
            gc.freeze()
        if not (child := os.fork()):
            channel.close()
            _run(code, [main, *map(os.fsdecode, request.split(b"\0")[1:])], streams)
        for stream in streams:
            os.close(stream)
        _, status, usage = os.wait4(child, 0)
        os.kill(0, _END_STRAYS)
        channel.send(b"%d %d" % (status, usage.ru_maxrss))


def _imports(source: bytes, main: str) -> list[str]:
    """Lists the modules that MAIN imports unconditionally.

    Only these may be loaded in advance: with any other, a program that forgot an import might work.
    """
    tree = compile(source, main, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    names = []
    for statement in tree.body:  # type: ignore[attr-defined]
        if isinstance(statement, _ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, _ast.ImportFrom) and statement.module and not statement.level:
            names.append(statement.module)
    return names


def _kind_of(file: int) -> tuple[int, int, int]:
    """All that a stream learns of its file when it is opened, such as the size for its buffer."""
    status = os.fstat(file)
    return status.st_mode, status.st_blksize, os.lseek(file, 0, os.SEEK_CUR)


def _open_stdin(file: int) -> None:
    """Opens sys.stdin for files of this kind. In each fork that would add a tenth to a run."""
    os.dup2(file, 0)
    raw = open(0, "rb", closefd=False)  # noqa: SIM115
    stdin = io.TextIOWrapper(raw, sys.stdin.encoding, sys.stdin.errors, newline="\n")
    vars(stdin)["mode"], vars(raw.raw)["name"] = "r", "<stdin>"
    vars(sys).update(stdin=stdin, __stdin__=stdin)


def _new_main(argv: list[str]) -> types.ModuleType:
    """Sets up `__main__` and sys.argv as the interpreter does when it runs a file."""
    module = types.ModuleType("__main__")
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", argv[0])
    vars(module)["__loader__"] = loader
    if sys.version_info < (3, 14):
        vars(module)["__annotations__"] = {}
    vars(module).update(__builtins__=sys.modules["builtins"], __file__=argv[0])
    if sys.version_info < (3, 15):
        vars(module)["__cached__"] = None
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[sys.orig_argv.index("-c") :] = argv
    sys.argv, sys.modules["__main__"] = argv, module
    return module


def _headroom() -> int:
    """Counts how many more calls can be nested here."""
    try:
        return _headroom() + 1
    except RecursionError:
        return 0


def _headroom_of_a_run() -> int:
    """Measures a run's headroom. `serve` calls this and `_run` at the same depth."""
    names: dict[str, object] = {"_headroom": _headroom}
    exec("headroom = _headroom()", names)
    return int(str(names["headroom"]))


def _hide_depth(depth: int) -> None:
    """Gives back to the program the recursion depth that this file's own calls take.

    The real limit is always `depth` more than the one that the program sets or sees.
    """
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + depth)

    def setrecursionlimit(limit: int) -> None:
        set_limit(limit)  # which refuses a bad one
        set_limit(min(limit + depth, _HIGHEST_LIMIT))

    vars(sys).update(
        setrecursionlimit=setrecursionlimit, getrecursionlimit=lambda: get_limit() - depth
    )


def _give_up(*_: object, **__: object) -> None:
    """Ends this run with a signal, so that the judge repeats it as a new process."""
    os.kill(os.getpid(), _NEEDS_COLD_RUN)


def _refuse_threads() -> None:
    """Ends a run that starts a thread, which could recurse deeper than in a new process."""
    for module in filter(None, (_thread, sys.modules.get("threading"))):
        starters = [name for name in vars(module) if name.lstrip("_").startswith("start_")]
        vars(module).update(dict.fromkeys(starters, _give_up))


def _refuse_processes(event: str, _: object) -> None:
    """An audit hook that ends a run if it starts a process, which nothing here would measure."""
    if event.startswith(_STARTS_PROCESS):
        _give_up()


def _run(code: types.CodeType, argv: list[str], streams: list[int]) -> None:
    """Runs MAIN in the forked child, and exits as the interpreter would. It never returns."""
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    _signal.signal(_END_STRAYS, _signal.SIG_DFL)
    module = _new_main(argv)
    sys.addaudithook(_refuse_processes)
    callbacks_of_site = atexit._ncallbacks()  # An installed package's .pth file may register some.
    status: object = 0
    try:
        exec(code, vars(module))
    except SystemExit as ending:
        status = 0 if ending.code is None else ending.code
    except (RecursionError, MemoryError, KeyboardInterrupt):
        _give_up()
    except BaseException as error:
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)
        status = 1
    if atexit._ncallbacks() == callbacks_of_site:
        atexit._run_exitfuncs()  # the first step of finalization, so that the rest may be skipped
    if isinstance(status, int) and 0 <= status < 256 and _can_skip_finalization():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    raise SystemExit(status)


def _can_skip_finalization() -> bool:
    """Whether taking the interpreter apart, which costs more than most runs, would go unseen."""
    if atexit._ncallbacks():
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
    serve(sys.argv[1], _headroom())
