"""Who sent what: no file is lost, and no two people are merged."""

import io
import tarfile
import tempfile
from pathlib import Path

import pytest
from downloads import BLACKBOARD, MOODLE, mains, read
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import ADD

from judge.errors import UsageError
from judge.model import Note, NoteKind
from judge.report.export import zipped

MAIN = '#include "add.h"\nint main(void) { return add(); }\n'


@pytest.mark.parametrize(
    ("files", "given", "expected"),
    [
        ("class/a/hw/t.py class/b/hw/t.py", "class/*/hw/t.py", "a b"),
        ("class/a/hw/x.py class/b/hw/x.py class/c/hw/y.py", "class/*/hw/*.py", "a b c"),
        ("class/a/src/t.py class/b/src/t.py", "class/*/src", "a b"),
        ("class/x/ann.py class/x/bo.py class/y/ann.py class/y/cy.py", "class/*", "ann_(x) ann_(y) bo cy"),
        ("class/x/a/t.py class/x/b/t.py class/y/a/t.py class/y/c/t.py", "class", "a_(x) a_(y) b c"),
        ("class/ann.py class/ann.py3", "class", "ann_(ann.py) ann_(ann.py3)"),
        ("class/a.py class/b.py late/c.py", "class late/c.py", "a b c"),
        ("class/a/t.py class/b/t.py late/t.py", "class late", "a b late"),
        ("class/a/t.py class/a/old.py", "class", "a"),
        ("class/a/t.py class/README.md class/.git/HEAD", "class", "a"),
        ("class/hw/README.md class/hw/a/t.py class/hw/b/t.py", "class", "a b"),
        ("ann/t.py ann/main.py", "ann", "ann"),
        ("ann/solve.py ann/README.md", "ann", "ann"),
        ("class/a/p.py class/a/q.py class/b/p.py class/b/q.py", "class", "a b"),
        ("class/w-1-ann/.git/H class/w-1-ann/a.py class/w-1-bo-li/.git/H class/w-1-bo-li/b.py", "class", "ann bo-li"),
        ("class/a/hw_1_2_x.py class/b/hw_1_3_x.py", "class", "a b"),
        ("class/hw_1_11_a.py class/hw_1_12_b.py", "class", "hw_1_11_a hw_1_12_b"),
        ("class/a_2027_1_x.py class/b_2027_2_x.py", "class", "a_2027_1_x b_2027_2_x"),
        ("class/2pac_7_70_t.py class/de_la_LATE_8_80_t.py class/anon_Xy12z_90_t.py", "class", "2pac anon_Xy12z de_la"),
        ("class/Ann_5_assignsubmission_file_t.py class/Anne_5_assignsubmission_file_x.pdf", "class", "Ann"),
    ],
)  # fmt: skip
def test_layouts(tmp_path, files, given, expected):
    names = [one.name for one in read(tmp_path, files.split(), given).students]
    assert sorted(name.replace(" ", "_") for name in names) == sorted(expected.split())


@pytest.mark.parametrize(
    ("given", "layouts"),
    [
        ("class", {"class": ["x", "y"], "sections": ["a", "b", "c", "d"]}),
        ("class/x other", {"student": ["other", "x"], "class": ["a", "b", "e"]}),
    ],
)
def test_two_readings_stop_and_name_a_layout_for_each(tmp_path, given, layouts):
    files = ["class/x/a.py", "class/x/b.py", "class/y/c.py", "class/y/d.py", "class/other/e.py"]
    files = files[:4] if given == "class" else files
    given = given.replace("other", "class/other")
    with pytest.raises(UsageError) as refusal:
        read(tmp_path, files, given)
    for layout, names in layouts.items():
        assert f"--layout {layout}" in str(refusal.value)
        assert list(mains(read(tmp_path, files, given, layout=layout))) == names


@pytest.mark.parametrize(
    ("top", "advice", "one", "several"),
    [
        ("class/hw", "--layout sections; if not, --layout sections with the path class/hw", "class", "class/hw"),
        ("class/a/b", "--layout sections with the path class/a; if not, --layout sections with the path class/a/b", "class/a", "class/a/b"),
    ],
)  # fmt: skip
def test_the_question_allows_for_the_folders_above(
    tmp_path, monkeypatch, top, advice, one, several
):
    monkeypatch.chdir(tmp_path)
    files = [f"{top}/{name}" for name in ("x/a.py", "x/b.py", "y/c.py", "y/d.py")]
    with pytest.raises(UsageError) as refusal:
        read(tmp_path, files)
    assert str(refusal.value).endswith(f"if they are one student's, pass {advice}")
    assert list(mains(read(tmp_path, files, one, layout="sections"))) == ["x", "y"]
    assert list(mains(read(tmp_path, files, several, layout="sections"))) == ["a", "b", "c", "d"]


@pytest.mark.parametrize("given", ["class", "class/hw/*"])
def test_the_question_in_a_problems_folder_has_an_answer(tmp_path, given):
    names = "add/ann/p.py add/ann/q.py add/bo/r.py add/bo/s.py echo/ann/u.py echo/bo.py"
    files, problems = [f"class/hw/{name}" for name in names.split()], ("add", "echo")
    with pytest.raises(UsageError, match="one student's, pass --layout problems"):
        read(tmp_path, files, given, problems)
    sent = read(tmp_path, files, given, problems, "problems")
    echoes = {one.name: one.sent["echo"].solution.main for one in sent.students}
    assert echoes == {"ann": "u.py", "bo": "bo.py"}
    with pytest.raises(UsageError, match="is not laid out as --layout problems says"):
        read(tmp_path, ["class/hw/cy/add.py"], given, problems, "problems")


def test_a_name_that_two_sites_give_is_asked_about(tmp_path):
    files = [f"class/{MOODLE.format('Ann', 5)}_{BLACKBOARD.format('al', 10)}_t.py"]
    with pytest.raises(UsageError, match="pass --layout moodle or --layout blackboard"):
        read(tmp_path, files)
    for layout, id in {"moodle": "5", "blackboard": "al"}.items():
        (student,) = read(tmp_path, files, layout=layout).students
        assert (student.sender.site, student.sender.id) == (layout, id)


def test_the_last_attempt_counts_and_the_row_says_so(tmp_path):
    old, new = BLACKBOARD.format("a_lee", "09"), BLACKBOARD.format("a_lee", "10")
    files = {f"b/{old}_first.py": ADD, f"b/{new}_second.py": ADD}
    files |= {
        f"b/{new}.txt": "Name: Ann Lee (a_lee)\n",
        f"b/{BLACKBOARD.format('bo', 11)}_t.py": ADD,
    }
    files |= {"c/cy_1_10_main.c": "", "c/cy_1_12_main-1.c": MAIN, "c/cy_1_13_add-1.h": "int add();"}
    files |= {"c/di_2_11_t.py": ADD, "d/ed/attempt-9/a.py": ADD, "d/ed/attempt-10/b.py": ADD}
    sent = read(tmp_path, files | {"d/flo/t.py": ADD}, "b c d")
    assert mains(sent) == {"a_lee": "second.py", "bo": "t.py", "cy": "main.c", "di": "t.py", "ed": "b.py", "flo": "t.py"}  # fmt: skip
    noted = {one.name for one in sent.students if "the last of 2 attempts" in one.sender.note_texts}
    assert noted == {"a_lee", "cy", "ed"}
    assert set(sent.students[2].sent["t"].solution.files) == {"sent/main.c", "sent/add.h"}
    assert [Path(file).name for file in sent.unused] == [f"{old}_first.py", "cy_1_10_main.c", "a.py"]  # fmt: skip


def test_a_tar_file_gives_its_plain_files_only(tmp_path):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        link, file = tarfile.TarInfo("hw/other.py"), tarfile.TarInfo("hw/t.py")
        link.type, link.linkname, file.size = tarfile.SYMTYPE, "../../bo.py", len(ADD)
        tar.addfile(link), tar.addfile(file, io.BytesIO(ADD.encode()))
    sent = read(
        tmp_path, {"class/ann.tar.gz": data.getvalue(), "class/bo.tgz": data.getvalue()[:40]}
    )
    assert (mains(sent), len(sent.unused)) == ({"ann": "t.py", "bo": "-"}, 1)
    assert "cannot be unpacked" in sent.students[1].sent["t"].solution.fault


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("a/ex1.py b/ex2/main.py", {"a": "ex1.py -", "b": "- main.py"}),
        ("a/hw3_ex01_final.py a/ex2/ex01.py.bak b/EX2.py", {"a": "hw3_ex01_final.py -", "b": "- EX2.py"}),
        ("a/ex02/ex01.py b/ex12.py", {"a": "ex01.py -", "b": "- -"}),
        ("a/A.py a/b.py b/ex01-ex02.py", {"a": "A.py b.py", "b": "- -"}),
        ("ann_ex01.py ann_ex02.py ex02-bo.py", {"ann": "ann_ex01.py ann_ex02.py", "bo": "- ex02-bo.py"}),
        ("ex01/a.py ex01/b.py ex02/a/x.py", {"a": "a.py x.py", "b": "b.py -"}),
    ],
)  # fmt: skip
def test_each_file_goes_to_the_problem_that_it_is_named_after(tmp_path, files, expected):
    files = [f"class/{name}" for name in files.split()]
    assert mains(read(tmp_path, files, problems=("ex01", "ex02"))) == expected


def test_a_program_that_cannot_be_placed_is_shown(tmp_path):
    sent = read(tmp_path, ["class/a/add.py", "class/a/q2.py"], problems=("add", "echo"))
    note = Note(NoteKind.NOT_JUDGED, "not judged, as named after no problem: q2.py")
    assert sent.students[0].sender.notes == (note,)
    assert [Path(file).name for file in sent.unused] == ["q2.py"]


def test_one_problems_broken_file_is_not_built_into_another(tmp_path):
    files = {"add.c": MAIN, "add.h": "", "lib.c": "int add() { return 0; }", "echo.c": "int mian("}
    sent = read(tmp_path, {f"class/a/{k}": v for k, v in files.items()}, problems=("add", "echo"))
    add, echo = (work.solution for work in sent.students[0].sent.values())
    assert (add.built, echo.main) == (("lib.c",), "sent/echo.c")


WORK = st.sampled_from(
    [
        ["t.py"],
        ["main.py", "report.pdf"],
        ["own{n}.py"],
        ["src/t.py", "README.md"],
        ["hw/t.py", "hw/test_t.py"],
        ["own{n}.py", "other{n}.py"],
        ["notes.docx"],
    ]
)
PLACES = {
    "folders": lambda n, file: f"s{n}/{file}",
    "sections": lambda n, file: f"section{n % 2}/s{n}/{file}",
    "moodle": lambda n, file: f"{MOODLE.format('Same Name', n)}/{file}",
    "flat moodle": lambda n, file: f"{MOODLE.format(f's{n}', n)}_{Path(file).name}",
    "canvas": lambda n, file: f"s{n}_{n}_{n}{sum(file.encode())}_{Path(file).name}",
    "blackboard": lambda n, file: f"{BLACKBOARD.format(f's{n}', 10)}_{Path(file).name}",
}


def test_no_file_is_lost_and_no_two_people_are_merged():
    read_places = set()

    @settings(max_examples=150)
    @given(
        st.lists(WORK, min_size=2, max_size=6),
        st.sampled_from(sorted(PLACES)),
        st.sampled_from(["", "wrapper/"]),
        st.sampled_from(["class", "class/*", "class.zip"]),
    )
    def check(works, place, wrapper, given):
        owners = {
            wrapper + PLACES[place](n, file.format(n=n)): n
            for n, work in enumerate(works, 1)
            for file in work
        }
        if place == "sections" and sum(work != ["notes.docx"] for work in works) < len(works):
            return  # a section with one program in it looks like one student's folder
        texts = {name: f"print({n})  # {name}" for name, n in owners.items()}
        files = {f"class/{name}": text for name, text in texts.items()} | {
            "class.zip": zipped(texts)
        }
        with tempfile.TemporaryDirectory() as top:
            try:
                sent = read(Path(top), files, given)
            except UsageError as error:
                assert "--layout" in str(error)
                return
        used = [[file.split("/class", 1)[1].partition("/")[2] for file in one.sent["t"].files] for one in sent.students]  # fmt: skip
        unused = [file.split("/class", 1)[1].partition("/")[2] for file in sent.unused]
        assert sorted(sum(used, unused)) == sorted(owners)
        assert all(len({owners[file] for file in own}) <= 1 for own in used)
        with_source = {n for name, n in owners.items() if name.endswith(".py")}
        assert sorted(owners[own[0]] for own in used if own) == sorted(with_source)
        read_places.add(place)

    check()
    assert read_places == set(PLACES)  # Asking about every download would pass the rest.
