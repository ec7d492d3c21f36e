"""The workspace: the nearest folder that holds problems/."""

import os
from pathlib import Path

from judge.errors import UsageError
from judge.names import hint, is_litter, natural

SPEC_SUFFIXES = (".yaml", ".yml")


def find(near: Path | None = None) -> Path | None:
    """From a file upward, or else from the current folder."""
    starts = [Path(os.path.abspath(near))] if near else []
    for start in (*starts, Path.cwd()):
        for folder in (start, *start.parents):
            if os.path.isdir(folder / "problems"):
                return folder
    return None


def require(near: Path | None = None) -> Path:
    if not (workspace := find(near)):
        raise UsageError("no problems/ folder here or above; start one with `judge new ID`")
    return workspace


def ids(workspace: Path) -> list[str]:
    files = (file for file in (workspace / "problems").iterdir() if not is_litter(file.name))
    return sorted(
        {file.stem for file in files if file.suffix.lower() in SPEC_SUFFIXES}, key=natural
    )


def specs(workspace: Path, problem: str) -> list[Path]:
    files = sorted((workspace / "problems").iterdir())
    return [file for file in files if file.stem == problem and file.suffix.lower() in SPEC_SUFFIXES]


def spec(workspace: Path, problem: str) -> Path:
    found = specs(workspace, problem)
    if len(found) > 1:
        raise UsageError(f"{found[1].name} lies beside it; keep one of the two", found[0])
    if not found:
        mend = hint(problem, ids(workspace)) if ids(workspace) else "make it with `judge new`"
        raise UsageError(f"no problem is called {problem}; {mend}", workspace / "problems")
    return found[0]
