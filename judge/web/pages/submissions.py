"""The list of submissions, and the page that explains one."""

from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from judge.model import Fault, Problem, Report, Verdict
from judge.report import export, feedback
from judge.report.source import Listing, listings
from judge.web.diagnoses import faults_of
from judge.web.pages import why
from judge.web.pages.render import attachment, render
from judge.web.site import Visit, parse_id
from judge.workflows.contest.upload import own_files

_PAGE = 100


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
        number=judgement.id if judgement else 0,
        language=submission.language,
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
    number: int,
    language: str,
    **values: Any,
) -> Response:
    """Shows a result, which has this `number` in the history.

    `judged_by` is the digest that the problem had then. Its files are shown only if it holds.
    """
    contest, report = visit.contest, whole and visit.view.report(whole)
    shows_cases = report and report.cases and (visit.view.shows_secrets or report.failed_sample)
    is_current = not shows_cases or contest.catalog.has_digest(id, judged_by)
    if contest.is_alone:  # that may have read the problem for the first time
        visit.view = contest.view(visit.view.viewer)
    problem = visit.view.problems.get(id)
    is_outdated = bool(problem) and not is_current
    samples = feedback.failed_samples(problem, report) if problem and report else []
    further = why.page_values(visit, number, report) if contest.is_alone else None
    return render(
        visit,
        "submission.html",
        id=id,
        report=report,
        inputs={sample.result.name: sample.input for sample in samples if not is_outdated},
        is_outdated=is_outdated,
        case_names={case.name for case in problem.cases} if problem else (),
        sources=_sources(
            visit, problem, files, language, report, further["faults"] if further else []
        ),
        why=further,
        **values,
    )


def _sources(
    visit: Visit,
    problem: Problem | None,
    files: Mapping[str, bytes],
    language: str,
    report: Report | None,
    found: list[Fault],
) -> list[Listing]:
    """`report` is the viewer's own, so a secret case marks no line for an outsider."""
    faults = [*faults_of(report.failed_sample, report.failure), *found] if report else []
    message = report.message if report and report.verdict is Verdict.CE else ""
    known, has_driver = (
        visit.contest.catalog.languages.get(language),
        not problem or problem.drivers,
    )
    return listings(files, known, faults, message, bool(has_driver))


def page_of(visit: Visit, rows: list[Any]) -> dict[str, Any]:
    """Cuts out the page of rows that the query asks for, as values for a template."""
    page = max(parse_id(visit.query("page")), 1)
    shown = rows[(page - 1) * _PAGE : page * _PAGE]
    return {"rows": shown, "page": page, "has_more": len(rows) > page * _PAGE}
