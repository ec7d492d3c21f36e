"""Makes the cases that a spec lists under `generate`, and the answers that inputs lack."""

import contextlib
import time
from collections.abc import Iterable

from judge.authoring.tools import ProblemTools, Refused
from judge.cases.case_set import CaseSet
from judge.errors import UsageError, warn
from judge.formats.generation_file import Entry
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.prepared import PreparedProblem
from judge.model import Recipe
from judge.workflows.author.answers import write_answers
from judge.workflows.author.cases import answer_note
from judge.workflows.author.origins import Origins
from judge.workflows.author.outcomes import BY_HAND, Outcome, Status

_UNREPEATABLE = "the generator printed two inputs for the same arguments; seed it from the first"


class Generation:
    """One run of `case generate`.

    A case is made again only if its origin has changed: the generator, its arguments, the
    validators or the reference. Each input is generated twice, so that a generator that ignores its
    seed is noticed.
    """

    def __init__(self, prepared: PreparedProblem) -> None:
        problem = prepared.problem
        self._prepared, self._problem = prepared, problem
        self._cases, self._tools = CaseSet(problem), ProblemTools(prepared)
        self._generated = self._cases.generated
        self._origins = Origins(prepared)

    def run(self, progress: Progress = silent) -> list[Outcome]:
        problem = self._problem
        bare = [] if problem.interactor else [case for case in problem.cases if not case.answer]
        if not (problem.authoring.recipes or bare):
            text = "lists no cases to make; add `generate: {NAME: SEED SIZE}`"
            if self._problem.authoring.input:
                text += ", or give --edges to make them from its `input`"
            raise UsageError(text, self._problem.path)
        done = {outcome.name: outcome for outcome in self._follow_recipes(progress)}
        refused = {name for name in done if done[name].status == Status.REFUSED}
        bare = [one for one in bare if self._cases.lacks_answer(one.name)]
        todo = [one for one in bare if one.name not in refused]
        for outcome in write_answers(self._prepared, self._tools, todo, progress):
            if (earlier := done.get(outcome.name)) and outcome.status == Status.ANSWERED:
                message = f"{earlier.message}; its missing answer was written".lstrip("; ")
                outcome = earlier._replace(message=message)
            done[outcome.name] = outcome
        self._point_out_lax_patterns(done.values())
        return list(done.values())

    def _point_out_lax_patterns(self, outcomes: Iterable[Outcome]) -> None:
        """One note is enough, since the reference writes all its answers alike."""
        for one in outcomes if self._problem.has_patterns else ():
            if one.status in (Status.MADE, Status.ANSWERED):
                given, *_, answer = self._cases.files(one.name)
                if note := answer_note(self._problem, given, answer):
                    warn(f"note: {note}")
                    return

    def _follow_recipes(self, progress: Progress) -> list[Outcome]:
        recipes = self._problem.authoring.recipes
        stale = [recipe for recipe in recipes if not self._is_current(recipe)]
        done: dict[str, Outcome] = {}
        if stale or self._generated.has_journal:
            with self._generated.writing():
                stale = [recipe for recipe in stale if not self._is_current(recipe)]
                done = self._make_all(stale, progress)
        self._cases.point_out_costless(name for name in done if done[name].status == Status.MADE)
        outcomes = [
            done.get(recipe.name, Outcome(recipe.name, Status.UNCHANGED)) for recipe in recipes
        ]
        entries, edges = self._generated.entries, self._generated.edges
        if any(entries[name].get("from") != self._origins.of_edge(name) for name in edges):
            warn("note: the edge cases are out of date; --edges makes them again")
        dropped = sorted(set(entries) - {recipe.name for recipe in recipes} - edges)
        note = "the spec no longer lists it; it stays until you remove it"
        return outcomes + [
            Outcome(name, Status.UNLISTED, note) for name in dropped if self._cases.files(name)
        ]

    def _make_all(self, stale: list[Recipe], progress: Progress) -> dict[str, Outcome]:
        progress(Stage("generating", len(stale)))
        follows_clock = bool(stale) and self._follows_the_clock(stale[0])

        def work(recipe: Recipe) -> Outcome:
            try:
                return self._make(recipe, follows_clock)
            except Refused as error:
                return Outcome(recipe.name, Status.REFUSED, str(error))
            finally:
                progress(Step(recipe.name))

        return {outcome.name: outcome for outcome in self._prepared.executor.map(work, stale)}

    def _origin(self, recipe: Recipe) -> Entry:
        return {"from": self._origins.of_recipe(recipe)}

    def _is_current(self, recipe: Recipe) -> bool:
        return self._generated.is_current(recipe.name, self._origin(recipe))

    def _follows_the_clock(self, recipe: Recipe) -> bool:
        """Whether the generator seeds itself from the time.

        Under `srand(time(0))` two runs within one second agree, so this waits for the next second
        between them.
        """
        with contextlib.suppress(Refused):
            first = self._tools.generate(recipe).digest()
            time.sleep(1.02 - time.time() % 1)
            return self._tools.generate(recipe).digest() != first
        return False

    def _make(self, recipe: Recipe, follows_clock: bool) -> Outcome:
        name, case = recipe.name, self._cases.planned(recipe.name)
        given = self._tools.generate(recipe)
        if follows_clock or self._tools.generate(recipe).digest() != given.digest():
            return Outcome(name, Status.UNREPEATABLE, _UNREPEATABLE)
        self._tools.validate(given, case)
        answer = casefiles.clean(self._tools.answer(given, case), name)
        status = Status(self._generated.store(name, self._origin(recipe), given, answer))
        return Outcome(name, status, BY_HAND if status == Status.KEPT else "")
