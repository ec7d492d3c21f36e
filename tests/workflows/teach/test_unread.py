"""Work that was sent and not read gets no mark, in every layout, and the right file is judged."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import pytest
from downloads import BLACKBOARD, MOODLE, mains, read
from programs import ADD

from judge.errors import UsageError
from judge.model import NoteKind
from judge.report.export import zipped

SET = ("add", "echo")
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": [ADD]}]})
PLACES = {
    "folders": lambda n, file: f"class/s{n}/{file}",
    "sections": lambda n, file: f"class/part{n % 2}/s{n}/{file}",
    "moodle": lambda n, file: f"class/{MOODLE.format(f's{n}', n)}/{file}",
    "flat moodle": lambda n, file: f"class/{MOODLE.format(f's{n}', n)}_{file}",
    "canvas": lambda n, file: f"class/s{n}_{n}_{n}{sum(file.encode()):05}_{file}",
    "blackboard": lambda n, file: f"class/{BLACKBOARD.format(f's{n}', 10)}_{file}",
}


def encrypted():
    data = bytearray(zipped({"add.py": ADD}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"add.py": ADD})


# What a student sends, and what is unread if add is graded alone, and if the set is.
WORKS = [
    ({"add.py": ADD, "report.pdf": "%PDF"}, "", ""),
    ({"add.py": ADD, "add.pdf": "%PDF", "echo.in": "hi"}, "", ""),
    ({"add.py": ADD, "task2.docx": "PK"}, "", ""),
    ({"task2.py": ADD}, "", ""),
    ({"add.py": "print("}, "", ""),
    ({"add.ipynb": NOTEBOOK}, "", ""),
    ({"add.py": ADD, "add.ipynb": "{"}, "", ""),
    ({"add.py": ADD, "Echo.docx": "PK"}, "", "echo"),
    ({"add.py": ADD, "echo.py.txt": ADD}, "", "echo"),
    ({"add.py": ADD, "B.png": "PNG"}, "", "echo"),
    ({"add.py": ADD, "echo.ipynb": "{"}, "", "echo"),
    ({"add.jpg": "JFIF"}, "add", "add"),
    ({"homework.pdf": "%PDF"}, "add", "add echo"),
    ({"add.ipynb": NOTEBOOK[:20]}, "add", "add"),
    ({"add.py": ADD.encode("utf-16")}, "add", "add"),
    ({"add.py": zipped({"word/document.xml": ADD})}, "add", "add"),
    ({"work.zip": zipped({"add.py": ADD})[:40]}, "add", "add echo"),
    ({"work.zip": encrypted()}, "add", "add echo"),
    ({"work.zip": nested(4)}, "add", "add echo"),
    ({"work.zip": zipped({"add.docx": "PK", "echo.py": ADD})}, "", "add"),
    ({"work.7z": "7z"}, "add", "add echo"),
    ({"add.py": ADD, "rest.RAR": "Rar!"}, "add", "echo"),
]


def unread(sent):
    return {one.name: " ".join(filter(one.sender.is_unread, one.sent)) for one in sent.students}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("problems", [("add",), SET])
def test_the_rule_holds_in_every_layout(tmp_path, place, problems):
    works = dict(enumerate(WORKS, 1))
    files = {PLACES[place](n, k): text for n, work in works.items() for k, text in work[0].items()}
    sent = read(tmp_path, files, problems=problems)
    assert unread(sent) == {f"s{n}": work[len(problems)] for n, work in works.items()}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("ann_add.py ann_echo.docx bo_add.py bo.pdf cy_add.pdf", {"ann": "echo", "bo": "", "cy": "add"}),
        ("ann_add.py ann_echo.rar bo_echo.zip", {"ann": "echo", "bo": "echo"}),
        ("ann/add.py bo/add.py cy.7z", {"ann": "", "bo": "", "cy": "add echo"}),
        ("add/ann.py add/bo.py echo/ann.docx echo/bo/x.py", {"ann": "echo", "bo": ""}),
        ("ann/add.py ann/echo/README.md bo/add.py bo/echo/shot.png", {"ann": "", "bo": "echo"}),
        ("ann/add.py ann/venv/x.py bo/venv/add.py cy/.DS_Store", {"ann": "", "bo": "add echo", "cy": ""}),
        ("ann/add.py ann/echo/p.py ann/echo/q.c bo/add.py", {"ann": "", "bo": ""}),
    ],
)  # fmt: skip
def test_unread_work_finds_its_student(tmp_path, files, expected):
    files = [f"class/{name}" for name in files.split()]
    assert unread(read(tmp_path, files, problems=SET)) == expected


def test_two_candidates_for_the_main_file_are_no_zero(tmp_path):
    sent = read(tmp_path, {"ann/p.py": ADD, "ann/q.py": "print(5)"}, "ann", layout="student")
    assert unread(sent) == {"ann": "t"}


def test_an_archive_for_each_problem_is_one_students(tmp_path):
    one = zipped({"main.py": ADD})
    files = dict.fromkeys(["class/ann_add.zip", "class/ann_echo.zip", "class/bo_echo.zip"], one)
    assert mains(read(tmp_path, files, problems=SET)) == {"ann": "main.py main.py", "bo": "- main.py"}  # fmt: skip


def test_typed_text_is_work_unless_it_is_a_remark_beside_the_solutions(tmp_path, caplog):
    def online(name, id, body):
        page = f'<html><head><meta charset="UTF-8"></head><body>{body}</body></html>'
        return {f"m/{name}_{id}_assignsubmission_onlinetext/texteenligne.html": page}

    files = online("ann", 1, "<p>Here it is.</p>") | online("bo", 2, "<p>Here it is.</p>")
    files |= online("cy", 3, "<pre>print(5)</pre>") | online("di", 4, "<p>&nbsp;<br></p>")
    files |= online("ed", 5, '<img src="shot.png">') | online("flo", 6, "")
    for name, id, solved in [("ann", 1, SET), ("bo", 2, ["add"]), ("cy", 3, SET), ("di", 4, ["add"])]:  # fmt: skip
        files |= {f"m/{MOODLE.format(name, id)}/{problem}.py": ADD for problem in solved}
    files |= {"m/gus_7_assignsubmission_onlinetext_onlinetext.html": "<p>print(5)</p>"}
    files |= {"c/hal_8_text.html": "<p>5</p>", "c/ivy_LATE_9_link.html": "", "c/jo_10_1_add.py": ADD}  # fmt: skip
    sent = read(tmp_path, files, "m c", SET)
    both = dict.fromkeys(["cy", "ed", "gus", "hal", "ivy"], "add echo")
    assert unread(sent) == {"ann": "", "bo": "echo", "di": "", "jo": ""} | both
    assert [note.kind for note in sent.students[0].sender.notes] == [NoteKind.NOT_JUDGED]
    assert (sent.unused, "no file and no text from flo" in caplog.text) == ([], True)


def receipt(user, field=None, comment=None, file=None):
    lines = [f"Name: A Person ({user})", "Assignment: Week 3", "Date Submitted: Sunday"]
    lines += ["Current Grade: Needs Grading", "", "Submission Field:"]
    lines += [field or "There is no student submission text data for this assignment.", ""]
    lines += ["Comments:", comment or "There are no student comments for this assignment.", ""]
    lines += ["Files:", f"\tOriginal filename: {file}" if file else "No files were attached to this submission."]  # fmt: skip
    return "\r\n".join([*lines, ""])


def test_blackboards_receipts(tmp_path, caplog):
    attempts = {
        ("ann", 10): receipt("ann", comment="No time for echo()", file="add.py"),
        ("bo", 10): receipt("bo", field="<p>print(input())</p>", file="add.py"),
        ("cy", 10): receipt("cy", file="add.py"),
        ("cy", 11): receipt("cy"),
        ("di", 11): receipt("di"),
        ("ed", 11): receipt("ed", field="print(5)"),
        ("flo", 11): receipt("flo", comment="It is in my repository."),
        ("gus", 11): receipt("gus", file="lost.py"),
        ("hal", 11): "Name: Hal (hal)\n\nÜbermittlungsfeld:\nprint(5)\n",
    }
    files = {f"class/{BLACKBOARD.format(*key)}.txt": text for key, text in attempts.items()}
    files |= {f"class/{BLACKBOARD.format(user, 10)}_add.py": ADD for user in ("ann", "bo", "cy")}
    sent = read(tmp_path, files, problems=SET)
    both = dict.fromkeys(["ed", "flo", "gus", "hal"], "add echo")
    assert unread(sent) == {"ann": "", "bo": "echo", "cy": ""} | both
    assert (mains(sent)["cy"], sent.unused) == ("add.py -", [])
    assert sent.students[2].sender.note_texts == ["a later attempt has nothing in it"]
    assert "no file and no text from di" in caplog.text


def test_blackboards_attempts_count_for_each_problems_folder(tmp_path):
    files = [f"class/{id}/{BLACKBOARD.format('ann', day)}_x.py" for id, day in zip(SET, (10, 11), strict=True)]  # fmt: skip
    assert mains(read(tmp_path, files, problems=SET)) == {"ann": "x.py x.py"}


C_MAIN = "int main(void) { return five(); }\n"
IDLE = "def five():\n    return 5\n"


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"t.py": IDLE, "echo.py": ADD}, "t.py"),
        ({"t.py": IDLE, "main.py": ADD, "test_t.py": "import t\nt.five()"}, "t.py"),
        ({"t.py": IDLE, "run.py": "import lib\nprint(lib.five())", "lib.py": "from t import *\nx = 1"}, "run.py"),
        ({"t.py": "", "solve.py": ADD}, "solve.py"),
        ({"t.ipynb": "{", "echo.py": ADD}, "t.ipynb"),
        ({"T.java": "class T {}", "Echo.java": "class Echo { public static void main(String[] a) {} }"}, "T.java"),
        ({"T.java": "class T {}", "App.java": "class App { public static void main(String[] a) { new T(); } }"}, "App.java"),
        ({"t.c": "int mian(void) { puts(\"5\"); }", "echo.c": "int main(void) { puts(\"hi\"); }"}, "t.c"),
        ({"t.c": "int five(void) { return 5; }", "app.c": C_MAIN}, "app.c"),
        ({"t.cpp": '#include "v.h"\nint f() {}\nV operator+(V, V) {}', "v.h": "", "app.cpp": f'#include "v.h"\n{C_MAIN}'}, "app.cpp"),
        ({"t.go": "package main\nfunc five() int { return 5 }", "app.go": "package main\nfunc main() { five() }"}, "app.go"),
    ],
)  # fmt: skip
def test_the_file_named_after_the_problem_wins_unless_it_is_a_part(tmp_path, files, main):
    sent = read(tmp_path, {f"ann/{k}": text for k, text in files.items()}, "ann", layout="student")
    assert mains(sent) == {"ann": main}


@pytest.mark.parametrize(
    ("named", "note"),
    [("t.py", "is started, since it uses t.py"), ("t.pdf", "is judged, and t.pdf is not read")],
)
def test_a_named_file_that_is_passed_over_is_pointed_out(tmp_path, named, note):
    files = {f"ann/{named}": ADD, "ann/echo.py": "import t\nprint(1)"}
    (ann,) = read(tmp_path, files, "ann", layout="student").students
    assert ann.sender.note_texts == [f"echo.py {note}"]


@pytest.mark.parametrize(
    "files", ["add/x.py echo/y.py", "add/sol.py echo/sol.py", "add/x.py add/test.py echo/y.py"]
)
def test_one_students_problem_folders_are_not_taken_for_a_class(tmp_path, files):
    files = [f"ann/{name}" for name in files.split()]
    with pytest.raises(UsageError, match="--layout student; if it holds a class, pass --layout pro"):  # fmt: skip
        read(tmp_path, files, "ann", SET)
    (ann,) = read(tmp_path, files, "ann", SET, "student").students
    assert (ann.name, [len(work.files) for work in ann.sent.values()]) == ("ann", [1, 1])
    assert "ann" not in mains(read(tmp_path, files, "ann", SET, "problems"))


@pytest.mark.parametrize(
    ("given", "layout"), [("add", None), ("add/*", None), ("add", "class"), ("add.zip", None)]
)
def test_a_lone_problems_folder_places_its_files(tmp_path, given, layout):
    files = {"ann.py": ADD, "bo/x.py": ADD}
    files = {f"add/{name}": text for name, text in files.items()} | {"add.zip": zipped(files)}
    assert mains(read(tmp_path, files, given, SET, layout)) == {"ann": "ann.py -", "bo": "x.py -"}


def test_a_dot_is_this_folder_and_not_the_one_above(ws):
    ws.spec(""), ws.case("sample")
    ws.files({"week1/ann.py": ADD, "week1/bo.zip": encrypted(), "week2/cy.py": ADD})
    ws.path /= "week1"
    students = ws.json("grade", "t", ".", "--list")["students"]
    assert [one["student"] for one in students] == ["ann", "bo"]
    assert students[1]["notes"][0].endswith("it is encrypted with a password")


@pytest.mark.usefixtures("full_sandbox")
def test_canvas_gets_feedback_that_opens_under_the_uploads_name(ws):
    ws.spec("points: 10"), ws.case("sample")
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as file:
        file.add(ws.write("t.py", ADD), "t.py")
    sent = {"a_1_10_a.pdf": "%PDF", "a_1_11_work.zip": zipped({"t.py": ADD})}
    sent |= {"b_2_20_t.ipynb": NOTEBOOK, "c_3_30_v1.2.tar.gz": tar.getvalue()}
    sent |= {"d_4_40_t.docx": "PK", "e_5_50_t.txt": ADD, "f_6_text.html": "<p>5</p>"}
    done = ws.run("grade", "t", ws.files(sent, "c"), "--feedback", "f.zip")
    with zipfile.ZipFile(ws.path / "f.zip") as back:
        files = {name: io.BytesIO(back.read(name)) for name in back.namelist()}
    ends = [Path(name).name.replace("feedback", "") for name in files]
    assert ends == ["a_1_11_.zip", "b_2_20_.ipynb", "c_3_30_.tar.gz", "d.html", "e_5_50_.txt", "f.html"]  # fmt: skip
    a, b, c, *_ = files.values()
    assert b"10/10" in zipfile.ZipFile(a).read("feedback.html")
    assert "10/10" in json.load(b)["cells"][0]["source"][0]
    with tarfile.open(fileobj=c, mode="r:gz") as file:
        assert b"10/10" in file.extractfile("feedback.html").read()
    assert "by hand: d.html, f.html" in done.stderr
