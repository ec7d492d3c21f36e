"""Making and validating large inputs from a description, beside plain Python and the baseline."""

import functools
import random
import shutil
import time

from bench.measure import judges, medians, once, report
from bench.work import write
from judge.inputs import named_shapes, shapes
from judge.inputs.notation import describe
from judge.inputs.validate import validate

SPEC = """reference: {}
input:
  format: |
    n
    a[n]
  where: {{n: 1..1e6, a: 1..1e9}}
"""
SUMS = {
    "sum.c": """#include <stdio.h>
int main(void) {
    long long sum = 0, value;
    if (scanf("%lld", &value) != 1) return 1;
    while (scanf("%lld", &value) == 1) sum += value;
    printf("%lld\\n", sum);
}
""",
    "sum.py": "input()\nprint(sum(map(int, input().split())))\n",
}


def make_numbers():
    values = [random.randint(1, 10**9) for _ in range(10**6)]
    return f"{len(values)}\n{' '.join(map(str, values))}\n".encode()


def check_numbers(data):
    first, second = data.decode().splitlines()
    values = list(map(int, second.split()))
    assert 1 <= int(first) == len(values) <= 10**6
    assert all(1 <= value <= 10**9 for value in values)


def make_tree(nodes=200_000):
    labels = random.sample(range(1, nodes + 1), nodes)
    edges = [(labels[random.randrange(child)], labels[child]) for child in range(1, nodes)]
    random.shuffle(edges)
    turned = ((u, v) if random.random() < 0.5 else (v, u) for u, v in edges)
    return (f"{nodes}\n" + "".join(f"{u} {v}\n" for u, v in turned)).encode()


def check_tree(data):
    first, *lines = data.decode().splitlines()
    assert 2 <= (nodes := int(first)) == len(lines) + 1 <= 200_000
    leader = list(range(nodes + 1))

    def find(node):
        while leader[node] != node:
            leader[node] = node = leader[leader[node]]
        return node

    for line in lines:
        u, v = map(int, line.split())
        assert 1 <= u <= nodes and 1 <= v <= nodes
        u, v = find(u), find(v)
        assert u != v
        leader[u] = v


def timed(work, *args):
    def cpu_time():
        start = time.process_time()
        work(*args)
        return time.process_time() - start

    return cpu_time


def make_edges(command, top):
    shutil.rmtree(top / "cases", ignore_errors=True)
    return once([*command, "case", "generate", "t", "--edges"], top, "made")


def check_edges(top):
    """Returns the names of the cases, each of which must be valid, whole and rightly answered."""
    inputs = sorted(top.glob("cases/t/*.in"))
    for path in inputs:
        check_numbers(data := path.read_bytes())
        count, *values = map(int, data.split())
        assert count == (1 if path.stem == "edge-smallest" else 10**6)
        assert int(path.with_suffix(".ans").read_text()) == sum(values)
    return {path.stem for path in inputs}


def edges(top):
    """`case generate --edges` on a million numbers. The baseline may make fewer shapes."""
    for reference, source in SUMS.items():
        files = {"problems/t.yaml": SPEC.format(reference), f"problems/{reference}": source}
        folders = {name: write(top / f"{name}-{reference}", files) for name in judges()}
        runs = {
            name: functools.partial(make_edges, command, folders[name])
            for name, command in judges().items()
        }
        times = medians(runs, repeats=3)
        made = {name: check_edges(folder) for name, folder in folders.items()}
        assert made["judge"] >= made.get("baseline", set())
        for name, seconds in times.items():
            report(f"{len(made[name])} edge cases, answered by {reference}: {name}", seconds, "s")
        if "baseline" in times:
            report("  as fast as the baseline", times["baseline"] / times["judge"], "x", least=3)


def run(top):
    edges(top)
    numbers = describe("n\na[n]", {"n": "1..1e6", "a": "1..1e9"})
    tree = describe("n\nn-1: u v", {"n": "2..2e5", "u v": "tree n"})
    for what, description, make, check in (
        ("a million numbers", numbers, make_numbers, check_numbers),
        ("a tree of 200,000 nodes", tree, make_tree, check_tree),
    ):
        shape, data = named_shapes.applicable(description)[0], make()
        check(shapes.largest(description, shape).data)
        for verb, ours, plain in (
            ("made", timed(shapes.largest, description, shape), timed(make)),
            ("validated", timed(validate, description, data), timed(check, data)),
        ):
            times = medians({"ours": ours, "plain": plain})
            label = f"{what} {verb}: {times['ours']:.2f} s, plain {times['plain']:.2f} s"
            report(label, times["ours"] / times["plain"], "x", most=2)
