"""Compiles solutions in the sandbox, and keeps the builds by content."""

import contextlib
import functools
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from judge import shortcuts
from judge.errors import CompileError, JudgingError
from judge.files import cache
from judge.judging import machine, rules, variants
from judge.judging.executable import Executable
from judge.judging.executor import Executor, Ticket
from judge.judging.variants import SAMPLES_FILE, Variant, adapt
from judge.languages import compiler, quirks, toolchain
from judge.languages.compiler import BuildFailed, Compile, NothingBuilt, Precompile
from judge.languages.sources import Restage, Staged
from judge.languages.table import Language, Languages
from judge.model import MIB, Limits, Solution, Verdict
from judge.sandbox import access
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.solutions.staging import stage
from judge.text import decode

if TYPE_CHECKING:
    from judge.languages.shortcut import Shortcut
    from judge.solutions.drivers import Drivers, DriverSources

COMPILER_LIMITS = Limits(time=30, memory=2048 * MIB, output=512 * MIB)
_MESSAGE_BYTES = 16 << 10
_DATE = 10**9  # of every source: `#pragma once` knows a header by its content and its date


class Builder:
    def __init__(
        self,
        executor: Executor,
        hidden: list[str],
        languages: Languages,
        include: Path | None,
        drivers: "Drivers | None" = None,
    ) -> None:
        self._pool, self._recent_builds = executor.pool, executor.recent_builds
        self._hidden, self._languages = hidden, languages
        self._include, self._drivers = include, drivers
        self._toolchains: dict[tuple[str, ...], tuple[toolchain.Toolchain, tuple[str, ...]]] = {}

    def build(
        self,
        solution: Solution,
        variant: Variant = Variant.NORMAL,
        ticket: Ticket | None = None,
        included: bool = True,
        precompile: Precompile = Precompile.ANYTHING,
        anew: bool = False,
        restage: Restage | None = None,
    ) -> Executable:
        """Raises CompileError, or Unsupported where the language is not installed.

        `included` adds the problem's driver and files. `anew` compiles it even if it is cached.
        `restage` changes the files and flags that the compiler gets.
        """
        language, instruments = adapt(self._languages.named(solution.language), variant)
        dropped: list[str] = []
        while True:
            try:
                built = self._build(
                    solution,
                    language,
                    instruments,
                    variant,
                    ticket,
                    included,
                    precompile,
                    anew,
                    restage,
                )
                break
            except CompileError as error:
                if variant is not Variant.DEBUG:
                    raise
                language, refused = variants.without_refused(language, str(error))
                if not refused:
                    raise
                dropped += refused
        if checks := [flag for flag in dropped if flag.startswith("-f")]:
            note = f"the debug build lacks {' '.join(checks)}, which this compiler does not know"
            return built._replace(warnings=f"{note}\n{built.warnings}".strip())
        return built

    def driver(self, language: str) -> "DriverSources | None":
        return self._drivers.of(self._languages.named(language)) if self._drivers else None

    def _build(
        self,
        solution: Solution,
        language: Language,
        instruments: dict[str, bytes],
        variant: Variant,
        ticket: Ticket | None,
        included: bool,
        precompile: Precompile,
        anew: bool,
        restage: Restage | None,
    ) -> Executable:
        identity = (language.name, language.command)
        if identity not in self._toolchains:
            found = toolchain.find(language)
            self._toolchains[identity] = found, access.readable(found.readable, self._hidden)
        tools, readable = self._toolchains[identity]
        driver = self.driver(solution.language) if included else None
        staged = stage(solution, language, self._include if included else None, driver)
        staged.files.update(instruments)
        staged = restage(staged) if restage else staged
        if variant is Variant.DEBUG:
            notes = variants.debug_warnings(language, staged)
            staged = staged._replace(warnings=(*staged.warnings, *notes))
        values = {
            "program": tools.program,
            "runtime": tools.runtime,
            "bin": os.path.dirname(tools.program),
            "main": staged.main,
            "class": staged.main_class,
        }
        draft = Executable(
            _with_roots(language, staged),
            solution.name,
            Path("/nowhere"),
            tuple(values.items()),
            readable,
            staged.data,
            trace=SAMPLES_FILE if variant.has_instrument else "",
            home=staged.home,
            renamed=staged.renamed,
            sources=staged.own,
            debug=variant is Variant.DEBUG,
            own_main=staged.own_main,
            driver=driver,
        )
        toolchain_key = (language.build, language.env, language.readable, tools.stamp)
        content = (part for name in sorted(staged.files) for part in (name, staged.files[name]))
        layout = (staged.main, staged.main_class, staged.compiled, staged.roots)
        manner = (shortcuts.enabled(), staged.flags, staged.is_quiet)
        key = cache.digest(toolchain_key, manner, layout, *content)
        fill = functools.partial(self._compile, draft, staged, toolchain_key, precompile, ticket)
        try:
            if anew:
                with tempfile.TemporaryDirectory(dir=self._pool.scratch.path) as aside:
                    fill(Path(aside))
            if included and self._recent_builds:
                folder = self._recent_builds.folder(key, fill)
            else:
                folder = cache.folder("build", key, fill)
        except BuildFailed as error:  # a warning may be the cause
            text = "\n".join((*_slips(draft, staged, error), str(error), *staged.warnings))
            failure = BuildFailed(text, error.status, error.said, error.names_a_line)
            failure.shown, failure.driver_files = str(error), staged.driver
            raise failure from None
        warnings = "\n".join((*staged.warnings, draft.tidy(_diagnostics(folder)))).strip()
        return draft._replace(folder=folder, readable=(*readable, str(folder)), warnings=warnings)

    def _compile(
        self,
        draft: Executable,
        staged: Staged,
        toolchain_key: object,
        precompile: Precompile,
        ticket: Ticket | None,
        out: Path,
    ) -> list[str]:
        """Builds into `out`. Returns the paths outside the solution that the build depends on."""
        if not draft.language.build:
            _write(staged.files, out)
            return []
        from judge.languages.shortcut import ShortcutRequest  # which a cached build does without

        own, run = quirks.of(draft.language), functools.partial(self._run, draft, ticket)
        read = compiler.outside_files(draft.language, own.may_read_unlisted)
        for name in staged.checked:
            run(
                [word.replace("{main}", name) for word in own.build_command(staged)],
                staged.files,
                out,
                (),
            )
        headers = None
        if shortcuts.enabled():
            request = ShortcutRequest(draft.name, staged, toolchain_key, read, run, precompile)
            shortcut = None
            with contextlib.suppress(JudgingError, OSError):  # the plain build may still have room
                shortcut = own.shortcut(request)
            headers = shortcut and _take(shortcut, own, staged, run, out)
        if headers is None:
            run(own.build_command(staged), staged.files, out, ())
        _check_program_is_made(draft, out)
        read = [*read, *(headers or ()), *own.listed_files(out)]
        ours = (f"{cache.root()}/", f"{self._pool.scratch.path}/")
        return [path for path in read if not path.startswith(ours)]

    def _run(
        self,
        draft: Executable,
        ticket: Ticket | None,
        command: list[str],
        files: dict[str, bytes],
        out: Path,
        readable: tuple[str, ...],
    ) -> None:
        """Runs one command of the compiler in the sandbox, as a `Compile` does."""
        from judge.judging import warm_build  # which a cached build does without

        draft = draft._replace(readable=(*draft.readable, *readable))
        language, writable = draft.language, tuple[str, ...]()
        if any("{cache}" in word for word in (*language.build, *dict(language.env).values())):
            kept = cache.folder("compiler", cache.digest(language.name), lambda _: None)
            writable = (str(kept),)
            draft = draft._replace(values=(*draft.values, ("cache", str(kept))))

        def run_in(sandbox: Sandbox, words: list[str]) -> warm_build.CompilerRun:
            placed = draft._replace(folder=sandbox.next_folder())
            _write(files, placed.folder)
            spec = placed.build_spec(tuple(words), COMPILER_LIMITS)
            env = quirks.of(language).listing_env(placed.folder) | spec.env
            spec = spec._replace(writable=writable, env=env)
            return warm_build.CompilerRun(placed, spec, *slot.run(sandbox, spec, Blob.of(), True))

        with self._pool.slot(ticket) as slot:
            placed, spec, result, output = warm_build.call(
                slot, draft, command, COMPILER_LIMITS, run_in
            )
            folder, said = placed.folder, output.read(0, _MESSAGE_BYTES)
            if language.chatter:
                said = re.sub(rb"(?m)^(?:%s)$\n?" % language.chatter.encode(), b"", said)
            if result.status == 0:
                shutil.copytree(folder, out, symlinks=True, dirs_exist_ok=True, copy_function=_keep)
                diagnostics = out / compiler.DIAGNOSTICS
                diagnostics.unlink(missing_ok=True)  # the build may have left a link there
                if said.strip():
                    diagnostics.write_bytes(said.replace(os.fsencode(f"{folder}/"), b""))
                return
            machine.check(slot.main, spec, result, said)
        if result.status == -9 and not result.stopped:
            raise JudgingError("the compiler was killed from outside; judge again")
        message = placed.tidy(said).strip()
        failure = rules.failure(result, COMPILER_LIMITS, language)
        if failure and (failure.verdict is not Verdict.RE or result.stopped or not message):
            message = f"the compiler failed: {failure.message}\n{message}".strip()
        raise BuildFailed(message, result.status, said, compiler.names_a_line(said, files))


def _slips(draft: Executable, staged: Staged, failure: BuildFailed) -> list[str]:
    """Plain sentences on what the compiler or the linker said, where the language has any."""
    from judge.languages import slips

    own = quirks.of(draft.language)
    files = slips.sources(own, ((name, staged.files[name]) for name in staged.own))
    said, driver = decode(failure.said), draft.driver
    misfits = driver.driving.explain(said, driver.side, files) if driver else []
    sentences = misfits or own.explain_failed_build(said, files)
    return [draft.tidy(sentence.encode(errors="replace")) for sentence in sentences]


def _with_roots(language: Language, staged: Staged) -> Language:
    """The language, with the solution's folders on the search path that its environment holds."""
    if not (staged.roots and (variable := quirks.of(language).search_variable())):
        return language
    env = dict(language.env)
    folders = [f"{{build}}/{root}".removesuffix("/.") for root in staged.roots]
    env[variable] = ":".join(filter(None, (*folders, env.get(variable))))
    return language._replace(env=tuple(env.items()))


def _check_program_is_made(draft: Executable, build: Path) -> None:
    """Raises NothingBuilt if `run` starts a file of the build, and that file is not there."""
    language = draft.language
    wanted = re.fullmatch(r"\{build\}/([^{]+)", language.run[0])
    if not wanted or os.path.lexists(build / wanted[1]):
        return
    cause = f"the build reported success, but made no `{wanted[1]}`, which {language.title} runs"
    advice = (
        f"Check that the build writes that file: the command is `{' '.join(language.build)}`.\n"
        f"If {language.command} is a wrapper script, put the real program's folder first on PATH, "
        "since the sandbox hides your variables and most files. `judge doctor` tries each language."
    )
    said = draft.tidy(_diagnostics(build)).strip()
    raise NothingBuilt("\n".join(filter(None, (cause, said, advice))))


def _take(
    shortcut: "Shortcut", own: quirks.Quirks, staged: Staged, run: Compile, out: Path
) -> list[str] | None:
    """Builds by a shortcut, and returns the headers that the shortcut was made from.

    It returns None, with `out` empty, wherever the plain build might have come out otherwise.
    """
    try:
        headers = own.listed_files(shortcut.folder)
        run(shortcut.command, staged.files | shortcut.files, out, (str(shortcut.folder),))
        if shortcut.can_say(_diagnostics(out)) and shortcut.folder.exists():
            for name in shortcut.files:  # a fault's line is quoted from the build's copy
                (out / name).unlink(missing_ok=True)
                _write({name: staged.files[name]}, out)
            return headers
    except BuildFailed as failure:
        with contextlib.suppress(OSError):  # another judge may have removed the header
            if shortcut.can_explain(failure):
                raise
    except (JudgingError, OSError):
        pass  # if this is the machine's trouble, the plain build will meet it too
    shutil.rmtree(out)
    out.mkdir()
    return None


def _diagnostics(build: Path) -> bytes:
    said = build / compiler.DIAGNOSTICS
    return said.read_bytes() if said.exists() else b""


def _write(files: dict[str, bytes], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)
        (folder / name).chmod(0o755)
        os.utime(folder / name, (_DATE, _DATE))


def _keep(source: str, target: str) -> None:
    try:
        shutil.copyfile(source, target)
    except OSError as error:
        text = f"the build cannot be kept in {cache.root()}: {error.strerror}"
        raise JudgingError(f"{text}; free some room, or set XDG_CACHE_HOME") from None
    os.chmod(target, 0o755)  # a linker cannot, in the sandbox
