"""`prompts: ignore` drops prompts, and nothing that looks like a wrong part of the answer."""

import pytest

from judge import judge_file, load_problem

NUMBERS, ANSWER_LINE = "only numbers", "like a line of an answer"


def judged(ws, printed, case="1"):
    source = ws.solution(f"print({printed!r})")
    report = judge_file(source, load_problem(ws.path / "problems/t.yaml"), all_cases=True)
    return next(one for one in report.cases if one.name == case)


@pytest.mark.parametrize(
    ("given", "answer", "printed", "reason"),
    [
        ("7", "2\n3", "0\n1\n2\n3", NUMBERS),
        ("7", "2\n3", "Enter n > 1\n2\n3", NUMBERS),
        ("7", "2\n3", "0, -1.5;\nPrimes: 2\n3", NUMBERS),
        ("3", "2\n1", "3\n2\n1", NUMBERS),
        ("1 2 3", "2", "Evens: 1\n2", NUMBERS),
        ("7", "2 is prime", "1 is prime\n2 is prime", ANSWER_LINE),
        ("7", "NO", "YES\nNO", ANSWER_LINE),
        ("7", "NO", "Is it? YES\nNO", ANSWER_LINE),
        ("7", "NO", "NO\nNO", ANSWER_LINE),
        ("7", "Result: odd", "Enter n: Result: odd\nResult: odd", ANSWER_LINE),
        ("7", "2 => prime", "Enter n: 1 => prime\n2 => prime", ANSWER_LINE),
        ("7", "n = 8", "Enter n: n = 7\nn = 8", None),
        ("7", "2", "Enter 1 number (at most 99)\n-----\n\nPrimes:\n2", None),
        ("2 3", "5", "You typed: 2, 3\nSum: 5", None),
        ("2 3", "5", "a = 2.000000\nb = 3.000000\n5", None),
        ("2\n1 3", "4", "Count: 2\nSum: 4", None),
        ("YES", "NO", "You said: YES\nNO", None),
        ("2 3", "5", "2 + 3 = 5", None),
    ],
)
def test_what_is_no_prompt(ws, given, answer, printed, reason):
    ws.spec("prompts: ignore")
    ws.case("1", given, answer), ws.case("other", "", "YES\n")
    case = judged(ws, printed)
    assert (case.verdict, case.refused_prompt) == (("WA", True) if reason else ("AC", False))
    assert (reason or "") in case.message


def test_a_sample_tells_nothing_of_a_secret_answer(ws):
    ws.spec("prompts: ignore")
    ws.case("sample", "", "no"), ws.case("1", "", "no"), ws.case("2", "", "swordfish")
    verdicts = [judged(ws, "swordfish\nno", name).verdict for name in ("sample", "1")]
    assert verdicts == ["AC", "WA"]


def test_one_case_alone_is_judged_as_among_all(ws):
    ws.spec("prompts: ignore")
    ws.case("1", "", "NO"), ws.case("2", "", "YES")
    assert ws.submit("print('YES\\nNO')", "a.py", "--case", "1")["verdict"] == "WA"


def test_the_rule_holds_before_a_checker_program(ws):
    ws.write("problems/t/c.py", "import sys; exit(open(sys.argv[2]).read().split() != ['5'])")
    ws.spec("prompts: ignore\nchecker: {program: t/c.py}")
    ws.case()
    assert [judged(ws, text).verdict for text in ("Sum:\n5", "Sum: 4\n5")] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("answer", "printed", "message"),
    [
        ("5", "Two numbers, please: 6", "line 1: expected '5', got '6'"),
        ("5", "Welcome\nNumbers: Sum: 5\nBye", "line 3: expected the end of the output, got 'Bye'"),
        ("The sum is 5", "The numbers:\nThe sum is 6", "line 2: expected '5', got '6'"),
        ("1\n2\n3", "Give n\n1\n3", "line 3: expected '2', got '3'"),
        ("Max: 7", "Numbers?\nMaximum: 7", "line 2: expected 'Max:', got 'Maximum:'"),
        ("5", "Give two numbers: ", "line 1: expected '5', but the output ends"),
        ("a\nb", "x\nb", "line 1: expected 'a', got 'x'"),
    ],
)
def test_a_wa_names_the_first_difference_after_the_prompts(ws, answer, printed, message):
    ws.spec("prompts: ignore")
    ws.case("1", "2 3", answer)
    assert judged(ws, printed).message.partition("\n")[0] == message


def test_the_key_is_not_advised_for_a_wrong_answer(ws):
    ws.case()
    result = judged(ws, "4\n5")
    assert result.verdict == "WA" and "prompts" not in result.message


def test_grade_lists_a_wa_that_rests_on_the_rule(ws, full_sandbox):
    ws.spec("prompts: ignore")
    ws.case()
    ws.files({"eager.py": "print('4\\n5')", "wrong.py": "print(6)"}, "class")
    listed = ws.run("grade", "t", "class").stdout.partition("not taken for a prompt\n")[2]
    assert "eager: case 1: line 1: '4'" in listed and "wrong" not in listed


@pytest.mark.parametrize(
    ("answer", "is_prompt"),
    [("Enter two numbers: 5", True), ("How many? 5", True), ("Sum: 5", False), ("why? no", False)],
)
def test_verify_points_out_an_answer_with_a_prompt(ws, answer, is_prompt):
    ws.spec("prompts: ignore")
    ws.case("1", "why? no", answer)
    assert ("1.ans: seems to hold a prompt" in ws.run("verify", "t").stderr) == is_prompt
