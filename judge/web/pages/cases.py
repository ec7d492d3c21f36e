"""The pages on which the owner or the jury sees, adds, edits and removes a problem's cases.

After the reveal, a team may read them too.
"""

from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from judge.cases.case_set import CaseSet
from judge.errors import UsageError
from judge.judging import casefiles
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.report import problem as described
from judge.sandbox.blob import Blob
from judge.text import decode_output
from judge.web.pages.problems import problem
from judge.web.pages.render import redirect, render, show_again
from judge.web.site import Visit
from judge.workflows.author.cases import add_case, answer_note, replace_case

_EDITABLE = 64 << 10


class CaseFile(NamedTuple):
    """A case's input or answer, as its page shows it."""

    text: str  # its start
    size: int
    editable: bool  # a text box would give it back as it is


def listing(visit: Visit, status: int = 200, **values: Any) -> Response:
    found = _with_secrets(visit)
    cases = list(map(described.case_json, found.cases))
    page = {"problem": found, "cases": cases, "done": visit.query("done"), "here": _url(found)}
    return render(visit, "cases.html", status, **page | values)


def add(visit: Visit) -> Response:
    found = problem(visit)
    try:
        if not (given := _given(visit, "input")):
            raise UsageError("type the input, or choose its file")
        name, group = visit.field("name").strip(), visit.field("group")
        added = add_case(_prepared(visit), name, group, given, _given(visit, "answer"))
    except UsageError as error:
        return show_again(listing, visit, error)
    return redirect(f"{_url(found)}/{quote(added.name)}?done=added")


def show(visit: Visit, status: int = 200, **values: Any) -> Response:
    case = _case(visit, found := _with_secrets(visit))
    files = {"input": case.input, "answer": case.answer}
    if file := files.get(visit.query("download")):
        return FileResponse(file, media_type="application/octet-stream", filename=file.name)
    contents = {name: _case_file(file) for name, file in files.items()}
    page = {"problem": found, "case": case, "contents": contents, "done": visit.query("done")}
    page["note"] = answer_note(found, case.input, case.answer) if visit.view.viewer.admin else ""
    return render(visit, "case.html", status, **page | values)


def change(visit: Visit) -> Response:
    case = _case(visit, found := problem(visit))
    try:
        if visit.field("remove"):
            CaseSet(found).remove(case)
            return redirect(f"{_url(found)}?done=removed")
        answer: Blob | None = _edited(visit, "answer", case.answer)
        was_empty = not (case.answer and case.answer.stat().st_size)
        if visit.field("anew") or not (was_empty or (answer and answer.size)):
            answer = None  # as when a case is added, the reference fills an emptied box
        replace_case(_prepared(visit), case, _edited(visit, "input", case.input), answer)
    except UsageError as error:
        return show_again(show, visit, error)
    return redirect(f"{_url(found)}/{quote(case.name)}?done=saved")


def _with_secrets(visit: Visit) -> Problem:
    if not visit.view.shows_secrets:
        when = ", until everyone's time is over" if visit.view.set.reveal else ""
        raise HTTPException(403, f"that is for the jury alone{when}")
    return problem(visit)


def _url(found: Problem) -> str:
    return f"/problems/{quote(found.id)}/cases"


def _prepared(visit: Visit) -> PreparedProblem:
    """Prepares the problem anew, since its reference or validator may have been edited."""
    known = visit.contest.catalog.last_good(visit.path_part("problem")).prepared
    return PreparedProblem(known.executor, known.problem)


def _case(visit: Visit, found: Problem) -> Case:
    for case in found.cases:
        if case.name == visit.path_part("case"):
            return case
    raise HTTPException(404, f"{found.id} has no such case")


def _given(visit: Visit, name: str) -> Blob | None:
    """Returns the file that was uploaded for this field, or else the text that was typed."""
    for file, content in visit.files.get(f"{name}-file", ()):
        return casefiles.clean(Blob.of(content), file)
    return casefiles.typed(visit.field_bytes(name)) if visit.field(name) else None


def _edited(visit: Visit, name: str, file: Path | None) -> Blob:
    """Returns the new content. A file that the page had no text box for stays as it is."""
    kept = file.read_bytes() if file and name not in visit.fields else b""
    return _given(visit, name) or Blob.of(kept)


def _case_file(file: Path | None) -> CaseFile:
    blob = casefiles.read_answer(file, True)
    start = blob.read(0, _EDITABLE)
    text = decode_output(start)
    is_plain = text.encode() == start and not {"\r", "\0"} & set(text)
    return CaseFile(text, blob.size, editable=is_plain and blob.size <= _EDITABLE)
