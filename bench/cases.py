"""How fast cases are added, imported and generated, how that grows, and in how much memory."""

import functools
import os
import shutil
import subprocess

from bench import work
from bench.measure import JUDGE, judges, medians, once, peak_mib, report, report_times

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


def side_by_side(top, title, files, args, least=None, repeats=5):
    """Times `judge case ARGS`. Each call finds just `files`, and all must write the same ones."""
    written = []

    def timed(command):
        seconds = once([*command, "case", *args], top)
        found = (f"{at}/{name}" for at, _, names in os.walk(top / "cases") for name in names)
        new = [top / file for file in found if file.removeprefix(f"{top}/") not in files]
        written.append({file: file.read_bytes() for file in new})
        for file in new:
            file.unlink()
        return seconds

    runs = {name: functools.partial(timed, command) for name, command in judges().items()}
    times = medians(runs, repeats)
    if not written[0] or any(one != written[0] for one in written):
        raise RuntimeError(f"{title}: the calls did not write the same cases")
    report_times(title, times, least)


def adding_among_many(top, groups):
    """Among 20,000 cases of the same size, of which one has the same input."""
    spec = "reference: ../ref.c\n"
    if groups:
        spec += "groups:\n" + "".join(f"  {group}: {{points: 50}}\n" for group in groups)
    files, folders = {}, groups or [""]
    for n in range(20_000):
        number, folder = divmod(n, len(folders))
        a, b = 100 + n % 900, 450 + n // 900
        name = os.path.join("cases/t", folders[folder], str(number + 1))
        files |= {f"{name}.in": f"{a} {b}\n", f"{name}.ans": f"{a + b}\n"}
    work.write(problem(top, spec), files)
    args = ["add", "t", "--input", "123 456", "--group", folders[-1]]
    title = f"add among 20,000{' in groups' if groups else ''}"
    side_by_side(top, title, files, [*args, "--answer", "579"], least=4)
    side_by_side(top, f"{title}, by the reference", files, args, least=4)


def importing_among_others(top):
    cases = work.small(4000)[1]
    files = work.case_files(cases[:2000], "cases/t") | work.case_files(cases[2000:], "new")
    work.write(problem(top), files)
    side_by_side(top, "import of 2,000", files, ["import", "t", "new"], repeats=3)


def run(top):
    adding_among_many(top / "flat", [])
    adding_among_many(top / "groups", ["small", "large"])
    importing_among_others(top / "import")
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
