"""The report names the first test that fails in a file of many, and only where that is certain."""

import pytest

from judge import load_problem
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Program, codec
from judge.report import failure
from judge.search.failing_test import search

ARRAYS = "input:\n  format: |\n    t\n    t:\n      n\n      a[n]\n  where: {t: 1..1e4, n: 0..9, a: 0..1e5}\n"
TESTS = [[4, 1], [2, 3, 9], [5], [7, 8, 6], [1, 2], [7, 3]]


def arrays(tests=TESTS):
    return f"{len(tests)}\n" + "".join(f"{len(a)}\n{' '.join(map(str, a))}\n" for a in tests)


def each(body, before=""):
    """A program that runs `body` on each array `a`, which is test `k`."""
    loop = "for k in range(1, int(input()) + 1):\n input(); a = list(map(int, input().split()))"
    return f"{before}\n{loop}\n {body}\n"


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(search, "SECONDS", 60)


def searched(ws, source, given, answer, spec="", brute=None):
    ws.spec(spec)
    ws.case("1", given, answer)
    if brute:
        ws.solution(brute, "brute.py")
    with Executor(1) as executor:
        prepared = PreparedProblem(executor, load_problem(ws.path / "problems/t.yaml"))
        solution = prepared.gather(Program(ws.solution(source)))
        plain = prepared.judge(solution)
        report = search.with_failed_test(prepared, solution, plain)
    assert report._replace(cases=(report.failure._replace(test=None),)) == plain
    return report


def found(*args, **options):
    return codec.encode(searched(*args, **options))["cases"][0]["test"]


def shown(report):
    """The words of the terminal's explanation."""
    spans = (span for line in failure.explanation(report) for span in line)
    return " ".join(" ".join(s if isinstance(s, str) else s[0] for s in spans).split())


def test_the_terminal_shows_only_that_test(ws):
    given = arrays([[i, 99999] for i in range(1, 1001)])
    text = shown(searched(ws, each("print(max(a) - (777 in a))"), given, "99999\n" * 1000))
    assert "Test 777 of 1000 is the first that fails" in text
    assert text.endswith("only that test 1 2 777 99999 Its answer 99999 Its output 99998")


def test_nothing_is_named_once_the_time_is_up(ws, monkeypatch):
    monkeypatch.setattr(search, "SECONDS", 0.1)
    slow = "import time; time.sleep(1); print(4)"
    answer = "".join(f"{max(a)}\n" for a in TESTS)
    assert found(ws, each("print(a[0])"), arrays(), answer, ARRAYS, slow) is None


def test_the_reference_divides_answers_of_several_lines(ws):
    answer = "".join(f"{x}\n" for a in TESTS for x in a if x % 2)
    wrong = each("[print(x) for x in a if x % 2 and x != 9]")  # the gap shows in test 3's line
    right = each("[print(x) for x in a if x % 2]")
    test = found(ws, wrong, arrays(), answer, ARRAYS, right)
    assert (test["number"], test["answer"], test["output"]) == (2, "3\n9\n", "3\n")


def test_as_many_lines_as_tests_may_be_chance(ws):
    given, answer = arrays([[1, 3], [2], [5]]), "1\n3\n5\n"
    wrong = each("[print(x + (x == 3)) for x in a if x % 2]")
    assert found(ws, wrong, given, answer, ARRAYS) is None
    right = each("[print(x) for x in a if x % 2]")
    assert found(ws, wrong, given, answer, ARRAYS, right)["number"] == 1


def test_a_line_that_is_missing_after_yes(ws):
    answer = "".join(f"YES\n{max(a)}\n" if len(a) > 1 else "NO\n" for a in TESTS)
    wrong = each("print('NO' if len(a) < 2 else 'YES' if 9 in a else f'YES\\n{max(a)}')")
    test = found(ws, wrong, arrays(), answer)
    assert (test["number"], test["answer"], test["output"]) == (2, "YES\n9\n", "YES\n")


def test_labelled_tests_and_state_that_is_not_cleared(ws):
    answer = "".join(f"Case #{k}: {max(a)}\n" for k, a in enumerate(TESTS, 1))
    wrong = each("m = max(m, *a); print(f'Case #{k}: {m}')", before="m = 0")
    text = shown(searched(ws, wrong, arrays(), answer, ARRAYS))
    assert "Test 3 of 6 is the first that fails. It passes alone" in text
    assert "Its answer Case #3: 5 Its output Case #3: 9" in text


def test_a_checker_program(ws):
    check = "import sys\no, a = (open(p).read().split('\\n') for p in sys.argv[2:4])\n"
    ws.write("check.py", check + "sys.exit([*map(sorted, o)] != [*map(sorted, a)])\n")
    answer = "".join(" ".join(map(str, a)) + "\n" for a in TESTS)
    wrong = each("print(*sorted(min(x, 8) for x in a))")
    test = found(ws, wrong, arrays(), answer, ARRAYS + "checker: {program: ../check.py}\n")
    assert (test["number"], test["output"]) == (2, "2 3 8\n")


def test_a_crash_before_a_terminator(ws):
    spec = 'input: {format: "*: a b\\n0 0", where: {a: 1..9, b: 0..9}}\n'
    wrong = "while (s := input()) != '0 0':\n a, b = map(int, s.split()); print(a // b)\n"
    test = found(ws, wrong, "4 2\n9 3\n5 0\n1 1\n0 0\n", "2\n3\n0\n1\n", spec)
    assert (test["number"], test["input"], test["verdict"]) == (3, "5 0\n0 0\n", "RE")


@pytest.mark.parametrize("has_reference", [False, True])
def test_the_queries_of_one_test_are_not_tests(ws, has_reference):
    seen = (
        "s = set()\nfor _ in range(int(input())):\n x = int(input()) % {}; print(x in s); s.add(x)"
    )
    given, answer = "5\n1\n2\n1\n12\n2\n", "False\nFalse\nTrue\nFalse\nTrue\n"
    brute = seen.format(1000) if has_reference else None
    assert found(ws, seen.format(10), given, answer, brute=brute) is None


def test_rows_that_tie_are_not_tests(ws):
    records = "m = 0\nfor _ in range(int(input())):\n x = int(input().split()[1]); print(x {} m); m = max(m, x)"
    given, answer = "5\n1 3\n2 1\n3 5\n4 5\n5 2\n", "True\nFalse\nTrue\nTrue\nFalse\n"
    assert found(ws, records.format(">"), given, answer, brute=records.format(">=")) is None


def test_grade_does_not_look_for_it(ws, full_sandbox):
    ws.case("sample", arrays(), "".join(f"{max(a)}\n" for a in TESTS))
    ws.write("class/ann.py", each("print(a[0])"))
    assert '"test": null' in ws.run("grade", "t", "class", "--json").stdout


def test_a_guessed_bound_that_is_too_narrow_does_not_hide_the_test(ws):
    spec = ARRAYS.replace("t: 1..1e4", "t: 1..2").rstrip() + " # guess\n"
    answer = "".join(f"{max(a)}\n" for a in TESTS)
    assert found(ws, each("print(a[0])"), arrays(), answer, spec)["number"] == 2


def test_rows_that_the_solution_wrongly_takes_one_by_one_are_not_called_tests_in_silence(ws):
    echo = "for _ in range(int(input())): print(input())"  # in place of the maximum so far
    assert found(ws, echo, "4\n1\n5\n2\n1\n", "1\n5\n5\n5\n") is None
    text = shown(searched(ws, echo, "3\n1\n5\n2\n", "1\n5\n5\n"))
    assert "only if no line's answer depends on the other lines" in text
