"""The programs and cases that are timed."""

import subprocess
from pathlib import Path

from bench.measure import once

ADD = '#include <stdio.h>\nint main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b); }\n'  # noqa: E501
# These two print a block over and over, so that it is the checking that takes the time.
REPEAT = """#include <stdio.h>
static char block[1 << 16];
int main(void) {
    int times, size = 0;
    if (scanf("%%d", &times) != 1) return 1;
    for (int i = 0; i < 1000; i++) size += sprintf(block + size, %s);
    while (times--) fwrite(block, 1, size, stdout);
}
"""


def small(count):
    return ADD, [(f"{n} {n + 1}\n", f"{2 * n + 1}\n") for n in range(count)], None


def integers(separator="\\n"):
    answer = "".join(f"{1000000 + 7919 * i}\n" for i in range(1000)) * 5000
    return REPEAT % f'"%d{separator}", 1000000 + 7919 * i', [("5000\n", answer)], None


def floats():
    answer = "".join(f"{100 + i * 0.7:.7f}\n" for i in range(1000)) * 667
    return REPEAT % '"%.7f\\n", 100 + i * 0.7 + 3e-7', [("667\n", answer)], 1e-6


def write(top, files):
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    return top


def case_files(cases, folder, ending="ans"):
    ends = ("in", ending)
    return {
        f"{folder}/{number:05}.{end}": text
        for number, case in enumerate(cases)
        for end, text in zip(ends, case, strict=True)
    }


def workspace(top, work):
    source, cases, tolerance = work
    spec = f"checker: {{tolerance: {tolerance}}}\n" if tolerance else ""
    files = {"problems/t.yaml": spec + "time_limit: 10\n", "submissions/t/a.c": source}
    return write(top, files | case_files(cases, "cases/t"))


def floor(top, jobs):
    """A timer for the floor, on a workspace's program and inputs."""
    for source, binary in (
        (Path(__file__).with_name("floor.c"), "floor"),
        ("submissions/t/a.c", "a"),
    ):
        subprocess.run(["gcc", "-O2", "-o", binary, source, "-lm", "-pthread"], cwd=top, check=True)
    inputs = [str(path.relative_to(top)) for path in top.glob("cases/t/*.in")]
    return lambda: once(["./floor", "./a", str(jobs), *inputs], top)
