"""Chooses the precompiled header for a C++ build, and makes it when that is worth the time."""

import functools
import posixpath
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.files import cache
from judge.languages.compiler import Precompile
from judge.languages.quirks import Quirks
from judge.languages.quirks.c import headers, preamble
from judge.languages.shortcut import Shortcut, ShortcutRequest, has_come_before
from judge.languages.sources import Staged
from judge.model import MIB

_HEADERS_BYTES = 600 * MIB  # in all; one takes a little over 100 MiB
_ROOM_TO_SPARE = 1024 * MIB  # on a disk with less, a header might take the room that judging needs
_SHARED_FILE = "judge-standard.h"
_SEARCH_FLAG = re.compile(r"-(?:I|isystem|iquote)(?!/)")  # that may name the solution's folder


class _WithHeader(Shortcut):
    """Builds the main file without its leading lines, which the header stands for."""

    def __init__(
        self, command: list[str], folder: Path, staged: Staged, lines: preamble.Preamble
    ) -> None:
        super().__init__(command, folder, {staged.main: lines.rest})
        self._lines_taken, self._is_quiet = lines.length, staged.is_quiet

    def can_say(self, said: bytes) -> bool:
        """Whether the plain build would have printed the same errors and warnings.

        With a header it would if they speak only of the main file's later lines. A place in a
        header comes with another chain of includes, and so may the advice to include one. Of
        two macros that are equally near a misspelt name, gcc may suggest the other.
        """
        if self._is_quiet:
            return b"precompiled header" not in said
        ((main, rest),) = self.files.items()
        if suggested := set(re.findall(rb"did you mean \W+(\w+)", said)):
            macros = headers.macro_names(self.folder).union(re.findall(rb"define\s+(\w+)", rest))
            if suggested & macros:
                return False
        about_main = re.compile(rb"%s:(\d*)| *(\d*) \|" % re.escape(main.encode()))
        places = [about_main.match(line) for line in said.splitlines()]
        numbers = (int(number) for place in places if place for number in place.groups() if number)
        return all(places) and all(n > self._lines_taken for n in numbers) and b"#incl" not in said


class _Candidate(NamedTuple):
    preamble: preamble.Preamble
    layout: Staged  # of the header's own build
    is_shared: bool


def find(quirks: Quirks, request: ShortcutRequest) -> Shortcut | None:
    """A build with the longest preamble that is precompiled, or is worth precompiling now."""
    staged = request.staged

    def make(layout: Staged, out: Path) -> list[str]:
        headers.make(quirks, layout, request.run, out)
        return quirks.listed_files(out) + request.outside_files

    for candidate in _candidates(quirks, staged):
        lines, layout = candidate.preamble, candidate.layout
        (header,) = layout.compiled
        files = sorted(layout.files.items())
        key = cache.digest(request.toolchain_key, layout.main, layout.roots, files)
        if cache.is_being_made("header", key):
            continue  # a plain build is over sooner
        if not (cache.holds("header", key) or _is_worth_making(candidate, key, quirks, request)):
            continue
        folder = cache.folder("header", key, functools.partial(make, layout))
        cache.trim("header", _HEADERS_BYTES)
        if headers.is_usable(folder, header):
            command = quirks.build_command(staged, headers.flags(folder, header))
            return _WithHeader(command, folder, staged, lines)
    return None


def _candidates(quirks: Quirks, staged: Staged) -> Iterator[_Candidate]:
    """The preambles that could be precompiled, the longest first."""
    language, main = quirks.language, staged.main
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
    may_hide_standard_files = others and any(map(_SEARCH_FLAG.match, quirks.build_command(staged)))
    if shared and not may_hide_standard_files:
        files = {_SHARED_FILE: shared.header}
        layout = staged._replace(main=_SHARED_FILE, compiled=(headers.NAME,), files=files, roots=())
        yield _Candidate(shared, layout, is_shared=True)


def _is_worth_making(
    candidate: _Candidate, key: str, quirks: Quirks, request: ShortcutRequest
) -> bool:
    """A header that programs share is made at once. A user's own waits until its file is edited."""
    allowed = request.allowed
    if allowed is Precompile.NOTHING or shutil.disk_usage(cache.root()).free < _ROOM_TO_SPARE:
        return False
    if allowed is Precompile.STANDARD:
        return candidate.preamble.header == f"#include <{quirks.language.precompile}>\n".encode()
    return candidate.is_shared or has_come_before(key, request.name)
