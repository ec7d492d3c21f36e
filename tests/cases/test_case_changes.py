"""`case show`, `case edit` and `case rm`."""

import json
import os
import pty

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


def at_terminal(ws, reply, *args, env=None):
    """The exit status, and what the terminal showed."""
    ours, theirs = pty.openpty()
    with open(ours, "r+b", buffering=0) as terminal, open(theirs, "rb"):
        terminal.write(reply)
        done = ws.start(*args, env=env, stdin=theirs, stderr=theirs)
        done.communicate(timeout=60)
        os.write(theirs, b"<end>")
        shown = b""
        while not shown.endswith(b"<end>"):
            shown += terminal.read(4096)
    return done.returncode, shown.decode()


def test_removing_the_last_case_asks_a_person_and_tells_a_script(ws):
    ws.case()
    status, shown = at_terminal(ws, b"\n", "case", "rm", "t", "1")
    assert status == 1 and "left with no case" in shown and (ws.path / "cases/t/1.in").exists()
    assert "left with no case" in ws.run("case", "rm", "t", "1").stderr
    assert not (ws.path / "cases/t/1.in").exists()


def test_edit_offers_the_references_answer_and_undoes_an_emptied_input(ws):
    def saved():
        return [(ws.path / f"cases/t/1.{end}").read_text() for end in ("in", "ans")]

    ws.case(), ws.write("problems/r.py", ADD), ws.spec("reference: r.py")
    edit = "case", "edit", "t", "1"
    assert "gives the same" in ws.run(*edit, env=editor("sed -i 's/2 3/1 4/'")).stderr
    assert "gives another:\n  8\n" in ws.run(*edit, env=editor("sed -i s/1/4/")).stderr
    assert saved() == ["4 4\n", "5\n"]
    assert at_terminal(ws, b"y\n", *edit, env=editor("sed -i s/4/3/"))[0] == 0
    assert saved() == ["3 4\n", "7\n"]
    assert "now empty" in at_terminal(ws, b"n\n", *edit, env=editor("sed -i d"))[1]
    assert saved() == ["3 4\n", "7\n"]
