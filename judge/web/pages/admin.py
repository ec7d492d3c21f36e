"""The jury's page: what needs attention, rejudging, the thaw, and the downloads."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.report import export, feedback, gradebook
from judge.web.pages import rejudges
from judge.web.pages.render import attachment, redirect, render
from judge.web.site import Visit
from judge.workflows.contest import marks, phases, rulings


def overview(visit: Visit) -> Response:
    digests, everything = marks.current_digests(visit.view, visit.contest), visit.view.readable
    return render(
        visit,
        "admin.html",
        faults=list(visit.contest.catalog.faults.values()),
        warnings=visit.contest.warnings,
        early_freeze=phases.early_freeze(visit.view),
        notices=visit.contest.phases.notices,
        is_public_shut=visit.site.is_public and not visit.site.anonymous,
        waiting=[one for one in everything if one.queued],
        failed=[one for one in everything if marks.has_error(one)],
        outdated=[one for one in everything if marks.is_outdated(one, digests)],
        doubtful=rulings.doubtful(visit.view, everything),
        rejudges=rejudges.newest_first(visit),
    )


def thaw(visit: Visit) -> Response:
    visit.contest.thaw(visit.view, visit.view.now)
    return redirect("/scoreboard")


def unfreeze(visit: Visit) -> Response:
    visit.contest.undo_early_freeze()
    return redirect("/admin")


def dismiss(visit: Visit) -> Response:
    visit.contest.dismiss_notices()
    return redirect("/admin")


def download(visit: Visit) -> Response:
    if (name := visit.path_part("download")) not in ("marks.csv", "sources.zip", "feedback.zip"):
        raise HTTPException(404)
    view = visit.view if name == "sources.zip" else marks.settled_view(visit.contest)
    book = marks.gradebook(view, visit.contest)
    file = f"{book.problems.id}-{name}"
    if name == "marks.csv":
        return attachment(file, gradebook.as_csv(book).encode(errors="replace"), "text/csv")
    files = (
        feedback.sources(book) if name == "sources.zip" else feedback.pages(book, for_site=False)
    )
    return attachment(file, export.zipped(files), "application/zip")
