"""Whether adding, importing and generating cases grow in step with the cases, in little memory."""

import shutil
import subprocess

from bench import work
from bench.measure import JUDGE, once, peak_mib, report

ECHO = '#include <stdio.h>\nint main(int c, char **v) { printf("%s 1\\n", v[c - 1]); }\n'


def problem(top, spec=""):
    return work.write(top, {"problems/t.yaml": spec, "gen.c": ECHO, "ref.c": work.ADD})


def importing(top, count):
    """Into a problem that has as many others."""
    cases = work.small(2 * count)[1]
    files = work.case_files(cases[:count], "cases/t") | work.case_files(cases[count:], "new")
    work.write(problem(top), files)
    return peak_mib(top, "case", "import", "t", "new")


def adding(top, count):
    """Under the next free number."""
    files = {f"cases/t/{n}.{end}": f"{n}\n" for n in range(1, count + 1) for end in ("in", "ans")}
    work.write(problem(top), files)
    return peak_mib(top, "case", "add", "t", "--input", "0", "--answer", "0")


def generating(top, count):
    spec = "generator: ../gen.c\nreference: ../ref.c\ngenerate:\n"
    problem(top, spec + "".join(f"  c{n}: {n}\n" for n in range(count)))
    once([JUDGE, "case", "add", "t", "--input", "1 1"], top)  # builds the reference
    return peak_mib(top, "case", "generate", "t")


def large(top):
    """An input and an answer of 60 MB each, with Windows line ends, by every way in."""
    text = "".join(f"{n % 97} {n % 89}\r\n" for n in range(1000))
    text *= 60_000_000 // len(text)
    work.write(problem(top), {"new/1.in": text, "new/1.ans": text})
    work.write(top, {"twin/1.in": text, "twin/1.ans": text.replace("\r\n", " ")})
    shutil.make_archive(top / "new", "zip", top / "new")
    calls = {
        "import of a zip": "import t new.zip",
        "import of a duplicate": "import t twin",
        "add from files": "add t --input-file new/1.in --answer-file new/1.ans",
    }
    for what, call in calls.items():
        report(f"60 MB, {what}", peak_mib(top, "case", *call.split())[0], "MiB", most=100)
    with subprocess.Popen(["cat", "new/1.in"], cwd=top, stdout=subprocess.PIPE) as cat:
        peak, _ = peak_mib(top, "case", "add", "t", "--answer", "1", stdin=cat.stdout)
    report("60 MB, add from a pipe", peak, "MiB", most=100)


def run(top):
    for what, timed, few in (
        ("add", adding, 2000),
        ("import", importing, 2000),
        ("generate", generating, 1000),
    ):
        (_, short), (peak, long) = (timed(top / f"{what}{n}", n) for n in (few, 10 * few))
        report(f"{what}, {few:,} cases", short, "s")
        report(f"{what}, {10 * few:,} cases: {long:.2f} s", long / short, "x", most=12)
        report(f"{what}, {10 * few:,} cases: the judge's memory", peak, "MiB", most=100)
    large(top / "large")
