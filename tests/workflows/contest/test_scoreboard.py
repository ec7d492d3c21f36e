from judge.model import Verdict
from judge.model.contest import Account, Judgement, Ledger, Submission, Timetable
from judge.workflows.contest.scoreboard import Rules, standings


def board(sent, icpc=True, frozen=False):
    """Rank, team, score and time, from lines of: second, team, problem, verdict and score."""
    submissions = {}
    for number, line in enumerate(sent.split(";")):
        time, team, problem, verdict, score = [*line.split(), 0][:5]
        judgement = Judgement(number, Verdict(verdict), float(score), "", 0, 0)
        submissions[number] = Submission(
            number, int(time), team, problem, "c", "a.c", False, judgement
        )
    accounts = {name: Account(name, name, admin=name == "j") for name in "abcj"}
    rules = Rules(("A", "B"), icpc, 20, Timetable(0, 3000, 3600, 9999), frozen)
    rows = standings(Ledger(accounts, submissions, (), 0), rules)
    return [(row.rank, row.team.id, row.score, row.time if icpc else row.last) for row in rows]


def test_only_rejected_tries_before_the_first_ac_cost_time():
    sent = (
        "10 a A WA; 20 a A CE; 30 a A JE; 119 a A AC; 130 a A WA; 140 a A AC; 5 a B TLE; 1 j A AC"
    )
    assert board(sent) == [(1, "a", 1, 21), (2, "b", 0, 0), (2, "c", 0, 0)]


def test_a_tie_goes_to_the_earlier_last_ac_or_is_shared():
    sent = "60 a A AC; 540 a B AC; 300 b A AC; 301 b B AC; 359 c A AC; 358 c B AC"
    assert board(sent) == [(1, "b", 2, 10), (1, "c", 2, 10), (3, "a", 2, 10)]


def test_the_start_the_freeze_and_the_end_are_exact():
    sent = "-1 a A AC; 3600 a B AC; 2999 b A AC; 3000 b B AC; 3599 c A AC"
    assert board(sent) == [(1, "b", 2, 99), (2, "c", 1, 59), (3, "a", 0, 0)]
    assert board(sent, frozen=True) == [(1, "b", 1, 49), (2, "a", 0, 0), (2, "c", 0, 0)]


def test_points_are_each_problems_best():
    sent = "60 a A WA 30; 120 a A WA 10; 180 a B AC 0.1; 600 b A WA 30.1; 5 c A JE 99"
    assert board(sent, icpc=False) == [(1, "a", 30.1, 3), (1, "b", 30.1, 10), (3, "c", 0, 0)]
