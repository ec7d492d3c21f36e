"""Reports and solutions as JSON data, and back. The command line and the store share this form.

Stored data may come from an older or a newer judge: a key that is missing takes its default, and
one that is unknown is left out. Anything else that is wrong with it is a ValueError.
"""

import functools
import types
import typing
from collections.abc import Mapping
from typing import Any

from judge.model.fault_kind import FaultKind
from judge.model.program import Solution
from judge.model.report import CaseResult, GroupResult, Report
from judge.model.sender import NoteKind, Sender
from judge.model.verdict import Verdict

SCHEMA = 1
_BLANK_CASE = CaseResult("", Verdict.AC)

# Older stores have a note's text without its kind. This is the one whose kind matters.
_OLDER_NOTES = {
    "its programs are taken for one student's; if not, see --layout": NoteKind.GUESSED_LAYOUT
}


def encode(report: Report, brief: bool = False) -> dict[str, Any]:
    """With `brief`, a case has only the keys that are not at their defaults, as in the store."""
    close = report.close_call
    return {
        "schema": SCHEMA,
        **report._asdict(),
        "score": plain(report.score),
        "max_score": plain(report.max_score),
        "limits": report.limits._asdict(),
        "cases": list(map(_encode_case_briefly if brief else encode_case, report.cases)),
        "groups": encode_groups(report.groups),
        "sender": report.sender and encode_sender(report.sender),
        "close_call": close and close.name,
    }


def encode_case(case: CaseResult) -> dict[str, Any]:
    return _with_inner_records(case._asdict())


def _encode_case_briefly(case: CaseResult) -> dict[str, Any]:
    fields = zip(case._fields, case, _BLANK_CASE, strict=True)
    data = {key: value for key, value, default in fields if value != default}
    data["name"], data["verdict"] = case.name, case.verdict
    return _with_inner_records(data)


def _with_inner_records(case: dict[str, Any]) -> dict[str, Any]:
    """Turns the named tuples among a case's fields into objects. JSON would write them as lists."""
    for key in ("difference", "fault", "test"):
        if record := case.get(key):
            case[key] = record._asdict()
    return case


def encode_sender(sender: Sender) -> dict[str, Any]:
    """`notes` is a list of texts, as programs expect it. The rest of each is in lists beside it."""
    return {
        **sender._asdict(),
        "notes": sender.note_texts,
        "note_kinds": [note.kind for note in sender.notes],
        "note_problems": [note.problems for note in sender.notes],
    }


def decode_sender(data: Any) -> Sender:
    if isinstance(data, dict):
        texts = _value(tuple[str, ...], data.get("notes", []))
        kinds = dict(zip(texts, _value(tuple[str, ...], data.get("note_kinds", [])), strict=False))
        known = {text: kind for text, kind in kinds.items() if kind in list(NoteKind)}
        known = _OLDER_NOTES | known
        notes = [{"kind": known.get(text, NoteKind.OTHER), "text": text} for text in texts]
        for note, problems in zip(notes, data.get("note_problems", []), strict=False):
            note["problems"] = problems
        data = data | {"notes": notes}
    sender: Sender = decode_record(Sender, data)
    return sender


def decode(data: Any) -> Report:
    defaults = {"problem": "", "submission": "", "language": "", "limits": {}, "sandbox": ""}
    report: Report = decode_record(Report, defaults | data if isinstance(data, dict) else data)
    time = report.limits.time
    cases = (case if case.time_limit else case._replace(time_limit=time) for case in report.cases)
    return report._replace(cases=tuple(cases))


def encode_groups(groups: tuple[GroupResult, ...]) -> list[dict[str, Any]]:
    return [group._asdict() for group in groups]


def decode_groups(data: Any) -> tuple[GroupResult, ...]:
    return tuple(decode_record(GroupResult, group) for group in data)


def encode_solution(solution: Solution) -> dict[str, Any]:
    """Encodes a solution without its files, which are stored apart."""
    return {key: value for key, value in solution._asdict().items() if key != "files"}


def decode_solution(data: Any, files: dict[str, bytes]) -> Solution:
    solution: Solution = decode_record(Solution, data)
    return solution._replace(files=files)


def plain(score: float | None) -> float | None:
    """A whole score as an int, so that JSON shows 100 and not 100.0."""
    return int(score) if score is not None and score == int(score) else score


@functools.cache
def _fields(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def decode_record(kind: Any, data: Any) -> Any:
    """Builds a named tuple from a JSON object. A missing field that may be None becomes None."""
    if not isinstance(data, dict):
        raise ValueError(f"it holds no {kind.__name__}")
    fields, defaults = _fields(kind), kind._field_defaults
    for key in fields.keys() - data.keys() - defaults.keys():
        if not isinstance(fields[key], types.UnionType):
            raise ValueError(f"its {kind.__name__} has no {key}")
        data = data | {key: None}
    return kind(**{key: _value(fields[key], data[key]) for key in fields.keys() & data.keys()})


def _value(kind: Any, data: Any) -> Any:
    """Converts JSON data to the type with which a field is annotated."""
    if type(data) is kind or (kind is float and type(data) is int):
        return data
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):  # always with None
        return None if data is None else _value(parts[0], data)
    if origin is tuple and isinstance(data, list):
        return tuple(_value(parts[0], item) for item in data)
    if origin is Mapping and isinstance(data, dict):
        return {parts[0](key): _value(parts[1], item) for key, item in data.items()}
    if kind in (Verdict, FaultKind, NoteKind):
        return kind(data)
    if kind is Sender:
        return decode_sender(data)
    if hasattr(kind, "_fields"):
        return decode_record(kind, data)
    raise ValueError(f"{data!r:.40} is no {kind.__name__}")
