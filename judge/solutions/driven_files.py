"""Which files of a folder are the solution, where a driver calls it.

Such a solution has no entry point. Its main file is the one that defines most of what the driver
needs. A student's own test program beside it is left out.
"""

from pathlib import Path

from judge.languages import quirks
from judge.languages.driving import words
from judge.languages.settings import Settings
from judge.languages.sources import MAX_SOURCE, Place
from judge.languages.table import Language
from judge.model import Problem
from judge.solutions import main_file
from judge.solutions.drivers import Drivers
from judge.solutions.finder import Finder
from judge.text import fold, without_mark


class DrivenFiles:
    def __init__(
        self, sources: dict[Place, Language], problem: Problem, settings: Settings, finder: Finder
    ) -> None:
        drivers = Drivers(problem, settings)
        self._sources, self._problem = sources, problem
        self._drivers, self._finder = drivers, finder
        # What each file defines of the names that its language's driver may need.
        self._names = {f: drivers.provided_by(sources[f], finder.text(f)) for f in sources}
        fitting = [file for file, names in self._names.items() if names]
        fitting = [f for f in fitting if not main_file.is_aside(f, problem.id)] or fitting
        self._fitting = [file for file in fitting if not self._is_starter(file)] or fitting

    def candidates(self) -> list[Place]:
        """The main file, or all that may be it. It is empty if no file defines anything wanted.

        Two files are rivals if they define the same name, or are in different languages. Of
        rivals, one that is named after the problem wins, then `solution`, and then `main`.
        """
        if not self._fitting:
            return []
        best = max(self._fitting, key=lambda file: len(self._names[file]))
        rivals = [file for file in self._fitting if self._are_rivals(file, best)]
        for name in filter(None, (self._problem.id, self._problem.own_id, "solution", "main")):
            if named := [file for file in rivals if fold(file.path.stem) == fold(name)]:
                rivals = named
                break
        most = max(len(self._names[file]) for file in rivals)
        fullest = (file for file in rivals[::-1] if len(self._names[file]) == most)
        found = sorted({self._finder.read(file): file for file in fullest}.values())
        return self._importers(found[0]) or found if len(found) == 1 else found

    def built_with(self, main: Place, built: list[Place]) -> list[Place]:
        """`built` without the main file's rivals, and with the files that define the rest."""
        driver = self._drivers.of(self._sources[main])
        if not driver or driver.driving.module or not self._names[main]:
            return built
        rest = [file for file in self._fitting if self._sources[file] == self._sources[main]]
        files = dict.fromkeys([*rest, *built])
        return [f for f in files if f != main and not self._names.get(f, set()) & self._names[main]]

    def _are_rivals(self, file: Place, other: Place) -> bool:
        shared = self._names[file] & self._names[other]
        return bool(shared) or self._sources[file] != self._sources[other]

    def _importers(self, main: Place) -> list[Place]:
        """If the driver imports one module, and the names lie in several: those that have all."""
        language = self._sources[main]
        driver = self._drivers.of(language)
        own = [file for file in self._fitting if self._sources[file] == language]
        names = set().union(*(self._names[file] for file in own))
        if not (driver and driver.driving.module) or names == self._names[main]:
            return []
        masked = quirks.of(language).masked
        return [
            file
            for file in self._sources
            if self._sources[file] == language and not main_file.is_aside(file, self._problem.id)
            if names <= words(masked(self._finder.text(file)))
        ]

    def _is_starter(self, file: Place) -> bool:
        """Whether it is one of the problem's attachments, unchanged but for how it was saved."""
        saved = self._finder.read(file)
        return any(_holds(path, saved) for _, path in self._problem.authoring.attachments)


def _holds(path: Path, content: bytes) -> bool:
    if not path.is_file() or path.stat().st_size > MAX_SOURCE:
        return False
    return without_mark(path.read_bytes()).split() == without_mark(content).split()
