"""A checker in the protocol of CMS, which olympiads use."""

import pytest

# The answer is 5. An output of 4 earns a quarter, and `fail` and `two` are the checker's own faults.
CHECKER = """import sys
given, answer, output = (open(name).read().strip() for name in sys.argv[1:])
print({"5": 1, "4": 0.25, "two": 2}.get(output, 0))
said = {"5": "Correct", "4": "Partially Correct", "fail": "Judge Failure; Contact staff!"}
print(said.get(output, "translate:wrong"), file=sys.stderr)
"""


def problem(ws, protocol):
    ws.case("all/1")
    ws.write("problems/t/check.py", CHECKER)
    checker = f"checker: {{program: t/check.py, protocol: {protocol}}}"
    ws.spec(f"{checker}\ngroups: {{all: {{points: 40}}}}")


def result(ws, output, where="t"):
    report = ws.json("submit", ws.write("a.py", f"print({output!r})"), "-p", where)
    return report["verdict"], report["score"] or 0


@pytest.mark.parametrize("where", ["t", "out"])
def test_it_gives_a_share_of_the_points_also_when_exported(ws, where):
    problem(ws, "cms")
    if where == "out":
        ws.json("export", "t", "out", "--format", "kattis-2025")
    results = [result(ws, output, where) for output in (5, 4, 3, "fail", "two")]
    assert results == [("AC", 40), ("AC", 10), ("WA", 0), ("JE", 0), ("JE", 0)]


def test_under_testlib_it_does_not_accept_a_wrong_output(ws):
    problem(ws, "testlib")
    assert result(ws, 3)[0] == "JE"
    assert "write protocol: cms" in str(ws.json("submit", "a.py", "-p", "t"))
