"""Which cells of a sheet get a mark, and whose."""

import csv
import io
from pathlib import Path

import pytest
from programs import ADD

from judge.errors import UsageError
from judge.formats.assignment_titles import names_other_work
from judge.formats.load import load
from judge.formats.roster import Columns, Roster
from judge.marks.filling import fill
from judge.marks.members import with_roster
from judge.model import Note, NoteKind, Report, Sender, Solution, Verdict
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import ProblemSet
from judge.model.student_record import StudentRecord

MOODLE = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments\n"
CANVAS = "Student,ID,Section,t (77)\n    Points Possible,,,20.00\n"
GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade
Participant 11,Ann Lee,Submitted,Team Blue,,20.00
Participant 12,Bo Li,Submitted,Red_1/2,,20.00
Participant 13,Cy Wu,Submitted,Red_1/2,,20.00
Participant 14,Di Ng,No submission,Team Green,,20.00
"""
UNREAD = (Note(NoteKind.UNREADABLE, "cannot be opened: a.zip"),)


class Teacher:
    """Makes a class with the scores that a test needs, out of 10, and fills its sheet."""

    def __init__(self, problem):
        self.problem = problem
        self.report = Report("t", "t.py", "python", Verdict.AC, problem.limits, "full")

    def row(self, name, id, score, site="moodle", notes=(), **record):
        reports = {"t": self.report._replace(score=score, student=name)}
        solutions = {"t": Solution("t.py", files={"t.py": b""})}
        return Row(name, Sender(site, id, notes=notes), reports, solutions, StudentRecord(**record))

    def book(self, *rows):
        return Gradebook(ProblemSet.of(self.problem), list(rows))

    def fill(
        self,
        sheet,
        *rows,
        column="Grade",
        id_column=None,
        earlier=(),
        older=(),
        others=(),
        overwrite=False,
    ):
        roster = Roster(Path("in.csv"), Columns(id=id_column), ["t"], sheet.encode())
        book = self.book(*rows)._replace(older_scores=dict(older), others=dict(others))
        filled = fill(roster, book, dict(earlier), overwrite)
        self.said = "\n".join(f"{h}: {one}" for h, lines in filled.remarks.items() for one in lines)
        self.marks = [row[column] for row in csv.DictReader(io.StringIO(filled.content.decode()))]
        return filled


@pytest.fixture
def teacher(ws):
    ws.spec("points: 10"), ws.case("1")
    return Teacher(load(ws.path / "problems/t.yaml"))


@pytest.mark.parametrize(
    ("cell", "may_change", "how", "record", "expected"),
    [
        ("", "Yes", {}, {}, "16.00"),
        ("0.00", "Yes", {}, {}, "0.00"),
        ("16.00", "Yes", {}, {}, "16.00 by hand"),
        ("7", "Yes", {"earlier": {"moodle 11": 7}}, {}, "16.00"),
        ('"7,25"', "Yes", {"earlier": {"moodle 11": 7.25}}, {}, "16.00"),
        ("7", "Yes", {"earlier": {"moodle 11": 7.25}}, {}, "7"),
        ("6.67", "Yes", {"earlier": {}, "older": {"Ann Lee": 10 / 3}}, {}, "16.00"),
        ("6.67", "Yes", {"earlier": {"moodle 11": 1}, "older": {"Ann Lee": 10 / 3}}, {}, "6.67"),
        ("7", "Yes", {"overwrite": True}, {}, "16.00"),
        ("7", "Yes", {}, {"scores": {"t": 4}}, "8.00"),
        ("EX", "Yes", {"overwrite": True}, {"scores": {"t": 4}}, "EX"),
        ("", "No", {"overwrite": True}, {"scores": {"t": 4}}, ""),
        ("7", "Yes", {"overwrite": True, "earlier": {"moodle 11": 7}}, {"excused": True}, "7"),
    ],
)  # fmt: skip
def test_whose_mark(teacher, cell, may_change, how, record, expected):
    sheet = f"{MOODLE}Participant 11,Ann Lee,Submitted,{cell},20.00,{may_change},\n"
    filled = teacher.fill(sheet, teacher.row("Ann Lee", "11", 8, **record), **how)
    assert teacher.marks == [expected.removesuffix(" by hand")]
    if expected.startswith(cell) and (cell or not expected):
        assert (filled.kept, filled.written, filled.content) == (["Ann Lee"], {}, sheet.encode())
    else:
        assert (filled.kept, filled.written) == ([], {"moodle 11": float(expected)})
        assert ("Changed in the sheet: Ann Lee" in teacher.said) == bool(cell)


def test_unread_work_gets_no_mark_until_the_teacher_gives_one(teacher):
    sheet = f"{MOODLE}Participant 11,Ann Lee,Submitted,,20.00,Yes,\n"
    assert teacher.fill(sheet, teacher.row("Ann Lee", "11", 0, notes=UNREAD)).kept == []
    assert (teacher.marks, "could not be read" in teacher.said) == ([""], True)
    row = teacher.row("Ann Lee", "11", 0, notes=UNREAD, scores={"t": 4}, reason="read by hand")
    assert b"8.00,20.00,Yes,[judge: t 4/10 (read by hand)]" in teacher.fill(sheet, row).content


def test_a_translated_worksheet_tells_locks_drafts_and_groups(teacher):
    sheet = """\
Tunniste,Nimi,Tila,Ryhmä,Arvosana,Enintään,Voi muuttaa
Osallistuja 11,Ann Lee,Luonnos (ei palautettu) - ,Blue (b),,"20,00",Kyllä
Osallistuja 12,Bo Li,Palautettu,Red,,"20,00",Ei
"""
    rows = teacher.row("Blue (b)", "12", 8), teacher.row("Red", "11", 1)
    assert teacher.fill(sheet, *rows, column="Arvosana").kept == ["Bo Li"]
    assert teacher.marks == ["16,00", ""]
    roster = Roster(Path("in.csv"), Columns(), ["t"], sheet.encode())
    ann, bo = with_roster(roster, teacher.book(*rows)).rows
    assert ann.sender.note_texts[1] == 'a draft was judged: "Luonnos (ei palautettu)"'
    assert bo.sender.note_texts == ["in the group Red"]
    teacher.fill(sheet.replace("Ei", "Hapana"), *rows, column="Arvosana")
    assert "which rows are locked" in teacher.said


def test_every_member_gets_the_groups_mark(teacher):
    rows = teacher.row("Red 12", "11", 10), teacher.row("Team Blue", "12", 1)
    filled = teacher.fill(GROUPS, *rows)
    assert (teacher.marks, filled.matched.absent) == (["2.00", "20.00", "20.00", ""], [("Di Ng", "14")])  # fmt: skip
    teacher.fill(GROUPS, *rows, teacher.row("cy_wu", "", 5, site=""))
    assert teacher.marks == ["2.00", "20.00", "10.00", ""]


def test_a_member_and_their_group_graded_apart(teacher):
    teacher.fill(GROUPS, teacher.row("Red 12", "11", 10), others={"Cy Wu": Sender()})
    assert (teacher.marks, "Cy Wu: their own" in teacher.said) == (["", "20.00", "", ""], True)
    nothing = teacher.row("Cy Wu", "", 0, site="")._replace(solutions={})
    teacher.fill(GROUPS, nothing, others={"Red 12": Sender("moodle", "11")})
    assert (teacher.marks, "Cy Wu: their group's" in teacher.said) == ([""] * 4, True)


def test_an_older_moodle_names_each_member(teacher):
    teacher.fill(GROUPS, teacher.row("Team Blue-Ann Lee", "11", 10))
    assert teacher.marks == ["20.00", "", "", ""]


@pytest.mark.parametrize("sheet", [GROUPS, GROUPS.replace(",Group,", ",Other,")])
@pytest.mark.parametrize("name", ["Team Pink", "Team Lee"])
def test_a_groups_number_is_no_participants(teacher, sheet, name):
    teacher.fill(sheet, teacher.row(name, "11", 10))
    assert teacher.marks == [""] * 4
    assert f"{name}: the sheet's 11 is Ann Lee" in teacher.said


def test_a_student_under_another_name(teacher):
    sheet = GROUPS.replace(",Group,", ",Other,")
    teacher.fill(sheet, teacher.row("Ann Smith", "11", 10), teacher.row("Li, Bo", "12", 1))
    assert (teacher.marks[:2], "Ann Smith: Ann Lee" in teacher.said) == (["20.00", "2.00"], True)
    teacher.fill(sheet, teacher.row("Someone Else", "11", 10), id_column="Identifier")
    assert teacher.marks[0] == "20.00"
    teacher.fill(sheet, teacher.row("Participant", "11", 10))  # blind marking
    assert (teacher.marks[0], teacher.said) == ("20.00", "")


def test_canvas_names_one_member_of_a_group(teacher):
    sheet = f'{CANVAS}"Lée, Ann",11,Red,\n"Li, Bo",12,Red,\n"Wu, Cy",13,,\n'
    rows = teacher.row("red", "11", 10, "canvas"), teacher.row("cywu", "13", 1, "canvas")
    teacher.fill(sheet, *rows, column="t (77)")
    assert (teacher.marks[1:], "perhaps a group" in teacher.said) == (["", "", "2.00"], True)
    teacher.fill(sheet.replace("Section", "Group"), *rows, column="t (77)")
    assert teacher.marks[1:] == ["20.00", "20.00", "2.00"]


def test_canvass_only_assignment_under_another_name(teacher):
    sheet, row = f'{CANVAS}"Lee, Ann",11,A,\n', teacher.row("leeann", "11", 10, "canvas")
    filled = teacher.fill(sheet.replace("t (77)", "Week 3 (77)"), row, column="Week 3 (77)")
    assert (filled.written, "Week 3 (77)" in teacher.said) == ({"canvas 77 11": 20}, True)
    with pytest.raises(UsageError, match="seems not to be t"):
        teacher.fill(sheet.replace("t (77)", "Roll Call Attendance (77)"), row)


@pytest.mark.parametrize(
    ("title", "ours", "is_other"),
    [
        ("Homework 03: Loops", "hw3", False),
        ("Week 3", "loops", False),
        ("Week 2", "3sum", False),
        ("CS101 Lab 2", "lab2", False),
        ("Week 4", "hw3", True),
        ("Quiz 3", "hw3", True),
        ("Resit", "loops", True),
    ],
)
def test_a_title_of_other_work(title, ours, is_other):
    assert names_other_work(title, [ours], ["resit"]) == is_other


@pytest.mark.usefixtures("full_sandbox")
def test_a_groups_appeal(ws):
    ws.spec("points: 10"), ws.case("1")
    sheet = GROUPS.replace("Team Blue", "Default group")
    ws.files({"m/Red 12_11_assignsubmission_file/t.py": ADD, "in.csv": sheet})
    ws.write("m/Default group_assignsubmission_file/t.py", "print(6)")
    done = ws.json("grade", "t", "m", "--roster", "in.csv", "--marks", "a.csv", "--feedback", "f.zip")  # fmt: skip
    scores = [(one["student"], one["score"]) for one in done["students"]]
    assert (scores[:3], done["copies"]) == ([("Ann Lee", 0), ("Bo Li", 10), ("Cy Wu", 10)], [])
    assert b"Red 12_11_assignsubmission_file_/" in (ws.path / "f.zip").read_bytes()
    ws.write("b.csv", (ws.path / "a.csv").read_text().replace("Wu,Submitted,Red_1/2,20", "Wu,Submitted,Red_1/2,15"))  # fmt: skip
    ws.case("1", "2 3\n", "6\n")
    assert ws.json("rejudge", "t", "--roster", "b.csv", "--marks", "c.csv")["kept_marks"] == ["Cy Wu"]  # fmt: skip
    marks = [row["Grade"] for row in csv.DictReader((ws.path / "c.csv").read_text().splitlines())]
    assert marks == ["20.00", "0.00", "15.00", ""]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("Needs Grading", "16.00"), ("In Progress", "16.00"), ("Needs Grading(7.00)", "Needs Grading(7.00)")],
)  # fmt: skip
def test_blackboards_status_is_no_mark(teacher, cell, expected):
    title = "t [Total Pts: 20 Score] |7"
    sheet = f"Last Name,First Name,Username,{title}\nLee,Ann,alee,{cell}\n"
    teacher.fill(sheet, teacher.row("alee", "alee", 8, "blackboard"), column=title)
    assert teacher.marks == [expected]


@pytest.mark.parametrize(
    ("name", "listed", "mark"),
    [
        ("leeann", "Lee, Ann Marie", "20.00"),
        ("leeannmarie", "Lée, Ann", "20.00"),
        ("libo (11)", "Li, Bo Wen", "20.00"),
        ("mllerjrg", "Müller, Jörg", "20.00"),
        ("teamlee", "Lee, Ann Marie", ""),
    ],
)
def test_canvass_folded_names(teacher, name, listed, mark):
    row = teacher.row(name, "11", 10, "canvas")
    teacher.fill(f'{CANVAS}"{listed}",11,A,\n', row, column="t (77)")
    assert teacher.marks[1] == mark


@pytest.mark.usefixtures("full_sandbox")
def test_an_older_moodles_group_and_mail(ws):
    ws.spec("points: 10"), ws.case("1")
    names = "Red 12-Bo Li_12", "Red 12-Cy Wu_13"
    ws.files({f"m/{name}_assignsubmission_file/t.py": ADD for name in names} | {"in.csv": GROUPS})
    assert ws.json("grade", "t", "m", "--roster", "in.csv")["copies"] == []
    ws.files({"mail/Bo Li.py": ADD, "late/Di Ng.py": ADD})
    assert "was graded as Red 12-Bo Li" in ws.refused("grade", "t", "mail", "--roster", "in.csv")
    done = ws.run("grade", "t", "late", "--roster", "in.csv", "--feedback", "f.zip")
    assert "attach them by hand" in done.stderr


@pytest.mark.usefixtures("full_sandbox")
def test_a_groups_feedback_may_reach_the_student_with_its_number(ws):
    ws.spec("points: 10"), ws.case("1")
    ws.files({"m/Red 12_11_assignsubmission_file/t.py": ADD, "in.csv": GROUPS})
    done = ws.run("grade", "t", "m", "--roster", "in.csv", "--feedback", "f.zip")
    assert "Red 12's to Ann Lee" in done.stderr
