"""Runs a Python solution, and writes its call stack to a file every few milliseconds of CPU time.

This file runs in the sandbox under the solution's interpreter; the judge never imports it.
"""

import atexit
import faulthandler
import os
import runpy
import signal
import sys
import time

INTERVAL = 0.005


def sample_cpython(samples: int) -> None:
    # A handler written in Python waits for the next call or loop, and so misses a slow line that
    # has neither. faulthandler's is in C, and runs at once.
    faulthandler.register(signal.SIGPROF, samples, all_threads=False)


def sample_pypy(samples: int) -> None:
    # Compiled loops look for signals only at their ends. The interpreter does at each step.
    __import__("pypyjit").set_param("off")
    last = [time.process_time()]

    def write_stack(number: int, frame: object) -> None:
        text = "Stack\n"
        for _ in range(100):
            if frame:
                code, line = frame.f_code, frame.f_lineno  # type: ignore[attr-defined]
                text += f'  File "{code.co_filename}", line {line}\n'
                frame = frame.f_back  # type: ignore[attr-defined]
        missed = round((time.process_time() - last[0]) / INTERVAL)
        os.write(samples, text.encode(errors="replace") * missed)
        last[0] = time.process_time()

    signal.signal(signal.SIGPROF, write_stack)


if __name__ == "__main__":
    del sys.argv[0]
    sample = sample_pypy if sys.implementation.name == "pypy" else sample_cpython
    sample(os.open("judge-samples", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600))
    atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)
    signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)
    runpy.run_path(sys.argv[0], run_name="__main__")
