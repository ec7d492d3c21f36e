"""`Judge` and `make_problem`, as a program uses them."""

import gc
import itertools
import json
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from programs import ADD, c, needs, wait_until

import judge
from judge.files import cache
from judge.judging import recent_builds

pytestmark = pytest.mark.usefixtures("full_sandbox")
SUMS = [("2 3\n", "5\n"), ("1 1\n", "2\n")]
SLEEPS = "import time; time.sleep(20)"


@pytest.fixture(scope="module")
def runner():
    with judge.Judge(2) as runner:
        yield runner


def verdicts(reports):
    return [report.verdict for report in reports]


def test_a_source_gets_the_report_of_the_same_file(ws, runner):
    problem = judge.make_problem({"sample1": SUMS[1], "sample2": SUMS[0], "3": SUMS[1]})

    def steady(report):
        cases = (case._replace(cpu_time=0, wall_time=0, memory=0) for case in report.cases)
        return report._replace(cases=tuple(cases))

    for source, all_cases in itertools.product([ADD, "print(5)", "1 / 0", "def"], [False, True]):
        file = ws.write("solution.py", source)
        ours = runner.judge_source(source, problem, language="python", all_cases=all_cases)
        assert steady(ours) == steady(judge.judge_file(file, problem, all_cases=all_cases))


def test_a_bad_source_is_ce_in_its_place(runner):
    problem = judge.make_problem(SUMS)
    bad = ["print(", "\0", "\ud800", None, "#" * (9 << 20), ADD.encode("utf-16")]
    items = [(source, problem, "python") for source in (ADD, *bad, ADD.encode())]
    reports = list(runner.judge_sources([*items, (ADD, problem, "pyhton"), ("", problem, "py")]))
    assert verdicts(reports) == ["AC", *["CE"] * len(bad), "AC", "CE", "WA"]
    assert reports[4].message == "the source must be str or bytes, not NoneType"
    assert "did you mean python" in reports[-2].message
    with pytest.raises(judge.UsageError, match="did you mean python"):
        runner.judge_source(ADD, problem, language="pyhton")


def test_only_bytes_have_the_encoding_that_they_declare(runner):
    problem, source = judge.make_problem([("", "2")]), "# coding: cp1251\nprint(len('да'))"
    items = [(one, problem, "python") for one in (source, source.encode("cp1251"))]
    assert verdicts(runner.judge_sources(items)) == ["AC", "AC"]


def test_the_programs_socket_timeout_does_not_count():
    socket.setdefaulttimeout(0.001)
    try:
        with judge.Judge(1) as runner:
            assert runner.judge_source(ADD, judge.make_problem(SUMS), "python").verdict == "AC"
    finally:
        socket.setdefaulttimeout(None)


def test_an_error_comes_after_the_reports_before_it(runner):
    item = (ADD, judge.make_problem(SUMS), "python")

    def failing():
        yield from (item, item)
        raise KeyError("theirs")

    for items, error in ((failing(), KeyError), ([item, item, (ADD, "t", "c")], judge.UsageError)):
        reports = runner.judge_sources(items)
        assert verdicts(itertools.islice(reports, 2)) == ["AC", "AC"]
        with pytest.raises(error):
            next(reports)


def test_reports_keep_their_order_and_few_sources_are_drawn_ahead(runner):
    problem, drawn = judge.make_problem([("", "0\n")]), itertools.count()
    slow = "import time; time.sleep(0.3)\n"
    endless = ((slow * (n == 0) + f"print({n})", problem, "python") for n in drawn)
    first, *rest = itertools.islice(runner.judge_sources(endless), 4)
    assert first.verdict == "AC"
    assert [report.failure.stdout for report in rest] == ["1\n", "2\n", "3\n"]
    assert next(drawn) < 40


def test_threads_share_a_judge(runner):
    def work(number):
        problem = judge.make_problem([("", f"{number}\n")])
        return verdicts(runner.judge_sources((f"print({n})", problem, "python") for n in range(3)))

    with ThreadPoolExecutor(3) as threads:
        found = list(threads.map(work, range(3)))
    assert found == [["AC", "WA", "WA"], ["WA", "AC", "WA"], ["WA", "WA", "AC"]]


def test_a_checker_that_is_edited_counts_from_the_next_source(ws, runner):
    ws.case(), ws.write("problems/check.py", "exit(0)")
    ws.spec("checker: {program: check.py}")
    problem = judge.load_problem(ws.path / "problems/t.yaml")
    assert runner.judge_source(ADD, problem, "python").verdict == "AC"
    ws.write("problems/check.py", "exit(1) # never")
    assert runner.judge_source(ADD, problem, "python").verdict == "WA"


@needs("gcc")
def test_only_recent_builds_are_kept(runner, monkeypatch):
    problem, source = judge.make_problem([("", "")]), c("puts(__TIME__ __FILE__);")
    monkeypatch.setattr(recent_builds, "_KEPT", 2)
    builds, made = recent_builds.RecentBuilds(), []
    paths = [str(builds.folder(key, lambda place: made.append(place.name))) for key in "abac"]
    assert (len(made), [os.path.exists(path) for path in paths]) == (3, [True, False, True, True])
    assert runner.judge_source(source, problem, "c").verdict == "WA"
    assert source.encode() not in {path.read_bytes() for path in cache.root().glob("build-*/*.c")}


def test_a_recent_build_that_was_removed_is_made_again():
    builds = recent_builds.RecentBuilds()
    shutil.rmtree(builds.folder("a", lambda _: ()))
    assert builds.folder("a", lambda _: ()).exists()


def test_a_made_problem_outlasts_the_caches_month(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "KEEP_SECONDS", -60)
    problem = judge.make_problem(SUMS)
    cache.folder("build", "new", lambda _: None)
    assert problem.cases[0].answer.read_text() == "5\n"


def test_the_keys_of_a_spec_mean_the_same(ws):
    keys = {"time_limit": "1500ms", "memory_limit": 64, "checker": {"tolerance": 1e-6}}
    keys |= {"groups": {"a": {"points": 30}, "b": {"points": 70, "requires": ["a"]}}}
    keys |= {"samples": ["a/1"], "hints": {"b": "Think."}, "languages": ("c", "python")}
    cases = {"b/10": SUMS[0], "b/2": SUMS[1], "a/1": SUMS[0]}
    for name, texts in cases.items():
        ws.case(name, *texts)
    ws.spec(json.dumps(keys))
    made, loaded = (
        judge.make_problem(cases, **keys),
        judge.load_problem(ws.path / "problems/t.yaml"),
    )
    assert (made.verdict_rules(), made.hints) == (loaded.verdict_rules(), loaded.hints)
    assert [(case.name, case.sample) for case in made.cases] == [("a/1", True), ("b/2", False), ("b/10", False)]  # fmt: skip


@pytest.mark.parametrize(
    ("cases", "keys", "says"),
    [
        ([], {}, "no cases"),
        (("2 3", "5\n"), {}, "case 1 must be a pair"),
        ([("2 3", 5)], {}, "the answer of case 1 must be str or bytes, not int"),
        ({"../x": SUMS[0]}, {}, "cannot name a case"),
        (SUMS, {"time_limt": 1}, "did you mean time_limit"),
        (SUMS, {"time_limit": -1}, "time_limit"),
        (SUMS, {"reference": __file__}, "reference needs a file"),
        (SUMS, {"checker": {"program": __file__}}, "a checker program needs a file"),
    ],
)
def test_a_wrong_problem_is_refused(cases, keys, says):
    with pytest.raises(judge.UsageError, match=f"^make_problem: .*{says}"):
        judge.make_problem(cases, **keys)


def test_a_made_problem_has_its_files_while_anything_refers_to_them():
    problem = judge.make_problem(SUMS).with_limits(time=1)
    name, copy = str(problem.cases[0].input), pickle.dumps(problem)
    gc.collect()
    assert Path(name).read_text() == "2 3\n"
    del problem
    gc.collect()
    assert not os.path.exists(name)
    assert pickle.loads(copy).cases[0].answer.read_text() == "5\n"


def test_no_source_can_read_a_made_answer(runner):
    problem = judge.make_problem(SUMS[:1])
    thief = f"print(open({str(problem.cases[0].answer)!r}).read())"
    assert "PermissionError" in runner.judge_source(thief, problem, "python").failure.stderr


def test_a_closed_judge_gives_no_verdict():
    problem = judge.make_problem(SUMS, time_limit=30)
    with judge.Judge(1) as runner:
        reports = runner.judge_sources([(ADD, problem, "python"), (SLEEPS, problem, "python")])
        assert next(reports).verdict == "AC"
    for late in (lambda: next(reports), lambda: runner.judge_source(ADD, problem, "python")):
        with pytest.raises(judge.UsageError, match="closed"):
            late()


def test_it_needs_the_full_sandbox(monkeypatch):
    monkeypatch.setenv("JUDGE_LANDLOCK", "0")
    with pytest.raises(judge.UsageError, match="allow_unconfined=True"):
        judge.Judge(1)
    with judge.Judge(1, allow_unconfined=True) as runner:
        assert runner.judge_source(ADD, judge.make_problem(SUMS), "python").sandbox != "full"


INTERRUPTED = f"""import judge, os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
problem = judge.make_problem([("", "")], time_limit=30, checker="regex")
try:
    with judge.Judge(2) as runner:
        if not os.fork():
            try:
                runner.judge_source("", problem, "python")
            except judge.UsageError as error:
                raise SystemExit(print(error))
        os.wait()
        print(runner.judge_source("", problem, "python").verdict)
        list(runner.judge_sources([("open('began', 'w'); {SLEEPS}", problem, "python")] * 50))
except KeyboardInterrupt:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        print("no process is left")
"""


def test_nothing_is_left_after_a_fork_and_ctrl_c(tmp_path):
    here, temporary = tmp_path / "here", tmp_path / "tmp"
    here.mkdir(), temporary.mkdir()
    env = os.environ | {"TMPDIR": str(temporary), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = [sys.executable, "-c", INTERRUPTED]
    with subprocess.Popen(command, cwd=here, env=env, stdout=subprocess.PIPE, text=True) as program:
        wait_until(lambda: any("began" in files for _, _, files in os.walk(temporary)))
        program.send_signal(signal.SIGINT)
        said = program.communicate(timeout=15)[0].splitlines()
    assert "belongs to another process" in said[0]
    assert said[1:] == ["AC", "no process is left"]
    assert [*here.iterdir(), *temporary.iterdir(), *tmp_path.glob("cache/judge/held/*")] == []


NEVER_CLOSED = f"""import gc, judge, threading
problem = judge.make_problem([("", "")], time_limit=30)
items = [("", problem, "python"), *[("{SLEEPS}", problem, "python")] * 9]

class Collects(str):
    def encode(self):
        dropped.wait()
        gc.collect()
        collected.set()
        return b""

def after_the_main_thread():
    global reports
    threading.main_thread().join()
    cycle = [judge.Judge(1).judge_sources([items[0], (Collects(), problem, "python")])]
    cycle.append(cycle)
    print(next(cycle[0]).verdict)
    del cycle
    dropped.set()
    collected.wait()
    reports = judge.Judge(1).judge_sources(items)
    print(next(reports).verdict)

gc.disable()
dropped, collected = threading.Event(), threading.Event()
threading.Thread(target=after_the_main_thread).start()
"""


def test_a_judge_that_is_never_closed_lets_the_program_end(tmp_path):
    """One is collected on its own thread, and one still has work when the last thread ends."""
    env, command = os.environ | {"TMPDIR": str(tmp_path)}, [sys.executable, "-c", NEVER_CLOSED]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60, check=True)
    assert (done.stdout, done.stderr, [*tmp_path.iterdir()]) == ("AC\nAC\n", "", [])
