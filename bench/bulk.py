"""`judge.Judge` beside two threads that run the same sources bare, and its memory over many."""

import json
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import work
from bench.measure import BASELINE, medians, once, report, report_times

CASES = [("2 3\n", "5\n"), ("10 -4\n", "6\n"), ("7 7\n", "14\n")]


def sources(count):
    """No two are alike, in this run or any other. Every second one is wrong on the first case."""
    salt = time.time_ns()
    for number in range(count):
        sign = "+*"[number % 2]
        yield f"# {salt} {number}\na, b = map(int, input().split())\nprint(a {sign} b)\n"


def saved(count):
    for number, source in enumerate(sources(count)):
        Path(name := f"bare-{number}.py").write_text(source)
        yield name


def bare(count):
    def passes(name):
        runs = (
            (
                subprocess.run([sys.executable, name], input=given, capture_output=True, text=True),
                answer,
            )
            for given, answer in CASES
        )
        return all(done.stdout.split() == answer.split() for done, answer in runs)

    with ThreadPoolExecutor(2) as threads:
        return sum(threads.map(passes, saved(count)))


def by_a_judge(count):
    import judge

    problem = judge.make_problem(CASES)
    with judge.Judge(jobs=2) as runner:
        reports = runner.judge_sources((source, problem, "python") for source in sources(count))
        return sum(one.verdict == "AC" and one.sandbox == "full" for one in reports)


def by_judge_file(count):
    """The only way of a release that has no `Judge`."""
    import judge

    problem = judge.load_problem("t")
    with ThreadPoolExecutor(2) as threads:
        reports = threads.map(lambda name: judge.judge_file(name, problem, jobs=1), saved(count))
        return sum(one.verdict == "AC" for one in reports)


def program(python, way, count):
    """The command of a program that judges in that way. It prints what passed, and its memory."""
    start = (
        f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); from bench import bulk"
    )
    return [python, "-c", f"{start}; bulk.main({way.__name__!r}, {count})"]


def main(way, count):
    passed = globals()[way](count)
    print(json.dumps({"passed": passed, "kib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}))


def run(top):
    work.write(top, {"problems/t.yaml": ""} | work.case_files(CASES, "cases/t"))
    commands = {
        "judge": program(sys.executable, by_a_judge, 200),
        "bare": program(sys.executable, bare, 200),
    }
    if BASELINE:
        commands["baseline"] = program(str(Path(BASELINE).with_name("python")), by_judge_file, 200)
    times = medians(
        {name: lambda c=c: once(c, top, '"passed": 100,') for name, c in commands.items()}
    )
    report_times("200 Python sources", times)
    report("  against two bare threads", times["judge"] / times["bare"], "x", most=1.5)
    for count in (2000, 20_000):
        start = time.perf_counter()
        done = subprocess.run(
            program(sys.executable, by_a_judge, count), cwd=top, capture_output=True, check=True
        )
        seconds, found = time.perf_counter() - start, json.loads(done.stdout)
        assert found["passed"] == count // 2
        report(
            f"{count:,} sources in {seconds:.0f} s: the program's memory",
            found["kib"] / 1024,
            "MiB",
            most=100,
        )
