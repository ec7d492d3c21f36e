"""The one switch for all that saves time and must change nothing else."""

import os


def enabled() -> bool:
    """False under `JUDGE_SHORTCUTS=0`, which is there to rule out a shortcut as a result's cause.

    Every shortcut asks here: series of runs, reused run folders, warm interpreters, precompiled
    headers, class-data archives, combined mutants, and inputs that are made in other processes. A
    build that was made with shortcuts is cached apart from one that was made without.
    """
    return os.environ.get("JUDGE_SHORTCUTS") != "0"
