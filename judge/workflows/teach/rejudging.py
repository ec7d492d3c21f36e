"""Judges stored solutions again, against today's cases."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from judge.batch.jobs import Job, Where
from judge.batch.runners import runner
from judge.errors import UsageError, short_path, warn
from judge.formats import sets, student_records, workspace
from judge.judging.events import Progress, Stage, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.model import Problem, Report, Solution
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import ProblemSet
from judge.names import count_text, natural
from judge.store import attempts
from judge.store.attempts import Attempt
from judge.store.history import Entry, History, set_place
from judge.store.recorder import Recorder
from judge.workflows.teach import roll, stored
from judge.workflows.teach.grading import judge_all

# Before format 4, work that could not be read differed from none at all only in its fault's text.
_OLDER_NOT_SENT = "no file is named after", "empty:"


class Scope(NamedTuple):
    """What a `rejudge` is about."""

    problems: ProblemSet  # those that are judged again
    assignment: ProblemSet  # the set or the lone problem whose attempts are taken


class Rejudged(NamedTuple):
    """A stored result, and the new report on the same solution."""

    before: Entry
    report: Report
    other_limits: bool  # whether the limits have changed since the stored result
    solution: Solution

    @property
    def changed(self) -> bool:
        return (self.before.verdict, self.before.score) != (self.report.verdict, self.report.score)


class _Due(NamedTuple):
    """A stored solution that is to be judged again."""

    results: list[Entry]  # oldest first
    row: Row | None = None  # None for one of the owner's own
    attempt: Attempt | None = None


def scope(problems: ProblemSet) -> Scope:
    """Decides whose attempts count. A lone problem with none of its own takes those of its set.

    It is then judged as that set has it, and keeps the teacher's record. Raises UsageError if
    several sets have attempts at it.
    """
    problem = problems.problems[0]
    home = problem.workspace or workspace.require()
    if problems.path:
        return Scope(problems, problems)
    with History(home) as history:
        keys = roll.assignments_with_attempts(history, problem)
        if not keys or not all(map(set_place, keys)):
            return Scope(problems, problems)
        files = [_set_file(home, place) for key in keys if (place := set_place(key))]
        if len(files) > 1:
            names = ", ".join(_set_name(home, file) for file in files)
            raise UsageError(f"{problem.id} was graded in several sets: {names}; rejudge one set")
        whole = sets.read(files[0]) if files[0].exists() else problems._replace(path=files[0])
        same = [one for one in whole.problems if history.place(one) == history.place(problem)]
    alone = f", and a score is of {problem.id} alone" if len(whole.problems) > 1 else ""
    warn(f"note: these are the attempts of the set {files[0].stem}{alone}")
    part = ProblemSet.of(same[0] if same else problem)
    part = student_records.lent(whole, part.id, part)
    if files[0].exists() and same == list(whole.problems):
        part = part._replace(title=whole.title or whole.id, stands_for=whole.path)
    return Scope(part, whole)


class Rejudging:
    """One `rejudge` command. It takes the owner's own solutions, and each student's that counts."""

    def __init__(
        self, scope: Scope, prepared: list[PreparedProblem], progress: Progress = silent
    ) -> None:
        """Finds what is stored. `book` has a row for each student, which `run` fills in."""
        self._assignment, self._prepared, self._progress = scope.assignment, prepared, progress
        self._manifests = {one.problem.id: Manifest(one.problem, one.settings) for one in prepared}
        problems = scope.problems._replace(problems=tuple(one.problem for one in prepared))
        states = {id: manifest.digest for id, manifest in self._manifests.items()}
        rolls = roll.read(scope.assignment, list(problems.problems), states)
        self._due = {problem.id: _own(problem, states[problem.id]) for problem in problems.problems}
        rows = []
        for member, name in rolls.current.names().items():
            rows.append(Row(name, member.sender, {}, {}))
            for id, work in member.work.items():
                self._due[id].append(_Due(work.results, rows[-1], work.attempt))
        _warn_of_interrupted(scope.assignment)
        if not any(self._due.values()):
            raise _nothing_stored(problems)
        counting = (work for member in rolls.current.members for work in member.work.values())
        roll.warn_of_unknown_sets(counting)
        rows.sort(key=lambda row: natural(row.student))
        older = rolls.older_scores(problems, {row.student: row.sender for row in rows})
        self.book = Gradebook(problems, rows, older_scores=older)

    def run(self, where: Where) -> list[Rejudged]:
        return [result for one in self._prepared for result in self._judge(one, where)]

    def _judge(self, prepared: PreparedProblem, where: Where) -> list[Rejudged]:
        """Judges and stores the solutions to one problem, and gives them oldest first."""
        problem, manifest = prepared.problem, self._manifests[prepared.problem.id]
        if not (due := sorted(self._due[problem.id], key=lambda one: one.results[0].id)):
            warn(f"note: nothing is stored for {problem.id}, so it counts as not sent")
            return []
        if not any(one.row for one in due):  # it is all the user's own code
            where = where._replace(unconfined=True)
        recorder, results = Recorder(problem, "rejudge", manifest.digest, self._assignment), {}
        with _history(problem) as history, runner(prepared, where) as run, recorder:
            _warn_of_unknown_places(history, problem, due)
            jobs = [_job(history, prepared, number, one) for number, one in enumerate(due)]
            self._progress(Stage("judging again", len(jobs)))
            for job, report in judge_all(run, jobs, manifest, self._progress):
                (*_, last), row, attempt = due[job.number]
                recorder.add(job.solution, report, attempt=attempt.id if attempt else None)
                other_limits = _has_other_limits(history, last, report)
                results[job.number] = Rejudged(last, report, other_limits, job.solution)
                if row:
                    row.reports[problem.id], row.solutions[problem.id] = report, job.solution
        return [results[number] for number in sorted(results)]


def _job(history: History, prepared: PreparedProblem, number: int, due: _Due) -> Job:
    last = due.results[-1]
    solution = stored.solution(history, last, prepared)
    if not (due.row and due.attempt):
        return Job(number, "", last.submission, solution, for_outsider=False)
    is_older, fault = due.attempt.assignment is None, solution.fault
    if is_older and fault and not (solution.files or fault.startswith(_OLDER_NOT_SENT)):
        text = f"an older judge gave {due.row.student} 0 for {prepared.problem.id}: {fault}"
        warn(f"note: {text}; `grade` their files again, so that unread work gets no mark")
    return Job(number, due.row.student, last.submission, solution, due.row.sender)


def _history(problem: Problem) -> History:
    return History(problem.workspace or workspace.require())


def _own(problem: Problem, state: str) -> list[_Due]:
    """Returns each of the owner's own solutions once."""
    alike: dict[tuple[str, ...], list[Entry]] = {}
    with _history(problem) as history:
        for entry in stored.results(history, problem, state):
            if not entry.student:
                alike.setdefault((entry.submission, entry.source, entry.language), []).append(entry)
    return list(map(_Due, alike.values()))


def _set_file(home: Path, place: str) -> Path:
    """Returns the file of the set in this place, or where it was if it is gone."""
    files = [home / f"{place}{suffix}" for suffix in workspace.SPEC_SUFFIXES]
    return next(filter(Path.exists, files), files[0])


def _set_name(home: Path, file: Path) -> str:
    name = file.stem if file.parent == home / "sets" else short_path(file)
    return name if file.exists() else f"{name} (its file is gone)"


def _nothing_stored(problems: ProblemSet) -> UsageError:
    """Says where else the work may be."""
    text = f"nothing is stored for {problems.id}"
    for problem in problems.problems:
        with _history(problem) as history:
            if keys := roll.assignments_with_attempts(history, problem):
                places = filter(None, map(set_place, keys))
                ways = [f"in the set {Path(place).name}" for place in places] or ["alone"]
                return UsageError(f"{text}; {problem.id} was graded {' and '.join(ways)}")
            if stored.was_served(history, problem):
                served = f"{problem.id} was served in a contest"
                return UsageError(f"{served}; rejudge it on the Admin page")
            if not problems.path and (others := stored.other_places(history, problem)):
                text += f", but only for {', '.join(others)}"
    return UsageError(f"{text}; `submit` or `grade` comes first")


def _warn_of_interrupted(assignment: ProblemSet) -> None:
    students = set()
    for home in roll.by_workspace(assignment.problems):
        with History(home) as history:
            students.update(attempts.interrupted(history, history.assignment(assignment)))
    if students:
        text = f"a grading of {assignment.id} was interrupted, so what it judged of "
        text += f"{count_text(len(students), 'student')} does not count"
        warn(f"note: {text}; give that `grade` command again to finish it")


def _warn_of_unknown_places(history: History, problem: Problem, due: list[_Due]) -> None:
    unplaced = sum(one.results[-1].place is None for one in due)
    if unplaced and (stored.other_places(history, problem) or problem.path.is_dir()):
        text = f"{count_text(unplaced, 'solution')} of an older store name only the id {problem.id}"
        warn(f"note: {text}, and may have been meant for another problem of that name")


def _has_other_limits(history: History, before: Entry, report: Report) -> bool:
    with contextlib.suppress(UsageError):
        return history.report(before.id).limits != report.limits
    return False
