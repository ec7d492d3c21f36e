"""Subtasks that are checked, and more of what real packages hold."""

import pytest
from programs import ADD

GROUPS = "groups: {small: {points: 30}, big: {points: 70}}\n"


@pytest.fixture
def subtasks(ws):
    ws.case("small/1"), ws.case("big/1", "20 30\n", "50\n")
    ws.solution("print(5)")
    return ws


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("{groups: {small: AC, big: [WA, TLE]}, score: 30}", None),
        ("{score: 30}", None),
        ("{groups: {big: TLE}}", "expected TLE in group big, got WA"),
        ("{verdict: WA, score: 70}", "scores 30 in all; expected 70"),
    ],
)
def test_expectations_for_groups(subtasks, entry, fault):
    subtasks.spec(f"{GROUPS}submissions: {{a.py: {entry}}}")
    (result,) = subtasks.json("verify", "t")["results"]
    assert result["disagreements"] == ([fault] if fault else [])


def test_the_grid_and_a_group_that_is_not_there(subtasks):
    subtasks.spec("groups: {big: , small: }\nsubmissions: {a.py: {groups: {big: AC, small: AC}}}")
    assert "  a.py  python  WA (not AC)  AC\n" in subtasks.run("verify", "t").stdout
    subtasks.spec(f"{GROUPS}submissions: {{a.py: {{groups: {{smal: AC}}}}}}")
    assert "t.yaml:2: there is no group smal; did you mean small?" in subtasks.refused(
        "verify", "t"
    )


def test_verify_says_that_there_is_no_solution(ws):
    ws.case()
    assert "no solutions to judge" in ws.run("verify", "t").stdout


def test_a_groups_arguments_reach_the_validator_and_outdate_its_cases(ws):
    check = "import sys; assert int(input().split()[0]) <= int(sys.argv[-1]), 'too large'"
    ws.files(
        {"v.py": check, "g.py": "import sys; print(sys.argv[1], 1)", "r.py": ADD}, "problems/t"
    )
    spec = "validator: t/v.py\nreference: t/r.py\ngenerate: {a/1: {program: t/g.py, args: 7}}\n"
    ws.spec(spec + "groups: {a: {validator_args: --max 9}}")
    assert ws.json("case", "generate", "t")["cases"][0]["status"] == "made"
    ws.spec(spec + "groups: {a: {validator_args: --max 5}}")
    assert ws.json("case", "generate", "t")["cases"][0]["status"] == "refused"
    assert "too large" in ws.json("verify", "t")["faults"][0]


def test_only_a_checker_that_asks_gets_the_group(subtasks):
    subtasks.spec(f"{GROUPS}checker: {{program: t/c.py}}")
    subtasks.write("problems/t/c.py", "import sys; exit(sys.argv[sys.argv.index('--group') + 1] != 'big')")  # fmt: skip
    assert subtasks.submit(ADD)["score"] == 70
    subtasks.write("problems/t/c.py", "import sys; given, output, answer = sys.argv[1:]")
    assert subtasks.submit(ADD)["score"] == 100


def package(ws, files):
    plain = {"data/secret/1.in": "2 3\n", "data/secret/1.ans": "5\n"}
    return ws.files({"problem.yaml": "limits: {time_limit: 9}"} | plain | files, "p")


def test_checktestdata(ws):
    files = {"input_validators/v.ctd": "INT(1, 9) SPACE INT(1, 9) NEWLINE"}
    files |= {"data/secret/2.in": "2 30\n", "data/secret/2.ans": "32\n"}
    files |= {"data/secret/testdata.yaml": "input_validator_flags: n=9"}
    (fault,) = ws.json("verify", package(ws, files))["faults"]
    assert "secret/2.in: the validator v.ctd refuses" in fault


def test_expected_results_win_over_the_folder(ws):
    files = {
        "accepted/a.py": "# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\nprint(6)",
        "mixed/b.py": f"# @EXPECTED_RESULTS@: TIMELIMIT\n{ADD}",
        "c.py": "# @expected_results@: RUN-ERROR\n1 // 0",
    }
    top = package(ws, {f"submissions/{name}": text for name, text in files.items()})
    results = {r["submission"]: r["ok"] for r in ws.json("verify", top)["results"]}
    assert results == {"accepted/a.py": True, "mixed/b.py": False, "c.py": True}


TWO_PASSES = """
import pathlib, sys
given, feedback = open(sys.argv[1]).read().split(), pathlib.Path(sys.argv[3])
if %s:
    print(*given, flush=True)
said = input()
if given[0] == "encode" or said == "again":
    (feedback / "kept").write_text(given[1])
    (feedback / "nextpass.in").write_text(f"decode {said}\\n")
    sys.exit(42)
sys.exit(42 if said == (feedback / "kept").read_text() else 43)
"""


@pytest.mark.parametrize("interactive", [False, True])
@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("print(input().split()[1][::-1])", "AC"),
        ("how, word = input().split(); print(word[::-1] if how == 'encode' else word)", "WA"),
        ("how, word = input().split(); print(word); assert how == 'encode'", "RE"),
        ("input(); print('again')", "JE"),
    ],
)
def test_several_passes(ws, interactive, source, verdict):
    kinds = "[multi-pass, interactive]" if interactive else "multi-pass"
    spec = f"problem_format_version: 2025-09\ntype: {kinds}\nlimits: {{time_limit: 9}}"
    files = {"output_validator/v.py": TWO_PASSES % interactive, "data/secret/1.in": "encode abc\n"}
    top = package(ws, files | {"problem.yaml": spec})
    report = ws.json("submit", ws.write("a.py", source), "-p", top)
    assert (report["verdict"], "later pass" in report["message"]) == (verdict, verdict != "AC")


STATEMENT = r"""\problemname{Sums}
% a comment
Add \emph{two} numbers, as in \texttt{a+b}.
\section*{Input}
\begin{itemize}
  \item $n$ ($1 \le n \leq 10^{5}$), and $a_{i+1}$.
\end{itemize}
\begin{verbatim}
1 % 2
\end{verbatim}
"""


def test_a_tex_statement_is_readable(ws):
    shown = ws.run("show", package(ws, {"problem_statement/problem.en.tex": STATEMENT})).stdout
    assert (
        "Add two numbers, as in a+b.\n\nInput\n\n- n (1 ≤ n ≤ 10^5), and a_(i+1).\n\n    1 % 2"
        in shown
    )
