"""The judge is stopped, or the machine fails it."""

import contextlib
import gc
import json
import os
import signal
import sys
from pathlib import Path
from unittest import mock

import pytest
from programs import ADD, wait_until

from judge import judge_file
from judge.sandbox.launcher.meter import descendants

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
SLEEPER = "open('started', 'w').close(); import time; time.sleep(40)"


def is_alive(pid):
    with contextlib.suppress(OSError):
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    return False


@contextlib.contextmanager
def midway(ws, temp):
    """A judge in the middle of a run, and its processes, the run last."""
    ws.spec("time_limit: 60")
    ws.case()
    temp.mkdir()
    with ws.start("submit", ws.solution(SLEEPER), "--json", env={"TMPDIR": str(temp)}) as judge:
        wait_until(lambda: list(temp.glob("*/*/started")))
        family = list(descendants(judge.pid))
        yield judge, family
        wait_until(lambda: not any(map(is_alive, family)), seconds=10)


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_no_run_outlives_the_judge(ws, tmp_path, number, status):
    temp = tmp_path / "temp"
    with midway(ws, temp) as (judge, _):
        judge.send_signal(number)
        assert "Traceback" not in judge.communicate()[1]
        assert judge.returncode == status
    assert bool(os.listdir(temp)) == (number == signal.SIGKILL)
    ws.submit(ADD, env={"TMPDIR": str(temp)})
    assert not os.listdir(temp)


def test_a_dead_launcher_is_a_judging_error(ws, tmp_path):
    with midway(ws, tmp_path / "temp") as (judge, family):
        launcher = Path(f"/proc/{family[-1]}/stat").read_text().rpartition(")")[2].split()[1]
        assert int(launcher) in family
        os.kill(int(launcher), signal.SIGKILL)
        report = json.loads(judge.communicate()[0])
    assert (report["verdict"], judge.returncode) == ("JE", 3)
    assert "launcher died" in report["message"]


def test_a_live_judge_keeps_its_folder(ws, tmp_path):
    temp = tmp_path / "temp"
    with midway(ws, temp) as (judge, _):
        assert ws.submit(ADD, "b.py", env={"TMPDIR": str(temp)})["verdict"] == "AC"
        assert list(temp.glob("*/*/started"))
        judge.terminate()


def test_a_cache_that_cannot_be_written_is_named(ws):
    ws.case()
    done = ws.run("submit", ws.solution(ADD), env={"XDG_CACHE_HOME": str(ws.write("file", ""))})
    assert done.returncode == 0
    assert "cannot write to the cache folder" in done.stderr


def test_judges_share_a_cold_cache(ws, tmp_path):
    ws.case()
    env = {"XDG_CACHE_HOME": str(tmp_path / "cold")}
    source = ws.solution(ADD)
    judges = [ws.start("submit", source, env=env) for _ in range(4)]
    assert [(judge.communicate()[1], judge.returncode) for judge in judges] == [("", 0)] * 4


def test_a_full_cache_is_named(ws):
    ws.case()
    source = ws.solution(ADD + "# not built yet")
    full = mock.patch("shutil.copyfile", side_effect=OSError(28, "No space left on device"))
    with full:
        report = judge_file(source)
    assert (report.verdict, "XDG_CACHE_HOME" in report.message) == ("JE", True)


def test_nothing_is_left_over(ws):
    for number in range(30):
        ws.case(str(number))
    source = ws.solution(ADD)
    gc.collect()  # closes what earlier tests left in reference cycles
    before = len(os.listdir("/proc/self/fd")), set(descendants(os.getpid()))
    assert judge_file(source).verdict == "AC"
    assert (len(os.listdir("/proc/self/fd")), set(descendants(os.getpid()))) == before
