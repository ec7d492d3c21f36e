"""The list of submissions, and the page that explains one."""

from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from judge.model import Report
from judge.report import export, feedback
from judge.text import decode
from judge.web.pages.render import attachment, render
from judge.web.site import Visit, parse_id
from judge.workflows.contest.upload import own_files

_PAGE = 100
_SOURCE_LINES = 3000


def listing(visit: Visit) -> Response:
    wanted = {name: visit.query(name) for name in ("team", "problem", "verdict")}
    found = [
        one
        for one in visit.view.readable
        if wanted["team"] in ("", one.team)
        and wanted["problem"] in ("", one.problem)
        and wanted["verdict"] in ("", one.judgement and one.judgement.verdict)
    ]
    return render(visit, "submissions.html", wanted=wanted, **page_of(visit, found))


def show(visit: Visit) -> Response:
    submission, contest = visit.submission(visit.path_part("number")), visit.contest
    live, judgement = contest.live.get(submission.id), submission.judged
    return result_page(
        visit,
        submission.problem,
        contest.store.history.report(judgement.id) if judgement else None,
        own_files(contest.store.solution(submission)),
        judged_by=judgement.problem_digest if judgement else "",
        of_other_cases=False,
        submission=submission,
        live=live,
        so_far=visit.view.cases(live.cases) if live else [],
        again=f"submission={submission.id}",
    )


def source(visit: Visit) -> Response:
    submission = visit.submission(visit.path_part("number"))
    content = export.zipped(own_files(visit.contest.store.solution(submission)))
    return attachment(f"submission-{submission.id}.zip", content, "application/zip")


def result_page(
    visit: Visit,
    id: str,
    whole: Report | None,
    files: Mapping[str, bytes],
    judged_by: str,
    **values: Any,
) -> Response:
    """`judged_by` is the digest that the problem had then. Its files are shown only if it holds."""
    report, problem = whole and visit.view.report(whole), visit.view.problems.get(id)
    has_failure = bool(problem and report and (report.failure or report.failed_sample))
    is_outdated = has_failure and not visit.contest.catalog.has_digest(id, judged_by)
    samples = feedback.failed_samples(problem, report) if problem and report else []
    texts = {name: decode(text) for name, text in files.items()}
    lines = {
        name: text.replace("\r\n", "\n").rstrip("\n").split("\n") for name, text in texts.items()
    }
    return render(
        visit,
        "submission.html",
        id=id,
        report=report,
        inputs={sample.result.name: sample.input for sample in samples if not is_outdated},
        is_outdated=is_outdated,
        case_names={case.name for case in problem.cases} if problem else (),
        sources=lines,
        most_lines=_SOURCE_LINES // max(len(files), 1),
        **values,
    )


def page_of(visit: Visit, rows: list[Any]) -> dict[str, Any]:
    """Cuts out the page of rows that the query asks for, as values for a template."""
    page = max(parse_id(visit.query("page")), 1)
    shown = rows[(page - 1) * _PAGE : page * _PAGE]
    return {"rows": shown, "page": page, "has_more": len(rows) > page * _PAGE}
