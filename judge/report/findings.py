"""What `--debug` found in a class's solutions: for the teacher, and for each student."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from judge.model import CaseResult, Verdict
from judge.model.checked import Checked, Finding
from judge.model.gradebook import Gradebook, Row
from judge.names import clipped, count_text

HEADING = "Found with the checks on, which changes no score"
_WARNINGS = 3  # listed for each solution; the page and the JSON have them all
_NAMES = 5  # listed for each reason why solutions were not checked
_NO_STATEMENT = re.compile(r"\d+ +\||warning: \d+ warnings? emitted")  # rustc's quotes and count
_OTHER_OUTPUT = "a wrong output; suspect a variable that is never set, or code under LOCAL"


def remarks(book: Gradebook) -> dict[str, list[str]]:
    if not book.is_checked:
        return {}
    faults, warnings = [], []
    gaps: dict[str, list[str]] = {}
    for row in book.rows:
        for problem, checked in row.checks.items():
            who = f"{row.student}, {problem}" if book.problems.path else row.student
            faults += [f"{who}: {text}" for text in _texts(checked.findings)]
            warnings += [f"{who}: {text}" for text in _warnings(checked.warnings)]
            gaps.setdefault(checked.gap, []).append(who)
    whole = count_text(len(gaps.pop("", [])), "solution")
    return {
        HEADING: faults or [f"nothing; {whole} had the checks on for every case"],
        "Compiler's warnings": warnings,
        "Not checked": [f"{gap}: {_some(names)}" for gap, names in gaps.items()],
    }


def for_teacher(row: Row, problem: str) -> list[str]:
    return _texts(row.checks.get(problem, Checked()).findings)


def for_student(row: Row, problem: str) -> list[str]:
    """Of a secret case this gives only the kind of fault, since its text can hold the input."""
    findings = row.checks.get(problem, Checked()).findings
    return _texts(finding.for_outsider() for finding in findings)


def as_cell(row: Row) -> str:
    return "; ".join(f"{id}: {text}" for id in row.checks for text in for_teacher(row, id))


def as_json(row: Row) -> dict[str, Any]:
    faults = [
        {
            "problem": problem,
            "case": case.name,
            "passed": passed,
            "kind": case.fault_kind,
            "text": _cause(case),
            "file": (case.fault and case.fault.file) or None,
            "line": case.fault and case.fault.line,
            "source": (case.fault and case.fault.source) or None,
        }
        for problem, checked in row.checks.items()
        for case, passed in checked.findings
    ]
    checks = {
        problem: {"warnings": checked.warnings, "not_checked": checked.gap or None}
        for problem, checked in row.checks.items()
    }
    return {"faults": faults, "checks": checks}


def _texts(findings: Iterable[Finding]) -> list[str]:
    """Gives a line for each fault. Cases that fail in one way at one place share a line."""
    alike: dict[object, list[Finding]] = {}
    for finding in findings:
        case = finding.case
        alike.setdefault((case.verdict, case.fault_kind, _place(case)), []).append(finding)
    return [_text(same) for same in alike.values()]


def _text(same: list[Finding]) -> str:
    case, passed = next((one for one in same if one.passed), same[0])
    more = f" and {count_text(len(same) - 1, 'other')}" if len(same) > 1 else ""
    cases = f"case {case.name}{' (passed by luck)' if passed else ''}{more}"
    return ": ".join(filter(None, (cases, _place(case), _cause(case))))


def _place(case: CaseResult) -> str:
    return f"{case.fault.file}, line {case.fault.line}" if case.fault and case.fault.line else ""


def _cause(case: CaseResult) -> str:
    if case.fault:
        return case.fault.text.partition("\n")[0]
    if case.verdict is Verdict.WA:
        return _OTHER_OUTPUT
    return case.message.partition("\n")[0] or "a crash"


def _warnings(text: str) -> Iterator[str]:
    """Leaves out the lines that only quote the source, or say where the next message is from."""
    lines = (line for line in dict.fromkeys(text.splitlines()) if line[:1].strip())
    stated = [line for line in lines if not line.endswith((":", ",")) and "note:" not in line]
    stated = [line for line in stated if not _NO_STATEMENT.match(line)]
    yield from (clipped(line, 200) for line in stated[:_WARNINGS])
    if len(stated) > _WARNINGS:
        yield f"… and {len(stated) - _WARNINGS:,} more, which --html and --json show"


def _some(names: list[str]) -> str:
    return "; ".join(names) if len(names) <= _NAMES else count_text(len(names), "solution")
