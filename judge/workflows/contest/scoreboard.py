"""Ranks the teams, by the ICPC's rules or by points."""

import functools
from collections import defaultdict
from typing import NamedTuple

from judge.model import Verdict
from judge.model.contest import Account, Ledger, Submission, Timetable
from judge.names import natural


class Rules(NamedTuple):
    """Everything besides the ledger that decides the standings."""

    problems: tuple[str, ...]
    icpc: bool
    penalty: int
    timetable: Timetable
    frozen: bool  # what was sent since the freeze is pending


class Cell(NamedTuple):
    """One team's result on one problem."""

    judged: int = 0  # under ICPC rules, up to the first AC
    pending: int = 0
    solved: bool = False
    score: float = 0
    minute: int = 0  # of the first AC, or of the best score
    first: bool = False  # no team solved it sooner


class Standing(NamedTuple):
    """One row of the scoreboard."""

    rank: int
    team: Account
    cells: tuple[Cell, ...]
    score: float  # under ICPC rules, the number solved
    time: int  # in minutes, with the penalties
    last: int  # the minute in which the score last rose


@functools.lru_cache(4)
def standings(ledger: Ledger, rules: Rules) -> tuple[Standing, ...]:
    """Ranks the teams by their submissions that count.

    Under ICPC rules the order is by problems solved, then by total time, and then by the time of
    the last AC. Under points it is by the score alone. Teams that are equal share a rank, and are
    listed by name. A ledger never changes and is hashed by identity, so the cache computes a
    scoreboard once for all who ask.
    """
    teams = {id: account for id, account in ledger.accounts.items() if not account.admin}
    sent: dict[tuple[str, str], list[Submission]] = defaultdict(list)
    firsts: dict[str, str] = {}
    for one in sorted(ledger.submissions.values(), key=lambda one: one.time):
        if one.team in teams and rules.timetable.counts(one):
            sent[one.team, one.problem].append(one)
            if _verdict(one, rules) is Verdict.AC:
                firsts.setdefault(one.problem, one.team)

    def cells(team: str) -> tuple[Cell, ...]:
        return tuple(
            _cell(sent[team, id], rules, firsts.get(id) == team) if (team, id) in sent else _UNTRIED
            for id in rules.problems
        )

    def order(row: Standing) -> tuple[float, ...]:
        return (-row.score, row.time, row.last) if rules.icpc else (-row.score,)

    rows = [_unranked(team, cells(team.id), rules) for team in teams.values()]
    rows.sort(key=lambda row: (order(row), natural(row.team.name)))
    ranks: dict[tuple[float, ...], int] = {}
    return tuple(
        row._replace(rank=ranks.setdefault(order(row), place)) for place, row in enumerate(rows, 1)
    )


_UNTRIED = Cell()


def _verdict(submission: Submission, rules: Rules) -> Verdict | None:
    """Returns None if it is pending: not judged yet, hidden by the freeze, or a JE."""
    if not submission.judgement or (rules.frozen and submission.time >= rules.timetable.freeze):
        return None
    return None if submission.judgement.verdict is Verdict.JE else submission.judgement.verdict


def _cell(sent: list[Submission], rules: Rules, first: bool) -> Cell:
    """Sums up one team's submissions to one problem, which come oldest first.

    A CE is not a try. Under ICPC rules, whatever follows the first AC is ignored.
    """
    judged = pending = minute = 0
    solved, best = False, 0.0
    for one in sent:
        if not (one.judgement and (verdict := _verdict(one, rules))):
            pending += 1
        elif verdict is not Verdict.CE:
            judged += 1
            solved = solved or verdict is Verdict.AC
            if (score := float(solved) if rules.icpc else one.judgement.score) > best:
                best, minute = score, int((one.time - rules.timetable.start) // 60)
            if solved and rules.icpc:
                break
    return Cell(judged, pending, solved, score=best, minute=minute, first=first)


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
    )
