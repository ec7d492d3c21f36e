"""`checker: regex`."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.errors import UsageError
from judge.formats import load
from judge.judging import built_in, regex_checker
from judge.judging.standalone import patterns
from judge.model import Comparison
from judge.sandbox.blob import Blob

GREETING = b"(?i)sum( is|:) 5\\b\nbye\n"


def ruling(output, answer):
    return built_in.compare(Blob.of(output), Blob.of(answer), Comparison("regex"))


@pytest.mark.parametrize(
    ("output", "answer", "said"),
    [
        (b"Hello. The Sum is 5.\nOk, bye!", GREETING, ""),
        (b"sum: 55\nbye", GREETING, "(line 1 of the answer) was not found anywhere in the output"),
        (b"bye\nsum: 5\n", GREETING, "'bye' (line 2 of the answer) was not found after 'sum: 5' on line 2 of the output"),
        (b"", b"a", "printed nothing; the pattern 'a'"),
        (b"a\r\nb\r\n", b"\xef\xbb\xbf^a$\r\n \r\n\r\n^b$\r\n", ""),
        (b"ab", b"a\n^b", "'^b' (line 2"),
        (b"aa", b"aa\na", "'a' (line 2"),
        (b"a\n", b"a \n", "the white space at the pattern's start or end counts"),
        ("É".encode(), "(?i)é".encode(), ""),
        (b"\xfe", b"\xff", "'\\xff'"),
    ],
)  # fmt: skip
def test_patterns_are_searched_for_in_order(output, answer, said):
    found = ruling(output, answer)
    assert (found.verdict, said in found.message) == ("WA" if said else "AC", True), found.message


@settings(max_examples=60)
@given(st.text("a1 \t\r\n\\.^$*+?{}[]|()#-é\x0c", max_size=20).map(str.encode))
def test_an_escaped_output_is_plain_text(output):
    answer = patterns.escaped(output)
    assert ruling(output, answer).verdict == "AC"
    if answer.strip():
        assert ruling(b"x" * 30, answer).verdict == "WA"


def test_a_slow_search_is_stopped_on_any_thread(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS", 0.1)
    jobs = [(b"x" + b"a" * 60, b"x\n(a+)+b"), (b"1" * 10**6, b"\\d+x"), (b"ab", b"(a+)+b")]
    with ThreadPoolExecutor(2) as threads:
        nested, square, right = threads.map(lambda job: ruling(*job), jobs)
    assert (nested.verdict, square.verdict, right.verdict) == ("WA", "WA", "AC")
    assert "'(a+)+b' (line 2 of the answer) took more than 0.1 s" in nested.message


@pytest.mark.parametrize(
    "pattern", ["(", "a{99999999999999999999}", "(?a)(?u)x", "a\\", "(" * 5000]
)
def test_a_bad_pattern_is_found_whatever_the_output(pattern):
    error = regex_checker.bad_pattern(Blob.of(f"missing\n\n{pattern}".encode()), "1.ans")
    assert str(error).startswith("1.ans:3: ")


def test_each_way_in_names_a_bad_pattern(ws):
    ws.spec("checker: regex")
    ws.case("1", "1\n", "ok\n")
    assert "cases/t/2.ans:2: '(' is no" in ws.refused(
        "case", "add", "t", "--input", "2", "--answer", "a\n("
    )
    ws.files({"new/a.in": "3\n", "new/a.ans": "*\n"})
    assert "new/a.ans:1: '*' is no" in ws.refused("case", "import", "t", "new")
    assert len(list((ws.path / "cases/t").glob("*.in"))) == 1
    edited = ws.run("case", "edit", "t", "1", env={"VISUAL": "sed -i s/ok/[/"})
    assert (edited.returncode, "cases/t/1.ans:1: '[' is no" in edited.stderr) == (1, True)
    assert "cases/t/1.ans:1: '[' is no" in ws.refused("verify", "t")
    assert "cases/t/1.ans:1: '[' is no" in ws.refused("export", "t", "out")
    report = ws.submit("print(1)")
    assert (report["verdict"], "cases/t/1.ans:1: " in report["message"]) == ("JE", True)


def test_the_answers_of_a_reference_are_escaped(ws):
    spec = "reference: t/ref.py\ngenerator: t/gen.py\ngenerate: {g: '1'}\n"
    ws.files({"ref.py": "print('f(x) = 1.5 ')", "gen.py": "print(1)"}, "problems/t")
    for checker in ("tokens", "regex"):  # the change makes the generated answer stale
        ws.spec(f"{spec}checker: {checker}")
        done = ws.run("case", "generate", "t")
    assert (ws.path / "cases/t/g.ans").read_text() == "f\\(x\\) = 1\\.5(?!\\.?\\d)\n"
    assert "within a longer number" not in done.stderr
    added = ws.run("case", "add", "t", "--input", "2", "--answer", "5")
    assert "also found within a longer number" in added.stderr


def test_a_references_number_is_not_found_within_a_longer_one():
    answer = patterns.escaped(b"5\n")
    for output in (b"15", b"-5", b"50", b"5.1", b"0.5"):
        assert ruling(output, answer).verdict == "WA", output
    for output in (b"5", b"It is 5.", b"Of 15 I chose 5"):
        assert ruling(output, answer).verdict == "AC", output


def test_a_wrong_answer_has_only_its_own_reason(ws):
    ws.spec("checker: regex")
    ws.case("1", "2\n1\n2\n", "1\n4000000000\n")
    case = ws.submit("input('Count: '); print(1); print(-294967296)")["cases"][0]
    assert case["message"].endswith("where the last match ended")
    assert (case["test"], case["difference"]) == (None, None)


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("checker: regex\nprompts: ignore", "t.yaml:2: .*take `prompts` out"),
        ("checker: {type: regex, ignore_case: true}", r"start a pattern with \(\?i\)"),
    ],
)
def test_keys_that_do_not_go_with_it(ws, spec, said):
    with pytest.raises(UsageError, match=said):
        load.load(ws.write("problems/t.yaml", spec))


def test_a_package_gets_a_validator(ws):
    ws.spec("checker: regex")
    ws.case("1", "1\n", GREETING)
    assert ws.run("export", "t", "out").returncode == 0
    (validator,) = (ws.path / "out").rglob("patterns.py")
    (answer,) = (ws.path / "out").rglob("*.ans")
    command = [sys.executable, validator, "input", answer, ws.path]
    statuses = [subprocess.run(command, input=text).returncode for text in (b"Sum: 5 bye", b"bye")]
    assert statuses == [42, 43]
