"""A file called `brute.*` is the reference of a problem that names none."""

import os

import pytest

DESCRIBED = "input: {format: a b, where: {a b: 0..1e9}}\n"
RIGHT = "a, b = map(int, input().split())\nprint(a + b)\n"
WRONG_ON_ZERO = "a, b = map(int, input().split())\nprint(a + b if a else 0)\n"


@pytest.fixture
def ws(ws):
    ws.spec(DESCRIBED)
    ws.case("sample")
    os.utime(ws.solution(WRONG_ON_ZERO, "main.py"), (1, 1))
    return ws


def test_it_answers_and_is_passed_over_and_litter_is_no_rival(ws):
    ws.files({"Brute.py": RIGHT, "brute.exe": "x", "brute.cpp": ""}, "submissions/t")
    done = ws.run("case", "add", "t", "new", "--input", "4 4")
    assert done.stderr == "note: the reference is submissions/t/Brute.py\n"
    assert (ws.path / "cases/t/new.ans").read_text() == "8\n"
    assert ws.json("submit", "-p", "t")["submission"] == "main.py"
    assert ws.json("stress", "-p", "t")["input"] == "0 1\n"


def test_two_stop_only_a_command_that_needs_one(ws):
    ws.files({"brute.py": RIGHT, "BRUTE.c": "int main() {}"}, "submissions/t")
    assert "could each be the reference" in ws.refused("stress", "-p", "t")
    assert ws.json("submit", "-p", "t")["verdict"] == "AC"
    ws.spec(DESCRIBED + "submissions: {BRUTE.c: WA}")
    assert ws.run("case", "add", "t", "--input", "4 4").returncode == 0


def test_one_that_is_wrong_on_a_sample_blames_nobody_and_writes_nothing(ws):
    ws.solution("print(6)", "brute.py")
    for command in (("stress", "-p", "t"), ("case", "add", "t", "--input", "4 4")):
        assert "brute force is itself wrong on the sample sample" in ws.refused(*command)
    assert len(list((ws.path / "cases/t").glob("*.in"))) == 1


def test_verify_allows_it_a_tle_unless_the_spec_names_a_reference(ws):
    ws.solution("while True: pass", "brute.py")
    (ws.path / "submissions/t/main.py").unlink()
    ws.spec("time_limit: 0.05")
    assert ws.run("verify", "t").returncode == 0
    ws.write("right.py", RIGHT)
    ws.spec("{time_limit: 0.05, reference: ../right.py}")
    assert ws.run("verify", "t").returncode == 1


def test_one_that_is_wrong_on_another_short_case_gets_a_note(ws):
    ws.solution(WRONG_ON_ZERO, "brute.py"), ws.case("zero", "0 7\n", "7\n")
    done = ws.run("case", "add", "t", "--input", "4 4")
    assert done.returncode == 0 and "the brute force gets WA on the case zero" in done.stderr
