"""All that the judge knows of a language beyond its entry in the table.

`Quirks` is the contract. Each module or package here implements it for one language, and is named
as the table's `scanner` key names it. The rest of the judge asks `of(language)`, and never tests
which language it has.

Two rules hold for every implementation.

- A source may be anyone's, so reading it takes time and memory that are linear in its length.
  Patterns run on what `masked` leaves, and none may read far from many starting places. Nothing
  here runs a source.
- A language's first module is imported for every submission in that language. What a plain
  one-file solution does not need is imported inside the method that needs it.
"""

from __future__ import annotations

import functools
import importlib
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from judge.languages.sources import Draft, Place, SourceTree, Staged, is_notebook
from judge.languages.table import Language

if TYPE_CHECKING:
    from judge.inputs.traits import Attack
    from judge.languages.attacks import Target
    from judge.languages.compiler import InlineProgram
    from judge.languages.crashes import Crash
    from judge.languages.driving import Driving
    from judge.languages.mutations import Mutations
    from judge.languages.sampling import Sampler, WorkCounter
    from judge.languages.shortcut import Shortcut, ShortcutRequest
    from judge.languages.slips import Source
    from judge.languages.syntax import Syntax


class Quirks(ABC):
    """How one language differs from a language that the table describes in full.

    Only `syntax` must be given. Every other member has a default that is right for a language
    without that quirk. The members stand in the order in which a submission meets them.
    """

    def __init__(self, language: Language) -> None:
        self.language = language

    # Reading a source

    @property
    @abstractmethod
    def syntax(self) -> Syntax:
        """How the language writes its comments and strings. A class attribute will do."""

    def masked(self, text: str, *, strings: bool = True) -> str:
        """The code of a source, as `lexer.masked` gives it."""
        from judge.languages import lexer

        return lexer.masked(text, self.syntax, strings=strings)

    def without_comments(self, text: str) -> str:
        """A source without whatever is written only for people to read."""
        return self.masked(text, strings=False)

    def starts(self, text: str) -> bool:
        """Whether a program can start from this source. Where that is not known, it can."""
        return True

    # Gathering a solution's files

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterable[Place]:
        """The sources that `file` includes or imports, in a program that starts from `main`.

        It may name a file too many, which the build then ignores. What it would work out again
        for every name in a source, it keeps with `tree.once`.
        """
        return ()

    def compiled_with(self, main: Place, sources: list[Place], tree: SourceTree) -> list[Place]:
        """The files of a folder that the compiler must be given, because no source names them.

        `sources` are the folder's other sources, in any language. Those that are not in
        `tree.listed` look like tests or like the output of a build.
        """
        return []

    def folder_parts(self, sources: list[Place], tree: SourceTree) -> list[Place]:
        """Those of the listed `sources` that are in this language and have no entry point.

        This is `compiled_with` for a language whose compiler takes a whole folder.
        """
        listed = set(tree.listed)
        own = (file for file in sources if file in listed and self.language.owns(file.key))
        return [file for file in own if not self.starts(tree.text(file))]

    def generated_class(self, name: str, source: bytes) -> str | None:
        """The class that the compiler makes for a file's `main`, if the language has such classes.

        A package may name that class as the entry point.
        """
        return None

    # Staging: laying the files out for the build. Each of these may raise CompileError, and may
    # add to `warnings`.

    def encoded(self, text: str) -> bytes:
        """A source that was given as text, as a file that means the same."""
        return text.encode()

    def as_compiled(self, name: str, source: bytes, warnings: list[str]) -> bytes:
        """A source as the compiler can read it. Its byte-order mark is already gone."""
        return source

    def file_names(
        self, files: dict[str, bytes], main: str, alone: bool
    ) -> tuple[dict[str, str], list[str]]:
        """The names that files must have in the build, and the files that it would not find.

        The first result maps the user's names to ours, and may leave out those that stay. The
        files of the second are given to the compiler if the solution is a folder. `alone` says
        that the solution is a single file, to which the problem adds none.

        By default only the main file is renamed, so that no compiler takes it for a flag.
        """
        if not main:
            return {}, []
        path, extensions = PurePosixPath(main), self.language.extensions
        suffix = path.suffix
        if suffix not in extensions or is_notebook(main):
            suffix = extensions[0] if extensions else ""
        if alone:
            return {main: f"main{suffix}"}, []
        stem = path.stem.lstrip("-@") or "main"
        if self.is_reserved(stem):
            stem += "_"
        while (name := str(path.with_name(stem + suffix))) != main and name in files:
            stem += "_"
        return {main: name}, []

    def is_reserved(self, stem: str) -> bool:
        """Whether a main file with this stem would hide a part of the standard library."""
        return False

    def entry_point(self, draft: Draft, warnings: list[str]) -> tuple[str, str]:
        """The file that starts the program, and what `{class}` stands for.

        By default it is the main file. Where the problem adds files, it is the one that the
        package names as the entry point, or else one that is called `main`.
        """
        start = draft.main
        if draft.has_problem_files:
            named_main = [key for key in draft.compiled if _is_called_main(key)]
            start = draft.entry if draft.entry in draft.compiled else (*named_main, start)[0]
        return start, draft.entry or "Main"

    def driving(self) -> Driving | None:
        """How a submission is joined to a problem's driver, if the language can have one."""
        return None

    # Building

    def build_command(self, staged: Staged, flags: Iterable[str] = ()) -> list[str]:
        """The table's `build`, with `{sources}` filled in, and with `flags` and `search_flags`.

        The flags go just before the sources, so that a user's own command gets them too.
        """
        words, flags = self.language.build, [*flags, *staged.flags, *self.search_flags(staged)]
        if "{sources}" not in words and "{main}" in words:
            at = words.index("{main}")
            return [*words[:at], *flags, *words[at:]]
        sources = [f"./{name}" if name[0] in "-@" else name for name in staged.compiled]
        filled = ([*flags, *sources] if word == "{sources}" else [word] for word in words)
        return [word for group in filled for word in group]

    def search_flags(self, staged: Staged) -> list[str]:
        """The flags that make the compiler look for imports in `staged.roots`."""
        return []

    def search_variable(self) -> str:
        """The environment variable that must list `staged.roots`, if no flag does that."""
        return ""

    def listing_env(self, folder: Path) -> dict[str, str]:
        """Variables that make a compiler, run in `folder`, list the outside files that it reads."""
        return {}

    def listed_files(self, build: Path) -> list[str]:
        """The paths in that list. A cached build is made again when one of them changes."""
        return []

    def may_read_unlisted(self, name: str) -> bool:
        """Whether the compiler might read an outside file of this name, and not list it."""
        return True

    def shortcut(self, request: ShortcutRequest) -> Shortcut | None:
        """A quicker way to make the same build, if one is ready or is worth preparing now.

        If it raises JudgingError or OSError, the plain build is made.
        """
        return None

    def inline_program(self, command: list[str]) -> InlineProgram | None:
        """A command of a build as a program in this language, if it would do the same from a file.

        That program may then be forked from a warm interpreter; see `can_start_warm`.
        """
        return None

    # The debug build, whose flags are in the table

    def with_debug_flags(self, build: tuple[str, ...], at: int) -> tuple[str, ...]:
        """A build command with the table's `debug_build` in it. Its sources are at index `at`."""
        return (*build[:at], *self.language.debug_build, *build[at:])

    def debug_warnings(self, staged: Staged) -> list[str]:
        """The ways in which a debug build of this solution is not what its user expects."""
        return []

    @property
    def overflow_advice(self) -> tuple[str, str]:
        """What to do about an overflow: if 64 bits would hold the answer, and if they would not.

        A class attribute will do.
        """
        return (
            "Use 64-bit integers, for the steps on the way too.",
            "Use integers of more than 64 bits, or take any modulus after each step.",
        )

    def remark_on_token(self, printed: str) -> str:
        """A sentence on what a wrong token in the output of a debug build gives away, or ""."""
        return ""

    # Running

    def without_prompts(self) -> tuple[dict[str, str], tuple[str, ...]] | None:
        """How to stop the standard library from printing prompts, if that can be done.

        The result is the environment variables to set, and the folders that a run must then read.
        """
        return None

    def prints_prompts(self, sources: Iterable[bytes]) -> bool:
        """Whether these sources print a prompt that `without_prompts` would stop."""
        return False

    def can_start_warm(self, build: Path) -> bool:
        """Whether a fork of a warm interpreter would run this build just as a new process does."""
        return False

    # Explaining a failure. A program can print anything, so none of these decides a verdict.

    main_form = ""  # how `main` is written, to follow "It needs"
    main_not_found = ""  # a pattern for the words in which the compiler or the runtime misses it

    def undefined_names(self, said: str) -> list[str]:
        """The functions and variables that a failed build's linker found no definition of."""
        return []

    def explain_failed_build(self, said: str, files: list[Source]) -> list[str]:
        """Plain sentences to put before a compiler's message. `files` are the solution's own."""
        return list(filter(None, [self._explain_missing_main(said, files)]))

    def explain_silent_run(self, stderr: str, files: list[Source]) -> str:
        """A sentence on why a run that printed nothing never reached its `main`, or "".

        `files` are the solution's own, and the program starts from the first of them.
        """
        return self._explain_missing_main(stderr, files)

    def _explain_missing_main(self, said: str, files: list[Source]) -> str:
        from judge.languages import slips

        if not (self.main_not_found and re.search(self.main_not_found, said)):
            return ""
        return slips.missing_main(self.main_form, files)

    def read_crash(self, stderr: str) -> Crash | None:
        """The uncaught exception that a run reported. By default the table's patterns find it."""
        from judge.languages import crashes

        return crashes.by_patterns(self.language, stderr)

    def read_failed_check(self, folder: Path, stderr: str) -> Crash | None:
        """What the checks of a debug build reported in a run's folder, apart from `stderr`."""
        return None

    def string_constants(self, main: str) -> tuple[str, bytes]:
        """The file of a build that holds the program's strings, and a pattern for their ends.

        The judge looks there for the names of files that the program opens.
        """
        return main, rb"""["']"""

    # Single commands

    def sampler(self) -> Sampler | None:
        """For `explain`: what finds the hot lines. By default the table's `profiler` names it."""
        name = _PROFILERS.get(self.language.profiler)
        return _load(name)(self.language) if name else None

    def work_counter(self) -> WorkCounter | None:
        """For `explain`: what measures a short run with less noise than its CPU time has."""
        name = _WORK_COUNTERS.get(self.language.profiler)
        return _load(name)(self.language) if name else None

    def attacks(self, target: Target) -> list[Attack]:
        """For `explain`: numbers that are made against the library that a solution uses."""
        return []

    def mutations(self) -> Mutations | None:
        """For `mutate`: how to parse a source and put mistakes in it, if that can be done."""
        return None

    def bundle_suffix(self) -> str:
        """For `bundle` and `export`: a bundled file's extension, or "" if there is no `inline`."""
        return ""

    def inline(self, staged: Staged) -> tuple[bytes, list[str]]:
        """The main file with all the others inside it, and warnings. Raises CompileError."""
        raise NotImplementedError(f"{self.language.name} has no bundle_suffix")

    def bundle_warnings(self, staged: Staged) -> list[str]:
        """The warnings for a solution that is one file already, and so is not inlined."""
        return []

    def portable_commands(self, name: str) -> tuple[str, str] | None:
        """For `export`: how a shell on any judge builds and runs one bundled file, if it can.

        The build runs in the file's folder, and may be "". The run finds that folder in `$here`.
        """
        return None

    def template_stem(self, stem: str) -> str:
        """For `new`: the stem for the copy of a template that has this stem."""
        return "main"

    def with_paths_changed(self, source: bytes, change: Callable[[str], str]) -> bytes:
        """For `new`: a source with `change` applied to each path that starts from its folder."""
        return source


class Plain(Quirks):
    """A language with no `scanner`. Nothing is known of its sources, so a folder gives them all."""

    @property
    def syntax(self) -> Syntax:
        from judge.languages.syntax import Syntax

        return Syntax()

    def compiled_with(self, main: Place, sources: list[Place], tree: SourceTree) -> list[Place]:
        listed = set(tree.listed)
        return [file for file in sources if file in listed and self.language.owns(file.key)]


# Some quirks belong to a toolchain, whatever language it compiles. A key of the table lends each
# of these to any language: Fortran may have gcc's sanitizers, and Scala the JVM's sampler.
_PROFILERS = {
    "native": "c.sampling:NativeSampler",
    "cpython": "python.sampling:CPythonSampler",
    "pypy": "python.sampling:PyPySampler",
    "jvm": "java.sampling:JvmSampler",
}
_WORK_COUNTERS = {
    "native": "c.sampling:BlockCounter",
    "cpython": "python.sampling:Timer",
    "pypy": "python.sampling:Timer",
    "jvm": "java.sampling:FirstTier",
}
_JVM_COMPILERS = ("javac", "kotlinc")
_LENT: dict[str, Callable[[Language], bool]] = {
    "c:Sanitizers": lambda language: language.sanitized,
    "c:PrecompiledHeaders": lambda language: bool(language.precompile),
    "java:NamedByClass": lambda language: language.classes,
    "java:ClassArchive": lambda language: os.path.basename(language.command) in _JVM_COMPILERS,
}


@functools.lru_cache(maxsize=64)
def of(language: Language) -> Quirks:
    """A language's quirks: the `QUIRKS` class of its module, over those that its keys lend it."""
    own = _load(f"{language.scanner}:QUIRKS") if language.scanner else Plain
    lent = [_load(name) for name, applies in _LENT.items() if applies(language)]
    quirks: Quirks = (type(own.__name__, (own, *lent), {}) if lent else own)(language)
    return quirks


def _load(name: str) -> Any:
    module, _, member = name.partition(":")
    return getattr(importlib.import_module(f"{__name__}.{module}"), member)


def _is_called_main(key: str) -> bool:
    return PurePosixPath(key).stem.lower().strip("_") == "main"
