"""The notation for inputs: what it accepts, makes and shrinks to, and how it reports a mistake."""

import functools
import math
import time
import zlib

import pytest
from descriptions import ARRAY, EDGES, KINDS, described

from judge.inputs import named_shapes, shapes
from judge.inputs.description import DescriptionError, Invalid, Rule
from judge.inputs.notation import describe
from judge.inputs.validate import validate
from judge.search.shrink.shrinker import shrink


@pytest.mark.parametrize(
    ("format", "where", "data"),
    [
        (ARRAY, "n: 0..9; a: 1..9", "0"),
        (ARRAY + ";k", "n k: 0..9; a: 1..9", "0\n\n4\n\n \n"),
        (ARRAY, "n: 1..2.5e5; a: -10^18..2**63-1", " 2 \r\n-1000000000000000000\t 0"),
        ("n k", "n: 1..9; k: 7/2..n/2", "7 3"),
        ("x y", "x y: 0.00..1.00", "1 0.5"),
        ("x", "x: 1..1e5000", "1" + "0" * 5000),
        ("2: a | a b", "a b: 1..9", "1 2\n3"),
        ("2:;  2: a", "a: 1..2 distinct", "1\n2\n2\n1"),
        ("s;t", "s: [a-cé]{0..3}; t: [-+]{len(s)+1}", "\n-"),
        (EDGES, "n m: 1..3; u v: graph n directed simple", "2 2\n1 2\n2 1"),
        ("*:;  n;  a[n]", "n a: 1..9", "1\n5\n2\n1 1"),
    ],
    ids=lambda text: text[:20],
)
def test_accepts(format, where, data):
    assert validate(described(format, where), data.encode())


@pytest.mark.parametrize(
    ("format", "where", "data", "line", "words"),
    [
        (ARRAY, "n a: 1..9", "2\n1 10", 2, "value 2 of a is 10, not in 1..9; the rule is `n a"),
        (ARRAY, "n a: 1..9", "2\n1\n2", 2, "a has 1 value, not 2"),
        (ARRAY, "n a: 1..9", "1\n1 2", 2, "1 value too many"),
        (ARRAY, "n a: 1..9", "1\n1\n\n1", 3, "should have ended"),
        (ARRAY, "n a: 1..9", "1", 2, "ends where `a[n]`"),
        *(
            (ARRAY, "n a: 0..99", f"2\n1 {t}", 2, "integer")
            for t in ["07", "+7", "-0", "1_0", "1.0", "٣"]
        ),
        (ARRAY, "n: 1..9; a: 1..9", "1\n" + "9" * 9999, 2, "not in 1..9"),
        (ARRAY, "n: 1..9; a: permutation n", "2\n2 2", 2, "twice"),
        ("n;n-1: a", "n: 1..9; a: permutation 2", "2\n1", 2, "too few"),
        ("n;n: a", "n: 1..9; a: 1..9 sorted", "3\n1\n5\n4", 4, "4 after 5"),
        ("t;t: n", "t n: 1..9; sum n: 10", "3\n5\n5\n1", 4, "sum of n"),
        ("x", "x: 0.00..1.00", "0.125", 1, "more than 2 digits"),
        ("s", "s: [a-z]{1..3}", "aB", 1, "'B' as its letter 2"),
        ("1 a | 2 a b", "a b: 1..9", "3 1", 1, "like none"),
        ("1 a | 2 a b", "a b: 1..9", "2 1 0", 1, "b is 0"),
        ("n;n-1: u v", "n: 1..9; u v: tree n", "4\n1 2\n2 1\n3 4", 3, "closes a cycle"),
        (EDGES, "n m: 1..9; u v: graph n simple", "3 2\n1 2\n2 1", 3, "comes twice"),
        (EDGES, "n m: 1..9; u v: graph n connected", "3 2\n1 2\n1 1", 3, "2 parts"),
        (EDGES, "n m: 1..9; u v: graph n directed acyclic", "3 2\n1 2\n3 3", 3, "cycle"),
        ("*: a", "lines: 1..2; a: 1..9", "1\n2\n3", 3, "repeats 3 times"),
        ("n;n: a", "n: 1..1e18; a: 1..9", "1000000000000000000\n1", 3, "ends where"),
        ("n k", "n: 0..9; k: 0..9/n", "0 0", 1, "divides by zero"),
    ],
    ids=lambda text: str(text)[:20],
)
def test_refuses_with_the_line_and_the_rule(format, where, data, line, words):
    with pytest.raises(Invalid) as caught:
        validate(described(format, where), data.encode())
    assert (caught.value.line, words in caught.value.text) == (line, True), caught.value


def test_a_groups_rules_hold_on_top():
    small = [Rule("n", "1..2", group="small"), Rule("a", "sorted", group="small")]
    description = describe("n\na[n]", {"n": "1..9", "a": "1..9 distinct"}, on_top=small)
    for data, rule in (
        ("3\n1 2 3", "n: 1..2` of group"),
        ("2\n2 1", "sorted"),
        ("2\n1 10", "1..9 dis"),
    ):
        with pytest.raises(Invalid, match=rule):
            validate(description, data.encode())
    assert shapes.largest(description, named_shapes.applicable(description)[0]).size == 2


@pytest.mark.parametrize(
    ("format", "where", "words"),
    [
        ("n;a[m]", "n a: 1..9", "line 2: the format has no m"),
        (ARRAY, "n: 1..9", "line 2: a has no rule"),
        (ARRAY, "n a b: 1..9", "has no b"),
        ("n k", "n: 1..k; k: 1..9", "not known yet"),
        ("n;a[n][n]", "n a: 1..9", "`n: a[n]`"),
        ("n, m", "n m: 1..9", "not commas"),
        ("n;  m", "n m: 1..9", "line 2: this line is indented"),
        ("n;n:", "n: 1..9", "repeats nothing"),
        ("n", "n: 1-100", "1..100"),
        ("n", "n: 1 <= n <= 5", "LOW..HIGH"),
        (ARRAY, "n: 1..9; a: 1..2n", "write *"),
        (ARRAY, "n: 1..9; a: 1..9 distict", "did you mean distinct"),
        ("n", "n: 1..__import__('os').getpid()", "is not known"),
        ("n", "n: 1..9**9**9**9", "digits"),
        ("n u v", "n: 1..9; u v: tree n", "one repeated line"),
        ("n", "n: 9..1", "no input"),
        (ARRAY, "n: 10..99; a: 1..9 distinct", "no input was found that meets `a: 1..9 distinct`"),
        ("t;t: n", "t: 5..9; n: 3..9; sum n: 14", "no input"),
        (EDGES, "n: 1..3; m: 4..9; u v: graph n simple", "no input"),
        ("n;n: u v", "n: 1..2e5; u v: tree n", "no input"),
        (ARRAY, "n: 1e9; a: 1..9", "write a generator"),
    ],
)
def test_a_mistake_comes_with_advice(format, where, words):
    with pytest.raises(DescriptionError) as caught:
        shapes.sample(described(format, where), 1, 1)
    assert words in str(caught.value)


@pytest.mark.parametrize("kind", KINDS)
def test_every_shape_is_made_and_valid(kind):
    description = described(*KINDS[kind])
    samples = [shapes.sample(description, seed, 1 + seed // 2) for seed in range(60)]
    largest = [shapes.largest(description, shape) for shape in named_shapes.applicable(description)]
    for data in (*samples, *(made.data for made in largest), shapes.smallest(description)):
        validate(description, data)
    assert len(set(samples)) > 30 and len({made.data for made in largest}) >= 3
    assert samples[40] == shapes.sample(described(*KINDS[kind]), 40, 21)
    assert len(shapes.smallest(description).split()) <= min(len(one.split()) for one in samples)


def test_numbers_of_every_length_are_made():
    description = described("x", "x: 1..10^100")
    lengths = {len(shapes.sample(description, seed, 5)) for seed in range(400)}
    assert {length // 20 for length in lengths} == {0, 1, 2, 3, 4, 5}


def test_a_caption_shows_how_large_a_huge_number_is():
    description = described("x", "x: 1..10^100")
    (highest,) = (
        shape for shape in named_shapes.applicable(description) if shape.name == "highest"
    )
    assert shapes.largest(description, highest).text.endswith("x = 1.00e100")


def test_the_largest_inputs_have_their_shapes():
    def made(format, where):
        description = described(format, where)
        return {
            s.name: shapes.largest(description, s) for s in named_shapes.applicable(description)
        }

    trees = made("n;n-1: u v", "n: 2..4; u v: tree n")
    assert trees["path"][::3] == (b"4\n1 2\n2 3\n3 4\n", "a path of 4 nodes")
    assert trees["star"].data == b"4\n1 2\n1 3\n1 4\n"
    assert made(ARRAY, "n: 1..99; a: 1..3 distinct")["reversed"].data == b"3\n3 2 1\n"
    tests = made("t;t: s", "t: 1..3; s: [a]{1..9}; sum s: 6")
    assert tests["many-tests"].data == b"3\naa\naa\naa\n"
    assert tests["mixed-tests"].data == b"3\naaaa\na\na\n"
    graphs = made(EDGES, "n: 1..100; m: 0..45; u v: graph n simple connected")
    assert [graphs[name].data.split()[0] for name in ("random", "dense")] == [b"46", b"10"]
    assert made("n;2: l r", "n: 1..9; l: 1..n; r: l..n")["widest"].data == b"9\n1 9\n1 9\n"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("modulus", [2, 3, 5])
def test_every_candidate_of_the_shrinker_is_valid(kind, modulus):
    description = described(*KINDS[kind])
    first = max((shapes.sample(description, 10 * modulus + seed, 6) for seed in range(4)), key=len)
    failing = [first]

    def still_fails(data):
        """An arbitrary share of inputs fails, so that every pass meets both answers."""
        validate(description, data)
        if fails := zlib.crc32(data) % modulus == zlib.crc32(first) % modulus:
            failing.append(data)
        return fails

    data, finished = shrink(description, first, still_fails, math.inf, afresh=False)
    assert finished and data == failing[-1]
    assert len(data.split()) <= len(first.split()) and len(data) < len(first)


def degree(numbers):
    return max(map(numbers.count, numbers), default=0)


@pytest.mark.parametrize("afresh", [False, True])
@pytest.mark.parametrize(
    ("format", "where", "fails", "least"),
    [
        ("n;n-1: u v", "n: 2..99; u v: tree n", lambda v: degree(v[1:]) > 3, 5),
        (EDGES, "n m: 1..99; u v: graph n simple connected", lambda v: v[1] >= v[0], 3),
        (ARRAY, "n: 1..99; a: permutation n", lambda v: v[1] > 2, 3),
        (ARRAY, "n: 1..99; a: 1..1e18", lambda v: degree(v[1:]) > 1, 2),
        ("n q;a[n];q: l r", "n q a: 1..99; l: 1..n; r: l..n", lambda v: v[-1] > v[-2] + 1, 3),
    ],
)
def test_shrinks_to_the_least_size(format, where, fails, least, afresh, monkeypatch):
    description = described(format, where)
    # The three runs try many of the same fresh inputs, so each is made only once.
    sample = functools.cache(functools.partial(shapes.sample, description))
    monkeypatch.setattr(shapes, "sample", lambda _, *args, **options: sample(*args, **options))

    def still_fails(data):
        return fails(list(map(int, data.split())))

    for start in (0, 100, 200):
        samples = (shapes.sample(description, seed, 40) for seed in range(start, start + 99))
        data, _ = shrink(
            description, next(filter(still_fails, samples)), still_fails, math.inf, afresh
        )
        assert int(data.split()[0]) == least, data


def test_a_smaller_size_is_tried_afresh():
    def overflows(data):
        return sum(map(int, data.split()[1:])) >= 2**31

    description = described(ARRAY, "n: 1..99; a: 0..1e9")
    data, _ = shrink(description, b"8\n" + b"300000000 " * 8, overflows, math.inf)
    assert sum(map(int, data.split())) == 3 + 2**31


def test_shrinking_keeps_to_its_deadline():
    description = described(ARRAY, "n a: 1..9")
    assert shrink(description, b"2\n1 1\n", bool, time.monotonic()) == (b"2\n1 1\n", False)


def test_of_a_few_scalars_each_is_large_alone():
    description = described("d b f", "d: 1..40; b f: 0..500")
    shape = next(one for one in named_shapes.applicable(description) if one.name == "only-d-high")
    made = shapes.largest(description, shape)
    d, *others = map(int, made.data.split())
    assert (d, max(others) <= 1) == (40, True)
    assert made.text.startswith("a large d alone, d = 40")
