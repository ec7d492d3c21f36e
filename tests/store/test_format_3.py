"""A term as the last release of format 3 stored it: two graded sets, and one that was served.

In `hw`, Ann Lée was graded twice, and everyone was rejudged after a case of `echo` was mended.
"""

import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from programs import wait_until
from serving import serving

from judge.store import database

pytestmark = pytest.mark.usefixtures("full_sandbox")
MARKS = {  # as that release's own `rejudge` gives them
    "hw": [("Ann Lée", "11", 7, False), ("Bo Li (12)", "12", 7, False), ("Bo Li (13)", "13", 0, False)],
    "quiz": [("leeann", "21", 5, False), ("libo", "22", 0, True)],
}  # fmt: skip
# Migrates a store, and waits before a statement. A cache of one page makes SQLite write early.
PAUSED = """
import pathlib, sqlite3, sys
from judge.store import database
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.execute("PRAGMA cache_size = 1")
def pause(statement):
    if statement.startswith(sys.argv[2]):
        print("waiting", flush=True)
        sys.stdin.read()
connection.set_trace_callback(pause)
sqlite3.connect = lambda *_, **__: connection
database.connect(pathlib.Path(sys.argv[1]), writing=True)
"""


@pytest.fixture
def term(ws):
    ws.spec("points: 6")
    ws.case("1"), ws.case("2", "1 1\n", "2\n")
    ws.files({"problems/echo.yaml": "points: 4", "problems/twice.yaml": "points: 5"})
    ws.files({"echo/1.in": "hi\n", "echo/1.ans": "hi\n"}, "cases")
    ws.files({"twice/1.in": "4\n", "twice/1.ans": "8\n"}, "cases")
    for name, problems in {"hw": "t, echo", "quiz": "twice", "cup": "t"}.items():
        ws.write(f"sets/{name}.yaml", f"problems: [{problems}]")
    restore(ws, "history-format-3.sql")
    return ws


def restore(ws, dump):
    database.location(ws.path).parent.mkdir()
    with opened(ws) as store:
        store.executescript(Path(__file__).with_name(dump).read_text("utf-8"))


def opened(ws):
    return contextlib.closing(sqlite3.connect(database.location(ws.path), isolation_level=None))


def tables(ws):
    with opened(ws) as store:
        assert store.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        store.row_factory = sqlite3.Row
        names = store.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: list(map(dict, store.execute(f"SELECT * FROM {name}"))) for (name,) in names}


def marks(done):
    return [(one["student"], one["id"], one["score"], one["late"]) for one in done["students"]]


def test_it_opens_whole_and_rejudges_to_the_same_marks(term):
    before = tables(term)
    assert len(term.json("history")["results"]) == len(before["results"]) == 20
    after = tables(term)
    for name, rows in before.items():
        assert [{key: row[key] for key in rows[0]} for row in after[name]] == rows
    for name, expected in MARKS.items():
        done = term.json("rejudge", name)
        assert (marks(done), any(one["changed"] for one in done["results"])) == (expected, False)
    with serving(term, "cup", passwords={"admin": "haew-aefg-a7vf"}) as server:
        rows = server.client("admin").api("/scoreboard")["rows"]
        judgements = [one.judgement for one in server.contest.ledger.submissions.values()]
    assert {one.groups[0].score for one in judgements} >= {6, 3}
    assert [(row["team_id"], row["score"]["score"]) for row in rows] == [("ann", 6), ("bo", 3)]


def test_a_judge_that_is_killed_while_it_migrates_loses_nothing(term):
    before = tables(term)
    for statement in ("ALTER", "UPDATE", "DROP", "COMMIT"):
        command = [sys.executable, "-c", PAUSED, database.location(term.path), statement]
        with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:
            assert process.stdout.readline() == "waiting\n"
            process.kill()
        assert tables(term) == before
    assert marks(term.json("rejudge", "hw")) == MARKS["hw"]


def test_its_attempts_count_for_every_set_until_that_starts_anew(term):
    term.write("sets/resit.yaml", "problems: [t]")
    term.files({"m/Bo Li_13_assignsubmission_file/t.py": "print(5)"})
    term.json("grade", "resit", "m")
    done = term.run("rejudge", "resit", "--csv", "/dev/stdout")
    assert "did not record the set of 2 solutions" in done.stderr
    assert ("Ann Lée,11,,3," in done.stdout, "Bo Li (13),13,,3," in done.stdout) == (True, True)
    term.json("grade", "resit", "m", "--fresh")
    assert marks(term.json("rejudge", "resit")) == [("Bo Li", "13", 3, False)]
    assert marks(term.json("rejudge", "hw")) == MARKS["hw"]


def test_its_own_marks_are_the_judges_even_after_a_rejudge_and_a_new_attempt(term):
    head = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
    cells = {"11,Ann Lée": "14.00", "12,Bo Li": "14.00", "13,Bo Li": "5.00"}
    lines = (f"Participant {who},Submitted,{cell},20.00,-\n" for who, cell in cells.items())
    term.write("in.csv", head + "".join(lines))
    term.write("cases/echo/1.ans", "ho\n")
    term.json("rejudge", "hw")
    term.write("mail/Ann Lée/t.py", "print(sum(map(int, input().split())))")
    term.json("grade", "hw", "mail/Ann Lée")
    done = term.json("rejudge", "hw", "--roster", "in.csv", "--marks", "out.csv")
    written = [line.split(",")[3] for line in (term.path / "out.csv").read_text().splitlines()]
    assert (written[1:], done["kept_marks"]) == (["12.00", "6.00", "5.00"], ["Bo Li (13)"])


def test_a_contest_opens_whole_and_takes_ioi_scoring_rulings_and_rejudges(ws):
    def scores():
        return {row["team_id"]: row["score"]["score"] for row in admin.api("/scoreboard")["rows"]}

    ws.spec("groups:\n  small: {points: 30}\n  large: {points: 70}\n")
    ws.case("small/1"), ws.case("large/1", "7777777 1\n", "7777778\n")
    ws.write("sets/cup.yaml", "problems: [t]\nscoring: ioi")
    restore(ws, "history-format-3-contest.sql")
    before = tables(ws)
    with serving(
        ws, "cup", passwords={"admin": "efsu-je44-s5kn", "bo": "cc5f-xepu-jqsn"}
    ) as server:
        after = tables(ws)
        for name, rows in before.items():
            assert [{key: row[key] for key in rows[0]} for row in after[name]] == rows
        server.clock.set(before["clarifications"][-1]["time"] + 60)
        admin, bo = server.client("admin"), server.client("bo")
        assert scores() == {"ann": 100, "bo": 70}
        for _ in range(2):
            bo.form("/clarifications", text="Why?", token="one")
        assert [one["text"] for one in bo.api("/clarifications")] == ["Welcome.", "Why?"]
        assert admin.api("/clarifications/1")["text"] == "May a be négative?"
        admin.form("/admin/rulings/submissions/2", action="void", reason="No", seen="0 WA 70.0")
        admin.form("/admin/rejudge", submission="1")
        wait_until(lambda: "0 of 1 submission changed" in admin.get("/admin/rejudges/1").text)
        assert scores() == {"ann": 30, "bo": 70}
