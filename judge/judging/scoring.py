"""Decides which case is needed next, and what each group of cases earns."""

from collections.abc import Callable, Generator

from judge.model import Case, CaseResult, Group, GroupResult, Verdict

Mark = tuple[Verdict, float]  # the verdict and the score of a case or a group
Grader = Callable[[Group, list[Mark]], Mark]

_WORST_FIRST = (Verdict.JE, Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)
_SCORES: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "min": min,
    "max": max,
    "avg": lambda scores: sum(scores) / len(scores),
}


class Walk:
    """Goes through a problem's tree of groups, depth first, as a judge with one core would.

    It runs nothing. `steps` is a generator that yields each case that it needs, and is sent that
    case's result. It only ever moves forward, and the results alone decide where to. A case is
    skipped if its group has stopped at a failure, or requires a group that has failed.

    With `every_case` nothing is skipped, but the cases that would have been still earn nothing, so
    the score is the same. Once `give_up` returns true for a result, no more cases are asked for,
    and each counts as TLE.
    """

    def __init__(
        self,
        root: Group,
        every_case: bool,
        grader: Grader,
        give_up: Callable[[CaseResult], bool] | None = None,
    ) -> None:
        self.cases: list[CaseResult] = []
        self.groups: dict[str, GroupResult] = {}
        self._every_case, self._grader = every_case, grader
        self._give_up, self._given_up = give_up, False
        self._failed: set[str] = set()
        self.steps = self._group(root)

    def _group(self, group: Group) -> Generator[Case, CaseResult, Mark]:
        """Walks one group, records its result, and returns its mark."""
        unmet = [name for name in group.requires if name in self._failed]
        why = f"requires {', '.join(unmet)}" if unmet else ""
        self.groups[group.name] = GroupResult(group.name, None, 0, group.points, why)
        if unmet:
            self._failed.add(group.name)
            if not self._every_case:
                return self.groups[unmet[0]].verdict or Verdict.WA, 0

        marks: list[Mark] = []
        first, stopped = len(self.cases), False
        for member in group.members:
            if isinstance(member, Group):
                mark = yield from self._group(member)
            elif self._given_up:
                mark = Verdict.TLE, 0
            else:
                result = yield member
                self._given_up = bool(self._give_up and self._give_up(result))
                self.cases.append(result)
                mark = result.verdict, result.score or 0
            if not stopped and member.name not in group.scoring.ignore:
                marks.append(mark)
                stopped = group.scoring.stop and mark[0] is not Verdict.AC
            if stopped and not self._every_case:
                break
        if any(result.verdict is not Verdict.AC for result in self.cases[first:]):
            self._failed.add(group.name)

        verdict, score = self._grader(group, marks) if group.scoring.grader else total(group, marks)
        score = 0 if unmet else round(score, 9)
        self.groups[group.name] = GroupResult(group.name, verdict, score, group.points, why)
        return verdict, score


def total(group: Group, marks: list[Mark]) -> Mark:
    """Combines the marks of a group's members by its scoring rules. A JE is never forgiven."""
    rules = group.scoring
    failures = [verdict for verdict, _ in marks if verdict is not Verdict.AC]
    if rules.score == "all":
        score = 0 if failures else group.points or 0
    else:
        score = _SCORES[rules.score]([score for _, score in marks] or [0])
    forgiven = rules.verdict == "accept" or (rules.any_accepted and len(failures) < len(marks))
    if Verdict.JE in failures:
        return Verdict.JE, score
    if forgiven or not failures:
        return Verdict.AC, score
    return failures[0] if rules.verdict == "first" else min(failures, key=_WORST_FIRST.index), score
