"""What the judge adds to a case, and to a round of `stress`."""

from bench import work
from bench.measure import JUDGE, judge_json, medians, once, peak_mib, report, submit

GENERATOR = '#include <stdio.h>\nint main(int n, char **v) { printf("%s %s\\n", v[1], v[2]); }\n'


def run(top):
    thousand = work.workspace(top / "1", work.small(1000))
    many = work.workspace(top / "10", work.small(10_000))
    work.write(thousand, {"g.c": GENERATOR})
    print("sandbox:", judge_json(thousand, "submit", "submissions/t/a.c")["sandbox"])
    stress = [JUDGE, "stress", "submissions/t/a.c", "--generator", "g.c", "--runs", "1000"]
    stress += ["--reference", "submissions/t/a.c"]
    times = medians(
        {
            "floor": work.floor(thousand, 1),
            "one job": lambda: submit(thousand, "-j1"),
            "two jobs": lambda: submit(thousand, "-j2"),
            "many": lambda: submit(many, "-j2"),
            "stress": lambda: once([*stress, "-j2"], thousand, "No failure"),
        }
    )
    report("1,000 cases, the floor with one job", times["floor"], "s")
    report("1,000 cases, -j 1", times["one job"], "s")
    report("  against the floor", times["one job"] / times["floor"], "x", most=3)
    report("10,000 cases against 1,000, -j 2", times["many"] / times["two jobs"], "x", most=12)
    report("stress rounds of three C programs, -j 2", 1000 / times["stress"], "a second")
    report("  one round, in judged cases", times["stress"] / times["two jobs"], "", most=4)
    large = work.workspace(top / "large", work.integers(" "))
    peak, _ = peak_mib(large, "submit", "submissions/t/a.c")
    report("the judge's memory on 40 MB of output, spaced otherwise", peak, "MiB", most=100)
