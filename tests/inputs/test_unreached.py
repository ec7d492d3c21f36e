"""The bounds that no case reaches."""

from fractions import Fraction

import pytest

from judge.inputs.description import Rule
from judge.inputs.notation import describe
from judge.inputs.tally import Tally
from judge.inputs.unreached import unreached
from judge.inputs.validate import validate


def rules(text, group=""):
    return [Rule(*one.split(": "), 1, group) for one in text.split("; ")]


def missed(format, where, cases, **groups):
    """Lines are parted by `/`. A case is its text, or its group and its text."""
    format = format.replace("/", "\n")
    described = {"": describe(format, rules(where))}
    described |= {g: describe(format, rules(where), 1, rules(own, g)) for g, own in groups.items()}
    tallies = []
    for group, text in (("", case) if isinstance(case, str) else case for case in cases):
        tallies.append((group, Tally(described[group])))
        validate(described[group], text.replace("/", "\n").encode(), tallies[-1][1])
    found = unreached(described, tallies)
    return [(*filter(None, [one.group]), one.name, one.end, one.bound, one.seen) for one in found]


# fmt: off
@pytest.mark.parametrize(("format", "where", "cases", "expected"), [
    ("a", "a: 1..9", [], []),
    ("a", "a: 1..9", ["3", "5"], [("a", "low", 1, 3), ("a", "high", 9, 5)]),
    ("n/a[n]", "n: 0..2; a: -5..5", ["0", "2/-5 4"], [("a", "high", 5, 4)]),
    ("n/a[n]", "n: 0..2; a: 1..5", ["0"], [("n", "high", 2, 0)]),
    ("n/n: x y", "n: 2; x y: 1..5", ["2/1 2/5 5"], [("y", "low", 1, 2)]),
    ("x", "x: 0.00..1.00", ["0", "0.75"], [("x", "high", 1, Fraction(3, 4))]),
    # Lengths
    ("s", "s: [a-z]{1..5}", ["z", "abc"], [("s", "high", 5, 3)]),
    ("w[1..3]", "w: [a-z]{1..2}", ["a", "a bc"], [("len(w)", "high", 3, 2)]),
    ("n/s", "n: 1..3; s: [ab]{n}", ["1/a", "2/ab"], [("n", "high", 3, 2)]),
    ("*: a", "a: 1; lines: 1..3", ["1", "1/1"], [("lines", "high", 3, 2)]),
    ("s t", "s t: [a]{0..1}", ["a a"], [("t", "low", 0, 1)]),
    ("*: a", "a: 1", ["1"], []),
    # Ends that move. A range of one value does not count.
    ("n k", "n: 1..9; k: 1..n", ["1 1", "9 2", "4 4"], []),
    ("n k", "n: 1..9; k: 1..n", ["1 1", "9 7"], [("k", "high", 9, 7)]),
    ("n/2: l r", "n: 9; l: 1..n; r: l..n", ["9/1 3/9 9"], [("r", "low", 1, 3), ("r", "high", 9, 3)]),
    ("n/p[n]", "n: 3; p: 1..index", ["3/1 1 1"], [("p", "high", 2, 1)]),
    ("n/p[n]", "n: 3; p: 1..index", ["3/1 1 3"], []),
    ("n k", "n: 2..9; k: 1..min(n, 5)", ["2 2", "9 1"], [("k", "high", 5, 2)]),
    # What the other rules allow
    ("n m", "n m: 1..2e5; sum n+m: 2e5", ["199999 1", "1 199999"], []),
    ("n m", "n m: 1..2e5; sum n+m: 2e5", ["199999 1", "1 5"], [("m", "high", 199999, 5)]),
    ("n/a[n]", "n: 1..99; a: 1..3 distinct", ["1/1", "2/1 3"], [("n", "high", 3, 2)]),
    ("n l r", "n: 2..1e5; l: 1..n; r: l+1..n", ["2 1 2", "100000 1 2", "9 7 9"], []),
    ("a", "a: 0..9 except 0 except 9", ["1", "7"], [("a", "high", 8, 7)]),
    ("n/a[n]", "n: 0..1; a: 1..99; sum a: 7", ["0", "1/1", "1/7"], []),
    ("n m/m: u v", "n m: 1..2e5; sum n+m: 2e5; u v: graph n simple", ["2 1/1 2", "199999 1/1 2"],
     [("m", "high", 199368, 1)]),
    ("n/p[n-1]", "n: 3; p: parents n", ["3/1 1"], []),
    # Sums
    ("t/t: n", "t: 1..2; n: 1..9; sum n: 12", ["1/9", "2/1/2"], [("sum n", "high", 12, 9)]),
    ("t/t: n", "t: 1..2; n: 1..9; sum n: 99", ["1/9", "2/1/2"], []),
    ("n", "n: 1..99; sum n*n: 1000", ["1", "31"], []),
    ("2:/  n/  2: k", "n: 5; k: 1..3; sum k: n", ["5/1/3/5/1/1"], [("sum k", "high", 5, 4)]),
    ("2:/  n/  2: k", "n: 7; k: 1..3; sum k: n", ["7/1/3/7/1/1"], []),
    # Alternatives. What was read of one that did not fit does not count.
    ("2: 1 x | 2 y", "x y: 1..2", ["1 1/1 2"], [("2 y", "unused", None, None)]),
    ("2: x 0 | y", "x: 1..9; y: 9", ["1 0/9"], [("x", "high", 9, 1)]),
    ("n/1 | 2 x", "n: 1; x: 2..n", ["1/1"], []),
    ("s", "s: YES|NO", ["NO"], [("s = YES", "unused", None, None)]),
])
def test_unreached(format, where, cases, expected):
    assert missed(format, where, cases) == expected
# fmt: on


def test_a_group_is_to_reach_its_own_bounds_and_the_largest_sizes():
    cases = ["1/1", "3/9 9 1", ("small", "1/5"), ("ordered", "2/4 5")]
    groups = {"small": "n: 1..2; a: 1..6", "ordered": "a: sorted", "empty": "n: 1"}
    assert missed("n/a[n]", "n: 1..3; a: 1..9", cases, **groups) == [
        ("small", "n", "high", 2, 1),
        ("small", "a", "high", 6, 5),
        ("ordered", "n", "high", 3, 2),
    ]


def test_what_the_whole_problem_lacks_is_not_repeated_for_a_group():
    found = missed("n/a[n]", "n: 1..3; a: 1", [("g", "1/1")], g="a: sorted")
    assert found == [("n", "high", 3, 1)]


def test_a_groups_narrower_end_is_not_the_problems():
    assert missed("n k", "n: 9; k: 1..n", [("g", "9 1"), ("g", "9 4")], g="k: 1..n-5") == [
        ("k", "high", 9, 4)
    ]
    assert missed("n k", "n: 9; k: 1..n", ["9 9", ("g", "9 1")], g="k: 1..n-5") == [
        ("g", "k", "high", 4, 1)
    ]


def test_verify_lists_them_and_still_succeeds(ws):
    ws.spec("input: {format: a b, where: {a: 2..9, b: 3..a*1000}}")
    ws.case("1", "2 3\n", "5\n")
    done = ws.run("verify", "t")
    assert done.returncode == 0
    assert (
        "  No case has\n"
        "    a = 9       the highest is 2\n"
        "    b = a*1000  the nearest is 3, where it may be 2,000\n"
    ) in done.stdout


def test_an_invalid_case_reaches_nothing(ws):
    ws.spec("input: {format: a b, where: {a: 0.5..9.5, b: 3..10^5000}}")
    ws.case("1", "0.5 3\n", "5\n"), ws.case("2", "9.5 0\n", "9\n")
    same = {"problem": "t", "group": None, "end": "high"}
    assert ws.json("verify", "t")["unreached"] == [
        same | {"name": "a", "bound": 9.5, "seen": 0.5},
        same | {"name": "b", "bound": "1" + "0" * 5000, "seen": 3},
    ]
