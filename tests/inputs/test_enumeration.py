"""Listing every input of a description."""

import pytest

from judge.inputs import shapes
from judge.inputs.description import Rule
from judge.inputs.enumeration import every_input
from judge.inputs.notation import describe


def described(format, where):
    return describe(format, [Rule(*entry) for entry in where.items()], 1, [])


@pytest.mark.parametrize(
    ("format", "where", "count"),
    [
        ("l r", {"l": "1..4", "r": "l..4"}, 10),
        ("x", {"x": "-0.5..0.5"}, 11),
        ("n\np[n]", {"n": "1..4", "p": "permutation n"}, 1 + 2 + 6 + 24),
        ("n\np[n-1]", {"n": "1..4", "p": "1..index"}, 1 + 1 + 2 + 6),
        ("n\nn-1: u v", {"n": "3", "u v": "tree n"}, 3 * 2 * 4),
        ("s\nw", {"s": "[1-2][ab]{0..2}", "w": "YES|NO"}, 2 * 7 * 2),
        ("t\nt: n", {"t": "1..3", "n": "1..3", "sum n": "3"}, 3 + 3 + 1),
        ('2: "add" x | "pop"', {"x": "1..3 except 2"}, 9),
        ("*: x", {"x": "0..1", "lines": "1..3"}, 2 + 4 + 8),
        ("w[1..2] x", {"w": "[ab]{1}", "x": "7"}, 6),
        ("a b", {"a": "0..3", "b": "1..3/a"}, 3 + 1 + 1),
    ],
)
def test_all_inputs_are_listed_once(format, where, count):
    description = described(format, where)
    every = every_input(description, 100, 10)
    assert len(set(every)) == len(every) == count
    assert {shapes.sample(description, seed, 4) for seed in range(10)} <= set(every)
    assert every_input(description, count - 1, 10) is None


def test_inputs_that_are_too_long_are_not_listed():
    description = described("n\na[n]", {"n": "1..20", "a": "1"})
    assert len(every_input(description, 100, 20)) == 20
    assert every_input(description, 100, 19) is None
