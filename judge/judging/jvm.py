"""Class-data archives, from which a JVM maps its own classes and need not load them.

Each is made from a program of ours, so that no solution has a say in it. A JVM passes over one that
does not fit it, and one that cannot make them does without.
"""

import contextlib
from pathlib import Path

from judge.errors import CompileError
from judge.files import cache
from judge.judging import compiler
from judge.judging.compiler import Compile
from judge.judging.executable import Executable
from judge.languages.table import Language

_NAME = "classes.jsa"


def for_compiler(language: Language, recipe: object, run: Compile) -> Path | None:
    sample = f"Main{language.extensions[0]}"
    program, *words = compiler.with_sources(language.build, [sample])

    def fill(out: Path) -> None:
        with contextlib.suppress(CompileError):
            command = [program, f"-J-XX:ArchiveClassesAtExit={_NAME}", *words]
            run(command, {sample: language.self_test.encode()}, out)

    return _made(cache.folder("classes", cache.digest(recipe), fill))


def with_archive(draft: Executable, toolchain: str, run: Compile) -> Executable:
    """Its runs start from one that holds what solutions use to read, format and collect."""
    java, *words = draft.language.run
    if java != "{bin}/java" or "-Xlog:disable" not in words:  # a warning would go to its output
        return draft
    sample = Path(__file__).with_name("Usual.java")
    steps = (
        "{bin}/javac -J-XX:-UsePerfData -proc:none Usual.java",
        f"{java} -XX:-UsePerfData -Xshare:off -XX:DumpLoadedClassList=used Usual",
        f"{java} -XX:-UsePerfData -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile=used "
        f"-XX:SharedArchiveFile={_NAME}",
    )

    def fill(out: Path) -> None:
        with contextlib.suppress(CompileError):
            for step in steps:
                files = {file.name: file.read_bytes() for file in (sample, *out.iterdir())}
                run(step.split(), files, out)

    if not (archive := _made(cache.folder("classes", cache.digest(toolchain, steps), fill))):
        return draft
    language = draft.language._replace(run=(java, f"-XX:SharedArchiveFile={archive}", *words))
    return draft._replace(language=language, readable=(*draft.readable, str(archive)))


def _made(folder: Path) -> Path | None:
    return folder / _NAME if (folder / _NAME).exists() else None
