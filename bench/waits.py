"""The waits that a user meets round the plain case."""

import itertools
import os
import shutil

from bench import work
from bench.measure import medians, report, submit

CPP = "#include <bits/stdc++.h>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }\n"


def run(top):
    home = work.workspace(top / "small", work.small(3))
    plain = work.write(
        top / "plain", {"a.c": work.ADD} | work.case_files(work.small(3)[1], "cases")
    )
    spaced = work.workspace(top / "spaced", work.integers(" "))
    edits = itertools.count()

    def cold():
        shutil.rmtree(top / "cold", ignore_errors=True)
        return submit(home, env=os.environ | {"XDG_CACHE_HOME": str(top / "cold")})

    def edited(first_line):
        work.write(home, {"submissions/t/a.cpp": f"{first_line}{CPP}// {next(edits)}\n"})
        return submit(home, file="submissions/t/a.cpp")

    times = medians(
        {
            "cold": cold,
            "spaced": lambda: submit(spaced),
            "header": lambda: edited(""),
            "no header": lambda: edited("int first;\n"),  # which rules the cached header out
        }
    )
    report("3 cases in C with a cold cache", times["cold"], "s")
    report("40 MB of integers, spaced otherwise than the answer", times["spaced"], "s")
    report("bits/stdc++.h after an edit", times["header"], "s")
    report("  without the precompiled header", times["no header"], "s")
    report("  the wait that is left", times["header"] / times["no header"], "x", most=0.5)
    # Outside a workspace nothing is kept.
    kept = medians(
        {"on": lambda: submit(home), "off": lambda: submit(plain, "--cases", "cases", file="a.c")},
        repeats=41,
    )
    report("3 cases with the history, against without", kept["on"] / kept["off"], "x", most=1.1)
