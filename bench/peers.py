"""The judge beside the tools that people would use instead."""

import functools
import os
import subprocess
import sys
import uuid
from pathlib import Path

from bench import work
from bench.measure import judges, medians, once, peak_mib, report, report_times

HOME = Path(os.environ.get("JUDGE_PEERS", "~/.cache/judge-bench")).expanduser()


def oj(top, source, cases, tolerance):
    """oj does not compile, so it gets the binary."""
    work.write(top, {"a.c": source} | work.case_files(cases, "test", "out"))
    subprocess.run(["gcc", "-O2", "-o", "a", "a.c"], cwd=top, check=True)
    error = ["-e", str(tolerance)] if tolerance else []
    return ["oj", "test", "-c", "./a", "-j", "2", *error], "test success"


def package(top, source, cases, spec):
    files = {
        "problem.yaml": f"name: T\nuuid: {uuid.uuid4()}\n{spec}",
        "submissions/accepted/a.c": source,
    }
    work.write(top, files | work.case_files(cases, "data/secret"))


def bapctools(top, source, cases, tolerance):
    package(
        top,
        source,
        cases,
        "problem_format_version: 2025-09\nlimits: {output: 128, time_limit: 10}\n",
    )
    if tolerance:
        flags = f"output_validator_args: [float_tolerance, '{tolerance}']"
        work.write(top, {"data/secret/test_group.yaml": flags})
    work.write(top, {"statement/problem.en.tex": "\\problemname{T}\n"})
    return ["bt", "run", "--no-generate", "--no-bar", "-j", "2"], "a.c:  AC "


def problemtools(top, source, cases, tolerance):
    flags = f"validator_flags: float_tolerance {tolerance}\n" if tolerance else ""
    package(top, source, cases, "limits: {output: 64}\n" + flags)
    (top / "data/sample").mkdir()
    return ["verifyproblem", ".", "-p", "submissions", "-j", "2", "-t", "10"], "OK: AC"


def dmoj(top, source, cases, tolerance):
    listed = "".join(
        f"- {{in: {n:05}.in, out: {n:05}.out, points: 1}}\n" for n in range(len(cases))
    )
    checker = "checker: floats\n" if tolerance else ""
    files = {
        "a.c": source,
        "t/init.yml": f"{checker}output_limit_length: 67108864\ntest_cases:\n{listed}",
        "judge.yml": f"problem_storage_globs: ['{top}/*']\nruntime: {{gcc: /usr/bin/gcc}}\n",
    }
    work.write(top, files | work.case_files(cases, "t", "out"))
    options = ["-c", "judge.yml", "--no-ansi", "--skip-self-test", "-e", "C"]
    return ["dmoj-cli", *options, "--", "submit", "t", "C", "a.c", "-tl", "10"], f"{len(cases)} AC"


PEERS = {
    "online-judge-tools": oj,
    "bapctools": bapctools,
    "problemtools": problemtools,
    "dmoj": dmoj,
}
WORKS = {  # and how many times as fast as the fastest peer the judge must be
    "3 small cases": (functools.partial(work.small, 3), 3),
    "1,000 small cases": (functools.partial(work.small, 1000), 8),
    "40 MB of integers": (work.integers, 2),
    "8 MB of floats": (work.floats, 2),
}


def install(name):
    """The peer's version, or None."""
    python = HOME / name / "bin/python"
    version = [python, "-c", f"import importlib.metadata as m; print(m.version('{name}'))"]
    if not python.exists() or subprocess.run(version, capture_output=True).returncode:
        subprocess.run([sys.executable, "-m", "venv", HOME / name], check=True)
        pip = [python, "-m", "pip", "install", "--quiet", name, "setuptools<80"]
        if subprocess.run(pip, capture_output=True).returncode:
            print(f"SKIPPED {name}: pip cannot install it (dmoj needs libseccomp-dev)")
            return None
    return subprocess.run(version, capture_output=True, text=True).stdout.strip()


def run(top):
    versions = {name: version for name in PEERS if (version := install(name))}
    allowed = subprocess.run("unshare -n true", shell=True, capture_output=True).returncode == 0
    offline = ["unshare", "-n"] * allowed
    print(", ".join(f"{name} {version}" for name, version in versions.items()), *offline)
    for number, (title, (make, goal)) in enumerate(WORKS.items()):
        runs = {}
        for name, judge in judges().items():
            place = work.workspace(top / f"{name}{number}", make())
            command = [*offline, *judge, "submit", "submissions/t/a.c", "-j2"]
            runs[name] = functools.partial(once, command, place, "AC")
        home = top / f"judge{number}"
        runs["floor"] = work.floor(home, 2)
        for name in versions:
            place = top / name / f"t{number}"
            (program, *args), says = PEERS[name](place, *make())
            command = [*offline, HOME / name / "bin" / program, *args]
            env = os.environ | {"TMPDIR": str(top / name)}
            statuses = (0, 1) if name == "bapctools" else (0,)  # it warns of a large output
            runs[name] = functools.partial(once, command, place, says, statuses, env=env)
            try:
                runs[name]()
            except RuntimeError as error:
                print(f"SKIPPED {name}: {error}")
                del runs[name]
        times = medians(runs)
        report_times(title, times)
        if theirs := [times[name] for name in PEERS if name in times]:
            report("  as fast as the fastest peer", min(theirs) / times["judge"], "x", least=goal)
        if title == "1,000 small cases":
            report("  against the floor", times["judge"] / times["floor"], "x", most=2.0)
        if title == "40 MB of integers":
            report(
                "  the judge's memory",
                peak_mib(home, "submit", "submissions/t/a.c")[0],
                "MiB",
                most=100,
            )
