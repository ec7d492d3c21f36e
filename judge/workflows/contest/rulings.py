"""Checks what the jury asks to rule, and finds the overrides that it should look at again."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from judge.errors import UsageError
from judge.model import Problem, Verdict
from judge.model.contest import Submission
from judge.model.problem_set import worth
from judge.model.ruling import UNDOES, Action, Ruling, in_force
from judge.model.verdict import FAILURES, SCORE_SLACK
from judge.names import score_text
from judge.workflows.contest.view import View

MAX_REASON = 1000
VERDICTS = (Verdict.AC, *FAILURES, Verdict.CE)  # which an override may give
_ON_TEAMS = (Action.DISQUALIFY, Action.REINSTATE)
_NEEDLESS = {
    Action.VOID: "it is void already",
    Action.RESTORE: "it is not void",
    Action.WITHDRAW: "its verdict is not overridden",
    Action.DISQUALIFY: "the team is disqualified already",
    Action.REINSTATE: "the team is not disqualified",
}


class Motion(NamedTuple):
    """A ruling that an admin asks for, as it was typed."""

    action: str
    subject: int | str  # a submission's number, or a team's id
    reason: str
    seen: str  # the `state` of the subject that the admin was shown
    verdict: str = ""
    score: str = ""


def history(view: View, subject: int | str) -> list[Ruling]:
    return [one for one in view.rulings if one.subject == subject]


def state(view: View, subject: int | str) -> str:
    """Sums up what a ruling on this subject rests on: the last ruling, and the judge's verdict."""
    last = max((one.id for one in history(view, subject)), default=0)
    submission = view.read(subject) if isinstance(subject, int) else None
    judged = submission and submission.judged
    return f"{last} {judged.verdict} {float(judged.score)}" if judged else str(last)


def decide(view: View, motion: Motion) -> Ruling | None:
    """Returns the ruling to store, or None if this very one is the last on its subject.

    So a form that is sent twice rules once. Raises UsageError for any other form that was shown
    before its subject last changed, since the admin might have decided otherwise.
    """
    draft, earlier = _draft(view, motion), history(view, motion.subject)
    is_stale = motion.seen != state(view, motion.subject)
    if is_stale and earlier and _terms(earlier[-1]) == _terms(draft):
        return None
    if is_stale:
        raise UsageError(
            "nothing was done, since a ruling or a verdict has come after this form was opened; "
            "look at how it stands now, and send the form again if you still mean it"
        )
    holds = motion.subject in in_force(earlier, UNDOES.get(draft.action, draft.action))
    if draft.action in _NEEDLESS and holds != (draft.action in UNDOES):
        raise UsageError(_NEEDLESS[draft.action])
    return draft


def doubtful(view: View, submissions: Iterable[Submission]) -> list[tuple[Submission, str]]:
    """Lists those under whose override something has changed since it was made, and says what."""
    return [(one, why) for one in submissions if (why := _doubt(view, one))]


def _doubt(view: View, one: Submission) -> str:
    if one.void or not (ruling := one.override) or one.problem not in view.problems:
        return ""
    problem, judged = view.problems[one.problem], one.judged
    if ruling.out_of != worth(problem):
        return "the problem's points have changed"
    if not judged:
        return ""
    then, now = (ruling.judges_verdict, ruling.judges_score), (judged.verdict, judged.score)
    if now == then or (not ruling.judges_verdict and now == (ruling.verdict, ruling.score)):
        return ""

    def text(verdict: Verdict | None, score: float) -> str:
        return f"{verdict} {score_text(score)}" if verdict and problem.scored else verdict or "none"

    return f"the judge's verdict has changed from {text(*then)} to {text(*now)}"


def _terms(ruling: Ruling) -> tuple[object, ...]:
    return ruling.admin, ruling.action, ruling.reason, ruling.verdict, ruling.score


def _draft(view: View, motion: Motion) -> Ruling:
    submission = view.read(motion.subject) if isinstance(motion.subject, int) else None
    team = submission.team if submission else str(motion.subject)
    if not view.is_team(team):
        raise UsageError("only a team or its submission can be ruled on; an admin's never counts")
    actions = [action for action in Action if (action in _ON_TEAMS) != bool(submission)]
    if motion.action not in actions:
        raise UsageError(f"the action must be one of {', '.join(actions)}")
    if not 0 < len(reason := " ".join(motion.reason.split())) <= MAX_REASON:
        raise UsageError(f"give a reason of up to {MAX_REASON:,} characters")
    number = submission.id if submission else None
    draft = Ruling(0, view.now, view.viewer.name, Action(motion.action), reason, team, number)
    if not (submission and draft.action is Action.OVERRIDE):
        return draft
    if not (problem := view.problems.get(submission.problem)):
        raise UsageError(f"the set no longer has a problem called {submission.problem}")
    if motion.verdict not in VERDICTS:
        raise UsageError(f"choose one of the verdicts {', '.join(VERDICTS)}")
    verdict, judged = Verdict(motion.verdict), submission.judged
    return draft._replace(
        verdict=verdict,
        score=_score(problem, verdict, motion.score.strip()),
        out_of=worth(problem),
        judges_verdict=judged.verdict if judged else None,
        judges_score=judged.score if judged else 0,
    )


def _score(problem: Problem, verdict: Verdict, typed: str) -> float:
    """Reads an override's score. With none typed, an AC earns all, and any other verdict 0."""
    most = worth(problem)
    if not typed:
        if verdict is not Verdict.AC:
            return 0
        if most is None:
            raise UsageError("this problem has no maximum score, so give the score of the AC")
        return most
    if not problem.scored:
        raise UsageError("this problem has no points, so give only a verdict")
    try:
        score = float(typed)
    except ValueError:
        score = math.nan
    if not 0 <= score < (math.inf if most is None else most + SCORE_SLACK):
        bounds = "from 0" if most is None else f"from 0 to {score_text(most)}"
        raise UsageError(f"the score must be a number {bounds}, with a point for any decimals")
    if score and verdict is Verdict.CE:
        raise UsageError("a CE earns nothing; choose another verdict for that score")
    return score
