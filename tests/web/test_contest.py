"""A contest over its API: what is kept, in what order it is judged, and what is refused."""

import csv
import io
import json
import socket
import tarfile
import zipfile

import pytest
from programs import ADD, burn, nap, needs, wait_until
from serving import API, ManualClock, iso, serving, serving_process, write_set

from judge.errors import UsageError
from judge.formats import sets
from judge.report.export import zipped

pytestmark = pytest.mark.usefixtures("full_sandbox")
WRONG = "print(0)\n"


def standing(client, team):
    (row,) = (row for row in client.api("/scoreboard")["rows"] if row["team_id"] == team)
    return row["score"], row["problems"][0]


def test_after_a_kill_each_submission_is_judged_once(ws, logins):
    with serving_process(ws, "cup", "-j1", passwords=logins) as server:
        ann = server.client("ann")
        assert ann.verdict(ann.submit(WRONG)) == "WA"
        assert "another `judge serve` has cup" in ws.refused("serve", "cup", "--port", "0")
        sent = ["1", ann.submit(nap(0.5) + WRONG), ann.submit(WRONG), ann.submit(ADD)]
        server.process.kill()
    with serving(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        assert list(map(ann.verdict, sent)) == ["WA", "WA", "WA", "AC"]
        score, cell = standing(ann, "ann")
        assert (cell["num_judged"], score["total_time"] - cell["time"]) == (4, 60)
    assert len(ws.json("history")["results"]) == 4
    assert "Admin page" in ws.refused("rejudge", "t")


def test_stopping_leaves_a_running_submission_in_the_queue(ws, logins):
    with serving_process(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        number = ann.submit(nap(1) + ADD)
        wait_until(lambda: "Judging" in ann.get(f"/submissions/{number}").text)
    with serving(ws, "cup", passwords=logins) as server:
        assert server.client("admin").verdict(number) == "AC"


def test_a_flood_is_cut_off_and_keeps_no_other_team_waiting(ws, logins):
    with serving(ws, "cup", "-j1", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        replies = [ann.offer(burn(0.7) + WRONG) for _ in range(14)]
        assert [reply.status_code for reply in replies] == [201] * 10 + [429] * 4
        assert replies[-1].headers["retry-after"] == "6"
        server.clock.advance(7)
        assert [ann.offer(WRONG).status_code for _ in range(2)] == [201, 429]
        assert bo.verdict(bo.submit(ADD)) == "AC"
        assert len(admin.api("/judgements")) < 8


def test_a_judging_error_is_the_jurys_and_costs_nothing(ws, logins):
    ws.spec("checker: {program: check.py, protocol: testlib}\n")
    ws.write("problems/check.py", "raise SystemExit('THE-CAUSE' and 77)")
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        assert admin.verdict(ann.submit(ADD)) == "JE"
        assert ann.api("/judgements") == []
        assert "costs you nothing" in ann.get("/submissions/1").text
        assert standing(ann, "ann")[1] == {
            "problem_id": "t",
            "num_judged": 0,
            "num_pending": 1,
            "solved": False,
        }
        assert "judging failed" in admin.get("/admin/marks.csv").text
        ws.write("problems/check.py", "")
        assert "Rejudge 1 submission" in admin.get("/admin").text
        admin.form("/admin/rejudge")
        assert ann.verdict(1) == "AC"
        assert standing(ann, "ann")[1]["num_judged"] == 1


def test_a_slip_in_the_files_turns_no_team_away(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        ws.spec("time_limt: 1\n")
        ws.write("sets/cup.yaml", "problems: [gone]")
        assert ann.get("/problems/t").status_code == 200
        assert admin.verdict(ann.submit(ADD)) == "JE"
        wait_until(lambda: "there is no problem gone" in admin.get("/admin").text)
        assert "time_limt" in admin.get("/admin").text


def test_the_feed_follows_a_freeze_a_rejudge_and_the_thaw(ws, logins):
    write_set(ws, rules="duration: 1h\nfreeze: 30m\nscoring: icpc\n")
    with serving(ws, "cup", passwords=logins) as server:
        bo, admin = server.client("bo"), server.client("admin")
        start = server.timetable.start
        server.clock.set(start + 7200)
        for second, source in ((200, WRONG), (3200, ADD), (4200, ADD)):
            admin.verdict(admin.submit(source, team_id="ann", time=iso(start + second)))
        assert standing(bo, "ann")[1] == {
            "problem_id": "t",
            "num_judged": 1,
            "num_pending": 1,
            "solved": False,
        }
        assert standing(admin, "ann")[0] == {"num_solved": 1, "total_time": 73, "time": 53}
        with bo.stream("GET", f"{API}/event-feed") as feed:
            events = (json.loads(line) for line in feed.iter_lines() if line)

            def judgements_until(condition):
                found = []
                for event in events:
                    if event["type"] == "judgements":
                        found.append(
                            (event["id"], event["data"] and event["data"]["judgement_type_id"])
                        )
                    if condition(event):
                        break
                return found

            assert judgements_until(lambda event: event["type"] == "state") == [("1", "WA")]
            admin.form("/admin/rejudge", submission="1")
            assert judgements_until(lambda event: event["id"] == "4") == [("1", None), ("4", "WA")]
            thawed = admin.patch(API, json={"id": "cup", "scoreboard_thaw_time": iso(start + 7199)})
            assert thawed.json()["scoreboard_thaw_time"]
            assert judgements_until(lambda event: (event["data"] or {}).get("thawed")) == [
                ("2", "AC"),
                ("3", "AC"),
            ]
        assert standing(bo, "ann") == standing(admin, "ann")
        assert bo.api("/state")["finalized"]


def test_a_homework_keeps_the_best_score_before_its_deadline(ws, logins):
    ws.spec("points: 10\n")
    ws.case("more", "1 1\n", "2\n")
    write_set(ws, rules="duration: 1h\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        server.clock.set(server.timetable.start + 2200)
        for source in ("print(5)", WRONG):
            ann.verdict(ann.submit(source))
        server.clock.set(server.timetable.end)
        assert ann.verdict(ann.submit(ADD)) == "AC"
        assert "does not count" in ann.get("/submissions/3").text
        assert standing(ann, "ann")[0] == {"score": 5, "time": 36}
        # The ICPC's resolver counts a score only if its type is `solved`.
        solved = {kind["id"]: kind["solved"] for kind in ann.api("/judgement-types")}
        events = (event["data"] for event in ann.feed() if event["type"] == "judgements")
        counted = [(solved[one["judgement_type_id"]], one["score"]) for one in events]
        assert counted == [(True, 5), (False, 0), (True, 10)]
        assert "Wrong answer" in ann.get("/submissions/1").text
        rows = csv.DictReader(
            io.StringIO(admin.get("/admin/marks.csv").content.decode("utf-8-sig"))
        )
        assert [(row["student"], row["score"], row["notes"], row["missing"]) for row in rows] == [
            ("ann", "5", "1 submission outside the time, not counted", ""),
            ("bo", "0", "", "t"),
        ]
        sources = zipfile.ZipFile(io.BytesIO(admin.get("/admin/sources.zip").content))
        assert {name: sources.read(name) for name in sources.namelist()} == {
            "t/ann/a.py": b"print(5)"
        }
        assert (
            "ann.html"
            in zipfile.ZipFile(io.BytesIO(admin.get("/admin/feedback.zip").content)).namelist()
        )


@needs("gcc")
def test_a_solution_of_several_files_and_domjudges_form(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        files = {"go.py": b"import lib", "lib.py": ADD.encode(), "other.py": WRONG.encode()}
        assert ann.verdict(ann.submit(files, entry_point="go.py")) == "AC"
        assert ann.verdict(ann.submit(files)) == "CE"
        assert ann.verdict(ann.submit("raise SystemExit(1)")) == "RTE"
        stolen = f'#include "{ws.path}/cases/t/sample.ans"\n'
        code = [("code[]", ("a.c", f"int main() {{ return\n{stolen}; }}"))]
        sent = ann.post(f"{API}/submissions", data={"problem": "t", "language": "c"}, files=code)
        assert (sent.headers["location"], ann.verdict(4)) == (f"{API}/submissions/4", "CE")
        zip = [("files", ("work.zip", zipped({"work/a.py": b"\xef\xbb\xbf" + ADD.encode()})))]
        assert ann.form("/problems/t/submit", files=zip, language="c").status_code == 303
        assert ann.verdict(5) == "AC"


def test_what_cannot_be_judged_is_refused_at_once_and_costs_no_try(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        for status, cause, reply in (
            (400, "no problem x", ann.offer(ADD, problem_id="x")),
            (400, "unknown language", ann.offer(ADD, language_id="cobol")),
            (400, "must be a string", ann.offer(ADD, language_id=3)),
            (400, "server's to set", ann.offer(ADD, time=iso(server.clock.now() - 30))),
            (403, "your own", ann.offer(ADD, team_id="bo")),
            (400, "points outside", ann.offer({"../a.py": b"1"})),
            (400, 'too much"', ann.offer({"a.py": bytes(50 << 20)})),
            (400, "too much", ann.offer({f"{n}.py": b"" for n in range(200)})),
            (400, "folders deep", ann.offer({"a/" * 990 + "a.py": b"1"})),
            (400, "folders deep", ann.offer({f"{'a' * 200}/" * 30 + "a.py": b"1"})),
            (400, "no code", ann.offer({})),
            (400, "no code", ann.offer(" \n")),
            (400, "one JSON object", ann.post(f"{API}/submissions", content="[" * 9999)),
            (400, "one zip", ann.post(f"{API}/submissions", json={"files": [{"data": 1}]})),
            (
                400,
                "language is known",
                ann.form("/problems/t/submit", files={"files": ("a.pdf", "x")}),
            ),
            (400, "512 KiB", ann.form("/problems/t/submit", code="x" * 600_000, language="python")),
            (400, "4,000", ann.post(f"{API}/clarifications", json={"text": "?" * 5000})),
            (
                400,
                "cannot write to",
                ann.post(f"{API}/clarifications", json={"text": "hi", "to_team_id": "bo"}),
            ),
            (400, "no tokens", ann.get(f"{API}/event-feed?since_token=1")),
            (404, "only contest", ann.get("/api/contests/other/state")),
        ):
            assert (reply.status_code, cause in reply.text) == (status, True), reply.text[-300:]
        with socket.create_connection(("127.0.0.1", ann.base_url.port), timeout=60) as raw:
            raw.sendall(b"POST /login HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999\r\n\r\n")
            assert b" 413 " in raw.recv(100)
        assert ann.api("/submissions") == []
        assert ann.offer(ADD).status_code == 201


def test_a_set_with_no_start_begins_when_it_is_served(ws, logins):
    ws.write("sets/cup.yaml", "problems: [t]\n")
    starts, clock = [], ManualClock()
    for _ in range(2):
        clock.advance(3600)
        with serving(ws, "cup", passwords=logins, clock=clock) as server:
            ann = server.client("ann")
            ann.verdict(ann.submit(ADD))
            starts.append(ann.api()["start_time"])
            assert standing(ann, "ann")[0]["score"] == 1
    assert starts[0] == starts[1]


def test_a_contest_needs_cases_and_the_full_sandbox(ws):
    write_set(ws)
    assert "no cases" in ws.refused("serve", "cup", "--port", "0")
    ws.case()
    assert "sandbox is partial" in ws.refused(
        "serve", "cup", "--port", "0", env={"JUDGE_LANDLOCK": "0"}
    )


def test_a_cluster_judges(ws, logins):
    pytest.importorskip("distributed")
    with serving_process(ws, "cup", "-j1", "--cluster", "local", passwords=logins) as server:
        ann, bo = server.client("ann"), server.client("bo")
        assert list(map(ann.verdict, [ann.submit(WRONG), bo.submit(ADD)])) == ["WA", "AC"]
        ws.case("sample", "0 0\n", "0\n")
        assert ann.verdict(ann.submit(WRONG)) == "AC"
        sent = ann.form("/problems/t/run", code=ADD, language="python", samples="1")
        wait_until(lambda: "passes 1 of 1" in ann.get(sent.headers["location"]).text)
    assert ws.json("history", "--show", "1")["worker"]


def test_putting_the_end_off_lifts_no_freeze_and_is_not_lost_to_a_slip(ws, logins):
    start = "problems: [t]\nstart: 2027-01-10 18:00Z\nscoring: icpc\nfreeze: 30m\n"
    ws.write("sets/cup.yaml", f"{start}duration: 1h")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        server.clock.set(server.timetable.start + 3000)
        ann.verdict(ann.submit(ADD))
        ws.spec("time_limt: 1\n")
        ws.write("sets/cup.yaml", f"{start}duration: 3h")
        wait_until(lambda: "the set stays as it was" in admin.get("/admin").text)
        ws.spec("")
        wait_until(lambda: bo.api()["duration"] == "3:00:00.000")
        assert bo.api("/judgements") == []
        ws.write("problems/empty.yaml", "")
        write_set(ws, problems="t, empty")
        wait_until(lambda: "no cases" in admin.get("/admin").text)


def test_a_rejudge_that_fails_leaves_the_verdict(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        ann.verdict(ann.submit(ADD))
        ws.spec("time_limt: 1\n")
        admin.form("/admin/rejudge", problem="t")
        wait_until(lambda: "time_limt" in admin.get("/submissions/1").text)
        assert "Rejudge 1 submission" in admin.get("/admin").text
        assert standing(ann, "ann")[0]["num_solved"] == 1
        assert "time_limt" not in ann.get("/submissions/1").text


def test_an_emptied_answer_is_never_saved_as_it_is(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        reply = server.client("admin").form("/problems/t/cases/sample", input="1 1", answer="")
        assert (reply.status_code, "give the answer" in reply.text) == (400, True)
    assert (ws.path / "cases/t/sample.ans").read_text() == "5\n"


def test_a_file_name_that_is_not_utf_8(ws, logins):
    with tarfile.open(ws.path / "work.tar", "w", format=tarfile.GNU_FORMAT) as archive:
        archive.add(ws.write("a.py", ADD), "caf\udce9.py")
    with serving(ws, "cup", passwords=logins) as server:
        ann, tar = server.client("ann"), (ws.path / "work.tar").read_bytes()
        sent = ann.form("/problems/t/submit", files={"files": ("work.tar", tar)})
        assert (ann.verdict(1), ann.get(sent.headers["location"]).status_code) == ("AC", 200)


def test_a_reply_to_an_announcement_can_be_answered(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        admin.form("/clarifications", text="Hello")
        assert [ann.form("/clarifications", text=" ").status_code for _ in range(12)] == [400] * 12
        ann.form("/clarifications", text="Why?", reply="1")
        assert 'name="reply" value="2"' in admin.get("/clarifications").text
        refused = admin.form("/clarifications", text="PRIVATE" * 999, reply="2", to="ann")
        answer, _, announcement = refused.text.partition("Write to the teams")
        assert refused.status_code == 400 and "PRIVATE" in answer
        assert announcement and "PRIVATE" not in announcement


def test_numbers_of_any_length_are_refused_or_find_nothing(ws, logins):
    with serving(ws, "cup", passwords=logins) as server:
        admin = server.client("admin")
        admin.submit(ADD, team_id="ann")
        for huge in ("9" * 19, "9" * 5000, "٩" * 20, "1e999"):
            as_time = f"{huge}-01-01T00:00:00Z"
            for status, reply in (
                (404, admin.get(f"/submissions/{huge}")),
                (404, admin.get(f"/problems/t?submission={huge}")),
                (404, admin.get(f"{API}/submissions/{huge}/files")),
                (404, admin.get(f"{API}/judgements/{huge}")),
                (200, admin.get(f"/submissions?page={huge}")),
                (404, admin.form("/admin/rejudge", submission=huge)),
                (400, admin.post(f"{API}/clarifications", json={"text": "a", "reply_to_id": huge})),
                (400, admin.post(f"{API}/clarifications", content=f'{{"text": {huge}}}')),
                (400, admin.offer(ADD, team_id="ann", time=as_time)),
                (400, admin.patch(API, json={"id": "cup", "scoreboard_thaw_time": as_time})),
            ):
                assert reply.status_code == status, str(reply.url)[:80]
        for time in ("9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00", "9999-12-31T23:59:59"):
            assert admin.offer(ADD, team_id="ann", time=time).status_code == 400
            thaw = {"id": "cup", "scoreboard_thaw_time": time}
            assert admin.patch(API, json=thaw).status_code == 400
        ann = server.client("ann")
        ann.form("/clarifications", text="Why?")
        (bookmark,) = ann.get("/clarifications").cookies
        ann.cookies.delete(bookmark)
        ann.cookies[bookmark] = "9" * 5000
        assert ann.get("/").status_code == 200
        assert ann.get(
            "/static/judge.js", headers={"Range": f"bytes={'9' * 5000}-"}
        ).is_client_error


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("start: 9999-12-31 20:00 +00:00\nduration: 5h", "year"),
        ("start: 9995-01-01 00:00\nduration: 3000d\nfreeze: 1h", "year"),
        ("start: 9999-12-31 23:00 -12:00", "start|time"),
        ("start: 0001-01-01 12:00 +00:00", "start|time"),
        (f"duration: '{'9' * 5000}:00'", "too large"),
        (f"duration: 1h\nfreeze: {'9' * 5000}d", "too large"),
        (f"penalty: {'9' * 5000}", "too large"),
    ],
    ids=range(7),
)
def test_times_beyond_the_calendar_are_refused(ws, rules, cause):
    ws.case()
    with pytest.raises(UsageError, match=cause):
        sets.read(ws.write("sets/cup.yaml", f"problems: [t]\n{rules}\n"))


@pytest.mark.parametrize("start", ["9999-12-29 22:00 +00:00", "0001-01-03 00:00 +00:00"])
def test_a_contest_at_either_end_of_the_calendar_is_served(ws, logins, start):
    ws.write("sets/cup.yaml", f"problems: [t]\nstart: {start}\nduration: 2h\nfreeze: 2h\n")
    with serving_process(ws, "cup", passwords=logins, env={"TZ": "EAST-14"}) as server:
        admin = server.client("admin")
        admin.verdict(admin.submit(ADD, team_id="ann"))
        for path in ("/admin", "/scoreboard", "/submissions/1", f"{API}/scoreboard"):
            assert admin.get(path).status_code == 200
        assert admin.feed()[0]["data"]["start_time"].startswith(start[:10])


def test_submissions_to_a_problem_that_leaves_the_set_are_pointed_out(ws, logins, caplog):
    ws.files({"problems/u.yaml": "", "cases/u/1.in": "1\n", "cases/u/1.ans": "1\n"})
    with serving(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        ann.verdict(ann.submit(ADD))
        write_set(ws, problems="u")
        wait_until(lambda: "called t, so it leaves out 1 submission" in caplog.text)
