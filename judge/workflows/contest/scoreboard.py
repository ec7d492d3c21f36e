"""Ranks the teams, by the ICPC's rules, by points, or by the IOI's best of each group."""

import functools
from collections import defaultdict
from typing import NamedTuple

from judge.model import Verdict
from judge.model.contest import Account, Ledger, Submission, Timetable
from judge.model.deadlines import NO_RECORDS, Deadlines, Records
from judge.model.problem_set import LatePolicy
from judge.model.subtasks import Subtasks
from judge.names import natural


class Rules(NamedTuple):
    """Everything besides the ledger that decides the standings."""

    problems: tuple[str, ...]
    icpc: bool
    penalty: int
    timetable: Timetable
    frozen: bool  # what was sent since the freeze is pending
    late: LatePolicy | None = None
    records: Records = NO_RECORDS
    subtasks: tuple[Subtasks, ...] = ()  # under IOI rules, those of each problem

    @property
    def deadlines(self) -> Deadlines:
        return Deadlines(self.timetable, self.late, self.records)


class Cell(NamedTuple):
    """One team's result on one problem."""

    judged: int = 0  # under ICPC rules, up to the first AC
    pending: int = 0
    solved: bool = False
    score: float = 0
    minute: int = 0  # of the first AC, or of the best score
    first: bool = False  # no team solved it sooner
    deduction: float = 0  # what lateness has taken off `score`
    is_given: bool = False  # `score` is the teacher's


class Standing(NamedTuple):
    """One row of the scoreboard."""

    rank: int | None  # None for the one row that a team sees of a hidden scoreboard
    team: Account
    cells: tuple[Cell, ...]
    score: float  # under ICPC rules, the number solved
    time: int  # in minutes, with the penalties
    last: int  # the minute in which the score last rose
    excused: bool = False

    def without_reasons(self) -> "Standing":
        """The row as a rival sees it: the scores, and nothing of lateness or the record."""
        if not (self.excused or any(cell.deduction or cell.is_given for cell in self.cells)):
            return self
        cells = tuple(cell._replace(deduction=0, is_given=False) for cell in self.cells)
        return self._replace(cells=cells, excused=False)

    def alone(self) -> "Standing":
        """The row without whatever compares it with other teams."""
        cells = tuple(cell._replace(first=False) for cell in self.cells)
        return self._replace(rank=None, cells=cells)


@functools.lru_cache(4)
def standings(ledger: Ledger, rules: Rules) -> tuple[Standing, ...]:
    """Ranks the teams by their submissions that count.

    Under ICPC rules the order is by problems solved, then by total time, and then by the time of
    the last AC. Under points it is by the score alone, in which the teacher's score for a problem
    stands in place of the judge's. Teams that are equal share a rank, and are listed by name. A
    ledger never changes and is hashed by identity, so the cache computes a scoreboard once for all
    who ask.

    A disqualified team has no row, and a void submission is as if it had not been sent. But one
    that the freeze hides stays pending, so that no ruling hints at its verdict.
    """
    teams = {
        id: account
        for id, account in ledger.accounts.items()
        if not account.admin and id not in ledger.disqualified
    }
    sent: dict[tuple[str, str], list[Submission]] = defaultdict(list)
    firsts: dict[str, str] = {}
    deadlines, subtasks = rules.deadlines, dict(zip(rules.problems, rules.subtasks, strict=False))
    for one in sorted(ledger.submissions.values(), key=lambda one: one.time):
        is_void = one.void and not _is_frozen(one, rules)
        if one.team in teams and deadlines.counts(one) and not is_void:
            sent[one.team, one.problem].append(one)
            if _verdict(one, rules) is Verdict.AC:
                firsts.setdefault(one.problem, one.team)

    def cell(team: str, id: str) -> Cell:
        own = sent.get((team, id))
        judges = _cell(own, rules, firsts.get(id) == team) if own else _UNTRIED
        if own and id in subtasks:
            judges = _with_best_groups(judges, own, subtasks[id], rules)
        if rules.icpc or (given := rules.records.of(team).scores.get(id)) is None:
            return judges
        return judges._replace(score=given, deduction=0, is_given=True)

    def cells(team: str) -> tuple[Cell, ...]:
        return tuple(cell(team, id) for id in rules.problems)

    def order(row: Standing) -> tuple[float, ...]:
        return (-row.score, row.time, row.last) if rules.icpc else (-row.score,)

    rows = [_unranked(team, cells(team.id), rules) for team in teams.values()]
    rows.sort(key=lambda row: (order(row), natural(row.team.name)))
    ranks: dict[tuple[float, ...], int] = {}
    return tuple(
        row._replace(rank=ranks.setdefault(order(row), place)) for place, row in enumerate(rows, 1)
    )


_UNTRIED = Cell()


def _is_frozen(submission: Submission, rules: Rules) -> bool:
    return rules.frozen and submission.time >= rules.timetable.freeze


def _verdict(submission: Submission, rules: Rules) -> Verdict | None:
    """Returns None if it is pending: not judged yet, hidden by the freeze, or a JE."""
    if not submission.judgement or _is_frozen(submission, rules):
        return None
    return None if submission.judgement.verdict is Verdict.JE else submission.judgement.verdict


def _cell(sent: list[Submission], rules: Rules, first: bool) -> Cell:
    """Sums up one team's submissions to one problem, which come oldest first.

    A CE is not a try. Under ICPC rules, whatever follows the first AC is ignored. Under points, the
    score is the best after each submission's deduction.
    """
    judged = pending = minute = 0
    solved, best, deduction = False, 0.0, 0.0
    deadlines = rules.deadlines
    for one in sent:
        if not (one.judgement and (verdict := _verdict(one, rules))):
            pending += 1
        elif verdict is not Verdict.CE:
            judged += 1
            solved = solved or verdict is Verdict.AC
            if (score := float(solved) if rules.icpc else deadlines.score(one)) > best:
                best, minute = score, int((one.time - rules.timetable.start) // 60)
                deduction = deadlines.deduction(one)
            elif not best:  # lateness may have taken all of it
                deduction = max(deduction, deadlines.deduction(one))
            if solved and rules.icpc:
                break
    return Cell(
        judged, pending, solved, score=best, minute=minute, first=first, deduction=deduction
    )


def _with_best_groups(cell: Cell, sent: list[Submission], subtasks: Subtasks, rules: Rules) -> Cell:
    """Raises a cell to the sum of its best groups. With all the points, it counts as solved."""
    best = subtasks.combine((one for one in sent if _verdict(one, rules)), rules.deadlines)
    if not (best and best.score > 0 and best.reaches(cell.score)):
        return cell
    minute = int((best.time - rules.timetable.start) // 60)
    if not best.beats(cell.score):
        return cell._replace(minute=min(minute, cell.minute))
    solved = cell.solved or best.judged_score == best.max_score
    return cell._replace(solved=solved, score=best.score, minute=minute, deduction=best.deduction)


def _unranked(team: Account, cells: tuple[Cell, ...], rules: Rules) -> Standing:
    """Totals a row. Only problems with a score add time, and a penalty for each earlier try."""
    scored = [cell for cell in cells if cell.score]
    return Standing(
        rank=0,
        team=team,
        cells=cells,
        score=round(sum(cell.score for cell in scored), 6),
        time=sum(cell.minute + rules.penalty * (cell.judged - 1) for cell in scored),
        last=max((cell.minute for cell in scored), default=0),
        excused=rules.records.of(team.id).excused,
    )
