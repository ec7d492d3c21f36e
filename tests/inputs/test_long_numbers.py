"""Numbers of more digits than Python converts by default."""

import sys
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.formats import companion
from judge.inputs import named_shapes, numerals, shapes
from judge.inputs.description import DescriptionError, Invalid
from judge.inputs.inference.guess import from_samples
from judge.inputs.notation import describe
from judge.inputs.validate import validate
from judge.judging.tolerance import is_close
from judge.model import Comparison
from judge.names import natural
from judge.search.shrink.shrinker import shrink

LONG = "9" * 5000


@pytest.fixture(autouse=True, scope="module")
def strictest_limit():
    """As a host program may set it. The judge must work under it, and leave it as it is."""
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    yield
    after = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(before)
    assert after == 640


@given(st.integers(-(10**30), 10**30), st.integers(0, 5000), st.integers(-9, 9))
def test_a_number_is_written_and_read_exactly(head, zeros, tail):
    number = head * 10**zeros + tail
    assert numerals.text(number) == str(Decimal(number))
    assert numerals.parse(numerals.text(number).encode()) == number


@pytest.mark.parametrize("rule", ["1..2^n", f"-{LONG}..{LONG}", "1e-5000..1"], ids=range(3))
def test_every_shape_of_long_numbers_is_made(rule):
    description = describe("n m", {"n": "1..20000", "m": rule})
    made = [shapes.largest(description, shape) for shape in named_shapes.applicable(description)]
    assert max(len(one.data) for one in made) > 5000 and not any(one.capped for one in made)


def test_a_power_is_exact_for_every_number_that_an_input_may_hold():
    description = describe("n m", {"n": "1..1e18", "m": "2^n..2^n"})
    validate(description, b"160000 " + numerals.text(2**160_000).encode())
    with pytest.raises(Invalid):
        validate(description, b"160001 " + numerals.text(2**150_000).encode())
    validate(describe("n m", {"n": "1..1e18", "m": "1..2^n-1"}), b"1000000000000000000 5")


@pytest.mark.parametrize(
    ("format", "where", "data", "words"),
    [
        ("m", {"m": "1..10^4999"}, LONG, "(5,000 digits), not in 1..1000"),
        ("a[1]", {"a": "1..9"}, "9" * 3_000_000, "3,000,000 characters"),
        ("n\na[n]", {"n": "1..10^5000", "a": "1..9"}, f"{LONG}\n1", "(5,000 digits)"),
        ("n\ns", {"n": "1..10^5000", "s": "[a]{n}"}, f"{LONG}\na", "(5,000 digits)"),
        ("n\n1: u v", {"n": "1..10^5000", "u v": "graph n simple"}, f"{LONG}\n{LONG} {LONG}", "a loop"),
        ("n k m", {"n k": "1..1e9", "m": "0..2^n/2^k"}, "9000002 9000000 4", "too large to work out"),
    ],
    ids=range(6),
)  # fmt: skip
def test_a_message_about_a_long_number_is_short(format, where, data, words):
    with pytest.raises(Invalid) as caught:
        validate(describe(format, where), data.encode())
    assert words in str(caught.value) and len(str(caught.value)) < 300


@pytest.mark.parametrize("end", ["n^n", "9^9^9", "(" * 20 + "n" + "^3)" * 20])
def test_arithmetic_that_would_never_end_is_refused(end):
    with pytest.raises(DescriptionError):
        describe("n m", {"n": "1..1e6", "m": f"1..{end}"})


def test_a_long_number_is_shrunk():
    description = describe("n\na[n]", {"n": "1..9", "a": "1..10^5000"})
    data, _ = shrink(description, f"2\n7 {LONG}\n".encode(), lambda d: LONG.encode() in d, 1e99)
    assert data == f"1\n{LONG}\n".encode()


def test_a_long_number_is_guessed_to_be_a_word():
    assert list(from_samples([LONG.encode()]).where.values()) == ["[1-9][0-9]{0..1e4}"]


@pytest.mark.parametrize(
    ("got", "expected", "close"),
    [
        (f"{LONG}.0", "1e5000", True),
        (f"8{LONG[1:]}.0", "1e5000", False),
        (LONG, f"{LONG[1:]}8", False),  # two integers get no tolerance
        ("9" * 3_000_000 + ".5", "1.5", False),
        ("0." + "3" * 3_000_000, "0.3333333", True),
        (f"1e{LONG}", "1.0", False),
    ],
    ids=range(6),
)
def test_a_tolerance_holds_beyond_the_range_of_a_float(got, expected, close):
    how = Comparison(absolute=1e-6, relative=1e-6, exact_integers=True)
    assert is_close(got.encode(), expected.encode(), how) is close


def test_names_with_long_numbers_are_ordered():
    assert sorted([f"a{LONG}", "a10", "a02"], key=natural) == ["a02", "a10", f"a{LONG}"]


def test_a_long_number_from_the_browser():
    sent = '{"name": "A", "tests": [], "%s": %s}'
    assert companion.parse((sent % ("id", LONG)).encode()).milliseconds == 2000
    with pytest.raises(ValueError, match="not a problem"):
        companion.parse((sent % ("timeLimit", LONG)).encode())


def test_a_python_solution_is_told_why_it_cannot_print_one(ws):
    report = ws.submit("print(10 ** 5000)")
    assert report["verdict"] == "RE"
    assert "sys.set_int_max_str_digits" in report["cases"][0]["fault"]["text"]


def test_explain_takes_an_input_that_is_one_long_number(ws):
    ws.spec("input: {format: n, where: {n: 1..10^5000}}")
    source = ws.solution("print(sum(range(len(input()) // 5000 * 10**7)))")
    found = ws.json("explain", source, "--budget", "1")
    assert found["worst_case"]["verdict"] == "AC" and 5000 < found["worst_case"]["size"] < 5003
