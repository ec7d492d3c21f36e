"""A class of 300, and one of 3,000: every source different, half in C, with a cold cache."""

import os
from pathlib import Path

from bench import work
from bench.measure import peak_mib, report


def ticks():
    """All cores' time at work, and in all. What the host of a virtual machine stole is left out."""
    user, nice, system, idle, waiting, *interrupts = map(
        int, Path("/proc/stat").read_text().split()[1:8]
    )
    busy = user + nice + system + sum(interrupts)
    return busy, busy + idle + waiting


def grade(top, size):
    home = work.workspace(top, work.small(20))
    python = "print(sum(map(int, input().split())))\n"
    for number in range(size // 2):
        sent = {f"class/c{number}.c": f"{work.ADD}// {top.name} {number}\n"}
        work.write(home, sent | {f"class/p{number}.py": f"{python}# {top.name} {number}\n"})
    before = ticks()
    peak, seconds = peak_mib(home, "grade", "t", "class", "--csv", "all.csv")
    busy, total = (after - start for after, start in zip(ticks(), before, strict=True))
    if (home / "all.csv").read_text().count(",AC,") != size:
        raise RuntimeError("not every submission was accepted")
    report(f"{size:,} submissions on 20 cases", seconds, "s")
    report(f"  {os.cpu_count()} cores busy", 100 * busy / total, "%", least=85)
    report("  the judge's memory", peak, "MiB", most=300)
    return seconds


def run(top):
    """The small class runs before and after the large one, since a machine's speed drifts."""
    before, large, after = (grade(top / f"{n}", size) for n, size in enumerate((300, 3000, 300)))
    report("3,000 against the mean of the 300s", 2 * large / (before + after), "x", most=11)
