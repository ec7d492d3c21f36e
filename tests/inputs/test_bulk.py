"""Long columns are drawn, written and checked in bulk, and are still what their shapes say."""

import math
import operator
import pickle
import re
from collections import Counter
from random import Random

import pytest
from descriptions import described

from judge.inputs import draws, integer_lines, named_shapes, numerals, shapes, words
from judge.inputs.description import Invalid
from judge.inputs.sequences import Order, arranged
from judge.inputs.validate import validate
from judge.inputs.words import Words

WIDE = [(1, 10**9), (-(10**18), 10**18), (-5000, -7), (-(10**9), 3), (987_654, 1_234_567)]
HUGE = [(10**30, 10**30 + 10**6), (1, 2**40 + 1), (-(10**40), 10**25), (0, 10**400)]


def largest(format, where, shape):
    description = described(format, where)
    named = {one.name: one for one in named_shapes.applicable(description)}
    lines = shapes.largest(description, named[shape]).data.splitlines()
    return [list(map(int, line.split())) for line in lines[1:]]


def assert_even(numbers, low, high, parts):
    counts = Counter((number - low) * parts // (high - low + 1) for number in numbers)
    assert set(counts) == set(range(parts))
    assert max(counts.values()) < 1.5 * min(counts.values())


def test_a_pattern_matches_just_the_integers_of_its_range():
    rng = Random(0)
    marks = [sign * (10**k + step) for sign in (1, -1) for k in range(4) for step in (-1, 0, 1)]
    texts = [*map(str, range(-1300, 1300)), "", "-", "-0", "00", "07", "-07", "+7", "1 1"]
    for _ in range(150):
        low, high = sorted(rng.choice((rng.choice(marks), rng.randint(-1200, 1200))) for _ in "lh")
        matches = re.compile(integer_lines.pattern(low, high)).fullmatch
        assert list(filter(matches, texts)) == list(map(str, range(low, high + 1)))


@pytest.mark.parametrize("place", [0, 1, 1999, 4095, 4999])
@pytest.mark.parametrize("bad", [b"0", b"1000000001", b"07", b"-1", b"5 5", b"", b"1e3"])
@pytest.mark.parametrize(("format", "gap"), [("n;a[n]", b" "), ("n;n: a", b"\n")])
def test_one_bad_number_among_many_equal_ones_is_found(format, gap, bad, place):
    description, tokens = described(format, "n: 5000; a: 1..1e9"), [b"1000000000"] * 5000
    validate(description, b"5000\n" + gap.join(tokens))
    tokens[place] = bad
    with pytest.raises(Invalid):
        validate(description, b"5000\n" + gap.join(tokens))


@pytest.mark.parametrize("width", [1, 3, 4500, 9000])
@pytest.mark.parametrize("odd", [7, -(10**5000)], ids=["equal", "long"])
def test_a_table_is_written_as_its_numbers_are_one_by_one(width, odd):
    numbers = [7] * 5000 + [odd] + [7] * 3999
    rows = (numbers[start : start + width] for start in range(0, 9000, width))
    wanted = "\n".join(" ".join(map(numerals.text, row)) for row in rows)
    assert numerals.table(numbers, width) == wanted


@pytest.mark.parametrize(("low", "high"), [*WIDE, *HUGE, (0, 3), (1, 100)])
def test_rising_numbers_are_sorted_and_fill_their_range(low, high):
    numbers = draws.rising(Random(0), low, high, 10_001)
    assert len(numbers) == 10_001 and numbers == sorted(numbers)
    assert_even(numbers, low, high, parts=4)
    assert high - low > 100 or len(set(numbers)) == high - low + 1


def gaps_of(numbers):
    return list(map(operator.sub, numbers[1:], numbers))


def test_rising_numbers_may_lie_anywhere():
    rng = Random(0)
    pairs = Counter(tuple(draws.rising(rng, -1, 1, 2)) for _ in range(9000))
    assert {pair: round(times / 1000) for pair, times in pairs.items()} == {
        (a, b): 1 if a == b else 2 for a in (-1, 0, 1) for b in range(a, 2)
    }
    assert draws.rising(rng, 7, 7, 2000) == [7] * 2000


@pytest.mark.parametrize(("rule", "shape"), [("", "sorted"), (" sorted", "random")])
def test_a_sorted_array_has_the_gaps_and_repeats_of_random_numbers(rule, shape):
    (numbers,) = largest("n;a[n]", f"n: 1..1e5; a: 1..1e9{rule}", shape)
    gaps = gaps_of(numbers)
    assert len(set(gaps)) > 25_000 and gaps.count(max(gaps)) == 1 and 0 < gaps.count(0) < 20
    assert len({number % 10_000 for number in numbers}) > 9990


@pytest.mark.parametrize("high", [10**13, 10**18, 10**40])
def test_rising_numbers_of_a_wide_range_have_random_last_digits(high):
    numbers = draws.rising(Random(0), 1, high, 5000)
    assert len(set(gaps_of(numbers))) == 4999
    assert_even([number % 16 for number in numbers], 0, 15, parts=16)


def test_a_sorted_distinct_array_has_long_runs_and_long_gaps():
    (numbers,) = largest("n;a[n]", "n: 1..2e4; a: 1..4e4 distinct", "sorted")
    gaps = gaps_of(numbers)
    assert max(gaps) > 11 and math.isclose(gaps.count(1), 10_000, rel_tol=0.05)


def test_bulk_choices_are_even():
    rng = Random(0)
    assert_even(draws.choices(rng, range(200), 50_000), 0, 199, parts=20)
    assert_even(draws.choices(rng, range(1000), 5000), 0, 999, parts=10)
    assert_even(draws.letters(rng, "abc", 5000).encode(), ord("a"), ord("c"), parts=3)
    draws.shuffle(rng, numbers := list(range(5000)))
    assert sorted(numbers) == list(range(5000))
    assert_even(numbers[:1000], 0, 4999, parts=4)


@pytest.mark.parametrize("pattern", Words)
def test_many_words_are_like_single_ones(pattern):
    many = words.many(Random(0), pattern, "ab", 3, 1500)
    letters = described("s", "s: [ab]{3}").domains["s"].letters
    single = [words.word(Random(row), pattern, letters, 3, row) for row in range(1500)]
    assert len(many) == 1500 and set(many) == set(single)


def test_the_largest_arrays_keep_their_orders():
    (numbers,) = largest("n;a[n]", "n: 1..1e5; a: -1e9..1e9", "reversed")
    assert numbers == sorted(numbers, reverse=True) and len(set(numbers)) > 99_000
    (numbers,) = largest("n;a[n]", "n: 1..5000; a: 1..5001 distinct", "zigzag")
    assert numbers == arranged(Order.ZIGZAG, sorted(numbers))


def test_each_row_of_a_narrow_grid_has_the_pattern_by_itself():
    rows = largest("n;n: a[5]", "n: 1..2000; a: 1..1000", "rise-and-fall")
    assert len(rows) == 2000 and all(row == arranged(Order.ORGAN_PIPE, row[:]) for row in rows)
    assert sum(max(row) - min(row) > 500 for row in rows) > 1000


def test_an_input_that_is_too_large_says_so_from_another_process():
    description = described("a[1e9]", "a: 1..9")
    with pytest.raises(shapes.TooLarge) as caught:
        shapes.largest_in_worker(description.written, named_shapes.RANDOM, 1)
    sent = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(sent, shapes.NotMade) and str(sent) == str(caught.value)
