"""case generate, case import, listen and submit --watch."""

import http.client
import json
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest
from programs import ADD, wait_until
from setting import setter, statuses, stored


def test_generate_redoes_only_what_changed_and_keeps_what_is_not_its_own(ws):
    setter(ws, "generate: {a: 1 2, big/b: 3 4, c: 5 6, mine: 7 8, twin: 2 3}")
    ws.case("mine"), ws.case("twin")
    first = {"a": "made", "big/b": "made", "c": "made", "mine": "kept", "twin": "unchanged"}
    assert statuses(ws, "generate", "t") == first
    ws.write("cases/t/c.ans", "edited\n")
    setter(ws, "generate: {a: 1 2, big/b: 4 4, c: 6 6, bad: 13 1, twin: 9 9}")
    second = {"a": "unchanged", "big/b": "made", "c": "kept", "bad": "refused", "twin": "kept"}
    assert statuses(ws, "generate", "t") == second
    assert stored(ws) == {
        "a": ("1 2\n", "3\n"),
        "big/b": ("4 4\n", "8\n"),
        "c": ("5 6\n", "edited\n"),
        "mine": ("2 3\n", "5\n"),
        "twin": ("2 3\n", "5\n"),
    }


@pytest.mark.parametrize("seed", ["random.getrandbits(60)", "int(time.time())"])
def test_generate_reports_a_generator_that_is_not_repeatable(ws, seed):
    setter(ws, "generate: {a: 1}")
    ws.write("problems/t/gen.py", f"import random, time; print({seed})")
    assert statuses(ws, "generate", "t") == {"a": "unrepeatable"}
    assert stored(ws) == {}


def test_the_validator_guards_add_import_and_verify(ws):
    setter(ws)
    assert "13 is unlucky" in ws.refused("case", "add", "t", "--input", "13 1")
    folder = ws.files({"1.in": "13 1", "1.out": "14"}, "x")
    assert "13 is unlucky" in ws.refused("case", "import", "t", folder)
    assert stored(ws) == {}
    ws.case("1", "13 1\n")
    assert "1.in: the validator valid.py refuses" in ws.json("verify")["faults"][0]


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("given", "answer", "name"),
    [
        ("1.in", "1.out", "1"),
        ("I.1", "O.1", "1"),
        ("tests/01", "tests/01.a", "01"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("in/x y.txt", "out/x y.txt", "x-y"),
    ],
)
def test_import_layouts(ws, given, answer, name, zipped):
    source = ws.files(
        {given: "\ufeff2 3\r\n", answer: "5\r\n", "7.in": "", "__MACOSX/._1": ""}, "x"
    )
    source = shutil.make_archive(source, "zip", source) if zipped else source
    assert statuses(ws, "import", "t", source) == {name: "imported", "7.in": "unpaired"}
    assert stored(ws) == {name: ("2 3\n", "5\n")}
    assert statuses(ws, "import", "t", source)[name] == "duplicate"


def test_import_overwrites_nothing_and_reads_cph(ws):
    setter(ws)
    ws.case("1", "2 3")
    saved = json.dumps(
        {"name": "A", "tests": [{"input": "4 4", "output": ""}, {"input": "2 3", "output": "5"}]}
    )
    source = ws.files({"1.in": "1 1\n", "1.out": "2\n", ".cph/.a.cpp_f0.prob": saved}, "x")
    ws.json("case", "import", "t", source)
    assert stored(ws) == {"1": ("2 3", "5\n"), "1-1": ("1 1\n", "2\n"), "cph-1": ("4 4\n", "8\n")}


@pytest.mark.parametrize("command", ["generate", "import"])
def test_a_kill_leaves_only_whole_cases(ws, command):
    numbers = range(100, 130)
    setter(ws, "generate:\n" + "".join(f"  c{n}: {n} 1\n" for n in numbers))
    ws.files(
        {f"c{n}.in": f"{n} 1\n" for n in numbers} | {f"c{n}.out": f"{n + 1}\n" for n in numbers},
        "x",
    )
    args = ["case", command, "t", *(["x"] if command == "import" else [])]
    whole = {f"c{n}": (f"{n} 1\n", f"{n + 1}\n") for n in numbers}
    for goal in (2, 9, 17):
        with ws.start(*args) as process:
            wait_until(lambda goal=goal: len(stored(ws)) >= goal)
            process.kill()
        assert stored(ws).items() <= whole.items()
    assert ws.run(*args).returncode == 0
    assert stored(ws) == whole


def post(port, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    headers = {"Content-Type": "application/json"} | {
        k.replace("_", "-"): v for k, v in headers.items()
    }
    connection.request("POST", "/", body if isinstance(body, str) else json.dumps(body), headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_listen(ws):
    problem = {"name": "../Á. Sum: \x1b[2J#1", "url": "u", "timeLimit": 1500, "memoryLimit": 64}
    problem |= {"tests": [{"input": "2 3\n", "output": "5\n"}], "batch": {"id": "b", "size": 3}}
    with ws.start("listen", "--port", "0", "--once", "--json") as process:
        try:
            port = int(re.search(r"127.0.0.1:(\d+)", process.stderr.readline())[1])
            assert post(port, problem, Origin="https://page.example") == 403
            assert post(port, problem, Host="page.example") == 403
            assert post(port, problem, Content_Type="text/plain") == 415
            assert post(port, "", Content_Length=str(1 << 30)) == 413
            assert {post(port, body) for body in ("{", "[]", problem | {"tests": [1]})} == {400}
            for body in (problem, problem, problem | {"name": "T"}):
                assert post(port, body, Origin="chrome-extension://abc") == 200
            received = json.loads(process.communicate(timeout=60)[0])["problems"]
        finally:
            process.kill()
    name = "a-sum-2j-1"
    assert [(one["problem"], one["cases"]) for one in received] == [
        (name, 1),
        (name, 0),
        ("t-2", 1),
    ]
    assert (ws.path / "problems/t.yaml").read_text() == ""
    report = ws.json("submit", ws.write("a.py", ADD), "-p", name)
    assert (report["verdict"], report["limits"]["time"]) == ("AC", 1.5)


def test_watch(ws, tmp_path):
    ws.case("1"), ws.case("2", "1 1\n", "2\n")
    log = tmp_path / "log"

    def rounds(count):
        wait_until(lambda: log.read_text().count("Watching") >= count)
        time.sleep(0.05)
        return log.read_text().split("Watching")[count - 1]

    source = ws.solution("print(5)")
    with (
        log.open("w") as out,
        ws.start("submit", source, "--watch", stdout=out, stderr=out) as judge,
    ):
        try:
            assert "WA  on case 2" in rounds(1)
            ws.write("draft", "print(2)").replace(source)
            assert re.search(r"(?s)Case 2 failed last time. Now: AC.*WA  on case 1", rounds(2))
            ws.write("draft", "time_limt: 1").replace(ws.path / "problems/t.yaml")
            assert "did you mean" in rounds(3)
            ws.spec("")
            rounds(4)
            ws.write("draft", "2\n").replace(ws.path / "cases/t/1.ans")
            assert "AC  2 cases" in rounds(5)
        finally:
            judge.send_signal(signal.SIGINT)
    assert judge.returncode == 130


KILLED_AT_A_RENAME = """
import os, sys
from judge.__main__ import run
left = int(sys.argv.pop(1))
def count(event, args):
    global left
    if event == "os.rename" and "/cases/t/" in str(args[1]) and not (left := left - 1):
        os.kill(os.getpid(), 9)
sys.addaudithook(count)
run()
"""


@pytest.mark.parametrize("rename", [1, 2, 3, 5])
def test_a_killed_generation_disowns_nothing_even_if_the_spec_then_changes(ws, rename):
    setter(ws, "generate: {old: 1 1}")
    ws.json("case", "generate", "t")
    setter(ws, "generate: {old: 2 2, new: 3 3}")
    call = [sys.executable, "-c", KILLED_AT_A_RENAME, str(rename), "case", "generate", "t", "-j1"]
    assert subprocess.run(call, cwd=ws.path).returncode == -signal.SIGKILL
    setter(ws, "generate: {old: 4 4, new: 5 5}")
    assert statuses(ws, "generate", "t") == {"old": "made", "new": "made"}
    assert stored(ws) == {"old": ("4 4\n", "8\n"), "new": ("5 5\n", "10\n")}


def test_an_interrupted_generation_leaves_a_whole_record(ws):
    setter(ws, "generate:\n" + "".join(f"  c{n}: {n} 1\n" for n in range(100, 400)))
    with ws.start("case", "generate", "t", "-j2") as process:
        wait_until(lambda: stored(ws))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "interrupted\n"
    assert [path.name for path in ws.path.glob("cases/t/.*")] == [".generated.json"]
    record = json.loads((ws.path / "cases/t/.generated.json").read_text())
    assert record["cases"].keys() == stored(ws).keys()


def test_a_damaged_record_is_named_and_kept(ws):
    setter(ws, "generate: {a: 1 1}")
    ws.write("cases/t/.generated.json", "<<<<<<< HEAD\n")
    assert ".generated.json is damaged" in ws.run("case", "generate", "t").stderr
    assert (ws.path / "cases/t/.generated.damaged").read_text() == "<<<<<<< HEAD\n"
    assert stored(ws) == {"a": ("1 1\n", "2\n")}


def test_duplicates_that_are_longer_than_a_chunk(ws):
    long, blank = "7 " * 200_000, " " * 300_000
    ws.case("1", long, long)
    files = {"a.in": long + blank, "a.ans": long.replace(" ", "\r\n"), "b.in": long, "b.ans": "7"}
    source = ws.files(files | {"c.in": long + blank + "7", "c.ans": ""}, "x")
    found = [(c["status"], c["message"]) for c in ws.json("case", "import", "t", source)["cases"]]
    twins = [("duplicate", "of 1"), ("duplicate", "of 1, with another answer")]
    assert found == [*twins, ("imported", "")]


@pytest.mark.parametrize("flags", [(), ("--input-file", "/dev/stdin"), ("--input-file", "big")])
def test_add_a_long_input_with_windows_line_ends(ws, flags):
    ws.write("big", text := "\ufeff" + "1 2\r\n" * 100_000)
    ws.json("case", "add", "t", "--answer", "3", *flags, stdin=text)
    assert (ws.path / "cases/t/1.in").read_bytes() == b"1 2\n" * 100_000


GROUPS = """groups:
  sample: {points: 0}
  basics: {}
  small: {points: 30, requires: basics, time_limit: 3s}
  big: {points: 70}
  extra: {}
"""


def subtasks(ws, more=""):
    setter(ws, GROUPS + more)
    ws.write("problems/t/gen.py", "print(7, 7)")
    ws.case("small/1"), ws.case("big/1", "1 4\n")


def saved(ws, *flags, source="print(5)"):
    find = ws.json("stress", ws.solution(source), "--save", "--shrink-time", "1ms", *flags)
    return find["saved"] and find["saved"].partition("cases/t/")[2]


def test_a_find_is_saved_where_it_costs_points(ws):
    subtasks(ws)
    ws.case("sample/1", "7 7\n", "14\n"), ws.case("loose", "7 7\n", "14\n")
    assert ws.submit("print(5)")["score"] == 100
    assert saved(ws) == saved(ws) == "big/stress-1.in"
    assert ws.submit("print(5)")["score"] == 30
    assert saved(ws, "--group", "small/") == "small/stress-1.in"
    assert "did you mean small?" in ws.refused("stress", "submissions/t/a.py", "--group", "smal")


def test_a_find_is_judged_under_its_groups_limits(ws):
    subtasks(ws, "time_limit: 50ms\n")
    slow = "import time\nwhile time.process_time() < 0.3: pass\nprint(14)"
    assert saved(ws, "--group", "small", "--runs", "1", source=slow) is None
    flags = ("--group", "small", "--time-limit", "50ms")
    assert saved(ws, *flags, source=slow) == "small/stress-1.in"
    assert saved(ws, source=slow) == "big/stress-1.in"  # it passes the twin in `small`


def test_a_new_case_that_costs_no_points_is_pointed_out(ws):
    subtasks(ws, "generate: {big/g: 1, extra/g: 2}")

    def note(*args):
        done = ws.run("case", *args)
        assert done.returncode == 0
        return "".join(re.findall("failing (.*) costs no points", done.stderr))

    groups = ("", "sample", "basics", "small", "bgi")
    notes = [note("add", "t", "--input", "1 1", "--group", group) for group in groups]
    assert notes == ["1", "sample/1", "", "", "bgi/1"]
    assert note("generate", "t") == "extra/g"
    ws.files({"x.in": "9 9\n", "x.ans": "18\n"}, "x")
    assert note("import", "t", "x") == "x"
    twice = [statuses(ws, "import", "t", "x", "--group", "big") for _ in range(2)]
    assert twice == [{"big/x": "imported"}, {"big/x": "duplicate"}]
    setter(ws)
    assert note("add", "t", "--input", "1 1") == ""
