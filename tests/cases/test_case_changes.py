"""`case show`, `case edit` and `case rm`."""

import json

import pytest
from programs import ADD


def editor(command):
    return {"VISUAL": "", "EDITOR": command}


def test_show(ws):
    ws.case("g/1", "\ufeff2 3\r\n", "5\x1b[2J\n")
    shown = ws.json("case", "show", "t", "g/1.in")
    assert (shown["name"], shown["input_text"]) == ("g/1", "2 3\n")
    assert "Answer  cases/t/g/1.ans\n  5\\x1b[2J" in ws.run("case", "show", "t", "g/1").stdout
    assert "no case 1;" in (said := ws.refused("case", "show", "t", "1")) and "g/1" in said


def test_rm_takes_every_file_of_the_case_and_no_other(ws):
    ws.case("1"), ws.case("1.1"), ws.case("10"), ws.write("cases/t/1.out.txt", "5\n")
    assert len(ws.json("case", "rm", "t", "1")["removed"]) == 3
    left = {file.name for file in (ws.path / "cases/t").iterdir()}
    assert left == {"1.1.in", "1.1.ans", "10.in", "10.ans"}


def test_rm_of_a_generated_case(ws):
    ws.files({"problems/g.py": "print(2, 3)", "problems/r.py": ADD})
    ws.spec("{generator: g.py, reference: r.py, generate: {a: 1}}")
    ws.run("case", "generate", "t")
    assert "will bring it back" in ws.run("case", "rm", "t", "a").stderr
    assert json.loads((ws.path / "cases/t/.generated.json").read_text())["cases"] == {}
    assert ws.json("case", "generate", "t")["cases"][0]["status"] == "made"


@pytest.mark.parametrize("command", ["rm", "edit"])
def test_nothing_outside_the_case_folder_is_touched(ws, command):
    files = {"problem.yaml": "name: P", "data/secret/1.in": "1", "data/secret/1.ans": "1"}
    data = ws.files(files, under="pack") / "data/secret"
    ws.case(), ws.write("problems/u.yaml", "")
    (ws.path / "cases/t/link").symlink_to(data)
    (ws.path / "cases/u").symlink_to(data)
    calls = {
        "pack secret/1": "is a package",
        "t link/1": "leads out",
        "u 1": "into a package",
        "t ../../pack/data/secret/1": "no case",
    }
    for call, said in calls.items():
        assert said in ws.refused("case", command, *call.split(), env=editor("sed -i s/1/2/"))
    assert [file.read_text() for file in data.iterdir()] == ["1", "1"]


def test_edit_keeps_what_was_saved(ws):
    ws.case("a b"), ws.write("problems/v.py", "assert '9' not in input()")
    ws.spec("validator: v.py")
    done = ws.run("case", "edit", "t", "a b", env=editor("sed -i s/2/4/"))
    assert (done.returncode, "answer is still" in done.stderr) == (0, True)
    done = ws.run("case", "edit", "t", "a b", "--json", env=editor("echo hi; sed -i 's/[45]/9/'"))
    assert (done.returncode, len(json.loads(done.stdout)["changed"])) == (1, 2)
    assert "status 1" in ws.refused("case", "edit", "t", "a b", env=editor("false"))
    assert "EDITOR" in ws.refused("case", "edit", "t", "a b", env=editor(""))
    assert (ws.path / "cases/t/a b.in").read_text() == "9 3\n"
