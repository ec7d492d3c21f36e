"""The shrinker, with Python functions in place of the solution and the validator."""

import math
import random
import time

import pytest
from generators import KINDS

from judge.inputs.notation import describe
from judge.search.shrink.failures import shrink_undescribed
from judge.search.shrink.moves import cut_stretches, lower_number
from judge.search.shrink.outcome import Hindrance
from judge.search.shrink.shrinker import shrink
from judge.search.shrink.state import sort_key


def shrunk(text, samples, fails, validated=False):
    others, deadline = [sample.encode() for sample in samples], time.monotonic() + 600
    found, _ = shrink_undescribed(
        text.encode(), others, lambda data: fails(data.decode()), validated, deadline
    )
    return found.decode()


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_validator_what_all_generated_inputs_share_is_kept(kind):
    generate, is_valid, fails, fewest = KINDS[kind]
    samples = [generate(random.Random(seed), 8 + seed % 23) for seed in range(40)]
    tried = []
    found = shrunk(next(filter(fails, samples)), samples, lambda t: tried.append(t) or fails(t))
    assert [text for text in tried if not is_valid(text)] == []
    assert fails(found) and len(found.split()) <= fewest + 2, found


@pytest.mark.parametrize(
    ("samples", "fault", "smallest"),
    [
        (["3 50\n11 70 13\n", "2 60\n12 90\n", "4 55\n40 10 20 30\n"], "70", "1 50\n70\n"),
        (["3\n5 6\n7 9\n5 8\n", "1\n6 7\n", "2\n8 6\n5 6\n"], "9", "1\n5 9\n"),
        (["2 3\n...\n.#.\n", "3 2\n..\n..\n..\n", "1 4\n....\n"], "#", "1 1\n#\n"),
        (["2\n3\n5 6 9\n2\n5 5\n", "1\n4\n5 6 7 8\n", "3\n1\n5\n1\n6\n2\n7 7\n"], "9", "1\n1\n9\n"),
        (["add 5\npop 7\nadd 9\n", "pop 6\n", "add 5\nadd 8\n"], "9", "add 9\n"),
    ],
    ids=["a list", "lines", "a grid", "several tests", "no count"],
)
def test_without_a_validator_the_shape_and_the_ranges_are_kept(samples, fault, smallest):
    assert shrunk(samples[0], samples[1:], lambda text: fault in text) == smallest


def numbers(r, count, low=1, high=90):
    return " ".join(str(r.randint(low, high)) for _ in range(count)) + "\n"


def weighted_tree(r, n):
    return f"{n}\n{numbers(r, n, 50)}" + "".join(
        f"{r.randint(1, v - 1)} {v}\n" for v in range(2, n + 1)
    )


FORMATS = {
    "a weighted tree": (weighted_tree, "1\n77\n"),
    "a list with no count": (lambda r, n: numbers(r, n, 50), "77\n"),
    "a target and such a list": (lambda r, n: "4\n" + numbers(r, n, 50), "4\n77\n"),
    "sentences": (lambda r, n: f"{n}\n" + "".join(numbers(r, r.randint(1, 7), 50) for _ in range(n)), "1\n77\n"),
    "a last row": (lambda r, n: f"{n}\n" + "".join(numbers(r, 1, 50) for _ in range(n)) + "3 4\n", "1\n77\n3 4\n"),
    "a sentinel": (lambda r, n: "".join(f"5 {numbers(r, 1, 50)}" for _ in range(n)) + "0 0\n", "5 77\n0 0\n"),
    "two blocks": (lambda r, n: f"{n} {(m := r.randint(1, 9))}\n" + "5 6\n" * n + "".join(numbers(r, 1, 50) for _ in range(m)), "1 1\n5 6\n77\n"),
    "tests of several rows": (lambda r, n: f"{n}\n" + "".join(f"{k}\n" + "".join(f"5 {numbers(r, 1, 50)}" for _ in range(k)) for k in r.choices((1, 2, 3), k=n)), "1\n1\n5 77\n"),
}  # fmt: skip


@pytest.mark.parametrize("name", FORMATS)
def test_formats_that_are_learnt_without_a_validator(name):
    generate, smallest = FORMATS[name]
    samples = [generate(random.Random(seed), 1 + seed % 9) for seed in range(60)]
    found = max((sample for sample in samples if "77" in sample), key=len)
    assert shrunk(found, samples, lambda text: "77" in text) == smallest


@pytest.mark.parametrize("value", [b"7\n", b"7 "])
def test_a_format_that_is_not_learnt_is_left_whole(value):
    samples = [b"%d\n" % n + value * (5 * n + 7) for n in range(1, 9)]
    text, hindrance = shrink_undescribed(
        samples[3], samples, lambda text: True, False, time.monotonic() + 600
    )
    assert (text, hindrance) == (samples[3], Hindrance.UNKNOWN_FORMAT)


def test_a_tree_and_a_permutation_stay_whole():
    def deep_tree(text):
        (n,), *edges = [list(map(int, line.split())) for line in text.splitlines()] or [[0]]
        depth = {1: 0}
        for a, b in edges:
            depth[b] = depth[a] + 1
        return sorted(depth) == list(range(1, n + 1)) and max(depth.values()) >= 2

    def falls_twice(text):
        n, *p = map(int, text.split())
        falls = sum(a > b for a, b in zip(p, p[1:], strict=False))
        return sorted(p) == list(range(1, n + 1)) and text.count("\n") == 2 and falls >= 2

    def safely(test):
        def still_fails(text):
            try:
                return test(text)
            except (ValueError, KeyError):
                return False

        return still_fails

    tree = "7\n1 2\n1 3\n1 4\n4 5\n1 6\n5 7\n"
    assert shrunk(tree, [], safely(deep_tree), True) == "3\n1 2\n2 3\n"
    assert shrunk("7\n4 7 1 2 6 5 3\n", [], safely(falls_twice), True) == "3\n3 2 1\n"


def test_shrinking_stops_at_its_deadline():
    assert (
        shrink_undescribed(b"2\n1 2\n", [], lambda text: True, True, 0)[1] is Hindrance.OUT_OF_TIME
    )


def test_no_candidate_is_run_twice_and_each_is_simpler_than_the_best():
    description = describe("n\na[n]", {"n": "1..99", "a": "1..1000"})
    best, tried = b"6\n310 25 977 25 640 18\n", []

    def still_fails(data):
        nonlocal best
        assert sort_key(data) < sort_key(best)
        tried.append(data)
        n, *a = map(int, data.split())
        if fails := data.count(b"\n") == 2 and n == len(a) > 1 and sum(a) > 1500:
            best = data
        return fails

    assert shrink(description, best, still_fails, math.inf, cut_text=True) == (best, True)
    assert len(tried) == len(set(tried)) > 20
    assert sum(map(int, best.split())) == 2 + 1501


def test_a_graph_of_unknown_format_loses_a_node_and_an_edge_together():
    def has_a_cycle(data):
        rows = [tuple(map(int, line.split())) for line in data.splitlines()]
        if any(len(row) != 2 for row in rows):
            return False
        (n, m), *edges = rows
        is_simple = len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(edges)
        nodes = {node for edge in edges for node in edge}
        return is_simple and len(edges) == m == n > 0 and nodes == set(range(1, n + 1))

    found = shrink(None, b"4 4\n1 2\n3 1\n1 4\n3 2\n", has_a_cycle, math.inf, cut_text=True)
    assert found.data.startswith(b"3 3\n")


def test_two_items_of_a_thousand_are_isolated_in_few_runs():
    items, runs = list(range(1000)), []

    def try_without(start, end):
        runs.append((start, end))
        if fails := not {123, 877} & set(items[start:end]):
            del items[start:end]
        return fails

    cut_stretches(lambda: len(items), try_without)
    assert (items, len(runs) < 60) == ([123, 877], True)


@pytest.mark.parametrize(
    ("value", "fails", "lowest", "most_runs"),
    [
        (10**300, lambda n: n >= 2**31, 2**31, 50),
        (-500, lambda n: n <= -77, -77, 20),
        (-500, lambda n: abs(n) >= 77, 77, 20),
        (123456, lambda n: n == 123456, 123456, 6),
    ],
    ids=["an overflow", "negative", "either sign", "exact"],
)
def test_a_number_is_lowered_to_where_the_failure_starts(value, fails, lowest, most_runs):
    tried = []
    lower_number(value, 0, lambda n: tried.append(n) or fails(n))
    assert [value, *filter(fails, tried)][-1] == lowest
    assert len(tried) <= most_runs
