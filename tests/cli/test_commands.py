import os
import shutil
import sys

import pytest
from conftest import CHECKOUT
from programs import ADD, burn, needs


def test_from_an_empty_folder_to_ac(ws):
    shutil.rmtree(ws.path / "problems")
    assert ws.run("new", "sum").returncode == 0
    assert ws.run("case", "add", "sum", "--input", "2 3", "--answer", "5").returncode == 0
    assert ws.json("submit", ws.write("submissions/sum/a.py", ADD))["verdict"] == "AC"
    assert [(p["id"], p["cases"]) for p in ws.json("list")["problems"]] == [("sum", 1)]
    assert ws.json("show", "sum")["samples"] == [{"name": "1", "input": "2 3\n", "answer": "5\n"}]
    assert "Say what to compute" in ws.run("show", "sum").stdout
    assert [case["name"] for case in ws.json("case", "list", "sum")["cases"]] == ["1"]
    assert "exists already" in ws.refused("new", "sum")
    assert "cannot be an id" in ws.refused("new", "../out")


def test_case_add_takes_text_a_file_or_standard_input(ws):
    ws.solution(ADD)
    ws.spec("reference: ../submissions/t/a.py")
    ws.run("case", "add", "t", "--input", r"1 1\n9")
    ws.run("case", "add", "t", "--input-file", ws.write("x.txt", "\ufeff2 2\r\n"))
    ws.run("case", "add", "t", "--group", "big", "piped", stdin="3 3\n")
    stored = {str(p.relative_to(ws.path / "cases/t")): p for p in ws.path.glob("cases/t/**/*.*")}
    assert {name: path.read_bytes() for name, path in stored.items()} == {
        "1.in": b"1 1\n9\n",
        "1.ans": b"2\n",
        "2.in": b"2 2\n",
        "2.ans": b"4\n",
        "big/piped.in": b"3 3\n",
        "big/piped.ans": b"6\n",
    }


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["1", "--input", "9 9", "--answer", "18"], "never overwritten"),
        (["../x", "--input", "9 9"], "cannot name a case"),
        (["--input", "nine"], "ValueError"),
        (["--input-file", "missing"], "No such file"),
    ],
)
def test_a_failed_add_changes_nothing(ws, args, words):
    ws.case()
    ws.solution(ADD)
    ws.spec("reference: ../submissions/t/a.py")
    assert words in ws.run("case", "add", "t", *args).stderr
    assert sorted(os.listdir(ws.path / "cases/t")) == ["1.ans", "1.in"]
    assert (ws.path / "cases/t/1.in").read_text() == "2 3\n"


def test_verify(ws):
    ws.case()
    ws.spec(
        "time_limit: 0.3\nsubmissions:\n  slow.py: {python: [TLE, MLE]}\n  lucky.py: WA\n"
        "  fancy.py: {verdict: AC, needs: no_such_module}"
    )
    sources = {"a.py": ADD, "slow.py": burn(3), "lucky.py": "print(5)", "fancy.py": "", "b.py": ""}
    ws.files(sources, "submissions/t")
    result = ws.json("verify")
    rows = {r["submission"]: (r["ok"], r["caught_by"], r["uncaught"]) for r in result["results"]}
    assert rows == {
        "a.py": (True, None, False),
        "b.py": (False, "1", False),
        "lucky.py": (False, None, True),
        "slow.py": (True, "1", False),
    }
    assert result["results"][-1]["expected"] == ["TLE", "MLE"]
    assert "pip install no_such_module" in result["skipped"][0]["reason"]
    assert (result["ok"], ws.run("verify").returncode) == (False, 1)


def test_verify_refuses_a_solution_that_is_not_there(ws):
    ws.case()
    ws.solution(ADD, "slow.py")
    ws.spec("submissions:\n  slwo.py: TLE")
    assert "t.yaml:2: slwo.py is not in t/; did you mean slow.py?" in ws.refused("verify", "t")


@needs("gcc")
@pytest.mark.parametrize("problem", ["rubik-cycle", "guess", "two-sum", "digit-sum"])
def test_the_bundled_problems_verify(ws, problem):
    spec = CHECKOUT / f"problems/{problem}.yaml"
    result = ws.json("verify", spec, "-j1", "--time-limit", "0.5")  # each TLE costs the whole limit
    assert result["ok"], result
    assert len(result["results"]) >= 3


@needs("gcc")
def test_the_cup_game(ws):
    for part in ("problems", "cases", "submissions"):
        shutil.copytree(CHECKOUT / part, ws.path / part, dirs_exist_ok=True)
    assert ws.json("submit", "submissions/cup-game/linked.c")["score"] == 100
    report = ws.json("submit", "submissions/cup-game/slicing.py", "--time-limit", "0.3")
    assert (report["verdict"], report["score"]) == ("TLE", 30)


def test_doctor(ws):
    """Only Python is on its PATH. `test_languages.py` builds the other languages' self-tests."""
    ws.write("judge.yaml", "languages: {go: {build: no-such-go}, odd: {extensions: .odd, run: python3 -c 1, self_test: x}}")  # fmt: skip
    (folder := ws.path / "bin").mkdir()
    (folder / "python3").symlink_to(sys.executable)
    languages = {row["language"]: row for row in ws.json("doctor", env={"PATH": folder})["languages"]}  # fmt: skip
    assert [languages[name]["status"] for name in ("c", "odd")] == ["missing", "failed"]
    assert languages["python"]["status"] == "ok"
    assert languages["python"]["version"].startswith("Python 3")
    assert "apt install golang-go" in languages["go"]["message"]


def test_help_groups_the_commands_by_who_uses_them(ws):
    groups = {part.split(":")[0]: part for part in ws.run("--help", cold=True).stdout.split("\n\n")}
    for title, command in {"Solving": "submit", "Setting": "export", "Teaching": "serve"}.items():
        assert f"\n  {command} " in groups[title]
    assert max(len(line) for part in groups.values() for line in part.splitlines()) <= 80
