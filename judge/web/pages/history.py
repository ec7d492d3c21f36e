"""The pages of the workspace's stored results, including those from the command line."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.model import Solution
from judge.web.pages.render import render
from judge.web.pages.submissions import page_of, result_page
from judge.web.site import Visit, parse_id
from judge.workflows.contest.upload import own_files


def listing(visit: Visit) -> Response:
    wanted = {name: visit.query(name) for name in ("problem", "verdict")}
    kept = visit.contest.store.history.entries(None, wanted["verdict"] or None)
    found = [entry for entry in kept if wanted["problem"] in ("", entry.problem)]
    ids = sorted({entry.problem for entry in kept})
    return render(visit, "history.html", wanted=wanted, ids=ids, **page_of(visit, found))


def show(visit: Visit) -> Response:
    number, kept = parse_id(visit.path_part("number")), visit.contest.store.history
    if not kept.has_result(number):
        raise HTTPException(404, "the history has no such result")
    report, solution = kept.report(number), kept.solution(number)
    files = own_files(solution) if isinstance(solution, Solution) else solution.files
    again = f"result={number}" if isinstance(solution, Solution) else ""
    entry = kept.entry(number)
    page = {"submission": None, "again": again, "of_other_cases": entry.is_of_other_cases}
    return result_page(
        visit, report.problem, report, files, entry.state, number, report.language, **page
    )
