"""What a compiler can do once for many builds: parse C++ headers, or load its own JVM classes.

Making either takes longer than a build, so it waits until there is a sign of more builds to come.
"""

import contextlib
import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from judge.errors import CompileError, JudgingError
from judge.files import cache
from judge.judging import compiler
from judge.judging.compiler import Compile
from judge.judging.executable import Executable
from judge.judging.preamble import Preamble, can_be_precompiled, preambles
from judge.solutions.staging import Staged

_HEADERS_KEPT = 8  # each takes about 100 MB
_JVM_COMPILERS = ("javac", "kotlinc")


class BuildPlan(NamedTuple):
    command: list[str]  # the build's
    folder: Path | None = None  # which that command reads
    files: dict[str, bytes] = {}  # besides the solution's own


def find(
    draft: Executable, staged: Staged, toolchain_key: object, run: Compile, may_make: bool
) -> BuildPlan:
    language, found = draft.language, None
    with contextlib.suppress(JudgingError, OSError):  # there may be room for the plain build still
        if language.precompile:
            found = _with_header(draft, staged, toolchain_key, run, may_make)
        elif os.path.basename(language.command) in _JVM_COMPILERS and language.self_test:
            found = _with_class_archive(draft, staged, toolchain_key, run, may_make)
    return found or BuildPlan(compiler.command(language, staged, []))


def _with_header(
    draft: Executable, staged: Staged, toolchain_key: object, run: Compile, may_make: bool
) -> BuildPlan | None:
    """The longest preamble that is precompiled or worth it.

    One that all programs share is worth it at once, and a user's own once its file is edited.
    """
    language, main = draft.language, staged.main
    if staged.compiled != (main,) or not {"-o", "{sources}"} <= set(language.build):
        return None
    if not re.fullmatch(r"[\w ./+-]+", main) or any(language.precompile in f for f in staged.files):
        return None
    others = {name: text for name, text in staged.files.items() if name != main}
    found = list(preambles(main, staged.files[main]))
    heavy = (language.precompile.encode(),)
    shared = [one for one in found[:1] if one.is_bare and one.includes == heavy]
    own = found[len(shared) :][-1:] if all(map(can_be_precompiled, others.values())) else []
    for preamble in [*own, *shared]:
        files = {} if preamble in shared else others
        place = "" if preamble in shared else posixpath.dirname(main)
        roots = staged.roots if files else ()
        key = cache.digest(toolchain_key, preamble.header, place, roots, sorted(files.items()))
        if cache.is_being_made("header", key):
            continue  # a plain build is over sooner
        is_wanted = may_make and (preamble in shared or _has_come_before(key, draft.name))
        if is_wanted or cache.holds("header", key):
            header = posixpath.join(place, "judge-preamble.h")
            layout = staged._replace(compiled=(header,), roots=roots, files=files)
            folder = _header_folder(draft, layout, preamble, key, run)
            if (folder / f"{header}.gch").exists():
                flags = ["-include", f"{folder}/{header}", "-include", f"{folder}/pragmas.h"]
                # The main file stays whole, since the compiler quotes its lines.
                rest = posixpath.join(
                    posixpath.dirname(main), compiler.REST + posixpath.basename(main)
                )
                command = compiler.command(language, staged._replace(compiled=(rest,)), flags)
                return BuildPlan(command, folder, {rest: preamble.rest})
    return None


def _header_folder(
    draft: Executable, layout: Staged, preamble: Preamble, key: str, run: Compile
) -> Path:
    """It holds no .gch if the compiler had anything to say: the plain build will say that."""
    (header,) = layout.compiled
    command = compiler.command(draft.language, layout, ["-c", "-x", "c++-header"])
    command[command.index("-o") + 1] = f"{header}.gch"

    def fill(out: Path) -> list[str]:
        cache.trim("header", _HEADERS_KEPT)
        with contextlib.suppress(CompileError):
            run(command, layout.files | {header: preamble.header}, out)
        if (out / compiler.DIAGNOSTICS).exists():
            (out / f"{header}.gch").unlink(missing_ok=True)
        (out / "pragmas.h").write_bytes(preamble.pragmas)
        return compiler.headers_read(out) + compiler.outside_files(draft.language)

    return cache.folder("header", key, fill)


def _with_class_archive(
    draft: Executable, staged: Staged, toolchain_key: object, run: Compile, may_make: bool
) -> BuildPlan | None:
    """A class-data archive of the compiler, made on the language's self-test.

    Runs get none: it would change identity hashes, and so the order of a HashSet of enums.
    """
    language, key = draft.language, cache.digest(toolchain_key)
    if not (cache.holds("classes", key) or (may_make and _has_come_before(key))):
        return None
    sample = f"Main{language.extensions[0]}"

    def fill(out: Path) -> None:
        program, *words = compiler.with_sources(language.build, [sample])
        with contextlib.suppress(CompileError):  # Java before 13 knows no such flag
            command = [program, "-J-XX:ArchiveClassesAtExit=classes.jsa", *words]
            run(command, {sample: language.self_test.encode()}, out)

    archive = cache.folder("classes", key, fill) / "classes.jsa"
    program, *words = compiler.command(language, staged, [])
    flags = [f"-J-XX:SharedArchiveFile={archive}", "-J-Xlog:disable"]  # a stale one is passed over
    return BuildPlan([program, *flags, *words], archive.parent) if archive.exists() else None


def _has_come_before(*what: object) -> bool:
    ours = os.urandom(8).hex()
    return cache.remember(cache.digest("seen", what), lambda: ours) != ours
