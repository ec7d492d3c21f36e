"""A solution that is a folder: which of its files count, and which of them are compiled."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.languages.table import Language, Languages
from judge.model import Problem, Program, Solution
from judge.names import is_litter
from judge.solutions import main_file, scanners, staging
from judge.solutions.finder import Finder, Place

MAX_FILES = 10_000
_ENVIRONMENTS = ("node_modules", "site-packages", "venv", "CMakeFiles")
_QUOTED_NAME = rb"""(?<![^"'/\\\n])[^"'/\\\n]++(?=["'])"""  # the last part of a path in a string
_MARKS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


def is_environment(folder: Path) -> bool:
    """Whether a tool filled this folder with files that are not the user's."""
    return folder.name in _ENVIRONMENTS or any(os.path.lexists(folder / m) for m in _MARKS)


def walk(folder: Place, enters: Callable[[Path], bool] = lambda _: True) -> Iterator[Place]:
    """The files below a folder, less litter. A link to a folder is not followed."""
    count = 0
    for top, folders, files in os.walk(folder.path):
        folders[:] = sorted(f for f in folders if not is_litter(f) and enters(Path(top, f)))
        if (count := count + len(files)) > MAX_FILES:
            raise UsageError(f"holds over {MAX_FILES:,} files; name the main file", folder.path)
        for name in sorted(files):
            if not is_litter(name) and os.path.isfile(path := os.path.join(top, name)):
                yield folder / os.path.relpath(path, folder.path)


class Project:
    def __init__(
        self, program: Program, problem: Problem, languages: Languages, finder: Finder
    ) -> None:
        self._program, self._problem, self._languages = program, problem, languages
        self._finder, self._name = finder, finder.path.name
        if program.tool:
            self._files = list(walk(finder.top))
        else:
            found = walk(finder.top, lambda path: finder.allows(path) and not is_environment(path))
            self._files = [file for file in found if finder.allows(file.path)]
        named = [languages.named(program.language)] if program.language else []
        self._sources = {
            file: language
            for file in self._files
            for language in (named or languages.for_file(file.key))[:1]
            if language.owns(file.key) and file.key not in program.apart
        }
        ordinary = [file for file in self._files if not main_file.is_aside(file, problem.id)]
        sifted = not program.tool and any(file in self._sources for file in ordinary)
        finder.listed = ordinary if sifted else self._files

    def solution(self) -> Solution:
        """All but its files, which the finder has then taken."""
        if not self._sources:
            return self._without_sources()
        found = self._entry() or main_file.candidates(self._sources, self._problem, self._finder)
        main, language, finder = found[0], self._sources[found[0]], self._finder
        finder.roots, finder.warnings = {}, {}  # they were the other candidates'
        # A problem's driver, or a tool's own code, may use any file in ways that we cannot see.
        whole = self._program.tool or self._has_driver(language)
        if len(found) > 1 and not (whole and {self._sources[f] for f in found} == {language}):
            return self._ambiguous(found)
        if len(found) > 1 and self._program.tool:
            text = f"it is started from {main.key}, though {found[1].key} could start it too"
            finder.warnings[f"{text}; call the right one main"] = None

        others = [file for file in finder.listed if file in self._sources and file != main]
        built = self._built_too(others, main, language)
        kept = [file for file in others if whole and language.owns(file.key)]
        scanners.follow([main, *built, *kept], main, language, finder)
        data = []
        if self._program.tool:
            for file in self._files:
                finder.take(file)
            data = [file.key for file in self._files if staging.is_data(file.key, language)]
        elif not whole:
            self._warn_of_data(language)
            self._warn_of_tests(main, language)
        keys = tuple(file.key for file in built)
        return Solution(self._name, language.name, main.key, built=keys, data=tuple(data))

    def _without_sources(self) -> Solution:
        language = self._languages.choose(self._program, [file.key for file in self._files])
        if language.extensions:
            return Solution(self._name, language.name, fault=f"holds no {language.title} source")
        for file in self._files:  # its own scripts know what to do with them
            self._finder.take(file)
        return Solution(self._name, language.name, data=tuple(self._finder.taken))

    def _entry(self) -> list[Place]:
        """The file, or the file of the class, that a package names as the entry point."""
        entry = self._program.entry or ""
        stem = entry.rpartition(".")[2]
        named = [file for file in self._sources if file.key == entry or file.path.stem == stem]
        return (named or [file for file in self._sources if self._is_kotlins(file, entry)])[:1]

    def _is_kotlins(self, file: Place, entry: str) -> bool:
        """Whether the entry point is the class that Kotlin makes of this file, as HelloKt."""
        if not entry or self._sources[file].scanner != "kotlin":
            return False
        from judge.solutions.scanners import kotlin

        return kotlin.main_class(file.key, self._finder.read(file)) == entry

    def _has_driver(self, language: Language) -> bool:
        given = staging.included(self._problem.include, language).items()
        texts = (text.decode(errors="replace") for key, text in given if language.owns(key))
        return any(map(scanners.of(language).starts, texts))

    def _ambiguous(self, candidates: list[Place]) -> Solution:
        for file in candidates:
            self._finder.take(file)
        names = [file.key for file in candidates]
        listed = ", ".join([*names[:10], "…"] if len(names) > 10 else names)
        advice = f"call the right one {self._problem.id} or main"
        fault = f"{len(names)} candidates for the main file: {listed}; {advice}"
        return Solution(self._name, self._sources[candidates[0]].name, fault=fault)

    def _built_too(self, others: list[Place], main: Place, language: Language) -> list[Place]:
        """The files that the compiler must be given, since no source names them."""
        finder, scanner = self._finder, scanners.of(language)
        own = [file for file in others if language.owns(file.key)]
        if language.scanner == "go":
            own = [file for file in own if file.folder.key == main.folder.key]
        elif language.scanner == "c":  # a C++ compiler takes C too
            own = [file for file in others if language.owns(file.key) or file.path.suffix == ".c"]
        elif language.scanner not in ("csharp", "kotlin"):
            return [] if language.scanner else own
        readers = (main, *own, *(file for file in finder.listed if file.path.suffix[:2] == ".h"))
        included = {used.key for file in readers for used in scanner.uses(file, main, finder)}
        # What is named like a test is none if the program includes its header.
        stems = {os.path.splitext(key)[0] for key in included}
        aside = sorted(self._sources.keys() - set(finder.listed) - {main})
        own += [f for f in aside if language.owns(f.key) and os.path.splitext(f.key)[0] in stems]
        return [f for f in own if f.key not in included and not scanner.starts(finder.text(f))]

    def _warn_of_data(self, language: Language) -> None:
        finder = self._finder
        code = b"\n".join(map(finder.read, finder.taken.values()))
        names = set(re.findall(_QUOTED_NAME, code))
        for file in self._files:
            if file.key in finder.taken or language.owns(file.key) or not file.path.suffix:
                continue
            if os.fsencode(file.path.name) in names and file.path.name not in self._problem.file_io:
                finder.leave_out(file)

    def _warn_of_tests(self, main: Place, language: Language) -> None:
        finder, starts = self._finder, scanners.of(language).starts
        if starts(finder.text(main)):
            return
        listed = set(finder.listed)
        for file in self._sources:
            if language.owns(file.key) and file not in listed and starts(finder.text(file)):
                advice = f"if it is the program, call it {self._problem.id} or main"
                finder.warnings[f"{file.key} is taken for a test or a build's file; {advice}"] = (
                    None
                )
