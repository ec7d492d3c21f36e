"""The judge beside the same work done by hand, in a loop of bash."""

import functools
import itertools

from bench import work
from bench.measure import judges, medians, once, report, report_times

GENERATOR = """import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 20)
print(n)
print(*(random.randint(-100, 100) for _ in range(n)))
"""
BRUTE = """n = int(input())
a = list(map(int, input().split()))
print(max(sum(a[i:j]) for j in range(n + 1) for i in range(j)))
"""
FAST = """#include <stdio.h>
int main(void) {
    int n, x, here = 0, best = -1000;
    for (scanf("%d", &n); n-- && scanf("%d", &x); best = here > best ? here : best)
        here = (here > 0 ? here : 0) + x;
    printf("%d\\n", best);
}
"""
FAST_PYTHON = """input()
here, best = 0, -1000
for x in map(int, input().split()):
    here = max(here, 0) + x
    best = max(best, here)
print(best)
"""
DESCRIBED = """input:
  format: |
    n
    a[n]
  where: {n: 1..2e5, a: -100..100}
"""
CHECKER = """import sys
given, output, answer = (open(path).read().split() for path in sys.argv[1:4])
sys.exit(int(output[0]) != sum(map(int, given)))
"""
CPP = """#pragma GCC optimize("O3,unroll-loops")
#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> v(2);
    for (auto &x : v) cin >> x;
    sort(v.begin(), v.end());
    cout << accumulate(v.begin(), v.end(), 0LL) << '\\n';
}
"""
JAVA = """import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
"""
EACH = "for i in cases/t/*.in; do %s < $i > out; %s; done"
SAME = "cmp out ${i%.in}.ans"


def run(top):
    """For both, python3 is this environment's own: no shim slows its start."""
    edits = itertools.count()

    def compare(title, home, ours, says, by_hand, least, edited=None):
        def after_an_edit(command, says=""):
            if edited:
                with open(home / edited, "a") as file:
                    file.write(f"// {next(edits)}\n")
            return once(command, home, says)

        runs = {
            name: functools.partial(after_an_edit, [*judge, *ours.split()], says)
            for name, judge in judges().items()
        }
        times = medians(runs | {"by hand": lambda: after_an_edit(["bash", "-ec", by_hand])})
        report_times(title, times)
        report("  as fast as by hand", times["by hand"] / times["judge"], "x", least=least)

    home = work.workspace(top / "stress", work.small(1))
    work.write(home, {"gen.py": GENERATOR, "brute.py": BRUTE, "a.c": FAST})
    once(["gcc", "-O2", "-o", "a", "a.c"], home)
    ours = "stress a.c -p t --generator gen.py --reference brute.py --runs 300"
    loop = "python3 gen.py $i > in; python3 brute.py < in > ans; ./a < in > out; cmp out ans"
    compare("stress", home, ours, "No failure", f"for i in $(seq 300); do {loop}; done", 8)
    python_rounds(top)

    home = work.workspace(top / "checker", work.small(300))
    spec = "checker: {program: check.py, protocol: testlib}\n"
    work.write(home, {"problems/t.yaml": spec, "problems/check.py": CHECKER})
    once(["gcc", "-O2", "-o", "a", "submissions/t/a.c"], home)
    loop = EACH % ("./a", "python3 problems/check.py $i out ${i%.in}.ans")
    compare("a Python checker", home, "submit submissions/t/a.c", "AC", loop, 4)

    home = work.workspace(top / "edits", work.small(5))
    work.write(home, {"a.cpp": CPP, "Main.java": JAVA})
    loop = "g++ -O2 -std=gnu++20 -o a a.cpp; " + EACH % ("./a", SAME)
    compare("an edit of C++", home, "submit a.cpp -p t", "AC", loop, 3, edited="a.cpp")
    loop = "javac Main.java; " + EACH % ("java Main", SAME)
    compare("an edit of Java", home, "submit Main.java -p t", "AC", loop, 1.5, edited="Main.java")


def python_rounds(top):
    """`stress` with a description, where the solution and the brute force are both Python."""
    home = work.workspace(top / "python-stress", work.small(1))
    work.write(home, {"problems/t.yaml": DESCRIBED, "a.py": FAST_PYTHON, "brute.py": BRUTE})
    ours = ["stress", "a.py", "-p", "t", "--reference", "brute.py", "--max-size", "20"]
    runs = {
        name: functools.partial(once, [*judge, *ours], home, "No failure in 1,000 runs")
        for name, judge in judges().items()
    }
    times = medians(runs, repeats=3)
    for name, seconds in times.items():
        report(f"stress of a Python solution: {name}", 1000 / seconds, "rounds/s")
    if "baseline" in times:
        report("  as fast as the baseline", times["baseline"] / times["judge"], "x")
