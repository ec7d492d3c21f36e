"""`judge limits` and `judge compare`, which time a problem's solutions."""

import os
import subprocess
from types import SimpleNamespace

import pytest
from programs import ADD, CHROMIUM, burn, needs

from judge.report import comparison
from judge.workflows.author.compare import Entry
from judge.workflows.author.limits import propose


@pytest.mark.parametrize(
    ("passes", "fails", "limit"),
    [(0.05, None, 1), (0.7, 30, 2), (1, 4, 2), (0.01, 0.9, 0.3), (1.0, 1.1, 1.05), (2, 1.5, None)],
)
def test_proposals(passes, fails, limit):
    assert propose(passes, fails) == limit


def test_limits_for_each_group(ws):
    ws.spec("time_limit: 0.1\ngroups: {small: {}, large: {}}\nsubmissions: {slow.py: TLE}")
    ws.case("small/1"), ws.case("large/1", "4 1\n")
    ws.solution(ADD)
    ws.solution(f"if input()[0] == '4': exec({burn(30)!r})\nprint(5)", "slow.py")
    small, large = ws.json("limits", "t")["groups"]
    assert (small["must_fail"], large["must_fail"]["submission"]) == (None, "slow.py")
    assert large["must_pass"]["time"] < large["proposed"] < large["must_fail"]["time"]


def test_limits_says_when_none_separates_them(ws):
    ws.spec("submissions: {slow.py: TLE}")
    ws.case()
    ws.solution(burn(0.15) + ADD), ws.solution(ADD, "slow.py")
    done = ws.run("limits", "t")
    assert (done.returncode, "no limit separates" in done.stdout) == (1, True)


def test_compare_ranks_and_cuts_off(ws):
    ws.spec("time_limit: 0.12")
    ws.case("1"), ws.case("2")
    only = "import sys\nif 'PyPy' in sys.version: exit(1)\n"  # Only CPython's times are checked.
    sources = {"a.py": only + burn(30), "b.py": only + burn(0.15) + ADD, "c.py": ADD}
    ws.files(sources, "submissions/t")
    result = ws.json("compare", "t", "--cap", "0.5")
    rows = [r for r in result["results"] if r["language"] == "python"]
    assert [(r["submission"], r["verdict"], r["more_than"], len(r["cases"])) for r in rows] == [
        ("c.py", "AC", False, 2),
        ("b.py", "TLE", False, 2),
        ("a.py", "TLE", True, 1),
    ]
    assert len(rows[0]["times"]) == 5
    assert rows[1]["ratio"] > 3
    assert "pypy" in {r["language"] for r in result["results"] + result["skipped"]}
    assert "more than 0.3 s" in ws.run("compare", "t", "a.py", "--cap", "0.3").stdout


@pytest.mark.parametrize(("time", "shown"), [(0.31, "0.3 s"), (1.62, "1 s"), (20.01, "20 s")])
def test_the_time_of_a_stopped_run_is_rounded_down(time, shown):
    stopped = SimpleNamespace(is_idle=False, is_cut_off=True)
    assert comparison.time(Entry(None, stopped, (time,))) == f"more than {shown}"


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
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={tmp_path / 'browser'}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    done = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=300)
    return done.stdout


@needs(CHROMIUM)
@pytest.mark.parametrize("command", [["compare", "t"], ["grade", "t", "submissions/t", "--allow-unconfined"]], ids=lambda c: c[0])  # fmt: skip
def test_a_page_shows_markup_as_text(ws, tmp_path, command):
    ws.case()
    ws.solution("print('<script>document.title=42</script>')", "<img src=x>.py")
    ws.run(*command, "--html", "page.html")
    dom = shown_in_chromium(ws.path / "page.html", tmp_path)
    assert "&lt;img src=x&gt;" in dom
    assert "&lt;script&gt;document.title=42&lt;/script&gt;" in dom
    assert not any(mark in dom for mark in ("<img", "<title>42", "http:", "https:"))
