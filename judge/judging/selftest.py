"""Tells a broken toolchain from a broken solution, by trying the language's self-test.

A toolchain that fails on its own self-test is the machine's fault, so the verdict is JE. The test
is tried only after a failure that the toolchain could be behind, and its build is cached.

A `judge.yaml` can change a language's commands and keep the built-in self-test, which those
commands may then rightly refuse, as `-std=c89` would. Such a test counts only if it fails in the
same words as the solution. A language with no self-test is tried on an empty file, which counts
only if the failure is also a shell's for a program that it cannot start.
"""

import re

from judge.errors import CompileError, JudgingError
from judge.judging import tools
from judge.judging.build import Builder
from judge.judging.executable import Executable
from judge.judging.executor import Executor, Ticket
from judge.languages.compiler import BuildFailed, NothingBuilt, Precompile
from judge.languages.table import Language, Languages
from judge.model import CaseResult, Limits, Solution, Verdict
from judge.sandbox.blob import Blob
from judge.text import decode

_LIMITS = Limits(time=10)
_CANNOT_START = (126, 127)
_SHOWN = 1000  # characters of what the toolchain said


def check_compiler(
    builder: Builder, language: Language, failure: BuildFailed, ticket: Ticket | None
) -> None:
    """Raises JudgingError if the compiler is to blame for a failed build."""
    if failure.names_a_line and not _has_fitting_test(language):
        return  # the compiler has read the source, and no test could show more
    if not (language.self_test or failure.status in _CANNOT_START):
        return
    try:
        # A compiler that names no line may not have started, so its earlier work proves nothing.
        _build(builder, language, ticket, anew=not failure.names_a_line)
    except BuildFailed as error:
        if _has_fitting_test(language) or _gist(str(error)) == _gist(str(failure)):
            raise _broken(language, "build", str(error)) from None
    except NothingBuilt:
        return  # it does tell a good program from this one


def _is_suspect(cases: list[CaseResult]) -> bool:
    """Whether these results show no sign that the solution itself ever started.

    The output of a run that failed is no such sign, since a wrapper script may complain there.
    """
    return bool(cases) and all(
        not (case.fault and case.fault.line)
        and (
            case.verdict is Verdict.RE
            or (case.verdict is Verdict.WA and case.stderr and not case.stdout_size)
        )
        for case in cases
    )


def check_runtime(
    builder: Builder,
    executor: Executor,
    language: Language,
    cases: list[CaseResult],
    ticket: Ticket | None,
) -> None:
    """Raises JudgingError if the interpreter or runtime is to blame for these results."""
    if not _is_suspect(cases):
        return
    try:
        built = _build(builder, language, ticket, anew=False)
    except (CompileError, NothingBuilt):
        return  # the solution did build, so this test does not suit the compiler
    with executor.pool.slot(ticket) as slot:
        test = tools.run(slot, slot.helper, built, _LIMITS, (), Blob.of(b"2 3\n"), (), None)
    if not language.self_test:
        has_failed = test.status in _CANNOT_START
    else:
        has_failed = bool(test.status or (test.stderr and not test.output.size))
    said = test.stderr or decode(test.output.read(0, _SHOWN))
    said_of_solution = cases[0].stderr if test.stderr else cases[0].stdout or ""
    is_alike = bool(_gist(said).strip()) and _gist(said_of_solution).endswith(_gist(said))
    if has_failed and (_has_fitting_test(language) or is_alike):
        raise _broken(language, "run", said or test.ending)


def _build(builder: Builder, language: Language, ticket: Ticket | None, anew: bool) -> Executable:
    name = "main" + (*language.extensions, "")[0]
    test = Solution(name, language.name, name, {name: language.self_test.encode() + b"\n"})
    return builder.build(
        test, ticket=ticket, included=False, precompile=Precompile.NOTHING, anew=anew
    )


def _has_fitting_test(language: Language) -> bool:
    """Whether its self-test was written for its commands, whichever program they start with."""
    owners = [known for known in Languages().values() if known.self_test == language.self_test]
    if not (language.self_test and owners):
        return bool(language.self_test)
    arguments = language.build[1:], language.run[1:]
    return any((known.build[1:], known.run[1:]) == arguments for known in owners)


def _gist(said: str) -> str:
    """A message without its file names and numbers, which differ between failures of one cause."""
    return re.sub(r"\d+", "", " ".join(word for word in said.split() if "." not in word))


def _broken(language: Language, verb: str, said: str) -> JudgingError:
    what = "its self-test" if language.self_test else "an empty program"
    install = f" ({language.install})" if language.install else ""
    return JudgingError(
        f"the toolchain of {language.title} does not work: it cannot {verb} even {what}\n"
        f"{said.strip()[-_SHOWN:]}\n"
        f"If {language.command} is a wrapper script, put the real program's folder first on PATH, "
        "since the sandbox hides your variables and most files; or give the language the `env` "
        f"and `readable` that it needs in judge.yaml. If not, install it again{install}. "
        "`judge doctor` tries each language."
    )
