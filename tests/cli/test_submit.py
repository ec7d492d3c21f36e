import contextlib
import os
import pty
import signal

import pytest
from programs import ADD, burn, c, needs, verdicts

GROUPS = """
groups:
  b: {points: 20}
  a: {points: 30, time_limit: 7}
  c: {points: 50, requires: [a]}
"""
ECHO = "print(input())"


def test_the_report(ws):
    report = ws.submit(ADD)
    expected = {"schema": 1, "problem": "t", "submission": "a.py", "language": "python"}
    assert report.items() >= (expected | {"verdict": "AC", "score": None, "message": ""}).items()
    assert report["limits"] == {"time": 2.0, "memory": 256 << 20, "output": 64 << 20}
    (case,) = report["cases"]
    assert case.items() >= {"name": "1", "verdict": "AC", "message": "", "stderr": ""}.items()
    assert min(case["cpu_time"], case["wall_time"], case["memory"]) > 0


@pytest.mark.parametrize("jobs", ["1", "4"])
def test_the_first_failure_in_natural_order_decides(ws, jobs):
    for name, given in {"1": "5", "2": "slow", "10": "crash", "11": "5"}.items():
        ws.case(name, given)
    source = (
        "import time\nx = input()\nassert x != 'crash'\ntime.sleep(.3 * (x == 'slow'))\nprint(x)"
    )
    assert verdicts(ws.submit(source, "a.py", "-j", jobs)) == {"1": "AC", "2": "WA"}
    report = ws.submit(source, "a.py", "-j", jobs, "--all")
    assert (report["verdict"], list(verdicts(report).values())) == ("WA", ["AC", "WA", "RE", "AC"])


def test_groups_earn_points_and_require_each_other(ws):
    ws.spec(GROUPS)
    for name in ("a/1", "a/2", "b/1", "c/1"):
        ws.case(name, "0" if name == "a/1" else "5")
    report = ws.submit(ECHO)
    assert list(verdicts(report).items()) == [("b/1", "AC"), ("a/1", "WA"), ("a/2", "AC")]
    assert [case["time_limit"] for case in report["cases"]] == [2, 7, 7]
    assert (report["score"], report["max_score"]) == (20, 100)
    assert ws.submit(ECHO, "a.py", "--all")["score"] == 20
    assert ws.submit("print(5)")["score"] == 100
    assert "skipped   0/50  requires a" in ws.run("submit", ws.solution(ECHO)).stdout


def test_a_failed_group_does_not_cost_an_independent_one(ws):
    ws.spec(GROUPS)
    for name in ("a/1", "b/1", "c/1"):
        ws.case(name, "0" if name == "b/1" else "5")
    assert ws.submit(ECHO)["score"] == 80


def test_a_group_without_cases_earns_nothing(ws):
    ws.spec(GROUPS)
    ws.case("a/1")
    assert "group b has points but no cases" in ws.refused("submit", ws.solution(ADD))


def test_time_factors_and_flags(ws):
    ws.spec("time_limit: 0.1\ntime_factors: {python: 30}")
    assert ws.submit(burn(0.6) + ADD)["verdict"] == "AC"
    report = ws.submit(burn(0.6) + ADD, "a.py", "--time-limit", "200ms", "--memory-limit", "1GiB")
    assert (report["verdict"], report["limits"]["memory"]) == ("TLE", 1 << 30)


def test_cases_need_no_workspace(ws):
    (ws.path / "problems/t.yaml").unlink()
    (ws.path / "problems").rmdir()
    ws.files({"a.py": ADD, "x/1.in": "2 3", "x/1.out": "5"})
    assert ws.json("submit", "a.py", "--cases", "x")["verdict"] == "AC"
    assert sorted(os.listdir(ws.path)) == ["a.py", "x"]


def test_cases_take_the_checker_of_a_spec_that_is_found(ws):
    ws.spec("checker: {tolerance: 0.5}")
    ws.files({"x/1.in": "2 3", "x/1.out": "5.25"})
    assert ws.submit(ADD, "a.py", "--cases", "x")["verdict"] == "AC"


def test_text_saved_on_windows_is_the_same_text(ws):
    ws.spec("checker: exact")
    ws.case("1", "\ufeffab\r\n", "\ufeff3\r\n")
    assert ws.submit("import sys; print(len(sys.stdin.buffer.read()))")["verdict"] == "AC"


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("print(6)", "WA", ["line 1: expected '5', got '6'", "Input\n  2 3"]),
        ("print(5 // 0)", "RE", ["exit status 1", '"a.py", line 1', "ZeroDivisionError"]),
        ("import os; os.abort()", "RE", ["SIGABRT", "aborted"]),
        ("print(5", "CE", ["SyntaxError"]),
        (burn(9), "TLE", ["Case 1", "computing", "the limit is 0.5 s"]),
        ("import time; time.sleep(30)", "TLE", ["waiting"]),
        ("print('x' * 4000000)", "OLE", ["more than 1 MiB"]),
    ],
)
def test_a_failure_explains_itself_and_the_verdict_still_fails_last(ws, source, verdict, words):
    ws.spec("time_limit: 0.5\noutput_limit: 1")
    ws.case()
    out = ws.run("submit", ws.solution(source)).stdout
    assert out.splitlines()[-1].startswith(verdict)
    assert all(word in out for word in words), out


@needs("gcc")
def test_many_passing_cases_fold(ws):
    for number in range(300):
        ws.case(str(number))
    out = ws.run("submit", ws.solution(c('puts("5");'), "a.c")).stdout
    assert "300 cases  AC" in out
    assert len(out.splitlines()) == 5


def test_a_warning_cannot_drive_the_terminal(ws):
    ws.case()
    cache = ws.write("\x1b[2J", "")
    assert (
        r"\x1b[2J" in ws.run("submit", ws.solution(ADD), env={"XDG_CACHE_HOME": str(cache)}).stderr
    )


def test_a_submission_cannot_drive_the_terminal(ws):
    ws.case()
    source = r"import sys; print('\x1b]0;x\x07[bold]y'); print('\x1b[2J\x9b', file=sys.stderr)"
    ours, theirs = pty.openpty()
    with ws.start("submit", ws.solution(source, "[red]a.py"), stdout=theirs) as process:
        process.communicate()
    os.close(theirs)
    shown = b""
    with open(ours, "rb", 0) as terminal, contextlib.suppress(OSError):  # its end is an error
        while chunk := terminal.read(1 << 16):
            shown += chunk
    screen = shown.decode()
    assert all(text in screen for text in (r"\x1b]0;x\x07[bold]y", r"\x1b[2J\x9b", "[red]a.py"))
    assert not any(code in screen for code in ("\x1b]", "\x1b[2J", "\x9b"))


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["submit", "missing.py"], "missing.py: no such file"),
        (["submit", "a.py"], "--problem"),
        (["submit", "a.py", "-p", "tt"], "did you mean t?"),
        (["submit", "a.py", "-p", "t", "-j", "0"], "whole number"),
        (["submit", "a.py", "-p", "t", "--time-limit", "2000"], "2000ms"),
        (["submit", "a.py", "--cases", "nowhere"], "no such folder"),
        (["sumbit"], "invalid choice"),
    ],
)
def test_a_wrong_call_gets_one_message(ws, args, words):
    ws.write("a.py", ADD)
    (message,) = ws.refused(*args).splitlines()
    assert words in message


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("print('MemoryError', file=sys.stderr); print(4)", "WA"),
        ("print('MemoryError is next', file=sys.stderr); exit(1)", "RE"),
        ("try: [0] * 10**14\nexcept MemoryError: traceback.print_exc()\n[][0]", "RE"),
    ],
)
def test_talk_of_memory_is_no_mle(ws, source, verdict):
    assert ws.submit(f"import sys, traceback\n{source}")["verdict"] == verdict


@pytest.mark.parametrize(
    ("source", "number"), [("import os; os.abort()", signal.SIGABRT), ("exit(6)", None)]
)
def test_only_death_by_a_signal_suggests_the_debug_build(ws, source, number):
    (case,) = ws.submit(source)["cases"]
    assert (case["verdict"], case["signal"]) == ("RE", number)
    assert ("add --debug" in ws.run("submit", ws.solution(source)).stdout) == bool(number)


def test_an_accepted_solution_loads_nothing_that_explains_a_failure(ws):
    def imported(source):
        done = ws.run(
            "submit", ws.solution(source), env={"PYTHONPROFILEIMPORTTIME": "1"}, cold=True
        )
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    ws.case()
    modules = {f"judge.judging.{name}" for name in ("faults", "hints", "prompts", "tolerance")}
    assert (imported(ADD) & modules, imported("print(6)") & modules) == (set(), modules)
