"""The ways to build one solution."""

from enum import StrEnum
from pathlib import Path

from judge.languages.table import Language

SAMPLES_FILE = "judge-samples"  # a run of the profile build leaves its call stacks in this


class Variant(StrEnum):
    NORMAL = "normal"
    DEBUG = "debug"
    PROFILE = "profile"


def adapt(language: Language, variant: Variant) -> tuple[Language, dict[str, bytes]]:
    """The language as a variant builds and runs it, and the files that this adds to the build."""
    if variant is not Variant.PROFILE:
        return language, {}
    native = language.profiler == "native"
    sampler = Path(__file__).with_name("sampler.c" if native else "sampler.py")
    name = f"judge-{sampler.name}"
    if native:
        language = language._replace(build=(*language.build, "-g", "-no-pie", name), precompile="")
    else:
        *start, main = language.run
        language = language._replace(run=(*start, f"{{build}}/{name}", main))
    return language, {name: sampler.read_bytes()}
