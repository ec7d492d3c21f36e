"""Keeps the problems that are served in step with their files.

The jury may edit a problem or the set while the contest runs, and may make a mistake in doing so.
The catalog therefore holds the last version of each problem that could be read. Teams are shown
that version, judging insists on the current files, and the mistake is kept for the admin's page.
"""

import contextlib
import itertools
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from judge.authoring.prepare import prepare
from judge.errors import JudgeError, UsageError, warn
from judge.files import cache
from judge.files.cache import Stamp
from judge.formats import load, sets, workspace
from judge.judging.events import Progress, silent
from judge.judging.executor import Executor
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.languages import settings
from judge.languages.table import Language
from judge.model import Problem
from judge.model.problem_set import ProblemSet
from judge.workflows.contest.clock import Clock

_THE_SET = ""  # its key in `Catalog.faults`, which no problem can have
_RETRY_SECONDS = 30
_MOST_FOLDERS = 200  # watched below one place, since a mistyped path may name a whole disk


class Ready(NamedTuple):
    """One version of a problem, prepared for judging."""

    loaded: Problem  # as its files say, before tests were made or a limit was derived
    prepared: PreparedProblem
    manifest: Manifest
    spec_stamp: Stamp | None

    def has_changed(self) -> bool:
        """Tells whether its spec, or a file that its verdicts depend on, has been written."""
        return self.spec_stamp != cache.stamp(self.loaded.path) or bool(self.manifest.changed())


class _Refusal(NamedTuple):
    """What is remembered of a set that could not be served, to decide when to try it again."""

    suspects: tuple[Path, ...]  # the files and folders in which it is likely to be mended
    stamps: dict[str, Stamp | None]  # taken before the attempt, so that no edit is missed
    retry_at: float


class Catalog:
    """The problems of a set, or of the whole workspace if none is given. Any thread may use it."""

    def __init__(
        self, executor: Executor, home: Path, problems: ProblemSet | None, clock: Clock
    ) -> None:
        self._executor, self.home, self._clock = executor, home, clock
        self.set = problems or ProblemSet("", (), title=home.name)
        self.faults: dict[str, str] = {}  # why a problem cannot be read, by its id
        self.languages = _installed_languages(home)
        self._set_stamp = cache.stamp(self.set.path) if self.set.path else None
        self._refusal: _Refusal | None = None
        self._ready: dict[str, Ready] = {}
        self._lock = threading.Lock()
        self._loading: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @property
    def set_fault(self) -> str:
        """Why the set's file, as it was last saved, is not in force. It is empty if it is."""
        return self.faults.get(_THE_SET, "")

    def languages_of(self, problems: Iterable[Problem]) -> dict[str, Language]:
        """The installed languages that at least one of these problems allows."""
        names: set[str] = set()
        for problem in problems:
            ready = self._ready.get(problem.id)
            names.update([one.name for one in ready.prepared.allowed] if ready else self.languages)
        return {name: one for name, one in self.languages.items() if name in names or not names}

    def reload(self, id: str, progress: Progress = silent) -> Ready:
        """Returns the problem as its files are now. Raises UsageError if they are wrong."""
        with self._loading[id]:
            try:
                ready = self._prepare(self._load(id), progress)
            except UsageError as error:
                self.faults[id] = str(error)
                raise
            if ready is not self._ready.get(id):
                self._ready[id] = ready
                self._put_in_set(ready.prepared.problem)
            self.faults.pop(id, None)
            return ready

    def last_good(self, id: str) -> Ready:
        """Returns the last version that could be read, so that a mistake turns no team away."""
        if not (last := self._ready.get(id)):
            return self.reload(id)
        if self._loading[id].locked():  # making its tests anew may take minutes
            return last
        if last.has_changed():
            with contextlib.suppress(UsageError):
                return self.reload(id)
        return last

    @staticmethod
    def check(prepared: PreparedProblem) -> None:
        """Raises JudgeError if no submission to this problem could be judged."""
        check_cases(prepared.problem)
        prepared.build_referees()

    def is_current(self, ready: Ready) -> bool:
        return self._ready[ready.loaded.id] is ready and not ready.manifest.changed()

    def has_digest(self, id: str, digest: str) -> bool:
        """Tells whether the problem's files are still those by which a result was judged."""
        try:
            ready = self.last_good(id) if self.set.path else self.reload(id)
        except UsageError:
            return False
        return ready.manifest.digest == digest and not ready.manifest.changed()

    @staticmethod
    def listed_has_digest(problem: Problem, digest: str) -> bool:
        """As `has_digest`, for a problem of `list_workspace`, which it leaves unprepared."""
        try:
            return Manifest(problem, settings.load(problem.workspace)).digest == digest
        except UsageError:
            return False

    def list_workspace(self) -> None:
        """Reads every spec of the workspace again. It prepares none of the problems."""
        problems, faults = [], {}
        for id in workspace.ids(self.home):
            try:
                problems.append(self._load(id))
            except UsageError as error:
                faults[id] = str(error)
        self.set, self.faults = self.set._replace(problems=tuple(problems)), faults
        self.languages = _installed_languages(self.home)

    def follow_set(self, check_set: Callable[[ProblemSet], object] = lambda _: None) -> None:
        """Takes up the set's file if it has been saved. It is cheap enough to call every second.

        The new set replaces the old one only if `check_set` raises no UsageError, and all of its
        problems can be judged. Otherwise the contest goes on as it was. The mistake may lie in a
        problem and not in the set's file, so a refused set is tried again when one of the likely
        files changes. It is also tried every 30 seconds, because some cures, such as installing a
        compiler, touch none of those files.
        """
        path, refusal = self.set.path, self._refusal
        if not path or self._set_stamp == (stamp := cache.stamp(path)):
            return
        stamps = _stamps(refusal.suspects) if refusal else {}
        if refusal and stamps == refusal.stamps and self._clock.monotonic() < refusal.retry_at:
            return
        problem, ready = None, []
        try:
            check_set(new := sets.read(path))
            for problem in new.problems:
                ready.append(self._prepare(problem))
                self.check(ready[-1].prepared)
        except (JudgeError, OSError) as error:
            suspects = (path, self.home / "problems", *_suspects(error, problem))
            self._refusal = _Refusal(suspects, stamps, self._clock.monotonic() + _RETRY_SECONDS)
            if self.faults.get(_THE_SET) != (fault := f"the set stays as it was: {error}"):
                warn(fault)
            self.faults[_THE_SET] = fault
        else:
            self._set_stamp, self._refusal = stamp, None
            self._replace_set(new, ready)

    def _load(self, id: str) -> Problem:
        if not self.set.path:
            return load.load(workspace.spec(self.home, id))
        for known in self.set.problems:
            if known.id == id:
                return sets.reload_problem(self.set, known)
        raise UsageError(f"{id} is no longer among its problems", self.set.path)

    def _prepare(self, loaded: Problem, progress: Progress = silent) -> Ready:
        """Prepares the problem, unless the version that the catalog holds is still the same."""
        last, stamp = self._ready.get(loaded.id), cache.stamp(loaded.path)
        if last and last.loaded == loaded and not last.has_changed():
            return last
        prepared = prepare(self._executor, loaded, progress)
        return Ready(loaded, prepared, Manifest(prepared.problem, prepared.settings), stamp)

    def _put_in_set(self, problem: Problem) -> None:
        with self._lock:
            problems = {one.id: one for one in self.set.problems}
            if problem.id in problems or not self.set.path:
                problems[problem.id] = problem
            self.set = self.set._replace(problems=tuple(problems.values()))

    def _replace_set(self, new: ProblemSet, ready: list[Ready]) -> None:
        """Waits for any `reload` under way, which would otherwise put the old problem back."""
        with contextlib.ExitStack() as locks:
            for one in ready:
                locks.enter_context(self._loading[one.loaded.id])
            with self._lock:
                self._ready.update((one.loaded.id, one) for one in ready)
                self.set = new._replace(problems=tuple(one.prepared.problem for one in ready))
                self.faults = {}


def _suspects(error: Exception, problem: Problem | None) -> list[Path]:
    """Lists the file that the error names, and the files of the problem that was being prepared."""
    places = [error.path] if isinstance(error, UsageError) else []
    if problem:
        places += [problem.archive or problem.path, problem.authoring.case_folder]
        places += [tool.program.path for tool in problem.referees]
    return [Path(place) for place in places if place]


def _stamps(places: Iterable[Path]) -> dict[str, Stamp | None]:
    """Stamps each place, all that lies below it, and its folder, in which a file may be added."""
    paths = set()
    for place in set(places):
        paths |= {str(place), str(place.parent)}
        for folder, _, files in itertools.islice(os.walk(place), _MOST_FOLDERS):
            paths |= {folder, *(os.path.join(folder, file) for file in files)}
    return {path: cache.stamp(path) for path in paths}


def _installed_languages(home: Path) -> dict[str, Language]:
    """Lists them by name. Where several share an extension, its default language comes first."""
    known = settings.load(home).languages.values()
    found = (one for one in known if one.extensions and shutil.which(one.command))
    return {one.name: one for one in sorted(found, key=lambda one: not one.default_for)}
