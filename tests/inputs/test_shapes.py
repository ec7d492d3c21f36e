"""A shape's choices are carried out at any size, and put into words."""

from random import Random

import pytest
from descriptions import ARRAY, EDGES, described

from judge.inputs import generate, named_shapes, sequences, shapes, traits
from judge.inputs.graphs import Form, Numbering
from judge.inputs.sequences import Numbers, Order
from judge.inputs.shape_space import Hints, ShapeSpace
from judge.inputs.special_numbers import Special
from judge.inputs.traits import (
    FORM,
    LETTER,
    NUMBERING,
    NUMBERS,
    ORDER,
    TESTS,
    WORDS,
    Attack,
    Constant,
    Kind,
    Level,
    MainLetter,
    Mix,
    Multiples,
    Period,
    Related,
    Relation,
    Repeats,
    Trait,
    shape,
)
from judge.inputs.validate import validate
from judge.inputs.words import Words


def sevens(low, high, count):
    found = list(sequences.multiples(7, low, high, count))
    return found if len(found) == count else []


SEVENS = Attack("sevens", "multiples of seven", "Do not divide by seven.", sevens)
HINTS = Hints(numbers=[0, 5, 1000], words=["ab", "#"], attacks=[SEVENS])
N, M, K = Trait(Kind.SIZE, "n"), Trait(Kind.SIZE, "m"), Trait(Kind.SCALAR, "k")
A, B = Trait(Kind.NUMBERS, "a"), Trait(Kind.NUMBERS, "b")
S, T = Trait(Kind.WORDS, "s"), Trait(Kind.WORDS, "t")
TWO_ARRAYS = ("n m;a[n];b[m]", "n m: 1..5; a b: 1..99")
TWO_WORDS = ("s;t", "s: [a-z]{1..6}; t: [a-z]{1..4}")


def made(format, where, choices, share=1):
    return shapes.largest(described(format, where), shape("searched", "", choices), share)


def rows(*args):
    return [list(map(int, line.split())) for line in made(*args).data.splitlines()]


def test_a_shape_is_its_choices_in_whatever_order_they_were_made():
    one = shape("x", "", {A: Constant(2)}).with_choices({N: Level.HALF, A: Multiples(2)})
    assert one == shape("x", "", {N: Level.HALF, A: Multiples(2)})
    assert one.without(N) == shape("x", "", {A: Multiples(2)}) != shape("x", "", {A: Constant(2)})
    assert (one.attack, one.with_choices({B: SEVENS}).attack) == (None, SEVENS)


LEVELS = {
    Level.HIGHEST: 100,
    Level.LOWEST: 2,
    Level.HALF: 51,
    Level.ROOT: 10,
    Level.LOGARITHM: 7,
    Special.PRIME: 97,
    Special.PAST_POWER: 65,
    Constant(33): 33,
    Constant(1000): 100,
}


@pytest.mark.parametrize("option", LEVELS, ids=str)
def test_a_size_or_a_scalar_lies_at_its_level(option):
    assert rows(ARRAY, "n: 2..100; a: 0", {N: option})[0] == [LEVELS[option]]
    assert rows("n k;a[n]", "n: 2..100; k: 2..n; a: 0", {K: option})[0] == [100, LEVELS[option]]


def test_a_scalar_is_usually_half_of_a_size_or_else_near_its_highest():
    n, k, x = rows("n k x;a[n]", "n: 1..100; k: 1..n; x: 1..1600; a: 0", {})[0]
    assert (n, k) == (100, 50) and 1500 <= x <= 1600


@pytest.mark.parametrize(
    ("where", "choices", "share", "sizes"),
    [
        ("n m: 1..100; sum n+m: 100", {}, 1, [50, 50]),
        ("n m: 1..100; sum n+m: 100", {}, 1 / 4, [12, 13]),
        ("n m: 1..100; sum n+m: 100", {N: Level.HIGHEST}, 1, [99, 1]),
        ("n m: 1..100; sum n+m: 100", {N: Level.LOWEST}, 1, [1, 99]),
        ("n: 1..100; m: 1..10; sum n+m: 100", {}, 1, [90, 10]),
        ("n m: 1..100; sum n*m: 100", {}, 1, [10, 10]),
        ("n m: 1..100; sum n*m: 100", {}, 1 / 4, [5, 5]),
        ("n: 1..100; m: 1..100/n", {}, 1, [10, 10]),
        ("n: 1..100; m: 1..100/n", {}, 1 / 4, [5, 5]),
        ("n: 1..100; m: 1..100/n", {N: Level.LOWEST}, 1, [1, 100]),
        ("n: 1..100; m: 1..n", {M: Level.HALF}, 1, [100, 50]),
        ("n: 40..100; m: 1..100", {}, 1 / 4, [40, 25]),
    ],
)
def test_sizes_share_a_limit(where, choices, share, sizes):
    assert rows("n m;a[n];b[m]", f"{where}; a b: 0", choices, share)[0] == sizes


@pytest.mark.parametrize(
    ("form", "sizes"), [(Form.FORK, [60, 59]), (Form.DENSE, [15, 100]), (Form.BAND, [50, 100])]
)
def test_a_graph_has_the_sizes_that_its_form_needs(form, sizes):
    where = "n: 1..60; m: 0..100; u v: graph n simple connected"
    assert rows(EDGES, where, {FORM: form})[0] == sizes


@pytest.mark.parametrize("rule", ["parents n", "1..index"])
def test_a_list_of_parents_takes_the_form_of_a_tree(rule):
    choices = {FORM: Form.FORK, NUMBERING: Numbering.IN_ORDER}
    assert rows("n;p[n-1]", f"n: 2..80; p: {rule}", choices)[1] == [1, *range(1, 79)]


@pytest.mark.parametrize(
    ("option", "holds"),
    [
        (Related(Relation.AMONG, "a"), lambda a, b: set(b) <= set(a) and a != b),
        (Related(Relation.LAST, "a"), lambda a, b: b == [a[-1]] * 5),
        (Related(Relation.SAME, "a"), lambda a, b: b == a),
        (Related(Relation.NEXT, "a"), lambda a, b: b == [2, 3, 4, 5, 6]),
        (Related(Relation.APART, "a"), lambda a, b: not set(a) & set(b)),
        (Related(Relation.PARABOLA, "a"), lambda a, b: b == [99, 25, 1, 25, 99]),
        (Constant(500), lambda a, b: b == [99] * 5),
        (Multiples(9), lambda a, b: sorted(b) == [9, 18, 27, 36, 45]),
        (Repeats(2), lambda a, b: sorted(b) == [1, 1, 1, 2, 2]),
        (Special.PRIME, lambda a, b: sorted(b) == [73, 79, 83, 89, 97]),
        (SEVENS, lambda a, b: b == [7, 14, 21, 28, 35]),
    ],
)
def test_an_array_follows_its_option(option, holds):
    rising = {A: Numbers.CONSECUTIVE, Trait(Kind.ORDER, "a"): Order.SORTED}
    assert holds(*rows(*TWO_ARRAYS, {**rising, B: option})[1:])


def test_words_follow_their_options():
    assert made(*TWO_WORDS, {S: Period("xyz"), T: Related(Relation.SAME, "s")}).data == (
        b"xyzxyz\nxyzx\n"
    )
    choices = {WORDS: Words.ALMOST, LETTER: MainLetter("q"), T: Words.FIRST}
    assert made(*TWO_WORDS, choices).data == b"qqqqqa\nqqqq\n"


@pytest.mark.parametrize("count", [10, 100], ids=["row by row", "by columns"])
def test_alternatives_come_in_phases(count):
    lines = rows("q;q: 1 x | 2", f"q: 1..{count}; x: 7", {Trait(Kind.MIX): Mix(1, 0)})
    assert lines[1:] == [[2]] * (count // 2) + [[1, 7]] * (count // 2)


@pytest.mark.parametrize(
    ("described_as", "choices", "text"),
    [
        (TWO_ARRAYS, {}, "n = m = 5"),
        (TWO_ARRAYS, {B: Related(Relation.APART, "a")}, "n = m = 5; b: no value in common with a"),
        (TWO_ARRAYS, {M: Level.LOWEST, ORDER: Order.SORTED}, "n = 5, m = 1; a, b: sorted"),
        (TWO_ARRAYS, {NUMBERS: Numbers.EQUAL, B: Multiples(9)}, "n = m = 5; a: all equal; b: multiples of 9"),
        (TWO_ARRAYS, {A: SEVENS, B: SEVENS}, "n = m = 5; a, b: multiples of seven"),
        (TWO_ARRAYS, {A: Constant(8), B: Repeats(2)}, "n = m = 5; a: all 8; b: each value 2 times"),
        (("n k;a[n]", "n: 1..2500; k: 1..n; a: 0"), {K: Level.ROOT}, "n = 2,500, k = 50"),
        (("s", "s: [a-z]{1..2000}"), {S: Period("ab")}, "len(s) = 2,000; s: `ab` over and over"),
        (("n;n-1: u v", "n: 2..9; u v: tree n"), {FORM: Form.FORK}, "n = 9; two long paths from one root"),
        (("q;q: 1 x | 2", "q x: 1..9"), {Trait(Kind.MIX): Mix(0, 1)}, "q = 9; first `1 x`, then `2`"),
        (("t;t:;  n;  a[n]", "t n a: 1..9; sum n: 18"), {TESTS: traits.Tests.MANY}, "t = 9, n = 2; many tests"),
        # A choice that the range has no room for is not carried out, so it must not be claimed.
        ((ARRAY, "n: 1..5; a: 1..6"), {A: SEVENS}, "n = 5"),
        ((ARRAY, "n: 1..5; a: 24..28"), {A: Special.PRIME}, "n = 5"),
        (TWO_ARRAYS, {B: Constant(500)}, "n = m = 5"),
        ((ARRAY, "n: 1..5; a: 1..99 distinct"), {A: Numbers.EQUAL}, "n = 5"),
    ],
)  # fmt: skip
def test_an_input_in_words(described_as, choices, text):
    assert made(*described_as, choices).text == text


@pytest.mark.parametrize(
    ("format", "where", "present", "absent"),
    [
        (ARRAY, "n: 1..9; a: 1..1e9", "sorted rise-and-fall few-values primes", "path palindrome"),
        (ARRAY, "n: 1..9; a: 1..99 distinct sorted", "highest", "sorted few-values primes"),
        (ARRAY, "n: 1..2000; a: permutation n", "one-cycle zigzag", "primes few-values"),
        ("n;n-1: u v", "n: 2..9; u v: tree n", "path star", "dense sorted"),
        (EDGES, "n m: 1..9; u v: graph n", "path dense", "only-n-high"),
        ("n m;n: s", "n m: 1..9; sum n*m: 9; s: [.#]{m}", "only-n-high palindrome", "sorted"),
        ("t;t:;  n;  n: 1 l r | 2", "t n l: 1..9; r: l..9", "mixed-tests widest mostly-2", "star"),
    ],
)
def test_the_named_shapes_are_those_that_can_differ(format, where, present, absent):
    names = [one.name for one in named_shapes.applicable(described(format, where))]
    assert names[0] == "random" and len(set(names)) == len(names)
    assert set(present.split()) <= set(names) and not set(absent.split()) & set(names)


@pytest.mark.parametrize(
    ("format", "where"),
    [
        ("n k;a[n]", "n: 0..12; k: 0..n; a: -99..99 distinct"),
        ("n;n: 1 l r | 2 l", "n: 1..12; l: 1..n; r: l..n"),
        ("n m s;m: u v", "n: 2..8; m: 1..12; s: 1..n; u v: graph n simple connected"),
        ("n;p[n-1];x", "n: 1..12; p: parents n; x: -9.99..-0.50"),
        ("t;t:;  h w;  h: s", "t: 1..3; h w: 1..9; sum h*w: 20; s: [.#]{w}"),
        ("s;t", "s: [a-z]{1..20}; t: [a-c]{1..len(s)}"),
    ],
)
def test_all_that_a_search_may_try_is_valid_at_any_size(format, where, monkeypatch):
    monkeypatch.setattr(generate, "LEAST_ROWS", 8)  # Only the largest are written by columns.
    description, rng = described(format, where), Random(0)
    space = ShapeSpace(description, HINTS)
    tried = list(dict.fromkeys(space.starts()))
    for _ in range(40):
        tried.append(space.varied(tried[-6:], rng))
    inputs = set()
    for one in tried:
        for share in (1, 1 / 3, 2**-15):
            assert (found := shapes.largest(description, one, share)), (one, share)
            inputs.add(found.data)
    for data in inputs:
        validate(description, data)
    assert len(inputs) > len(tried) / 2


def test_a_search_starts_with_attacks_and_uses_the_solutions_constants_that_fit():
    starts = ShapeSpace(described(ARRAY, "n: 1..50; a: 1..99"), HINTS).starts()
    options = {option for one in starts for _, option in one.choices}
    assert (starts[0].name, starts[0].attack) == ("sevens", SEVENS)
    assert {Constant(5), Multiples(5), Repeats(6)} <= options and Constant(1000) not in options


def test_variations_join_choices_that_no_start_has_together():
    space, rng = ShapeSpace(described(*TWO_ARRAYS), Hints()), Random(0)
    parents = [shape("x", "", {A: Special.PRIME}), shape("y", "", {ORDER: Order.VALLEY})]
    both = parents[0].with_choices({ORDER: Order.VALLEY}).choices
    assert both not in [one.choices for one in space.starts()]
    assert both in [space.varied(parents, rng).choices for _ in range(50)]


@pytest.mark.parametrize(
    ("where", "base"),
    [("n: 1..100", "many-tests"), ("n: 1..1e6", "random"), ("n: 1..100; sum n: 100", "random")],
)
def test_the_plainest_input_has_many_tests_if_all_of_them_can_be_large(where, base):
    space = ShapeSpace(described("t;t:;  n;  a[n]", f"t a: 1..50; {where}"), Hints())
    assert (space.base.name, space.weight(space.base)) == (base, 1)
    many = space.base.with_choices({TESTS: traits.Tests.MANY})
    assert (space.weight(many) > 1) == (where == "n: 1..1e6")


def test_a_hub_has_its_spokes_first_and_its_path_last():
    where = "n: 1..60; m: 0..8; u v: graph n simple directed connected"
    sizes, *edges = rows(EDGES, where, {FORM: Form.HUB, NUMBERING: Numbering.IN_ORDER})
    assert sizes == [7, 8]
    assert edges == [[1, 4], [2, 4], [3, 4], [4, 5], [4, 6], [4, 7], [1, 2], [2, 3]]


@pytest.mark.parametrize(
    ("format", "where", "name", "most"),
    [
        ("n q;q: u v", "n: 1..2000; q: 1..1000; u v: 1..n", "n", 200),
        ("r n", "r: 1..1e6; n: 1..1e18", "n", 10**17 + 99),
    ],
)
def test_a_smaller_input_is_measured_by_what_was_scaled_down(format, where, name, most):
    small = shapes.largest(described(format, where), named_shapes.RANDOM, 0.1)
    assert small.size_name == name and most / 2 < small.size <= most
    assert shapes.largest(described(format, where), named_shapes.RANDOM, 2**-50).size < 2000
