"""Look-ups, conditions, totals, blocks and joined words: validated, generated and shrunk.

Each form has a check in plain Python, so a mistake that the validator shares with the generator
does not go unseen.
"""

import contextlib
import itertools
import math
import re
from random import Random

import pytest
from descriptions import ARRAY, described

from judge.inputs import conditions, named_shapes, shapes
from judge.inputs.description import DescriptionError, Invalid, Rule
from judge.inputs.enumeration import every_input
from judge.inputs.notation import describe
from judge.inputs.shape_space import Hints, ShapeSpace
from judge.inputs.tally import Tally
from judge.inputs.unreached import unreached
from judge.inputs.validate import validate
from judge.search.shrink.shrinker import shrink


def rows(data):
    lines = data.decode().split("\n")[:-1]
    return [[int(w) if re.fullmatch(r"-?\d+", w) else w for w in line.split()] for line in lines]


def is_prime(number):
    return number > 1 and all(number % d for d in range(2, math.isqrt(number) + 1))


def is_balanced(word):
    while (shorter := re.sub(r"\(\)|\[\]|x", "", word)) != word:
        word = shorter
    return not word


def each_test(lines, check):
    """Checks tests that each start with `h w`, and have h more lines."""
    starts = [place for place, line in enumerate(lines) if len(line) == 2]
    return all(check(lines[at + 1 : at + 1 + lines[at][0]]) for at in starts)


def text(lines):
    return "".join(str(line[0]) for line in lines)


# By name: the format, the rules, and what the rows of a valid input have in common.
FORMS = {
    "parity": (
        ARRAY,
        "n: 1..70 even; a: -99..(1<<20) odd distinct descending",
        lambda r: r[0][0] % 2 == 0 and r[1] == sorted({a for a in r[1] if a % 2}, reverse=True),
    ),
    "primes": (
        "n;n: p q",
        "n: 1..70; p: 1..200 prime distinct; q: 1..1e6 and q % 1000 = 7",
        lambda r: all(is_prime(p) and q % 1000 == 7 for p, q in r[1:]),
    ),
    "triangles": (
        "n;n: a b c",
        "n: 1..70; a b c: 1..99 and abs(a-b) < c < a+b and (a != b or b != c or a = 1)",
        lambda r: all(2 * max(t) < sum(t) and (len(set(t)) > 1 or t[0] == 1) for t in r[1:]),
    ),
    "above": (
        "n;a[n];b[n];k",
        "n: 1..70; a: 1..999; b: a[index]+1..999; k: 1..sum(a)",
        lambda r: all(a < b for a, b in zip(r[1], r[2], strict=True)) and r[3][0] <= sum(r[1]),
    ),
    "jagged": (
        "n m;k[n];n: row[k[index]]",
        "n: 1..9; m: 1..70; k: 0..20; sum k: m..m; row: 1..9",
        lambda r: list(map(len, r[2:])) == r[1] and sum(r[1]) == r[0][1],
    ),
    "columns": (
        "n;n: k x;n as i: s;2: j y",
        "n: 1..70; k: 1..5; x: 0..9; s: [ab]{k[i]}; j: 1..n; y: 0..x[j]",
        lambda r: (
            [len(s) for (s,) in r[1 + r[0][0] : -2]] == [k for k, _ in r[1 : 1 + r[0][0]]]
            and all(y <= r[j][1] for j, y in r[-2:])
        ),
    ),
    "symmetric": (
        "n;n as i: g[n]",
        "n: 1..9; g: 0..99 and g = g[index][i] and (i != index or g = 0)",
        lambda r: (
            r[1:] == list(map(list, zip(*r[1:], strict=True)))
            and not any(row[i] for i, row in enumerate(r[1:]))
        ),
    ),
    "intervals": (
        "n;n: l r",
        "n: 1..70; l: 1..999 and l > r[index-1]; r: l..999",
        lambda r: all(a[1] < b[0] for a, b in itertools.pairwise(r[1:])),
    ),
    "exact sum": (
        "n s;a[n]",
        "n: 1..70; s: 1..9999; a: 1..500 distinct; sum a: s..s",
        lambda r: sum(r[1]) == r[0][1] and len(set(r[1])) == r[0][0],
    ),
    "debts": (
        "t;t as test:;  n;  a[n]",
        "t: 1..4; n: 1..20; a: -99..99; sum a per test: 0..0; count 0 in a per a: 0..1; sum n: 1..50",
        lambda r: all(sum(a) == 0 and a.count(0) < 2 for a in r[2::2]),
    ),
    "shares": (
        "n;n: p",
        "n: 1..70; p: 0.00..1.00; sum p: 1..1",
        lambda r: sum(round(100 * float(p)) for (p,) in r[1:]) == 100,
    ),
    "maze": (
        "t;t:;  h w;  h: row",
        't: 1..3; h w: 1..9; row: [.#ST]{w}; count "S" in row per h: 1; count "T" in row per h: 1..2',
        lambda r: each_test(r, lambda g: text(g).count("S") == 1 and text(g).count("T") in (1, 2)),
    ),
    "brackets": (
        "n;s;u",
        r"n: 1..71; s: [()]{n} balanced; u: [()\[\]x]{1..n} balanced",
        lambda r: is_balanced(r[1][0]) and is_balanced(r[2][0]) and len(r[1][0]) == r[0][0],
    ),
    "blocks": (
        'n q;n-1 as edge: u v;"";q as query: u v',
        "n: 2..70; q: 1..70; u v in edge: tree n and u < v; u v in query: 1..n; v in query: u..n",
        lambda r: (
            r[r[0][0]] == []
            and all(u < v for u, v in r[1 : r[0][0]])
            and all(u <= v for u, v in r[r[0][0] + 1 :])
        ),
    ),
    "joined": (
        "n;n: time dice",
        "n: 1..70; time: joined 00..23 : 00..59; dice: joined +|-| d 3..10",
        lambda r: all(
            re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d [-+]?d([3-9]|10)", " ".join(row))
            for row in r[1:]
        ),
    ),
    "once each": (
        "n;n: 1 x | 2 y",
        "n: 1..70; x: 1..9 distinct; y: 1..9 even",
        lambda r: len({x for k, x in r[1:] if k == 1}) == sum(k == 1 for k, _ in r[1:]),
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_made_in_every_shape_and_shrinks(name):
    format, where, holds = FORMS[name]
    description, rng = described(format, where), Random(0)
    samples = [shapes.sample(description, seed, 1 + seed // 2) for seed in range(16)]
    largest = [shapes.largest(description, shape) for shape in named_shapes.applicable(description)]
    searched = rng.sample(ShapeSpace(description, Hints()).starts(), 4)
    for shape in searched:
        with contextlib.suppress(shapes.NotMade):
            largest.append(shapes.largest(description, shape))
    assert all(largest) and len(set(samples)) > 8
    inputs = [*samples, *(made.data for made in largest)]

    def fails(data):
        inputs.append(data)
        return True

    least = shrink(description, max(samples, key=len), fails, math.inf, afresh=False).data
    assert len(least.split()) <= len(shapes.smallest(description).split())
    for data in samples * 3:  # What the validator lets through of these must be right too.
        words = re.split(rb"(\s+)", data)
        words[2 * rng.randrange(len(words) // 2)] = rng.choice(rng.choice(samples).split())
        with contextlib.suppress(Invalid):
            validate(description, damaged := b"".join(words))
            inputs.append(damaged)
    assert [data for data in inputs if not holds(rows(data))] == []


@pytest.mark.parametrize(
    ("format", "where", "count"),
    [
        ("s", "s: [()]{1..6} balanced", 1 + 2 + 5),
        ("n", "n: 1..100 prime", 25),
        ("a[3]", "a: 0..4; sum a: 4..4", 15),
        ("2 as i: g[2]", "g: 0..2 and g = g[index][i]", 27),
        ("k[2];2: a[k[index]]", "k: 1..2; a: 0..1", 36),
        ("2: s", 's: [.S]{2}; count "S" in s: 1', 4),
        ("w[3]", 'w: A|B|C; count "A|B" in w: 2', 12),
        ('2:;  (index > 1): "";  x', "x: joined a|b 9..11", 36),
    ],
)
def test_just_the_right_inputs_are_valid(format, where, count):
    assert len(every_input(described(format, where), 200, 9)) == count


@pytest.mark.parametrize(
    ("name", "data", "line", "words"),
    [
        ("parity", "3\n5 3 1", 1, "n is 3, but is to be even; the rule is `n: 1..70 even`"),
        ("parity", "2\n1 3", 2, "a has 3 after 1, but is to be descending"),
        ("primes", "2\n2 7\n9 7", 3, "p is 9, but is to be prime"),
        ("primes", "1\n2 8", 2, "q is 8, but is to be such that q % 1000 = 7"),
        ("above", "2\n1 5\n2 5\n1", 3, "value 2 of b is 5, not in 6..999"),
        ("jagged", "2 3\n1 2\n1\n1", 4, "row has 1 value, not 2"),
        ("jagged", "2 4\n1 2\n1\n1 1", 2, "the sum of k is 3, which is less than 4"),
        ("shares", "2\n0.5\n0.75", 3, "the sum of p is 1.25, which is more than 1"),
        (
            "symmetric",
            "2\n0 1\n2 0",
            3,
            "value 1 of g is 2, but is to be such that g = g[index][i]",
        ),
        (
            "maze",
            "2\n1 2\nST\n2 2\nS.\nTS",
            6,
            'the count of "S" in row is 2, which is more than 1',
        ),
        ("brackets", "4\n())(\nx", 2, "s is not balanced: its letter 3 has no partner"),
        ("brackets", "4\n()()\n[x", 3, "its letter 1 is never closed"),
        ("blocks", "3 1\n1 2\n1 2\n\n1 1", 3, "closes a cycle"),
        ("blocks", "2 1\n1 2\n1 1", 3, "`1 1` stands where an empty line should come"),
        ("blocks", "2 1\n1 2\n\n2 1", 4, "query.v is 1, not in 2..2"),
        ("joined", "1\n9:30 d3", 2, "time is 9:30, which is not of that form"),
    ],
)
def test_a_broken_rule_is_named_with_its_line(name, data, line, words):
    with pytest.raises(Invalid) as caught:
        validate(described(*FORMS[name][:2]), data.encode())
    assert (caught.value.line, words in caught.value.text) == (line, True), caught.value


@pytest.mark.parametrize(
    "condition",
    [
        "abs(x - y) <= 2",
        "3 > abs(y - x)",
        "x + y = 9",
        "y - x >= 2",
        "1 + x - y < 0",
        "max(x, 1) < y",
    ],
)
def test_a_sum_or_a_distance_is_solved_with_no_search(condition):
    domain = described("y x", f"y: 5; x: -20..20 and {condition}").domains["x"]
    passes = conditions.test_of("x", domain, {"y": 5})
    wanted = [x for x in range(-20, 21) if passes(x, x)]
    assert list(conditions.candidates(domain, {"y": 5}, -20, 20)) == wanted


@pytest.mark.parametrize(
    ("format", "where"),
    [
        ("a[400];b[400]", "a: permutation 400; b: permutation 400 and b != a[index]"),
        ("a[400]", "a: 1..1e9 and abs(a - a[index-1]) <= 1"),
    ],
)
def test_a_long_array_needs_few_tries_for_each_value(format, where, monkeypatch):
    tries, both, test_of = itertools.count(), conditions.both, conditions.test_of

    def counted(test):
        return lambda low, high: next(tries) >= 0 and test(low, high)

    monkeypatch.setattr(conditions, "both", lambda *tests: counted(both(*tests)))
    monkeypatch.setattr(conditions, "test_of", lambda *given: counted(test_of(*given)))
    description = described(format, where)
    made = [s for s in named_shapes.applicable(description) if s.name in ("random", "sorted")]
    assert [bool(shapes.largest(description, shape)) for shape in made] == [True, True]
    assert next(tries) < 20 * 2 * 400


def test_a_look_up_past_the_end_is_not_passed_over():
    with pytest.raises(Invalid, match=r"line 2: value 3 of b .* there is no a\[3\]"):
        validate(described("a[2];b[3]", "a: 1..9; b: 1..9 and b > a[index]"), b"1 1\n2 2 2")
    with pytest.raises(Invalid, match=r"there is no k\[2\]"):
        validate(described("k[1];2: a[k[index]]", "k a: 1..9"), b"1\n1\n1")


def test_a_round_that_reads_nothing_does_not_end_its_repeat():
    validate(described("k[2];2:;  k[index]: x", "k x: 0..9"), b"0 1\n5")


def test_empty_lines_at_the_end_may_be_left_out():
    for data in (b"1\n2\n0\n\n", b"1\n2\n0"):
        assert validate(described('*: x;0;""', "x: 1..9"), data).open_count == 2


@pytest.mark.parametrize(
    ("format", "where", "words"),
    [
        ("n;a[n];b[n]", "n a: 1..9; b: a..9", "as in a[index]"),
        ("n;a[n];b[n]", "n a: 1..9; b: a[i]..9", "the position is called index"),
        (ARRAY, "n: 1..9; a: 1..9 and sum(a) = 9", "as in `sum a: 9..9`"),
        (ARRAY, "n: 1..9; a: 1..9 and a[n] = 1", "a rule on one place"),
        ("n;a[n];b[n]", "n b: 1..9; a: b[index]..9", "b is not known yet"),
        ("n;a[n];b", "n a: 1..9; b: a[0]..9", "count from 1"),
        ("n;n: a[n];b", "n a: 1..9; b: a[1]..9", "a takes 2 subscripts here"),
        ("s;k", "s: [a-z]{3}; k: 1..s[1]", "letters have none"),
        (ARRAY, "n: 1..9; a: a[index-1]..9", "look back in a condition"),
        (ARRAY, "n: 1..9; a: 1..9 and a < a[index+1]", "not read yet"),
        (ARRAY, "n: 1..9; a: 1..9 and a[index] > a[index-1]", "write a alone"),
        (ARRAY, "n: 1..9; a: 1..9 and a+1", "compares a name"),
        (ARRAY, "n: 1..9; a: 1..9 and ", "a condition is missing"),
        (ARRAY, "n: 1..9; a: 1..9 and even", "with no `and`"),
        (ARRAY, "n: 1..9; a: 1..9 evn", "did you mean even"),
        (ARRAY, "n: 1..9; a: 0.0..1.0 odd", "only a whole number"),
        (ARRAY, "n: 1..9; a: [abc]{2} balanced", "or two letters"),
        (ARRAY, "n: 1..9; a: -9..9; sum a: 5", "both ends"),
        (ARRAY, "n a: 1..9; sum a per q: 5..5", "cannot restart with q"),
        (ARRAY, "n a: 1..9; count a: 1", "what to count and where"),
        (ARRAY, 'n: 1..9; a: [ab]{2}; count "S" in a: 1', 'lists no "S"'),
        (ARRAY, "n a: 1..9; a in edge: 1..5", "no repeat is called edge"),
        ("n;n as n: a", "n a: 1..9", "line 2: n is already a name"),
        ("n;n as i: a;n: a", "n: 1..9; a in i: 1..9", "line 3: a has no rule"),
        ("n;n: a;n: a", "n a: 1..9; sum a: 5..5", "two lines of the format"),
        ('n ""', "n: 1..9", "a line of its own"),
        (ARRAY, "n: 1..9; a: 1..9; sum a: 99..99", "no input was found that meets `sum a"),
        (ARRAY, "n: 5..9; a: 1..9 even distinct", "no input"),
        ("n", "n: 24..28 prime", "no input"),
    ],
)
def test_a_mistake_comes_with_advice(format, where, words):
    with pytest.raises(DescriptionError) as caught:
        shapes.sample(described(format, where), 1, 1)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("format", "where", "valid", "invalid"),
    [
        ("prime k", "prime: 4..9; k: prime", "4 4", "5 3"),
        ("odd k", "odd: 1..9; k: 1 .. 9 - odd", "1 2", "8 3"),
        ("even k", "even: 1..9; k: 1..9 except even", "1 3", "2 2"),
        ("and k", "and: 1..9; k: 1 + and - 1 .. 9", "2 2", "2 1"),
        ("count in x", "count in x: 1..9", "1 2 3", "1 2 0"),
        ("count per", "count per: 1..9; sum per: count", "2 2", "2 3"),
        ("as;as: joined", "as joined: 1..2", "1\n2", "2\n2"),
        ("w", "w: even | and | odd", "odd", "or"),
        ("w", "w: <|=|>", "=", "!"),
        ("prime", "prime: 1..9 prime", "7", "8"),
    ],
)
def test_a_keyword_may_be_a_name_or_a_word(format, where, valid, invalid):
    validate(description := described(format, where), valid.encode())
    with pytest.raises(Invalid):
        validate(description, invalid.encode())


def test_a_group_may_add_any_of_the_forms():
    own = [("n", "even"), ("a in first", "a > 4"), ("sum a in first", "12..12")]
    rules = [Rule(*rule, group="small") for rule in own]
    description = describe("n\nn as first: a\nn: a", {"n a": "1..9"}, on_top=rules)
    for seed in range(5):
        n, first, second, *_ = map(int, shapes.sample(description, seed, 4).split())
        assert (n, first + second, min(first, second) > 4) == (2, 12, True)
    validate(description, b"2\n5\n7\n1\n1", tally := Tally(description))
    assert unreached({"": description.base, "small": description}, [("small", tally)])


@pytest.mark.parametrize(
    ("name", "data", "fails", "least"),
    [
        ("symmetric", "3\n0 4 5\n4 0 77\n5 77 0\n", b" 77", "2\n0 77\n77 0\n"),
        ("jagged", "3 6\n2 3 1\n1 2\n3 9 4\n5\n", b"9", "1 1\n1\n9\n"),
        ("exact sum", "3 500\n100 77 323\n", b"77", "1 77\n77\n"),
        ("debts", "1\n4\n5 77 -2 -80\n", b"77", "1\n2\n-77 77\n"),
        ("brackets", "8\n(()(()))\n[x]\n", b"((", "4\n(())\nx\n"),
        ("joined", "1\n17:45 -d10\n", b"d10", "1\n00:00 d10\n"),
        ("primes", "2\n199 5007\n97 77007\n", b"\n", "1\n2 7\n"),
    ],
)
def test_a_form_shrinks_to_the_least(name, data, fails, least):
    description = described(*FORMS[name][:2])
    found = shrink(description, data.encode(), lambda d: fails in d, math.inf, afresh=False)
    assert found.data.decode() == least


@pytest.mark.parametrize(
    ("format", "where", "data", "wanted"),
    [
        ("n", "n: 1..100 prime", "5", {("n", 2), ("n", 97)}),
        ("n;s", "n: 1..9; s: [()]{n} balanced", "4\n(())", {("n", 2), ("n", 8)}),
        ("s", 's: [.ST]{1..3}; count "S" in s: 1; count "T" in s: 1', "S.T", {("s", 2)}),
        ("a[2]", "a: 1..9 and a > a[index-1] + 6", "1 8", set()),
        ("a[1];b[1]", "a: 1..2; b: a[index]..9", "1\n9", {("a", 2), ("b", 1)}),
    ],
)
def test_only_bounds_that_can_be_reached_are_asked_for(format, where, data, wanted):
    description = described(format, where)
    validate(description, data.encode(), tally := Tally(description))
    assert {(one.name, one.bound) for one in unreached({"": description}, [("", tally)])} == wanted


def test_a_caption_does_not_claim_a_pattern_that_a_rule_has_changed():
    description = described(ARRAY, "n: 9; a: 1..99; sum a: 100..100")
    made = {s.name: shapes.largest(description, s) for s in named_shapes.applicable(description)}
    assert made["highest"].text == "the highest values as far as the rules allow, n = 9"


def test_the_one_start_of_a_grid_is_anywhere():
    description = described("2: row", 'row: [.S]{2}; count "S" in row: 1')
    assert len({shapes.sample(description, seed, 2) for seed in range(40)}) == 4


@pytest.mark.parametrize(
    ("rule", "allowed"),
    [("not prime(a)", "14689"), ("not (a < 3 or a > 4)", "34"), ("not a = 1 and a < 4", "23")],
)
def test_not_turns_a_test_round(rule, allowed):
    for description in (
        describe("a", {"a": f"1..9 and {rule}"}),
        describe("a", {"a": "1..9"}, on_top=[Rule("a", rule)]),
    ):
        made = {shapes.sample(description, seed, 9).decode().strip() for seed in range(60)}
        assert made == set(allowed)


def test_not_is_still_a_name_and_is_no_word_of_a_range():
    validate(described("not a", "not: 1..9; a: 1..9 and not < a"), b"1 2\n")
    with pytest.raises(DescriptionError, match=r"and not prime\(a\)"):
        described("a", "a: 1..9 not prime")


def test_a_tree_in_two_blocks_suggests_naming_one():
    format = "n q;n-1: u v;q: u v"
    with pytest.raises(DescriptionError, match="`u v in edge`"):
        described(format, "n: 5..9; q: 1..3; u v: tree n")
    with pytest.raises(Invalid, match="line 5: .*`u v in edge`"):
        validate(described(format, "n q: 2..9; u v: tree n"), b"3 2\n1 2\n2 3\n1 3\n1 3\n")
    with pytest.raises(Invalid, match="`u v: tree n`$"):
        validate(described("n;n-1: u v", "n: 2..9; u v: tree n"), b"3\n1 2\n1 2\n")


def test_there_are_only_so_many_distinct_primes():
    description = described(ARRAY, "n: 1..1e5; a: -5..3e4 prime distinct")
    assert shapes.largest(description, named_shapes.RANDOM).size == 3245
    with pytest.raises(DescriptionError, match="no input was found"):
        described(ARRAY, "n: 78499; a: 2..1e6 prime distinct")
    assert described(ARRAY, "n: 78498; a: 2..1e6 prime distinct")


@pytest.mark.parametrize(
    ("format", "where", "rule"),
    [
        ("n s;n: a b", "n: 1..1e5; s: 1e8..1e9; a b: 1..1e4; sum a*b: s..s", "sum a*b"),
        (ARRAY, "n: 1..2e4; a: 1..2e4 distinct and a % 3 != 0", "a: 1..2e4"),
    ],
)
def test_a_long_search_that_fails_is_made_once_and_names_its_rule(monkeypatch, format, where, rule):
    attempts, attempt = [], shapes._attempt
    monkeypatch.setattr(shapes, "_attempt", lambda *given: attempts.append(1) or attempt(*given))
    with pytest.raises(shapes.NotMade, match=re.escape(f"was found that meets `{rule}")):
        shapes.largest(described(format, where), named_shapes.RANDOM)
    assert len(attempts) == 1
