"""The jury's rulings, and the record of a rejudge."""

import csv
import html
import io
import re
import threading
import zipfile
from unittest import mock

import pytest
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, needs, wait_until
from serving import make_accounts, serving, write_set

from judge.model.contest import OWNER
from judge.web.api import feed

pytestmark = pytest.mark.usefixtures("full_sandbox")
SIX = "print(6)"


def place(subject):
    return f"/admin/rulings/{'submissions' if subject.isdigit() else 'teams'}/{subject}"


def seen(admin, subject):
    return re.search('name="seen" value="(.*?)"', admin.get(place(subject)).text)[1]


def offer(admin, action, subject, **fields):
    fields = {"seen": seen(admin, subject), "reason": f"WHY-{action}"} | fields
    return admin.form(place(subject), action=action, **fields)


def rule(admin, action, subject, **fields):
    reply = offer(admin, action, subject, **fields)
    assert reply.status_code == 303, words(reply)


def words(reply):
    return " ".join(html.unescape(re.sub("<.*?>", " ", reply.text)).split())


def board(client):
    """Each row's team, with its score and its time."""
    rows = client.api("/scoreboard")["rows"]
    return [(row["team_id"], *list(row["score"].values())[:2]) for row in rows]


def first_solvers(server):
    return [row.team.id for row in server.contest.view(OWNER).standings() if row.cells[0].first]


def marks(admin):
    rows = csv.DictReader(io.StringIO(admin.get("/admin/marks.csv").text.lstrip("\ufeff")))
    return {row["student"]: row for row in rows}


def log_in(page, server, name):
    page.request.post(
        f"{server.url}/login", form={"name": name, "password": server.passwords[name]}
    )
    page.goto(server.url)
    return page


def rejudge(admin, **fields):
    page = admin.form("/admin/rejudge", **fields).headers["location"]
    wait_until(lambda: "Done" in admin.get(page).text)
    return page


def test_rulings_move_the_scoreboard_outlast_a_restart_and_can_be_undone(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        for team, source in ((ann, SIX), (ann, ADD), (bo, SIX), (bo, ADD)):
            server.clock.advance(60)
            team.verdict(team.submit(source))
        untouched = [("ann", 1, 23), ("bo", 1, 25)]
        assert board(bo) == untouched
        rule(admin, "void", "1")
        assert board(bo) == [("ann", 1, 3), ("bo", 1, 25)]
        rule(admin, "override", "2", verdict="TLE")
        assert (board(bo), first_solvers(server)) == ([("bo", 1, 25), ("ann", 0, 0)], ["bo"])
        rule(admin, "override", "3", verdict="AC")
        rule(admin, "disqualify", "ann")
        rejudge(admin, problem="t")
    with serving(ws, "cup", passwords=logins, clock=server.clock) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        assert board(bo) == board(ann) == [("bo", 1, 4)]
        assert bo.api("/teams/ann") == {"id": "ann", "name": "ann", "label": "ann", "hidden": True}
        assert [one["id"] for one in bo.api("/submissions")] == ["2", "3", "4"]
        assert bo.verdict(2) == "TLE"
        assert "disqualified you, so you have no rank" in words(ann.get("/scoreboard"))
        assert "WHY-void" in ann.get("/submissions/1").text
        told = ann.api("/teams/ann")["rulings"]
        assert [one["action"] for one in told] == ["void", "override", "disqualify"]
        assert "admin" not in told[0] and "by admin" not in words(ann.get("/"))
        rivals = str(bo.feed()) + bo.get("/").text + bo.get("/scoreboard").text
        assert not re.search("void|isqualif", rivals)
        assert marks(admin)["ann"]["score"] == ""
        assert "disqualified by the jury: WHY-disqualify" in marks(admin)["ann"]["notes"]

        rule(admin, "reinstate", "ann")
        rule(admin, "withdraw", "2")
        rule(admin, "withdraw", "3")
        rule(admin, "restore", "1")
        assert (board(bo), first_solvers(server)) == (untouched, ["ann"])
        log = words(admin.get("/admin/rulings"))
        assert log.count("WHY-") == 8 and "Overrode #2 ( ann , A. t) from AC to TLE" in log
        rule(admin, "disqualify", "ann")
        assert first_solvers(server) == ["bo"]


def test_a_ruling_on_frozen_work_shows_a_rival_nothing_until_the_thaw(ws, logins):
    write_set(ws, 3600, "duration: 2h\nfreeze: 90m\nscoring: icpc\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        ann.verdict(ann.submit(ADD)), ann.verdict(ann.submit(SIX))

        def shown():
            return bo.feed(), bo.api("/scoreboard"), bo.get("/scoreboard").text

        before, earlier = shown(), server.contest.view(server.contest.ledger.accounts["bo"])
        rule(admin, "void", "1")
        rule(admin, "override", "2", verdict="AC")
        assert shown() == before
        assert ann.verdict(2) == "AC" and board(admin)[0] == ("ann", 1, 60)
        server.clock.set(server.timetable.end)
        admin.form("/admin/thaw")
        assert board(bo)[0] == ("ann", 1, 60)
        events = feed._changes(earlier, server.contest.view(earlier.viewer), {})
        live = [(kind, id, bool(data)) for kind, id, data in events if id]
        assert live == [("submissions", "1", False), ("judgements", "j2", True)]


def test_the_feed_deletes_a_judgement_before_its_submission(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        ann.verdict(ann.submit(ADD))

        def events(action, subject, **fields):
            old = server.contest.view(rival := server.contest.ledger.accounts["bo"])
            rule(admin, action, subject, **fields)
            changes = feed._changes(old, server.contest.view(rival), {})
            return [f"{'+' if data else '-'}{kind} {id}" for kind, id, data in changes]

        assert events("override", "1", verdict="WA") == ["-judgements 1", "+judgements j1"]
        assert events("void", "1") == ["-judgements j1", "-submissions 1"]
        assert events("restore", "1") == ["+submissions 1", "+judgements j1"]
        assert events("disqualify", "ann") == ["+teams ann"]


def test_a_double_click_rules_once_and_a_stale_form_not_at_all(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        ann.verdict(ann.submit(SIX))
        old = seen(admin, "1")
        rule(admin, "void", "1", seen=old)
        rule(admin, "void", "1", seen=old)
        assert len(server.contest.ledger.rulings) == 1
        rule(admin, "restore", "1")
        stale = offer(admin, "void", "1", seen=old, reason="<b>mine</b>")
        assert "Nothing was done" in stale.text and 'value="&lt;b&gt;mine' in stale.text
        for action, fields, message in (
            ("void", {"reason": " "}, "Give a reason"),
            ("withdraw", {}, "is not overridden"),
            ("disqualify", {}, "must be one of void"),
            ("override", {"verdict": "JE"}, "Choose one of the verdicts"),
            ("override", {"verdict": "AC", "score": "1"}, "has no points"),
        ):
            reply = offer(admin, action, "1", **fields)
            assert reply.status_code == 400 and message in reply.text
        assert len(server.contest.ledger.rulings) == 2
        first = rejudge(admin, problem="t", last="0")
        assert rejudge(admin, problem="t", last="0") == first
        assert rejudge(admin, problem="t", last="1") != first


def test_a_ruling_on_work_in_the_queue_holds_when_it_is_judged(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        gate, judges = threading.Event(), server.contest._judges
        judge = judges.judge
        with mock.patch.object(judges, "judge", lambda *a, **k: gate.wait(60) and judge(*a, **k)):
            try:
                ann.submit(ADD), ann.submit(SIX)
                rule(admin, "void", "1")
                rule(admin, "override", "2", verdict="AC")
                assert board(ann)[0] == ("ann", 1, 1) and marks(admin)["ann"]["score"] == "1"
                assert "has set the verdict to AC" in words(ann.get("/submissions/2"))
            finally:
                gate.set()
            wait_until(lambda: "0 in the queue" in admin.get("/admin").text)
        assert board(ann)[0] == ("ann", 1, 1)
        assert "the judge's verdict has changed from none to WA" in words(admin.get("/admin"))
        assert len(server.contest.store.history.rows("SELECT * FROM results")) == 2
        rule(admin, "override", "2", verdict="AC")
        assert "has changed from" not in admin.get("/admin").text


def test_an_overridden_score_reaches_the_marks_the_sheet_and_the_feedback(ws):
    ws.spec("time_limit: 10\npoints: 10\n")
    ws.case("sample")
    write_set(ws, rules="duration: 2h\nlate: {per_day: 10%}\n")
    with serving(ws, "cup", passwords=make_accounts(ws, "ann", "bo", "cy")) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        server.clock.set(server.timetable.end)
        ann.verdict(ann.submit(SIX)), bo.verdict(bo.submit(ADD))
        for score in ("11", "-1", "nan", "7,5"):
            assert "from 0 to 10" in offer(admin, "override", "1", verdict="WA", score=score).text
        assert "CE earns nothing" in offer(admin, "override", "1", verdict="CE", score="1").text
        rule(admin, "override", "1", verdict="WA", score="5")
        rule(admin, "void", "2")
        rule(admin, "disqualify", "cy")
        assert "#2 bo · A void AC 10 AC 10" in words(admin.get(rejudge(admin, problem="t")))
        assert board(bo)[0][:2] == ("ann", 4.5) and bo.api("/judgements")[0]["score"] == 4.5
        scores = {name: row["score"] for name, row in marks(admin).items()}
        assert scores == {"ann": "4.5", "bo": "0", "cy": ""}
        pages = zipfile.ZipFile(io.BytesIO(admin.get("/admin/feedback.zip").content))
        assert b"WHY-override" in pages.read("ann.html") and b"WHY-void" in pages.read("bo.html")
        assert b"WHY-void" not in pages.read("ann.html")
        said = admin.form("/admin/sheet", files={"sheet": ("s.csv", "name,mark\nann,\nbo,\ncy,\n")})
        assert "cy: disqualified" in said.text
        filled = re.search('name="digest" value="(.*?)"', said.text)[1]
        sheet = admin.form("/admin/sheet/download", digest=filled).text
        assert [row[1] for row in csv.reader(io.StringIO(sheet))][1:] == ["4.50", "0.00", ""]

        ws.spec("time_limit: 10\npoints: 4\n")
        assert "so it needs a new override" in marks(admin)["ann"]["notes"]
        assert "the problem's points have changed" in words(admin.get("/admin"))
        said = admin.form("/admin/sheet", files={"sheet": ("s.csv", "name,mark\nann,\n")})
        assert "ann: submission 1: the problem's points have changed" in words(said)


def test_a_rejudge_lists_what_changed_and_goes_on_after_a_restart(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        for team, source in ((ann, ADD), (bo, SIX), (ann, SIX), (bo, "print(7)")):
            team.verdict(team.submit(source))
        rule(admin, "override", "3", verdict="RE")
        ws.case("sample", "2 3\n", "6\n")
        server.contest.queue.close()
        page = admin.form("/admin/rejudge", problem="t").headers["location"]
        assert "0 of 4, and 0 changed so far" in words(admin.get(page))
    with serving(ws, "cup", passwords=logins, clock=server.clock) as server:
        ann, admin = server.client("ann"), server.client("admin")
        wait_until(lambda: "Done" in admin.get(page).text)
        said = words(admin.get(page))
        assert "3 of 4 submissions changed" in said
        assert "#1 ann · A AC WA #2 bo · A WA AC #3 ann · A the jury's RE holds WA AC" in said
        assert "2 → 1 bo 0 → 1 0 → 1 1 → 2 ann 1 → 0 1 → 0" in said
        assert "#3 , the judge's verdict has changed from WA to AC" in said
        assert "Unchanged # Team Old New #4 bo · A WA WA" in said
        ann.verdict(ann.submit(SIX))
        assert words(admin.get(page)) == said


@needs(CHROMIUM)
def test_the_jury_rules_by_keyboard_and_a_teams_open_page_says_so(ws, logins, visit):
    with serving(ws, "cup", passwords=logins) as server:
        team, admin = log_in(visit(), server, "ann"), log_in(visit(), server, "admin")
        admin.goto(f"{server.url}/admin/teams")
        admin.get_by_role("link", name="Disqualify ann").press("Enter")
        admin.get_by_label("Reason").focus()
        admin.keyboard.type("<i>copied</i>\n")
        expect(admin.get_by_role("button", name="Reinstate")).to_be_visible()
        expect(admin.get_by_label("Reason")).to_have_value("")
        team.evaluate("hurry()")
        expect(team.locator("#standing")).to_contain_text("Reason: <i>copied</i>")
