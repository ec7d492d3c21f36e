"""Whose attempt it is: of which set, of which student, and which of their solutions count."""

import csv
import zipfile

import pytest
from programs import ADD, wait_until

from judge.errors import UsageError
from judge.model import Note, NoteKind, Sender, Solution
from judge.store.history import History
from judge.workflows.teach import arrivals
from judge.workflows.teach.intake.students import Class, Sent, Student
from judge.workflows.teach.roll import Roll

pytestmark = pytest.mark.usefixtures("full_sandbox")
ECHO, WRONG = "print(input())", "print(0)"
ANN, BO = "Ann Lee_11_assignsubmission_file", "Bo Li_12_assignsubmission_file"


@pytest.fixture
def hw(ws):
    ws.spec("points: 6"), ws.case()
    ws.files({"problems/echo.yaml": "points: 4", "sets/hw.yaml": "problems: [t, echo]"})
    ws.files({"cases/echo/1.in": "hi\n", "cases/echo/1.ans": "hi\n"})
    return ws


def scores(done):
    return {one["student"]: one["score"] for one in done["students"]}


def student(name, id="", problems=("t",), late=False, notes=()):
    """One who has sent a file for each of these problems, out of t and echo."""
    nothing = Sent(name, Solution(name, fault="not sent"))
    sent = {p: Sent(p, Solution(p, files={p: b""}), (f"{name}{id}/{p}",)) for p in problems}
    sender = Sender("moodle" if id else "", id, late, notes=notes)
    return Student(name, sender, {"t": nothing, "echo": nothing} | sent)


def joined(*downloads):
    roll = Roll()
    return [arrivals.join(roll, Class(list(one), [])) for one in downloads][-1]


@pytest.mark.parametrize(
    ("earlier", "name", "listed", "id"),
    [
        ([("Ann Lée", "11")], "Ann Le\u0301e", "Ann Lée", "11"),
        ([("Ann Lée", "11")], "lee_ann", "Ann Lée", "11"),
        ([("leeann", "11")], "Ann Lee", "leeann", "11"),
        ([("Ann Lee", "11"), ("Lee Ann", "12")], "Lee Ann", "Lee Ann", "12"),
        ([("Ann Lee", "11"), ("Ann Lee", "99")], "Ann Lee (99)", "Ann Lee (99)", "99"),
        ([("Ann Lee", "11")], "Ann", "Ann", ""),
        ([("ann_lee", "")], "Ann Lee", "ann_lee", ""),
        ([("Wei Li", "")], "Li Wei", "Li Wei", ""),
        ([("ann", ""), ("ann (1)", "")], "ann", "ann", ""),
    ],
)
def test_files_with_a_name_alone_join_the_one_student_of_that_name(earlier, name, listed, id):
    (found,) = joined(*([student(*one)] for one in earlier), [student(name)]).students
    assert (found.student.name, found.student.sender.id) == (listed, id)


@pytest.mark.parametrize(
    ("downloads", "words"),
    [
        ([[("Bo", "1")], [("Bo", "2")], [("Bo",)]], r"Bo \(1\) or Bo \(2\)"),
        ([[("Bo (1)", "1"), ("Bo (2)", "2")], [("bo",)]], r"Bo \(1\) or Bo \(2\)"),
        ([[("Bo (1)", "1"), ("Bo (2)", "2"), ("Bo",)]], r"Bo \(1\) or Bo \(2\)"),
        ([[("bo (a)",), ("bo (b)",)], [("bo",)]], r"bo \(a\) or bo \(b\)"),
        ([[("Bo Li", "1")], [("Bo Li",), ("li_bo",)]], "would both be Bo Li's"),
    ],
)
def test_files_that_may_be_two_peoples_stop_the_grading(downloads, words):
    with pytest.raises(UsageError, match=words):
        joined(*([student(*one) for one in download] for download in downloads))


def test_an_id_is_one_student_and_two_ids_are_two():
    assert joined([student("Ann", "1")], [student("Ann Lee", "1")]).others == {}
    assert joined([student("Ann")], [student("Ann", "1")]).others == {}
    later = joined([student("Bo", "1")], [student("Bo", "2")])
    assert (later.students[0].student.name, list(later.others)) == ("Bo (2)", ["Bo (1)"])
    assert list(joined([student("Bo")], [student("Bo (1)", "1"), student("Bo (2)", "2")]).others) == ["Bo"]  # fmt: skip


def test_mail_in_the_same_grading_replaces_the_sites_file():
    both = joined([student("Ann"), student("Ann (1)", "1", ("t", "echo"), late=True)])
    ((ann, attempts, _),) = both.students
    assert (ann.name, ann.sender.id, ann.sender.late) == ("Ann", "1", True)
    assert ([judged for _, judged in attempts], both.unused) == ([["echo"], ["t"]], ["Ann (1)1/t"])


def test_work_stays_unread_until_its_problem_is_sent_again():
    damaged = [student("Ann", "1", (), notes=(Note(NoteKind.UNREADABLE, "a.zip is damaged"),))]
    sender = joined(damaged, [student("Ann")]).students[0].student.sender
    assert (sender.is_unread("t"), sender.is_unread("echo")) == (False, True)
    whole = joined(damaged, [student("Ann")], [student("Ann", problems=["echo"])])
    assert whole.students[0].student.sender.notes == ()


def test_a_file_sent_again_keeps_the_others_and_leaves_the_class_alone(hw):
    hw.files({f"{ANN}/t.py": WRONG, f"{ANN}/echo.py": ECHO, f"{BO}/echo.py": ECHO}, "m")
    head = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
    hw.write("in.csv", f"{head}Participant 11,Ann Lee,,,10,-\nParticipant 12,Bo Li,,,10,-\n")
    hw.json("grade", "hw", "m", "--roster", "in.csv", "--marks", "first.csv")
    hw.write("mail/ann lee/t.py", ADD)
    flags = "--roster", "first.csv", "--marks", "second.csv", "--feedback", "f.zip"
    done = hw.json("grade", "hw", "mail/ann lee", *flags)
    assert (scores(done), done["absent"], len(done["results"])) == ({"Ann Lee": 10}, [], 2)
    assert done["students"][0]["notes"] == ["also named ann lee", "kept from an earlier grading: echo"]  # fmt: skip
    with (hw.path / "second.csv").open() as sheet, zipfile.ZipFile(hw.path / "f.zip") as feedback:
        assert [float(row["Grade"]) for row in csv.DictReader(sheet)] == [10, 4]
        assert feedback.namelist() == [f"{ANN}_/feedback.html"]
    hw.write("cases/echo/1.ans", "ho\n")
    done = hw.run("grade", "hw", "mail/ann lee/t.py")
    assert ("6/10" in done.stdout, "its result has changed" in done.stderr) == (True, True)


def test_a_problem_takes_its_own_attempts_or_those_of_its_one_set(hw):
    record = "students: {Bo Li: {scores: {t: 2, echo: 1}, reason: appeal}}"
    hw.files({"sets/hw.yaml": f"problems: [t, echo]\n{record}", "sets/resit.yaml": "problems: [t]"})
    hw.files({f"a/{ANN}/t.py": WRONG, f"a/{BO}/t.py": WRONG, f"b/{ANN}/t.py": ADD})
    hw.json("grade", "hw", "a")
    assert scores(hw.json("rejudge", "t")) == {"Ann Lee": 0, "Bo Li": 2}
    assert "t was graded in the set hw" in hw.refused("rejudge", "resit")
    hw.json("grade", "resit", "b")
    assert "several sets: hw, resit" in hw.refused("rejudge", "t")
    assert "not count for the set hw" in hw.run("grade", "t", hw.write("cy.py", ADD)).stderr
    assert scores(hw.json("rejudge", "t")) == {"cy": 6}
    assert scores(hw.json("rejudge", "hw")) == {"Ann Lee": 0, "Bo Li": 3}
    (hw.path / "sets/hw.yaml").rename(hw.path / "sets/week3.yaml")
    assert "hw, whose file is gone" in hw.run("grade", "week3", "b", "--list").stderr


def test_a_lone_problem_keeps_its_attempts_when_it_moves(ws):
    case = {"data/secret/1.in": "2 3\n", "data/secret/1.ans": "5\n"}
    ws.files({"problem.yaml": "limits: {time_limit: 9}"} | case, "one/p")
    ws.json("grade", "one/p", ws.write("ann.py", ADD))
    (ws.path / "one").rename(ws.path / "two")
    assert scores(ws.json("rejudge", "two/p")) == {"ann": 1}
    ws.write("two/p/data/secret/1.ans", "6\n")
    assert scores(ws.json("rejudge", "two/p")) == {"ann": 0}


def test_an_interrupted_grading_counts_only_once_it_is_finished(hw):
    hw.json("grade", "hw", hw.files({"ann/t.py": ADD, "bo/t.py": ADD}, "a"))
    slow = f"import time; time.sleep(0.6); {ECHO}"
    args = "grade", "hw", hw.files({"ann/t.py": WRONG, "ann/echo.py": slow, "cy/t.py": ADD}, "b")
    with hw.start(*args, "--fresh", "-j1") as process, History(hw.path) as history:
        wait_until(lambda: len(history.entries("t")) == 4)
        process.kill()
    done = hw.run("rejudge", "hw", "--csv", "/dev/stdout")
    assert ("ann,,,6," in done.stdout, "cy" in done.stdout) == (True, False)
    assert "a grading of hw was interrupted" in done.stderr
    hw.files({"ann/t.py": ADD, "ann/echo.py": ECHO}, "b")
    resumed = hw.json(*args)
    assert (scores(resumed), resumed["kept"]) == ({"ann": 10, "cy": 6}, 1)
    done = hw.run("rejudge", "hw")
    assert ("6 sources judged again, 0 changed" in done.stdout, done.stderr) == (True, "")


def test_a_set_may_draw_on_two_workspaces(hw):
    hw.files({"problems/u.yaml": "", "cases/u/1.in": "", "cases/u/1.ans": "0\n"}, "../other")
    hw.write("sets/hw.yaml", "problems: [t, ../../other/problems/u.yaml]")
    hw.json("grade", "hw", hw.files({"ann/t.py": WRONG, "ann/u.py": "print(0)"}, "a/") / "ann")
    assert scores(hw.json("grade", "hw", hw.files({"t.py": ADD}, "b/ann"))) == {"ann": 7}
    assert scores(hw.json("rejudge", "hw")) == {"ann": 7}


def test_the_limit_flags_of_rejudge_hold_for_that_command_only(hw):
    """`rejudge t` takes the problem from the set that has its attempts, and not as it was named."""
    hw.write("class/ann/t.py", f"held = b'x' * (72 << 20)\n{ADD}")
    assert scores(hw.json("grade", "hw", "class")) == {"ann": 6}

    def rejudged(*arguments):
        (report,) = (r for r in hw.json("rejudge", *arguments)["results"] if r["problem"] == "t")
        return report["verdict"], report["limits"]["time"], report["limits"]["memory"] >> 20

    for name in ("hw", "t"):
        assert rejudged(name, "--time-limit", "7s", "--memory-limit", "25MB") == ("MLE", 7, 25)
    assert rejudged("t") == ("AC", 2, 256)
