"""The `judge` command's process: what comes before the imports, and after the command."""

import atexit
import gc
import os
import sys


def run() -> None:
    gc.disable()  # until the imports are done: they make no garbage
    from judge.sandbox import process

    process.hold_standard_descriptors()
    try:
        # Two launchers start during the imports, one after the other: on two cores, both at once
        # would hold the imports up.
        early = sys.argv[1:2] in (["submit"], ["stress"])
        needs_answer = not any(word.startswith("--answer") for word in sys.argv)
        process.head_start(early or (sys.argv[1:3] == ["case", "add"] and needs_answer))
        from judge.cli.main import main

        process.head_start(early)
    except KeyboardInterrupt:
        sys.exit(130)
    status = main(sys.argv[1:])
    # Taking the interpreter apart would add a twentieth to a small run. `main` has flushed.
    atexit._run_exitfuncs()
    os._exit(status)


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the current folder, where a stranger's random.py may lie
    run()
