"""The strict check of white space."""

import pytest
from descriptions import ARRAY, KINDS, described

from judge.inputs import shapes
from judge.inputs.description import Invalid
from judge.inputs.strict import check_strictly
from judge.inputs.validate import validate

NUMBERS = ARRAY, "n: 0..9; a: -9..9"
DECIMALS = ARRAY, "n: 0..9; a: -9.0..9.0"
ROWS = "n m;n: a[m]", "n m: 0..9; a: 0..9"


def fault(kind, data):
    description = described(*kind)
    try:
        check_strictly(description, data, validate(description, data))
    except Invalid as invalid:
        return str(invalid)
    return ""


@pytest.mark.parametrize(
    ("kind", "data", "expected"),
    [
        (NUMBERS, b"2\n1  2\n", "line 2: it has two spaces"),
        (NUMBERS, b"2 \n1  2", "line 1: it ends with a space"),
        (NUMBERS, b" 2\n1 2\n", "line 1: it starts with a space"),
        (NUMBERS, b"2\n 1 2\n", "line 2: it starts with a space"),
        (NUMBERS, b"2\n1\t2\n", "line 2: it has a tab"),
        (NUMBERS, b"2\n1 2\r\n", "line 2: it has a carriage return"),
        (NUMBERS, b"2\n1 2", "line 2: it has no line feed"),
        (NUMBERS, b"2\n1 2\n\n", "line 3: it is an empty line"),
        (NUMBERS, b"0\n", "line 2: it is missing"),
        (NUMBERS, b"2\n1 02\n", "line 2: value 2 of a is 02, not a plain"),
        (NUMBERS, b"2\n1 +2\n", "line 2: value 2 of a is +2, not a plain"),
        (NUMBERS, b"2\n1 -0\n", "line 2: value 2 of a is -0, not a plain"),
        (DECIMALS, b"2\n-0.0 1\n", "line 2: it has -0.0, a zero with a sign"),
        (ROWS, b"6 0\n" + b"\n" * 5, "line 7: it is missing"),
        (ROWS, b"6 0\n" + b"\n" * 7, "line 8: it is an empty line"),
    ],
)
def test_the_first_fault_is_named_with_its_line(kind, data, expected):
    assert fault(kind, data).startswith(expected)


def test_words_and_empty_arrays_are_no_faults():
    assert fault(NUMBERS, b"0\n\n") == fault(ROWS, b"6 0\n" + b"\n" * 6) == ""
    assert fault(DECIMALS, b"2\n-0.5 0.0\n") == ""
    assert fault(("s t x", "s t: [-01]{1..3}; x: 0.0..1.0"), b"001 -0 0.5\n") == ""


EMPTY_PARTS = {
    "empty array within a line": ("n a[n] m b[m]", "n m: 0..2; a b: 0..9"),
    "empty word": ("n;n: k s", "n: 0..3; k: 0..1; s: [ab]{k}"),
    "empty rows": ROWS,
}


@pytest.mark.parametrize("kind", (KINDS | EMPTY_PARTS).values(), ids=list(KINDS | EMPTY_PARTS))
def test_generated_inputs_are_strict(kind):
    description = described(*kind)
    made = [shapes.sample(description, seed, 4, True) for seed in range(6)]
    assert {fault(kind, data) for data in (shapes.smallest(description), *made)} == {""}
