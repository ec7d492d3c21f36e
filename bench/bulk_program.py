"""`bulk_program.py WAY COUNT` judges that many sources, and prints what passed and its memory.

It stands alone, so that the baseline's Python can run it too.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CASES = [("2 3\n", "5\n"), ("10 -4\n", "6\n"), ("7 7\n", "14\n")]


def sources(count):
    """No two are alike, in this run or any other. Every second one is wrong on the first case."""
    salt = time.time_ns()
    for number in range(count):
        sign = "+*"[number % 2]
        yield f"# {salt} {number}\na, b = map(int, input().split())\nprint(a {sign} b)\n"


def saved(count):
    for number, source in enumerate(sources(count)):
        Path(name := f"source-{number}.py").write_text(source)
        yield name


def bare(count):
    def output(name, given):
        command = [sys.executable, name]
        return subprocess.run(command, input=given, capture_output=True, text=True).stdout

    def passes(name):
        return all(output(name, given) == answer for given, answer in CASES)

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


if __name__ == "__main__":
    passed = globals()[sys.argv[1]](int(sys.argv[2]))
    # getrusage would give the peak of the parent, from which this process was forked.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(json.dumps({"passed": passed, "kib": int(peak)}))
