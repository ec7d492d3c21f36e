"""Sets, fair marks, and the way back to the course site."""

import contextlib
import csv
import io
import sqlite3
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from programs import ADD, needs

from judge.errors import UsageError
from judge.formats import sets
from judge.store import database

pytestmark = pytest.mark.usefixtures("full_sandbox")
FIVE = "print(5)"
MOODLE = {
    "m/Ann Lée_11_assignsubmission_file/t.py": ADD,
    "m/Bo Li_12_assignsubmission_file/t.py": FIVE,
}
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Ann Lée,Submitted for grading - 2 hours late,,20.00,-,Well done.
Participant 12,Bo Li,Submitted for grading,,20.00,-,
Participant 13,Cy Wu,No submission,,20.00,-,
"""
GRADEBOOK = """\
Student,ID,SIS Login ID,Section,Quiz (6),Week 3 (7),Current Score
,,,,Manual Posting,,
    Points Possible,,,,5.00,50.00,(read only)
"Lee, Ann",11,al,A,4.00,,80.00
"Li, Bo",12,bl,A,,,0.00
"""


@pytest.fixture
def ws(ws):
    ws.spec("points: 10")
    ws.case("sample"), ws.case("secret", "70001 1\n", "70002\n")
    return ws


def sheet(ws, name="back.csv", **how):
    return list(csv.reader(io.StringIO((ws.path / name).read_text("utf-8-sig")), **how))


def test_each_case_earns_its_share(ws):
    ws.case("third", "1 1\n", "2\n")
    assert [ws.submit(one)["score"] for one in (ADD, FIVE)] == [10, pytest.approx(10 / 3)]
    ws.spec("groups: {a: {points: 6, scoring: each}, b: {points: 4}}")
    for group in "ab":
        ws.case(f"{group}/1", "1 1\n", "2\n"), ws.case(f"{group}/2")
    assert ws.submit(FIVE)["score"] == 3
    ws.spec("points: 5\ngroups: {a: {points: 6}}")
    assert "t.yaml:1: the groups have points too" in ws.refused("show", "t")


@pytest.mark.parametrize(
    ("printed", "answer", "right"),
    [
        ("Enter two numbers: 5", "5", True),
        ("a? b? sum=5\\n", "5", True),
        ("Welcome\\nTable:\\n1 2\\n3 4", "1 2\n3 4", True),
        ("time> 12:30", "12:30", True),
        ("not prime", "prime", False),
        ("Sum: 15", "5", False),
        ("Sum: 5\\nBye", "5", False),
        ("not found\\n", "", False),
    ],
)
def test_text_before_the_answer(ws, printed, answer, right):
    ws.case("sample", "", answer), ws.case("secret", "", answer)
    source = f"print('{printed}')"
    assert ("prompts: ignore" in ws.submit(source)["message"]) == right
    ws.spec("prompts: ignore")
    assert (ws.submit(source)["verdict"] == "AC") == right


def test_pythons_prompts_are_kept_out_wherever_they_come(ws):
    ws.case("sample", "1\n2\n", "1\n2\n"), ws.case("secret", "3\n4\n", "3\n4\n")
    source = "for n in (1, 2): print(input(f'number {n} please '))"
    assert "prompts: ignore" in ws.submit(source)["message"]
    ws.spec("prompts: ignore\nchecker: exact")
    assert ws.submit(source)["verdict"] == "AC"
    assert "please" in ws.run("run", "submissions/t/a.py", "--input", "1\\n2").stdout


@needs("gcc")
def test_prompts_before_a_checker_program(ws):
    ws.write("problems/t/c.py", "import sys; exit(open(sys.argv[2]).read().split()[0] != '5')")
    ws.spec("prompts: ignore\nchecker: {program: t/c.py}")
    source = '#include <stdio.h>\nint main(void) { printf("Numbers: %d and more", 5); }'
    assert ws.submit(source, "a.c")["verdict"] == "AC"


def test_a_set(ws):
    text = "problems: [t]\nstart: 2027-01-10 18:00 +01:00\nduration: 1h 30m\nfreeze: 0:30\n"
    found = sets.read(ws.write("sets/hw.yaml", text))
    assert found.end == datetime(2027, 1, 10, 18, 30, tzinfo=UTC)
    assert (found.freeze, found.labels) == (timedelta(minutes=30), {"t": "A"})
    assert ws.run("verify", "hw").returncode == 0
    for text, words in {
        "problems: [tt]": "did you mean t",
        "problems: [t, t]": "list each once",
        "problems: [t]\nduration: 90": "hw.yaml:2: duration: '90' is not a length of time",
        "problems: [t]\nstart: 10/01/2027": "2027-01-10",
        "problems: [t]\nfreeze: 1h": "duration",
    }.items():
        with pytest.raises(UsageError, match=words):
            sets.read(ws.write("sets/hw.yaml", text))


def test_a_homework_has_one_table_and_appeals_count_the_current_attempt(ws):
    ws.files({"sets/hw.yaml": "problems: [t, echo]", "problems/echo.yaml": ""})
    ws.files({"cases/echo/1.in": "hi\n", "cases/echo/1.ans": "ho\n"})
    ws.files({"c/a/t.py": FIVE, "c/a/echo.py": "print(input())", "c/b/t.py": ADD})
    assert ws.run("grade", "hw", "c").stdout.splitlines()[:3] == [
        "  student  t     echo  total",
        "  a        WA 5  WA     5/11",
        "  b        AC    -     10/11",
    ]
    ws.json("grade", "hw", ws.files({"a/t.py": ADD, "a/echo.py": "print(input())"}, "again"))
    ws.write("cases/echo/1.ans", "hi\n")
    again = ws.json("rejudge", "hw", "--csv", "back.csv")
    assert [(s["student"], s["score"], s["missing"]) for s in again["students"]] == [("a", 11, []), ("b", 10, ["echo"])]  # fmt: skip
    assert [r["changed"] for r in again["results"]].count(True) == 1 < len(again["results"]) == 4
    assert sheet(ws)[1][:5] == ["a", "", "", "11", "11"]


def test_list_judges_nothing(ws):
    ws.files(MOODLE | {"m/Bo Li_12_assignsubmission_file/a.pdf": ""})
    said = ws.run("grade", "t", "m", "--list").stdout
    assert "Ann Lée  11\n  m/Ann Lée_11_assignsubmission_file/t.py\n" in said
    assert "Part of no solution\n  m/Bo Li_12_assignsubmission_file/a.pdf" in said
    assert ws.json("history")["results"] == []


def test_moodles_worksheet_changes_only_in_marks_and_comments(ws):
    ws.files(MOODLE | {"in.csv": "\ufeff" + WORKSHEET.replace("\n", "\r\n")})
    done = ws.json("grade", "t", "m", "--roster", "in.csv", "--marks", "back.csv", "--csv", "a.csv")
    expected = WORKSHEET.replace("late,,", "late,20.00,").replace("grading,,", "grading,10.00,")
    expected = expected.replace("done.", "done. [judge: t AC 10/10]")
    expected = expected.replace("10.00,20.00,-,", "10.00,20.00,-,[judge: t WA 5/10]")
    assert (ws.path / "back.csv").read_bytes() == (
        "\ufeff" + expected.replace("\n", "\r\n")
    ).encode()
    assert (done["absent"], done["students"][2]["missing"]) == (["Cy Wu"], ["t"])
    assert sheet(ws, "a.csv")[1][-4:-1] == ["11", "10", "late"]
    ws.json("rejudge", "t", "--roster", "back.csv", "--marks", "again.csv")
    assert sheet(ws, "again.csv") == sheet(ws)


def test_a_line_of_totals_does_not_hide_the_maximum(ws):
    ws.files(MOODLE | {"in.csv": f"{WORKSHEET}Total,,,,60.00,,\n"})
    done = ws.json("grade", "t", "m", "--roster", "in.csv", "--marks", "back.csv")
    assert ([row[3] for row in sheet(ws)[1:]], done["absent"]) == (
        ["20.00", "10.00", "", ""],
        ["Cy Wu"],
    )


def test_a_worksheet_in_another_language(ws):
    head = (
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert;Feedback als Kommentar"
    )
    ws.files(MOODLE | {"in.csv": f"{head}\nTeilnehmer/in12;Bo Li;;;15,00;-;\n"})
    done = ws.run("grade", "t", "m", "--roster", "in.csv", "--marks", "back.csv")
    assert sheet(ws, delimiter=";")[1][3:] == ["7,50", "15,00", "-", "[judge: t WA 5/10]"]
    assert "no mark for them\n  Ann Lée" in done.stdout


def test_canvas_asks_for_an_unclear_column(ws):
    ws.files({"c/leeann_11_1_t.py": ADD, "c/libo_LATE_12_2_t.py": FIVE, "in.csv": GRADEBOOK})
    args = ("grade", "t", "c", "--roster", "in.csv", "--marks", "back.csv")
    assert "'Quiz (6)', 'Week 3 (7)' with --mark-column" in ws.refused(*args)
    ws.json(*args, "--mark-column", "week 3", "--feedback", "f.zip")
    expected = GRADEBOOK.replace("4.00,,", "4.00,50.00,").replace("A,,,", "A,,25.00,")
    assert (ws.path / "back.csv").read_text() == expected
    with zipfile.ZipFile(ws.path / "f.zip") as archive:
        assert archive.namelist() == ["leeann_11_1_feedback.txt", "libo_LATE_12_2_feedback.txt"]
        assert b"7000" not in archive.read("libo_LATE_12_2_feedback.txt")


def test_any_sheet_is_matched_by_names_and_never_overwritten(ws):
    ws.files({"c/ann_lee.py": ADD, "c/bl.py": FIVE})
    ws.write("in.csv", 'Name,Email,Mark\n"Lée, Ann",al@example.org,\nBo Li,bl@example.org,\n')
    args = ("grade", "t", "c", "--roster", "in.csv", "--marks")
    ws.json(*args, "back.csv", "--out-of", "4")
    assert [row[2] for row in sheet(ws)] == ["Mark", "4.00", "2.00"]
    assert "another name" in ws.refused(*args, "in.csv")
    ws.write("in.csv", WORKSHEET.encode("utf-16"))
    assert "save it as CSV UTF-8" in ws.refused(*args, "back.csv")
    ws.write("in.csv", "Name,Mark\nDi,\n")
    assert "none of the students" in ws.refused(*args, "back.csv")


def test_a_failure_of_judging_gives_no_mark(ws):
    ws.files(MOODLE | {"in.csv": WORKSHEET, "problems/t/c.py": "exit(9)"})
    ws.spec("checker: {program: t/c.py}")
    done = ws.run("grade", "t", "m", "--roster", "in.csv", "--marks", "back.csv")
    assert (done.returncode, (ws.path / "back.csv").read_text()) == (3, WORKSHEET)


def test_feedback_has_the_samples_and_nothing_secret(ws):
    echo = "import sys; line = input(); print('<b>', line); sys.exit(line)"
    ws.files(MOODLE | {"m/Bo Li_12_assignsubmission_file/t.py": echo})
    ws.json("grade", "t", "m", "--feedback", "f")
    page = (ws.path / "f/Bo Li.html").read_text()
    assert ("&lt;b&gt; 2 3" in page, "7000" in page, "Ann" in page) == (True, False, False)
    ws.json("rejudge", "t", "--feedback", "f.zip")
    with zipfile.ZipFile(ws.path / "f.zip") as archive:
        assert archive.namelist()[1] == "Bo Li_12_assignsubmission_file_/feedback.html"
    ws.json("rejudge", "t", "--feedback", "f")
    ws.write("f/Bo Li.html", "my own words")
    assert "was changed" in ws.refused("rejudge", "t", "--feedback", "f")
    assert "holds other files" in ws.refused("rejudge", "t", "--feedback", "cases")


@pytest.mark.parametrize("kinds_are_stored", [True, False])
def test_feedback_leaves_out_only_the_note_on_the_layout(ws, kinds_are_stored):
    ws.files({"c/a/t.py": ADD, "c/a/my--layout.py": FIVE, "c/b/t.py": ADD})
    ws.files({"c/d/p.py": ADD, "c/d/q.py": FIVE})
    guess = "its programs are taken for one student's; if not, see --layout"
    assert ws.json("grade", "t", "c")["results"][2]["sender"]["notes"][0] == guess
    if not kinds_are_stored:
        with contextlib.closing(sqlite3.connect(database.location(ws.path))) as store, store:
            store.execute("UPDATE results SET report = json_remove(report, '$.sender.note_kinds')")
    assert ws.json("rejudge", "t", "--feedback", "f")["students"][2]["notes"][0] == guess
    assert "not judged: my--layout.py" in (ws.path / "f/a.html").read_text()
    assert "--layout" not in (ws.path / "f/d.html").read_text()


def test_copies_are_flagged_and_sources_laid_out(ws):
    files = {
        "a.py": "print( 5 )  # mine",
        "b/x.py": '"""Mine."""\n\nprint(5)',
        "c.py": "print('#5')",
    }
    done = ws.json("grade", "t", ws.files(files | {"d.py": "print('#6')"}, "c"), "--sources", "s")
    assert done["copies"] == [{"problem": "t", "students": ["a", "b"]}]
    assert (ws.path / "s/b/x.py").read_text() == files["b/x.py"]
