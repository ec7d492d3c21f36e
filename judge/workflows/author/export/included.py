"""A problem's drivers as a Kattis package's included code, and the languages that it allows.

A Kattis judge copies `include/LANGUAGE/` over the submission's files, and builds them together. It
neither renames the submission nor sets its `main` aside, as the judge does for a driver. So each
language's driver gets a name that a submission is unlikely to have or, where the format fixes the
name of the entry point, a small entry point that starts it.
"""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.errors import Unsupported
from judge.formats.casefolder import files_below
from judge.judging.prepared import PreparedProblem
from judge.languages import quirks
from judge.languages.driving import Side
from judge.model import Driver, Problem, Program, Solution
from judge.solutions.drivers import Drivers
from judge.solutions.staging import stage
from judge.text import decode
from judge.workflows.author.export.data import Files, plain_name
from judge.workflows.author.export.programs import template

Sources = dict[str, bytes]
_CODES = {"python": "python3", "pypy": "python3"}  # the format's names, where they are not ours


class _Form(NamedTuple):
    """How a package holds a driver in one language."""

    entry: Callable[[str, Sources], Sources]  # given the driver's main file, and all of its files
    difference: str  # for a submission there
    has_one_main: bool = False  # a second `main` does not link
    unfit: str = "(?!)"  # a pattern for a driver that cannot be included code


def _linked(main: str, sources: Sources) -> Sources:
    return _renamed(main, f"included-driver{PurePosixPath(main).suffix}", sources)


def _called_main(main: str, sources: Sources) -> Sources:
    return _renamed(main, f"main{PurePosixPath(main).suffix}", sources)


def _behind_python_script(main: str, sources: Sources) -> Sources:
    """The format starts Python at __main__.py, and problemtools at main.py."""
    driver, entries = "included_driver.py", ("main.py", "__main__.py")
    sources = _renamed(main, driver, sources)
    script = template(
        "included_main.txt", driver=driver, included=repr([*sorted(sources), *entries])
    )
    return _added(dict.fromkeys(entries, script.encode()), sources)


def _behind_main_class(main: str, sources: Sources) -> Sources:
    name = main.removesuffix(".java")
    if name == "Main":
        return sources
    method = f"public static void main(String[] args) throws Throwable {{ {name}.main(args); }}"
    return _added({"Main.java": f"public class Main {{\n    {method}\n}}\n".encode()}, sources)


def _renamed(old: str, new: str, sources: Sources) -> Sources:
    return _added({new: sources[old]}, {key: text for key, text in sources.items() if key != old})


def _added(new: Sources, sources: Sources) -> Sources:
    if taken := new.keys() & sources.keys():
        text = f"a package needs the name {min(taken)} for its entry point; rename that file"
        raise Unsupported(text)
    return sources | new


_LINKED = _Form(
    _linked, "one with its own main is CE", has_one_main=True, unfit=r'#\s*include\s*"solution\.c'
)
_FORMS = {
    "c": _LINKED,
    "cpp": _LINKED,
    "python3": _Form(_behind_python_script, "it must not be called main.py"),
    "java": _Form(
        _behind_main_class, "it must have no class Main, and no package", unfit=r"(?m)^package\s"
    ),
    "javascript": _Form(_called_main, "it must be called solution.js, and export its functions"),
    "rust": _Form(_called_main, "it must be called solution.rs, with `pub` functions"),
}


def check(problem: Problem, has_included_code: bool, has_languages: bool) -> None:
    """Raises Unsupported if the format cannot hold the problem's drivers or its `languages`."""
    if (problem.drivers or problem.include) and not has_included_code:
        text = "DOMjudge builds a submission with no included code, so it cannot run a driver"
        raise Unsupported(f"{text}; try --format kattis-2025", problem.path)
    are_of_drivers = set(problem.languages) <= {driver.language for driver in problem.drivers}
    if not (has_languages or are_of_drivers):
        text = (
            "this format cannot limit the languages; try --format kattis-2025, "
            "or remove `languages` and limit them on the other judge"
        )
        raise Unsupported(text, problem.path)


def languages(prepared: PreparedProblem) -> list[str]:
    """The format's names for the languages allowed. With none, all are."""
    problem = prepared.problem
    names = problem.languages or [driver.language for driver in problem.drivers]
    return list(dict.fromkeys(_code(prepared, name) for name in names))


def files(prepared: PreparedProblem, legacy: bool, notes: list[str]) -> Files:
    """The folder include/. Adds to `notes` how a submission fares otherwise there."""
    problem, allowed, found = prepared.problem, languages(prepared), Files()
    for parent, prefix, name in files_below(problem.include) if problem.include else ():
        language, _, rest = (prefix + name).partition("/")
        found[f"include/{_code(prepared, language)}/{rest}"] = (parent / name).read_bytes()
    written = set()
    for driver in problem.drivers:
        if (code := _code(prepared, driver.language)) not in allowed:
            continue
        if code in written:
            raise Unsupported(f"a package has one driver for {code} and its dialects", problem.path)
        if code not in _FORMS:
            text = f"a package cannot hold a driver in {code}, only in {', '.join(_FORMS)}"
            raise Unsupported(text, driver.path)
        written.add(code)
        sources = _FORMS[code].entry(*_driver_sources(prepared, driver, code))
        for name in sources:
            if any(part != plain_name(part) for part in name.split("/")):
                raise Unsupported(f"uses {name}, which a package cannot hold there", driver.path)
        found |= {f"include/{code}/{name}": text for name, text in sources.items()}
        notes.append(f"for a submission in {code}, the package differs: {_FORMS[code].difference}")
    if legacy and allowed:
        notes.append(f"this format has no `languages`; allow only {', '.join(allowed)} there")
    return found


def fitted(
    prepared: PreparedProblem, program: Program, main: str, sources: Sources
) -> tuple[str, Sources]:
    """A jury's solution, changed so that the included driver can call it, and its main file."""
    language = prepared.languages.named(prepared.gather(program).language)
    driver = Drivers(prepared.problem, prepared.settings).of(language)
    if not (driver and (form := _FORMS.get(_code(prepared, language.name)))):
        return main, sources
    side = Side({key: text.decode(errors="surrogateescape") for key, text in sources.items()}, main)
    texts = {
        key: driver.driving.solution_text(key, side, driver.side)
        for key in sources
        if language.owns(key)
    }
    sources = sources | {key: text.encode(errors="surrogateescape") for key, text in texts.items()}
    if driver.driving.module:
        name = f"{driver.driving.module}{language.extensions[0]}"
        return name, _renamed(main, name, sources)
    if form.has_one_main and quirks.of(language).starts(decode(sources[main])):
        return main, sources | {main: b"#define main unused_main\n" + sources[main]}
    return main, sources


def _driver_sources(prepared: PreparedProblem, driver: Driver, code: str) -> tuple[str, Sources]:
    """A driver's main file, and all of its files. A Java driver is named after its class."""
    language = prepared.languages.named(driver.language)
    read = Drivers(prepared.problem, prepared.settings).of(language)
    assert read
    main, texts = read.side.main, read.side.files
    if re.search(_FORMS[code].unfit, texts[main]):
        text = "included code can neither #include the submission nor be in a Java package"
        raise Unsupported(text, driver.path)
    sources = {key: text.encode(errors="surrogateescape") for key, text in texts.items()}
    if not language.classes:
        return main, sources
    alone = Solution(main, language.name, main, {main: sources[main]})
    name = stage(alone, language).main_class + language.extensions[0]
    return name, _renamed(main, name, sources)


def _code(prepared: PreparedProblem, name: str) -> str:
    language = prepared.languages.named(name)
    family = language.dialect_of or language.name
    return _CODES.get(family, family)
