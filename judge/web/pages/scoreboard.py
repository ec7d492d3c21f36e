"""The scoreboard. Every team keeps asking for it, so a row is drawn only when it changes."""

import functools

from markupsafe import Markup
from starlette.responses import Response

from judge.web.pages.render import render, templates
from judge.web.site import Visit
from judge.workflows.contest.scoreboard import Standing


def show(visit: Visit) -> Response:
    view, as_teams_see = visit.view, bool(visit.query("frozen"))
    icpc = view.set.scoring == "icpc"
    rows = "".join(
        f"<tr{' class=own' * (row.team.id == view.viewer.id)}>"
        f"{'' if row.rank is None else f'<td>{row.rank}</td>'}"
        f"{_cells(row._replace(rank=0), icpc)}</tr>"
        for row in view.standings(as_teams_see)
    )
    hidden = view.frozen if as_teams_see else view.hides_results
    return render(visit, "scoreboard.html", rows=Markup(rows), icpc=icpc, hidden=hidden)


@functools.lru_cache(4096)
def _cells(row: Standing, icpc: bool) -> str:
    return templates().get_template("standing.html").render(row=row, icpc=icpc)
