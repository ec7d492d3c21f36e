"""A solution that is a folder: which of its files count, and which of them are compiled."""

import os
import re

from judge.languages import allowed, quirks
from judge.languages.settings import Settings
from judge.languages.sources import Place
from judge.languages.table import Language
from judge.model import Problem, Program, Solution
from judge.solutions import main_file, staging
from judge.solutions.finder import Finder
from judge.solutions.folders import is_environment, walk
from judge.text import decode

_QUOTED_NAME = rb"""(?<![^"'/\\\n])[^"'/\\\n]++(?=["'])"""  # the last part of a path in a string


class Project:
    def __init__(
        self, program: Program, problem: Problem, settings: Settings, finder: Finder
    ) -> None:
        languages = settings.languages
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
        if problem.limits_languages and not (program.tool or named):
            self._sources = self._in_allowed_languages() or self._sources
        self._driven = None
        if problem.drivers and not program.tool:
            from judge.solutions.driven_files import DrivenFiles

            self._driven = DrivenFiles(self._sources, problem, settings, finder)
        ordinary = [file for file in self._files if not main_file.is_aside(file, problem.id)]
        sifted = not program.tool and any(file in self._sources for file in ordinary)
        finder.listed = ordinary if sifted else self._files

    def solution(self) -> Solution:
        """The solution without its `files`. Afterwards, those are what the finder has taken."""
        if not self._sources:
            return self._without_sources()
        found = self._entry() or self._candidates()
        main, language, finder = found[0], self._sources[found[0]], self._finder
        finder.roots, finder.warnings = {}, {}  # they were the other candidates'
        # A package's included program, or a tool, may use any file in ways that we cannot see.
        whole = self._program.tool or self._includes_a_program(language)
        if len(found) > 1 and not (whole and {self._sources[f] for f in found} == {language}):
            return self._ambiguous(found)
        if len(found) > 1 and self._program.tool:
            text = f"it is started from {main.key}, though {found[1].key} could start it too"
            finder.warnings[f"{text}; call the right one main"] = None

        own = quirks.of(language)
        built = own.compiled_with(main, [file for file in self._sources if file != main], finder)
        if self._driven:
            built = self._driven.built_with(main, built)
        others = [file for file in finder.listed if file in self._sources and file != main]
        kept = [file for file in others if whole and language.owns(file.key)]
        finder.take_with_uses([main, *built, *kept], main, own)
        data = []
        if self._program.tool:
            for file in self._files:
                finder.take(file)
            data = [file.key for file in self._files if staging.is_data(file.key, language)]
        elif not whole:
            self._warn_of_data(language)
            if not (self._driven and self._driven.candidates()):
                self._warn_of_tests(main, language)
        keys = tuple(file.key for file in built)
        return Solution(self._name, language.name, main.key, built=keys, data=tuple(data))

    def _in_allowed_languages(self) -> dict[Place, Language]:
        """The sources less those, such as a script that makes tests, which could only be CE."""
        return {
            file: language
            for file in self._sources
            for language in allowed.for_file(file.key, self._problem, self._languages)[:1]
        }

    def _candidates(self) -> list[Place]:
        if self._driven and (fitting := self._driven.candidates()):
            return fitting
        sources, problem, finder = self._sources, self._problem, self._finder
        found = main_file.candidates(sources, problem, finder)
        if self._program.tool:  # a checker's folder may have a module with the problem's name
            return found
        return main_file.passed_over(found, sources, problem, finder) or found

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
        if entry and not named:
            named = [file for file in self._sources if self._generated_class(file) == entry]
        return named[:1]

    def _generated_class(self, file: Place) -> str | None:
        return quirks.of(self._sources[file]).generated_class(file.key, self._finder.read(file))

    def _includes_a_program(self, language: Language) -> bool:
        given = staging.included(self._problem.include, language).items()
        texts = (decode(text) for key, text in given if language.owns(key))
        return any(map(quirks.of(language).starts, texts))

    def _ambiguous(self, candidates: list[Place]) -> Solution:
        for file in candidates:
            self._finder.take(file)
        names = [file.key for file in candidates]
        listed = ", ".join([*names[:10], "…"] if len(names) > 10 else names)
        advice = f"call the right one {self._problem.id} or main"
        fault = f"{len(names)} candidates for the main file: {listed}; {advice}"
        return Solution(self._name, self._sources[candidates[0]].name, fault=fault)

    def _warn_of_data(self, language: Language) -> None:
        """Warns of each file that a source names in a string, and that a run will not find."""
        finder = self._finder
        code = b"\n".join(map(finder.read, finder.taken.values()))
        names = set(re.findall(_QUOTED_NAME, code))
        given = {*self._problem.file_io, *(file.name.split("/")[-1] for file in self._problem.data)}
        for file in self._files:
            if file.key in finder.taken or language.owns(file.key) or not file.path.suffix:
                continue
            if os.fsencode(file.path.name) in names and file.path.name not in given:
                finder.leave_out(file)

    def _warn_of_tests(self, main: Place, language: Language) -> None:
        """Warns if the main file has no entry point, and a file that was set aside has one."""
        finder, starts = self._finder, quirks.of(language).starts
        if starts(finder.text(main)):
            return
        listed = set(finder.listed)
        for file in self._sources:
            if language.owns(file.key) and file not in listed and starts(finder.text(file)):
                advice = f"if it is the program, call it {self._problem.id} or main"
                warning = f"{file.key} is taken for a test or a build's file; {advice}"
                finder.warnings[warning] = None
