"""Compiles programs in the sandbox, and keeps the builds by content."""

import os
import re
import shutil
from pathlib import Path

from judge.errors import CompileError, JudgingError
from judge.files import cache
from judge.judging import machine, rules
from judge.judging.executable import Executable
from judge.judging.sources import Sources, stage
from judge.judging.variants import SAMPLES_FILE, Variant, adapt
from judge.languages import toolchain
from judge.languages.table import Languages
from judge.model import MIB, Limits, Solution, Verdict
from judge.sandbox import access
from judge.sandbox.blob import Blob
from judge.sandbox.pool import Pool, Ticket

COMPILER_LIMITS = Limits(time=30, memory=2048 * MIB, output=512 * MIB)
_MESSAGE_BYTES = 16 << 10
_FIRST_INCLUDE = rb'(?s)(?:\s|//[^\n\\]*\n|/\*.*?\*/)*+#\s*include\s*[<"]%s[>"]'


class Builder:
    def __init__(
        self, pool: Pool, hidden: list[str], languages: Languages, include: Path | None
    ) -> None:
        self._pool, self._hidden, self._languages, self._include = pool, hidden, languages, include
        self._toolchains: dict[tuple[str, ...], tuple[toolchain.Toolchain, tuple[str, ...]]] = {}

    def build(
        self,
        solution: Solution,
        variant: Variant = Variant.NORMAL,
        ticket: Ticket | None = None,
        included: bool = True,
    ) -> Executable:
        """Raises CompileError, or Unsupported where the language is not installed."""
        language, instruments = adapt(self._languages.named(solution.language), variant)
        identity = (language.name, language.command)
        if identity not in self._toolchains:
            found = toolchain.find(language)
            self._toolchains[identity] = found, access.readable(found.readable, self._hidden)
        tools, readable = self._toolchains[identity]
        sources = stage(solution, language, self._include if included else None)
        sources.files.update(instruments)
        values = {
            "program": tools.program,
            "bin": os.path.dirname(tools.program),
            "main": sources.main,
            "class": sources.main_class,
            "alias": "yes"
            if solution.main in solution.files and len(sources.compiled) == 1
            else "",
        }
        draft = Executable(
            language,
            solution.name,
            Path("/nowhere"),
            tuple(values.items()),
            readable,
            sources.data,
            trace=SAMPLES_FILE if variant is Variant.PROFILE else "",
        )
        recipe = (language.build, language.env, tools.stamp)
        content = (part for name in sorted(sources.files) for part in (name, sources.files[name]))
        key = cache.digest(recipe, sources.main, *content)
        folder = cache.folder(
            "build", key, lambda out: self._compile(draft, sources, recipe, out, ticket)
        )
        return draft._replace(folder=folder, readable=(*readable, str(folder)))

    def _compile(
        self, draft: Executable, sources: Sources, recipe: object, out: Path, ticket: Ticket | None
    ) -> None:
        language = draft.language
        if not language.build:
            _write(sources.files, out)
            return
        inputs = [f"./{name}" if name[0] in "-@" else name for name in sources.compiled]
        if header := self._precompiled(draft, sources, recipe):
            inputs = ["-include", str(header / "all.h"), *inputs]
            draft = draft._replace(readable=(*draft.readable, str(header)))
        self._run(draft, _with_sources(language.build, inputs), sources.files, out, ticket)

    def _precompiled(self, draft: Executable, sources: Sources, recipe: object) -> Path | None:
        """A heavy header, compiled once. It is used only where nothing comes before its include."""
        header, text = draft.language.precompile.encode(), sources.files.get(sources.main, b"")
        if not header or len(sources.compiled) != 1 or header.decode() in sources.files:
            return None
        if not re.match(_FIRST_INCLUDE % re.escape(header), text):
            return None
        command = list(_with_sources(draft.language.build, ["-c", "-x", "c++-header", "all.h"]))
        if "-o" not in command:
            return None
        command[command.index("-o") + 1] = "all.h.gch"
        files = {"all.h": b"#include <%s>\n" % header}
        key = cache.digest(recipe, header)
        try:
            return cache.folder("header", key, lambda out: self._run(draft, command, files, out))
        except CompileError:
            return None  # the plain build will say why, in terms of the user's file

    def _run(
        self,
        draft: Executable,
        command: list[str],
        files: dict[str, bytes],
        out: Path,
        ticket: Ticket | None = None,
    ) -> None:
        writable: tuple[str, ...] = ()
        if any("{cache}" in value for _, value in draft.language.env):
            writable = (
                str(cache.folder("compiler", cache.digest(draft.language.name), lambda _: None)),
            )
            draft = draft._replace(values=(*draft.values, ("cache", writable[0])))
        with self._pool.slot(ticket) as slot:
            folder = slot.main.next_folder()
            _write(files, folder)
            draft = draft._replace(folder=folder)
            spec = draft.build_spec(tuple(command), COMPILER_LIMITS)._replace(writable=writable)
            result, said = slot.run(slot.main, spec, Blob.of(), has_files=True)
            message = draft.tidy(said.read(0, _MESSAGE_BYTES)).strip()
            if result.status == 0:
                shutil.copytree(folder, out, symlinks=True, dirs_exist_ok=True, copy_function=_keep)
                return
            machine.check(slot.main, spec, result, said.read(0, _MESSAGE_BYTES))
        if result.status == -9 and not result.stopped:
            raise JudgingError("the compiler was killed from outside; judge again")
        failure = rules.failure(result, COMPILER_LIMITS, draft.language)
        if failure and (failure.verdict is not Verdict.RE or result.stopped or not message):
            message = f"the compiler failed: {failure.message}\n{message}".strip()
        raise CompileError(message)


def _with_sources(command: tuple[str, ...], sources: list[str]) -> list[str]:
    return [part for word in command for part in (sources if word == "{sources}" else [word])]


def _write(files: dict[str, bytes], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)
        (folder / name).chmod(0o755)


def _keep(source: str, target: str) -> None:
    try:
        shutil.copyfile(source, target)
    except OSError as error:
        text = f"the build cannot be kept in {cache.root()}: {error.strerror}"
        raise JudgingError(f"{text}; free some room, or set XDG_CACHE_HOME") from None
    os.chmod(target, 0o755)  # a linker cannot, in the sandbox
