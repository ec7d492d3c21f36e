"""The teacher's record, which is a set's `students`, wherever the teacher or a student looks."""

import csv
import io
import zipfile
from xml.etree import ElementTree

import pytest
from programs import ADD

from judge.errors import UsageError
from judge.formats import sets, student_records
from judge.formats.roster import Columns, Roster
from judge.marks import filling, records
from judge.model import Sender
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import ProblemSet
from judge.names import score_text

FIVE = "print(5)"
SHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Ann Lee,Submitted - 2 hours late,,20.00,-,
Participant 12,Bo Li,Submitted,,20.00,-,
Participant 13,Cy Wu,Submitted,,20.00,-,
Participant 14,Di Ng,No submission,,20.00,-,
Participant 15,Ed Oz,No submission,,20.00,-,
Participant 16,Flo Po,No submission,,20.00,-,
"""
RECORD = """\
  ann lee: {extension: 36h, reason: a broken arm}
  12: {scores: {t: 4}, reason: appeal <upheld>}
  Cy Wu: {excused: true}
  Di Ng: {scores: {t: 7.5}}
  "15": {excused: true}
  Flo Po: {extension: 2d}
  Nobody Here: {excused: true}
"""


@pytest.fixture
def ws(ws):
    ws.spec("points: 10")
    ws.case("sample"), ws.case("b", "1 1\n", "2\n"), ws.case("c", "1 2\n", "3\n")
    return ws


def homework(ws, students):
    return sets.read(ws.write("sets/hw.yaml", f"problems: [t]\nstudents:\n{students}"))


def table(ws, name):
    return list(csv.DictReader(io.StringIO((ws.path / name).read_text("utf-8-sig"))))


def book_of(problems, *people, site="moodle", **more):
    return Gradebook(problems, [Row(n, Sender(site, id), {}, {}) for n, id in people], **more)


def roster_of(ws, text):
    return Roster(ws.write("sheet.csv", text), Columns(), ["hw"])


@pytest.mark.usefixtures("full_sandbox")
def test_it_shows_everywhere_and_outlasts_a_rejudge(ws):
    homework(ws, RECORD), ws.write("sheet.csv", SHEET)
    for name in ("Ann Lee_11", "Bo Li_12", "Cy Wu_13"):
        ws.write(f"m/{name}_assignsubmission_file/t.py", FIVE)
    files = "--roster sheet.csv --marks back.csv --csv all.csv --html all.html --junit all.xml"
    done = ws.run("grade", "hw", "m", *files.split(), "--feedback", "back.zip")
    said = " ".join(done.stdout.split())
    assert "hw.yaml:9: Nobody Here fits no student" in done.stderr
    assert done.stderr.count("fits no student") == 1
    assert "Ann Lee WA 3.33 3.33/10 Bo Li WA 4 by hand 4/10 Cy Wu WA 3.33 excused" in said
    assert "Bo Li: t 4/10 by hand, in place of 3.33: appeal <upheld>" in said
    assert "Ann Lee: sent after the class's deadline, with an extension" in said
    assert "Flo Po: an extension of 2 days" in said
    assert "and sent nothing Flo Po No mark" in said
    assert said.endswith("5 students, mean score 4.94 of the 3 with a mark")
    assert [row["Grade"] for row in table(ws, "back.csv")] == ["6.67", "8.00", "", "15.00", "", ""]
    assert [(row["score"], row["late"], row["notes"]) for row in table(ws, "all.csv")] == [
        ("3.33", "extended", "an extension of 1 day 12 hours: a broken arm"),
        ("4", "", "t 4/10 by hand, in place of 3.33: appeal <upheld>"),
        ("", "", "excused"),
        ("7.5", "", "t 7.5/10 by hand"),
        ("", "", "excused"),
    ]
    page = (ws.path / "all.html").read_text()
    assert "appeal &lt;upheld&gt;" in page and "<b>excused</b>" in page and "3.333" not in page
    suite = ElementTree.parse(ws.path / "all.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["5", "2", "3"]
    with zipfile.ZipFile(ws.path / "back.zip") as back:
        pages = {name[:2]: back.read(name).decode() for name in back.namelist()}
    for word, owners in (("broken arm", ["An"]), ("appeal", ["Bo"]), ("excused", ["Cy", "Ed"])):
        assert [who for who, text in pages.items() if word in text] == owners

    ws.case("b", "1 4\n", "5\n")
    said = " ".join(ws.run("rejudge", "hw").stdout.split())
    assert "Bo Li WA 3.33 → WA 6.67 still 4/10 by hand" in said and "still excused" in said
    students = ws.json("rejudge", "hw", "--roster", "sheet.csv")["students"]
    assert [(one["score"], one["excused"]) for one in students[1:5]] == [
        *((4, False), (None, True), (7.5, False), (None, True))
    ]
    assert students[5]["extension"] == 2 * 86400 and students[5]["no_mark"] == "absent"
    assert "Cy Wu: excused" in ws.run("grade", "hw", "m", "--list").stdout


@pytest.mark.usefixtures("full_sandbox")
def test_a_lone_problem_rounds_and_gives_unread_work_no_zero(ws):
    ws.files({"ann/t.py": FIVE, "bo/t.py": ADD, "cy/t.py": ADD, "cy/more.zip": "PK\3\4torn"}, "c")
    done = ws.run("grade", "t", "c", "--csv", "all.csv", "--html", "all.html", "--feedback", "f")
    assert [row["score"] for row in table(ws, "all.csv")] == ["3.33", "10", ""]
    pages = [(ws.path / name).read_text() for name in ("all.html", "f/ann.html", "f/cy.html")]
    for text in (done.stdout, *pages[:2]):
        assert "3.33/10" in text and "3.333" not in text
    assert "no mark" in done.stdout and "<b>no mark</b>" in pages[2] and "10/10" not in pages[2]


@pytest.mark.usefixtures("full_sandbox")
def test_a_key_that_fits_two_stops_before_any_judging(ws):
    homework(ws, "  Same Name: {excused: true}")
    ws.files({f"Same Name_{id}_assignsubmission_file/t.py": ADD for id in (11, 99)}, "m")
    assert "hw.yaml:3: Same Name fits Same Name (11)" in ws.refused("grade", "hw", "m")
    assert "Same Name" not in ws.run("history").stdout


def test_a_key_may_fit_a_student_of_another_batch(ws):
    problems = homework(ws, "  Bo Li: {scores: {t: 4}}")
    book = book_of(problems, ("Ann Lee", "11"), others={"Bo Li": Sender("moodle", "12")})
    for roster in (None, roster_of(ws, SHEET)):
        applied = records.apply(book, roster)
        assert [row.student for row in applied.book.rows] == ["Ann Lee"] and not applied.unmatched
    with pytest.raises(UsageError, match="Bo Li fits Bo Li"):
        records.apply(book._replace(rows=book_of(problems, ("Bo Li (99)", "99")).rows))


def test_the_rosters_name_fits_once_the_student_has_sent_work(ws):
    problems = homework(ws, "  Lee, Ann: {excused: true}")
    roster = roster_of(ws, 'Student,ID,Section,hw (7)\nPoints Possible,,,10\n"Lee, Ann",11,A,\n')
    (row,) = records.apply(book_of(problems, ("leeann", "11"), site="canvas"), roster).book.rows
    assert row.record.excused


def test_a_score_reaches_the_right_line_of_a_plain_roster(ws):
    problems = homework(ws, "  bo2: {scores: {t: 4}}")
    roster = roster_of(ws, "Name,Login,Mark\nAnn,ann,\nBo,bo1,\nBo,bo2,\n")
    book = records.apply(book_of(problems, ("ann", ""), site=""), roster).book
    assert filling.fill(roster, book, filling.Earlier()).content.decode().split()[2:] == [
        "Bo,bo1,",
        "Bo,bo2,4.00",
    ]


def test_a_groups_entry_holds_for_its_members_unless_their_own_differs(ws):
    problems = homework(ws, "  Team Red: {scores: {t: 6}}\n  11: {excused: true}")
    head = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
    lines = "Participant 11,Ann Lee,-,Team Red,,20.00\nParticipant 12,Bo Li,-,Team Red,,20.00\n"
    applied = records.apply(book_of(problems, ("Team Red", "11")), roster_of(ws, head + lines))
    assert [applied.book.shown_score(row) for row in applied.book.rows] == [None, 6]
    assert [applied.as_sent.shown_score(row) for row in applied.as_sent.rows] == [6]


def test_a_lone_problem_borrows_only_its_own_scores(ws):
    ws.write("problems/u.yaml", "points: 5")
    text = "problems: [t, u]\nstudents: {a: {scores: {u: 1}, reason: r}, b: {scores: {t: 2, u: 3}}}"
    owner = sets.read(ws.write("sets/hw.yaml", text))
    lone = student_records.lent(owner, "t", ProblemSet.of(owner.problems[0]))
    assert [(one.scores, one.reason) for one in lone.students] == [({}, ""), ({"t": 2}, "")]


@pytest.mark.parametrize(
    ("students", "said"),
    [
        ("  a: {scores: {tt: 1}}", "hw.yaml:3: the set has no problem tt"),
        ("  a: {scores: {t: 11}}", "t is worth 10"),
        ("  a: {scores: {t: 1}, excused: true}", "an excused student gets no mark"),
        ("  a: excused", "say what holds for this student"),
        ("  a: {excused: true}\n  11: {extension: 1d}", "11 and a are one student"),
    ],
)
def test_a_faulty_entry_is_refused(ws, students, said):
    with pytest.raises(UsageError, match=said):
        records.apply(book_of(homework(ws, students), ("a", "11")))


def test_scores_are_rounded_as_marks_are():
    scores = (25 / 3, 7.5, 100, 0, -0.001, 1234567.891, None)
    assert [*map(score_text, scores)] == ["8.33", "7.5", "100", "0", "0", "1234567.89", ""]
