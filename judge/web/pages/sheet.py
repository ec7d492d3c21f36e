"""The page on which the admin has a course site's sheet filled with the marks."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.errors import UsageError
from judge.formats.roster import Columns
from judge.formats.units import maximum_mark
from judge.report import gradebook
from judge.web.pages.render import attachment, render, show_again
from judge.web.site import Visit
from judge.workflows.contest import sheet


def form(visit: Visit, status: int = 200, **values: Any) -> Response:
    return render(visit, "sheet.html", status, **{"sheet": None} | values)


def fill(visit: Visit) -> Response:
    """Shows what was filled, kept and left out. The file comes only after that."""
    try:
        if not (files := visit.files.get("sheet")):
            raise UsageError("choose the course site's sheet, as a CSV file")
        overwrite = bool(visit.field("overwrite"))
        made = sheet.fill(visit.contest, *files[0], _columns(visit), overwrite)
    except UsageError as error:
        return show_again(form, visit, error)
    visit.site.sheets[visit.view.viewer.id] = made
    remarks = made.filled.remarks | gradebook.remarks(made.book, [], made.filled.matched)
    return form(visit, sheet=made, remarks=remarks | made.cautions)


def download(visit: Visit) -> Response:
    made = visit.site.sheets.get(visit.view.viewer.id)
    if not made or made.digest != visit.field("digest"):
        raise HTTPException(400, "that sheet is no longer held; have it filled again")
    return attachment(made.name, sheet.take(visit.contest, made), "text/csv")


def _columns(visit: Visit) -> Columns:
    names = ("id-column", "mark-column", "comment-column", "out-of")
    id, mark, comment, out_of = (visit.field(name).strip() or None for name in names)
    try:
        return Columns(id, mark, comment, maximum_mark(out_of) if out_of else None)
    except ValueError as error:
        raise UsageError(f"--out-of: {error}") from None
