"""Each pattern of numbers, words and graphs is what its name says."""

import math
from collections import Counter
from random import Random

import pytest
from descriptions import EDGES, described

from judge.inputs import graph_rules, graphs, sequences, special_numbers, words
from judge.inputs.description import Letters
from judge.inputs.feasibility import Stuck
from judge.inputs.graphs import Form, Numbering
from judge.inputs.primes import is_prime
from judge.inputs.sequences import Numbers, Order
from judge.inputs.special_numbers import Special
from judge.inputs.words import Words

RANGES = [(5, 5), (0, 1), (1, 40), (-40, -1), (-7, 900), (10**9, 10**9 + 50), (-(10**30), 10**30)]


def primes_between(low, high):
    def is_prime(number):
        return all(number % factor for factor in range(2, math.isqrt(number) + 1))

    return list(filter(is_prime, range(max(low, 2), high + 1)))


def test_the_test_for_primes_is_not_fooled():
    assert list(filter(is_prime, range(-3, 2000))) == primes_between(0, 2000)
    assert is_prime(2**61 - 1)
    # Each passes the Miller-Rabin test for the first few primes as witnesses.
    assert not any(map(is_prime, (3215031751, 3825123056546413051)))


@pytest.mark.parametrize("high", [2, 3, 4, 25, 100, 1009, 100_000])
def test_a_pool_of_primes_has_the_largest_with_no_gap(high):
    found = special_numbers.pool(Special.PRIME, 1, high, 16)
    assert found[::-1] == primes_between(found[-1], high)
    assert len(found) == 16 or high <= 100


@pytest.mark.parametrize(
    ("kind", "high", "hardest"),
    [
        (Special.PRIME, 10**9, 999_999_937),
        (Special.PRIME, 10**18, 10**18 - 11),
        (Special.SQUARE, 10**6, 997**2),
        (Special.DIVISIBLE, 10**6, 997_920),  # It has as many divisors as 720,720, and is larger.
        (Special.ALL_ONES, 1023, 1023),
        (Special.ALL_ONES, 1022, 511),
        (Special.POWER_OF_TWO, 1024, 1024),
        (Special.POWER_OF_TWO, 1023, 512),
        (Special.PAST_POWER, 1025, 1025),
        (Special.PAST_POWER, 1024, 513),
    ],
)
def test_the_hardest_number_of_a_kind(kind, high, hardest):
    assert special_numbers.pool(kind, 1, high, 1)[0] == hardest


@pytest.mark.parametrize("kind", Special)
def test_special_numbers_stay_in_their_range(kind):
    for low, high in [(-9, -1), (0, 1), (2, 2), (0, 3), (24, 28), (1, 10**5), (1, 10**400)]:
        assert all(low <= one <= high for one in special_numbers.pool(kind, low, high, 5))
    assert special_numbers.pool(kind, 26, 28, 5) == []


@pytest.mark.parametrize("pattern", Numbers)
def test_numbers_have_their_count_and_stay_in_their_range(pattern):
    for low, high in RANGES:
        for count in (1, 2, 7, 40):
            found = sequences.numbers(Random(0), pattern, low, high, count, 3)
            least, most = sequences.extent(pattern, low, high, count, 3)
            assert len(found) == count and low <= least <= min(found) <= max(found) <= most <= high
            if count <= high - low + 1:
                found = sequences.distinct_numbers(Random(0), pattern, low, high, count, 3)
                assert len(found) == len(set(found)) == count
                assert least <= min(found) <= max(found) <= most


PATTERNS = {
    Numbers.LOWEST: lambda a: set(a) == {1},
    Numbers.HIGHEST: lambda a: set(a) == {10**6},
    Numbers.SMALL: lambda a: set(a) == {1, 2, 3, 4},
    Numbers.LARGE: lambda a: a[0] == 10**6 - 3,
    Numbers.EQUAL: lambda a: a[0] == a[-1],
    Numbers.FEW: lambda a: len(set(a)) == 5,
    Numbers.SOME: lambda a: len(set(a)) == 11,
    Numbers.CONSECUTIVE: lambda a: a == list(range(1, 101)),
    Numbers.ENDS: lambda a: set(a) == {1, 2, 10**6 - 1, 10**6},
    Numbers.ANY_LENGTH: lambda a: {len(str(one)) for one in a} >= {1, 2, 3, 4, 5, 6},
    Numbers.LOWER_HALF: lambda a: 400_000 < a[-1] <= 500_000,
    Numbers.UPPER_HALF: lambda a: 500_000 < a[0] < 600_000,
    Numbers.NEAR_ROOT: lambda a: 1000 <= a[0] < a[-1] <= 1250,
    Numbers.EVENLY_SPACED: lambda a: a == list(range(1, 999_900, 9999)),
    Numbers.ROUND: lambda a: a == [8192 * step for step in range(1, 101)],
    Numbers.ONE_HIGH: lambda a: a[-2:] == [4, 10**6],
    Numbers.ONE_LOW: lambda a: a[:2] == [1, 10**6 - 3],
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_of_numbers(pattern):
    assert PATTERNS[pattern](sorted(sequences.numbers(Random(0), pattern, 1, 10**6, 100, 3)))


ORDERS = {
    Order.AS_DRAWN: "391472658",
    Order.SORTED: "123456789",
    Order.REVERSED: "987654321",
    Order.ORGAN_PIPE: "135798642",
    Order.VALLEY: "975312468",
    Order.ZIGZAG: "192837465",
    Order.ROTATED: "234567891",
    Order.SAWTOOTH: "147258369",
    Order.TWICE: "391473914",
    Order.MIRRORED: "391474193",
}


@pytest.mark.parametrize("order", Order)
def test_an_order(order):
    assert "".join(sequences.arranged(order, list("391472658"))) == ORDERS[order]
    for count in range(1, 9):
        found = sequences.arranged(order, list(range(count)))
        assert len(found) == count
        assert order.repeats_values or sorted(found) == list(range(count))


def test_multiples_start_at_zero_unless_too_few_would_fit():
    assert list(sequences.multiples(7, -99, 99, 3)) == [0, 7, 14]
    assert list(sequences.multiples(7, 1, 20, 9)) == [7, 14]
    assert list(sequences.multiples(7, -15, 8, 9)) == [-14, -7, 0, 7]
    assert list(sequences.multiples(7, 8, 13, 9)) == []


@pytest.mark.parametrize(
    ("pattern", "word"),
    [
        (Words.FIRST, "aaaaaaaa"),
        (Words.LAST, "cccccccc"),
        (Words.ALMOST, "aaaaaaab"),
        (Words.ODD_START, "baaaaaaa"),
        (Words.ODD_MIDDLE, "aaaabaaa"),
        (Words.BLOCKS, "aaaabbbb"),
        (Words.ALTERNATING, "abababab"),
        (Words.CYCLE, "abcabcab"),
        (Words.SORTED, "aaabbbcc"),
        (Words.FIBONACCI, "abaababa"),
    ],
)
def test_a_pattern_of_letters(pattern, word):
    assert words.word(Random(0), pattern, Letters("abc"), 8) == word


def test_the_patterns_of_letters_that_are_partly_random():
    def word(pattern):
        return words.word(Random(0), pattern, Letters("abcdef"), 61)

    assert word(Words.PALINDROME) == word(Words.PALINDROME)[::-1] != "a" * 61
    assert word(Words.PERIODIC)[6:] == word(Words.PERIODIC)[:-6] != "a" * 55
    assert word(Words.COMMON_PREFIX).startswith("a" * 55)
    assert (set(word(Words.TWO)), len(set(word(Words.RANDOM)))) == ({"a", "b"}, 6)
    assert 45 < word(Words.MOSTLY).count("a") < 61


def test_words_fill_a_grid_with_a_corridor_or_a_chessboard():
    def grid(pattern):
        return [words.word(Random(0), pattern, Letters(".#"), 3, row) for row in range(5)]

    assert grid(Words.SNAKE) == ["...", "##.", "...", ".##", "..."]
    assert grid(Words.ALTERNATING) == [".#.", "#.#", ".#.", "#.#", ".#."]


@pytest.mark.parametrize("pattern", Words)
def test_a_word_has_its_length_and_its_letters(pattern):
    for length in range(9):
        assert words.word(Random(0), pattern, Letters("x"), length, length) == "x" * length
        word = words.word(Random(0), pattern, Letters("ab", ("12",), ("!",)), length + 2, length)
        assert (word[0] in "12", word[1:].lstrip("ab"), len(word)) == (True, "!", length + 2)


@pytest.mark.parametrize(
    ("form", "parents"),
    [
        (Form.PATH, "012345678"),
        (Form.STAR, "000000000"),
        (Form.BINARY, "001122334"),
        (Form.BROOM, "012344444"),
        (Form.FORK, "001234567"),
        (Form.SPIDER, "000123456"),
    ],
)
def test_a_form_of_tree(form, parents):
    assert graphs.parents(Random(0), form, Numbering.IN_ORDER, 10) == list(map(int, parents))


def test_a_caterpillars_legs_stand_on_its_spine():
    parents = graphs.parents(Random(0), Form.CATERPILLAR, Numbering.IN_ORDER, 40)
    assert parents[:19] == list(range(19)) and max(parents) < 20 and len(set(parents[19:])) > 5


def graph_of(rule):
    return described(EDGES, f"n m: 0..99; u v: {rule}").items[-1].graphs[0]


@pytest.mark.parametrize("form", Form)
@pytest.mark.parametrize(
    "kind",
    ["", "simple", "simple connected", "acyclic", "directed simple", "directed acyclic connected"],
)
def test_every_form_and_numbering_meets_the_rule(form, kind):
    graph, rng = graph_of(f"graph n {kind}"), Random(0)
    for nodes in (1, 2, 3, 13):
        least, most = graph.edge_counts(nodes, nodes)
        most = min(most, nodes * nodes)
        for count in {least, min(nodes, most), (least + most) // 2, most}:
            made = graphs.edges(rng, graph, form, nodes, count)
            for numbering in Numbering:
                found = graphs.numbered(rng, graph, numbering, made, nodes)
                assert len(found) == count and set(sum(found, ())) <= set(range(nodes))
                assert graph_rules.fault(graph, found, 0, nodes - 1) is None


def test_too_many_edges_are_refused():
    with pytest.raises(Stuck):
        graphs.edges(Random(0), graph_of("graph n simple"), Form.DENSE, 4, 7)


@pytest.mark.parametrize(("form", "steps"), [(Form.BAND, {1, 2}), (Form.GRID, {1, 10})])
def test_a_band_and_a_grid_join_only_near_nodes(form, steps):
    found = graphs.edges(Random(0), graph_of("graph n simple connected"), form, 50, 85)
    assert {v - u for u, v in found} == steps


@pytest.mark.parametrize("numbering", Numbering)
def test_a_numbering_keeps_the_tree_and_changes_how_it_is_written(numbering):
    graph, rng = graph_of("graph n connected"), Random(0)
    made = graphs.edges(rng, graph, Form.BROOM, 12, 11)
    found = graphs.numbered(rng, graph, numbering, made, 12)
    assert sorted(Counter(sum(found, ())).values()) == [1] * 7 + [2] * 4 + [7]
    assert (found == made) == (numbering is Numbering.IN_ORDER)
