"""Reads a program's sources from disk, by the one rule that every command shares."""

import contextlib
import os
from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.languages.settings import Settings
from judge.languages.table import Language
from judge.model import Problem, Program, Solution
from judge.solutions import scanners
from judge.solutions.finder import Finder, Place, check_size
from judge.solutions.staging import is_data


def gather(program: Program, problem: Problem, settings: Settings) -> Solution:
    """Raises UsageError if it is missing or too large, and Unsupported for an unknown language."""
    return _Gathering(program, problem, settings).solution()


def paths(program: Program, problem: Problem, settings: Settings) -> list[Path]:
    """The files that `gather` reads, or as many as are known where it fails."""
    gathering = _Gathering(program, problem, settings)
    with contextlib.suppress(JudgeError, OSError):
        gathering.solution()
    found = [Path(os.path.abspath(file.path)) for file in gathering.files.values()]
    return list(dict.fromkeys(found)) or [gathering.finder.path]


def from_format_1(
    main: str, files: dict[str, bytes], language: str, problem: Problem, settings: Settings
) -> Solution:
    """A source from the history's first format: a file with its headers, or a whole folder."""
    from judge.solutions import format_1

    return format_1.solution(main, files, language, settings.languages)


class _Gathering:
    def __init__(self, program: Program, problem: Problem, settings: Settings) -> None:
        self._program, self._problem, self._languages = program, problem, settings.languages
        self.finder = Finder(program, problem, settings)
        self.files: dict[str, Place] = {}
        self._size = 0

    def solution(self) -> Solution:
        program, finder = self._program, self.finder
        if not (finder.is_folder or finder.path.is_file()):
            raise UsageError("no such file; check the path", program.path)
        draft = self._folder() if finder.is_folder else self._lone_file()
        prefix = f"{finder.path.name}/" if finder.is_folder else ""
        return draft._replace(
            files={prefix + key: finder.read(file) for key, file in self.files.items()},
            main=draft.main and prefix + draft.main,
            folder=prefix,
            roots=tuple(finder.roots),
            entry=program.entry or "",
            constants=program.constants,
            warnings="\n".join(finder.warnings),
        )

    def _lone_file(self) -> Solution:
        finder = self.finder
        main = finder.top / finder.path.name
        language = self._languages.choose(self._program, [main.key])
        draft = Solution(main.key, language.name, main.key)
        if finder.sent and finder.path.is_symlink() and not finder.allows(finder.path):
            return draft._replace(fault=f"{main.key} is a link to a file that is no source")
        self._add([main], main, language)
        return draft

    def _folder(self) -> Solution:
        from judge.solutions import project

        program, finder, name = self._program, self.finder, self.finder.path.name
        if program.tool:
            everything = list(project.walk(finder.top))
        else:
            found = project.walk(
                finder.top, lambda f: finder.allows(f) and not project.is_environment(f)
            )
            everything = [file for file in found if finder.allows(file.path)]
        sources = self._sources(everything)
        finder.listed = [f for f in everything if not project.is_aside(f, self._problem.id)]
        if not sources:
            language = self._languages.choose(program, [file.key for file in everything])
            if language.extensions:
                return Solution(name, language.name, fault=f"holds no {language.title} source")
            self._add(everything, finder.top, language)  # its scripts know what to do with them
            return Solution(name, language.name, data=tuple(self.files))
        if not sources.keys() & set(finder.listed):
            finder.listed = everything

        # A problem's driver, or a tool's own code, may use any file in ways that we cannot see.
        whole = program.tool or bool(self._problem.include)
        try:
            main = self._entry(sources) or project.main_file(sources, self._problem.id, finder)
        except project.Ambiguous as doubt:
            main = doubt.candidates[0]
            if not whole or len({sources[file] for file in doubt.candidates}) > 1:
                return self._ambiguous(doubt.candidates, sources[main])
        finder.roots, finder.warnings = {}, {}  # they were the other candidates'
        language = sources[main]
        own = [file for file in finder.listed if file in sources and file != main]
        built = self._built_too(own, main, language)
        if whole or not language.scanner:
            built = built if language.scanner else [f for f in own if language.owns(f.key)]
            kept = everything if program.tool else [f for f in own if language.owns(f.key)]
            self._add([main, *built], main, language)
            used = set(self.files)
            self._add([file for file in kept if language.owns(file.key)], main, language)
            self._add([file for file in kept if file.key not in used], main, Language(""))
        else:
            self._add([main, *built], main, language)
        rest = [file for file in everything if not language.owns(file.key)]
        if not program.tool:
            self._warn_of_data([file for file in rest if file.key not in self.files])
        data = [f.key for f in rest if program.tool and is_data(f.key, language)]
        built_keys = tuple(file.key for file in built)
        return Solution(name, language.name, main.key, built=built_keys, data=tuple(data))

    def _sources(self, files: list[Place]) -> dict[Place, Language]:
        """Those in the language that was named, or else in any."""
        if self._program.language:
            named = self._languages.named(self._program.language)
            return {file: named for file in files if named.owns(file.key)}
        return {file: found[0] for file in files if (found := self._languages.for_file(file.key))}

    def _entry(self, sources: dict[Place, Language]) -> Place | None:
        """The file, or the file of the class, that a package names as the entry point."""
        entry = self._program.entry or ""
        named = (f for f in sources if f.key == entry or f.path.stem == entry.rpartition(".")[2])
        return next(named, None)

    def _ambiguous(self, candidates: list[Place], language: Language) -> Solution:
        self._add(candidates, candidates[0], Language(""))
        names = [file.key for file in candidates]
        listed = ", ".join([*names[:10], "…"] if len(names) > 10 else names)
        mend = f"call the right one {self._problem.id} or main"
        fault = f"{len(names)} candidates for the main file: {listed}; {mend}"
        return Solution(self.finder.path.name, language.name, fault=fault)

    def _built_too(self, others: list[Place], main: Place, language: Language) -> list[Place]:
        """The files with no `main` that the compiler must be given, since no source names them."""
        finder, scanner = self.finder, scanners.of(language)
        if language.scanner == "go":
            others = [f for f in others if f.folder == main.folder and language.owns(f.key)]
        elif language.scanner == "c":  # a C++ compiler takes C too
            others = [f for f in others if language.owns(f.key) or f.path.suffix == ".c"]
        else:
            return []
        readers = [
            f for f in (main, *finder.listed) if f in others or f == main or ".h" in f.path.suffix
        ]
        included = {used.key for file in readers for used in scanner.uses(file, main, finder)}
        return [f for f in others if f.key not in included and not scanner.starts(finder.text(f))]

    def _add(self, files: list[Place], main: Place, language: Language) -> None:
        """Take these files, and all that they use."""
        scanner, waiting = scanners.of(language), files[::-1]
        while waiting:
            file = waiting.pop()
            if known := self.files.get(file.key):
                if self.finder.read(known) != self.finder.read(file):
                    raise UsageError(f"and {known.path} would both be {file.key}", file.path)
                continue
            self.files[file.key] = file
            self._size += len(self.finder.read(file))
            check_size(self._size, self._program.path)
            waiting += scanner.uses(file, main, self.finder)

    def _warn_of_data(self, left_out: list[Place]) -> None:
        code = b"\n".join(map(self.finder.read, self.files.values()))
        for file in left_out:
            name = os.fsencode(file.path.name)
            named = any(name + quote in code for quote in (b'"', b"'")) and file.path.suffix
            if named and file.path.name not in self._problem.file_io:
                text = f"{file.key} is left out: a solution is made of source files only"
                self.finder.warnings[text] = None
