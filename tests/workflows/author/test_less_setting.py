"""Ranges in `generate`, answers from the reference, and strict white space."""

import pytest
from programs import ADD
from setting import setter, statuses, stored

from judge.errors import UsageError
from judge.formats import layouts, native

DESCRIBED = "input:\n  format: a b\n  where: {a b: 0..99}\n"


def recipes(ws, entries):
    setter(ws, f"generate:\n  {entries}")
    problem = native.load(ws.path / "problems/t.yaml")
    return {one.name: " ".join(one.args) for one in problem.authoring.recipes}


def test_a_range_numbers_names_and_arguments(ws):
    made = recipes(ws, 'g/r{1..2}x: "{} n={}"\n  "{09..10}": ["{}"]\n  plain: "{} {1..2}"')
    assert made == {"g/r1x": "1 n=1", "g/r2x": "2 n=2", "09": "9", "10": "10", "plain": "{} {1..2}"}


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ('r{5..1}: "{}"', "backwards"),
        ('r{1..99999999999999999999}: "{}"', "at most 10,000"),
        ('r{1..3}: "{}"\n  r2: 7', "both name the case r2"),
        ("r{1..3}: 7", "would be the same"),
        ("r{1..3}: {}", "in quotes"),
        ("r{1..3}: {} 7", "in quotes"),
        ('r{1..2}-{1..2}: "{}"', "one range"),
        ('r{1-3}: "{}"', "one range"),
    ],
)
def test_a_bad_range_is_explained(ws, entries, words):
    with pytest.raises(UsageError, match=words):
        recipes(ws, entries)


@pytest.mark.parametrize(
    ("files", "inputs"),
    [
        ("x/a.in x/b.out x/notes.txt x/1.txt x/read_input.py", {"x/a.in": "a"}),
        ("tests/01 tests/02.a in/b.txt", {"tests/01": "tests/01", "in/b.txt": "b"}),
        ("input00.txt add_input1.txt", {"input00.txt": "00", "add_input1.txt": "add_1"}),
        ("test1.txt README.txt output2.txt v1.md", {"test1.txt": "test1"}),
    ],
)
def test_which_lone_files_are_inputs(files, inputs):
    assert layouts.lone_inputs(files.split(), are_all=True) == inputs


def test_import_gets_only_the_missing_answers(ws):
    source = ws.files({"a.in": "1 1\n", "b.in": "2 2\n", "b.out": "mine\n", "c.in": "3 3\n"}, "x")
    assert "a reference" in ws.refused("case", "import", "t", ws.files({"1.in": "1 1\n"}, "y"))
    ws.write("cases/t/old.in", "3 3\n")
    done = statuses(ws, "import", "t", source, "--reference", ws.write("r.py", ADD))
    assert done == {"a": "imported", "b": "imported", "old": "answered"}
    assert stored(ws) == {"a": ("1 1\n", "2\n"), "b": ("2 2\n", "mine\n"), "old": ("3 3\n", "6\n")}


def test_generate_answers_the_inputs_that_have_no_answer(ws):
    ws.spec(DESCRIBED)
    ws.case("1", "2 3\n", "mine\n")
    ws.files({"g/new.in": "4 4\r\n", "bad.in": "100 1\n"}, "cases/t")
    done = statuses(ws, "generate", "t", "--reference", ws.write("r.py", ADD))
    assert done == {"g/new": "answered", "bad": "refused"}
    (ws.path / "cases/t/bad.in").unlink()
    assert stored(ws) == {"1": ("2 3\n", "mine\n"), "g/new": ("4 4\n", "8\n")}
    assert (ws.path / "cases/t/g/new.in").read_bytes() == b"4 4\r\n"


def test_loose_white_space_is_a_note_until_strict_makes_it_a_fault(ws):
    ws.spec(DESCRIBED)
    ws.case("1", "2  3\n"), ws.case("2", "2 3\r\n")
    done = ws.run("verify", "t")
    assert done.returncode == 0
    assert "1.in: line 1: it has two spaces in a row (and 1 other input)" in done.stderr
    assert "allows any white space" in "".join(ws.json("export", "t", "out")["notes"])
    assert ws.json("verify", "out")["faults"] == []
    ws.spec(DESCRIBED + "  strict: true")
    spaces, windows = ws.json("verify", "t")["faults"]
    assert ("two spaces" in spaces, "carriage return" in windows) == (True, True)
    assert "ends with a space" in ws.refused("case", "add", "t", "--input", "1 1 ", "--answer", "2")
