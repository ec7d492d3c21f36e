"""The ways to build one solution."""

import re
from enum import StrEnum
from pathlib import Path

from judge.errors import Unsupported
from judge.languages.table import Language
from judge.model import MIB, Limits
from judge.solutions.scanners.masking import masked
from judge.solutions.staging import Staged

SAMPLES_FILE = "judge-samples"  # a run of the profile build leaves its call stacks in this
_INSTRUMENTS = 256 * MIB  # what a sanitizer may take, however small the program
_NO_RUNTIME = r"cannot (?:find|open) \S*(?:-l|lib)(?:asan|ubsan|clang_rt)\S*"
_LOCAL_LANDMARK = (
    r"(?P<local>#\s*+if(?:def|\s++defined)?[\s(]++LOCAL\b)|#\s*+e[ln]|(?P<call>freopen[^;#]*+)"
)


class Variant(StrEnum):
    NORMAL = "normal"
    DEBUG = "debug"
    PROFILE = "profile"


def adapt(language: Language, variant: Variant) -> tuple[Language, dict[str, bytes]]:
    """The language as a variant builds and runs it, and the files that this adds to the build."""
    if variant is Variant.NORMAL:
        return language, {}
    if variant is Variant.DEBUG:
        return _with_checks(language), {}
    if language.profiler == "jvm":
        return _with_jvm_sampler(language)
    native = language.profiler == "native"
    sampler = Path(__file__).with_name("sampler.c" if native else "sampler.py")
    name = f"judge-{sampler.name}"
    if native:
        language = language._replace(build=(*language.build, "-g", "-no-pie", name), precompile="")
    else:
        *start, main = language.run
        language = language._replace(run=(*start, f"{{build}}/{name}", main))
    return language, {name: sampler.read_bytes()}


def allowance(limits: Limits, language: Language) -> Limits:
    """The limits of a debug build, which leave room for its checks."""
    memory = limits.memory * language.debug_memory + (_INSTRUMENTS if language.sanitized else 0)
    return limits._replace(time=limits.time * language.debug_time, memory=memory)


def debug_warnings(language: Language, staged: Staged) -> list[str]:
    """Where a debug build is not what its user expects."""
    warnings = []
    if language.debug_build and _place_for_flags(language.build) is None:
        cause = f"the build command of {language.name} has no {{sources}} or {{main}}"
        warnings.append(f"the debug build's checks are off, since {cause} as a word of its own")
    if language.scanner == "c" and not language.debug_build:
        warnings.append(f"{language.name} has no checks; give it a `debug_build` in judge.yaml")
    if language.scanner == "c" and _redirects_if_local(staged.files.get(staged.main, b"")):
        cause = "--debug defines LOCAL, so its freopen takes the place of the case's streams"
        warnings.append(f"{cause}; put that under `#ifndef ONLINE_JUDGE`")
    return warnings


def _redirects_if_local(source: bytes) -> bool:
    """Whether it calls freopen on a standard stream under `#ifdef LOCAL`."""
    is_local = False
    code = masked(source.decode(errors="replace"), "c")
    for found in re.finditer(_LOCAL_LANDMARK, code):
        if not found["call"]:
            is_local = bool(found["local"])
        elif is_local and ("stdin" in found["call"] or "stdout" in found["call"]):
            return True
    return False


def without_refused(language: Language, message: str) -> tuple[Language, list[str]]:
    """Less the debug flags that a failed compiler says it does not know, and those flags.

    Raises Unsupported if it failed for want of a sanitizer's library.
    """
    if missing := re.search(_NO_RUNTIME, message):
        advice = (
            "install it (apt: libgcc-N-dev, libclang-rt-dev; dnf: libasan-static libubsan-static)"
        )
        cause = f"the debug build needs the sanitizers' runtime, and the linker {missing[0]}"
        raise Unsupported(f"{cause.rstrip(':')}; {advice}")
    lines = re.findall(r"(?m)^\S+: error: (?:unrecognized|unknown|unsupported) .*", message)
    named = {word for line in lines for word in re.findall(r"['‘](-[^'’]+)", line.split(";")[0])}
    refused = [flag for flag in language.debug_build if flag in named and flag in language.build]
    build = tuple(word for word in language.build if word not in refused)
    return language._replace(build=build), refused


def _with_jvm_sampler(language: Language) -> tuple[Language, dict[str, bytes]]:
    sampler = Path(__file__).with_name("JudgeSampler.java")
    if language.scanner == "java":
        language, start = language._replace(build=(*language.build, sampler.name)), sampler.stem
    else:  # `java` compiles it as it starts
        start = f"{{build}}/{sampler.name}"
    # A stack can be read only at a safepoint, and a counted loop has none unless it is asked for.
    flags = ("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=100")
    java, *words, main = language.run
    run = (java, "-XX:+IgnoreUnrecognizedVMOptions", *flags, *words, start, main)
    return language._replace(run=run), {sampler.name: sampler.read_bytes()}


def _with_checks(language: Language) -> Language:
    build = tuple(word for word in language.build if word not in language.debug_without)
    if (at := _place_for_flags(build)) is not None:
        # Of two flags that disagree the later wins, and a user's own may follow the sources.
        at = len(build) if language.scanner == "c" and "-c" not in build else at
        build = (*build[:at], *language.debug_build, *build[at:])
    return language._replace(
        build=build,
        run=(language.run[0], *language.debug_run, *language.run[1:]),
        env=(*language.env, ("LOCAL", "1"), *language.debug_env),
    )


def _place_for_flags(build: tuple[str, ...]) -> int | None:
    return next((build.index(word) for word in ("{sources}", "{main}") if word in build), None)
