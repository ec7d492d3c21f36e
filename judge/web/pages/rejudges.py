"""Starts a rejudge, and shows what it has changed."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.model.rejudge import Rejudge
from judge.store import rejudges
from judge.web.pages.render import redirect, render
from judge.web.site import Visit, parse_id
from judge.workflows.contest import marks, rulings


def start(visit: Visit) -> Response:
    """Rejudges the submission or the problem that the form names, or else every JE."""
    view, back = visit.view, "/admin"
    if number := visit.field("submission"):
        chosen = [visit.submission(number)]
        subject, back = f"submission {chosen[0].id}", f"/submissions/{chosen[0].id}"
    elif problem := visit.field("problem"):
        subject, chosen = f"problem {problem}", [s for s in view.readable if s.problem == problem]
    else:
        subject, chosen = "what could not be judged", list(filter(marks.has_error, view.readable))
    last_seen = parse_id(visit.field("last")) if "last" in visit.fields else None
    id = visit.contest.rejudge(view, subject, (one.id for one in chosen), last_seen)
    return redirect(f"/admin/rejudges/{id}" if id else back)


def show(visit: Visit) -> Response:
    contest, view, id = visit.contest, visit.view, parse_id(visit.path_part("number"))
    if not (rejudge := rejudges.find(contest.store.history, contest.store.key, id)):
        raise HTTPException(404, "there is no such rejudge")
    entries = rejudges.entries(contest.store.history, id)
    rows = [(entry, one) for entry in entries if (one := view.read(entry.submission))]
    return render(
        visit,
        "rejudge.html",
        rejudge=rejudge,
        changed=[row for row in rows if row[0].has_changed],
        failed=[row for row in rows if row[0].new and row[0].new.error],
        others=[row for row in rows if not row[0].has_changed],
        moves=contest.moves(entries) if rejudge.moves is None else rejudge.moves,
        doubtful=rulings.doubtful(view, (one for _, one in rows)),
    )


def newest_first(visit: Visit) -> list[Rejudge]:
    return rejudges.newest_first(visit.contest.store.history, visit.contest.store.key)
