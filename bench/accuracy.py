"""Reported CPU time against a bare run, and verdicts under load."""

import contextlib
import os
import subprocess
import sys

from bench import work
from bench.measure import judge_json, medians, report

FIXED = """#include <stdio.h>
int main(void) {
    long steps;
    if (scanf("%ld", &steps) != 1) return 1;
    unsigned long x = 1;  // a chain in registers: one through memory varies from run to run
    while (steps--) x = x * 6364136223846793005 + (x >> 40);
    puts(x == 7 ? "seven" : "done");
}
"""
HALF = """#include <stdio.h>
#include <time.h>
int main(void) { while (clock() < CLOCKS_PER_SEC / 4) for (volatile int i = 0; i < 9999; i++); puts("done"); }
"""  # noqa: E501
SPIN = "import time\nend = time.time() + 600\nwhile time.time() < end: pass"


@contextlib.contextmanager
def load():
    """Four busy processes for each core, each in a session, so that each gets its full share."""
    command = [sys.executable, "-c", SPIN]
    busy = [subprocess.Popen(command, start_new_session=True) for _ in range(4 * os.cpu_count())]
    try:
        yield
    finally:
        for process in busy:
            process.kill()
            process.wait()


def bare(home):
    with (home / "cases/t/00000.in").open() as given:
        process = subprocess.Popen(["./a"], cwd=home, stdin=given, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime


def run(top):
    home = work.workspace(top / "fixed", (FIXED, [("200000000\n", "done\n")], None))
    work.floor(home, 1)
    work.write(home, {"cases/t/00000.in": f"{int(2e8 / bare(home))}\n"})
    runs = {
        "bare": lambda: bare(home),
        "judged": lambda: judge_json(home, "submit", "submissions/t/a.c")["cases"][0]["cpu_time"],
    }
    for name, context in (("idle", contextlib.nullcontext()), ("under load", load())):
        with context:
            times = medians(runs)
        report(
            f"a program of {times['bare']:.2f} s, judged against bare, {name}",
            times["judged"] / times["bare"],
            "x",
        )

    half = work.workspace(top / "half", (HALF, [("", "done\n")] * 100, None))
    with load():
        result = judge_json(half, "submit", "submissions/t/a.c", "--all", "--time-limit", "0.5")
    accepted = sum(case["verdict"] == "AC" for case in result["cases"])
    report("half its limit under load: AC out of 100", accepted, least=100)
