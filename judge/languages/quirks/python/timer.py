"""Runs a Python solution, and writes to a file how many nanoseconds of CPU time its own code took.

This file runs in the sandbox under the solution's interpreter; the judge never imports it.
"""

import atexit
import os
import sys
import time


def report(file: int, start: float) -> None:
    os.write(file, b"%d\n" % round(1e9 * (time.process_time() - start)))


if __name__ == "__main__":
    del sys.argv[0]
    records = os.open("judge-samples", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    with open(sys.argv[0], "rb") as source:
        code = compile(source.read(), sys.argv[0], "exec")
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__, sys.path[0] = sys.argv[0], os.path.dirname(sys.argv[0])
    atexit.register(report, records, time.process_time())
    exec(code, vars(main))
