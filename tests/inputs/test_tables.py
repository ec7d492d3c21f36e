"""Reading and writing by columns saves time, and changes nothing else."""

from collections import Counter
from random import Random

import pytest
from descriptions import KINDS, described

from judge.inputs import generate, integer_lines, named_shapes, shapes, tables
from judge.inputs.description import DescriptionError, Invalid
from judge.inputs.table_writer import TableWriter
from judge.inputs.tally import Tally
from judge.inputs.validate import validate

RULES = (
    *("0..9", "-99..99", "1..n", "1..1e30", "0.00..9.99", "1..99 distinct", "-5..50 sorted"),
    *("1..9 except 5", "1..n except index", "1..index", "index..2*n", "permutation n"),
    *("[ab]{1..3}", "[a-cé]{0..2}", "[1-9][0-9]{0..2}", "[a-z]{1..4} distinct", "[ab]{index}"),
    *("YES|NO", "-0.5..0.5 except 0", "1..9 except n/(n-3)"),
    *("0..99 even", "1..99 prime distinct", "-9..99 descending", "1..n%4+1", "joined x|y 1..12"),
    *("[()]{1..6} balanced", "[ab]{1..5} odd"),
)
RULES_AFTER_A = (
    *("a..a+9", "-9..a", "0..9 except a", "a..99 except a except a+1", "0..9/a", "a..a*a+n"),
    *("[ab]{1..a+1}", "a..999 distinct", "a..999 sorted", "0.0..a", "1..2^min(a,9)", "a-index..a"),
    *("0..9 and b != a", "0..99 and b % 3 = index % 3", "0..9 and b != b[index-1]"),
    *("0..9 and (b > a or b = 0)", "a[index]..999", "0..a[1]", "0..9 and b >= a[index]"),
)
FORMATS = (
    *("n;n: a b", "n;n: a b;c", 'n;n: a "to" b', "n;*: a b", "n;a[n];b[n]", "n;2:;  n: a b"),
    *("n;n: 1 a | 2 a b", 'n;n: "add" a b | "pop"', "n;n: a | a b", "n;n: 1 a b | 1 a"),
    *("n;a[n];n: b", "n;n: a;b[n]", "n;n as i: a b", 'n;a[n];2: "";n: b'),
    *("n;n: a[2];b", "n;a;n: b[n]", "n;a;n: b[index]"),
)
ODD_TOKENS = (
    *(b"", b"0", b"-0", b"00", b"07", b"-07", b"+1", b"-", b"1-", b"1_0", b"1.0", b"1e1", b"1 1"),
    *(b"-1", b"5", b"10", b"100", b"9" * 700, b"a", b"abab", b"YES", b"pop", b"to", b"\xff"),
    *("é".encode(), "٣".encode(), b"\xef\xbb\xbfa", b"a\xc3", b"1\r", b"\x1c1", b"\n", b"a\0"),
)


def descriptions(count):
    """Yields descriptions that allow some input, with a few such inputs."""
    rng = Random(0)
    drawn = []
    for _ in range(count):
        format = rng.choice(FORMATS)
        where = f"n: 2..9; a: {rng.choice(RULES)}; b: {rng.choice(RULES + RULES_AFTER_A * 2)}"
        where += rng.choice(("", "", "", "", "", "; sum b: 9..30", "; count 1 in b: 0..1"))
        drawn.append((format, where + "; c: 1..9" * format.endswith(";c")))
    for format, where in (*KINDS.values(), *drawn):
        try:
            description = described(format, where)
            inputs = [shapes.sample(description, seed, 4) for seed in range(2)]
        except DescriptionError:
            continue
        yield f"{format} where {where}", description, inputs


@pytest.fixture(autouse=True)
def give_up_early(monkeypatch):
    monkeypatch.setattr(shapes, "_MOST_TRIES", 4)


def damaged(rng, data):
    rows = [row.split() for row in data.splitlines()]
    for _ in range(rng.choice((1, 1, 2))):
        row = rng.choice(rows[1:] or rows) or [b""]
        place = rng.randrange(len(row))
        nudged = b"%d" % (int(row[place]) + rng.choice((-1, 1))) if row[place].isdigit() else b"b"
        row[place] = rng.choice((rng.choice(ODD_TOKENS), rng.choice(data.split()), nudged))
    if rng.random() < 0.1:
        del rows[rng.randrange(len(rows))]
    return b"\n".join(map(b" ".join, rows))


def outcome(description, data):
    """The message, or else how the input was read and what `verify` would learn of its bounds."""
    tally = Tally(description)
    try:
        reading = validate(description, data)
    except Invalid as error:
        return str(error)
    tallied = validate(description, data, tally)
    reading, again = (one._replace(round_starts=[*one.round_starts]) for one in (reading, tallied))
    assert again == reading
    gaps = {end: near.gap for end, near in tally.nearest.items()}
    return reading, tally.extremes, gaps, tally.words, tally.alternatives


def test_columns_accept_and_refuse_what_single_values_do_in_the_same_words(monkeypatch):
    rng, seen, column = Random(0), Counter(), tables.column

    def counted(*args):
        seen["by columns"] += (found := column(*args)) is not None
        return found

    for text, description, inputs in descriptions(140):
        inputs += [damaged(rng, data) for data in inputs * 8]
        with monkeypatch.context() as patch:
            patch.setattr(tables, "column", counted)
            for least in ("MANY", "_FOR_A_NEW_PATTERN", "_PIECE"):
                patch.setattr(integer_lines, least, 1)
            fast = [outcome(description, data) for data in inputs]
            patch.setattr(tables, "column", lambda *_: None)
            patch.setattr(tables, "read", lambda *_: None)
            for least in ("MANY", "_FOR_A_NEW_PATTERN"):
                patch.setattr(integer_lines, least, 10**9)
            for data, found in zip(inputs, fast, strict=True):
                assert found == outcome(description, data), (text, data)
                seen["refused" if isinstance(found, str) else "accepted"] += 1
    assert min(seen["by columns"], seen["refused"], seen["accepted"]) > 200, seen


def test_columns_can_write_whatever_single_values_can(monkeypatch):
    """`largest` validates what it wrote, and raises NotMade if that was never valid."""
    tables_written, lines = [], TableWriter.lines
    monkeypatch.setattr(TableWriter, "lines", lambda *all: tables_written.append(1) or lines(*all))
    for text, description, _ in descriptions(100):
        for shape in () if "*:" in text else (named_shapes.RANDOM, named_shapes.LOWEST):
            monkeypatch.setattr(generate, "LEAST_ROWS", 1)
            try:
                shapes.largest(description, shape)
            except shapes.NotMade:
                monkeypatch.setattr(generate, "LEAST_ROWS", 1000)
                with pytest.raises(shapes.NotMade):
                    shapes.largest(description, shape)
    assert len(tables_written) > 30


def test_queries_with_a_distinct_value_are_read_by_columns():
    description = described("q;q: 1 e | 2 e x", "q: 1..9; e: 1..9 distinct; x: 1..9")
    (line,) = (repeat := description.items[1]).body
    assert tables.is_table(repeat, description.domains)
    found = tables.read(line, [b"1 4", b"2 5 9", b"1 6"], description.domains, {})
    assert found == ({"e": [4, 6, 5], "x": [9]}, [0, 1, 0])
    with pytest.raises(Invalid, match="line 4: e holds 5 twice"):
        validate(description, b"3\n1 4\n2 5 9\n1 5\n")
