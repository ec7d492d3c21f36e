"""Which languages a problem allows, and which of its drivers serves a language.

A name in a spec covers that language and its dialects. The first language of the table for an
extension also covers the others for it, so `python` covers `pypy`, but not the reverse.
"""

from judge.errors import Unsupported, UsageError
from judge.languages.table import Language, Languages
from judge.model import Driver, Problem
from judge.names import hint


def languages(problem: Problem, table: Languages) -> list[Language]:
    """Those that both the problem and its set allow. Raises UsageError if a name is wrong."""
    rules = {
        "driver": () if problem.languages else [driver.language for driver in problem.drivers],
        "languages": problem.languages,
        "its set's `languages`": problem.set_languages,
    }
    found = list(table.values())
    for key, names in rules.items():
        if key == "languages" and problem.path.is_dir():  # a package may list some that we lack
            known = {name for one in table.values() for name in (one.name, *one.aliases)}
            names = [name for name in names if name in known] or names
        if named := [_named(name, key, problem, table) for name in names]:
            found = [one for one in found if any(_covers(other, one, table) for other in named)]
    if not found:
        own = ", ".join(problem.languages or rules["driver"])
        text = f"allows {own}, and its set {', '.join(problem.set_languages)}, which leaves none"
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
        name = _named(driver.language, "driver", problem, table).name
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


def _covers(named: Language, language: Language, table: Languages) -> bool:
    takers = (one for one in table.values() if set(language.extensions[:1]) & set(one.extensions))
    return named.name in (language.name, language.dialect_of, next(takers, language).name)


def _named(name: str, key: str, problem: Problem, table: Languages) -> Language:
    try:
        return table.named(name)
    except Unsupported:
        text = f"{key} names an unknown language, {name}"
        raise UsageError(f"{text}; {hint(name, table)}", problem.path) from None
