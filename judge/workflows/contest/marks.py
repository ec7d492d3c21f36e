"""Turns a contest's results into a gradebook."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

from judge.errors import UsageError
from judge.model import GroupResult, Note, NoteKind, Report, Sender, Verdict
from judge.model.contest import OWNER, Account, Submission
from judge.model.deadlines import points_lost
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import earned, worth
from judge.model.student_record import StudentRecord
from judge.model.subtasks import Combination
from judge.names import count_text, natural, score_text
from judge.store.contest import ContestStore
from judge.workflows.contest.contest import Contest
from judge.workflows.contest.view import View


def settled_view(contest: Contest) -> View:
    """Returns the jury's view, by the files of the set and its problems as they are now.

    Raises UsageError if the set has a mistake. Marks from its last good version could lack the
    extension or the score that the teacher has just saved.
    """
    contest.read_accounts()
    contest.follow_set()
    current_digests(contest.view(OWNER), contest)  # which reads the problems again
    if (view := contest.view(OWNER)).fault:
        raise UsageError(f"no marks are given out until this is mended: {view.fault}")
    return view


def gradebook(view: View, contest: Contest) -> Gradebook:
    """Builds a row for each team, from its best submissions that count."""
    sent, digests = defaultdict(list), current_digests(view, contest)
    for submission in reversed(view.readable):
        if submission.problem in view.problems:
            sent[submission.team].append(submission)
    teams = sorted(view.teams, key=lambda team: natural(team.name))
    rows = [_row(view, contest.store, team, sent[team.id], digests) for team in teams]
    return Gradebook(view.set, rows)


def current_digests(view: View, contest: Contest) -> dict[str, str]:
    """Returns the current digest of each problem whose files can be read."""
    digests = {}
    for id in view.problems:
        with contextlib.suppress(UsageError):  # the catalog keeps the cause
            digests[id] = contest.catalog.reload(id).manifest.digest
    return digests


def best(view: View, submissions: list[Submission]) -> dict[str, Submission]:
    """Picks the best submission for each problem, by `_merit`."""
    return {one.problem: one for one in sorted(submissions, key=lambda one: _merit(view, one))}


def has_error(submission: Submission) -> bool:
    """Tells whether its last judging failed, and no rejudge or ruling makes up for that."""
    is_settled = submission.queued or submission.is_ruled_on
    return bool(submission.judgement and submission.judgement.error and not is_settled)


def is_outdated(submission: Submission, digests: dict[str, str]) -> bool:
    """Tells whether its problem's cases or rules have changed since it was judged."""
    if not (judgement := submission.judgement) or submission.queued or judgement.error:
        return False
    current = digests.get(submission.problem, judgement.problem_digest)
    return judgement.problem_digest != current and not submission.is_ruled_on


def _row(
    view: View, store: ContestStore, team: Account, sent: list[Submission], digests: dict[str, str]
) -> Row:
    """Its notes say what lateness cost, and what makes its marks doubtful.

    A score from before its problem's `points` changed is out of another maximum. It cannot make a
    mark, so that problem awaits a verdict, like one whose work is in the queue.
    """
    counted = [one for one in sent if view.counts(one)]
    chosen, record = best(view, counted), view.records.get(team.id, StudentRecord())
    judgements = {id: one.judgement for id, one in chosen.items() if one.judgement}
    reports = {id: _report(view, store, chosen[id]) for id in judgements}
    judged_by = {id: one.judged.problem_digest for id, one in chosen.items() if one.judged}
    combined = {
        id: groups
        for id, groups in view.best_groups(counted).items()
        if id in reports and groups.beats(view.score(chosen[id]))
    }
    single = {id: chosen[id] for id in judgements if id not in combined}
    deductions = {
        id: points_lost(earned(view.problems[id], reports[id]), late.share)
        for id, one in single.items()
        if (late := view.lateness(one))
    }
    for id, groups in combined.items():
        reports[id] = _with_best_groups(reports[id], groups)
        if any(view.lateness(one.submission) for one in groups.earning):
            deductions[id] = groups.deduction
    rescaled = [id for id, one in reports.items() if one.max_score != view.problems[id].root.points]
    queued = [one for one in counted if one.is_awaited]
    waiting = [one.problem for one in (*queued, *filter(has_error, counted))]
    doubts = {
        "not judged yet": len(queued),
        "on which judging failed": sum(map(has_error, counted)),
        "judged by older cases": sum(is_outdated(one, digests) for one in counted),
        "outside the time, not counted": sum(not one.void for one in sent) - len(counted),
    }
    texts = [
        *(
            f"the points of {id} have changed, so it needs {_renewal(chosen[id])}"
            for id in rescaled
        ),
        *(f"{count_text(n, 'submission')} {what}" for what, n in doubts.items() if n),
    ]
    notes = [
        *_ruling_notes(view, team, sent),
        *_late_notes(view, [one for id, one in single.items() if id not in record.scores]),
        *(_groups_note(id, chosen[id], groups) for id, groups in combined.items()),
        *(Note(NoteKind.OTHER, text) for text in texts),
    ]
    return Row(
        student=team.name,
        sender=Sender(late=bool(deductions), notes=tuple(notes)),
        reports=reports,
        solutions={id: store.solution(one) for id, one in chosen.items()},
        record=record,
        deductions=deductions,
        outdated=frozenset(id for id in judged_by if judged_by[id] != digests.get(id)),
        unjudged=frozenset(waiting + rescaled),
        is_disqualified=team.id in view.disqualified,
    )


def _report(view: View, store: ContestStore, one: Submission) -> Report:
    """The report that a mark rests on. That of an override has no cases to contradict it."""
    assert one.judgement
    if not (ruling := one.override):
        return store.history.report(one.judgement.id)
    problem = view.problems[one.problem]
    is_current = ruling.out_of == worth(problem)
    return Report(
        problem=one.problem,
        submission=one.name,
        language=one.language,
        verdict=one.judgement.verdict,
        limits=problem.limits,
        sandbox="",
        message="the jury has set this verdict",
        score=ruling.score if problem.scored else None,
        max_score=problem.root.points if is_current else ruling.out_of,
    )


def _with_best_groups(report: Report, best: Combination) -> Report:
    """Gives the best submission's report the score and the groups that the mark rests on."""
    whole = GroupResult("", report.verdict, best.judged_score, best.max_score)
    groups = (one.result._replace(message=f"from #{one.submission.id}") for one in best.groups)
    return report._replace(score=whole.score, groups=(whole, *groups))


def _groups_note(problem: str, shown: Submission, best: Combination) -> Note:
    groups = ", ".join(
        f"{one.result.name} {score_text(one.score)} from #{one.submission.id}"
        + f" ({score_text(one.deduction)} off for lateness)" * bool(one.deduction)
        for one in best.earning
    )
    text = f"each group's best counts for {problem}: {groups}; the verdict is that of #{shown.id}"
    return Note(NoteKind.OTHER, text, (problem,))


def _renewal(one: Submission) -> str:
    return "a new override" if one.override else "a rejudge"


def _ruling_notes(view: View, team: Account, sent: list[Submission]) -> Iterator[Note]:
    if ruling := view.disqualified.get(team.id):
        yield Note(NoteKind.OTHER, f"disqualified by the jury: {ruling.reason}")
    for one in sent:
        if ruling := one.void or one.override:
            what = "is void" if one.void else f"has the jury's verdict, {ruling.verdict}"
            text = f"submission {one.id} to {one.problem} {what}: {ruling.reason}"
            yield Note(NoteKind.OTHER, text, (one.problem,))


def _late_notes(view: View, submissions: list[Submission]) -> Iterator[Note]:
    for one in submissions:
        if one.judgement and (late := view.lateness(one)):
            judged, counted = score_text(one.judgement.score), score_text(view.score(one))
            cost = f", so {judged} counts as {counted}" if judged != counted else ""
            text = f"{one.problem} came {count_text(late.days, 'day')} late{cost}"
            yield Note(NoteKind.OTHER, text, (one.problem,))


def _merit(view: View, submission: Submission) -> tuple[float, bool, bool, float]:
    """A higher score after deduction is better, then compiling, then being on time, then later."""
    if not (judgement := submission.judgement):
        return -1, False, False, submission.time
    compiles, is_on_time = judgement.verdict is not Verdict.CE, not view.lateness(submission)
    return view.score(submission), compiles, is_on_time, submission.time
