"""IOI scoring: a team's score for a problem adds up its best score on each subtask.

A subtask is a group whose score is added to others to make the problem's. To find them, go down
from the root through each group that is the plain sum of groups below it. So a package's `secret`
is passed through, and a group that takes a minimum, or has a grader, is one subtask whatever it
holds. Cases that earn points outside every subtask make one more.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.model.contest import Judgement, Submission
from judge.model.deadlines import Deadlines, points_lost
from judge.model.problem import Group, Problem
from judge.model.report import GroupResult
from judge.model.verdict import Verdict

OTHER_CASES = "(other cases)"
_NOISE = 1e-6  # each group's score is rounded, so their sum may differ from the total by a little


class BestGroup(NamedTuple):
    """A team's best result on one subtask, and the first submission that got it."""

    result: GroupResult
    submission: Submission
    deduction: float  # for that submission's lateness

    @property
    def score(self) -> float:
        return round(self.result.score - self.deduction, 9)


class Combination(NamedTuple):
    """A team's best result on each subtask of one problem."""

    groups: tuple[BestGroup, ...]
    max_score: float | None

    @property
    def score(self) -> float:
        return round(self.judged_score - self.deduction, 9)

    @property
    def judged_score(self) -> float:
        """The score before any deduction."""
        total = round(sum(one.result.score for one in self.groups), 9)
        return self.max_score if self.max_score and abs(total - self.max_score) < _NOISE else total

    @property
    def deduction(self) -> float:
        return round(sum(one.deduction for one in self.groups), 9)

    @property
    def earning(self) -> list[BestGroup]:
        return [one for one in self.groups if one.result.score]

    @property
    def time(self) -> float:
        """When the score last rose."""
        return max(one.submission.time for one in self.earning or self.groups)

    def beats(self, score: float) -> bool:
        return self.score > score + _NOISE

    def reaches(self, score: float) -> bool:
        return self.score > score - _NOISE


class Subtasks(NamedTuple):
    """How one problem's score divides. It holds no cases, so it is cheap to hash."""

    points: tuple[tuple[str, float | None], ...]  # each subtask's name, and its maximum
    tree: frozenset[tuple[str, float | None]]  # the same for every group, and for the root
    max_score: float | None

    @classmethod
    def of(cls, problem: Problem) -> "Subtasks":
        root = problem.root
        found = _subtasks(root) if problem.scored and _is_sum_of_groups(root) else ()
        tree = frozenset((group.name, group.points) for group in (root, *root.groups()))
        return cls(tuple((group.name, group.points) for group in found), tree, root.points)

    def results(self, judgement: Judgement) -> list[GroupResult]:
        """Divides a judgement's score among the subtasks. It is empty if that cannot be done.

        The jury's own verdict has no groups. Those of a judgement from before the groups or their
        points changed are not today's, and adding them to today's could pay twice for one thing.
        """
        judged = {group.name: group for group in judgement.groups}
        fits = all((group.name, group.points) in self.tree for group in judgement.groups)
        if not (self.points and judged and fits) or judgement.verdict is Verdict.JE:
            return []
        found = [judged.get(name, GroupResult(name, None, 0, most)) for name, most in self.points]
        rest = round(judgement.score - sum(group.score for group in found), 9)
        others = GroupResult(OTHER_CASES, judgement.verdict, rest * (abs(rest) > _NOISE), None)
        return [*found, others]

    def combine(self, sent: Iterable[Submission], deadlines: Deadlines) -> Combination | None:
        """Finds the best of each subtask, after each submission's own deduction for lateness.

        It leaves out a submission whose score does not divide. Such a one still counts as a whole,
        so the team has the better of this and of its best single submission.
        """
        best: dict[str, BestGroup] = {}
        for one in sorted(sent, key=lambda one: one.time):
            share = deadlines.share_lost(one.team, one.time)
            for result in self.results(one.judgement) if one.judgement else ():
                new = BestGroup(result, one, points_lost(result.score, share))
                if result.name not in best or new.score > best[result.name].score:
                    best[result.name] = new
        worthwhile = tuple(one for one in best.values() if one.result.points or one.result.score)
        return Combination(worthwhile, self.max_score) if worthwhile else None


def _is_sum_of_groups(group: Group) -> bool:
    is_sum = group.scoring.score == "sum" and not group.scoring.grader
    return is_sum and any(isinstance(member, Group) for member in group.members)


def _subtasks(group: Group) -> Iterator[Group]:
    for member in group.members:
        if isinstance(member, Group) and member.name not in group.scoring.ignore:
            yield from _subtasks(member) if _is_sum_of_groups(member) else [member]
