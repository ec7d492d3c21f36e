"""Full disks, low limits, and the faults of machines that the tests do not run on."""

import errno
import json
import os
import resource
import subprocess
import sys
from unittest import mock

import pytest
from programs import ADD, needs

import judge
from judge.errors import JudgingError
from judge.sandbox import process
from judge.sandbox.pool import Pool
from judge.sandbox.spec import Confinement

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="injects faults into Linux")
MIB = 1 << 20
WRONG = "print(4)"
DEEP = """#include <stdio.h>
int down(int n) { volatile char pad[1000]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 5; }
int main(void) { printf("%d", down(30000)); }"""
GO = 'package main\nimport "fmt"\nfunc main() { fmt.Println(%s) }'


def submit(ws, source, name="a.py"):
    """In this process, where a patch reaches the judge."""
    ws.case()
    return judge.judge_file(ws.solution(source, name))


def disk(room=0, inodes=1000):
    facts = os.statvfs_result((4096, 4096, 256, *[room // 4096] * 2, 1000, inodes, inodes, 0, 255))
    return mock.patch("os.statvfs", return_value=facts)


def in_launcher(code):
    return mock.patch.object(process, "_START", f"{code}\n{process._START}")


def under(name, soft, hard=None):
    kind = getattr(resource, f"RLIMIT_{name}")
    limits = soft, resource.getrlimit(kind)[1] if hard is None else hard
    return {"preexec_fn": lambda: resource.setrlimit(kind, limits)}


WRITES = "open('f', 'w').write('x' * 200_000); print(4)"
REMOVES = "import os; open('f', 'w').write('x' * 200_000); os.remove('f'); print(4)"


@pytest.mark.parametrize(
    ("source", "room", "verdict"),
    [
        (WRONG, 0, "WA"),
        ("print(", 0, "CE"),
        ("raise OSError(28, 'No space left on device')", MIB, "RE"),
        ("open('f', 'w'); raise OSError(28, 'No space left on device')", MIB, "JE"),
        (WRITES, 0, "JE"),
        (WRITES, 100_000, "WA"),
        (REMOVES, 100_000, "JE"),
        (REMOVES, MIB, "WA"),
        ("open('f', 'w').write('x' * 5_000_000)", 0, "OLE"),
        ("open('f', 'w'); print(5)", 0, "AC"),
    ],
)
def test_a_small_disk_is_blamed_only_if_the_run_filled_it(ws, source, room, verdict):
    ws.spec("output_limit: 4MB")
    with disk(room):
        report = submit(ws, source)
    assert (report.verdict, "TMPDIR" in report.message) == (verdict, verdict == "JE")


@pytest.mark.parametrize(("room", "runs_again"), [(MIB, True), (1 << 40, False)])
def test_a_failure_on_a_small_disk_that_was_shared_is_run_again_alone(ws, room, runs_again):
    ws.case("1")
    ws.case("2")
    source = ws.solution("import time; open('f', 'w'); time.sleep(0.5); print(4)")
    spy = mock.patch.object(Pool, "slot", autospec=True, side_effect=Pool.slot)
    with disk(room), spy as slot:
        assert judge.judge_file(source, jobs=2).verdict == "WA"
    assert any(call.kwargs.get("alone") for call in slot.call_args_list) == runs_again


def test_no_inodes(ws):
    with disk(MIB, inodes=0):
        assert submit(ws, WRONG).verdict == "JE"


def test_a_quota(ws):
    with mock.patch("os.posix_fallocate", side_effect=OSError(errno.EDQUOT, "over quota")):
        assert [submit(ws, source).verdict for source in (WRITES, WRONG)] == ["JE", "WA"]


@needs("go")
def test_a_compilers_full_cache(ws):
    with disk(0):
        report = submit(ws, GO % "five", "a.go")
    assert (report.verdict, "XDG_CACHE_HOME" in report.message) == ("JE", True)
    with disk(MIB):
        assert submit(ws, GO % "five", "a.go").verdict == "CE"


GREEDY = {  # a limit, its flag, and a right solution that needs more
    "NOFILE": (50, "-n", "files = [open(__file__) for _ in range(200)]; print(5)"),
    "AS": (400 * MIB, "-v", "import mmap; mmap.mmap(-1, 450 << 20, mmap.MAP_PRIVATE); print(5)"),
    "DATA": (200 * MIB, "-d", "room = bytes(300 << 20); print(5)"),
    "FSIZE": (MIB, "-f", "open('f', 'w').write('x' * 2_000_000); print(5)"),
    "CPU": (1, "-t", "import time\nwhile time.process_time() < 1.2: pass\nprint(5)"),
    "STACK": (8 * MIB, "-s", DEEP),
}


@needs("gcc")
@pytest.mark.parametrize("name", GREEDY)
def test_a_soft_limit_is_lifted_and_a_hard_one_is_named(ws, name):
    limit, flag, source = GREEDY[name]
    file = "a.c" if source == DEEP else "a.py"
    ws.spec("time_limit: 10\nmemory_limit: 512MB")
    assert ws.submit(source, file, **under(name, limit))["verdict"] == "AC"
    report = ws.submit(source, file, **under(name, limit, limit))
    assert (report["verdict"], f"ulimit {flag}" in report["message"]) == ("JE", True)
    assert ws.submit(WRONG, "b.py", **under(name, limit, limit))["verdict"] == "WA"


@pytest.mark.parametrize("count", [6, 8, 10, 12, 14, 18])
def test_too_few_descriptors_for_the_judge_itself(ws, count):
    ws.case()
    source = ws.solution("import time; time.sleep(0.05); print(5)")
    done = ws.run("submit", source, **under("NOFILE", count, count))
    assert "Traceback" not in done.stderr
    assert (done.returncode, "ulimit -n" in done.stdout + done.stderr) in ((0, False), (3, True))


def test_a_silent_crash_with_few_descriptors(ws):
    report = ws.submit("import os; os.abort()", **under("NOFILE", 30, 30))
    assert (report["verdict"], "ulimit -n 30" in report["message"]) == ("JE", True)
    report = ws.submit("import os; os.abort()", **under("NOFILE", 200, 200))
    assert (report["verdict"], "ulimit -n 200" in report["message"]) == ("RE", True)


def test_no_room_for_the_judges_own_folder(ws):
    full = mock.patch("tempfile.mkdtemp", side_effect=OSError(errno.ENOSPC, "full"))
    with full, pytest.raises(JudgingError, match="set TMPDIR"):
        submit(ws, ADD)


def test_many_jobs_under_a_low_soft_limit(ws):
    for number in range(12):
        ws.case(str(number))
    assert ws.submit(ADD, "a.py", "-j12", **under("NOFILE", 20))["verdict"] == "AC"


def test_a_low_limit_on_processes(ws):
    source = 'raise RuntimeError("can\'t start new thread")'  # no such limit binds root
    assert submit(ws, source).verdict == "RE"
    real = resource.getrlimit
    limits = {resource.RLIMIT_NPROC: (40, 40)}
    with mock.patch("resource.getrlimit", lambda kind: limits.get(kind) or real(kind)):
        assert "ulimit -u 40" in submit(ws, source).message


@pytest.mark.parametrize("call", ["fork", "pipe", "scandir", "posix_spawn"])
def test_a_launcher_that_is_out_of_memory(ws, call, capfd):
    fault = f"import os\ndef fail(*_, **__): raise OSError(12, 'no memory')\nos.{call} = fail"
    with in_launcher(fault):
        report = submit(ws, ADD)
    assert (report.verdict, "short of memory" in report.message) == ("JE", True)
    assert not capfd.readouterr().err


@needs("gcc")
def test_a_python_that_cannot_set_the_stacks_limit(ws):
    fault = """import resource
def refuse(kind, limits, real=resource.setrlimit):
    if kind == resource.RLIMIT_STACK: raise ValueError('current limit exceeds maximum limit')
    real(kind, limits)
resource.setrlimit = refuse"""
    with in_launcher(fault):
        assert submit(ws, DEEP, "a.c").verdict == "AC"


def test_only_open_descriptors_are_closed(ws):
    source = "import os; print(len(os.listdir('/proc/self/fd')) + 1)"
    with open(os.devnull) as handed, in_launcher("import os; del os.closerange"):
        os.set_inheritable(handed.fileno(), True)
        assert submit(ws, source).verdict == "AC"


@pytest.mark.usefixtures("full_sandbox")
def test_a_listener_that_is_already_taken(ws):
    holder = """import os, sys
from judge.sandbox.launcher import kernel, seccomp
kernel.drop_privileges()
os.set_inheritable(seccomp._load({}, seccomp._NEW_LISTENER), True)
os.execv(sys.executable, [sys.executable, '-m', 'judge', *sys.argv[1:]])"""

    def run(*args, landlock):
        command = [sys.executable, "-c", holder, *map(str, args)]
        env = os.environ | {"JUDGE_LANDLOCK": landlock}
        return subprocess.run(command, cwd=ws.path, env=env, capture_output=True, text=True)

    ws.case()
    source = ws.solution(ADD)
    older = run("submit", source, "--json", landlock="5")
    assert json.loads(older.stdout).items() >= {"verdict": "AC", "sandbox": "partial"}.items()
    assert "or use Linux 6.12" in older.stderr
    assert "or use Linux 6.12" in run("grade", "t", source, landlock="5").stderr


@pytest.mark.parametrize(
    ("release", "found", "advice"),
    [
        ("6.6.87.2-microsoft-standard-WSL2", (3, True, False), "networkingMode=mirrored"),
        ("5.15.167.4-microsoft-standard-WSL2", (1, True, True), "wsl --update"),
        ("6.8.0-generic", (4, True, False), "outside the container"),
        ("6.8.0-generic", (0, True, True), "lsm="),
        ("6.18.1-microsoft-standard-WSL2", (7, True, False), ""),
    ],
)
def test_the_advice_fits_the_machine(release, found, advice):
    confinement = Confinement(*found)
    with mock.patch("os.uname", return_value=mock.Mock(release=release)):
        assert advice in confinement.advice
        assert (confinement.tier == "full") == (not confinement.advice) == (not advice)
