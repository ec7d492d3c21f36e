"""A served homework: deadlines, late work, the teacher's record, the reveal, and the sheet."""

import csv
import io
import json
import re
import zipfile

import pytest
from programs import ADD, wait_until
from serving import API, iso, make_accounts, serving, write_set

from judge.errors import UsageError
from judge.formats import sets
from judge.workflows.contest.clock import date_text

pytestmark = pytest.mark.usefixtures("full_sandbox")
DAY = 86400
HALF = "print(5)\n"  # it passes the sample alone
LATE = "duration: 2h\nlate: {per_day: 10%, until: 3d}\n"


@pytest.fixture
def logins(ws):
    ws.spec("time_limit: 10\npoints: 10\n")
    ws.case("sample")
    ws.case("secret", "7777777 1\n", "7777778\n")
    write_set(ws)
    return make_accounts(ws, "ann", "bo", "Cy Wu")


def save(ws, server, rules):
    """Saves the set with the start that it has, and lets the server take it up."""
    ws.write("sets/cup.yaml", f"problems: [t]\nstart: {iso(server.timetable.start)}\n{rules}")
    server.contest.follow_set()


def scores(client):
    return {row["team_id"]: row["score"]["score"] for row in client.api("/scoreboard")["rows"]}


def table(reply):
    assert reply.status_code == 200, reply.text
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def words(reply):
    return " ".join(re.sub("<.*?>", "", reply.text).split())


def test_late_days_count_from_each_students_own_deadline(ws, logins):
    write_set(ws, rules=f"{LATE}students:\n  ANN: {{extension: 2d}}\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, cy, admin = map(server.client, ("ann", "bo", "Cy Wu", "admin"))
        end = server.timetable.end
        assert f"deadline is {date_text(end + 2 * DAY)}, with your" in words(ann.get("/"))
        assert f"deadline is {date_text(end)}. Late work" in words(bo.get("/problems/t"))
        assert (ann.api()["duration"], bo.api()["duration"]) == ("50:00:00.000", "2:00:00.000")
        bo.verdict(bo.submit(HALF))

        server.clock.set(end + 2 * DAY)
        assert "is 1 day late, and loses 10%" in words(ann.get("/problems/t"))
        assert "is 3 days late, and loses 30%" in words(bo.get("/problems/t"))
        assert (ann.offer(ADD).json()["days_late"], bo.offer(ADD).json()["days_late"]) == (1, 3)
        server.clock.set(end + 3 * DAY)
        assert "does not count" in words(cy.get("/problems/t"))
        cy.submit(ADD)
        assert list(map(admin.verdict, (2, 3, 4))) == ["AC"] * 3

        assert scores(admin) == scores(cy) == {"ann": 9, "bo": 7, "team-3": 0}
        judged = [one["data"]["score"] for one in bo.feed() if one["type"] == "judgements"]
        assert judged == [5, 9, 7, 10]
        assert "So 10 counts as 7." in words(bo.get("/submissions/3"))
        assert "late −3" in admin.get("/scoreboard").text
        assert not re.search("late −|days_late|record", json.dumps(cy.feed()))
        assert "late −" not in cy.get("/scoreboard").text
        assert [
            (row["late"], row["score"], row["notes"])
            for row in table(admin.get("/admin/marks.csv"))
        ] == [
            ("late", "9", "t came 1 day late, so 10 counts as 9; an extension of 2 days"),
            ("late", "7", "t came 3 days late, so 10 counts as 7"),
            ("", "0", "1 submission outside the time, not counted"),
        ]
        assert admin.api("/state")["finalized"] is None  # ann has two more days
        server.clock.set(end + 5 * DAY)
        assert admin.api("/state")["finalized"].startswith(iso(end + 5 * DAY)[:19])

        save(ws, server, "duration: 2h\nlate: {per_day: 40%}\n")
        assert scores(admin) == {"bo": 5, "ann": 0, "team-3": 0}
        sources = zipfile.ZipFile(io.BytesIO(admin.get("/admin/sources.zip").content))
        assert sources.read("t/bo/a.py") == HALF.encode()
        assert "late −10" in ann.get("/scoreboard").text  # three days take all of it


def test_the_record_holds_at_once_outlasts_a_rejudge_and_is_private(ws, logins):
    write_set(ws, rules=LATE)
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, cy, admin = map(server.client, ("ann", "bo", "Cy Wu", "admin"))
        server.clock.set(server.timetable.end)
        ann.verdict(ann.submit(ADD))
        with ann.stream("GET", f"{API}/event-feed") as feed:
            events = (json.loads(line) for line in feed.iter_lines() if line)

            def next_of(kind):
                return next(event["data"] for event in events if event["type"] == kind)

            assert next_of("judgements")["score"] == 9
            save(ws, server, f"{LATE}students:\n  ann: {{extension: 1h}}\n")
            assert next_of("teams")["record"]["extension"] == "1:00:00.000"
            assert next_of("judgements")["score"] == 10

        entries = "  ann: {scores: {t: 4}, reason: <i>copied}\n  team-3: {excused: true}\n"
        save(ws, server, f"{LATE}students:\n{entries}")
        admin.form("/admin/rejudge", problem="t")
        wait_until(lambda: admin.api("/judgements")[0]["id"] == "2")
        assert scores(admin)["ann"] == scores(bo)["ann"] == 4
        assert "your score for A: 4. Reason: &lt;i&gt;copied" in words(ann.get("/"))
        assert "You are excused" in words(cy.get("/"))
        for page in ("/admin", "/scoreboard"):
            assert re.search("A: 4 ?&lt;i&gt;copied Cy Wu excused", words(admin.get(page)))
        seen = bo.get("/").text + bo.get("/scoreboard").text + json.dumps(bo.feed())
        assert not re.search("copied|excused|teacher|by hand", seen)
        assert [(row["score"], row["notes"]) for row in table(admin.get("/admin/marks.csv"))] == [
            ("4", "t 4/10 by hand, in place of 10: <i>copied"),
            ("0", ""),
            ("", "excused"),
        ]
        feedback = zipfile.ZipFile(io.BytesIO(admin.get("/admin/feedback.zip").content))
        assert [b"copied" in feedback.read(f"{name}.html") for name in ("ann", "bo")] == [1, 0]


def test_a_mistake_in_the_record_is_said_and_holds_back_the_reveal_and_the_marks(
    ws, logins, caplog
):
    rules = "duration: 2h\nreveal: true\nstudents:\n  anne: {extension: 1h}\n"
    write_set(ws, rules=rules)
    with serving(ws, "cup", passwords=logins) as server:
        bo, admin = server.client("bo"), server.client("admin")
        assert "cup.yaml:6: anne fits no team" in caplog.text
        assert "anne fits no team" in admin.get("/admin").text
        bo.verdict(bo.submit(HALF))

        def is_revealed():
            pages = bo.get("/submissions/1"), bo.get("/problems/t/cases/secret?download=answer")
            (shown,) = {"7777778" in page.text for page in pages}
            return shown

        server.clock.set(server.timetable.end)
        assert not is_revealed()  # anne may be ann, misspelt
        save(ws, server, f"{rules}  bo: {{extension: 2 dyas}}\n")
        server.clock.advance(3600)
        assert not is_revealed()
        assert "the set stays as it was" in admin.get("/admin").text
        refused = admin.get("/admin/marks.csv")
        assert (refused.status_code, "2 dyas" in refused.text) == (400, True)
        save(ws, server, f"{rules}  Cy Wu: {{excused: true}}\n  team-3: {{extension: 1m}}\n")
        assert "are one student" in admin.get("/admin").text
        save(ws, server, rules)
        assert is_revealed()
        save(ws, server, f"{rules}  bo: {{extension: 2d}}\n")
        assert not is_revealed()
        assert "have been shown already" in admin.get("/admin").text
    assert caplog.text.count("anne fits no team") == 1


def test_a_key_that_fits_two_accounts(ws, logins):
    write_set(ws, rules="duration: 2h\nstudents:\n  team-3: {scores: {t: 3}}\n")
    with serving(ws, "cup", passwords=logins) as server:
        admin = server.client("admin")
        make_accounts(ws, "team-3")
        assert "team-3 fits Cy Wu (id team-3) and" in admin.get("/admin/marks.csv").text
        assert scores(admin)["team-3"] == 3
    with pytest.raises(UsageError, match="fits Cy Wu"), serving(ws, "cup"):
        pass


def test_marks_are_open_only_with_a_word(ws, logins, caplog):
    write_set(ws, rules="duration: 2h\n")
    with serving(ws, "cup", "--public", passwords=logins) as server:
        assert "every student sees every mark" in caplog.text
        visitor = server.client()
        assert len(scores(visitor)) == 3
        with visitor.stream("GET", f"{API}/event-feed") as feed:
            save(ws, server, "duration: 2h\nfreeze: 2h\nscoreboard: hidden\n")
            feed.read()  # it ends
        assert visitor.get(f"{API}/scoreboard").status_code == 401
        assert visitor.get("/scoreboard").status_code == 303
        ann = server.client("ann")
        ann.verdict(ann.submit(ADD))
        (row,) = ann.api("/scoreboard")["rows"]
        assert (row["rank"], row["team_id"], row["score"]["score"]) == (None, "ann", 10)
    with pytest.raises(UsageError, match="--public would show"), serving(ws, "cup", "--public"):
        pass
    for rules in ("scoreboard: visible\n", "scoring: icpc\n"):
        caplog.clear()
        write_set(ws, rules=rules)
        with serving(ws, "cup"):
            assert not caplog.text


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("reveal: true", ":2: reveal waits for the deadline"),
        ("reveal: true\nduration: 1d\nlate: {per_day: 5%}", ":2: .* an `until`"),
        ("late: {per_day: 10}", "write it as 10%"),
        ("late: {per_day: 110%}", "0% to 100%"),
        ("late: 10%", "per_day: 10%, until: 3d"),
        ("late: {}", "per_day: 10%, until: 3d"),
        ("late: {per_day: 10%}\nscoring: icpc", "gives none"),
        ("scoreboard: false", "visible, hidden"),
        ("start: 9999-01-01 00:00\nduration: 1d\nstudents: {a: {extension: 400d}}", "year"),
    ],
    ids=range(9),
)
def test_rules_that_cannot_hold_are_refused(ws, rules, cause):
    ws.case()
    with pytest.raises(UsageError, match=cause):
        sets.read(ws.write("sets/cup.yaml", f"problems: [t]\n{rules}\n"))


def test_grade_says_that_it_deducts_nothing(ws, logins):
    write_set(ws, rules=LATE)
    ws.write("class/ann/t.py", ADD)
    assert "nothing is deducted" in ws.run("grade", "cup", "class", "--list").stderr


def canvas(*marks):
    people = [
        '"Lee, Ann",1,ann',
        '"Ek, Bo",2,bo',
        '"Wu, Cy",3,cw',
        '"Ra, Di",4,di',
        '"Po, Ed",5,ed',
    ]
    lines = (f"{person},A,{mark}\n" for person, mark in zip(people, marks, strict=True))
    return "Student,ID,SIS Login ID,Section,cup (77)\nPoints Possible,,,,20\n" + "".join(lines)


def test_the_sheet_is_filled_by_the_rules_of_grade(ws, logins):
    record = "students:\n  team-3: {scores: {t: 6}}\n  Ra, Di: {excused: true}\n"
    write_set(ws, rules=LATE + record)
    logins |= make_accounts(ws, "ed")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))

        def offer(sheet, **fields):
            return admin.form("/admin/sheet", files={"sheet": ("grades.csv", sheet)}, **fields)

        def take(page):
            digest = re.search(r'name="digest" value="(\w+)"', page.text)[1]
            return admin.form("/admin/sheet/download", digest=digest)

        def marks(page):
            return [row["cup (77)"] for row in table(take(page))[1:]]

        bo.verdict(bo.submit(HALF))
        server.clock.set(server.timetable.end)
        ann.verdict(ann.submit(ADD))
        first = offer(canvas("", "13", "", "", ""))
        assert marks(first) == ["18.00", "13", "12.00", "", ""]
        said = words(first)
        assert "bo: 13, which is not the judge" in said
        assert "ann: late; t came 1 day late, so 10 counts as 9" in said
        assert re.search("sent nothing Po, Ed [A-Z]", said)
        assert "Their time is not over" in said

        save(ws, server, f"{LATE}{record}  ann: {{extension: 1d}}\n")
        second = offer(canvas("18", "EX", "12", "", ""), overwrite="")
        assert take(first).status_code == 400  # a second tab must not give the other's file
        assert marks(second) == ["20.00", "EX", "12.00", "", ""]
        assert marks(offer(canvas("19", "13", "", "", ""), overwrite="1"))[:2] == ["20.00", "10.00"]

        for cause, refused in (
            ("grades.csv:1: is not UTF-8", offer(b"N\xe4me,Grade\n")),
            ("--out-of: ", offer(canvas(*"11111"), **{"out-of": "x"})),
            ("has none of the students", offer("Name,Grade\nZed,\n")),
        ):
            assert (refused.status_code, cause in refused.text) == (400, True), words(refused)

        ws.spec("time_limt: 1\n")
        assert admin.verdict(bo.submit(ADD)) == "JE"  # it may be better than bo's 5
        ws.spec("time_limit: 10\npoints: 10\n")
        page = offer(canvas("", "", "", "", ""))
        assert marks(page)[:2] == ["20.00", ""]
        assert "bo: not all of their work has been judged" in page.text


MOODLE = """Identifier,Full name,Status,Group,Grade,Maximum Grade
Participant 11,ann,,Red,,20.00
Participant 12,bo,,Red,,20.00
Participant 13,Cy Wu,,Red,,20.00
"""


def filled(admin):
    """The words of the page, and the marks in the sheet."""
    page = admin.form("/admin/sheet", files={"sheet": ("grades.csv", MOODLE)})
    digest = re.search(r'name="digest" value="(\w+)"', page.text)[1]
    sheet = table(admin.form("/admin/sheet/download", digest=digest))
    return words(page), [row["Grade"] for row in sheet]


def test_a_members_own_work_has_its_own_lateness_and_not_the_groups(ws, logins):
    ws.write("problems/u.yaml", "points: 10\n")
    ws.files({"1.in": "2 3\n", "1.ans": "5\n"}, under="cases/u")
    write_set(ws, rules=LATE, problems="t, u")
    logins |= make_accounts(ws, "Red")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, red, admin = map(server.client, ("ann", "bo", "Red", "admin"))
        ann.verdict(ann.submit(ADD))
        assert filled(admin)[1] == ["10.00", "", ""]  # she may skip a problem
        server.clock.set(server.timetable.end)
        red.verdict(red.submit(ADD))
        server.clock.advance(DAY)
        bo.verdict(bo.submit(ADD))
        said, marks = filled(admin)
        assert marks == ["10.00", "8.00", "9.00"]
        assert "ann: in the group Red" in said


@pytest.mark.parametrize("before", ["", "points: 10\n"])
def test_a_score_out_of_older_points_makes_no_mark(ws, logins, before):
    ws.spec(f"time_limit: 10\n{before}")
    write_set(ws, rules=LATE)
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = map(server.client, ("ann", "admin"))
        server.clock.set(server.timetable.end)
        ann.verdict(ann.submit(ADD))
        ws.spec("time_limit: 10\npoints: 5\n")
        row = table(admin.get("/admin/marks.csv"))[0]
        assert (row["max_score"], float(row["score"]) >= 0) == ("5", True)
        said, marks = filled(admin)
        assert (marks[0], "the points of t have changed" in said) == ("", True)
        admin.form("/admin/rejudge", problem="t")
        wait_until(lambda: admin.api("/judgements")[0]["id"] == "2")
        assert filled(admin)[1][0] == "18.00"
