"""An exported package judges as its problem does."""

import subprocess
import zipfile

import pytest
import yaml
from programs import ADD, c, needs

from judge.authoring.prepare import prepare
from judge.formats import load
from judge.judging.executor import Executor
from judge.model import Program

KATTIS = ["kattis", "kattis-2025"]
FORMATS = pytest.mark.parametrize("format", KATTIS)
SOLUTIONS = [  # in C, since they are run some 250 times
    c(f'int a, b; scanf("%d %d", &a, &b); printf("%d\\n", {printed});')
    for printed in ("a + b", "5", "50", "a + b + (a == 1)")
]
POINTS = r"""#include <stdio.h>
int main(int argc, char **argv) {
  int got, wanted;
  fscanf(fopen(argv[2], "r"), "%d", &got);
  fscanf(fopen(argv[3], "r"), "%d", &wanted);
  if (got == wanted) return 0;
  fprintf(stderr, "points %g\n", got == wanted + 1 ? 12.5 : 0);
  return 7;
}
"""


@pytest.fixture
def ws(ws):
    ws.case("small/sample"), ws.case("small/10", "1 1\n", "2\n"), ws.case("small/9", "1 4\n")
    ws.case("big/1", "20 30\n", "50\n")
    ws.solution(ADD)
    return ws


@pytest.fixture(scope="module")
def executor():
    with Executor(1) as executor:
        yield executor


def jury_in_c(ws, *names):
    """A package's Python runs under PyPy, which takes a tenth of a second to start."""
    (ws.path / "submissions/t/a.py").unlink()
    for name, source in zip(names, SOLUTIONS, strict=False):
        ws.solution(source, name)


def results(executor, ws, problem, sources, name="x.c"):
    prepared = prepare(executor, load.load(ws.path / problem))
    reports = (prepared.judge(prepared.gather(Program(ws.write(name, one)))) for one in sources)
    return [(r.verdict == "AC", r.score and round(r.score, 6)) for r in reports]


@needs("gcc")
@pytest.mark.parametrize(
    "spec",
    [
        "groups: {small: {points: 30}, big: {points: 70, requires: [small]}}",
        "groups: {small: {points: 10, scoring: each}, big: {points: 70}}",
        "groups: {small: {points: 30}, big: {points: 70}}\nchecker: {program: t/c.c}",
        "points: 7",
        "checker: lines",
    ],
)
def test_scores_are_the_same(executor, ws, spec):
    ws.spec(f"time_limit: 9\n{spec}\nsubmissions: {{b.c: WA}}")
    ws.write("problems/t/c.c", POINTS)
    jury_in_c(ws, "a.c", "b.c")
    own = results(executor, ws, "problems/t.yaml", SOLUTIONS)
    for format in KATTIS:
        out = format.replace("-", "")
        ws.json("export", "t", out, "--format", format)
        assert results(executor, ws, out, SOLUTIONS) == own, format
        verified = ws.json("verify", out, "-j1")
        assert (verified["ok"], len(verified["results"])) == (True, 2), format


@needs("gcc")
@FORMATS
def test_a_testlib_interactor_with_a_checker_and_a_library(executor, ws, format):
    talk = '#include "say.h"\nint main(int c, char **v) { int n; SAY; scanf("%d", &n); fprintf(fopen(v[2], "w"), "%d", n); }'  # fmt: skip
    say = '#include <stdio.h>\n#define SAY puts("2 3"); fflush(stdout)\n'
    check = "import sys; exit(open(sys.argv[2]).read() != '5')"
    ws.files({"talk.c": talk, "say.h": say, "c.py": check}, "problems/t")
    ws.spec("time_limit: 9\ninteractor: {program: t/talk.c}\nchecker: {program: t/c.py}")
    ws.json("export", "t", "out.zip", "--format", format)
    sources = [ADD, "input(); print(6)"]
    assert results(executor, ws, "out.zip", sources, "x.py") == [(True, None), (False, None)]
    top = "" if format == "kattis" else "out/"
    assert f"{top}problem.yaml" in zipfile.ZipFile(ws.path / "out.zip").namelist()


@needs("gcc")
@FORMATS
def test_validators_keep_each_groups_rules(ws, format):
    jury_in_c(ws, "a.c")
    ws.write("problems/t/v.py", "import sys; assert input() not in sys.argv[1:], 'banned'")
    groups = "groups: {small: {where: {a: 1..9}, validator_args: ['3 3']}, big: }"
    ws.spec(f"validator: t/v.py\ninput: {{format: a b, where: {{a b: 1..99}}}}\n{groups}")
    ws.json("export", "t", "out", "--format", format)
    for group, name, given in (("1-small", "x", "3 3"), ("1-small", "y", "10 1"), ("2-big", "x", "3 3"), ("2-big", "y", "10 1")):  # fmt: skip
        ws.files({f"{name}.in": f"{given}\n", f"{name}.ans": "6\n"}, f"out/data/secret/{group}")
    banned, large = ws.json("verify", "out")["faults"]
    assert ("1-small/x" in banned, "banned" in banned, "1-small/y" in large) == (True, True, True)


@needs("pypy3")
def test_the_description_stands_alone(ws):
    ws.files({f"cases/u/1.{end}": "2\n1 2\nab\n" for end in ("in", "ans")})
    rules = "{n: 1..9, u v: tree n, s: '[a-c]{n}'}"
    ws.write(
        "problems/u.yaml", f"input:\n  format: |\n    n\n    n-1: u v\n    s\n  where: {rules}"
    )
    ws.json("export", "u", "out")
    command = ["pypy3", "-I", ws.path / "out/input_validators/description.py"]
    inputs = (b"2\n2 1\ncc\n", b"2\n1 1\nab\n", b"2\n2 1 \ncc\n")
    assert [subprocess.run(command, input=given).returncode for given in inputs] == [42, 43, 43]


def test_what_cannot_be_said_is_named_or_refused(ws):
    ws.solution("print(5)", "b.py")
    ws.spec("time_factors: {python: 2}\ngroups: {big: {time_limit: 7}}\nchecker: {tolerance: 1e-6}")
    notes = "\n".join(ws.json("export", "t", "out")["notes"])
    for words in ("time_factors", "7 s", "two integers", "b.py is left out", "no validator"):
        assert words in notes
    flags = yaml.safe_load((ws.path / "out/problem.yaml").read_text())["validator_flags"]
    assert flags.startswith("case_sensitive float_absolute_tolerance 1e-06")
    assert "never overwritten" in ws.refused("export", "t", "out")
    assert "Kattis package already" in ws.refused("export", "out", "new")
    for spec, words in {
        "files: {input: a.in}": "`files`",
        "groups: {small: , big: {points: 2, scoring: each, requires: small}}": "kattis-2025",
        "input: {format: a b, where: {a b: 1..9}}": "only valid inputs",
    }.items():
        ws.spec(spec)
        assert words in ws.refused("export", "t", "new")
    assert not (ws.path / "new").exists()
