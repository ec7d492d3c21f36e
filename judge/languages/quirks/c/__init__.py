"""C and C++, as gcc and clang compile them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree, Staged
from judge.text import decode

if TYPE_CHECKING:
    from judge.inputs.traits import Attack
    from judge.languages.attacks import Target
    from judge.languages.crashes import Crash
    from judge.languages.driving import Driving
    from judge.languages.mutations import Mutations
    from judge.languages.shortcut import Shortcut, ShortcutRequest
    from judge.languages.slips import Source
    from judge.languages.syntax import Syntax

_MAIN = r"(?<![\w.>:])main\s*+\([^(){};]*+\)[^{};]*+(?P<body>\{)?"
_QUOTED_INCLUDE = rb'(#[ \t]*include[ \t]*")([^"\n\0]+)(?=")'
_LOCAL_LANDMARK = (
    r"(?P<local>#\s*+if(?:def|\s++defined)?[\s(]++LOCAL\b)|#\s*+e[ln]|(?P<call>freopen[^;#]*+)"
)
_LINKED = (".a", ".o", ".so", ".dylib")
_PORTABLE = {".c": "cc -O2 -o {0} {0}.c -lm", ".cpp": "c++ -O2 -std=gnu++20 -o {0} {0}.cpp"}


class C(Quirks):
    overflow_advice = (
        "Use `long long`, and widen first: `1LL * a * b`, `1LL << k`. --debug may show the line.",
        "Use `__int128`, or take any modulus after each step. --debug may show the line.",
    )
    main_form = "`int main() { ... }`"

    @property
    def syntax(self) -> Syntax:
        from judge.languages.quirks.c.syntax import SYNTAX

        return SYNTAX

    def starts(self, text: str) -> bool:
        return any(found["body"] for found in re.finditer(_MAIN, self.masked(text)))

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterable[Place]:
        if file == main and _includes_nothing_of_ours(main, tree):
            return ()
        from judge.languages.quirks.c import includes

        return includes.uses(file, main, tree)

    def compiled_with(self, main: Place, sources: list[Place], tree: SourceTree) -> list[Place]:
        from judge.languages.quirks.c import includes

        return includes.compiled_with(main, sources, tree, self)

    def as_compiled(self, name: str, source: bytes, warnings: list[str]) -> bytes:
        """A C++ compiler refuses `void main` by itself, in plain words."""
        if self.bundle_suffix() != ".c" or not re.search(rb"void\s+main\b", source):
            return source
        from judge.languages.quirks.c import void_main

        return void_main.as_int_main(name, source, self.language.build, warnings)

    def driving(self) -> Driving:
        from judge.languages.quirks.c.driving import CDriving

        return CDriving(self)

    def build_command(self, staged: Staged, flags: Iterable[str] = ()) -> list[str]:
        # With -I., a user's file could hide a standard header. `search_flags` finds it without.
        words = super().build_command(staged, flags)
        return [word for word in words if word != "-I."] if staged.roots else words

    def search_flags(self, staged: Staged) -> list[str]:
        return [word for root in staged.roots for word in ("-idirafter", root)]

    def search_variable(self) -> str:
        takes_flags = "{sources}" in self.language.build or "{main}" in self.language.build
        return "" if takes_flags else "CPATH"

    def listing_env(self, folder: Path) -> dict[str, str]:
        from judge.languages.quirks.c import listing

        return listing.env(folder)

    def listed_files(self, build: Path) -> list[str]:
        from judge.languages.quirks.c import listing

        return listing.headers_read(build)

    def may_read_unlisted(self, name: str) -> bool:
        return name.endswith(_LINKED)

    def with_debug_flags(self, build: tuple[str, ...], at: int) -> tuple[str, ...]:
        # Of two flags that disagree the later wins, and a user's own may follow the sources.
        return super().with_debug_flags(build, at if "-c" in build else len(build))

    def debug_warnings(self, staged: Staged) -> list[str]:
        warnings = []
        if not self.language.debug_build:
            advice = "give it a `debug_build` in judge.yaml"
            warnings.append(f"{self.language.name} has no checks; {advice}")
        if _redirects_if_local(self.masked(decode(staged.files.get(staged.own_main, b"")))):
            cause = "--debug defines LOCAL, so its freopen takes the place of the case's streams"
            warnings.append(f"{cause}; put that under `#ifndef ONLINE_JUDGE`")
        return warnings

    def undefined_names(self, said: str) -> list[str]:
        from judge.languages.quirks.c import linking

        return linking.undefined_names(said)

    def explain_failed_build(self, said: str, files: list[Source]) -> list[str]:
        from judge.languages import slips
        from judge.languages.quirks.c import linking

        if not (names := self.undefined_names(said)):
            return []
        no_main = [slips.missing_main(self.main_form, files)] if "main" in names else []
        return [*no_main, *linking.sentences([name for name in names if name != "main"], files)]

    def string_constants(self, main: str) -> tuple[str, bytes]:
        """The binary, since it lacks the strings that an `#ifdef` left out."""
        return "main", rb"\0"

    def attacks(self, target: Target) -> list[Attack]:
        from judge.languages.quirks.c import collisions

        return collisions.attacks(target)

    def mutations(self) -> Mutations:
        from judge.languages.quirks.c.mutations import CMutations, CppMutations

        return CMutations() if self.bundle_suffix() == ".c" else CppMutations()

    def bundle_suffix(self) -> str:
        return (*self.language.extensions, ".cpp")[0]

    def inline(self, staged: Staged) -> tuple[bytes, list[str]]:
        from judge.languages.quirks.c import inlining

        return inlining.inline(staged)

    def bundle_warnings(self, staged: Staged) -> list[str]:
        """Even a lone file may include a header that no site has."""
        return self.inline(staged)[1]

    def portable_commands(self, name: str) -> tuple[str, str] | None:
        stem, suffix = os.path.splitext(name)
        return (_PORTABLE[suffix].format(stem), f'"$here/{stem}"') if suffix in _PORTABLE else None

    def with_paths_changed(self, source: bytes, change: Callable[[str], str]) -> bytes:
        def changed(include: re.Match[bytes]) -> bytes:
            return include[1] + os.fsencode(change(os.fsdecode(include[2])))

        return re.sub(_QUOTED_INCLUDE, changed, source)


class Sanitizers(Quirks):
    """Lent to a language whose `debug_build` has `-fsanitize=`."""

    def read_failed_check(self, folder: Path, stderr: str) -> Crash | None:
        from judge.languages.quirks.c import sanitizers

        return sanitizers.first_report(sanitizers.log(folder), stderr)

    def remark_on_token(self, printed: str) -> str:
        from judge.languages.quirks.c import sanitizers

        return sanitizers.remark(printed)


class PrecompiledHeaders(Quirks):
    """Lent to a language that has a `precompile` key."""

    def shortcut(self, request: ShortcutRequest) -> Shortcut | None:
        from judge.languages.quirks.c import precompiled

        return precompiled.find(self, request)


def _includes_nothing_of_ours(main: Place, tree: SourceTree) -> bool:
    """Whether it is a lone file in which each `include` plainly names a header that is not there.

    Most solutions are so, and this spares them the time that compiling the patterns takes.
    """
    if tree.is_folder:
        return False
    roots = (tree.top, *tree.libraries)
    for after in dict.fromkeys(tree.text(main).split("include")[1:]):
        header = after.lstrip(" \t")
        if not header.startswith(("<", '"')):
            return False
        name = header[1:].partition(">" if header[0] == "<" else '"')[0]
        if any(os.path.isfile(f"{root.path}/{name}") for root in roots):
            return False
    return True


def _redirects_if_local(code: str) -> bool:
    """Whether masked code calls freopen on a standard stream under `#ifdef LOCAL`."""
    is_local = False
    for found in re.finditer(_LOCAL_LANDMARK, code):
        if not found["call"]:
            is_local = bool(found["local"])
        elif is_local and ("stdin" in found["call"] or "stdout" in found["call"]):
            return True
    return False


QUIRKS = C
