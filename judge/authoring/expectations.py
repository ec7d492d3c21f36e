"""Compares a solution's report with what its setter or jury expects of it."""

import math
import re
from collections.abc import Iterable, Iterator

from judge.model import SCORE_SLACK, CaseResult, Expectation, Report, Rule, Verdict


def disagreements(expectation: Expectation, report: Report) -> list[str]:
    """Returns a sentence for each way in which the report differs from the expectation.

    The most exact sentences are preferred: a wrong overall verdict is reported only if no group or
    rule explains it.
    """
    if report.verdict in (Verdict.CE, Verdict.JE) and report.verdict not in expectation.verdicts:
        return [f"expected {either(expectation.verdicts)}, got {report.verdict}"]
    verdict = report.verdict
    if expectation.graded and report.groups:
        verdict = report.groups[0].verdict or verdict
    found = list(_wrong_groups(expectation, report))
    found += [fault for rule in expectation.rules for fault in _broken(rule, report)]
    if verdict not in expectation.verdicts and not found:
        return [f"expected {either(expectation.verdicts)}, got {verdict}"]
    return found or list(_unpunished(expectation, report))


def _wrong_groups(expectation: Expectation, report: Report) -> Iterator[str]:
    got = {group.name: group.verdict for group in report.groups}
    for name, verdicts in expectation.groups:
        if got.get(name) not in verdicts:
            yield f"expected {either(verdicts)} in group {name}, got {got.get(name) or 'none'}"


def _unpunished(expectation: Expectation, report: Report) -> Iterator[str]:
    """Objects to a solution that is meant to fail, does fail a case, and loses no points by it."""
    if Verdict.AC in expectation.verdicts or not report.max_score:
        return
    failed = (case.name for case in report.cases if case.verdict is not Verdict.AC)
    name = next((name for name in failed if not _covers(expectation.unpaid, name)), None)
    if name and (report.score or 0) >= report.max_score - SCORE_SLACK:
        yield (
            f"fails {name}, and still earns all {report.max_score:g} points; "
            "put a case that it fails into a group with points"
        )


def either(verdicts: Iterable[Verdict]) -> str:
    """Lists verdicts for a message, as in "WA or TLE"."""
    return " or ".join(sorted(verdicts, key=list(Verdict).index))


def in_scope(rule: Rule, name: str) -> bool:
    """Whether the rule applies to the case of this name."""
    return not rule.scope or _covers(rule.scope, name)


def _covers(patterns: tuple[str, ...], name: str) -> bool:
    """Whether a pattern matches this case's name, or that of a folder above it."""
    return any(re.match(f"(?:{pattern})(/|$)", name) for pattern in patterns)


def _broken(rule: Rule, report: Report) -> Iterator[str]:
    """Yields a sentence for each part of the rule that the report breaks."""
    cases: list[CaseResult] = [case for case in report.cases if in_scope(rule, case.name)]
    if stray := next((case for case in cases if case.verdict not in rule.permitted), None):
        yield f"{stray.verdict} on {stray.name}, where only {either(rule.permitted)} is permitted"
    if rule.required and not any(case.verdict in rule.required for case in cases):
        yield f"no case gives {either(rule.required)}"
    if rule.message and not any(rule.message in case.message for case in cases):
        yield f"the checker never says {rule.message!r}"
    if rule.score:
        low, high = rule.score
        for group in report.groups:
            named = any(re.fullmatch(pattern, group.name) for pattern in rule.scope or ("",))
            if named and not low - SCORE_SLACK <= group.score <= high + SCORE_SLACK:
                wanted = f"{low:g}" if low == high else f"{low:g} to {high:g}"
                wanted = f"less than {high:g}" if low == -math.inf else wanted
                yield f"scores {group.score:g} in {group.name or 'all'}; expected {wanted}"
