"""Turns a contest's results into a gradebook."""

from collections import defaultdict

from judge.model import Note, NoteKind, Sender, Verdict
from judge.model.contest import Submission
from judge.model.gradebook import Gradebook, Row
from judge.names import count_text, natural
from judge.store.contest import ContestStore
from judge.workflows.contest.view import View


def gradebook(view: View, store: ContestStore, digests: dict[str, str]) -> Gradebook:
    """Builds a row for each team, from its best submissions that count.

    `digests` holds each problem's current digest. A row's notes say what makes its marks doubtful,
    such as a submission that was judged against older cases.
    """
    sent = defaultdict(list)
    for submission in view.submissions:
        sent[submission.team].append(submission)
    rows = []
    for team in sorted(view.teams, key=lambda team: natural(team.name)):
        counted = [one for one in sent[team.id] if view.timetable.counts(one)]
        doubts = {
            "not judged yet": sum(one.queued for one in counted),
            "on which judging failed": sum(map(has_error, counted)),
            "judged by older cases": sum(is_outdated(one, digests) for one in counted),
            "outside the time, not counted": len(sent[team.id]) - len(counted),
        }
        texts = (f"{count_text(n, 'submission')} {what}" for what, n in doubts.items() if n)
        notes = (Note(NoteKind.OTHER, text) for text in texts)
        row = Row(team.name, Sender(notes=tuple(notes)), {}, {})
        for problem, one in best(counted).items():
            row.solutions[problem] = store.solution(one)
            if one.judgement:
                row.reports[problem] = store.history.report(one.judgement.id)
        rows.append(row)
    return Gradebook(view.set, rows)


def best(submissions: list[Submission]) -> dict[str, Submission]:
    """Picks the best submission for each problem, by `_merit`."""
    return {one.problem: one for one in sorted(submissions, key=_merit)}


def has_error(submission: Submission) -> bool:
    """Tells whether its last judging failed, and no rejudge is waiting."""
    return bool(submission.judgement and submission.judgement.error and not submission.queued)


def is_outdated(submission: Submission, digests: dict[str, str]) -> bool:
    """Tells whether its problem's cases or rules have changed since it was judged."""
    if not (judgement := submission.judgement) or submission.queued or judgement.error:
        return False
    return judgement.problem_digest != digests.get(submission.problem, judgement.problem_digest)


def _merit(submission: Submission) -> tuple[float, bool, float]:
    """A higher score is better, then one that compiles, and then a later one."""
    if not (judgement := submission.judgement):
        return -1, False, submission.time
    return judgement.score, judgement.verdict is not Verdict.CE, submission.time
