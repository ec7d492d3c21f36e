import contextlib
import csv
import io
import random
import shutil
import sqlite3
import time
import zipfile
from xml.etree import ElementTree

import pytest
from programs import ADD, wait_until

from judge.store import database

pytestmark = pytest.mark.usefixtures("full_sandbox")
FIVE = "print(5)"


@pytest.fixture
def ws(ws):
    ws.case("1"), ws.case("2", "1 1\n", "2\n")
    return ws


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def table(result):
    return [
        (r["student"], r["verdict"], [c["verdict"] for c in r["cases"]]) for r in result["results"]
    ]


def rows(ws, *paths):
    return {
        r["student"]: (r["verdict"], r["message"]) for r in ws.json("grade", "t", *paths)["results"]
    }


def test_each_student_gets_a_row_whatever_they_sent(ws):
    sent = {
        "ann.py": ADD,
        "bob/src/main.py": FIVE,
        "bob/notes.pdf": "",
        "cy.zip": zipped({"inner.zip": zipped({"a.py": ADD, "__MACOSX/._a.py": "x"})}),
        "di/a.py": ADD,
        "di/b.py": FIVE,
        "ed.docx": "",
        "flo/.DS_Store": "",
        "gus.zip": "not a zip",
        "hal.zip": zipped({"../a.py": ADD}),
        "ivy.zip": zipped({"a.py": bytes(70 << 20)}),
        "jo.py": "print(",
        "kim.py": ADD.encode("utf-16"),
    }
    causes = {"di": "2 candidates", "ed": "ed.docx", "flo": "empty", "gus": "cannot be unpacked"}
    causes |= {"hal": "outside", "ivy": "too much", "jo": "SyntaxError", "kim": "UTF-16"}
    folder = ws.files(sent, "class")
    found = rows(ws, folder)
    assert [found.pop(name)[0] for name in ("ann", "bob", "cy")] == ["AC", "WA", "AC"]
    assert {name: (v, causes[name] in why) for name, (v, why) in found.items()} == dict.fromkeys(causes, ("CE", True))  # fmt: skip
    archive = shutil.make_archive(ws.path / "all", "zip", ws.path, "class")
    assert (
        rows(ws, archive).keys()
        == rows(ws, *folder.iterdir()).keys()
        == {"ann", "bob", "cy", *causes}
    )


def test_moodle_and_canvas(ws):
    moodle = {
        "Ann Lée_11_assignsubmission_file_/a.py": ADD,
        "Ann Lée_11_assignsubmission_onlinetext_/onlinetext.html": "",
        "Bo Li_12_assignsubmission_file_a.py": FIVE,
        "Bo Li_13_assignsubmission_file/a.zip": zipped({"a.py": ADD}),
    }
    canvas = {"leeann_LATE_101_9001_sum-1.py": ADD, "leeann_LATE_101_9002_x.pdf": "", "libo_102_9003_a_b.py": FIVE}  # fmt: skip
    found = rows(ws, ws.write("m.zip", zipped(moodle)), ws.write("c.zip", zipped(canvas)))
    assert {name: verdict for name, (verdict, _) in found.items()} == {
        "Ann Lée": "AC",
        "Bo Li (12)": "WA",
        "Bo Li (13)": "AC",
        "leeann": "AC",
        "libo": "WA",
    }


def test_a_class_is_told_from_a_student(ws):
    two = ws.files(
        {"ann/a.py": ADD, "ann/__init__.py": "", "bob/a.py": ADD, "bob/b.py": FIVE}, "two"
    )
    assert [(name, v) for name, (v, _) in rows(ws, *two.iterdir()).items()] == [
        ("ann", "AC"),
        ("bob", "CE"),
    ]
    ws.files({"x/ann.py": ADD, "x/bob.py": ADD, "y/cy.py": ADD, "y/di.py": ADD})
    assert list(rows(ws, "x", "y")) == ["ann", "bob", "cy", "di"]
    download = {
        f"Ann_1_assignsubmission_file_/{'é' * 140}.py": ADD,
        "Bo_2_assignsubmission_file_/a.py": ADD,
    }
    ws.write(
        "downloads/all.zip", zipped(download | {"Bo_2_assignsubmission_file_/docs.zip": "broken"})
    )
    assert rows(ws, "downloads") == {"Ann": ("AC", ""), "Bo": ("AC", "")}


def test_exports(ws):
    ws.spec("groups: {g: {points: 2.5}}")
    ws.case("g/1")
    folder = ws.files({"=1+1.py": r"print('\x01<a>')", "Zoë, B.py": ADD}, "class")
    done = ws.run("grade", "t", folder, "--csv", "g.csv", "--junit", "g.xml")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "2 students: 1 AC, 1 WA")
    assert (ws.path / "g.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    sheet = csv.DictReader(io.StringIO((ws.path / "g.csv").read_text("utf-8-sig")))
    assert [(r["student"], r["score"], r["passed"]) for r in sheet] == [("'=1+1", "0", "0"), ("Zoë, B", "2.5", "3")]  # fmt: skip
    suite = ElementTree.parse(ws.path / "g.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert r"got '\x01<a>'" in suite.find("testcase/failure").text


def test_grade_needs_the_full_sandbox_unless_told(ws):
    args, env = ("grade", "t", ws.write("ann.py", ADD)), {"JUDGE_LANDLOCK": "0"}
    assert "--allow-unconfined" in ws.refused(*args, env=env)
    assert ws.run(*args, "--allow-unconfined", env=env).returncode == 0


def test_history_and_rejudge(ws):
    first = ws.submit("print(5 if input() == '2 3' else 2)")
    ws.json("grade", "t", ws.files({"ann.py": ADD, "bob's.py": FIVE}, "class"), "-j1")
    assert (ws.path / ".judge/.gitignore").read_text() == "*\n"
    assert [r["verdict"] for r in ws.json("history", "t")["results"]] == ["WA", "AC", "AC"]
    assert [r["id"] for r in ws.json("history", "--name", "b's", "--verdict", "wa")["results"]] == [
        3
    ]
    assert ws.json("history", "--show", "1") == first
    assert "expected '2', got '5'" in ws.run("history", "--show", "3").stdout
    assert ws.run("history", "--source", "2").stdout == ADD
    shutil.rmtree(ws.path / "class"), shutil.rmtree(ws.path / "submissions")
    ws.json("submit", ws.write("x.py", ADD), "-p", "t", "--cases", "cases/t")
    ws.case("3", "4 4\n", "8\n")
    changes = [
        (r["submission"], r["verdict"], r["changed"]) for r in ws.json("rejudge", "t")["results"]
    ]
    assert changes == [("a.py", "WA", True), ("ann.py", "AC", False), ("bob's.py", "WA", False)]
    assert "3 sources judged again, 0 changed" in ws.run("rejudge", "t").stdout


@pytest.mark.parametrize("trouble", ["locked", "damaged", "newer", "blocked"])
def test_a_store_in_trouble_never_blocks_a_verdict_and_is_left_alone(ws, trouble):
    ws.submit(ADD)
    path = database.location(ws.path)
    other = sqlite3.connect(path, isolation_level=None)
    assert other.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    if trouble == "locked":
        other.execute("BEGIN EXCLUSIVE")
    else:
        other.execute("PRAGMA user_version = 99" if trouble == "newer" else "SELECT 1")
        other.close()
    if trouble == "damaged":
        path.write_bytes(b"rubbish" * 999)
    if trouble == "blocked":
        shutil.rmtree(path.parent)
        path = ws.write(".judge", "a file")

    def stamp():  # reading the file would drop this process's lock on it
        return path.stat().st_size, path.stat().st_mtime_ns

    before = stamp()
    for command in (["submit", ws.solution(ADD)], ["grade", "t", "submissions/t"]):
        done = ws.run(*command)
        assert (done.returncode, done.stderr.count("results are not kept")) == (0, 1)
    assert stamp() == before
    other.close()


def a_class(ws, size):
    """Its programs sleep, so that a grading lasts long enough to be killed, at little CPU time."""
    kinds = (ADD, FIVE, "1 // 0", "print(")
    pause = "import time; time.sleep(0.1)\n"
    return ws.files({f"s{n}.py": f"{pause}{kinds[n % 4]} # {n}" for n in range(size)}, "class")


def stored(ws):
    """Read directly: a grading could end while `judge history` starts on a busy machine."""
    uri = f"{database.location(ws.path).as_uri()}?mode=rw"
    try:
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as connection:
            return connection.execute("SELECT count(*) FROM results").fetchone()[0]
    except sqlite3.OperationalError:  # it is still to be made
        return 0


def test_a_killed_grading_goes_on_and_gives_the_same_table(ws):
    folder, chance = a_class(ws, 24), random.Random(7)
    for round_ in range(4):
        before = stored(ws)
        with ws.start("grade", "t", folder, "-j2") as process:
            if round_:
                wait_until(lambda before=before: stored(ws) > before)
            time.sleep(chance.uniform(0, 0.1 if round_ else 0.25))
            process.kill()
    kept = stored(ws)
    assert 0 < kept < 24
    resumed = ws.json("grade", "t", folder, "-j4")
    assert (resumed["kept"], stored(ws)) == (kept, 24)
    unbroken = ws.json("grade", "t", folder, "-j4")
    assert (unbroken["kept"], table(unbroken)) == (0, table(resumed))


def test_an_interrupted_grading_keeps_nothing_once_a_case_has_changed(ws):
    folder = a_class(ws, 12)
    with ws.start("grade", "t", folder, "-j1") as process:
        wait_until(lambda: stored(ws))
        process.kill()
    assert stored(ws) < 12
    ws.write("cases/t/2.ans", "5\n")
    assert ws.json("grade", "t", folder, "-j4")["kept"] == 0
