"""Judging on a real Dask scheduler, with its workers in processes of their own."""

import json
import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from programs import ADD, wait_until
from serving import make_accounts, serving, write_set

import judge

distributed = pytest.importorskip("distributed", reason="needs Dask: pip install '.[cluster]'")
dask = pytest.importorskip("dask")
pytestmark = pytest.mark.usefixtures("full_sandbox")

KINDS = {ADD: "AC", "print(5)": "WA", "1 // 0": "RE", "print(": "CE"}
PAUSE = "open('began', 'w'); import time; time.sleep(0.2)\n"
SOURCES = [(f"{PAUSE}{kind} # {n}", verdict) for n in (1, 2) for kind, verdict in KINDS.items()]
EXPECTED = [verdict for _, verdict in SOURCES]


class Cluster:
    """A scheduler on loopback. Each worker has its own cache and temporary folder."""

    def __init__(self, top):
        self.top, self.processes = top, {}

    def start(self):
        note = self.top / "scheduler.json"
        self._dask("scheduler", ["scheduler", "--port", "0", "--scheduler-file", str(note)], {})
        wait_until(lambda: note.exists() and note.read_text().rstrip().endswith("}"))
        self.address = json.loads(note.read_text())["address"]

    def add_worker(self, name, **env):
        (home := self.top / name).mkdir()
        args = ["worker", self.address, "--no-nanny", "--nthreads", "1", "--name", name]
        env |= {"XDG_CACHE_HOME": str(home / "cache"), "TMPDIR": str(home)}
        self._dask(name, args, env)

    def wait_for(self, count):
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def kill_while_it_judges(self, name):
        wait_until(lambda: any("began" in files for _, _, files in os.walk(self.top / name)), 120)
        self.processes[name].kill()

    def close(self):
        for process in self.processes.values():
            process.kill()
            process.wait()

    def _dask(self, name, args, env):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *args, *loopback]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes[name] = subprocess.Popen(
            command, cwd=self.top, env=os.environ | env, **quiet
        )


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.close()


@pytest.fixture
def ws(ws):
    ws.case("1"), ws.case("2", "1 1\n", "2\n")
    return ws


def test_a_lost_worker_costs_no_result(ws, cluster):
    """Each of the three ways in loses one of two workers, which the next way gets back."""
    ws.write("problems/t/check.py", "import sys; exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())")  # fmt: skip
    ws.spec("checker: {program: t/check.py}\ntime_limit: 10\n")
    cluster.add_worker("steady"), cluster.add_worker("first"), cluster.wait_for(2)
    problem = judge.make_problem([("2 3\n", "5\n"), ("1 1\n", "2\n")], time_limit=10)
    with judge.Judge(cluster=cluster.address) as runner, ThreadPoolExecutor(1) as thread:
        killed = thread.submit(cluster.kill_while_it_judges, "first")
        reports = list(runner.judge_sources((source, problem, "python") for source, _ in SOURCES))
        killed.result()
    assert [report.verdict for report in reports] == EXPECTED
    assert "steady" in {report.worker for report in reports}

    cluster.add_worker("second"), write_set(ws), cluster.wait_for(2)
    passwords = make_accounts(ws, "ann")
    with serving(ws, "cup", "--cluster", cluster.address, passwords=passwords) as server:
        ann = server.client("ann")
        sent = [ann.submit(source) for source, _ in SOURCES]
        cluster.kill_while_it_judges("second")
        assert list(map(ann.verdict, sent)) == [{"RE": "RTE"}.get(one, one) for one in EXPECTED]
    assert len(ws.json("history")["results"]) == len(SOURCES)

    cluster.add_worker("third"), cluster.wait_for(2)
    folder = ws.files({f"s{n}.py": source for n, (source, _) in enumerate(SOURCES)}, "class")
    with ws.start("grade", "t", folder, "--cluster", cluster.address, "--json") as process:
        cluster.kill_while_it_judges("third")
        results = json.loads(process.communicate(timeout=600)[0])["results"]
    assert [result["verdict"] for result in results] == EXPECTED
    wait_until(lambda: not list(cluster.top.glob("steady/cache/judge/held/judge-run-*/*/**/*.ans")))


def test_a_worker_without_the_full_sandbox_refuses(ws, cluster):
    cluster.add_worker("old", JUDGE_LANDLOCK="0")
    said = ws.refused("grade", "t", ws.write("ann.py", ADD), "--cluster", cluster.address)
    assert "refuses" in said


def test_a_lost_scheduler_is_a_judge_error(cluster, monkeypatch):
    monkeypatch.setattr("judge.batch.cluster._CONNECT_SECONDS", 4)
    level, problem = logging.getLogger("distributed").level, judge.make_problem([("", "")])
    with judge.Judge(cluster=cluster.address) as runner:
        cluster.close()
        for _ in range(2):
            with pytest.raises(judge.JudgeError, match="the scheduler is gone"):
                runner.judge_source("", problem, "python")
    assert logging.getLogger("distributed").level == level


def test_a_local_cluster(ws):
    (report,) = ws.json("grade", "t", ws.write("ann.py", ADD), "--cluster", "local")["results"]
    assert (report["verdict"], "127.0.0.1" in report["worker"]) == ("AC", True)


def test_a_local_cluster_gathers_no_profile():
    """Dask's samples would grow for an hour. The caller's own setting for them must stay."""
    problem, setting = judge.make_problem([("", "")]), "distributed.worker.profile.enabled"
    with judge.Judge(cluster="local") as runner:
        report = runner.judge_source("import time; time.sleep(0.3)", problem, "python")
        (worker,) = (one for one in distributed.Worker._instances if one.address == report.worker)
        profiles = [worker.profile_recent, *(old for _, old in worker.profile_history)]
        assert sum(profile["count"] for profile in profiles) == 0
        assert dask.config.get(setting)


SEVERAL_LOCAL_CLUSTERS = """
import logging, dask, distributed, judge
from concurrent.futures import ThreadPoolExecutor

def settings():
    logs = [logging.getLogger("distributed" + part) for part in ("", ".client", ".worker")]
    levels = [one.level for one in logs + logs[0].handlers]
    return levels, dask.config.get("distributed.worker.profile.enabled")

before = settings()
first, second = ThreadPoolExecutor(2).map(lambda _: judge.Judge(1, cluster="local"), range(2))
third = judge.Judge(1, cluster="local")
for runner in (first, second, third):
    with runner:
        print(runner.judge_source("pass", judge.make_problem([("", "")]), "python").verdict)
print(settings() == before)
"""


def test_local_clusters_may_start_at_once_and_end_in_any_order():
    done = subprocess.run(
        [sys.executable, "-c", SEVERAL_LOCAL_CLUSTERS], capture_output=True, text=True, timeout=120
    )
    assert done.stdout.split() == ["AC", "AC", "AC", "True"]
    assert " - distributed." not in done.stderr  # as in each line of Dask's log
