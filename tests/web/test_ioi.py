"""`scoring: ioi`: the best score of each group, over all of a team's submissions."""

import csv
import io
import re
import zipfile

import pytest
from programs import ADD, wait_until
from serving import iso, make_accounts, serving, write_set

from judge.model import Group, GroupResult, Problem, Scoring, Verdict
from judge.model.contest import Judgement, Submission, Timetable
from judge.model.deadlines import NO_RECORDS, Deadlines
from judge.model.subtasks import Subtasks

SMALL, LARGE = "print(5)\n", "print(7777778)\n"
RULES = "duration: 2h\nscoring: ioi\n"


@pytest.fixture
def logins(ws, full_sandbox):
    ws.spec("time_limit: 10\ngroups:\n  small: {points: 30}\n  large: {points: 70}\n")
    ws.case("small/1")
    ws.case("large/1", "7777777 1\n", "7777778\n")
    return make_accounts(ws, "ann", "bo")


def score(client, team="ann"):
    (row,) = (row for row in client.api("/scoreboard")["rows"] if row["team_id"] == team)
    return row["score"]["score"]


def marks(admin):
    rows = csv.DictReader(io.StringIO(admin.get("/admin/marks.csv").content.decode("utf-8-sig")))
    return next(row for row in rows if row["student"] == "ann")


def save(ws, server, rules):
    ws.write("sets/cup.yaml", f"problems: [t]\nstart: {iso(server.timetable.start)}\n{rules}")
    server.contest.follow_set()


def test_groups_add_up_across_submissions_everywhere(ws, logins):
    write_set(ws, rules=f"{RULES}freeze: 1h\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        ann.verdict(ann.submit(SMALL))
        server.clock.advance(3600)
        ann.verdict(ann.submit(LARGE))
        assert (score(admin), score(bo), score(ann)) == (100, 30, 30)
        assert "<b>100</b>" in ann.get("/").text and "<b>100</b>" in ann.get("/problems/t").text
        assert "best-groups" not in bo.get("/problems/t").text
        assert [one["group_scores"] for one in bo.api("/judgements")] == [{"small": 30, "large": 0}]
        assert (bo.api()["scoreboard_type"], bo.api("/problems/t")["max_score"]) == ("score", 100)
        assert marks(admin)["score"] == "100"
        assert "small 30 from #1, large 70 from #2" in marks(admin)["notes"]
        page = zipfile.ZipFile(io.BytesIO(admin.get("/admin/feedback.zip").content)).read(
            "ann.html"
        )
        assert b"<td>30/30</td>" in page and b"<td>70/70</td>" in page

    with serving(ws, "cup", passwords=logins, clock=server.clock) as server:
        admin = server.client("admin")
        assert score(admin) == 100
        save(ws, server, "duration: 2h\n")
        assert (score(admin), marks(admin)["score"]) == (70, "70")

        late = "duration: 1h\nscoring: ioi\nlate: {per_day: 10%}\n"
        save(ws, server, late)
        assert (score(admin), marks(admin)["score"], marks(admin)["late"]) == (93, "93", "late")
        admin.verdict(admin.submit(ADD, team_id="ann"))  # late, so 90 as a whole
        assert (score(admin), marks(admin)["score"]) == (93, "93")
        save(ws, server, f"{late}students:\n  ann: {{extension: 1d}}\n")
        assert (score(admin), marks(admin)["score"], marks(admin)["late"]) == (100, "100", "")
        save(ws, server, f"{late}students:\n  ann: {{scores: {{t: 12}}}}\n")
        assert (score(admin), marks(admin)["score"]) == (12, "12")


def test_a_rejudge_and_the_jurys_rulings_change_the_groups_that_count(ws, logins):
    write_set(ws, rules=RULES)
    with serving(ws, "cup", passwords=logins) as server:
        admin = server.client("admin")
        for team, source in (("ann", SMALL), ("ann", LARGE), ("bo", LARGE)):
            admin.verdict(admin.submit(source, team_id=team))

        def rule(number, **fields):
            place = f"/admin/rulings/submissions/{number}"
            seen = re.search('name="seen" value="(.*?)"', admin.get(place).text)[1]
            assert admin.form(place, seen=seen, reason="appeal", **fields).status_code == 303
            assert marks(admin)["score"] == str(score(admin)).removesuffix(".0")
            return score(admin)

        ws.case("small/1", "1 1\n", "2\n")
        page = admin.form("/admin/rejudge", problem="t").headers["location"]
        wait_until(lambda: "Done" in admin.get(page).text)
        assert (score(admin), score(admin, "bo")) == (70, 70)
        admin.verdict(admin.submit("print(2)", team_id="ann"))
        assert rule(1, action="override", verdict="WA", score="80") == 100
        assert rule(2, action="override", verdict="WA", score="60") == 80
        assert rule(1, action="void") == 60


def combined(root, *results):
    """The combined score of submissions, each given as its groups' scores. "" is the root."""
    points = {group.name: group.points for group in (root, *root.groups())}
    sent = []
    for number, scores in enumerate(results):
        groups = tuple(GroupResult(n, Verdict.WA, s, points.get(n, 1)) for n, s in scores.items())
        judgement = Judgement(number, Verdict.WA, scores[""], "", 0, 0, groups=groups)
        sent.append(Submission(number, number, "a", "t", "c", "a.c", False, judgement))
    deadlines = Deadlines(Timetable(0, 99, 99, 99), None, NO_RECORDS)
    found = Subtasks.of(Problem("t", None, root, scored=True)).combine(sent, deadlines)
    return found and found.score


def test_subtasks_are_the_groups_that_are_added_up():
    a, b = Group("secret/a", (), 40), Group("secret/b", (), 60)
    members = Group("sample", (), 5), Group("secret", (a, b), 100)
    package = Group("", members, 100, scoring=Scoring(ignore=("sample",)))
    first = {"": 40, "sample": 5, "secret": 40, "secret/a": 40}
    second = {"": 25, "sample": 5, "secret": 25, "secret/a": 10, "secret/b": 15}
    assert combined(package, first, second) == 55
    assert combined(package, second, {"": 40, "renamed": 40}) == 25

    lowest = Group("", (a, b), 40, scoring=Scoring("min"))
    assert combined(lowest, {"": 0, "secret/a": 40}, {"": 0, "secret/b": 60}) is None
    assert combined(Group("", (), 10), {"": 3}, {"": 4}) is None
    loose_cases = Group("", (a,), 50)
    assert combined(loose_cases, {"": 10, "secret/a": 0}, {"": 43, "secret/a": 40}) == 50


def test_a_rejudge_lists_the_same_score_from_other_groups_as_a_change(ws, logins):
    ws.spec("time_limit: 10\ngroups:\n  small: {points: 50}\n  large: {points: 50}\n")
    write_set(ws, rules=RULES)
    with serving(ws, "cup", passwords=logins) as server:
        admin = server.client("admin")
        admin.verdict(admin.submit(SMALL, team_id="ann"))
        ws.case("small/1", "2 4\n", "6\n")
        ws.case("large/1", "1 4\n", "5\n")
        report = admin.form("/admin/rejudge", problem="t").headers["location"]
        wait_until(lambda: "Done" in admin.get(report).text)
        page = admin.get(report).text
        assert "1 of 1 submission changed" in page and "from other groups" in page
