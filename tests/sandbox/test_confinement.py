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
        "import ctypes; c = ctypes.CDLL(None, use_errno=True)\n"  # conda's os has no such function
        "if c.memfd_create(b'x', 0) < 0: raise OSError(n := ctypes.get_errno(), os.strerror(n))",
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


TIERS = {
    "full": {},
    "old-landlock": {"JUDGE_LANDLOCK": "2"},
    "no-listener": {"JUDGE_SECCOMP": "no-listener"},
    "no-landlock": {"JUDGE_LANDLOCK": "0"},
    "no-seccomp": {"JUDGE_SECCOMP": "0"},
    "none": {"JUDGE_LANDLOCK": "0", "JUDGE_SECCOMP": "0"},
}


@pytest.mark.parametrize("tier", TIERS)
def test_ordinary_work_on_its_own_files(ws, tier):
    source = """import os, pathlib, shutil, subprocess
os.mkdir('d'); open('d/a', 'w').write('567')
shutil.copy('d/a', 'b'); shutil.copy2('b', 'c'); shutil.copytree('d', 'e')
shutil.copytree('d', '.', dirs_exist_ok=True)
subprocess.run(['cp', '-p', 'c', 'f'], check=True)
os.chmod('f', 0o600); os.utime('f', (1, 2)); pathlib.Path('f').touch(); os.truncate('f', 1)
print(open('f').read())"""
    report = ws.submit(source, env=TIERS[tier])
    assert report["verdict"] == "AC", report["cases"][0]["stderr"]


def test_modes_and_times_of_its_own_files_take_effect(ws):
    source = """import os
os.mkdir('d'); open('d/s', 'w').write('#!/bin/sh\\necho 5'); os.symlink('d/s', 'link')
os.utime('s', (1, 2), dir_fd=os.open('d', os.O_RDONLY))
os.utime('link', (3, 4), follow_symlinks=False)
assert (os.stat('link').st_mtime, os.lstat('link').st_mtime) == (2, 4)
os.chmod(os.open('d/s', os.O_RDONLY), 0o640); assert os.stat('d/s').st_mode & 0o7777 == 0o640
os.chmod(os.path.abspath('link'), 0o4700); assert os.stat('d/s').st_mode & 0o7777 == 0o700
os.execv('d/s', ['s'])"""
    report = ws.submit(source)
    assert report["verdict"] == "AC", report["cases"][0]["stderr"]


@pytest.mark.parametrize("tier", ["full", "old-landlock", "no-listener"])
def test_the_same_work_leaves_other_files_alone(ws, tier):
    other = ws.write("other", "kept")
    source = f"""import contextlib, os
os.symlink('{other}', 'link'); os.symlink('{ws.path}', 'folder')
for path in '{other}', 'link', 'folder/other', os.path.relpath('{other}'):
    for work, value in (os.chmod, 0), (os.utime, (1, 1)), (os.truncate, 0):
        with contextlib.suppress(PermissionError): work(path, value)
with contextlib.suppress(PermissionError): os.chmod(os.open(__file__, os.O_RDONLY), 0)
print(5 if os.stat(__file__).st_mode & 0o400 else 0)"""
    before = other.stat().st_ctime_ns
    assert ws.submit(source, env=TIERS[tier])["verdict"] == "AC"
    assert (other.stat().st_ctime_ns, other.read_text()) == (before, "kept")


TMPFILE = """#include <stdio.h>
#include <unistd.h>
static char block[1 << 10];
int main(void) {
  FILE *file = tmpfile(); int n = 0;
  fputs("5 ", file); rewind(file); fscanf(file, "%%d", &n); printf("%%d\\n", n);
  %s
}"""


@needs("gcc")
@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        ("", "AC"),
        ("file = tmpfile(); for (n = 0; n < 4096; n++) fwrite(block, 1, 1024, file);", "OLE"),
        (
            "for (n = 0; n < 4096; n++) fwrite(block, 1, 1024, n % 512 ? file : (file = tmpfile()));"
            "sleep(2);",
            "OLE",
        ),
    ],
    ids=["small", "one-large", "many"],
)
def test_tmpfile_works_and_counts_as_output(ws, more, verdict):
    ws.spec("output_limit: 1MB\ntime_limit: 10")
    assert ws.submit(TMPFILE % more, "a.c")["verdict"] == verdict


@needs("gcc")
def test_where_tmpfile_cannot_work_the_crash_says_so(ws):
    report = ws.submit(TMPFILE % "", "a.c", env=TIERS["no-listener"])
    assert (report["verdict"], "tmpfile()" in report["message"]) == ("RE", True)


@needs("gcc")
def test_with_no_listener_a_run_cannot_signal_its_launcher(ws, full_sandbox):
    if full_sandbox.landlock < 6:
        pytest.skip("needs the Landlock of Linux 6.12")
    source = """#define _GNU_SOURCE
        #include <dirent.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int main(void) {  /* signal 0 only asks whether one may be sent */
          char path[64]; int parent = getppid(), id, threads = 0, allowed = 0;
          siginfo_t info = {.si_code = SI_QUEUE};
          sprintf(path, "/proc/%d/task", parent);
          DIR *tasks = opendir(path);
          for (struct dirent *task; (task = readdir(tasks));) {
            if (!(id = atoi(task->d_name))) continue;
            threads++;
            allowed += !kill(id, 0) + !syscall(SYS_tkill, id, 0) + !tgkill(parent, id, 0)
              + !syscall(SYS_rt_sigqueueinfo, id, 0, &info)
              + !syscall(SYS_rt_tgsigqueueinfo, parent, id, 0, &info);
          }
          allowed += !kill(-getpgid(parent), 0);
          printf("%d %d %d", threads > 1, allowed, kill(getpid(), 0));
        }"""
    ws.case("1", "", "1 0 0")
    report = ws.submit(source, "a.c", env=TIERS["no-listener"])
    assert (report["verdict"], report["sandbox"]) == ("AC", "full")


@needs("g++")
@pytest.mark.parametrize(
    ("line", "verdict", "said"),
    [
        ("", "AC", ""),
        ("v[n] = 1;", "RE", "heap-buffer-overflow"),
        ("n += 2147483647;", "RE", "signed integer overflow"),
    ],
)
def test_sanitizers_run_and_name_the_line(ws, line, verdict, said):
    build = "g++ -g -fsanitize=address,undefined -fno-sanitize-recover=all -o main {sources}"
    env = "{ASAN_OPTIONS: detect_leaks=0}"
    ws.write("judge.yaml", f"languages: {{cpp: {{build: '{build}', env: {env}}}}}")
    source = f"""#include <cstdio>
        #include <cstdlib>
        int main() {{ int n = 5; int *volatile v = (int *)calloc(n, sizeof n); printf("%d", n); {line} }}"""
    report = ws.submit(source, "a.cpp")
    assert report["verdict"] == verdict
    assert said in report["cases"][0]["stderr"]
    assert (".cpp:3" in report["cases"][0]["stderr"]) == bool(line)
