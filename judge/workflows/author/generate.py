"""Makes the cases that a spec lists under `generate`."""

import contextlib
import json
import threading
import time
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import cache
from judge.judging import casefiles
from judge.judging.engine import Engine
from judge.judging.events import SILENT, Progress
from judge.model import Problem, Program, Recipe
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.author.setter import Refused, Setter

RECORD = ".generated.json"  # beside the cases: which of them were generated, and from what
_BY_HAND = "a case of this name was added or edited by hand"
_UNREPEATABLE = "the generator printed two inputs for the same arguments; seed it from the first"


class Outcome(NamedTuple):
    name: str
    status: str  # made, unchanged, kept, unrepeatable, refused or unlisted
    message: str = ""


class Generation:
    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem
        self._writer, self._setter = CaseWriter(problem), Setter(engine, problem)
        self._path = self._writer.folder / RECORD
        self._lock = threading.Lock()
        self._record: dict[str, dict[str, str]] = {}
        with contextlib.suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            self._record = dict(json.loads(self._path.read_bytes())["cases"])
        validators = (tool.program for tool in problem.authoring.validators)
        self._sources = [
            _digest(p)
            for p in (problem.authoring.generator, problem.authoring.reference, *validators)
            if p
        ]

    def run(self, progress: Progress = SILENT) -> list[Outcome]:
        recipes = self._problem.authoring.recipes
        if not recipes:
            text = "lists no cases to make; add `generate: {NAME: SEED SIZE}`"
            raise UsageError(text, self._problem.path)
        stale = [recipe for recipe in recipes if not self._is_current(recipe)]
        progress.stage("generating", len(stale))
        follows_clock = bool(stale) and self._follows_the_clock(stale[0])

        def work(recipe: Recipe) -> Outcome:
            try:
                return self._make(recipe, follows_clock)
            except Refused as error:
                return Outcome(recipe.name, "refused", str(error))
            finally:
                progress.advance(recipe.name)

        done = {outcome.name: outcome for outcome in self._engine.map(work, stale)}
        outcomes = [done.get(recipe.name, Outcome(recipe.name, "unchanged")) for recipe in recipes]
        dropped = sorted(set(self._record) - {recipe.name for recipe in recipes})
        note = "the spec no longer lists it; it stays until you remove it"
        return outcomes + [Outcome(name, "unlisted", note) for name in dropped if self._found(name)]

    def _key(self, recipe: Recipe) -> str:
        return cache.digest(self._sources, recipe.args)

    def _found(self, name: str) -> dict[str, str]:
        files = self._writer.files(name)
        start = len(Path(name).name) + 1
        return {f.name[start:]: casefiles.read_answer(f, True).digest() for f in files}

    def _is_current(self, recipe: Recipe) -> bool:
        return self._record.get(recipe.name) == {
            "from": self._key(recipe),
            **self._found(recipe.name),
        }

    def _follows_the_clock(self, recipe: Recipe) -> bool:
        """srand(time(0)) gives itself away only in another second."""
        with contextlib.suppress(Refused):
            first = self._setter.generate(recipe).digest()
            time.sleep(1.02 - time.time() % 1)
            return self._setter.generate(recipe).digest() != first
        return False

    def _make(self, recipe: Recipe, follows_clock: bool) -> Outcome:
        name, case = recipe.name, self._setter.case(recipe.name)
        given = self._setter.generate(recipe)
        if follows_clock or self._setter.generate(recipe).digest() != given.digest():
            return Outcome(name, "unrepeatable", _UNREPEATABLE)
        self._setter.validate(given, case)
        answer = Blob.filled(casefiles.cleaned(self._setter.answer(given, case), name))
        fresh, found = {"in": given.digest(), "ans": answer.digest()}, self._found(name)
        if found and name not in self._record:
            same = found == fresh
            return Outcome(name, "unchanged") if same else Outcome(name, "kept", _BY_HAND)
        recorded = self._record.get(name, {})
        if any(digest not in (fresh.get(end), recorded.get(end)) for end, digest in found.items()):
            return Outcome(name, "kept", _BY_HAND)
        if found != fresh:
            self._note(name, recorded)  # first, so that a kill cannot leave a case that is nobody's
            self._writer.put(name, given, answer, replace=True)
        self._note(name, {"from": self._key(recipe), **fresh})
        return Outcome(name, "unchanged" if found == fresh else "made")

    def _note(self, name: str, entry: dict[str, str]) -> None:
        with self._lock:
            self._record[name] = entry
            self._path.parent.mkdir(parents=True, exist_ok=True)
            draft = self._path.with_suffix(".draft")
            text = json.dumps({"version": 1, "cases": self._record}, indent=1, sort_keys=True)
            draft.write_text(text + "\n")
            draft.replace(self._path)


def _digest(program: Program) -> list[str]:
    files = sorted(program.path.rglob("*")) if program.path.is_dir() else [program.path]
    return [cache.file_digest(file) for file in (*files, *program.headers) if file.is_file()]
