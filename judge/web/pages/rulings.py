"""The jury's log, and the page on which it rules on one submission or one team."""

from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.errors import UsageError
from judge.model.problem_set import worth
from judge.web.pages import rejudges
from judge.web.pages.render import redirect, render, show_again
from judge.web.site import Visit
from judge.workflows.contest import rulings


def log(visit: Visit) -> Response:
    doubtful = rulings.doubtful(visit.view, visit.view.readable)
    return render(visit, "rulings.html", doubtful=doubtful, rejudges=rejudges.newest_first(visit))


def form(visit: Visit, status: int = 200, **values: Any) -> Response:
    view, subject = visit.view, _subject(visit)
    submission = view.read(subject) if isinstance(subject, int) else None
    problem = view.problems.get(submission.problem) if submission else None
    return render(
        visit,
        "ruling.html",
        status,
        submission=submission,
        team=submission.team if submission else subject,
        problem=problem,
        most=problem and worth(problem),
        doubtful=rulings.doubtful(view, [submission] if submission else []),
        earlier=rulings.history(view, subject),
        seen=rulings.state(view, subject),
        choices=rulings.VERDICTS,
        longest=rulings.MAX_REASON,
        **values,
    )


def make(visit: Visit) -> Response:
    typed = {name: visit.field(name) for name in ("action", "reason", "seen", "verdict", "score")}
    try:
        visit.contest.rule(visit.view.viewer, rulings.Motion(subject=_subject(visit), **typed))
    except UsageError as error:
        visit.view = visit.contest.view(visit.view.viewer)
        return show_again(form, visit, error)
    return redirect(quote(visit.request.scope["path"]))


def _subject(visit: Visit) -> int | str:
    if "number" in visit.request.path_params:
        return visit.submission(visit.path_part("number")).id
    if not visit.view.is_team(team := visit.path_part("team")):
        raise HTTPException(404, "there is no such team")
    return team
