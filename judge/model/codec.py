"""A report as JSON data, and back. The command line, the store and the cluster share this form."""

from typing import Any

from judge.model import CaseResult, Difference, GroupResult, Limits, Report, Verdict

SCHEMA = 1


def encode(report: Report) -> dict[str, Any]:
    close = report.close_call
    return {
        "schema": SCHEMA,
        **report._asdict(),
        "score": _plain(report.score),
        "max_score": _plain(report.max_score),
        "limits": report.limits._asdict(),
        "cases": [
            {**case._asdict(), "difference": case.difference and case.difference._asdict()}
            for case in report.cases
        ],
        "groups": [group._asdict() for group in report.groups],
        "close_call": close and close.name,
    }


def decode(data: dict[str, Any]) -> Report:
    fields = {key: value for key, value in data.items() if key not in ("schema", "close_call")}
    fields["verdict"] = Verdict(data["verdict"])
    fields["limits"] = Limits(**data["limits"])
    fields["cases"] = tuple(map(_case, data["cases"]))
    fields["groups"] = tuple(
        GroupResult(**group | {"verdict": group["verdict"] and Verdict(group["verdict"])})
        for group in data["groups"]
    )
    return Report(**fields)


def _plain(score: float | None) -> float | None:
    return int(score) if score is not None and score == int(score) else score


def _case(data: dict[str, Any]) -> CaseResult:
    fields: dict[str, Any] = data | {"verdict": Verdict(data["verdict"])}
    if found := data["difference"]:
        sides = {s: {int(n): text for n, text in found[s].items()} for s in ("output", "answer")}
        fields["difference"] = Difference(**found | sides)
    return CaseResult(**fields)
