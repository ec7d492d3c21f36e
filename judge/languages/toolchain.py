"""Finds the real program behind a language's command, past shims and links."""

import contextlib
import os
import shutil
import sys
import time
from typing import NamedTuple

from judge.errors import JudgingError, Unsupported
from judge.files import cache
from judge.languages.table import Language
from judge.model import MIB
from judge.sandbox import rlimits
from judge.text import decode

_RESOLVED_SECONDS = 3600  # a shim can change its mind without any file that we know changing
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "x86_64-*", "aarch64-*")
_SHIM_PARTS = ("shims", "versions", "version", "installs", "plugins", "pyenv.d")
_TIMEOUT = 60  # seconds


class Toolchain(NamedTuple):
    program: str
    version: str
    stamp: str  # changes when the program does
    readable: tuple[str, ...]
    runtime: str = ""


def find(language: Language, refresh: bool = False) -> Toolchain:
    if "{" in language.command:  # the source is its own program
        return Toolchain(language.command, "", "", ())
    found = _on_path(language, language.command)
    program, extra = os.path.realpath(found), list[str]()
    if os.path.basename(found) not in os.path.basename(program):
        program = found  # one program under many names, as clang++ is clang: the name matters
    if language.locate:
        choices = [(k, v) for k, v in os.environ.items() if k.endswith(("_VERSION", "_TOOLCHAIN"))]
        hour = time.time() // _RESOLVED_SECONDS
        asked = (language.locate, language.trusted, sorted(choices))
        # A shim may choose by the current folder. The judge's own interpreter is no shim.
        is_own = os.path.realpath(found) == os.path.realpath(sys.executable)
        key = cache.digest(_stamp(found), asked, "" if is_own else os.getcwd(), hour)
        lines = cache.remember(key, lambda: _ask(language, found, language.locate), refresh)
        program, *extra = lines or [program]
        if os.path.isdir(program):
            program = os.path.join(program, "bin", os.path.basename(found))
        if not os.path.isfile(program):
            raise Unsupported(f"{found} leads to {program}, which is missing; run `judge doctor`")

    stamp = _stamp(program)
    key = cache.digest(stamp, language.version, language.trusted)
    version = cache.remember(
        key, lambda: _ask(language, program, language.version, check=False), refresh
    )
    first_line = version[0] if version else ""
    if runtime := language.runtime and os.path.realpath(_on_path(language, language.runtime)):
        extra += _trees(language, runtime)
        stamp += _stamp(runtime)
    readable = (*_trees(language, program), *extra)
    return Toolchain(program, first_line, stamp + first_line, readable, runtime)


def _on_path(language: Language, command: str) -> str:
    if not (found := shutil.which(command)):
        advice = language.install or "install it"
        raise Unsupported(f"{language.title} needs {command}, not found on PATH; {advice}")
    return os.path.abspath(found)


def _trees(language: Language, program: str, more: tuple[str, ...] = ()) -> tuple[str, ...]:
    prefixes = {os.path.dirname(os.path.dirname(p)) for p in (program, os.path.realpath(program))}
    patterns = (*(f"{{prefix}}/{part}" for part in (*_PARTS, *more)), *language.readable)
    trees = {pattern.replace("{prefix}", prefix) for prefix in prefixes for pattern in patterns}
    return (program, *sorted(trees))


def _stamp(program: str) -> str:
    status = os.stat(program)
    return cache.digest(program, status.st_size, status.st_mtime_ns, status.st_ino)


def _ask(language: Language, program: str, args: tuple[str, ...], check: bool = True) -> list[str]:
    advice = language.install
    if language.trusted:
        status, output, errors = _run([program, *args])
    else:
        status, output, errors = _run_confined([program, *args], language)
        advice = "a workspace's commands run in the sandbox, so name the real program, or define "
        advice += "the language in your own ~/.config/judge/judge.yaml"
    if status is None or (check and status):
        said = errors.strip() or output.strip() or f"it ended with status {status}"
        if cause := rlimits.unusual():
            raise JudgingError(f"{program} does not work: {said[:500]}; {cause}")
        raise Unsupported(f"{program} does not work: {said}; {advice}")
    return (output or errors).splitlines()


def _run(argv: list[str]) -> tuple[int | None, str, str]:
    """Returns the exit status, standard output and standard error. A timeout has no status."""
    import subprocess  # its answers are cached, so most runs never need it

    try:
        done = subprocess.run(
            argv, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        if cause := rlimits.shortage(error):
            raise JudgingError(f"{argv[0]} could not start: {cause}") from None
        return None, "", str(error)
    return done.returncode, done.stdout, done.stderr


def _run_confined(argv: list[str], language: Language) -> tuple[int | None, str, str]:
    from judge.sandbox import access
    from judge.sandbox.blob import Blob
    from judge.sandbox.pool import Pool
    from judge.sandbox.spec import RunSpec

    trees = (*_trees(language, argv[0], _SHIM_PARTS), os.path.expanduser("~/.rustup"))
    kept = ("PATH", "HOME", "_VERSION", "_TOOLCHAIN")
    env = {name: value for name, value in os.environ.items() if name.endswith(kept)}
    spec = RunSpec(
        ("/usr/bin/env", *argv),  # a program that cannot start is then the table's fault
        env,
        access.readable(trees, ()),
        cpu=_TIMEOUT,
        idle=_TIMEOUT,
        memory=2048 * MIB,
        output=MIB,
    )
    with contextlib.closing(Pool(1)) as pool, pool.slot() as slot:
        result, output = slot.run(slot.main, spec, Blob.of())
    said = decode(output.read(0, MIB))
    return result.status, said, decode(result.stderr)
