"""What a compiler can do once for many builds: parse C++ headers, or load its own JVM classes.

Making either takes longer than a build, so it waits until there is a sign of more builds to come.
"""

import contextlib
import functools
import os
import posixpath
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import CompileError, JudgingError
from judge.files import cache
from judge.judging import compiler, headers, preamble
from judge.judging.compiler import Compile, Precompile
from judge.judging.executable import Executable
from judge.model import MIB
from judge.solutions.staging import Staged

_HEADERS_BYTES = 600 * MIB  # in all; one takes a little over 100 MiB
_ROOM_TO_SPARE = 1024 * MIB  # on a disk with less, a header might take the room that judging needs
_SHARED_FILE = "judge-standard.h"
_JVM_COMPILERS = ("javac", "kotlinc")
_SEARCH_FLAG = re.compile(r"-(?:I|isystem|iquote)(?!/)")  # that may name the solution's folder


class Shortcut(NamedTuple):
    """A quicker way to make a build."""

    command: list[str]
    folder: Path  # which that command reads
    files: dict[str, bytes]  # in place of the solution's own: a main file less its leading lines
    lines_taken: int = 0

    def can_explain(self, failure: compiler.BuildFailed) -> bool:
        """Whether a failure stands. If not, the plain build decides."""
        return failure.names_a_line and self.can_say(failure.said)

    def can_say(self, said: bytes) -> bool:
        """Whether the plain build would have printed the same errors and warnings.

        With a header it would if they speak only of the main file's later lines. A place in a
        header comes with another chain of includes, and so may the advice to include one. Of
        two macros that are equally near a misspelt name, gcc may suggest the other.
        """
        if not self.files:
            return True
        ((main, rest),) = self.files.items()
        if suggested := set(re.findall(rb"did you mean \W+(\w+)", said)):
            macros = headers.macro_names(self.folder).union(re.findall(rb"define\s+(\w+)", rest))
            if suggested & macros:
                return False
        about_main = re.compile(rb"%s:(\d*)| *(\d*) \|" % re.escape(main.encode()))
        places = [about_main.match(line) for line in said.splitlines()]
        numbers = (int(number) for place in places if place for number in place.groups() if number)
        return all(places) and all(n > self.lines_taken for n in numbers) and b"#incl" not in said


def find(
    draft: Executable, staged: Staged, toolchain_key: object, run: Compile, allowed: Precompile
) -> Shortcut | None:
    language = draft.language
    with contextlib.suppress(JudgingError, OSError):  # there may be room for the plain build still
        if language.precompile:
            return _with_header(draft, staged, toolchain_key, run, allowed)
        if os.path.basename(language.command) in _JVM_COMPILERS and language.self_test:
            return _with_class_archive(draft, staged, toolchain_key, run, allowed)
    return None


class _Candidate(NamedTuple):
    preamble: preamble.Preamble
    layout: Staged  # of the header's own build
    is_shared: bool


def _with_header(
    draft: Executable, staged: Staged, toolchain_key: object, run: Compile, allowed: Precompile
) -> Shortcut | None:
    """The longest preamble that is precompiled, or is worth precompiling now."""
    language, main = draft.language, staged.main
    for candidate in _candidates(draft, staged):
        lines, layout = candidate.preamble, candidate.layout
        (header,) = layout.compiled
        files = sorted(layout.files.items())
        key = cache.digest(toolchain_key, layout.main, layout.roots, files)
        if cache.is_being_made("header", key):
            continue  # a plain build is over sooner
        if not (cache.holds("header", key) or _is_worth_making(candidate, key, draft, allowed)):
            continue
        make = functools.partial(headers.make, language, layout, run)
        folder = cache.folder("header", key, make)
        cache.trim("header", _HEADERS_BYTES)
        if headers.is_usable(folder, header):
            command = compiler.command(language, staged, headers.flags(folder, header))
            return Shortcut(command, folder, {main: lines.rest}, lines.length)
    return None


def _candidates(draft: Executable, staged: Staged) -> Iterator[_Candidate]:
    """The longest first."""
    language, main = draft.language, staged.main
    if staged.compiled != (main,) or not {"-o", "{sources}"} <= set(language.build):
        return
    if not re.fullmatch(r"[\w ./+-]+", main, re.ASCII):
        return  # it could not be named in an #include as it is
    if any(language.precompile in name or "judge-" in name for name in staged.files):
        return
    if any(headers.may_include(text, main) for text in staged.files.values()):
        return
    others = {name: text for name, text in staged.files.items() if name != main}
    shared, own = preamble.split(staged.files[main], language.precompile)
    if own and all(map(headers.can_move, (own.header, *others.values()))):
        header = posixpath.join(posixpath.dirname(main), headers.NAME)
        files = others | {main: own.header}
        yield _Candidate(own, staged._replace(compiled=(header,), files=files), is_shared=False)
    may_hide_standard_files = others and any(
        map(_SEARCH_FLAG.match, compiler.command(language, staged, []))
    )
    if shared and not may_hide_standard_files:
        files = {_SHARED_FILE: shared.header}
        layout = staged._replace(main=_SHARED_FILE, compiled=(headers.NAME,), files=files, roots=())
        yield _Candidate(shared, layout, is_shared=True)


def _is_worth_making(
    candidate: _Candidate, key: str, draft: Executable, allowed: Precompile
) -> bool:
    """One that programs share is worth it at once, and a user's own once its file is edited."""
    if allowed is Precompile.NOTHING or shutil.disk_usage(cache.root()).free < _ROOM_TO_SPARE:
        return False
    if allowed is Precompile.STANDARD:
        return candidate.preamble.header == f"#include <{draft.language.precompile}>\n".encode()
    return candidate.is_shared or _has_come_before(key, draft.name)


def _with_class_archive(
    draft: Executable, staged: Staged, toolchain_key: object, run: Compile, allowed: Precompile
) -> Shortcut | None:
    """A class-data archive of the compiler, made on the language's self-test.

    Runs get none: it would change identity hashes, and so the order of a HashSet of enums.
    """
    language, key = draft.language, cache.digest(toolchain_key)
    may_make = allowed is not Precompile.NOTHING
    if not (cache.holds("classes", key) or (may_make and _has_come_before(key))):
        return None
    sample = f"Main{language.extensions[0]}"

    def fill(out: Path) -> None:
        program, *words = compiler.with_sources(language.build, [sample])
        with contextlib.suppress(CompileError):  # Java before 13 knows no such flag
            command = [program, "-J-XX:ArchiveClassesAtExit=classes.jsa", *words]
            run(command, {sample: language.self_test.encode()}, out, ())

    archive = cache.folder("classes", key, fill) / "classes.jsa"
    program, *words = compiler.command(language, staged, [])
    flags = [f"-J-XX:SharedArchiveFile={archive}", "-J-Xlog:disable"]  # a stale one is passed over
    return Shortcut([program, *flags, *words], archive.parent, {}) if archive.exists() else None


def _has_come_before(*what: object) -> bool:
    ours = os.urandom(8).hex()
    return cache.remember(cache.digest("seen", what), lambda: ours) != ours
