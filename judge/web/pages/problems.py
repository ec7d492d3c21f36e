"""The list of problems, and a problem with its form."""

from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from judge.errors import UsageError
from judge.formats import workspace
from judge.formats.statement.tree import PICTURES
from judge.model import Problem, Solution
from judge.report import material
from judge.text import decode
from judge.web import statement
from judge.web.pages import run, samples
from judge.web.pages.render import redirect, render, show_again
from judge.web.site import Visit, parse_id
from judge.workflows.contest import marks
from judge.workflows.contest.upload import Upload, own_files

_RECENT = 10


def listing(visit: Visit) -> Response:
    contest, view = visit.contest, visit.view
    if contest.is_alone:
        contest.catalog.list_workspace()
        visit.view = view = contest.view(view.viewer)
        last = {id: contest.store.history.last_own(one) for id, one in view.problems.items()}
        outdated = {
            id
            for id, entry in last.items()
            if entry and not contest.catalog.listed_has_digest(view.problems[id], entry.state)
        }
        faults = contest.catalog.faults
        return render(visit, "workspace.html", last=last, outdated=outdated, faults=faults)
    best = marks.best(view, [one for one in view.own if view.counts(one) or view.viewer.admin])
    return render(visit, "problems.html", best=best, recent=view.own[:_RECENT])


def problem(visit: Visit) -> Problem:
    """Returns the problem that the path names.

    The jury gets it as its files are now, and a team gets the last version that could be read.
    """
    id, contest = visit.path_part("problem"), visit.contest
    if not (
        workspace.specs(contest.catalog.home, id) if contest.is_alone else id in visit.view.problems
    ):
        raise HTTPException(404, "the contest has not started" if _is_early(visit) else None)
    if visit.view.viewer.admin:
        return contest.catalog.reload(id).prepared.problem
    return contest.catalog.last_good(id).prepared.problem


def show(visit: Visit, status: int = 200, run_id: str = "", **values: Any) -> Response:
    if _is_early(visit):
        return render(visit, "early.html", 404)
    found, view = problem(visit), visit.view
    if earlier := _solution_to_edit(visit):
        visit.fields |= {"code": _first_source(own_files(earlier)), "language": earlier.language}
    last_run = run.page_values(visit, found, run_id or visit.query("run"))
    languages = visit.contest.catalog.languages_of([found])
    only = list(languages) if len(languages) == 1 else []
    likely = [visit.field("language"), *(one.language for one in view.own), *only]
    page = {
        "problem": found,
        "statement": statement.of(found).html,
        "samples": samples.shown(found, visit.contest.is_alone),
        "dialogues": samples.dialogues(found),
        "attachments": material.downloads(found),
        "data": material.data_names(found),
        "languages": languages,
        "language": next((name for name in likely if name in languages), ""),
        "recent": [one for one in view.own if one.problem == found.id][:_RECENT],
        "here": f"/problems/{quote(found.id)}",
        **last_run,
    }
    return render(visit, "problem.html", status, **page | values)


def statement_file(visit: Visit) -> Response:
    """Shows a picture or a PDF. Any other file is sent to be saved, as an attachment is."""
    if not (file := statement.of(problem(visit)).files.get(visit.path_part("name"))):
        raise HTTPException(404)
    if file.suffix.lower() in PICTURES:
        return FileResponse(file)
    return FileResponse(file, media_type="application/octet-stream", filename=file.name)


def sample(visit: Visit) -> Response:
    return samples.one_file(problem(visit), visit.path_part("name"))


def all_samples(visit: Visit) -> Response:
    return samples.all_files(problem(visit))


def attachment(visit: Visit) -> Response:
    """Sends it to be saved, whatever its kind, so that a page or a script among them never runs."""
    name = visit.path_part("name")
    file = dict(problem(visit).authoring.attachments).get(name)
    if not (file and file.is_file()):
        raise HTTPException(404)
    own_name = name.rpartition("/")[2]
    return FileResponse(file, media_type="application/octet-stream", filename=own_name)


def submit(visit: Visit) -> Response:
    id = problem(visit).id
    try:
        sent = _upload(visit)._replace(token=visit.field("token"))
        submission = visit.submit(visit.view.viewer.id, id, sent)
    except (UsageError, HTTPException) as error:
        return show_again(show, visit, error)
    return redirect(f"/submissions/{submission.id}")


def start_run(visit: Visit) -> Response:
    """A page is sent on to follow the run. The jury's script gets the result as its reply."""
    found = problem(visit)
    is_awaited = visit.view.viewer.admin and not _is_from_page(visit)
    try:
        with visit.rate_limited(visit.site.test_runs):
            task = run.start(visit, found, _upload(visit), is_awaited)
    except (UsageError, HTTPException) as error:
        return show_again(show, visit, error)
    if not is_awaited:
        return redirect(task.page)
    return show(visit, run.status_of(task), task.id)


def _is_from_page(visit: Visit) -> bool:
    """The page's form has a token. A request without one is a script's, and is asked nothing."""
    return "token" in visit.fields


def _is_early(visit: Visit) -> bool:
    return not (visit.view.started or visit.view.viewer.admin)


def _upload(visit: Visit) -> Upload:
    """Reads the form. Uploaded files win over those of an earlier run.

    A page that sends both files and other code is refused, since either may be the one meant.
    For files, the chosen language counts only if one of them has an extension of that language.
    """
    language = visit.contest.catalog.languages.get(visit.field("language"))
    if files := visit.files.get("files") or run.kept_files(visit):
        if _is_from_page(visit) and _has_other_code(visit, files):
            advice = "empty the box and send the files, or send the box alone"
            raise UsageError(f"there is code in the box, and there are files too; {advice}")
        fits = language and any(language.owns(name) for name, _ in files)
        return Upload(files, language.name if language and fits else None)
    if not language:
        raise UsageError("choose the language of the code")
    return Upload([(f"main{language.extensions[0]}", visit.field_bytes("code"))], language.name)


def _has_other_code(visit: Visit, files: list[tuple[str, bytes]]) -> bool:
    """Tells whether the box holds more than a copy of one of the files, as it does after a Run."""
    code = visit.field("code").strip().splitlines()
    return bool(code) and all(decode(text).strip().splitlines() != code for _, text in files)


def _solution_to_edit(visit: Visit) -> Solution | None:
    """Returns the earlier solution that the link asks to edit and send again, if any."""
    store = visit.contest.store
    if number := visit.query("submission"):
        return store.solution(visit.submission(number))
    if visit.contest.is_alone and (number := visit.query("result")):
        found = store.history.solution(parse_id(number))
        return found if isinstance(found, Solution) else None
    return None


def _first_source(files: dict[str, bytes]) -> str:
    return decode(next(iter(files.values()), b""))
