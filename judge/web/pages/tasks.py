"""The Stop button of a task."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.web.pages.render import redirect
from judge.web.site import Visit
from judge.web.tasks import Task


def own_task(visit: Visit) -> Task:
    if not (task := visit.site.tasks.find(visit.view.viewer.id, visit.path_part("task"))):
        raise HTTPException(404, "that work has ended, and is no longer kept; start it again")
    return task


def stop(visit: Visit) -> Response:
    task = own_task(visit)
    task.stop()
    task.wait(1)  # so that the next page can usually say that it has stopped
    return redirect(task.page)
