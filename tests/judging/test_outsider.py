"""What a student or a team gets to see of a judging."""

import zipfile

import pytest
from programs import needs

from judge import load_problem
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.judging.variants import Variant
from judge.model import FaultKind, Program, codec


def judged(ws, source, name="a.py", **options):
    with Executor(1) as executor:
        prepared = PreparedProblem(executor, load_problem(ws.path / "problems/t.yaml"))
        solution = prepared.gather(Program(ws.solution(source, name)))
        return prepared.judge(solution, Options(**options))


def test_every_sample_is_run_and_none_that_was_skipped_decides_anything(ws):
    ws.spec("groups: {a: {points: 4}, b: {points: 6, requires: [a]}}")
    ws.case("a/1", "1\n", "1\n"), ws.case("b/1", "2\n", "2\n")
    ws.case("b/sample1", "3\n", "0\n"), ws.case("b/sample2", "4\n", "4\n")
    source = "n = int(input()); print(0); assert n != 4"
    own, theirs = judged(ws, source), judged(ws, source, for_outsider=True)
    assert [case.name for case in own.cases] == ["a/1"]
    assert [(case.name, case.verdict) for case in theirs.cases[1:]] == [("b/sample1", "AC"), ("b/sample2", "RE")]  # fmt: skip
    assert theirs._replace(cases=()) == own._replace(cases=())
    assert (theirs.failure.name, theirs.for_outsider().failed_sample.input) == ("a/1", "4\n")


def test_the_input_of_an_interactive_sample_stays_secret(ws):
    ws.write("problems/talk.py", "import sys; sys.exit('it was ' + open(sys.argv[1]).read())")
    ws.spec("interactor: {program: talk.py}")
    ws.case("sample", "70001\n", "")
    report = judged(ws, "pass")
    assert (report.verdict, report.cases[0].input) == (
        "WA",
        "70001\n",
    ) and "70001" in report.message
    shown = report.for_outsider()
    assert (shown.cases[0].input, shown.message) == (
        None,
        "case sample: the interactor rejected it",
    )


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("[][int(input())]", FaultKind.OUT_OF_BOUNDS),
        ("{}[input()]", FaultKind.MISSING_KEY),
        ("input(); input()", FaultKind.END_OF_INPUT),
        ("int(input()) // 0", FaultKind.DIVISION_BY_ZERO),
        ("raise Exception(input())", FaultKind.OTHER),
    ],
)
def test_a_secret_fault_is_shown_as_its_kind(ws, source, kind):
    ws.case("1", "70001\n")
    shown = codec.decode(codec.encode(judged(ws, source))).for_outsider().cases[0]
    assert (shown.fault_kind, shown.fault) == (kind, (None, kind.description, "", ""))


@needs("gcc")
def test_the_kinds_of_a_sanitizers_findings(ws):
    source = """#include <stdio.h>
        #include <stdlib.h>
        int main(void) { int n; scanf("%d", &n); int *p = malloc(8);
          if (n == 1) return p[n + 1];
          if (n == 2) { free(p); return *p; }
          if (n == 3) return 1 / (n - 3);
          printf("%d", n * n); }"""
    for n in (1, 2, 3, 70001):
        ws.case(f"{n}", f"{n}\n")
    report = judged(ws, source, "a.c", every_case=True, variant=Variant.DEBUG)
    kinds = [case.fault_kind for case in report.for_outsider().cases]
    assert kinds == ["out-of-bounds", "bad-pointer", "division-by-zero", "overflow"]


@pytest.mark.parametrize("interactive", [False, True])
def test_plain_feedback_explains_a_sample_that_fails_after_a_secret_case(ws, interactive):
    ws.write("problems/talk.py", "import sys; print('hello', flush=True); sys.stdin.read()")
    groups = "groups: {a: {points: 4}, b: {points: 6}}"
    ws.spec(groups + "\ninteractor: {program: talk.py}" * interactive)
    ws.case("a/1", "70001\n"), ws.case("b/1", "70002\n"), ws.case("b/sample", "hello\n")
    for name in ("annlee_12_34_t.py", "bobray_13_35_t.py"):
        ws.write(f"canvas/{name}", "raise KeyError(input())")
    ws.run("grade", "t", "canvas", "--feedback", "feedback.zip")
    text = zipfile.ZipFile(ws.path / "feedback.zip").read("annlee_12_34_feedback.txt").decode()
    assert "KeyError: 'hello'" in text and "7000" not in text
    assert ("< hello" in text, "Expected" in text) == (interactive, not interactive)
