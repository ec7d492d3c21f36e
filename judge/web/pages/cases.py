"""The pages on which the owner or the jury sees, adds, edits and removes a problem's cases.

After the reveal, a team may read them too. The editor's form names the version of the case that it
showed. A request that names none is a script's, which cannot answer a question and is asked none.
"""

import contextlib
import secrets
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from judge.cases.case_set import CaseSet
from judge.cases.version import Version
from judge.errors import UsageError
from judge.judging import casefiles
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.report import problem as described
from judge.sandbox.blob import Blob
from judge.text import decode_output
from judge.web.pages.problems import problem
from judge.web.pages.render import redirect, refusal, render, show_again
from judge.web.site import Visit
from judge.workflows.author.cases import add_case, answer_note, removal_doubts, replace_case
from judge.workflows.author.doubts import Unconfirmed, require_agreement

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
    return render(visit, "cases.html", status, **page | _hold_files(visit) | values)


def add(visit: Visit) -> Response:
    found = problem(visit)
    try:
        _take_held_files(visit)
        if not (given := _given(visit, "input")):
            raise UsageError("type the input, or choose its file")
        name, group = visit.field("name").strip(), visit.field("group")
        added = add_case(_prepared(visit), name, group, given, _given(visit, "answer"))
    except UsageError as error:
        return show_again(listing, visit, error)
    visit.site.case_uploads.pop(visit.view.viewer.id, None)
    return redirect(f"{_url(found)}/{quote(added.name)}?done=added")


def show(visit: Visit) -> Response:
    case = _case(visit, found := _with_secrets(visit))
    if file := _files(case).get(visit.query("download")):
        return FileResponse(file, media_type="application/octet-stream", filename=file.name)
    return _editor(visit, found, case)


def change(visit: Visit) -> Response:
    """Saves or removes a case. A refusal or a question comes with all that was typed or chosen."""
    try:
        found = problem(visit)
    except UsageError as error:  # its spec was saved with a mistake meanwhile
        found = _prepared(visit).problem
        return _editor(visit, found, _case(visit, found), 400, error=str(error))
    if _seen(visit) and not any(case.name == visit.path_part("case") for case in found.cases):
        return _gone(visit, found)
    case = _case(visit, found)
    try:
        return _remove(visit, found, case) if visit.field("remove") else _save(visit, found, case)
    except Unconfirmed as question:
        offers = (_case_file(doubt.offered) for doubt in question.doubts if doubt.offered)
        return _editor(visit, found, case, 409, doubts=question.doubts, offered=next(offers, None))
    except UsageError as error:
        status, text = refusal(error, to_jury=True)
        return _editor(visit, found, case, status, error=text)


def _save(visit: Visit, found: Problem, case: Case) -> Response:
    _take_held_files(visit)
    given, agreed = _edited(visit, "input", case.input), visit.field("agreed").split()
    answer: Blob | None = _edited(visit, "answer", case.answer)
    was_empty = not (case.answer and case.answer.stat().st_size)
    if visit.field("anew") or "anew" in agreed or not (was_empty or (answer and answer.size)):
        answer = None  # as when a case is added, the reference fills an emptied box
    is_confirmed = replace_case(_prepared(visit), case, given, answer, _seen(visit), agreed)
    visit.site.case_uploads.pop(visit.view.viewer.id, None)
    done = "confirmed" if is_confirmed else "saved"
    return redirect(f"{_url(found)}/{quote(case.name)}?done={done}")


def _remove(visit: Visit, found: Problem, case: Case) -> Response:
    """The editor's button sends `remove=ask`. Only the answer to its question removes the case."""
    seen = _seen(visit)
    doubts = removal_doubts(found, case, seen) if seen else []
    if visit.field("remove") == "ask":
        _take_held_files(visit)
        raise Unconfirmed(doubts)
    require_agreement(doubts, visit.field("remove").split())
    CaseSet(found).remove(case)
    return redirect(f"{_url(found)}?done=removed")


def _gone(visit: Visit, found: Problem) -> Response:
    """Answers the form of a case that no longer exists. Its text moves to the form for adding."""
    if visit.field("remove"):
        return redirect(f"{_url(found)}?done=removed")
    with contextlib.suppress(UsageError):  # the error below matters more than a lost file
        _take_held_files(visit)
    visit.fields |= {"name": visit.path_part("case"), "group": ""}
    error = "this case has been removed or renamed, so nothing was saved; you can add it again"
    return listing(visit, 404, error=error)


def _editor(visit: Visit, found: Problem, case: Case, status: int = 200, **values: Any) -> Response:
    is_admin = visit.view.viewer.admin
    saved = {name: casefiles.read_answer(file, True) for name, file in _files(case).items()}
    now = Version.of(saved["input"], saved["answer"]) if is_admin else None
    seen = _seen(visit) or now
    page = {
        "problem": found,
        "case": case,
        "contents": {name: _case_file(blob) for name, blob in saved.items()},
        "seen": seen,
        "changed": [name for name in saved if getattr(seen, name, "") != getattr(now, name, "")],
        "done": visit.query("done"),
        "note": answer_note(found, case.input, case.answer) if is_admin else "",
        "doubts": None,
    }
    return render(visit, "case.html", status, **page | _hold_files(visit) | values)


def _hold_files(visit: Visit) -> dict[str, Any]:
    """Keeps the uploads of a form that is shown again, since a browser forgets them.

    Gives the page their names, and the token by which the form gets them back. An admin has one
    form's files held.
    """
    token = secrets.token_hex(8)
    if visit.files:
        visit.site.case_uploads[visit.view.viewer.id] = token, visit.files
    return {"chosen": {field: files[0][0] for field, files in visit.files.items()}, "held": token}


def _take_held_files(visit: Visit) -> None:
    """Adds the held files whose boxes are still ticked, unless others were chosen since."""
    token, files = visit.site.case_uploads.get(visit.view.viewer.id, ("", {}))
    for field in ("input-file", "answer-file"):
        if (wanted := visit.field(f"held-{field}")) and field not in visit.files:
            if wanted != token or field not in files:
                raise UsageError("the server no longer has the file you chose; choose it again")
            visit.files[field] = files[field]


def _seen(visit: Visit) -> Version | None:
    """The version of the case that the form was first filled with."""
    return Version.parse(text) if (text := visit.field("seen")) else None


def _files(case: Case) -> dict[str, Path | None]:
    return {"input": case.input, "answer": case.answer}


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


def _case_file(blob: Blob) -> CaseFile:
    start = blob.read(0, _EDITABLE)
    text = decode_output(start)
    is_plain = text.encode() == start and not {"\r", "\0"} & set(text)
    return CaseFile(text, blob.size, editable=is_plain and blob.size <= _EDITABLE)
