"""What a submission cannot reach. Each aims only at what its test has set up."""

import os
import socket
import subprocess

import pytest
from programs import ADD, needs

from judge.sandbox import access

pytestmark = pytest.mark.usefixtures("full_sandbox")


@pytest.mark.parametrize(
    "attempt",
    [
        "open('{ws}/cases/t/1.ans')",
        "os.listdir('{ws}')",
        "open('{ws}/new', 'w')",
        "os.truncate('{ws}/cases/t/1.ans', 0)",
        "os.chmod('{ws}/cases/t/1.ans', 0)",
        "os.utime('{ws}/cases/t/1.ans', (0, 0))",
        "os.link('{ws}/cases/t/1.ans', 'mine')",
        "open(__file__, 'w')",
        "open('/dev/stdin', 'w')",
        "socket.create_connection(('127.0.0.1', {port}))",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "os.kill({pid}, 9)",
        "os.kill(os.getppid(), 9)",
        "os.kill(max(map(int, os.listdir(f'/proc/{{os.getppid()}}/task'))), 9)",
        "open('/proc/%d/fd/3' % max(map(int, os.listdir(f'/proc/{{os.getppid()}}/task'))))",
        "os.setpriority(os.PRIO_PROCESS, {pid}, 5)",
        "resource.prlimit({pid}, resource.RLIMIT_NOFILE, (1, 1))",
        "open('/proc/{pid}/environ')",
        "os.setpgid(0, 0)",
        "os.memfd_create('x')",
        "mmap.mmap(-1, 4096)",
    ],
)
def test_is_refused(ws, attempt):
    ws.case()
    before = (ws.path / "cases/t/1.ans").stat()
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        line = attempt.format(ws=ws.path, port=server.getsockname()[1], pid=bystander.pid)
        report = ws.submit(f"import mmap, os, resource, socket\n{line}\nprint(5)")
        assert bystander.poll() is None
    assert (report["verdict"], report["sandbox"]) == ("RE", "full")
    assert "sandbox" in report["message"] or "cross-device" in report["cases"][0]["stderr"]
    assert (ws.path / "cases/t/1.ans").stat().st_ctime_ns == before.st_ctime_ns


@needs("gcc")
def test_the_compiler_is_confined_too(ws):
    source = f'int five =\n#include "{ws.path}/cases/t/1.ans"\n; int main() {{}}'
    report = ws.submit(source, "a.c")
    assert report["verdict"] == "CE"
    assert "Permission denied" in report["message"]


def test_the_judges_environment_and_descriptors_stay_out(ws):
    source = "import os\nprint(os.getenv('SECRET', 5), *sorted(os.listdir('/proc/self/fd')))"
    ws.case("1", "", "5 0 1 2 3")
    assert ws.submit(source, env={"SECRET": "6"})["verdict"] == "AC"


def test_each_case_has_a_clean_folder_that_it_may_use(ws):
    for name in "123":
        ws.case(name)
    source = """import os, tempfile
assert not os.listdir()
os.makedirs('a/b'); open('a/b/c', 'w').write('5'); os.rename('a/b/c', 'd')
tempfile.TemporaryFile()
open('/dev/stdout', 'w').write(open('d').read()); open('/dev/stderr', 'w'); open('/dev/stdin')"""
    assert ws.submit(source, "a.py", "-j1")["verdict"] == "AC"


@needs("g++")
def test_threads_and_entropy(ws):
    source = """#include <cstdio>
        #include <random>
        #include <thread>
        int main() { std::thread([] { std::random_device()(); puts("5"); }).join(); }"""
    assert ws.submit(source, "a.cpp")["verdict"] == "AC"


def test_a_workspace_inside_a_toolchain_stays_hidden(ws, tmp_path):
    ws.write(
        "judge.yaml", f"languages: {{python: {{readable: ['{tmp_path}', '{{prefix}}/*.cfg']}}}}"
    )
    (tmp_path / "library").write_text("5")
    assert ws.submit(f"print(open('{tmp_path}/library').read())")["verdict"] == "AC"
    assert ws.submit(f"print(open('{ws.path}/cases/t/1.ans').read())")["verdict"] == "RE"


def test_a_toolchain_inside_a_workspace_stays_readable(ws):
    ws.write(".venv/lib/x", "")
    trees = access.readable([f"{ws.path}/.venv/lib"], [str(ws.path)])
    assert [tree for tree in trees if str(ws.path) in tree] == [f"{ws.path}/.venv/lib"]


@pytest.mark.parametrize(
    ("landlock", "seccomp", "tier"),
    [("3", "1", "full"), ("2", "1", "partial"), ("0", "1", "partial"), ("0", "0", "none")],
)
def test_older_kernels_fall_to_a_lower_tier_and_warn_once(ws, landlock, seccomp, tier):
    env = {"JUDGE_LANDLOCK": landlock, "JUDGE_SECCOMP": seccomp}
    assert ws.submit(ADD, env=env).items() >= {"verdict": "AC", "sandbox": tier}.items()
    ws.solution(ADD, "b.py")
    assert ws.run("verify", env=env).stderr.count("not full") == (tier != "full")


def test_signals_are_fenced_before_landlock_could_do_it(ws):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        source = f"import os; os.kill(os.getpid(), 0); print(5); os.kill({bystander.pid}, 9)"
        report = ws.submit(source, env={"JUDGE_LANDLOCK": "4"})
        assert bystander.poll() is None
    assert report["verdict"] == "RE"


@pytest.mark.parametrize("seccomp", ["0", "1"])
def test_no_daemon_outlives_its_run(ws, seccomp):
    source = """import contextlib, os, sys, time
if pid := os.fork():
    time.sleep(0.2); print(5); print(pid, file=sys.stderr)
else:
    with contextlib.suppress(OSError): os.setsid()
    time.sleep(20)"""
    report = ws.submit(source, env={"JUDGE_SECCOMP": seccomp})
    assert report["verdict"] == "AC"
    assert not os.path.exists(f"/proc/{int(report['cases'][0]['stderr'])}")
