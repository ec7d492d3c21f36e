"""Whether `explain` finds the exponent and the verdict of slow programs with no cases."""

import os
import time

from bench import work
from bench.measure import judge_json

ARRAY = 'input: {format: "n\\na[n]", where: {n: 1..%s, a: 1..1e9}}'
TREE = 'input: {format: "n\\nn-1: u v", where: {n: 2..2e5, u v: tree n}}'
WORD = 'input: {format: s, where: {s: "[a-z]{1..5e5}"}}'
PYTHON = "n = int(input())\na = list(map(int, input().split()))\n"
CPP = """#include <cstdio>
#include <vector>
int main() {
  int n; long long r = 0;
  scanf("%%d", &n);
  std::vector<long long> a(n);
  for (auto &x : a) scanf("%%lld", &x);
  %s
  printf("%%lld\\n", r);
}"""
JAVA = """import java.util.*;
public class Main { public static void main(String[] args) {
  Scanner in = new Scanner(System.in); long r = 0;
  %s
  System.out.println(r);
} }"""
NUMBERS = "int n = in.nextInt(); int[] a = new int[n]; "
NUMBERS += "for (int i = 0; i < n; i++) a[i] = in.nextInt();"

# By name: the true exponent, the spec, and the source. Each is far over its 2 s.
PROGRAMS = {
    "list-search.py": (2, ARRAY % "2e5", PYTHON + "print(sum(x + 1 in a for x in a))"),
    "triples.py": (
        3,
        ARRAY % 2000,
        PYTHON + "print(sum(x + y == z for x in a for y in a for z in a))",
    ),
    "blocks.py": (
        1.5,
        ARRAY % "2e5",
        PYTHON + "k = int(n**0.5)\nprint(sum(a[i - j] & 1 for i in range(n) for j in range(k)))",
    ),
    "star.py": (
        2,
        TREE,
        "near = [[] for _ in range(int(input()) + 1)]\nfor _ in near[2:]:\n"
        "    u, v = map(int, input().split())\n    near[u].append(v), near[v].append(u)\n"
        "print(sum(u < v for row in near for u in row for v in row))",
    ),
    "remainders.cpp": (2, ARRAY % "2e5", CPP % "for (auto x : a) for (auto y : a) r += x % y;"),
    "triples.cpp": (
        3,
        ARRAY % 5000,
        CPP % "for (auto x : a) for (auto y : a) for (auto z : a) r = r * 3 + (x ^ y) * z;",
    ),
    "spans.cpp": (
        2,
        ARRAY % "3e5",
        CPP % "for (int i = 0; i < n; i++) for (int j = i; j-- && a[j] < a[i];) r += a[j];",
    ),
    "ListSearch.java": (
        2,
        ARRAY % "2e5",
        JAVA
        % (
            NUMBERS + "var s = new ArrayList<Integer>(); for (int x : a) "
            "if (!s.contains(x)) s.add(x);"
        ),
    ),
    "Triples.java": (
        3,
        ARRAY % 5000,
        JAVA
        % (NUMBERS + "for (int x : a) for (int y : a) for (int z : a) r = r * 3 + (x ^ y) * z;"),
    ),
    "Prefixes.java": (
        2,
        WORD,
        JAVA
        % (
            "char[] s = in.next().toCharArray(); for (int i = 1; i < s.length; i++) "
            "for (int j = 0; i + j < s.length && s[j] == s[i + j]; j++) r++;"
        ),
    ),
}


def run(top, names=PROGRAMS):
    for name in names:
        exponent, spec, source = PROGRAMS[name]
        work.write(top, {"problems/t.yaml": spec, name: source})
        start = time.perf_counter()
        found = judge_json(top, "explain", name, "-p", "t")
        worst = found["worst_case"]
        print(
            f"{name:16} exponent {found['growth']} (true {exponent})  {worst['verdict']} on",
            f"{worst['shape']}, {worst['time']:.0f} s {worst['basis']};",
            f"took {time.perf_counter() - start:.0f} s at load {os.getloadavg()[0]:.1f}",
            flush=True,
        )
