"""Turns a view of the contest into the API's JSON objects."""

import math
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from judge.languages.table import Language
from judge.model import Verdict
from judge.model.contest import Clarification, Judgement, Submission
from judge.model.problem_set import worth
from judge.model.ruling import Ruling
from judge.report.page import MEANINGS
from judge.workflows.contest.scoreboard import Cell, Standing
from judge.workflows.contest.view import View

Json = dict[str, Any]
Languages = Mapping[str, Language]
_ENDLESS = 3650 * 86400  # the API wants a duration
# The API's RE means "rejected", so a run-time error is RTE there.
_VERDICTS = {verdict: verdict.value for verdict in Verdict} | {Verdict.RE: "RTE"}
_LANGUAGES = {"python": "python3"}

PROPERTIES = {  # for the endpoint `access`
    "contest": "id name formal_name shortname start_time duration scoreboard_freeze_duration "
    "scoreboard_thaw_time scoreboard_type penalty_time",
    "judgement-types": "id name penalty solved",
    "languages": "id name entry_point_required extensions",
    "problems": "id label name ordinal time_limit test_data_count max_score",
    "teams": "id name label hidden record rulings",
    "state": "started frozen ended thawed finalized end_of_updates",
    "submissions": "id language_id problem_id team_id time contest_time entry_point files "
    "days_late",
    "judgements": "id submission_id judgement_type_id score start_time start_contest_time "
    "end_time end_contest_time group_scores",
    "clarifications": "id from_team_id to_team_id reply_to_id problem_id text time contest_time",
    "scoreboard": "time contest_time state rows",
    "event-feed": "type id data",
}


def contest(view: View) -> Json:
    """For a team, the contest lasts until that team's own deadline."""
    problems, timetable = view.set, view.timetable
    is_icpc = problems.scoring == "icpc"
    return {
        "id": problems.id,
        "name": problems.title or problems.id,
        "formal_name": problems.title or problems.id,
        "shortname": problems.id,  # DOMjudge's client needs it
        "start_time": _abstime(timetable.start),
        "duration": _reltime(min(view.deadline - timetable.start, _ENDLESS)),
        "scoreboard_freeze_duration": _reltime(view.deadline - timetable.freeze)
        if problems.freeze
        else None,
        "scoreboard_thaw_time": _abstime(timetable.thaw) if timetable.thaw < math.inf else None,
        "scoreboard_type": "pass-fail" if is_icpc else "score",
        **({"penalty_time": problems.penalty} if is_icpc else {}),
    }


def state(view: View) -> Json:
    """`end_of_updates` is always null, because a rejudge can come at any time."""
    timetable = view.timetable
    times = {"started": timetable.start, "frozen": timetable.freeze, "ended": view.deadline}
    times |= {"thawed": timetable.thaw, "finalized": view.finalized}
    passed = {name: _abstime(time) if time <= view.now else None for name, time in times.items()}
    return passed | {"end_of_updates": None}


def submission(view: View, one: Submission) -> Json:
    href = f"contests/{quote(view.set.id)}/submissions/{one.id}/files"
    return {
        "id": str(one.id),
        "language_id": _LANGUAGES.get(one.language, one.language),
        "problem_id": one.problem,
        "team_id": one.team,
        **_times(view, one.time),
        "entry_point": None,
        "files": [{"href": href, "filename": "files.zip", "mime": "application/zip"}],
        **({"days_late": late.days} if (late := view.lateness(one)) else {}),
    }


def clarification(view: View, one: Clarification) -> Json:
    return {
        "id": str(one.id),
        "from_team_id": one.sender,
        "to_team_id": one.recipient,
        "reply_to_id": one.reply_to and str(one.reply_to),
        "problem_id": one.problem,
        "text": one.text,
        **_times(view, one.time),
    }


def scoreboard(view: View) -> Json:
    is_icpc = view.set.scoring == "icpc"

    def cell(id: str, cell: Cell) -> Json:
        counts = {"problem_id": id, "num_judged": cell.judged, "num_pending": cell.pending}
        result = {"solved": cell.solved} if is_icpc else {"score": cell.score}
        return counts | result | ({"time": cell.minute} if cell.score else {})

    def row(row: Standing) -> Json:
        icpc = {"num_solved": int(row.score), "total_time": row.time}
        score: Json = icpc if is_icpc else {"score": row.score}
        return {
            "rank": row.rank,
            "team_id": row.team.id,
            "score": score | ({"time": row.last} if row.score else {}),
            "problems": list(map(cell, view.problems, row.cells)),
        }

    return _times(view, view.now) | {"state": state(view), "rows": list(map(row, view.standings()))}


def _judgement_types(view: View, _: Languages) -> Iterator[Json]:
    for verdict, id in _VERDICTS.items():
        is_free = verdict in (Verdict.AC, Verdict.CE, Verdict.JE)
        name = MEANINGS[verdict].partition(",")[0]
        yield {"id": id, "name": name, "penalty": not is_free, "solved": verdict is Verdict.AC}


def _languages(view: View, languages: Languages) -> Iterator[Json]:
    for language in languages.values():
        yield {
            "id": _LANGUAGES.get(language.name, language.name),
            "name": language.title,
            "entry_point_required": False,
            # A client that tells the language by the extension would take a .c for a .C.
            "extensions": [end[1:] for end in language.extensions if end.islower()],
        }


def _problems(view: View, _: Languages) -> Iterator[Json]:
    for ordinal, (id, label) in enumerate(view.set.labels.items()):
        problem = view.problems[id]
        most = worth(problem) if view.set.scoring != "icpc" else None
        yield {
            "id": id,
            "label": label,
            "name": problem.title or id,
            "ordinal": ordinal,
            "time_limit": round(problem.limits.time, 3),
            "test_data_count": len(problem.cases),
            **({} if most is None else {"max_score": most}),
        }


def _teams(view: View, _: Languages) -> Iterator[Json]:
    for team in view.teams:
        record: Json = {"record": _record(view, team.id)} if team.id in view.records else {}
        hidden = {} if view.is_ranked(team.id) else {"hidden": True}
        told = [_ruling(view, one) for one in view.rulings if one.team == team.id]
        extras = record | hidden | ({"rulings": told} if told else {})
        yield {"id": team.id, "name": team.name, "label": team.id, **extras}


def _ruling(view: View, one: Ruling) -> Json:
    """`submission` is not called an id, since a void one is no longer an object to refer to."""
    verdict = {"verdict": _VERDICTS[one.verdict], "score": one.score} if one.verdict else {}
    return {
        "action": one.action,
        "submission": one.submission and str(one.submission),
        **verdict,
        "reason": one.reason,
        **({"admin": one.admin} if one.admin else {}),
        **_times(view, one.time),
    }


def _record(view: View, team: str) -> Json:
    entry, deadline = view.records[team], view.deadline_of(team)
    return {
        "deadline": _abstime(deadline) if deadline < math.inf else None,
        "extension": _reltime(entry.extension.total_seconds()),
        "scores": {id: score for id, score in entry.scores.items() if id in view.problems},
        "reason": entry.reason,
        "excused": entry.excused,
    }


def _judgements(view: View, _: Languages) -> Iterator[Json]:
    for one in view.submissions:
        if judgement := one.judgement:
            yield {
                "id": f"j{judgement.id}" if judgement.is_jurys else str(judgement.id),
                "submission_id": str(one.id),
                "judgement_type_id": _judgement_type(view, judgement),
                **({"score": max(view.score(one), 0)} if view.set.scoring != "icpc" else {}),
                **(_group_scores(view, one) if view.set.scoring == "ioi" else {}),
                **_times(view, judgement.started, "start_"),
                **_times(view, judgement.ended, "end_"),
            }


def _group_scores(view: View, one: Submission) -> Json:
    best = view.best_groups([one]).get(one.problem)
    return {"group_scores": best and {group.result.name: group.score for group in best.groups}}


def _judgement_type(view: View, judgement: Judgement) -> str:
    """In a contest for points, whatever earns some is sent as AC, with its score.

    The ICPC's tools count a score only if its type is `solved`, and take a problem for fully solved
    only at its `max_score`. The API's list of types has none for a partial score.
    """
    earns = view.set.scoring != "icpc" and judgement.score > 0
    is_counted = earns and judgement.verdict is not Verdict.JE  # a JE is still pending
    return _VERDICTS[Verdict.AC if is_counted else judgement.verdict]


# The feed sends them in this order, so each may refer only to those before it.
COLLECTIONS: dict[str, Callable[[View, Languages], Iterator[Json]]] = {
    "judgement-types": _judgement_types,
    "languages": _languages,
    "problems": _problems,
    "teams": _teams,
    "submissions": lambda view, _: (submission(view, one) for one in view.submissions),
    "judgements": _judgements,
    "clarifications": lambda view, _: (clarification(view, one) for one in view.clarifications),
}


def _times(view: View, time: float, prefix: str = "") -> Json:
    return {
        f"{prefix}time": _abstime(time),
        f"{prefix}contest_time": _reltime(time - view.timetable.start),
    }


def _abstime(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")


def _reltime(seconds: float) -> str:
    minutes, thousandths = divmod(int(abs(seconds) * 1000), 60_000)
    return f"{'-' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}:{thousandths / 1000:06.3f}"
