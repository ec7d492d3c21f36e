"""Any description, however odd, is either refused with its line or works for every purpose.

Refusing everything would meet that, so each test also counts how its examples came out.
"""

import contextlib
import math
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.inputs import named_shapes, shapes
from judge.inputs.description import DescriptionError, Invalid, Rule
from judge.inputs.enumeration import every_input
from judge.inputs.notation import describe
from judge.inputs.tally import Tally
from judge.inputs.unreached import unreached
from judge.inputs.validate import validate
from judge.search.shrink.shrinker import shrink


@pytest.fixture(autouse=True)
def give_up_early(monkeypatch):
    """Many of these descriptions allow no input, or a huge one, and that is slow to find out."""
    monkeypatch.setattr(shapes, "_MOST_TRIES", 16)
    monkeypatch.setattr(shapes, "MOST_VALUES", 1000)


def joined(*pieces, most=7):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


ENDS = st.sampled_from(
    [
        "0",
        "1",
        "2",
        "3",
        "5",
        "9",
        "-2",
        "n",
        "m",
        "n-1",
        "n+m",
        "n*m",
        "m/n",
        "2^n",
        "min(n,3)",
        "index",
        "1.5",
        "1e20",
    ]
)
RANGE = st.builds("{}..{}".format, ENDS, ENDS) | st.sampled_from(["1..4", "0..6", "2..30"])
SOUND = RANGE | st.one_of(
    st.builds(
        "{} {}".format, RANGE, st.sampled_from(["distinct", "sorted", "except n", "except 1"])
    ),
    st.builds("[ab]{{{}}}{}".format, RANGE, st.sampled_from(["", " distinct", "[c]"])),
    st.builds("permutation {}".format, ENDS),
    st.just("X|Y"),
)
GRAPH = st.builds(
    "graph {}{}".format, ENDS, joined(" simple", " connected", " acyclic", " directed")
)
LINES = ["a[n]", "a[n-m] b", "m: a b", "n-1: a b", "*: a b", "n: a | 1 a b", "m:\n a\n b[a]"]
LINES += ["n:\n m: a b", "a b", "*:\n a\n a: b", "n: b a[m]", "a[m]\nb[n]"]
PIECES = [*'nmab12 :[]{}|*\n"-.()/^,#e', "..", "  ", "tree ", "sum ", "min(", *"%<=", " and "]
NOISE = joined(*PIECES, most=12)
FIRST_RULE_LINE = 1000


def inputs_of(format, where, thorough=False):
    """Returns valid inputs of every kind, or none if the description is refused."""
    rules = [Rule(*rule, line) for line, rule in enumerate(where.items(), FIRST_RULE_LINE)]
    try:
        description = describe(format, rules)
        samples = [shapes.sample(description, seed, 1 + seed) for seed in range(4)]
        inputs = [*samples, shapes.smallest(description)]
    except DescriptionError as error:
        is_in_format = 1 <= error.line <= format.count("\n") + 1
        assert error.text and (is_in_format or error.line in [rule.line for rule in rules])
        return []
    for data in inputs:
        with contextlib.suppress(Invalid):  # A damaged input may be valid, but raises nothing else.
            validate(description, data.replace(b"1", b"0", 1)[:-2])
        with pytest.raises(Invalid):
            validate(description, data + b"\0\n")
    for shape in named_shapes.applicable(description)[:: 1 if len(samples[-1]) < 999 else 99]:
        with contextlib.suppress(shapes.NotMade):
            inputs.append(shapes.largest(description, shape, 1e-19).data)
    inputs.append(
        shrink(description, samples[-1], lambda d: sum(d) % 2, math.inf, afresh=False).data
    )
    for data in inputs:
        validate(description, data, tally := Tally(description))
    if thorough:
        unreached({"": description}, [("", tally)])
        assert set(inputs) <= set(every_input(description, 20, 9) or inputs)
    return inputs


SIZES = {"0..6": range(7), "1..9": range(1, 10), "2..30": range(2, 31), "3": [3]}


def test_any_description_is_refused_or_makes_valid_inputs():
    worked, refused = Counter(), Counter()

    @settings(max_examples=150)
    @given(
        lines=st.sampled_from(LINES),
        sizes=st.tuples(*[st.sampled_from(list(SIZES))] * 2) | st.tuples(st.just("1..9"), RANGE),
        rules=st.fixed_dictionaries({"a": SOUND, "b": SOUND})
        | st.fixed_dictionaries({"a b": GRAPH}),
        sums=st.dictionaries(st.sampled_from(["sum a", "sum n*m", "sum b"]), ENDS, max_size=1),
    )
    def check(lines, sizes, rules, sums):
        where = dict(zip("nm", sizes, strict=True)) | rules | sums
        if "b" not in lines:
            where.pop("b", None)
        inputs = inputs_of(f"n m\n{lines}", where)
        (worked if inputs else refused)[lines] += 1
        assert all(int(data.split()[0]) in SIZES[sizes[0]] for data in inputs)

    check()
    assert worked.total() >= 30 and len(worked) >= 8 and refused.total() >= 30


TERMS = ("1", "2", "n", "m", "index", "i", "n%2", "1<<m", "k[1]", "k[index]", "k[i]", "sum(k)")
TESTS = ("a % 3 = {}", "a != {}", "a > {} or a = 1", "gcd(a, {}) = 1", "a >= a[index-1] - {}")
ON_A = ("1..9", "-5..5", "0..30 distinct", "0.0..2.0", "[ab]{1..4}", "X|Y", "joined x 1..3")
ON_A += ("1..30 odd", "2..50 prime", "0..9 descending", "[()]{0..6} balanced", "0..{}", "{}..40")
TOTALS = ("sum a", "sum a per a", "sum a per i", "sum a*n", "sum k", "sum a in i", "count 1 in a")
TOTALS += ('count "a" in a', 'count "X" in a per n', "count m in a per i")
BLOCKS = ("n as i: a", "n as i: a[m]", "n as i: a[k[i]]", 'n as i:\n ""\n m: a', "* as i: a")
BLOCKS += ("n as i: 1 a | 2", "n as i: a\nm: a", "n as i:\n (k[i] > 1): a", "n as i: a[0..k[i]]")


def test_any_look_up_condition_or_total_is_refused_or_makes_valid_inputs():
    rng, worked, refused = Random(0), Counter(), 0
    for _ in range(70):
        block, term = rng.choice(BLOCKS), rng.choice(TERMS)
        rule = rng.choice(ON_A).replace("{}", rng.choice(TERMS))
        where = {"n m": rng.choice(("0..3", "1..4")), "k": rng.choice(("0..3", "1..5")), "a": rule}
        if rng.random() < 0.4:
            where["a"] += " and " + rng.choice(TESTS).format(rng.choice(TERMS))
        if rng.random() < 0.5:
            where[rng.choice(TOTALS)] = rng.choice((f"{term}..{term}", f"0..{term}", "1..9", term))
        if rng.random() < 0.2:
            where["a in i"] = rng.choice(("1..20", "even", "a != 2"))
        where |= {"lines": "0..4"} if "*" in block else {}
        inputs = inputs_of(f"n m\n{rng.choice(('k[n]', 'n: k'))}\n{block}", where, thorough=True)
        worked[block] += bool(inputs)
        refused += not inputs
    assert min(worked.values()) >= 1 and worked.total() >= 25 and refused >= 20


def with_typo(*texts):
    """One of the texts, with up to two characters at some place replaced by noise."""

    def edited(text, at, length, noise):
        at %= len(text) + 1
        return text[:at] + noise + text[at + length :]

    typo = joined(*PIECES, most=1)
    return st.builds(edited, st.sampled_from(texts), st.integers(0, 30), st.integers(0, 2), typo)


TEXT = NOISE | st.text()


@pytest.mark.parametrize(
    ("formats", "key", "rules"),
    [
        (TEXT | with_typo("n", "2: n # a", '"x" n | 1 n'), "n", st.just("1..3")),
        (
            st.just("n\na[n]"),
            "a",
            TEXT
            | with_typo(
                "1..min(n, 2) sorted",
                "[ab]{1..n}",
                "a|b",
                "1..9 odd and a > a[index-1]",
                "joined a|b 1..9",
            ),
        ),
        (st.just("n\nn: a b"), "a b", TEXT | with_typo("graph n directed", "-1..n+2")),
    ],
    ids=["format", "array", "pair"],
)
def test_any_text_is_refused_or_is_a_description(formats, key, rules):
    outcomes = Counter()

    @settings(max_examples=200)
    @given(formats, rules, st.just({}) | st.dictionaries(NOISE, TEXT, max_size=1))
    def check(format, rule, more):
        outcomes[bool(inputs_of(format, {"n": "1..3", key: rule} | more))] += 1

    check()
    assert outcomes[True] >= 10 and outcomes[False] >= 50
