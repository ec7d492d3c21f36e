"""A caption claims only what is true of its input."""

import pytest

from judge.inputs import named_shapes, shapes
from judge.inputs.graphs import Form
from judge.inputs.notation import describe
from judge.inputs.sequences import Numbers, Order
from judge.inputs.special_numbers import Special
from judge.inputs.traits import FORM, ORDER, Attack, Constant, Kind, Multiples, Trait, shape

ARRAYS = "n\na[n]\nb[n]"
NO_ROOM = Attack("none", "keys that collide", "", lambda low, high, count: [])


def caption(format, where, made):
    return shapes.largest(describe(format, where), made).text


@pytest.mark.parametrize(
    ("rule", "option", "phrase"),
    [
        ("1..99", Constant(7), "; a: all 7"),
        ("10..99", Constant(7), ""),
        ("1..99 distinct", Constant(7), ""),
        ("1..99 distinct", Numbers.EQUAL, ""),
        ("1..99", Special.PRIME, "; a: large primes"),
        ("-9..0", Special.PRIME, ""),
        ("1..9", Multiples(10), ""),
        ("1..99", NO_ROOM, ""),
    ],
)
def test_values_that_the_rules_forbid_are_not_claimed(rule, option, phrase):
    made = shape("s", choices={Trait(Kind.NUMBERS, "a"): option})
    assert caption(ARRAYS, {"n": "6", "a b": rule}, made) == "n = 6" + phrase


def test_a_sorted_array_is_not_said_to_fall():
    where, made = {"n": "6", "a": "1..9 sorted", "b": "1..9"}, {ORDER: Order.REVERSED}
    assert caption(ARRAYS, where, shape("s", choices=made)) == "n = 6; b: in falling order"


@pytest.mark.parametrize(
    ("edges", "named", "searched"),
    [
        ("1..9", "a path of 6 nodes", "n = 6, m = 5; a path"),
        ("7..9", "a graph like a path, n = 6, m = 7", "n = 6, m = 7; a graph like a path"),
    ],
)
def test_a_path_with_more_edges_is_no_path(edges, named, searched):
    format, where = "n m\nm: u v", {"n": "6", "m": edges, "u v": "graph n"}
    path = next(one for one in named_shapes.GRAPHS if one.name == "path")
    assert caption(format, where, path) == named
    assert caption(format, where, shape("s", choices={FORM: Form.PATH})) == searched


def test_a_decimal_is_not_given_as_its_whole_part():
    where = {"p": "0.50..0.90", "q": "3"}
    assert caption("p q", where, named_shapes.RANDOM) == "random values, q = 3"


def test_a_named_shape_says_when_the_rules_bent_it():
    description = describe("n\nn: s", {"n": "9", "s": "[a-z]{3} distinct"})
    one_letter = next(s for s in named_shapes.applicable(description) if s.name == "one-letter")
    assert "as far as the rules allow" in shapes.largest(description, one_letter).text
