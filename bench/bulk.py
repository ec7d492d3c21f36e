"""`judge.Judge` beside two threads that run the same sources bare, and its memory over many."""

import functools
import json
import subprocess
import sys
import time
from pathlib import Path

from bench import bulk_program, work
from bench.measure import BASELINE, medians, once, report, report_times


def program(way, count, python=sys.executable):
    return [python, "-P", bulk_program.__file__, way.__name__, str(count)]


def beside_bare_threads(top):
    work.write(top, {"problems/t.yaml": ""} | work.case_files(bulk_program.CASES, "cases/t"))
    commands = {
        "judge": program(bulk_program.by_a_judge, 200),
        "bare": program(bulk_program.bare, 200),
    }
    if BASELINE:
        python = Path(BASELINE).with_name("python")
        commands["baseline"] = program(bulk_program.by_judge_file, 200, python)
    timed = functools.partial(once, cwd=top, expect='"passed": 100,')
    times = medians({name: functools.partial(timed, one) for name, one in commands.items()})
    report_times("200 Python sources", times)
    report("  against two bare threads", times["judge"] / times["bare"], "x", most=1.5)


def run(top):
    beside_bare_threads(top)
    for count in (2000, 20_000):
        start = time.perf_counter()
        found = json.loads(
            subprocess.check_output(program(bulk_program.by_a_judge, count), cwd=top)
        )
        title = f"{count:,} sources in {time.perf_counter() - start:.0f} s: the program's memory"
        assert found["passed"] == count // 2
        report(title, found["kib"] / 1024, "MiB", most=100)
