"""`judge explain` on a problem's own cases, and what `submit` says of the time."""

import pytest
from conftest import CHECKOUT
from programs import burn, c, needs

from judge.workflows.solve.explain.fit import fit

# CPU times of submissions/cup-game/slicing.py and submissions/rubik-cycle/rotate.c.
SLICING = [(1, 0.014), (64, 0.0145), (2048, 0.080), (2896, 0.146), (4096, 0.272), (5793, 0.614), (8192, 1.254)]  # fmt: skip
ROTATE = [(1, 0.001), (512, 0.023), (1024, 0.050), (2048, 0.096), (2896, 0.139), (4096, 0.185)]


@pytest.mark.parametrize(("points", "exponent"), [(SLICING, 2.13), (ROTATE, 1.02)])
def test_the_fit_takes_the_start_up_off(points, exponent):
    found = fit(points, points[0][1])
    assert found.exponent == pytest.approx(exponent, abs=0.02)
    assert found.time_at(points[-1][0]) == pytest.approx(points[-1][1], rel=0.1)


@pytest.mark.parametrize(
    "points",
    [
        SLICING[:4],
        [(10, 0.5), (20, 0.1), (40, 0.9), (80, 0.2)],
        [(10, 0.5), (20, 0.5), (40, 0.5)],
        [],
    ],
    ids=["too few", "noise", "flat", "none"],
)
def test_a_poor_fit_says_so(points):
    found = fit(points, 0.014)
    assert (found.exponent, found.time_at(9), bool(found.why_not)) == (None, None, True)


def test_an_ac_near_its_limit_is_flagged():
    from judge.model import CaseResult, Limits, Report, Verdict
    from judge.report import submission

    def last_lines(time):
        case = CaseResult("big", Verdict.AC, time, time_limit=2)
        return str(
            list(
                submission.lines(Report("t", "a", "c", Verdict.AC, Limits(), "full", cases=(case,)))
            )
        )

    assert "big takes 85% of its time limit" in last_lines(1.7)
    assert "of its time limit" not in last_lines(1.5)


MEMBERSHIP = """items = list(range(20000))
count = 0
for x in range(10**6):
    count += 1
    found = -x in items
    count -= 1
"""
LIBRARY = "import fractions\nfor _ in range(10**7):\n    x = 1\n    fractions.Fraction('1/3') + fractions.Fraction('1/7')\n"
SORTING = """#include <algorithm>
#include <numeric>
#include <vector>
int main() {
  std::vector<unsigned> v(1 << 16);
  for (unsigned r = 0, x = 1; r < 9000; r++) {
    for (auto &item : v) item = x = x * 1664525 + 1013904223;
    std::sort(v.begin(), v.end());
  }
  return v[9] == 1;
}"""
STRLEN = c("static char s[1 << 20]; char *volatile p = s; memset(s, 'x', sizeof s - 1);\nlong n = 0;\nfor (int i = 0; i < 2000000; i++)\nn += strlen(p);\nreturn n == 1;")  # fmt: skip


@pytest.mark.parametrize(
    ("name", "language", "source", "line"),
    [
        ("a.py", "python", MEMBERSHIP, "found = -x in items"),
        ("a.py", "python", LIBRARY, "fractions.Fraction("),
        pytest.param("a.py", "pypy", MEMBERSHIP.replace("20000", "200000"), "found = -x in items", marks=needs("pypy3")),
        pytest.param("a.cpp", "cpp", SORTING, "std::sort(", marks=needs("g++")),
        pytest.param("a.c", "c", STRLEN, "n += strlen(p);", marks=needs("gcc")),
    ],
    ids=["no call", "a library", "pypy", "inlined", "libc"],
)  # fmt: skip
def test_explain_names_the_hot_line_of_a_run_that_is_stopped(ws, name, language, source, line):
    """A larger budget would only stop the run later: the sampling has its half second anyway."""
    ws.spec("time_limit: 0.1")
    ws.case()
    found = ws.json("explain", ws.solution(source, name), "--language", language, "--budget", "0.6")
    assert (found["verdict"], found["more_than"], found["growth"]) == ("TLE", True, None)
    assert found["hot_lines"][0]["text"].startswith(line)
    assert found["hot_lines"][0]["share"] > 0.5


@pytest.mark.parametrize(
    ("solution", "case", "size", "words"),
    [
        ("rubik-cycle/rotate_deepcopy.py", "random-751", 751, "deepcopy(cube)"),
        ("cup-game/slicing.py", "medium/random-1", 60000, "cups[4:after]"),
    ],
)
def test_explain_on_the_bundled_solutions(ws, solution, case, size, words):
    source = CHECKOUT / "submissions" / solution
    for name in (f"{case}.in", f"{case}.ans"):  # alone, or the others might use up the budget
        ws.write(f"one/{name}", (CHECKOUT / "cases" / source.parent.name / name).read_bytes())
    spec = CHECKOUT / "problems" / f"{source.parent.name}.yaml"
    flags = ("--cases", "one", "--time-limit", "0.1", "--budget", "0.6")
    found = ws.json("explain", source, "-p", spec, *flags)
    assert any(words in hot["text"] for hot in found["hot_lines"][:2])
    assert found["size"] == size


@needs("node")
def test_other_languages_get_the_other_parts(ws):
    ws.case()
    out = ws.run("explain", ws.solution("console.log(5)", "a.js")).stdout
    assert all(
        words in out for words in ("of the limit", "too poor to tell", "no sampler for JavaScript")
    )


def test_a_tle_ends_with_the_command_to_run(ws):
    ws.case()
    out = ws.run(
        "submit", ws.write("my a.py", burn(9)).name, "-p", "t", "--time-limit", "0.1"
    ).stdout
    assert out.endswith("judge explain 'my a.py' -p t --time-limit 0.1s\n")


def test_the_smaller_sizes_tell_a_warm_up_from_a_lower_exponent():
    """These are the times of a quadratic Java program, which reads with Scanner."""
    sizes = [1, 128, 512, 1024, 2048, 3251, 5162, 7300, 10324, 14600, 20648]
    times = [0.082, 0.103, 0.11, 0.121, 0.119, 0.137, 0.179, 0.244, 0.396, 0.616, 1.041]
    assert fit(list(zip(sizes, times, strict=True)), 0.082).exponent == pytest.approx(2, abs=0.15)
