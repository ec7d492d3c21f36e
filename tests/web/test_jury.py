"""The jury's tools: the teams, messages, the standings' download, and mistyped times."""

import csv
import io
import re

import pytest
from programs import ADD
from serving import API, iso, make_accounts, serving, write_set

pytestmark = pytest.mark.usefixtures("full_sandbox")
TIMES = "scoring: icpc\nfreeze: 30m\n"
PASSWORD = r"<code>(\w{4}-\w{4}-\w{4})</code>"


def test_a_password_is_shown_once_and_a_reset_ends_the_old_logins(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        assert ann.api("/account")["username"] == "ann"
        taps = [admin.form("/admin/teams/reset", team="ann", token="1") for _ in range(2)]
        (link,) = {tap.headers["location"] for tap in taps}
        assert (ann.get("/").status_code, ann.get(API).status_code) == (303, 401)
        assert not re.search(PASSWORD, admin.get("/admin/teams").text)  # as another tab polls
        (password,) = re.findall(PASSWORD, admin.get(link).text)
        again = admin.get(link).text
        assert password not in again and "It still holds" in again
        assert ann.get(API, auth=("ann", password)).status_code == 200
        assert admin.form("/admin/teams/reset", team="admin").status_code == 400

        refused = admin.form("/admin/teams", names="<b>Cy</b>\r\n BO ")
        assert refused.status_code == 400 and "an account for bo already" in refused.text
        assert "&lt;b&gt;Cy&lt;/b&gt;\n BO " in refused.text and len(admin.api("/teams")) == 2
        added = admin.form("/admin/teams", names="<b>Cy</b>\r\n\r\n")
        page = admin.get(added.headers["location"]).text
        assert "<b>Cy" not in page
        assert ann.get(API, auth=("<b>Cy</b>", re.search(PASSWORD, page)[1])).status_code == 200


def test_the_jury_writes_to_one_team_and_quotes_a_question_without_its_asker(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        admin.form("/clarifications", to="ann", text="Your printer is mended")
        ann.form("/clarifications", text="Is n planned\r\nto be 0?")
        ann.form("/clarifications", text="Why? Thanks, ANN.")
        admin.form("/clarifications", reply="2", quote="1", text="No.")
        signed = admin.form("/clarifications", reply="3", quote="1", text="Because of this")
        assert signed.status_code == 400 and "name, ann" in signed.text
        assert ">Because of this</textarea>" in signed.text
        quoting = {"text": "Yes.", "reply_to_id": "2", "quote": True}
        assert admin.post(f"{API}/clarifications", json=quoting).status_code == 201
        assert ann.post(f"{API}/clarifications", json=quoting).status_code == 400
        assert bo.post(f"{API}/clarifications", json=quoting).status_code == 400
        seen = [(c["text"], c["from_team_id"], c["reply_to_id"]) for c in bo.api("/clarifications")]
        question = "> Is n planned\n> to be 0?\n\n"
        assert seen == [(f"{question}No.", None, None), (f"{question}Yes.", None, None)]
        assert not re.search(r"\bann\b|printer", bo.get("/clarifications").text)
        assert ann.api("/clarifications/1")["to_team_id"] == "ann"


def table(reply):
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_standings_to_publish_hold_no_frozen_result_and_names_stay_text(ws, logins):
    name = "=1+<script>"
    logins |= make_accounts(ws, name)
    write_set(ws, 3600, f"{TIMES}duration: 80m\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        ann.verdict(ann.submit(ADD))

        def anns(query=""):
            rows = table(admin.get(f"/admin/standings.csv{query}"))
            assert {row["team"] for row in rows} == {"ann", "bo", f"'{name}"}
            (row,) = (row for row in rows if row["team"] == "ann")
            return row["solved"], row["minute A"], row["pending A"], row["status"]

        assert anns() == ("0", "", "1", "frozen")
        assert anns("?for=jury") == ("1", "60", "0", "provisional, jury only")
        page, own = admin.get("/admin/standings.html"), admin.get("/admin/standings.html?for=jury")
        assert "Frozen standings" in page.text and 'class="solved"' not in page.text
        assert not re.search("<script|<link|href=|src=", page.text) and "=1+&lt;script" in page.text
        assert "do not publish" in own.text and "jury-only" in own.headers["content-disposition"]
        server.clock.set(server.timetable.end)
        assert anns()[-1] == "frozen"
        admin.form("/admin/thaw")
        assert anns() == ("1", "60", "0", "final")
        save(ws, server, "scoreboard: hidden\n")
        assert admin.get("/admin/standings.html").status_code == 400


def save(ws, server, rules, start=None):
    ws.write(
        "sets/cup.yaml", f"problems: [t]\nstart: {iso(start or server.timetable.start)}\n{rules}"
    )
    server.contest.follow_set()
    server.contest.follow_set()


def test_a_freeze_from_a_mistyped_duration_is_explained_and_can_be_undone(ws, logins):
    write_set(ws, 2400, f"{TIMES}duration: 2h\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        ann.verdict(ann.submit(ADD))
        save(ws, server, f"{TIMES}duration: 1h\n")
        assert "froze the scoreboard at once" in admin.get("/admin").text
        assert admin.form("/admin/unfreeze").status_code == 400
        save(ws, server, f"{TIMES}duration: 2h\n")
        page = admin.get("/admin").text
        assert "earlier times began that freeze" in page and "mend the set" not in page
        start = server.timetable.start
        save(ws, server, f"{TIMES}duration: 2h\n", start + 86400)  # another slip lifts no freeze
        assert "leaves out 1 submission" in admin.get("/admin").text
        save(ws, server, f"{TIMES}duration: 2h\n", start)
        assert "problems were open to the teams" in admin.get("/admin").text
        assert bo.api("/judgements") == []
        assert admin.form("/admin/unfreeze").status_code == 303
        server.contest.follow_set()
        assert len(bo.api("/judgements")) == 1 and "froze" not in admin.get("/admin").text
        server.clock.set(start + 5400)
        assert bo.api("/state")["frozen"]


def test_an_end_a_thaw_and_a_reveal_that_were_taken_back_outlast_a_restart(ws, logins):
    rules = f"{TIMES}reveal: true\n"
    write_set(ws, 4000, f"{rules}duration: 2h\n")
    with serving(ws, "cup", passwords=logins) as server:
        admin = server.client("admin")
        assert "at once" not in admin.get("/admin").text
        save(ws, server, f"{rules}duration: 1h\n")
        assert "ended the contest and showed the secret cases at once" in admin.get("/admin").text
        admin.form("/admin/thaw")
        server.contest.follow_set()
        assert "thawed the scoreboard at once" not in admin.get("/admin").text
        server.clock.advance(120)
        save(ws, server, f"{rules}duration: 2h\n")
    with serving(ws, "cup", passwords=logins, clock=server.clock) as server:
        admin = server.client("admin")
        said = ("stood as ended", "was thawed", "have been shown already")
        assert all(text in admin.get("/admin").text for text in said)
        admin.form("/admin/dismiss")
        server.contest.follow_set()
        page = admin.get("/admin").text
        assert not any(text in page for text in said) and "/admin/unfreeze" in page


def test_feedback_shows_each_groups_score(ws):
    ws.spec("groups:\n  small: {points: 30}\n  large: {points: 70, requires: small}\n")
    ws.case("small/1"), ws.case("large/1")
    ws.files({"ann/t.py": ADD, "bo/t.py": "print(0)"}, "class")
    ws.json("grade", "t", "class", "--feedback", "pages")
    ann, bo = ((ws.path / f"pages/{name}.html").read_text() for name in ("ann", "bo"))
    assert "<td>30/30</td>" in ann and "<td>70/70</td>" in ann
    assert "<td>0/30</td>" in bo and "<td>requires small</td>" in bo


def test_a_clarification_that_is_sent_twice_is_stored_once(ws, logins):
    def tokens(client):
        return re.findall(r'name="token" value="([\w-]+)"', client.get("/clarifications").text)

    def send(client, token, text="Why?", **fields):
        assert client.form("/clarifications", token=token, text=text, **fields).is_redirect
        return len(server.contest.ledger.clarifications)

    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        (token,) = tokens(ann)
        assert {send(ann, token) for _ in range(12)} == {1}  # past the rate limit
        assert [send(ann, token, "How?"), send(ann, *tokens(ann)), send(bo, token)] == [2, 3, 4]
        assert [send(bo, ""), send(bo, "")] == [5, 6]
        answer = tokens(admin)[0]
        assert tokens(admin)[0] == answer  # or else each update of the page would swap the form
        assert [send(admin, answer, reply="6", to=to) for to in ("bo", "bo", "")] == [7, 7, 8]
        assert send(admin, tokens(admin)[0], reply="6", to="bo") == 9
        server.clock.advance(600)
    with serving(ws, "cup", passwords=logins, clock=server.clock) as server:
        assert send(server.client("ann"), token) == 9


def test_a_refused_answer_leaves_the_form_for_all_teams_alone(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        server.client("ann").form("/clarifications", text="Why? From ann", problem="t")
        answer = {"text": "Because.", "reply": "1", "problem": "t", "quote": "1"}
        page = server.client("admin").form("/clarifications", **answer).text
        threads, form = page.split("Write to the teams")
        assert "holds its asker" in threads and "Because." in threads
        assert not re.search("holds its asker|Because|selected", form)
