"""The executor, and what a prepared problem promises to every way in."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from programs import ADD, wait_until

from judge.batch.jobs import Job
from judge.errors import Cancelled
from judge.formats.load import load
from judge.judging.case import Attempt, CaseRun
from judge.judging.events import Building, CaseJudged, Judging
from judge.judging.executor import Executor, Ticket
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import CaseResult, Program, Verdict, codec
from judge.sandbox.blob import Blob
from judge.sandbox.launcher.meter import descendants

SLEEPER = "open('started', 'w').close(); import time; time.sleep(40)"


@pytest.fixture
def executor():
    with Executor(2) as executor:
        yield executor


def prepare(executor, ws, source=ADD, name="a.py"):
    if not (ws.path / "cases").exists():
        ws.case()
    prepared = PreparedProblem(executor, load(ws.path / "problems/t.yaml"))
    return prepared, prepared.gather(Program(ws.solution(source, name)))


def test_one_executor_serves_many_problems(executor, ws, tmp_path):
    other = type(ws)(tmp_path / "other")
    other.case("1", "2 3\n", "6\n")
    both = [prepare(executor, ws), prepare(executor, other)] * 3
    verdicts = executor.map(lambda pair: pair[0].judge(pair[1]).verdict, both)
    assert list(verdicts) == ["AC", "WA"] * 3


def test_a_higher_priority_goes_first_and_equals_keep_their_order():
    served = []

    def ask(name, priority):
        with executor.pool.slot(Ticket(priority)):
            served.append(name)

    with Executor(1) as executor, ThreadPoolExecutor(4) as threads:
        with executor.pool.slot():
            for count, asker in enumerate([("late", -1), ("a", 0), ("urgent", 5), ("b", 0)], 1):
                threads.submit(ask, *asker)
                wait_until(lambda count=count: len(executor.pool._waiting) == count)
        threads.shutdown()
    assert served == ["urgent", "a", "b", "late"]


def test_one_submission_is_cancelled_and_no_other(executor, ws):
    ws.spec("time_limit: 60")
    prepared, sleeper = prepare(executor, ws, SLEEPER)
    _, waiter = prepare(executor, ws, "import os, time\nopen('started', 'w').close()\nwhile os.listdir(): time.sleep(.01)\nprint(5)", "b.py")  # fmt: skip
    ticket, scratch = Ticket(), executor.pool.scratch.path
    with ThreadPoolExecutor(2) as threads:
        doomed = threads.submit(prepared.judge, sleeper, Options(ticket=ticket))
        (first,) = wait_until(lambda: set(scratch.glob("*/started")))
        spared = threads.submit(prepared.judge, waiter)
        (second,) = wait_until(lambda: set(scratch.glob("*/started")) - {first})
        executor.cancel(ticket)
        with pytest.raises(Cancelled):
            doomed.result(timeout=30)
        second.unlink()
        assert spared.result().verdict == "AC"
    with pytest.raises(Cancelled):
        prepared.judge(waiter, Options(ticket=ticket))


def test_launchers_that_fail_are_replaced_and_reaped(executor, ws):
    ws.write("judge.yaml", "languages: {odd: {extensions: .odd, run: '{build}/{main}'}}")
    prepared, broken = prepare(executor, ws, "no program", "a.odd")
    before = len(descendants(os.getpid()))
    assert {prepared.judge(broken).verdict for _ in range(12)} != {"AC"}
    assert len(descendants(os.getpid())) <= before + 3 * executor.jobs
    assert prepared.judge(prepare(executor, ws)[1]).verdict == "AC"


def test_a_launcher_that_died_while_idle_costs_no_verdict(executor, ws):
    prepared, solution = prepare(executor, ws)
    assert prepared.judge(solution).verdict == "AC"
    with executor.pool.slot() as slot:
        os.kill(pid := slot.main.pid, signal.SIGKILL)
    wait_until(lambda: not os.path.exists(f"/proc/{pid}"))
    assert prepared.judge(solution).verdict == "AC"


def test_a_near_miss_in_company_is_run_again_alone(executor, ws, monkeypatch):
    ws.case("1-near"), ws.case("2-far")
    prepared, solution = prepare(executor, ws)
    together, calls = threading.Barrier(2, timeout=60), []

    def attempt(run, slot):
        if len(calls) < 2:
            together.wait()
        calls.append((run.case.name, slot.was_shared))
        time = 1.5 if run.case.name == "2-far" else 1.05 if slot.was_shared else 0.9
        verdict = Verdict.TLE if time > 1 else Verdict.AC
        return Attempt(CaseResult(run.case.name, verdict, time, time_limit=1), Blob.of())

    monkeypatch.setattr(CaseRun, "attempt", attempt)
    report = prepared.judge(solution, Options(every_case=True))
    assert sorted(calls) == [("1-near", False), ("1-near", True), ("2-far", True)]
    assert [case.verdict for case in report.cases] == ["AC", "TLE"]


def test_progress_is_typed_events_in_the_order_of_the_report(executor, ws):
    for name in "123":
        ws.case(name)
    prepared, solution = prepare(executor, ws)
    events = []
    report = prepared.judge(solution, progress=events.append)
    assert list(map(type, events)) == [Building, Judging, *[CaseJudged] * 3]
    assert (events[1].cases, tuple(event.result for event in events[2:])) == (3, report.cases)


def test_a_job_is_plain_data_and_needs_no_file(executor, ws):
    prepared, solution = prepare(executor, ws)
    job = pickle.loads(pickle.dumps(Job(1, "s1", "a.py", solution)))
    ws.solution("").unlink()
    assert prepared.judge(job.solution).verdict == "AC"


@pytest.mark.parametrize("ending", ["", "exit(int(line[0:2]))", "raise ValueError(line)"])
def test_an_outsider_learns_nothing_of_a_secret_case(executor, ws, ending):
    ws.case("hard", "77123 1\n", "77124\n"), ws.case("sample", "20001 1\n", "20001 1\n")
    source = "import sys\nline = input()\nprint(line); print(line, file=sys.stderr)\n"
    source += f"if line == '20001 1': exit()\n{ending}"  # the sample runs first, and passes
    prepared, solution = prepare(executor, ws, source)
    report = prepared.judge(solution, Options(every_case=True))
    shown = report.for_outsider()
    words = [v for c in codec.encode(shown)["cases"] for v in c.values() if not isinstance(v, int | float)]  # fmt: skip
    assert ("77" in report.message + report.cases[1].stderr, "77" in str(words)) == (True, False)
    assert (shown.message, shown.verdict, shown.cases[0]) == ("case hard", report.verdict, report.cases[0])  # fmt: skip
    assert shown.cases[1].memory == report.cases[1].memory > 0


def test_an_outsider_gets_the_compilers_words_but_not_the_checkers_crash(executor, ws):
    ws.write("problems/check.py", "raise ValueError('the secret formula')")
    ws.spec("checker: {program: check.py}")
    ws.case("sample")
    prepared, solution = prepare(executor, ws)
    report = prepared.judge(solution)
    assert ("secret" in str(report), "secret" in str(report.for_outsider())) == (True, False)
    assert "SyntaxError" in prepared.judge(prepare(executor, ws, "(")[1]).for_outsider().message
