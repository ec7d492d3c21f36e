"""Processes for the judge's own heavy work, such as scanning an upload or making a large input.

A thread will not do. It cannot be stopped, it shares the judge's memory, and it holds Python's
global lock, which stops every other thread. Each worker is a new interpreter, since a process that
has threads cannot safely fork.
"""

import contextlib
import functools
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from judge.errors import Cancelled, JudgeError, JudgingError

T = TypeVar("T")
# Where memory is not limited, glibc keeps the large blocks that are freed. Otherwise it returns
# each to the kernel, which then has to clear new pages for the next.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}


class TooCostly(JudgeError):
    """The work went over its limit of CPU time or memory."""


class Workers:
    """A pool of worker processes, and a context manager.

    Any thread may use it. Each call has a process to itself, so no call waits for another.
    """

    def __init__(self, seconds: float = 10, memory: int = 1 << 30, kept: int = 2) -> None:
        """`seconds` and `memory` limit each call, unless they are 0. The defaults suit an upload.

        The time is CPU time, so that a busy machine does not refuse more. Up to `kept` idle workers
        wait for the next call.
        """
        self._seconds, self._memory, self._kept = seconds, memory, kept
        self._is_closed = False
        self._lock = threading.Lock()
        self._start = functools.partial(start_process, __name__, {} if memory else _KEEP_MEMORY)
        self._idle = [self._start()]
        self._all = set(self._idle)

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            idle, self._idle, self._is_closed = self._idle, [], True
            for worker in self._all:
                worker.kill()
        for worker in idle:
            self._end(worker)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls the function in a worker, and returns or raises what it does.

        Raises TooCostly if it goes over a limit. The function, its arguments and its result are
        pickled.
        """
        worker = self._take()
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(pickle.dumps((self._seconds, self._memory, function, arguments)))
            worker.stdin.flush()
            result: T
            result, error = pickle.load(worker.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if self._end(worker) == -signal.SIGPROF:
                raise TooCostly(f"more than {self._seconds:g} s") from None
            raise JudgingError("a process that the judge works in was ended from outside") from None
        if isinstance(error, MemoryError):
            self._end(worker)
            raise TooCostly("too much memory")
        self._give_back(worker)
        if error:
            raise error
        return result

    def _take(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            worker = self._idle.pop() if self._idle else None
        if worker and worker.poll() is None:
            return worker
        if worker:
            self._end(worker)
        with self._lock:
            if self._is_closed:
                raise Cancelled("the work was stopped")
            self._all.add(worker := self._start())
        return worker

    def _give_back(self, worker: "subprocess.Popen[bytes]") -> None:
        with self._lock:
            if len(self._idle) < self._kept and not self._is_closed:
                self._idle.append(worker)
                return
        self._end(worker)

    def _end(self, worker: "subprocess.Popen[bytes]") -> int:
        """Kills the worker if it still runs, and returns its exit status."""
        with self._lock:
            self._all.discard(worker)
        with contextlib.suppress(BrokenPipeError), worker:  # which closes its pipes and reaps it
            worker.kill()
        return worker.wait()


def start_process(module: str, env: Mapping[str, str] = {}) -> "subprocess.Popen[bytes]":
    """Starts a module's `main` in a session of its own, so that Ctrl-C reaches only the judge."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    places = [*sys.path, str(Path(__file__).parents[1])]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code, *places],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
        env={**os.environ, **env},
    )


def main() -> None:
    """Runs in a worker. It answers calls until the judge closes the pipe or dies."""
    for number in (signal.SIGPROF, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)  # the kernel then ends it, even within C code
    while True:
        try:
            seconds, memory, function, arguments = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return
        if memory:
            most = resource.getrlimit(resource.RLIMIT_DATA)[1]
            with contextlib.suppress(ValueError, OSError):  # the machine's own limit is lower
                resource.setrlimit(resource.RLIMIT_DATA, (memory, most))
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            reply = pickle.dumps((function(*arguments), None))
        except Exception as error:
            reply = pickle.dumps((None, error))
        signal.setitimer(signal.ITIMER_PROF, 0)
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
