"""Arrays of free length, distinct pairs and lists of parents: validated, generated and shrunk."""

import time

import pytest

from judge.inputs import named_shapes, shapes
from judge.inputs.description import DescriptionError, Invalid
from judge.inputs.notation import describe
from judge.inputs.validate import validate
from judge.search.shrink.shrinker import shrink

RULES = describe('n\nn: a[0..3] "->" b', {"n": "1..300", "a b": "[A-C]{1..2}"})


def samples(description):
    return [shapes.sample(description, seed, 1 + seed % 12) for seed in range(60)]


def rows(data):
    return [line.split() for line in data.decode().splitlines()]


def largest(description, name):
    (shape,) = (shape for shape in named_shapes.applicable(description) if shape.name == name)
    return shapes.largest(description, shape)


def shrunk(description, data, fails):
    return shrink(description, data, fails, time.monotonic() + 60, afresh=False)[0]


def test_a_free_array_takes_what_its_line_leaves():
    validate(RULES, b"2\n-> A\nA B CC -> B\n")
    with pytest.raises(Invalid, match=r"line 2: .* a\[0..3\] has 4 values"):
        validate(RULES, b"1\nA A A A -> B\n")
    with pytest.raises(Invalid, match="line 2"):
        validate(RULES, b"1\nA B\n")


def test_a_free_array_is_made_in_every_length():
    assert {len(row) - 2 for data in samples(RULES) for row in rows(data)[1:]} == {0, 1, 2, 3}
    assert [len(row) for row in rows(largest(RULES, "random").data)] == [1] + [5] * 300


def test_a_free_array_shrinks():
    data = b"2\nA -> B\nA CC B -> B\n"
    assert shrunk(RULES, data, lambda data: b"CC " in data) == b"1\nCC -> A\n"


def test_sentences_run_to_the_end_of_the_input():
    text = describe("*: w[1..4]", {"w": "[a-z]{1..3}", "lines": "1..5"})
    assert {len(row) for data in samples(text) for row in rows(data)} == {1, 2, 3, 4}
    assert shrunk(text, b"a b\nc zz d\n", lambda data: b"zz" in data) == b"zz\n"


@pytest.mark.parametrize(
    ("format", "advice"),
    [("a[1..3] b[2]", "no array can follow"), ("a[1..k] b", "has no k"), ("a[1..2.5] b", "whole")],
)
def test_a_mistake_in_a_free_array(format, advice):
    with pytest.raises(DescriptionError, match=advice):
        describe(format, {"a b": "1..9"})


def points(x="1..4", y="1..4"):
    return describe("n\nn: x y", {"n": "1..200", "x": x, "y": y, "x y": "distinct"})


def test_points_may_share_one_value_but_not_both():
    validate(points(), b"3\n1 2\n1 3\n2 1\n")
    with pytest.raises(Invalid, match="line 4: x y is the same as on line 2"):
        validate(points(), b"3\n1 2\n1 3\n1 2\n")


@pytest.mark.parametrize(
    ("x", "y", "count"), [("1..4", "1..4", 16), ("0..1e9", "0..1e9", 200), ("1..99", "x..99", 200)]
)
def test_points_are_made_in_every_shape(x, y, count):
    description = points(x, y)
    assert len(set(samples(description))) > 30
    assert len(applicable := named_shapes.applicable(description)) >= 7
    for shape in applicable:
        _, *made = rows(shapes.largest(description, shape).data)
        assert len(set(map(tuple, made))) == len(made) == count


def test_points_stay_distinct_as_they_shrink():
    data = shrunk(points(), b"3\n4 4\n3 2\n2 3\n", lambda data: len(rows(data)) > 2)
    assert sorted(rows(data)[1:]) in ([["1", "1"], ["1", "2"]], [["1", "1"], ["2", "1"]])


def test_distinct_pairs_need_a_repeated_line():
    with pytest.raises(DescriptionError, match="one repeated line"):
        describe("x[3] y[3]", {"x": "1..9", "y": "1..9", "x y": "distinct"})


def depth(data):
    parents = [0, *map(int, data.split()[1:])]

    def of(node):
        return node and 1 + of(parents[node])

    return max(map(of, range(len(parents))))


@pytest.fixture(params=["n\np[n-1]", "n\nn-1: p"])
def tree(request):
    return describe(request.param, {"n": "1..50", "p": "parents 0..n-1"})


def written(tree, *parents):
    gap = " " if hasattr(tree.items[1], "alternatives") else "\n"
    return f"{len(parents) + 1}\n{gap.join(map(str, parents))}\n".encode()


def test_a_parent_may_come_after_its_child_but_not_below_it(tree):
    validate(tree, written(tree, 3, 0, 2))
    with pytest.raises(Invalid, match="p makes node 3 its own ancestor"):
        validate(tree, written(tree, 3, 0, 1))


def test_parents_take_the_shapes_of_a_tree(tree):
    names = ("star", "binary-tree", "path", "shuffled-path")
    assert [depth(largest(tree, name).data) for name in names] == [1, 5, 49, 49]
    assert {0, 1, 2, 3} <= set(map(depth, samples(tree)))


def test_parents_shrink_to_the_least_tree(tree):
    data = shrunk(tree, largest(tree, "shuffled-path").data, lambda data: depth(data) >= 3)
    assert (data.split()[0], depth(data)) == (b"4", 3)
