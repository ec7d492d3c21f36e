"""Numbers, times and sizes as people type them, and values that are far too large."""

from datetime import timedelta

import pytest

from judge.errors import UsageError
from judge.files import figures
from judge.formats import load, sets, units
from judge.names import natural

HUGE = "9" * 5000


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("2s", 2),
        ("+2.s", 2),
        (".5 sec", 0.5),
        ("1,5s", 1.5),
        ("1100ms", 1.1),
        ("1e3 MS", 1),
        ("5m", 300),
        ("1m30s", 90),
        ("1 minute and 30 seconds", 90),
        ("1 hour, 30 mins", 5400),
        ("1.5h", 5400),
        ("0:01:30", 90),
        ("1d", 86400),
    ],
)
def test_a_duration_means_the_same_everywhere(text, seconds):
    assert units.seconds(text) == units.budget(text) == units.span(text).total_seconds() == seconds


def test_a_bare_number_has_the_unit_of_its_place():
    assert (units.seconds("2"), units.budget("900"), units.minutes("20")) == (2, 900, 20)
    assert [units.minutes(text) for text in ("0", "20 mins", "1h", "0:20")] == [0, 20, 60, 20]
    assert (units.span("0"), units.span("5:00")) == (timedelta(), timedelta(hours=5))
    assert units.span("1w 2d") == timedelta(days=9)


@pytest.mark.parametrize(
    ("parse", "text", "words"),
    [
        (units.seconds, "2000", "did you mean 2000ms"),
        (units.seconds, "500m", "would be minutes; did you mean 500ms"),
        (units.seconds, "0:02", "hours or minutes"),
        (units.budget, "1,500ms", "write 1500 or 1.500"),
        (units.seconds, "2 3", "not a length of time"),
        (units.budget, "1h30", "not a length of time"),
        (units.budget, "-5m", "not a length of time"),
        (units.budget, "2d", "out of range"),
        (units.span, "90", "not a length of time"),
        (units.span, "2 months", "not a length of time"),
        (units.span, "9999999:00", "over ten years"),
        (units.minutes, "90s", "whole number of minutes"),
        (figures.number, "1,000", "write 1000 or 1.000"),
        (figures.number, "nan", "not a number"),
        (figures.number, "1,2,3", "not a number"),
        (figures.integer, "1.000", "not a whole number"),
        (figures.integer, "1e99", "too large"),
        (figures.integer, "1,500k", "write 1500k or 1.500k"),
        (units.minutes, "20:00", "hours or minutes"),
        (figures.integer, "1,5", "not a whole number"),
        (figures.integer, "1.25e1", "not a whole number"),
    ],
)
def test_what_would_be_a_guess_is_refused(parse, text, words):
    with pytest.raises(ValueError, match=words):
        parse(text)


def test_numbers():
    whole = ("200000", "200,000", "200_000", "200 000", "2e5", "2*10^5", "2 * 10**5", "200k")
    assert {figures.integer(text) for text in whole} == {200_000}
    assert figures.integer("1.5e18") + figures.integer("-1") == 1_499_999_999_999_999_999
    decimal = {"7.5": 7.5, "7,5": 7.5, "0,001": 0.001, "10^-6": 1e-6, "1,000.5": 1000.5}
    assert {text: figures.number(text) for text in decimal} == decimal
    assert units.size("1,5 GB") == units.size("1536Mi") == 3 << 29


def test_names_sort_by_numbers_of_any_length():
    names = ["1", "02", "2", "10", HUGE, "a", "a0", "a2b", "a10"]
    assert sorted(["a10", HUGE, "2", "a", "10", "a2b", "02", "a0", "1"], key=natural) == names


@pytest.mark.parametrize(
    "line",
    [
        *(f"{key}: @" for key in ("time_limit", "memory_limit", "output_limit", "points")),
        "time_limit: @:00:00",
        "checker: {tolerance: @}",
        "time_factors: {python: @}",
        "groups: {a: {points: @}}",
        "submissions: {a.py: {score: @}}",
    ],
)
def test_a_huge_number_in_a_spec_is_refused_with_its_line(ws, line):
    ws.spec("title: T\n" + line.replace("@", HUGE))
    with pytest.raises(UsageError, match=r"t\.yaml:2: .{,80} is too large$"):
        load.load(ws.path / "problems/t.yaml")


@pytest.mark.parametrize(
    "lines",
    [
        *("duration: @h", "duration: @:00", "freeze: @m", "penalty: @", "start: @"),
        *("duration: 8000000d", "start: 9999-12-01 00:00 UTC\nduration: 40d"),
    ],
)
def test_a_huge_value_in_a_set_is_refused_with_its_line(ws, lines):
    path = ws.write("sets/cup.yaml", "problems: [t]\n" + lines.replace("@", HUGE))
    with pytest.raises(UsageError, match=r"cup\.yaml:2: .{,120}$"):
        sets.read(path)


@pytest.mark.parametrize(
    "call", ["explain --budget", "explain --size", "history --show", "listen --port"]
)
def test_a_huge_number_in_a_flag_is_refused(ws, call):
    said = ws.refused(*call.split(), HUGE)
    assert f"{call.split()[1]}: '{HUGE[:40]}…' is too large" in said


def test_more_jobs_than_any_machine_has_are_refused(ws):
    assert "-j/--jobs: '1e30' is too large" in ws.refused("verify", "-j", "1e30")


@pytest.mark.parametrize("maximum", ["7.5", "7,5"])
def test_marks_out_of_a_fraction(ws, maximum):
    ws.spec("points: 4")
    ws.case("1"), ws.case("2", "1 1\n", "2\n")
    ws.files({"class/ann.py": "print(5)", "sheet.csv": "Name,Grade\nann,\n"})
    flags = "--roster", "sheet.csv", "--marks", "back.csv", "--out-of", maximum
    ws.run("grade", "t", "class", *flags)
    assert (ws.path / "back.csv").read_text().split() == ["Name,Grade", "ann,3.75"]
