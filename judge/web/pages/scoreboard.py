"""The scoreboard. Every team keeps asking for it, so a row is drawn only when it changes."""

import functools

from markupsafe import Markup
from starlette.responses import Response

from judge.report import page
from judge.web.pages.render import render
from judge.web.site import Visit
from judge.workflows.contest import phases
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
    legend = Markup(page.render("standings_key.html", view=view))
    is_early = view.viewer.admin and phases.early_freeze(view)
    values = {"icpc": icpc, "hidden": hidden, "legend": legend, "is_frozen_early": is_early}
    return render(visit, "scoreboard.html", 200, rows=Markup(rows), **values)


@functools.lru_cache(4096)
def _cells(row: Standing, icpc: bool) -> str:
    return page.render("standing.html", row=row, icpc=icpc)
