"""Lays a solution's files out together with a problem's driver."""

import posixpath

from judge.errors import CompileError, JudgingError
from judge.languages.driving import Side, beside
from judge.languages.sources import Staged
from judge.model import Solution
from judge.solutions import staging
from judge.solutions.drivers import DriverSources

_SHOWN_FOLDER = "driver/"  # before the driver's name in messages, since a student's may be the same


def stage(
    solution: Solution,
    sources: dict[str, bytes],
    given: dict[str, bytes],
    driver: DriverSources,
    warnings: list[str],
) -> Staged:
    """`sources` are the solution's, and `given` are the files of the problem's `include`.

    Raises JudgingError if the driver is plainly unfit, and CompileError if the solution is.
    """
    theirs, driving, language = driver.side, driver.driving, driver.driving.quirks.language
    if flaw := driving.flaw(theirs):
        raise JudgingError(f"the driver {theirs.main} {flaw}")
    texts = {key: text.decode(errors="surrogateescape") for key, text in sources.items()}
    main = solution.main.removeprefix(solution.folder)
    own = Side(texts, main, solution.built, solution.roots, bool(solution.folder))
    their_names = driving.driver_names(own, theirs)
    files = {name: driving.driver_text(key, own, theirs) for key, name in their_names.items()}
    names = _add_solution(files, own, driver, warnings)
    start = their_names[theirs.main]
    compiled = [their_names[key] for key in (theirs.main, *theirs.built) if key in their_names]
    compiled += [names[key] for key in (main, *own.built) if key in names]
    compiled += filter(language.owns, given)
    roots = (*own.roots, ".", *(beside(main, root) for root in (".", *theirs.roots)))
    renamed = [(ours, key) for key, ours in names.items() if ours != key]
    staged = Staged(
        files={name: text.encode(errors="surrogateescape") for name, text in files.items()} | given,
        main=start,
        compiled=tuple(dict.fromkeys(compiled)),
        main_class="",
        data=tuple(key for key in given if staging.is_data(key, language)),
        home="",
        roots=tuple(dict.fromkeys(roots)),
        renamed=(*renamed, (start, _SHOWN_FOLDER + theirs.main)),
        warnings=tuple(warnings),
        own=tuple(names.values()),
        own_main=names[main],
        driver=tuple(their_names.values()),
    )
    return driving.finished(staging.placed(staged), own, theirs)


def _add_solution(
    files: dict[str, str], own: Side, driver: DriverSources, warnings: list[str]
) -> dict[str, str]:
    """Adds the solution's files to the driver's. Returns the names of those that were added.

    A file of the driver's takes the place of the solution's file of that name. Students send back
    the header that they were given, and their copy may be old or changed.
    """
    theirs, driving = driver.side, driver.driving
    renamed, names = driving.solution_names(own, theirs), {}
    for key, text in own.files.items():
        name, original = renamed.get(key, key), theirs.files.get(posixpath.basename(key))
        if key == own.main:
            while name in files:
                name = "_".join(posixpath.splitext(name))
        elif name == renamed.get(own.main):
            cause = f"The driver takes {own.main} as {posixpath.basename(name)}"
            raise CompileError(f"{cause}, so the solution's own {key} needs another name.")
        elif not name or name in files or (original and key.endswith(driving.headers)):
            if original is None or original.split() != text.split():
                warnings.append(f"{key} is left out: the problem's own is used in its place")
            if name and original:  # a header in another folder is still included from there
                files.setdefault(name, original)
            continue
        names[key], files[name] = name, driving.solution_text(key, own, theirs)
    return names
