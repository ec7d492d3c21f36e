"""Time, memory and output, of all of a run's processes. Every program here ends by itself."""

import contextlib
import json
import os
import subprocess
import sys

import pytest
from programs import ADD, burn, c, needs, wait_until

pytestmark = [needs("gcc"), pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")]

HELPERS = """
void spin(double s) { while (clock() < s * CLOCKS_PER_SEC) for (volatile int i = 0; i < 9999; i++); }
char *touch(long mib) {
  volatile char *p = mmap(0, mib << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (long i = 0; i < mib << 20; i += 4096) p[i] = 1;
  return (char *)p;
}
void *nap(void *_) { sleep(3); return 0; }
"""
PROGRAMS = {
    "unwaited children": ("TLE", "for (int i = 0; i < 12; i++) { int p[2]; pipe(p); "
        "if (!fork()) { spin(.15); _exit(0); } close(p[1]); read(p[0], p, 1); }"),
    "children that reap themselves": ("TLE", "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 12; i++)"
        " { if (!fork()) { spin(.15); _exit(0); } wait(0); }"),
    "a brief spike": ("MLE", "munmap(touch(200), 200 << 20);"),
    "children together": ("MLE", "for (int i = 0; i < 10; i++) if (!fork()) "
        "{ touch(20); sleep(3); _exit(0); } while (wait(0) > 0);"),
    "pages shared after a fork": ("AC", "touch(20); for (int i = 0; i < 10; i++) if (!fork()) "
        "{ usleep(300000); _exit(0); } while (wait(0) > 0);"),
    "reserved, not touched": ("AC", "volatile char *p = malloc(2000L << 20); p[0] = 1;"),
    "many threads": ("RE", "pthread_t t; for (int i = 0; i < 800; i++) "
        "pthread_create(&t, 0, nap, 0); sleep(3);"),
    "files together": ("OLE", "static char b[1 << 19]; for (char n[] = \"a\"; *n < 'i'; ++*n) "
        "{ FILE *f = fopen(n, \"w\"); fwrite(b, 1, sizeof b, f); fclose(f); }"),
    "files without names": ("OLE", "static char b[1 << 19]; for (int i = 0; i < 8; i++) "
        "{ int f = creat(\"a\", 0600); unlink(\"a\"); write(f, b, sizeof b); } sleep(3);"),
    "much on standard error": ("AC", "static char b[1 << 22]; fwrite(b, 1, sizeof b, stderr);"),
    "maps its input": ("AC", "struct stat s; fstat(0, &s); char *p = mmap(0, s.st_size, PROT_READ, "
        "MAP_SHARED, 0, 0); if (s.st_size != 4 || p[2] != '3') return 1;"),
    "signals itself": ("AC", "signal(SIGUSR1, SIG_IGN); if (raise(SIGUSR1)) return 1; int p = fork();"
        " if (!p) { sleep(9); _exit(0); } if (kill(p, SIGKILL)) return 2;"),
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_verdict(ws, name):
    verdict, body = PROGRAMS[name]
    ws.spec(f"time_limit: {0.5 if verdict == 'TLE' else 2}\nmemory_limit: 64\noutput_limit: 1")
    report = ws.submit(c(body + ' puts("5");', HELPERS), "a.c")
    assert report["verdict"] == verdict, report


@pytest.mark.parametrize(("mib", "low", "high"), [(0, 0.1, 4), (4, 4, 12), (100, 100, 108)])
def test_memory_is_the_programs_own(ws, mib, low, high):
    ws.spec("time_limit: 20")
    ws.case("1", "x" * 30_000_000)
    report = ws.submit(c(f'if ({mib}) touch({mib}); puts("5");', HELPERS), "a.c")
    assert low <= report["cases"][0]["memory"] / 2**20 <= high


SPINNER = "import sys, time\nsys.stdin.read()\nt = time.time()\nwhile time.time() < t + 60: pass"


def test_a_busy_machine_does_not_turn_ac_into_tle(ws, tmp_path):
    """The judge shares one core with 16 spinners, which start when the run does.

    The other cores are left free, so that the tests beside this one keep their margins.
    """
    core = {max(os.sched_getaffinity(0))}
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    ws.spec("time_limit: 0.75")
    ws.case()
    source = ws.solution("open('started', 'w')\n" + burn(0.25) + ADD)
    busy = [sys.executable, "-S", "-c", SPINNER]
    with contextlib.ExitStack() as stack:
        spinners = [
            subprocess.Popen(busy, stdin=subprocess.PIPE, start_new_session=True, **pinned)
            for _ in range(16)
        ]
        for spinner in spinners:
            stack.enter_context(spinner)
            stack.callback(spinner.kill)
        with ws.start("submit", source, "--json", env={"TMPDIR": tmp_path}, **pinned) as judge:
            wait_until(lambda: list(tmp_path.glob("*/*/started")) or judge.poll() is not None)
            for spinner in spinners:
                spinner.stdin.close()
            report = json.loads(judge.communicate()[0])
    assert report["verdict"] == "AC"
