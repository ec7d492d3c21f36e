"""Why a run crashed, and at which line of the solution's own source.

A program can print anything, so a fault only ever explains a failure, and never makes one.
"""

import collections
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.judging import fault_kinds, sanitizers
from judge.judging.executable import Executable
from judge.judging.rules import Ruling, ending
from judge.model import Fault, FaultKind, Verdict
from judge.names import clipped
from judge.sandbox.spec import RunResult, Stop

_TOOLCHAINS = ("/usr/", "/rustc/", "/nix/", "/Library/", "/Applications/")
_LONGEST = 300

_Place = tuple[str, int]  # a file of the build, and a line of it


class Diagnosis(NamedTuple):
    ruling: Ruling
    fault: Fault | None = None
    kind: FaultKind | None = None


def diagnose(program: Executable, run: RunResult, ruling: Ruling, folder: Path) -> Diagnosis:
    """A ruling's fault, if it has one. `folder` is the run's."""
    if program.debug and (remark := _remark(program, run, ruling)):
        ruling = ruling._replace(message=f"{ruling.message}\n{remark}")
    if ruling.verdict not in (Verdict.RE, Verdict.WA) or run.stopped:
        return Diagnosis(ruling)
    language = program.language
    said = run.stderr.decode(errors="replace").replace(f"{program.folder}/", "")
    said = "\n".join(map(_shortened, said.split("\n")))
    sanitized = program.debug and language.sanitized and run.status
    if sanitized and (finding := sanitizers.finding(sanitizers.log(folder), said)):
        places = list(_own(program, finding.frames))
        if finding.kind is FaultKind.RECURSION:  # the call that repeats, not the last step
            places = [place for place, _ in collections.Counter(places).most_common(1)]
        if ruling.verdict is Verdict.RE:  # the exit status is the sanitizer's, and says nothing
            ruling = ruling._replace(message=finding.cause)
        fault = _fault(program, finding.cause, next(iter(places), None))
        return Diagnosis(ruling, fault, finding.kind)
    # With an exit status of 0, only a thread can have died.
    if not language.exception or not (run.status or re.search(r"(?i)\bthread\b", said)):
        return Diagnosis(ruling)
    reports = list(re.finditer(language.exception, said))[::-1]  # of a chain, the last counts
    if not reports:
        return Diagnosis(ruling)
    places = [place for report in reports for place in _places(program, report[0])]
    words = [text for name, text in reports[0].groupdict().items() if name.startswith("text")]
    cause = " ".join(" ".join(filter(None, words)).split()) or ending(run)
    fault = _fault(program, cause, next(iter(places), None))
    return Diagnosis(ruling, fault, fault_kinds.classify(cause))


def _remark(program: Executable, run: RunResult, ruling: Ruling) -> str:
    """Where the debug build itself may be behind what is seen."""
    language = program.language
    slow = ruling.verdict is Verdict.TLE and run.stopped is not Stop.IDLE
    if (slow and language.debug_time > 1) or (ruling.verdict is Verdict.MLE and language.sanitized):
        return "The checks may cost more than is allowed for them; judge it without --debug."
    if language.sanitized and ruling.difference:
        return sanitizers.remark(ruling.difference.got or "")
    return ""


def _shortened(line: str) -> str:
    """A very long line would keep a pattern busy for minutes."""
    return line if len(line) <= 2 * _LONGEST else f"{line[:_LONGEST]}…{line[-_LONGEST:]}"


def _places(program: Executable, report: str) -> list[_Place]:
    """Innermost first."""
    language = program.language
    frames = re.finditer(language.frame, report) if language.frame else ()
    places = list(_own(program, ((frame["file"], frame["line"]) for frame in frames)))
    return places[::-1] if language.innermost_last else places


def _own(program: Executable, frames: Iterable[tuple[str, str]]) -> Iterator[_Place]:
    for path, line in frames:
        if (name := _source(program, path or "")) and re.fullmatch("[1-9][0-9]{0,8}", line or ""):
            yield name, int(line)


def _source(program: Executable, path: str) -> str | None:
    """The solution's file that a frame names, if it names one."""
    path = posixpath.normpath(path)
    if path in program.sources:
        return path
    if "/" not in path:  # the JVM gives no folder
        named = [name for name in program.sources if posixpath.basename(name) == path]
        return named[0] if len(named) == 1 else None
    if not path.startswith("/") or path.startswith((*_TOOLCHAINS, *program.readable)):
        return None
    # A compiler records the folder in which it ran, which is gone.
    return max((n for n in program.sources if path.endswith(f"/{n}")), key=len, default=None)


def _fault(program: Executable, cause: str, place: _Place | None) -> Fault:
    text = clipped(program.tidy(cause.encode()), _LONGEST)
    if place is None:
        return Fault(None, text)
    name, line = place
    copy = program.folder / name
    lines = copy.read_bytes().splitlines() if copy.is_file() and not copy.is_symlink() else []
    source = b"".join(lines[line - 1 : line]).decode(errors="replace").strip()
    return Fault(line, text, file=program.tidy(name.encode()), source=clipped(source, _LONGEST))
