"""Checks for what a score would hide: failures that cost nothing, and scores out of range."""

from collections.abc import Iterator

from judge.model import SCORE_SLACK, Case, Group, Report, Verdict
from judge.names import count_text


def out_of_range(root: Group, report: Report) -> str:
    """Describes the innermost group whose score its package rules out, or returns ""."""
    ranges = {group.name: group.score_range for group in (root, *root.groups())}
    for result in reversed(report.groups):
        if result.verdict is Verdict.AC and (allowed := ranges.get(result.name)):
            least, most = allowed
            low = result.score < least - SCORE_SLACK and not report.failure  # a failure earns 0
            if low or result.score > most + SCORE_SLACK:
                name = f"group {result.name}" if result.name else "the problem"
                return f"{name} scores {result.score:g}, and may score from {least:g} to {most:g}"
    return ""


def unpaid_failures(root: Group, report: Report) -> str:
    """Returns a warning about the failing cases that cost no points, or ""."""
    failed = [
        case.name
        for case in report.cases
        if case.verdict not in (Verdict.AC, Verdict.JE) and not case.score
    ]
    if not failed or report.score is None or not report.max_score:
        return ""
    if report.score < report.max_score - SCORE_SLACK:
        required = {name for group in root.groups() for name in group.requires}
        unpaid = {case.name for case in _unpaid(root, required)}
        failed = [name for name in failed if name in unpaid]
    if len(failed) > 1:
        others = count_text(len(failed) - 1, "other")
        return f"case {failed[0]} and {others} fail, and cost no points"
    return f"case {failed[0]} fails, and costs no points" if failed else ""


def _unpaid(group: Group, required: set[str]) -> Iterator[Case]:
    """Yields the cases that affect neither a group's score nor whether another is judged."""
    rules = group.scoring
    independent = rules.score == "sum" and not rules.stop and not rules.grader
    for member in group.members:
        if isinstance(member, Case):
            if independent and member.points == 0:
                yield member
        elif member.name in required:
            continue
        elif member.name in rules.ignore or (independent and member.points == 0):
            yield from member.cases()
        elif independent:
            yield from _unpaid(member, required)
