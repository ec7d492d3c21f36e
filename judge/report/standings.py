"""A contest's standings as a file: a spreadsheet, or a page that needs no server.

Each holds what its view shows and no more, so a visitor's view gives a file that is fit to publish.
"""

from judge.report import grades, page
from judge.workflows.contest.clock import date_text
from judge.workflows.contest.scoreboard import Cell
from judge.workflows.contest.view import View


def status(view: View) -> str:
    """One word for how far the standings can be relied on."""
    if view.hides_results:
        return "frozen"
    return "final" if view.finalized <= view.now else "provisional"


def file_stem(view: View) -> str:
    return f"{view.set.id}-standings-{status(view)}" + "-jury-only" * view.viewer.admin


def as_html(view: View) -> str:
    return page.render(
        "standings.html",
        view=view,
        icpc=view.set.scoring == "icpc",
        status=status(view),
        date=date_text,
    )


def as_csv(view: View) -> str:
    """A spreadsheet has no place for a heading, so each line gives the status."""
    is_icpc = view.set.scoring == "icpc"
    totals = ["solved", "time"] if is_icpc else ["score"]
    each = ["minute" if is_icpc else "score", "tries", "pending"]
    heads = [f"{what} {label}" for label in view.set.labels.values() for what in each]

    def figures(cell: Cell) -> list[object]:
        result = (cell.minute if cell.solved else None) if is_icpc else grades.Score(cell.score)
        return [result, cell.judged, cell.pending]

    lines: list[list[object]] = [["rank", "team", *totals, *heads, "status"]]
    said = status(view) + ", jury only" * view.viewer.admin
    for row in view.standings():
        score = "excused" if row.excused else grades.Score(row.score)
        cells = [figure for cell in row.cells for figure in figures(cell)]
        lines.append([row.rank, row.team.name, score, *[row.time] * is_icpc, *cells, said])
    return grades.csv_text(lines)
