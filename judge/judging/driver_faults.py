"""Explains a failure where a driver calls the solution, and tells when the driver is to blame.

A driver that does not compile, or that crashes, may only lack what the solution should have given
it. So it is blamed only if it fails in the same words without the solution: in a build with an
empty file, or in a run with a stand-in that ends at the first call.

A driver may also work without the solution, if the standard library has the name that it calls.
An empty file shows that too.
"""

import functools
import posixpath
import re
from collections.abc import Callable, Iterator

from judge.errors import CompileError, JudgingError
from judge.judging.executable import Executable
from judge.languages import slips
from judge.languages.compiler import BuildFailed
from judge.languages.driving import words
from judge.languages.slips import Source
from judge.languages.table import Language
from judge.model import CaseResult, Fault, Report, Solution, Verdict
from judge.sandbox.blob import Blob
from judge.solutions.drivers import DriverSources
from judge.text import decode

# Builds a stand-in with the driver, and judges it on the cases with these names, one by one.
JudgeStandIn = Callable[[Solution, list[str]], Iterator[CaseResult]]


def check_build(
    driver: DriverSources,
    language: Language,
    failure: BuildFailed,
    build: Callable[[Solution], Executable],
) -> None:
    """Raises JudgingError if the driver is to blame for a failed build."""
    if not (errors := _own_errors(driver, failure)):
        return
    try:
        build(_solution(language, ""))
    except BuildFailed as alone:
        if errors & _own_errors(driver, alone):
            cause = f"the driver {driver.side.main} does not compile"
            raise JudgingError(f"{cause}:\n{alone.shown}") from None
    except CompileError:
        return  # the language takes no empty file


def check_run(program: Executable, cases: list[CaseResult], judge: JudgeStandIn) -> None:
    """Raises JudgingError if the first failure is the driver's crash, before its first call."""
    driver, language = _driver(program), program.language
    failed = next((case for case in cases if case.verdict is not Verdict.AC), None)
    if not failed or failed.verdict is not Verdict.RE or not failed.fault or failed.fault.line:
        return
    if not (stand_in := driver.driving.stand_in(failed.fault.text, driver.side)):
        return
    try:
        (alone,) = judge(_solution(language, stand_in), [failed.name])
    except CompileError:
        return
    if alone.verdict is Verdict.RE and alone.fault == failed.fault:
        cause = f"the driver {driver.side.main} fails on case {failed.name}, whatever the solution"
        raise JudgingError(f"{cause}:\n{alone.stderr.strip()}")


def check_is_used(program: Executable, cases: list[CaseResult], judge: JudgeStandIn) -> None:
    """Raises CompileError if the solution passed its cases only because the library answered.

    The empty file is judged only if the solution seems to define nothing that the driver calls.
    """
    if not (passed := [case.name for case in cases if case.verdict is Verdict.AC]):
        return
    driver, own = _driver(program), _own(program)
    driving, called = driver.driving, driver.driving.called(driver.side)
    defined = [name for file in own for name in driving.definitions(file.code) if name != "main"]
    if driving.imported(driver.side) or called.intersection(defined):
        return
    try:
        alone = judge(_solution(program.language, ""), passed)
        if any(case.verdict is not Verdict.AC for case in alone):
            return
    except CompileError:
        return
    meant = filter(None, (slips.near_name(name, sorted(called)) for name in defined))
    cause = (
        "The solution defines nothing that the driver calls. An empty file passes the same cases, "
        "so the standard library answered in its place. Use the name that the exercise asks for."
    )
    sentences = _tidied(program, driving.sentences(meant, driver.side, own))
    raise CompileError("\n".join((*sentences, cause)))


def on_run(program: Executable, verdict: Verdict, said: str, fault: Fault | None) -> list[str]:
    """Sentences for a failed run, whose standard error is `said`."""
    driver, own = _driver(program), _own(program)
    is_outside = fault and not fault.line
    found = driver.driving.explain(said, driver.side, own) if is_outside else []
    if not found and own:
        top_level = driver.driving.explain_top_level(said, verdict is Verdict.TLE, own[0])
        found = [top_level] if top_level else []
    if not found and own and verdict is not Verdict.TLE:
        found = driver.driving.explain_results(driver.side, own[0])
    if not found and is_outside and fault and _is_in_driver(program, said):
        found = ["It failed in the driver, outside the solution's own code. Check what it returns."]
    return _tidied(program, found)


def with_notes(report: Report, program: Executable, cases: list[CaseResult]) -> Report:
    """If a case has failed, adds what the sources alone show to the report's warnings.

    That is for an outsider, who does not see the message of a secret case.
    """
    if all(case.verdict is Verdict.AC for case in cases):
        return report
    driver, own = _driver(program), _own(program)
    driving, mentioned = driver.driving, words(" ".join(file.code for file in own))
    missing = [name for name in driving.imported(driver.side) if name not in mentioned]
    found = driving.sentences(missing, driver.side, own)
    found += filter(None, (driving.explain_top_level("", False, file) for file in own[:1]))
    found += (text for file in own[:1] for text in driving.explain_results(driver.side, file))
    warnings = (report.warnings, *_tidied(program, found))
    return report._replace(warnings="\n".join(filter(None, warnings)))


def _driver(program: Executable) -> DriverSources:
    assert program.driver
    return program.driver


@functools.lru_cache(maxsize=8)
def _own(program: Executable) -> list[Source]:
    """The solution's files as they were built, the main one first."""
    names = dict.fromkeys((program.own_main, *program.sources))
    copies = ((name, Blob.left_by_run(program.folder / name)) for name in names)
    files = ((name, copy.content()) for name, copy in copies if copy)
    return slips.sources(_driver(program).driving.quirks, files)


def _is_in_driver(program: Executable, said: str) -> bool:
    """Whether a stack trace passes through the driver."""
    return bool(re.search(rf'{re.escape(posixpath.basename(program.main))}(?:", line |:)\d', said))


def _tidied(program: Executable, sentences: list[str]) -> list[str]:
    return [program.tidy(sentence.encode(errors="replace")) for sentence in sentences]


def _own_errors(driver: DriverSources, failure: BuildFailed) -> set[tuple[str, str]]:
    """The errors in the driver's files that no missing definition could have caused."""
    driving, theirs = driver.driving, set(map(posixpath.basename, failure.driver_files))
    errors = re.finditer(driving.error, decode(failure.said))
    found = {(posixpath.basename(error["file"]), error["text"]) for error in errors}
    return {(f, t) for f, t in found if f in theirs and not re.search(driving.owed_to_solution, t)}


def _solution(language: Language, text: str) -> Solution:
    name = f"stand_in{language.extensions[0]}"
    return Solution(name, language.name, name, {name: text.encode()})
