"""Times whole commands, and prints each figure beside its goal."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

JUDGE = str(Path(sys.executable).with_name("judge"))
BASELINE = os.environ.get("JUDGE_BASELINE")  # another installed `judge`, to time beside this one
# As a user's shell has it: Python may keep its bytecode, and buffers its output.
for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
    os.environ.pop(name, None)
os.environ["PATH"] = f"{Path(JUDGE).parent}{os.pathsep}{os.environ['PATH']}"


def once(command, cwd, expect="", statuses=(0,), **options):
    """Wall time. The command must succeed, and say `expect`."""
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )
    seconds = time.perf_counter() - start
    if done.returncode not in statuses or expect not in done.stdout + done.stderr:
        raise RuntimeError(f"{command[:6]} did not accept:\n{(done.stdout + done.stderr)[-600:]}")
    return seconds


def medians(runs, repeats=5):
    """Each run once to warm it, then all in turn, so that the machine's moods hit them alike."""
    rounds = [{name: run() for name, run in runs.items()} for _ in range(repeats + 1)][1:]
    return {name: statistics.median(times[name] for times in rounds) for name in runs}


def judges():
    """The commands to time, by name. The baseline has a cache of its own."""
    cache = f"XDG_CACHE_HOME={os.environ['XDG_CACHE_HOME']}-baseline"
    if not BASELINE:
        return {"judge": [JUDGE]}
    return {"judge": ["env", JUDGE], "baseline": ["env", cache, BASELINE]}


def report_times(title, times, least=None):
    for name, seconds in times.items():
        report(f"{title}: {name}", seconds, "s")
    if "baseline" in times:
        report("  as fast as the baseline", times["baseline"] / times["judge"], "x", least=least)


def submit(cwd, *args, file="submissions/t/a.c", **options):
    return once([JUDGE, "submit", file, *args], cwd, "AC", **options)


def judge_json(cwd, *args):
    return json.loads(subprocess.run([JUDGE, *args, "--json"], cwd=cwd, capture_output=True).stdout)


def peak_mib_of(pid):
    """The highest resident memory of a process so far, or 0 if it has just ended."""
    figure = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()
    return int(figure[0]) / 1024 if figure else 0


def peak_mib(cwd, *args, stdin=None):
    """The highest resident memory of the judge's own process, and the command's wall time."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        [JUDGE, *args], cwd=cwd, stdin=stdin, stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            peak = max(peak, peak_mib_of(process.pid))
            time.sleep(min(0.2, (time.perf_counter() - start) / 50))
    if process.returncode:
        raise RuntimeError(f"judge {args} exited with {process.returncode}")
    return peak, time.perf_counter() - start


def report(what, value, unit="", most=None, least=None):
    goal = f"at most {most:g}" if most is not None else f"at least {least:g}" if least else ""
    missed = (most is not None and value > most) or (least and value < least)
    verdict = f"  ({goal}: {'MISSED' if missed else 'met'})" if goal else ""
    print(f"{what:58} {value:8.3f} {unit}{verdict}", flush=True)
