"""Tells the machine's trouble from a program's fault."""

import shutil

from judge.errors import JudgingError
from judge.sandbox.client import Sandbox
from judge.sandbox.spec import RunResult, RunSpec


def check(sandbox: Sandbox, spec: RunSpec, run: RunResult, said: bytes = b"") -> None:
    """Raises JudgingError if the machine may have made the sandbox's last run fail."""
    folder = sandbox.folder
    if (
        b"no space left" in (run.stderr + said).lower()
        and shutil.disk_usage(folder).free < spec.output
    ):
        raise JudgingError(f"the disk of {folder.parents[1]} is full; free some, or set TMPDIR")
