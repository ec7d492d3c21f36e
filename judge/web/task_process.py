"""Does a task's work in a process of its own, with launchers of its own.

A search makes its inputs in Python. On a thread it would hold the global lock, and every page would
queue behind it. The process sends its progress, its notes and its result back through a pipe. It
lives only as long as its standard input is open, so it ends its runs in the same way whether the
task is stopped, the server shuts down or the server is killed.
"""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from judge.errors import JudgeError, JudgingError
from judge.judging import machine
from judge.judging.executor import Executor
from judge.web.tasks import Task
from judge.workers import start_process


def call(task: Task, jobs: int, function: Callable[..., object], *arguments: Any) -> object:
    """Returns `function(executor, progress, *arguments)`. All of those are pickled."""
    order = pickle.dumps((jobs, function, arguments))
    death = contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError)
    with death, start_process(__name__) as process:  # leaving it closes the pipes, and waits
        return _follow(task, process, order)
    raise JudgingError("its process was ended from outside; start it again")


def _follow(task: Task, process: "subprocess.Popen[bytes]", order: bytes) -> object:
    assert process.stdin and process.stdout
    process.stdin.write(order)
    process.stdin.flush()
    task.on_stop(process.stdin.close)
    while True:
        match pickle.load(process.stdout):
            case "event", event:
                task.status(event)
            case "note", text:
                task.notes.append(text)
            case "error", text:
                raise JudgeError(text)
            case "result", result:
                return result


class _Sender(logging.Handler):
    """The process's end of the pipe. It also takes the judge's warnings."""

    def __init__(self, pipe: BinaryIO) -> None:
        super().__init__()
        self._pipe, self._sending = pipe, threading.Lock()

    def send(self, kind: str, value: object) -> None:
        message = pickle.dumps((kind, value))
        with self._sending, contextlib.suppress(BrokenPipeError):
            self._pipe.write(message)
            self._pipe.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send("note", record.getMessage())


def main() -> None:
    """Runs in the process. The main thread only waits for its standard input to close."""
    sender = _Sender(sys.stdout.buffer)
    logging.getLogger("judge").addHandler(sender)
    try:
        jobs, function, arguments = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):  # the server has gone already
        return

    def work(executor: Executor) -> None:
        try:
            result = function(executor, lambda event: sender.send("event", event), *arguments)
            sender.send("result", result)
        except Exception as error:
            sender.send("error", machine.describe(error))

    with Executor(jobs) as executor:
        threading.Thread(target=work, args=(executor,), daemon=True).start()
        sys.stdin.buffer.read()
    os._exit(0)  # without waiting for a thread that is still making an input
