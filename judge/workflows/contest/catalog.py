"""The problems that are served, kept up with their files. Any thread may use it."""

import contextlib
import shutil
import threading
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from judge.authoring.prepare import prepare
from judge.errors import JudgeError, UsageError, warn
from judge.files import digests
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


class Ready(NamedTuple):
    loaded: Problem  # as its files say, before tests were made or a limit was derived
    prepared: PreparedProblem
    manifest: Manifest
    stamp: object  # of its spec


class Catalog:
    """Of a set, or with none of a whole workspace."""

    def __init__(self, executor: Executor, home: Path, problems: ProblemSet | None) -> None:
        self._executor, self.home = executor, home
        self.set = problems or ProblemSet("", (), title=home.name)
        self.faults: dict[str, str] = {}  # by problem; "" is the set itself
        self.languages = _installed(home)
        self._stamp = self.set.path and digests.stamp(str(self.set.path))
        self._ready: dict[str, Ready] = {}
        self._lock = threading.Lock()
        self._loading: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def reload(self, id: str, progress: Progress = silent) -> Ready:
        """The problem as its files are now. Raises UsageError if they are wrong."""
        with self._loading[id]:
            try:
                loaded, last = self._load(id), self._ready.get(id)
                stamp = digests.stamp(str(loaded.path))
                if (
                    not last
                    or (last.loaded, last.stamp) != (loaded, stamp)
                    or last.manifest.changed()
                ):
                    prepared = prepare(self._executor, loaded, progress)
                    manifest = Manifest(prepared.problem, prepared.settings)
                    self._ready[id] = last = Ready(loaded, prepared, manifest, stamp)
                    self._show(prepared.problem)
            except UsageError as error:
                self.faults[id] = str(error)
                raise
            self.faults.pop(id, None)
            return last

    def last_good(self, id: str) -> Ready:
        """As it last could be read, so that a slip in a spec turns no team away."""
        if not (last := self._ready.get(id)):
            return self.reload(id)
        if self._loading[id].locked():  # making its tests anew may take minutes
            return last
        if last.manifest.changed() or last.stamp != digests.stamp(str(last.loaded.path)):
            with contextlib.suppress(UsageError):
                return self.reload(id)
        return last

    @staticmethod
    def check(prepared: PreparedProblem) -> Problem:
        """Raises JudgeError if no submission could be judged."""
        check_cases(prepared.problem)
        prepared.build_referees()
        return prepared.problem

    def is_current(self, ready: Ready) -> bool:
        return self._ready[ready.loaded.id] is ready and not ready.manifest.changed()

    def list_workspace(self) -> None:
        problems, faults = [], {}
        for id in workspace.ids(self.home):
            try:
                problems.append(self._load(id))
            except UsageError as error:
                faults[id] = str(error)
        self.set, self.faults = self.set._replace(problems=tuple(problems)), faults
        self.languages = _installed(self.home)

    def follow_set(self) -> None:
        """Reads the set's file again once it is saved. A wrong one leaves all as it was."""
        path = self.set.path
        if not path or self._stamp == (stamp := digests.stamp(str(path))):
            return
        try:
            read = sets.read(path)
            problems = [self.check(prepare(self._executor, one)) for one in read.problems]
        except (JudgeError, OSError) as error:  # tried again, since a problem's mend may cure it
            if self.faults.get("") != (fault := f"the set stays as it was: {error}"):
                warn(fault)
            self.faults[""] = fault
        else:
            self._stamp = stamp
            self.faults.pop("", None)
            with self._lock:
                self.set = read._replace(problems=tuple(problems))

    def _load(self, id: str) -> Problem:
        if not self.set.path:
            return load.load(workspace.spec(self.home, id))
        for known in self.set.problems:
            if known.id == id:
                loaded = load.load(known.archive or known.path)
                return loaded._replace(id=id, workspace=known.workspace)  # the set may rename it
        raise UsageError(f"{id} is no longer among its problems", self.set.path)

    def _show(self, problem: Problem) -> None:
        with self._lock:
            problems = {one.id: one for one in self.set.problems}
            if problem.id in problems or not self.set.path:
                problems[problem.id] = problem
            self.set = self.set._replace(problems=tuple(problems.values()))


def _installed(home: Path) -> dict[str, Language]:
    """Of those that share an extension, its default comes first."""
    known = settings.load(home).languages.values()
    found = (one for one in known if one.extensions and shutil.which(one.command))
    return {one.name: one for one in sorted(found, key=lambda one: not one.default_for)}
