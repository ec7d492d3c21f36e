"""The standings as a file. It is what a spectator may see, unless the jury asks for its own."""

from starlette.responses import Response

from judge.errors import UsageError
from judge.model.contest import VISITOR
from judge.report import standings
from judge.web.pages.render import attachment
from judge.web.site import Visit
from judge.workflows.contest.view import View


def as_csv(visit: Visit) -> Response:
    view = _view(visit)
    content = standings.as_csv(view).encode(errors="replace")
    return attachment(f"{standings.file_stem(view)}.csv", content, "text/csv")


def as_html(visit: Visit) -> Response:
    view = _view(visit)
    content = standings.as_html(view).encode(errors="replace")
    return attachment(f"{standings.file_stem(view)}.html", content, "text/html")


def _view(visit: Visit) -> View:
    if visit.query("for") == "jury":
        return visit.view
    if (view := visit.contest.view(VISITOR)).hides_others:
        advice = "take the jury's copy from Admin, or write `scoreboard: visible` in the set"
        raise UsageError(f"the scoreboard is hidden, so there is none to publish; {advice}")
    return view
