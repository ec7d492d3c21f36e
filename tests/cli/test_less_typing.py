"""Templates, the start of an id, the file saved last, and what `listen` makes of a round."""

import http.client
import json
import os
import re
import subprocess

import pytest
import yaml
from conftest import JUDGE
from programs import ADD, needs, wait_until

WRONG = "print(0)\n"


def inside(ws, folder, *args):
    command = [*JUDGE, *args]
    return subprocess.run(command, cwd=ws.path / folder, input="", capture_output=True, text=True)


def receive(ws, *problems):
    """Post one round, as the extension does."""
    with ws.start("listen", "--port", "0", "--once", "--json") as process:
        try:
            port = int(re.search(r"127.0.0.1:(\d+)", process.stderr.readline())[1])
            for one in problems:
                body = {"tests": [{"input": "2 3\n", "output": "5\n"}]}
                body["batch"] = {"id": "batch", "size": len(problems)}
                body |= {"name": one} if isinstance(one, str) else one
                connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
                headers = {"Content-Type": "application/json"}
                connection.request("POST", "/", json.dumps(body), headers)
                assert connection.getresponse().status == 200
                connection.close()
            return json.loads(process.communicate(timeout=60)[0])["problems"]
        finally:
            process.kill()


def saved_in_order(ws, files):
    for second, (name, text) in enumerate(files.items(), 1):
        os.utime(ws.solution(text, name), (second, second))


def test_templates_start_a_solution_and_overwrite_none(ws, tmp_path):
    config = tmp_path / "config/judge"
    config.mkdir(parents=True)
    (config / "judge.yaml").write_text("templates: {cpp: a.cpp, java: t.java, rs: a.rs}")
    (config / "t.java").write_bytes(b"\xef\xbb\xbfclass Main {}\r\n")
    ws.files({"judge.yaml": "templates: {cpp: b.cc, py: b.py, rust: }", "b.cc": "//", "b.py": "#"})
    ws.write("submissions/u/mine.py", ADD)
    made = ws.json("new", "u", env={"XDG_CONFIG_HOME": str(config.parent)})["solutions"]
    folder = ws.path / "submissions/u"
    assert sorted(made) == sorted(map(str, folder.iterdir()))
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {
        "Main.java": b"\xef\xbb\xbfclass Main {}\r\n",
        "main.cc": b"//",
        "mine.py": ADD.encode(),
    }


def test_a_problem_is_made_with_no_template_or_a_missing_one(ws):
    assert "templates: {cpp: FILE}" in ws.run("new", "u").stdout
    ws.write("judge.yaml", "templates: {cpp: gone.cpp}")
    assert "gone.cpp is not used" in ws.run("new", "v").stderr
    assert (ws.path / "submissions/v").is_dir()
    assert ws.submit(ADD)["verdict"] == "AC"
    ws.write("judge.yaml", "templates: {pyton: a.py}")
    assert "judge.yaml:1: templates: unknown language pyton" in ws.run("new", "w").stderr


@needs("gcc")
@pytest.mark.parametrize("place", ["workspace", "config/judge"])
def test_a_templates_includes_go_on_working(ws, tmp_path, place):
    source = '#include <stdio.h>\n#include "lib/five.h"\nint main() { printf("%d", FIVE); }'
    files = {"judge.yaml": "{library: lib, templates: {c: t.c}}", "lib/five.h": "#define FIVE 5"}
    ws.files(files | {"t.c": source}, under=tmp_path / place)
    env = {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    assert ws.run("new", "u", env=env).stderr == ""
    ws.files({"cases/u/1.in": "", "cases/u/1.ans": "5"})
    assert ws.json("submit", "-p", "u", env=env)["verdict"] == "AC"


def test_a_module_that_the_copy_cannot_find_is_named(ws):
    ws.files({"judge.yaml": "templates: {py: t.py}", "t.py": "import mine", "mine.py": ""})
    assert "t.py uses mine.py, which its copy does not find" in ws.run("new", "u").stderr


def test_a_letter_means_the_round_received_last(ws):
    receive(ws, "A. Old", "B. Old", "C. Old", "Problem 1. Cows")
    receive(ws, "Problem B - New", "C1. Easy", "C2. Hard")
    receive(ws, "Backspace")
    ws.write("a.py", ADD)
    done = ws.run("submit", "a.py", "-p", "B", "--json")
    assert json.loads(done.stdout)["problem"] == "problem-b-new"
    assert done.stderr == "B is taken as problem-b-new, received last\n"
    assert [ws.json("show", start)["id"] for start in ("a", "1", "ba")] == [
        "a-old",
        "problem-1-cows",
        "backspace",
    ]
    assert "c1-easy\n  c2-hard" in ws.refused("show", "c")
    assert "(b-old)" in inside(ws, "submissions/b-old", "show", "b").stdout
    receive(ws, "B. Old")
    assert ws.json("case", "list", "b")["problem"] == "b-old"


@pytest.mark.parametrize(
    "call",
    ["case rm b sample-1", "case edit b sample-1", "case add b --input 1 --answer 1",
     "case generate b", "grade b a.py", "rejudge b", "stress a.py -p b --save"],
)  # fmt: skip
def test_what_changes_or_grades_never_guesses(ws, call):
    ws.files({"problems/b-old.yaml": "", "problems/b-new.yaml": "", "a.py": ADD})
    ws.write("problems/.received", "1 b-old\n2 b-new\n")
    assert "b starts several ids" in ws.refused(*call.split())


def test_an_exact_id_or_a_path_wins(ws):
    ws.files({"problems/tt.yaml": "", "problems/pack-2.yaml": "", "pack/problem.yaml": "name: P"})
    ws.files({"pack/data/secret/1.in": "", "pack/data/secret/1.ans": ""})
    assert [ws.json("show", name)["id"] for name in ("t", "pack", "pa")] == ["t", "pack", "pack-2"]


def test_no_file_means_the_solution_saved_last(ws):
    ws.case()
    ws.spec("{reference: ../submissions/t/brute.py, generator: ../submissions/t/gen.py}")
    later = {"brute.py": WRONG, "gen.py": WRONG, "part.py": "X = 1", "empty.py": ""}
    litter = dict.fromkeys(("a.h", "a.py~", ".a.py.swp", "._a.py", "#a.py#", "in.txt"), WRONG)
    saved_in_order(ws, {"a.py": WRONG, "b.py": f"import part\n{ADD}", **later, **litter})
    done = inside(ws, "submissions/t", "submit")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, "Taking b.py, saved last")
    assert set(re.findall(r"Leaving (\S+):", done.stderr)) == set(later)
    assert ws.json("submit", "-p", "t")["submission"] == "b.py"
    assert "name a FILE" in ws.refused("submit")
    assert "no solution is in" in ws.refused("submit", "-p", "t", "--language", "c")


def test_watch_stays_with_the_file_that_it_took(ws, tmp_path):
    ws.case()
    source, log = ws.solution(WRONG), tmp_path / "log"
    with log.open("w") as out, ws.start("submit", "-p", "t", "--watch", stdout=out, stderr=out) as judge:  # fmt: skip
        try:
            wait_until(lambda: "Watching" in log.read_text())
            ws.write("draft", ADD).replace(source)
            ws.solution(WRONG, "b.py")
            wait_until(lambda: "AC  1 case" in log.read_text())
        finally:
            judge.terminate()
    assert log.read_text().count("Taking submissions/t/a.py") == 1


def test_a_lone_reference_is_taken_and_called_so(ws):
    ws.case(), ws.solution(ADD), ws.spec("reference: ../submissions/t/a.py")
    done = ws.run("submit", "-p", "t")
    assert (done.returncode, "a.py, the reference" in done.stderr) == (0, True)


def test_case_commands_need_no_id_among_the_solutions(ws):
    ws.solution(ADD), ws.files({"problems/u.yaml": "", "got/x.in": "4 4\n", "got/x.out": "8\n"})
    texts = ("--input", "1 1", "--answer", "2")
    calls = [("add", *texts), ("add", "big", *texts), ("add", "u", *texts), ("add", "t", *texts)]
    for call in (*calls, ("import", "../../got"), ("rm", "1"), ("show", "big"), ("list",)):
        done = inside(ws, "submissions/t", "case", *call)
        assert done.returncode == 0, done.stderr
    assert sorted(str(file.relative_to(ws.path)) for file in ws.path.glob("cases/*/*.in")) == [
        "cases/t/2.in",
        "cases/t/big.in",
        "cases/t/x.in",
        "cases/u/1.in",
    ]
    assert "inside submissions/ID/" in ws.refused("case", "list")


def test_listen_takes_named_files_and_says_what_it_cannot(ws):
    def named(name):
        return {"type": "file", "fileName": name}

    ws.files({"judge.yaml": "templates: {py: t.py}", "t.py": "print(5, file=open('a.out', 'w'))"})
    received = receive(
        ws,
        {"name": "A", "input": named("a.in"), "output": named("a.out")},
        {"name": "B", "input": {"type": "regex", "pattern": ".*"}, "output": named("b.txt")},
        {"name": "C", "input": named("../c.in"), "output": {"type": "stdout"}},
        {"name": "D", "input": named("d.in"), "interactive": True},
        {"name": "E", "input": named("e"), "output": named("e")},
    )
    specs = [yaml.safe_load((ws.path / f"problems/{name}.yaml").read_text()) for name in "abcde"]
    assert [spec.get("files") for spec in specs] == [
        {"input": "a.in", "output": "a.out"},
        {"output": "b.txt"},
        None,
        None,
        {"input": "e"},
    ]
    assert received[0]["message"] == ""
    for one, word in zip(received[1:], ("pattern", "../c.in", "interactive", "'e'"), strict=True):
        assert word in one["message"]
    assert ws.json("submit", *received[0]["solutions"])["verdict"] == "AC"
