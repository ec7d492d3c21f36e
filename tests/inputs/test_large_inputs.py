"""Generation stays within its bounds, and says what it left out."""

import pytest

from judge.inputs import meter, named_shapes, shapes
from judge.inputs.notation import describe

ARRAY = "n;a[n]"
BOUND = 100_000


@pytest.fixture(autouse=True)
def small_bound(monkeypatch):
    monkeypatch.setattr(meter, "MOST_BYTES", BOUND)


def described(format, where):
    """With ; for a line break, and between rules."""
    return describe(format.replace(";", "\n"), dict(r.split(": ", 1) for r in where.split("; ")))


def largest(format, where, shape="random"):
    description = described(format, where)
    named = {one.name: one for one in named_shapes.applicable(description)}
    return shapes.largest(description, named[shape])


@pytest.mark.parametrize(
    ("format", "where"),
    [
        (ARRAY, "n: 1..1e6; a: 1..10^4000"),
        (ARRAY, "n: 1..1e6; a: -10^700..0 distinct"),
        (ARRAY, "n: 1..1e6; a: 1e-500..1"),
        (ARRAY, "n: 1..1e6; a: 1..3^index"),
        (ARRAY, f"n: 1..1e6; a: {'y' * 500}|{'n' * 500}"),
        ("s", "s: [а-я]{1..1e9}"),
        ("h w;h: s", "h: 1..100; w: 1..1e6; s: [.#]{w}"),
        (f'n;n: "{"x" * 500}" a', "n: 1..1e6; a: 1..9"),
        ("t;t:;  n;  n: x y", "t: 9..99; n: 1..1e4; x: 1..1e300; y: x..1e300; x y: distinct"),
    ],
    ids=range(9),
)
def test_an_input_of_too_many_bytes_is_cut_short(format, where):
    made = largest(format, where)
    assert BOUND / 20 < len(made.data) <= BOUND and "MiB" in made.cut


def test_a_shape_of_short_values_keeps_its_full_size():
    made = largest(ARRAY, "n: 1..10000; a: 1..10^4000", "lowest")
    assert (made.size, made.cut) == (10_000, "")


def test_a_long_power_counts_though_the_values_are_short():
    assert largest(ARRAY, "n: 1..5000; a: 1..min(3^index, 9)").capped


@pytest.mark.parametrize(
    ("format", "where"),
    [(ARRAY, "n: 1000; a: 1..10^4000"), ("s", "s: [a-z]{1e6}"), ('n;n: "x"', "n: 1..1e9")],
)
def test_an_input_that_cannot_be_cut_is_refused(format, where):
    with pytest.raises(shapes.TooLarge):
        largest(format, where)


def test_a_random_input_is_bounded_too():
    description = described(ARRAY, "n: 100; a: 10^3999..10^4000")
    with pytest.raises(shapes.TooLarge):
        shapes.sample(description, 1, 5)


def test_the_smallest_input_avoids_long_negative_numbers():
    assert len(shapes.smallest(described(ARRAY, "n: 100; a: -10^4000..10^4000"))) < 400


@pytest.mark.parametrize(("width", "capped"), [("1..1e6", True), ("1..3", False)])
def test_capped_says_whether_the_budget_held_a_size_back(monkeypatch, width, capped):
    monkeypatch.setattr(shapes, "MOST_VALUES", 1000)
    made = largest("h w;h: row[w]", f"h: 1..{260 if capped else 330}; w: {width}; row: 1..9")
    assert made.capped is capped


def test_a_number_stops_at_its_most_digits(monkeypatch):
    monkeypatch.setattr(meter, "MOST_BYTES", 10**7)
    made = largest("n m", "n: 1..1e18; m: 1..2^n", "highest")
    assert made.data.split()[1] == b"1" + b"0" * 100_000 and "100,000 digits" in made.cut


# Only the lowest values fit within the bound.
UNMAKEABLE = """reference: ../zero.py
input: {format: "a[1000]", where: {a: 1..10^100000}}
"""


def test_edges_name_the_shapes_that_were_not_made(ws):
    ws.write("zero.py", "print(0)")
    ws.spec(UNMAKEABLE)
    done = ws.run("case", "generate", "t", "--edges")
    assert "edge-highest: the input is too large to make" in done.stderr
    assert (ws.path / "cases/t/edge-smallest.in").read_text().split() == ["1"] * 1000


def test_explain_names_the_shapes_that_were_not_made(ws):
    ws.write("zero.py", "print(0)")
    ws.spec(UNMAKEABLE)
    found = ws.json("explain", ws.solution("print(0)"), "--budget", "3")
    assert any("highest" in note and "too large to make" in note for note in found["notes"])


def test_stress_gives_small_values_to_an_input_that_is_too_large(ws):
    ws.write("zero.py", "print(0)")
    ws.spec(UNMAKEABLE)
    done = ws.run("stress", ws.solution("print(0)"), "--runs", "12")
    assert done.returncode == 0 and "got small values" in done.stderr


def test_stress_stops_if_no_input_can_be_made(ws):
    ws.write("zero.py", "print(0)")
    ws.spec(UNMAKEABLE.replace("1..", "10^99999.."))
    assert "too large to make" in ws.refused("stress", ws.solution("print(0)"))


def test_mutate_says_that_it_made_no_inputs(ws):
    ws.write("zero.py", "print(0 * 2)")
    ws.spec('reference: ../zero.py\ninput: {format: "a[1000]", where: {a: 10^99999..10^100000}}')
    ws.case(given="1\n", answer="0\n")
    assert "too large to make" in ws.run("mutate", "t", "--budget", "30").stderr
