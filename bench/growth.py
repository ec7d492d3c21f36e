"""Whether `explain` finds the exponents of programs whose exponents are known."""

from bench import work
from bench.measure import judge_json, report

PYTHON = """n = int(input())
total = 0
%s
    total ^= i
print(total)
"""
C = """#include <stdio.h>
int main(void) {
    long n;
    volatile long total = 0;
    if (scanf("%%ld", &n) != 1) return 1;
    %s total = total * 31 + i;
    puts("0");
}
"""


def sources(depth):
    names = "kji"[-depth:]
    nested = "\n".join(f"{' ' * level}for {v} in range(n):" for level, v in enumerate(names))
    loops = " ".join(f"for (long {v} = 0; {v} < n; {v}++)" for v in names)
    return {"a.py": PYTHON % nested, "a.c": C % loops}


def run(top):
    files = {
        "problems/t.yaml": "generator: g.py",
        "problems/g.py": "import sys; print(sys.argv[2])",
    }
    work.write(top, files | work.case_files([("4\n", "0\n")], "cases/t"))
    for depth, kind in enumerate(("linear", "quadratic", "cubic"), 1):
        for name, source in sources(depth).items():
            work.write(top, {name: source})
            found = judge_json(top, "explain", name, "-p", "t")["growth"] or 0
            report(f"{kind} {name}: exponent {found:.2f}, off by", abs(found - depth), most=0.3)
