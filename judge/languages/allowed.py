"""Which languages a problem allows, and which of its drivers serves a language.

A name in a spec covers that language and its dialects. The first language of the table for an
extension also covers the others for it, so `python` covers `pypy`, but not the reverse.
"""

from pathlib import Path

from judge.errors import Unsupported, UsageError
from judge.files import document
from judge.languages.table import Language, Languages
from judge.model import Driver, Problem
from judge.names import hint


def languages(problem: Problem, table: Languages) -> list[Language]:
    """Those that both the problem and its set allow. Raises UsageError if a name is wrong."""
    own = problem.languages or [driver.language for driver in problem.drivers]
    if problem.path.is_dir():  # a package may list some that we lack
        known = {name for one in table.values() for name in (one.name, *one.aliases)}
        own = [name for name in own if name in known] or own
    rules = (
        (own, "languages" if problem.languages else "driver", problem.path),
        (problem.set_languages, "languages", problem.set_path or problem.path),
    )
    found = list(table.values())
    for names, key, file in rules:
        if listed := [named(name, key, file, table) for name in names]:
            found = [one for one in found if any(_covers(other, one, table) for other in listed)]
    if not found:
        ours, theirs = ", ".join(own), ", ".join(problem.set_languages)
        text = f"allows {ours}, and its set {theirs}, which leaves none"
        raise UsageError(f"{text}; add a language to one of them", problem.path)
    return found


def for_file(name: str, problem: Problem, table: Languages) -> list[Language]:
    """The allowed languages that take a file of this name, the default first."""
    allowed = languages(problem, table)
    usual = [one for one in table.for_file(name) if one in allowed]
    return usual or [one for one in allowed if one.owns(name)][:1]


def refusal(language: Language, allowed: list[Language]) -> str:
    """The message of the CE for a language that is not allowed."""
    listed = ", ".join(f"{one.title} ({one.name})" for one in allowed)
    return f"{language.title} is not allowed for this problem. Allowed: {listed}."


def drivers(problem: Problem, table: Languages) -> dict[str, Driver]:
    """The driver for each language that has one. A language's own wins over one that covers it."""
    own: dict[str, Driver] = {}
    for driver in problem.drivers:
        name = named(driver.language, "driver", problem.path, table).name
        if own.setdefault(name, driver) is not driver:
            text = f"driver names {name} twice, as {own[name].language} and {driver.language}"
            raise UsageError(f"{text}; keep one", problem.path)
    covered = {
        language.name: driver
        for name, driver in own.items()
        for language in table.values()
        if _covers(table[name], language, table)
    }
    return covered | own


def named(name: str, key: str, file: Path, table: Languages) -> Language:
    """The language that a key of a spec or a set names. Raises UsageError if there is none."""
    try:
        return table.named(name)
    except Unsupported:
        text = f"{key} names an unknown language, {name}; {hint(name, table)}"
        raise UsageError(text, file, _line_of(name, key, file)) from None


def _line_of(name: str, key: str, file: Path) -> int:
    """The file is read again, since only this error needs the line. A package has none."""
    if file.suffix not in (".yaml", ".yml") or not file.is_file():
        return 0
    if (value := document.read(file).mapping()[key]).is_mapping:
        return value.mapping()[name].line
    return next((item.line for item in value.items() if item.text() == name), value.line)


def _covers(listed: Language, language: Language, table: Languages) -> bool:
    takers = (one for one in table.values() if set(language.extensions[:1]) & set(one.extensions))
    return listed.name in (language.name, language.dialect_of, next(takers, language).name)
