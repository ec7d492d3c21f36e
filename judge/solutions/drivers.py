"""Reads a problem's drivers from disk, and tells which sources define what a driver calls."""

import functools
import os
from pathlib import Path

from judge.errors import UsageError
from judge.languages import allowed, quirks
from judge.languages.driving import Driving, Side
from judge.languages.settings import Settings
from judge.languages.sources import Place
from judge.languages.table import Language
from judge.model import Driver, Problem, Program
from judge.solutions.finder import Finder
from judge.text import is_utf16, without_mark


class DriverSources:
    """A driver that has been read, with its language's way of joining it to a submission."""

    def __init__(self, side: Side, driving: Driving) -> None:
        self.side, self.driving = side, driving

    @functools.cached_property
    def _wanted(self) -> set[str]:
        return self.driving.wanted(self.side) - {"main"}

    def provided_by(self, text: str) -> set[str]:
        """The names that a source defines, and that the driver may need."""
        return self.driving.definitions(self.driving.quirks.masked(text)).keys() & self._wanted


class Drivers:
    """A problem's drivers, each of which is read when it is first asked for.

    Raises UsageError if the spec gives one to a language that is unknown, or cannot have one.
    """

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self._problem, self._settings = problem, settings
        self._drivers = allowed.drivers(problem, settings.languages)
        self._read: dict[str, DriverSources] = {}
        for driver in problem.drivers:
            self._driving(settings.languages.named(driver.language))

    def of(self, language: Language) -> DriverSources | None:
        """The driver for this language, or None if a submission in it is a whole program."""
        if language.name in self._drivers and language.name not in self._read:
            self._read[language.name] = self._sources(self._drivers[language.name], language)
        return self._read.get(language.name)

    def provided_by(self, language: Language, text: str) -> set[str]:
        driver = self.of(language)
        return driver.provided_by(text) if driver else set()

    def files(self) -> list[tuple[str, Path]]:
        """Every file of every driver, with a label that does not depend on where it lies."""
        found = []
        for driver in self._problem.drivers:
            language = self._settings.languages.named(driver.language)
            try:
                places = list(self._find(driver, language).taken.values())
            except (UsageError, OSError):  # a build says why
                places = [Place(driver.path.name, driver.path)]
            found += [(f"driver:{language.name}:{place.key}", place.path) for place in places]
        return found

    def _driving(self, language: Language) -> Driving:
        if driving := quirks.of(language).driving():
            return driving
        able = (one.name for one in self._settings.languages.values() if quirks.of(one).driving())
        text = f"{language.title} cannot have a driver; only these can: {', '.join(able)}"
        advice = "To take whole programs in it, list it under `languages`"
        raise UsageError(f"{text}. {advice}", self._problem.path)

    def _find(self, driver: Driver, language: Language) -> Finder:
        driving = self._driving(language)
        finder = _DriverFinder(Program(driver.path), self._problem, self._settings, driving)
        main = finder.top / driver.path.name
        if driver.files is not None:
            for path in (driver.path, *driver.files):
                finder.take(Place(path.name, path))
            return finder
        names = sorted(os.listdir(driver.path.parent)) if driving.headers else ()
        headers = filter(None, (finder.file(finder.top, name, driving.headers) for name in names))
        own = [file for file in headers if file.path.suffix in driving.headers]
        finder.take_with_uses([main, *own], main, driving.quirks)
        return finder

    def _sources(self, driver: Driver, language: Language) -> DriverSources:
        finder, driving = self._find(driver, language), self._driving(language)
        files = {}
        for key, file in finder.taken.items():
            if is_utf16(saved := finder.read(file)):
                raise UsageError("is saved as UTF-16; save it as UTF-8", file.path)
            compiled = driving.quirks.as_compiled(key, without_mark(saved), [])
            files[key] = compiled.decode(errors="surrogateescape")
        built = tuple(path.name for path in driver.files or () if language.owns(path.name))
        side = Side(files, driver.path.name, built, tuple(finder.roots))
        return DriverSources(side, driving)


class _DriverFinder(Finder):
    """Finds what a driver includes or imports, but never a file in the submission's place."""

    def __init__(
        self, program: Program, problem: Problem, settings: Settings, driving: Driving
    ) -> None:
        super().__init__(program, problem, settings)
        self._driving = driving

    def file(self, folder: Place, name: str, extensions: tuple[str, ...]) -> Place | None:
        found = super().file(folder, name, extensions)
        return None if found and self._driving.is_submission(found.key) else found
