"""compare, limits and explain."""

import os
import subprocess

import pytest
from conftest import CHECKOUT
from programs import ADD, burn, c, needs

from judge.workflows.author.limits import propose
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


@pytest.mark.parametrize(
    ("passes", "fails", "limit"),
    [(0.05, None, 1), (0.7, 30, 2), (1, 4, 2), (0.01, 0.9, 0.3), (1.0, 1.1, 1.05), (2, 1.5, None)],
)
def test_proposals(passes, fails, limit):
    assert propose(passes, fails) == limit


def test_limits_for_each_group(ws):
    ws.spec("time_limit: 0.5\ngroups: {small: {}, large: {}}\nsubmissions: {slow.py: TLE}")
    ws.case("small/1"), ws.case("large/1", "4 1\n")
    ws.solution(ADD)
    ws.solution(f"if input()[0] == '4': exec({burn(30)!r})\nprint(5)", "slow.py")
    small, large = ws.json("limits", "t")["groups"]
    assert (small["must_fail"], large["must_fail"]["submission"]) == (None, "slow.py")
    assert large["must_pass"]["time"] < large["proposed"] < large["must_fail"]["time"]


def test_limits_says_when_none_parts_them(ws):
    ws.spec("submissions: {slow.py: TLE}")
    ws.case()
    ws.solution(burn(0.3) + ADD), ws.solution(ADD, "slow.py")
    done = ws.run("limits", "t")
    assert (done.returncode, "no limit parts" in done.stdout) == (1, True)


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


def test_compare_ranks_and_cuts_off(ws):
    ws.spec("time_limit: 0.2")
    ws.case("1"), ws.case("2")
    only = "import sys\nif 'PyPy' in sys.version: exit(1)\n"  # Only CPython's times are checked.
    sources = {"a.py": only + burn(30), "b.py": only + burn(0.6) + ADD, "c.py": ADD}
    ws.files(sources, "submissions/t")
    result = ws.json("compare", "t", "--cap", "2")
    rows = [r for r in result["results"] if r["language"] == "python"]
    assert [(r["submission"], r["verdict"], r["more_than"], len(r["cases"])) for r in rows] == [
        ("c.py", "AC", False, 2),
        ("b.py", "TLE", False, 2),
        ("a.py", "TLE", True, 1),
    ]
    assert len(rows[0]["times"]) == 5
    assert rows[1]["ratio"] > 3
    assert "pypy" in {r["language"] for r in result["results"] + result["skipped"]}
    assert "more than 1 s" in ws.run("compare", "t", "a.py", "--cap", "1").stdout


def test_compare_says_when_runs_fall_on_both_sides_of_the_limit():
    from judge.model import CaseResult, Verdict
    from judge.report.comparison import doubt
    from judge.workflows.author.compare import Entry

    case = CaseResult("big", Verdict.TLE, 2.1, time_limit=2)
    assert "both sides" in doubt(Entry(None, case, (2.1, 1.8)))
    assert doubt(Entry(None, case, (2.1, 2.3))) == ""


def test_an_idle_program_is_tle_under_a_cap_too(ws):
    ws.spec("time_limit: 0.1")
    ws.case()
    out = ws.run(
        "explain", ws.solution("import time; time.sleep(4); print(5)"), "--budget", "10"
    ).stdout
    assert ("idle: waiting" in out, out.split()[-1]) == (True, "TLE")


def test_an_export_never_replaces_another_kind_of_file(ws):
    ws.case()
    assert "is not a .html file" in ws.refused("compare", "t", "--html", ws.solution(ADD))


def shown_in_chromium(page, tmp_path):
    """The page's DOM, once its scripts have run."""
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom"
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'browser'}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    done = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=300)
    return done.stdout


@needs("chromium")
@pytest.mark.parametrize("command", [["compare", "t"], ["grade", "t", "submissions/t", "--allow-unconfined"]], ids=lambda c: c[0])  # fmt: skip
def test_a_page_shows_markup_as_text(ws, tmp_path, command):
    ws.case()
    ws.solution("print('<script>document.title=42</script>')", "<img src=x>.py")
    ws.run(*command, "--html", "page.html")
    dom = shown_in_chromium(ws.path / "page.html", tmp_path)
    assert "&lt;img src=x&gt;" in dom
    assert "&lt;script&gt;document.title=42&lt;/script&gt;" in dom
    assert not any(mark in dom for mark in ("<img", "<title>42", "http:", "https:"))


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
    ws.spec("time_limit: 0.3")
    ws.case()
    found = ws.json("explain", ws.solution(source, name), "--language", language, "--budget", "3")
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
    found = ws.json("explain", source, "-p", spec, "--cases", "one", "--budget", "4")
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
