"""Finds the problem that a user means, and reads it in whatever format it has."""

import os
from pathlib import Path

from judge.errors import UsageError, short_path, warn
from judge.files import cache
from judge.formats import native, short_ids, workspace
from judge.model import Group, Problem
from judge.names import is_litter, natural

_PACKAGE_FILES = ("problem.yaml", "problem.xml")
_CONTEST_DEPTH = 3


def load(name: str | Path) -> Problem:
    """Loads a problem by its id in the workspace, or by the path of a spec or a package."""
    return _load(name, workspace.find())


def outline(name: str | Path) -> native.Outline:
    """As `load`, but it may leave the cases out."""
    path = _locate(name, workspace.find())
    return native.outline(path) if path.is_file() else native.Outline(load(name), None)


def _load(name: str | Path, home: Path | None) -> Problem:
    path = _locate(name, home)
    if path.is_file():
        return native.load(path)
    if is_package(path):
        if (path / "problem.xml").is_file():
            from judge.formats.polygon import load as load_package
        else:
            from judge.formats.kattis.package import load as load_package
        outside = home and not home.is_relative_to(path)  # nothing is written into a package
        archive = Path(os.path.abspath(name)) if path.is_relative_to(cache.root()) else None
        return load_package(path)._replace(workspace=home if outside else None, archive=archive)
    if inside := _packages(path, _CONTEST_DEPTH):
        names = ", ".join(str(one.relative_to(path)) for one in inside)
        raise UsageError(f"holds packages, and is none itself; name one of {names}", name)
    raise UsageError("is no package: it holds no problem.yaml and no problem.xml", name)


def expand(name: str) -> list[str | Path]:
    """Returns the packages in a contest's folder. Any other name is returned as a list of one."""
    name = full_name(name, pick=True)
    path = _locate(name, workspace.find())
    found = _packages(path, _CONTEST_DEPTH) if path.is_dir() else []
    for file in sorted(path.iterdir()) if found and found != [path] else ():
        if file.suffix.lower() in (".zip", ".kpp") and file.with_suffix("") not in found:
            warn(f"note: {short_path(file)} is passed over; if it is a package, name it by itself")
    return [*found] or [name]


def full_name(name: str, *, pick: bool, file: Path | None = None) -> str:
    """Completes an id of which the user has typed the start. Any other name is left as it is."""
    path = Path(os.path.abspath(file)) if file else None
    home = workspace.find() or (path and workspace.find(path))
    if not home or is_whole(name, home):
        return name
    near = (path and workspace.owner(home, path)) or workspace.owner(home, Path.cwd())
    return short_ids.complete(home, name, pick=pick, near=near) or name


def is_whole(name: str, home: Path) -> bool:
    """Whether a name needs no completing: it is a whole id, or a path that may hold a problem."""
    kinds = (*workspace.SPEC_SUFFIXES, ".zip", ".kpp", ".xml")
    is_file = os.path.isfile(name) and Path(name).suffix.lower() in kinds
    return bool(workspace.specs(home, name)) or os.path.isdir(name) or is_file


def for_file(
    file: Path, name: str | None, cases: Path | None = None, bare: bool = False
) -> Problem:
    """Loads the problem on which a submitted file is to be judged.

    That is the problem that `name` gives, or else the one among whose solutions the file lies. The
    folder `cases` replaces its cases. If there is no such problem, `cases` or `bare` allows one
    with the default rules.
    """
    if not file.exists():
        raise UsageError("no such file; check the path", file)
    path = Path(os.path.abspath(file))
    home = _home(path, name, cases) if name or cases else workspace.find(path)
    if name or cases:
        is_spec = name and Path(name).suffix.lower() in workspace.SPEC_SUFFIXES
        ruling = workspace.find(Path(name)) if name and is_spec else home  # a spec brings its own
        for rules in workspace.passed_over(path, ruling):
            ruler = f"the workspace {ruling}" if ruling else "the current folder"
            warn(f"{short_path(rules)} is not used: with -p or --cases, {ruler} sets the rules")
    if found := name or _owner(path, home):
        problem = _load(found, home)
        if cases and not name and isinstance(found, Path):
            note = f"the checker and the limits are those of the package {short_path(found)}"
            warn(f"{note}; -p names another problem")
    elif cases or bare:
        place = Path(os.path.abspath(cases or file))
        problem = Problem(place.stem, place, Group("", ()), workspace=home)
    else:
        advice = "name it with --problem ID, or give a folder of cases with --cases DIR"
        raise UsageError(f"its problem is not known; {advice}", file)
    return native.with_cases(problem, Path(os.path.abspath(cases))) if cases else problem


def _home(file: Path, name: str | None, cases: Path | None) -> Path | None:
    """Chooses the workspace for a call that names its own problem or cases.

    The file may be a stranger's, such as a student's upload, and a workspace around it could bring
    its own rules and compilers. So the workspace of the current folder wins. The one around the
    file is used only if the call refers to it, or, with a warning, if the file is among the
    solutions of one of its problems.
    """
    if here := workspace.find():
        return here
    if not (theirs := workspace.find(file)):
        return None
    if name and workspace.specs(theirs, name):
        return theirs  # no other has that problem
    named = [Path(os.path.abspath(place)) for place in (name, cases) if place]
    if any(place.is_relative_to(theirs) and place.exists() for place in named):
        return theirs
    if not name and isinstance(problem := _owner(file, theirs), str):
        warn(f"the checker and the limits are those of {problem} in the workspace {theirs}")
        return theirs
    return None


def _owner(file: Path, home: Path | None) -> str | Path | None:
    """The id or the package of the problem among whose solutions a file lies."""
    for folder in file.parents:
        if home and folder.parent == home / "submissions" and workspace.specs(home, folder.name):
            return folder.name
        if folder.name in ("submissions", "solutions") and is_package(folder.parent):
            return folder.parent
    return None


def _locate(name: str | Path, home: Path | None) -> Path:
    """Resolves an id or a path to a spec's file or to a folder. An archive is unpacked."""
    if home and isinstance(name, str) and workspace.specs(home, name):
        return workspace.spec(home, name)
    path = Path(os.path.abspath(name))
    if path.is_dir():
        return path
    if path.is_file():
        if path.suffix.lower() in (".zip", ".kpp"):
            return _unpacked(path)
        if path.name in _PACKAGE_FILES and path.parent.name != "problems":
            return path.parent
        if path.suffix.lower() in workspace.SPEC_SUFFIXES:
            return path
    if os.sep in str(name) or path.suffix:
        raise UsageError(
            "no spec or package is there; check the path, or give a problem's id", name
        )
    return workspace.spec(home or workspace.require(), str(name))


def _unpacked(file: Path) -> Path:
    from judge.files import archive

    def fill(place: Path) -> None:
        (place / file.stem).mkdir()
        archive.unpack(file, place / file.stem)

    key = cache.digest(file.stem, cache.file_digest(file))
    return archive.inner(cache.folder("package", key, fill) / file.stem)


def is_package(folder: Path) -> bool:
    marks = (*_PACKAGE_FILES, "domjudge-problem.ini")
    return any((folder / mark).is_file() for mark in marks) or (folder / "data/secret").is_dir()


def _packages(folder: Path, depth: int) -> list[Path]:
    """The packages at most `depth` levels below a folder, in natural order."""
    if is_package(folder):
        return [folder]
    inside = [path for path in folder.iterdir() if path.is_dir() and not is_litter(path.name)]
    inside.sort(key=lambda path: natural(path.name))
    return [found for path in inside if depth for found in _packages(path, depth - 1)]
