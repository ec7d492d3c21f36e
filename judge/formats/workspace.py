"""The workspace: the nearest folder that holds problems/."""

import os
from pathlib import Path

from judge.errors import UsageError
from judge.names import hint, is_litter, natural

SPEC_SUFFIXES = (".yaml", ".yml")
_RULES = ("problems", "judge.yaml", "judge.yml")


def find(near: Path | None = None) -> Path | None:
    """Searches upward from `near`, and then from the current folder."""
    starts = [Path(os.path.abspath(near))] if near else []
    for start in (*starts, Path.cwd()):
        for folder in (start, *start.parents):
            if os.path.isdir(folder / "problems"):
                return folder
    return None


def owner(home: Path, folder: Path) -> str | None:
    """The problem whose submissions/ID/ this folder is, or lies in."""
    for above in (folder, *folder.parents):
        if above.parent == home / "submissions" and specs(home, above.name):
            return above.name
    return None


def current() -> str | None:
    """The problem whose submissions/ID/ is the current folder, or lies above it."""
    home = find()
    return owner(home, Path.cwd()) if home else None


def passed_over(file: Path, home: Path | None) -> list[Path]:
    """The problems/ folders and settings files above a file that do not apply to it.

    Those in `home`, or in a folder above `home`, are left out.
    """
    ours = Path(os.path.realpath(home or "."))
    folders = (f for f in (file, *file.parents) if not ours.is_relative_to(os.path.realpath(f)))
    places = (folder / name for folder in folders for name in _RULES)
    return [place for place in places if os.path.exists(place)]


def require() -> Path:
    if not (workspace := find()):
        raise UsageError("no problems/ folder here or above; start one with `judge new ID`")
    return workspace


def ids(workspace: Path) -> list[str]:
    files = (file for file in _spec_files(workspace) if not is_litter(file.name))
    return sorted({file.stem for file in files}, key=natural)


def specs(workspace: Path, problem: str) -> list[Path]:
    """Every file that could be this problem's spec. More than one is an error to `spec`."""
    return sorted(file for file in _spec_files(workspace) if file.stem == problem)


def _spec_files(workspace: Path) -> list[Path]:
    """There may be no problems/ folder: a set of packages needs none."""
    folder = workspace / "problems"
    files = folder.iterdir() if folder.is_dir() else ()
    return [file for file in files if file.suffix.lower() in SPEC_SUFFIXES]


def spec(workspace: Path, problem: str) -> Path:
    found = specs(workspace, problem)
    if len(found) > 1:
        raise UsageError(f"{found[1].name} lies beside it; keep one of the two", found[0])
    if not found:
        advice = hint(problem, ids(workspace)) if ids(workspace) else "make it with `judge new`"
        raise UsageError(f"no problem is called {problem}; {advice}", workspace / "problems")
    return found[0]
