"""The Python API and the pytest plugin."""

import subprocess
import sys

import pytest
from programs import ADD

import judge


def python(ws, *args):
    return subprocess.run([sys.executable, *args], cwd=ws.path, capture_output=True, text=True)


def test_the_api(ws):
    ws.case()
    problem = judge.load_problem(ws.path / "problems/t.yaml")
    assert (problem.id, problem.limits.time, problem.cases[0].name) == ("t", 2, "1")
    assert judge.judge_file(ws.solution(ADD)).verdict is judge.Verdict.AC
    report = judge.judge_file(ws.write("b.py", "print(6)"), problem)
    assert report.failure.message == "line 1: expected '5', got '6'"
    with pytest.raises(judge.UsageError):
        judge.load_problem(ws.path / "missing.yaml")
    assert {"load_problem", "judge_file", "UsageError"} <= set(judge.__all__)
    assert all(getattr(judge, name).__name__ == name for name in judge.__all__)


@pytest.mark.parametrize("settings", ["", "testpaths = tests"])
def test_pytest_collects_each_expectation(ws, settings):
    ws.case()
    ws.spec("submissions: {wrong.py: WA, fancy.py: {needs: no_such_module}}")
    ws.files(
        {"a.py": ADD, "wrong.py": "", "broken.py": "print(6)", "fancy.py": ""}, "submissions/t"
    )
    ws.files({"pytest.ini": f"[pytest]\n{settings}", "tests/README": ""})
    out = python(ws, "-m", "pytest", "--judge").stdout
    assert "1 failed, 2 passed, 1 skipped" in out
    assert "line 1: expected '5', got '6'" in out


def test_the_plugin_costs_other_runs_nothing(ws):
    loaded = "sorted(name for name in sys.modules if name.split('.')[0] in ('judge', 'yaml'))"
    ws.write(
        "test_a.py", f"import sys\ndef test(): assert {loaded} == ['judge', 'judge.pytest_plugin']"
    )
    assert "1 passed" in python(ws, "-m", "pytest").stdout


def test_submit_imports_no_heavy_library(ws):
    ws.case()
    ws.submit(ADD)
    done = python(ws, "-X", "importtime", "-m", "judge", "submit", ws.solution(ADD))
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"judge.search.failing_test", "judge.judging.overflow"}
    assert not imported & {
        "yaml",
        "dask",
        "distributed",
        "rich",
        "jinja2",
        "watchfiles",
        "defusedxml",
    }


def test_a_module_in_the_current_folder_is_not_imported_by_the_judge(ws):
    ws.files(dict.fromkeys(("random.py", "resource.py"), "open('imported', 'w')"))
    assert (ws.submit(ADD)["verdict"], (ws.path / "imported").exists()) == ("AC", False)


def test_a_stress_that_finds_nothing_imports_no_shrinker_and_no_descriptions(ws):
    ws.spec("generator: g.py\nreference: r.py")
    ws.files({"g.py": "print(2, 3)", "r.py": ADD}, "problems")
    done = python(ws, "-X", "importtime", "-m", "judge", "stress", ws.solution(ADD), "--runs", "1")
    assert "No failure" in done.stdout and "judge.search.stress" in done.stderr
    assert "judge.inputs." not in done.stderr and "shrinker" not in done.stderr
