import random

import pytest
import yaml
from generators import KINDS
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.inputs.description import Invalid
from judge.inputs.inference.guess import from_generated, from_samples
from judge.inputs.notation import describe
from judge.inputs.validate import validate


def draft(*samples):
    return from_samples(sample.replace("/", "\n").encode() for sample in samples)


def pasted(guess):
    """The description that its YAML gives."""
    spec = yaml.load(guess.yaml(), yaml.BaseLoader)["input"]
    return describe(spec["format"], spec["where"])


@pytest.mark.parametrize(
    ("samples", "format"),
    [
        (["17"], "n"),
        (["3 4"], "a b"),
        (["3/5 1 9"], "n/a[n]"),
        (["2/7 9"], "n/a[n]"),
        (["3 10/5 1 9/2 2 8"], "n k/a[n]/b[n]"),
        (["3/10 20/5 7/30 1"], "n/n: x y"),
        (["2/3/10 20 5/1/7"], "t/t:/  n/  a[n]"),
        (["2/2 1/1 2/4 3/1 2/3 2/2 4"], "t/t:/  n m/  m: u v"),
        (["5/1 2/3 1/3 4/5 3"], "n/n-1: u v"),
        (["4 5/1 2 70/2 3 8/4 1 15/3 4 2/1 3 9"], "n m/m: u v w"),
        (["2 5/..#../#...."], "n m/n: s"),
        (["2 4/0110/1011"], "n m/n: s"),
        (["2 5/1 2 3 4 5/9 8 7 6 5"], "n m/n: a[m]"),
        (["5 4/9 8 7 60 5/2 3/1 2 50/2 5/1 4 7"], "n q/a[n]/q: 1 i x | 2 i"),
        (["5/push 4/pop/push 17/push 3/pop"], 'q/q: "pop" | "push" x'),
        (["3/2 10 20/1 30/4 7 8 9 50"], "n/n: k a[k]"),
        (["10 20/30 41/15 6/7 80", "40 50/16 70"], "*: x y"),
        (["4/10 20 5 9/3/15 6 70/2/44 8/0"], "*:/  n/  a[n]/0"),
        (["2/0.5 -1.25/3 4.0"], "n/n: x y"),
        (["3/4 5 6", "0/"], "n/a[n]"),
        (["2//2/15 6//3/7 80 9"], 't/t:/  ""/  n/  a[n]'),
        (["3\r/5  1 9 \r/\r/"], "n/a[n]"),
    ],
)
def test_the_format_of_samples(samples, format):
    guess = draft(*samples)
    assert guess.format == format.replace("/", "\n") + "\n"
    for sample in samples:
        validate(pasted(guess), sample.replace("/", "\n").encode())


@pytest.mark.parametrize(
    ("sample", "name", "rule"),
    [
        ("3/5 1 9", "a", "1..100"),
        ("3/1 5 9", "a", "1..100"),
        ("3/3 1 2", "a", "1..100"),
        ("6/1 2 3 4 5 6", "a", "1..100"),
        ("2/-5 20000", "a", "-1e5..1e5"),
        ("6/4 1 6 2 5 3", "p", "permutation n"),
        ("6/4 1 0 2 5 3", "p", "permutation 0..n-1"),
        ("9/2 3 10 10 15 40 41 77 90", "a", "1..100 sorted"),
        ("5/0 2/3 0/3 4/1 3", "u v", "tree 0..n-1"),
        ("4 5/1 2/2 3/4 1/3 4/1 3", "u v", "graph n"),
        ("5 4/9 8 7 60 5/1 5/2 2/3 4/2 5", "r", "l..n"),
        ("5 2/9 8 7 60 5/1 3/2 4", "l", "1..n"),
        ("5 2/9 8 7 60 5/1 3/2 4", "r", "l..n"),
        ("5 2/9 8 7 60 5/3 1/2 4", "r", None),
        ("5 3/9 8 7 60 5", "k", "1..n"),
        ("5 6/9 8 7 60 5", "k", "1..100"),
        pytest.param("1200/" + "0 2 1 " * 400, "a", "0..2", id="many-values"),
        ("5/hello", "s", "[a-z]{n}"),
        ("4/]-\\^", "s", r"[\-\\\]^]{n}"),
        ("7/0.25", "b", "0.00..1.00"),
    ],
)
def test_a_draft_claims_only_what_is_unlikely_to_be_chance(sample, name, rule):
    assert draft(sample).where.get(name) == rule


@pytest.mark.parametrize(
    ("kind", "name", "rule"),
    [
        ("permutation", "p", "permutation n"),
        ("distinct", "a", "distinct"),
        ("sorted", "a", "sorted"),
        ("tree", "u v", "tree n"),
        ("tree from 0", "u v", "tree 0..n-1"),
        ("parents", "a", "index"),
        ("connected graph", "u v", "graph n connected simple"),
        ("dag", "u v", "graph n simple acyclic directed"),
        ("tests of permutations", "p", "permutation n"),
        ("grid", "s", "[#.]{m}"),
        ("queries", "r", "l..min(n"),
    ],
)
def test_what_generated_inputs_share(kind, name, rule):
    generate = KINDS[kind][0]
    guess = from_generated(generate(random.Random(s), 8 + s % 23).encode() for s in range(40))
    assert rule in guess.where[name]


@pytest.mark.parametrize(("rows", "length"), [(10, "1..100"), (30, "1..len(s)")])
def test_a_word_is_bounded_by_another_on_as_much_evidence_as_a_number(rows, length):
    lines = [
        f"{'abcdefghijkl'[i % 7 :][: 2 + i % 5]} {'mnopqrstuvwxyz'[i % 7 :][: 2 + i % 5 - i % 2]}"
        for i in range(rows)
    ]
    assert draft("/".join([str(rows), *lines])).where["w"] == f"[a-z]{{{length}}}"


@pytest.mark.parametrize("names", [2, 5, 6])
def test_two_columns_of_words_whose_first_words_recur(names):
    firsts = ["ann", "bob", "cy", "dee", "eve", "flo"][:names]
    lines = [f"{firsts[i % names]} {'mnopqrstuvwxyz'[i % 7 :][: 5 + i % 3]}" for i in range(14)]
    assert draft("/".join(["14", *lines])).format == "n\nn: s w\n"


def test_one_input_that_lacks_a_property_is_enough_to_drop_it():
    inputs = [KINDS["permutation"][0](random.Random(seed), 9).encode() for seed in range(40)]
    assert from_generated([*inputs, b"3\n2 2 1\n"]).where["a"] == "1..min(n, 9)"


@pytest.mark.parametrize(
    "data",
    [b"", b"\n\n", b"\xff\x00\x1b[0m", b"one two/three/4 five 6 seven/" * 9, b"1 " * 2_000_000],
    ids=["empty", "blank", "binary", "prose", "huge"],
)
def test_what_the_notation_cannot_say_gives_nothing(data):
    assert from_samples([data.replace(b"/", b"\n"), b"a b c\n" * len(data[:2].strip())]) is None


TOKENS = ["0", "1", "2", "3", "4", "-1", "07", "1.5", "9" * 30, "ab", "#", '"', "|", "é", "no", ":"]
LINES = st.lists(st.lists(st.sampled_from(TOKENS), max_size=4).map(" ".join), max_size=6)


@pytest.mark.parametrize("guess_from", [from_samples, from_generated])
def test_a_guess_accepts_all_that_it_was_given(guess_from):
    formats = []

    @settings(max_examples=150)
    @given(st.lists(LINES.map("\n".join).map(str.encode), min_size=1, max_size=3))
    def check(inputs):
        if not (guess := guess_from(inputs)):
            return
        formats.append(guess.format)
        description = pasted(guess)
        for data in inputs:
            validate(description, data)
            with pytest.raises(Invalid):
                validate(description, data + b"\n\0")

    check()
    assert len(set(formats)) >= 10  # Giving up on every input would pass the rest.
