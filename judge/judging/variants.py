"""The ways to build one solution: as it is judged, with checks, or with an instrument."""

import re
from enum import StrEnum

from judge.errors import Unsupported
from judge.languages import quirks
from judge.languages.sources import Staged
from judge.languages.table import Language
from judge.model import MIB, Limits

SAMPLES_FILE = "judge-samples"  # where an instrument leaves its records
_SANITIZER_MEMORY = 256 * MIB  # what a sanitizer may take, however small the program
_NO_RUNTIME = r"cannot (?:find|open) \S*(?:-l|lib)(?:asan|ubsan|clang_rt)\S*"


class Variant(StrEnum):
    NORMAL = "normal"
    DEBUG = "debug"
    PROFILE = "profile"
    COUNT = "count"

    @property
    def has_instrument(self) -> bool:
        return self in (Variant.PROFILE, Variant.COUNT)


def adapt(language: Language, variant: Variant) -> tuple[Language, dict[str, bytes]]:
    """The language as a variant builds and runs it, and the files that this adds to the build."""
    if variant is Variant.NORMAL:
        return language, {}
    if variant is Variant.DEBUG:
        return _with_checks(language), {}
    known = quirks.of(language)
    if not (instrument := known.sampler() if variant is Variant.PROFILE else known.work_counter()):
        raise Unsupported(f"there is no {variant} build for {language.title}")
    return instrument.attach()


def allowance(limits: Limits, language: Language) -> Limits:
    """The limits of a debug build, which leave room for its checks."""
    memory = limits.memory * language.debug_memory
    memory += _SANITIZER_MEMORY if language.sanitized else 0
    return limits._replace(time=limits.time * language.debug_time, memory=memory)


def debug_warnings(language: Language, staged: Staged) -> list[str]:
    """The ways in which a debug build is not what its user expects."""
    warnings = []
    if language.debug_build and _place_for_flags(language.build) is None:
        cause = f"the build command of {language.name} has no {{sources}} or {{main}}"
        warnings.append(f"the debug build's checks are off, since {cause} as a word of its own")
    return warnings + quirks.of(language).debug_warnings(staged)


def without_refused(language: Language, message: str) -> tuple[Language, list[str]]:
    """Takes out the debug flags that a failed compiler says it does not know, and returns them too.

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


def _with_checks(language: Language) -> Language:
    build = tuple(word for word in language.build if word not in language.debug_without)
    if (at := _place_for_flags(build)) is not None:
        build = quirks.of(language).with_debug_flags(build, at)
    return language._replace(
        build=build,
        run=(language.run[0], *language.debug_run, *language.run[1:]),
        env=(*language.env, ("LOCAL", "1"), *language.debug_env),
    )


def _place_for_flags(build: tuple[str, ...]) -> int | None:
    return next((build.index(word) for word in ("{sources}", "{main}") if word in build), None)
