"""Finds the real program behind a language's command, past shims and links."""

import os
import shutil
import time
from typing import NamedTuple

from judge.errors import JudgingError, Unsupported
from judge.files import cache
from judge.languages.table import Language
from judge.sandbox import rlimits

_RESOLVED_SECONDS = 3600  # a shim can change its mind without any file that we know changing
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "x86_64-*", "aarch64-*")


class Toolchain(NamedTuple):
    program: str
    version: str
    stamp: str  # changes when the program does
    readable: tuple[str, ...]


def find(language: Language, refresh: bool = False) -> Toolchain:
    if "{" in language.command:  # the source is its own program
        return Toolchain(language.command, "", "", ())
    if not (found := shutil.which(language.command)):
        mend = language.install or "install it"
        raise Unsupported(f"{language.title} needs {language.command}, not found on PATH; {mend}")
    found = os.path.abspath(found)
    program, extra = os.path.realpath(found), list[str]()
    if os.path.basename(found) not in os.path.basename(program):
        program = found  # one program under many names, as clang++ is clang: the name matters
    if language.locate:
        choices = [(k, v) for k, v in os.environ.items() if k.endswith(("_VERSION", "_TOOLCHAIN"))]
        hour = time.time() // _RESOLVED_SECONDS
        key = cache.digest(_stamp(found), language.locate, sorted(choices), os.getcwd(), hour)
        lines = cache.remember(key, lambda: _ask(language, found, language.locate), refresh)
        program, *extra = lines or [program]
        if os.path.isdir(program):
            program = os.path.join(program, "bin", os.path.basename(found))
        if not os.path.isfile(program):
            raise Unsupported(f"{found} leads to {program}, which is missing; run `judge doctor`")

    stamp = _stamp(program)
    version = cache.remember(stamp, lambda: _ask(language, program, language.version, check=False))
    prefixes = {os.path.dirname(os.path.dirname(p)) for p in (program, os.path.realpath(program))}
    patterns = (*(f"{{prefix}}/{part}" for part in _PARTS), *language.readable)
    trees = {pattern.replace("{prefix}", prefix) for prefix in prefixes for pattern in patterns}
    first_line = version[0] if version else ""
    return Toolchain(program, first_line, stamp + first_line, (program, *sorted(trees), *extra))


def _stamp(program: str) -> str:
    status = os.stat(program)
    return cache.digest(program, status.st_size, status.st_mtime_ns, status.st_ino)


def _ask(language: Language, program: str, args: tuple[str, ...], check: bool = True) -> list[str]:
    import subprocess  # its answers are cached, so most runs never need it

    try:
        done = subprocess.run(
            [program, *args],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        if cause := rlimits.shortage(error):
            raise JudgingError(f"{program} could not start: {cause}") from None
        raise Unsupported(f"{program} does not work: {error}; {language.install}") from None
    if check and done.returncode:
        if cause := rlimits.unusual():
            raise JudgingError(f"{program} does not work: {done.stderr.strip()[:500]}; {cause}")
        raise Unsupported(f"{program} does not work: {done.stderr.strip()}; {language.install}")
    return (done.stdout or done.stderr).splitlines()
