"""Checkers and interactors that are programs."""

import pytest
from programs import ADD, burn, c, needs


def use(ws, role, protocol, source, name="tool.py", more="time_limit: 5"):
    ws.write(f"problems/t/{name}", source)
    ws.spec(f"{role}: {{program: t/{name}, protocol: {protocol}}}\n{more}")


def prints(*lines, status):
    return f"import sys\nprint(*{lines}, sep='\\n', file=sys.stderr); sys.exit({status})"


def kattis(file, text, status):
    return f"import sys; open(sys.argv[3] + '{file}', 'w').write({text}); sys.exit({status})"


@pytest.mark.parametrize(
    ("protocol", "source", "verdict", "words"),
    [
        ("testlib", "import sys; exit([open(f).read() for f in sys.argv[1:]] != ['2 3\\n', '6\\n', '5\\n'])", "AC", ""),
        ("testlib", "exit('edge 3 is used twice')", "WA", "edge 3 is used twice"),
        ("testlib", "exit(2)", "WA", "no reason"),
        ("testlib", prints("n = 2", "unexpected eof in 6", "done", status=8), "WA", "case 1: unexpected eof in 6"),
        ("testlib", prints("n = 2", "partially correct (0) near", status=0), "JE", "use quitp"),
        ("testlib", prints("n = 2 partially correct (1) near", status=1), "JE", "use quitp"),
        ("testlib", prints("points_info=x", status=7), "JE", "no `points N`"),
        ("testlib", prints("points -1", status=7), "JE", "not a valid score"),
        ("testlib", prints("n = 2", "points 0.0", status=7), "WA", "points 0"),
        ("testlib", "exit(3)", "JE", "exit status 3"),
        ("testlib", "1 // 0", "JE", "ZeroDivisionError"),
        ("testlib", "import os; os.abort()", "JE", "SIGABRT"),
        ("testlib", "def (", "JE", "does not compile"),
        ("kattis", "exit(42)", "AC", ""),
        ("kattis", kattis("judgemessage.txt", "'got ' + input()", 43), "WA", "got 6"),
        ("kattis", kattis("score.txt", "'nan'", 42), "JE", "not a valid score"),
        ("kattis", kattis("score.txt", "''", 42), "JE", "not a valid score"),
        ("kattis", kattis("score_multiplier.txt", "'-0.5'", 42), "JE", "not a valid score"),
        ("kattis", "", "JE", "not 42 or 43"),
    ],
)  # fmt: skip
def test_checker(ws, protocol, source, verdict, words):
    use(ws, "checker", protocol, source)
    report = ws.submit("print(6)")
    assert report["verdict"] == verdict
    assert words in report["message"]


def test_a_checker_that_hangs_is_a_judging_error(ws):
    files = {"data/secret/1.in": "2 3", "data/secret/1.ans": "5", ".timelimit": "5"}
    files["problem.yaml"] = "validation: custom\nlimits: {validation_time: 1}"
    files["output_validators/v.py"] = "import time; time.sleep(30)"
    assert ws.submit(ADD, "a.py", "-p", ws.files(files, "p"))["verdict"] == "JE"


@pytest.mark.parametrize(
    ("protocol", "source", "score"),
    [
        ("testlib", "import sys; print('points 7.5 close', file=sys.stderr); exit(7)", 7.5),
        ("testlib", "import sys; print('points 99', 'x' * 9000, file=sys.stderr); exit(7)", 10),
        ("testlib", prints("points 1 so far", "x" * 30000, "points 3 ok", "bye", status=7), 3),
        ("testlib", prints("n=2points 3", status=7), 3),
        ("kattis", kattis("score.txt", "'4'", 42), 4),
        ("kattis", kattis("score_multiplier.txt", "'0.25'", 42), 2.5),
    ],
    ids=lambda value: str(value)[:50],
)
def test_partial_points(ws, protocol, source, score):
    use(ws, "checker", protocol, source, more="groups: {g: {points: 10}}")
    ws.case("g/1"), ws.case("sample/1"), ws.case("loose")
    assert ws.submit(ADD)["score"] == score


@needs("g++")
def test_testlib_h_is_found_beside_the_checker_or_asked_for(ws):
    use(ws, "checker", "testlib", '#include "testlib.h"\nint main() { return OK; }', "check.cpp")
    ws.case()
    assert "put it beside the checker" in ws.refused("submit", ws.solution(ADD))
    ws.write("problems/t/testlib.h", "#define OK 0\n")
    assert ws.submit(ADD)["verdict"] == "AC"


def test_a_checker_imports_the_modules_beside_it(ws):
    use(ws, "checker", "testlib", "import sys, near; sys.exit(near.STATUS)")
    ws.files({"near.py": "from far import STATUS", "far.py": "STATUS = 0"}, "problems/t")
    assert ws.submit("")["verdict"] == "AC"


def test_a_judging_error_after_a_failure_is_not_passed_over(ws):
    groups = "groups: {a: {points: 30}, b: {points: 70}}"
    use(ws, "checker", "testlib", "import sys; exit(int(open(sys.argv[1]).read()))", more=groups)
    ws.case("a/1", "1"), ws.case("b/1", "3")
    assert "judging failed on case b/1" in ws.submit("")["message"]
    assert "score may be too low" in ws.run("submit", "submissions/t/a.py").stdout


DOUBLE = "import sys\nprint(1, flush=True)\nexit(42 if sys.stdin.readline() == '2\\n' else 43)"
ANSWER = "print(int(input()) * 2, flush=True)\n"
FLOOD = "import sys; sys.stdout.write('x' * 3_000_000); sys.stdout.flush(); "
DIALOGUES = {
    "right": (DOUBLE, ANSWER, "AC"),
    "rejected, and then it crashes": (DOUBLE, "while True: print(int(input()) * 3, flush=True)", "WA"),
    "rejected, and then it loops": (DOUBLE, "print(3, flush=True)\n" + burn(30), "WA"),
    "it crashes first": (DOUBLE, "input(); 1 // 0", "RE"),
    "it ends too soon": (DOUBLE, "", "WA"),
    "right, and then it crashes": (DOUBLE, ANSWER + "input()", "RE"),
    "right, and then it loops": (DOUBLE, ANSWER + burn(30), "TLE"),
    "the interactor crashes": ("raise RuntimeError", ANSWER, "JE"),
    "the interactor's time is its own": (burn(2.5) + DOUBLE, ANSWER, "AC"),
    "the interactor writes to one that is gone": (FLOOD + "exit(43)", "exit(1)", "RE WA"),
    "both write before they read": (FLOOD + "sys.stdin.read(); exit(42)", FLOOD + "sys.stdin.read(9)", "AC"),
    "the interactor closes its output": ("import os; print(1, flush=True); os.close(1); input(); os._exit(42)", "import sys; print(sys.stdin.read())", "AC"),
    "it sleeps between queries": ("import sys\nfor _ in sys.stdin: print(flush=True)\nexit(42)", "import time\nfor _ in range(1500): time.sleep(.009); input('q\\n')", "TLE"),
    "many quick queries": ("for _ in range(1000): print(input(), flush=True)\nexit(42)", "for _ in range(1000): print(1, flush=True); input()", "AC"),
    "it writes too much": ("import sys; sys.stdin.read(); exit(43)", FLOOD * 9, "OLE"),
}  # fmt: skip


@pytest.mark.parametrize("name", DIALOGUES)
def test_interaction(ws, name):
    interactor, source, verdicts = DIALOGUES[name]
    use(ws, "interactor", "kattis", interactor, more="time_limit: 0.5\noutput_limit: 9")
    ws.write("cases/t/1.in", "")
    assert ws.submit(source)["verdict"] in verdicts.split()


@needs("gcc")
def test_unflushed_output_gets_a_hint_and_the_dialogue(ws):
    use(ws, "interactor", "kattis", DOUBLE, more="time_limit: 0.2")
    report = ws.submit(c('int n; while (scanf("%d", &n) == 1) printf("2\\n");'), "a.c")
    assert (report["verdict"], report["cases"][0]["dialogue"]) == ("TLE", "< 1")
    assert "flush" in report["message"]


def test_a_testlib_interactor_hands_its_record_to_the_checker(ws):
    ws.write("problems/t/check.py", "import sys; exit(open(sys.argv[2]).read() != '2')")
    talk = "import sys; print(1, flush=True); open(sys.argv[2], 'w').write(input())"
    use(ws, "interactor", "testlib", talk, more="checker: {program: t/check.py}")
    assert ws.submit(ANSWER)["verdict"] == "AC"
    report = ws.submit("input(); print(3)")
    assert (report["verdict"], report["cases"][0]["dialogue"]) == ("WA", "< 1\n> 3")
