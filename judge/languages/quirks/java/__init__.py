"""Java, and the quirks that it lends to other languages on the JVM."""

from __future__ import annotations

import contextlib
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from judge.errors import CompileError
from judge.files import cache
from judge.languages.compiler import Precompile
from judge.languages.quirks import Quirks
from judge.languages.quirks.java.declarations import SYNTAX, classes, package_roots
from judge.languages.sources import Draft, Place, SourceTree, Staged, as_utf8
from judge.text import decode

if TYPE_CHECKING:
    from judge.languages.driving import Driving
    from judge.languages.mutations import Mutations
    from judge.languages.shortcut import Shortcut, ShortcutRequest
    from judge.languages.slips import Source

_LONGEST_PATH = 900  # leaves room for the build's own folder, on any system
_LONGEST_NAME = 255


class Java(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Use `long`, and widen before you multiply: `(long) a * b`.",
        "Use `BigInteger`, or take any modulus after each step.",
    )
    main_form = "`public static void main(String[] args)`, in a class"
    main_not_found = r"(?m)^Error: (?:Could not find or load main class|Main method )"

    def starts(self, text: str) -> bool:
        return bool(classes(text).mains)

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterable[Place]:
        folders = (file.folder, *tree.once(package_roots, main, tree))
        if not (tree.is_folder or tree.mentions_a_neighbour(file, folders)):
            return ()
        from judge.languages.quirks.java import imports

        return imports.uses(file, main, tree)

    def as_compiled(self, name: str, source: bytes, warnings: list[str]) -> bytes:
        if source.isascii() or re.search(r"(?i)-encoding (?!utf)", " ".join(self.language.build)):
            return source
        return as_utf8(name, source, warnings)

    def driving(self) -> Driving:
        from judge.languages.quirks.java.driving import JavaDriving

        return JavaDriving(self)

    def search_flags(self, staged: Staged) -> list[str]:
        is_needed = staged.roots and "-sourcepath" not in self.language.build
        return ["-sourcepath", staged.home or "."] if is_needed else []

    def explain_silent_run(self, stderr: str, files: list[Source]) -> str:
        from judge.languages.quirks.java import starting

        is_missed = re.search(self.main_not_found, stderr)
        return starting.why_not(self.main_form, files) if is_missed else ""

    def mutations(self) -> Mutations:
        from judge.languages.quirks.java.mutations import JavaMutations

        return JavaMutations()


class NamedByClass(Quirks):
    """Lent to a language with `classes: true`: its files and its entry point follow its classes."""

    def file_names(
        self, files: dict[str, bytes], main: str, alone: bool
    ) -> tuple[dict[str, str], list[str]]:
        """Puts each source where javac looks for it: under its package and its public class."""
        names: dict[str, str] = {}
        taken, unfindable = set(), []
        for key in sorted(files, key=lambda key: key != main):
            if key != main and not self.language.owns(key):
                continue
            found, stem = classes(decode(files[key])), PurePosixPath(key).stem
            name = found.public or (stem if not alone and stem.isidentifier() else "Main")
            folders = [] if alone else found.package.split(".")
            wanted = posixpath.join(*folders, name + (*self.language.extensions, "")[0])
            longest_name = max(len(part.encode()) for part in wanted.split("/"))
            if len(wanted) > _LONGEST_PATH or longest_name > _LONGEST_NAME:
                raise CompileError(f"{key} has a class or package name too long to name a file")
            names[key] = key if wanted in taken else wanted
            taken.add(names[key])
            # javac finds a class that is not named as its file is only if it is given that file.
            if found.top != (name,) and not (found.mains and name in found.top):
                unfindable.append(key)
        return names, unfindable

    def entry_point(self, draft: Draft, warnings: list[str]) -> tuple[str, str]:
        """The main file's class, unless it has no `main`, or a package includes a class Main."""
        compiled, named = draft.compiled, PurePosixPath(draft.saved_as).stem
        declared = {key: classes(decode(draft.files[key])) for key in compiled}
        starters = [key for key in compiled if declared[key].mains]
        if not starters:
            return (*compiled, "")[0], draft.entry or "Main"
        first = [key for key in starters if key == compiled[0]]
        called_main = [key for key in starters if PurePosixPath(key).stem.lower() == "main"]
        likely = (*called_main, *first) if draft.has_problem_files else (*first, *called_main)
        start = (*likely, starters[0])[0]
        found = declared[start]
        chosen = found.main(named) or PurePosixPath(start).stem
        if len(set(found.mains)) > 1 and not {named, found.public, "Main"} & set(found.mains):
            cause = f"{' and '.join(found.mains)} have a main, and {chosen} was run"
            warnings.append(f"{cause}; name the file after the right one")
        return start, draft.entry or chosen

    def template_stem(self, stem: str) -> str:
        return stem if stem[:1].isupper() else "Main"  # a public class names its file


class ClassArchive(Quirks):
    """Lent to a language whose compiler runs on the JVM, and takes the JVM's flags after `-J`."""

    def shortcut(self, request: ShortcutRequest) -> Shortcut | None:
        """Starts the compiler from a class-data archive, which is made on the self-test.

        Runs get none: it would change identity hashes, and so the order of a HashSet of enums.
        """
        from judge.languages.shortcut import Shortcut, has_come_before

        language, key = self.language, cache.digest(request.toolchain_key)
        if not language.self_test:
            return None
        may_make = request.allowed is not Precompile.NOTHING
        if not (cache.holds("classes", key) or (may_make and has_come_before(key))):
            return None
        sample = f"Main{language.extensions[0]}"

        def make(out: Path) -> None:
            program, *words = (sample if word == "{sources}" else word for word in language.build)
            with contextlib.suppress(CompileError):  # Java before 13 knows no such flag
                command = [program, "-J-XX:ArchiveClassesAtExit=classes.jsa", *words]
                request.run(command, {sample: language.self_test.encode()}, out, ())

        archive = cache.folder("classes", key, make) / "classes.jsa"
        if not archive.exists():
            return None
        program, *words = self.build_command(request.staged)
        # The JVM passes over a stale archive. With its log off, it does so without a word.
        flags = [f"-J-XX:SharedArchiveFile={archive}", "-J-Xlog:disable"]
        return Shortcut([program, *flags, *words], archive.parent, {})


QUIRKS = Java
