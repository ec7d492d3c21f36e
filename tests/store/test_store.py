"""The history: what older judges stored, what is damaged, and which problem a result is of."""

import json
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from programs import ADD, needs

from judge.model import CaseResult, Difference, FailedTest, Fault, Limits, Report, Verdict, codec
from judge.store import database

pytestmark = pytest.mark.usefixtures("full_sandbox")


def package(ws, place, answer):
    files = {"problem.yaml": "limits: {time_limit: 9}", "data/secret/1.in": "2 3\n"}
    return ws.files(files | {"data/secret/1.ans": answer}, place)


def rejudged(ws, problem):
    return [(r["submission"], r["verdict"]) for r in ws.json("rejudge", problem)["results"]]


@pytest.fixture
def format_1(ws):
    """The released judge's store, beside the problems that it judged. Gives the old rows."""
    ws.spec("groups: {small: {points: 40}, big: {points: 60}}")
    ws.case("small/1"), ws.case("big/1", "20 30\n", "50\n")
    package(ws, "pkg", "5\n")
    (path := database.location(ws.path)).parent.mkdir()
    connection = sqlite3.connect(path)
    connection.executescript(Path(__file__).with_name("history-format-1.sql").read_text("utf-8"))
    connection.row_factory = sqlite3.Row
    rows = [dict(row) for row in connection.execute("SELECT * FROM results")]
    connection.close()
    return rows


def holds(new, old):
    """Whether the new JSON has all that the old one had."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


@needs("gcc")
def test_a_store_of_format_1_opens_whole(ws, format_1):
    listed = ws.json("history")["results"][::-1]
    assert len(listed) == len(format_1) == 8
    for entry, row in zip(listed, format_1, strict=True):
        assert entry == {key: row.get(key) for key in entry}
        assert holds(ws.json("history", "--show", row["id"]), json.loads(row["report"]))
    assert ws.run("history", "--source", "1").stdout == ADD
    assert sorted(ws.json("history", "--source", "6")["files"]) == ["add.h", "sum.c"]
    again = ws.json("rejudge", "t")["results"]
    assert [(r["verdict"], r["score"], r["changed"]) for r in again] == [
        (row["verdict"], row["score"], False) for row in format_1[:6]
    ]
    assert rejudged(ws, "t") == [(r["submission"], r["verdict"]) for r in again]
    assert "older store" in ws.run("rejudge", "pkg").stderr


def test_a_case_that_is_stored_without_its_defaults_is_read_whole():
    blank = CaseResult("", Verdict.AC, time_limit=1)
    failed = blank._replace(
        verdict=Verdict.WA,
        score=0,
        input="",
        difference=Difference(1, 1, None, "5", {}, {1: "5"}),
        fault=Fault(None, "a division by zero"),
        test=FailedTest(2, "1 0\n"),
    )
    report = Report("t", "a.c", "c", Verdict.WA, Limits(), "full", cases=(blank, failed))
    stored = json.loads(json.dumps(codec.encode(report, brief=True)))
    assert stored["cases"][0] == {"name": "", "verdict": "AC", "time_limit": 1}
    assert codec.decode(stored) == report


def test_the_defaults_that_stored_cases_leave_out_never_change():
    """To change one would change what is stored already. A new field only adds a line here."""
    assert CaseResult._field_defaults == {
        "cpu_time": 0.0,
        "wall_time": 0.0,
        "memory": 0,
        "message": "",
        "stderr": "",
        "time_limit": 0.0,
        "stopped": False,
        "score": None,
        "input": None,
        "difference": None,
        "dialogue": "",
        "sample": False,
        "fault": None,
        "stdout": None,
        "stdout_size": 0,
        "fault_kind": None,
        "interactive": False,
        "refused_prompt": False,
        "signal": None,
        "test": None,
        "hint": None,
    }


def test_the_history_shows_the_keys_that_the_store_leaves_out(ws):
    ws.spec(""), ws.case("1")
    ws.files({"add.py": ADD})
    submitted = ws.json("submit", "add.py", "--problem", "t")
    assert set(submitted["cases"][0]) == set(CaseResult._fields)
    assert ws.json("history", "--show", "1")["cases"] == submitted["cases"]


def test_a_store_of_format_1_is_read_where_it_cannot_be_changed(ws, format_1, monkeypatch):
    path = database.location(ws.path)
    before = path.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)
    connection = database.connect(path, writing=False)
    assert connection.execute("SELECT count(*), count(place) FROM results").fetchone() == (8, 0)
    connection.close()
    assert path.read_bytes() == before


def test_judges_create_the_store_at_once(tmp_path):
    def write(path):
        connection = database.connect(path, writing=True)
        connection.execute("INSERT INTO sources VALUES ('', ?, '')", [os.urandom(8)])
        count = connection.execute("SELECT count(*) FROM sources").fetchone()[0]
        connection.close()
        return count

    with ThreadPoolExecutor(6) as threads:
        for number in range(15):
            (tmp_path / f"{number}").mkdir()
            assert max(threads.map(write, [database.location(tmp_path / f"{number}")] * 6)) == 6


@pytest.mark.parametrize(
    ("change", "readable"),
    [
        ("json_set(report, '$.later', 1, '$.cases[0].later', 1, '$.limits.later', 1, '$.cases[0].difference.later', 1)", True),
        ("json_remove(report, '$.groups', '$.sandbox', '$.cases[0].time_limit', '$.cases[0].difference.got')", True),
        ("json_remove(report, '$.verdict')", False),
        ("json_set(report, '$.cases[0].cpu_time', 'soon')", False),
        ("json_set(report, '$.cases', 3)", False),
        ("'[]'", False),
        ("'{'", False),
    ],
)  # fmt: skip
def test_a_stored_report_with_other_fields(ws, change, readable):
    ws.submit("print(6)")
    connection = sqlite3.connect(database.location(ws.path), isolation_level=None)
    connection.execute(f"UPDATE results SET report = {change}")
    connection.close()
    shown = ws.run("history", "--show", "1")
    if readable:
        assert "expected '5', got '6'" in shown.stdout
    else:
        assert (shown.returncode, "result 1 is damaged" in shown.stderr) == (2, True)
    assert rejudged(ws, "t") == [("a.py", "WA")]


def test_problems_of_one_id_keep_their_histories_apart(ws):
    ws.submit(ADD)
    zipped = shutil.make_archive(ws.path / "zips/t", "zip", package(ws, "two/t", "2\n"))
    places = {"one.py": package(ws, "one/t", "1\n"), "two.py": ws.path / "two/t", "zip.py": zipped}
    for name, place in places.items():
        source = ws.write(name, "print(1)" if name == "one.py" else "print(2)")
        assert ws.run("submit", source, "-p", place).returncode == 0
    shutil.make_archive(ws.path / "zips/t", "zip", package(ws, "edited/t", "3\n"))
    assert [rejudged(ws, place) for place in ("t", *places.values())] == [
        [("a.py", "AC")],
        [("one.py", "AC")],
        [("two.py", "AC")],
        [("zip.py", "WA")],
    ]
    assert {r["submission"] for r in ws.json("history", "one/t")["results"]} == {"one.py"}
    assert "two/t" in ws.run("history").stdout
    (ws.path / "one").rename(ws.path / "moved")
    assert rejudged(ws, "moved/t") == [("one.py", "AC")]
    assert "only for" in ws.refused("rejudge", "edited/t")
