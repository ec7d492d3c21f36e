"""Works out which ranks a rejudge has moved."""

import dataclasses
from collections.abc import Mapping

from judge.model.contest import Judgement, Ledger
from judge.model.rejudge import Move, Place, Rejudged
from judge.workflows.contest import scoreboard
from judge.workflows.contest.scoreboard import Rules


def moves(ledger: Ledger, rules: Rules, entries: list[Rejudged]) -> tuple[Move, ...]:
    """Lists the teams whose rank, score or time the rejudge has changed so far, best first.

    Teams go on sending while a rejudge runs, so the scoreboards from before and after it differ for
    other reasons too. Instead, the present ledger is ranked twice: with the old judgements, and
    with the new. The jury's rulings hold in both.
    """
    old = _places(ledger, rules, {one.submission: one.old for one in entries})
    new = _places(ledger, rules, {one.submission: one.new or one.old for one in entries})
    return tuple(Move(team, old[team], place) for team, place in new.items() if place != old[team])


def _places(ledger: Ledger, rules: Rules, judgements: Mapping[int, Judgement]) -> dict[str, Place]:
    submissions = dict(ledger.submissions)
    for number, judgement in judgements.items():
        if not submissions[number].override:
            submissions[number] = submissions[number]._replace(judgement=judgement)
    rows = scoreboard.standings(dataclasses.replace(ledger, submissions=submissions), rules)
    return {row.team.id: Place(row.rank or 0, row.score, row.time * rules.icpc) for row in rows}
