import contextlib
import math
import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.judging import casefiles, difference
from judge.model import Comparison
from judge.sandbox.blob import CHUNK, Blob

TOLERANT = Comparison(absolute=1e-6, relative=1e-6)


def ruling(output, answer, how=None):
    return difference.compare(Blob.of(output), Blob.of(answer), how or Comparison())


@contextlib.contextmanager
def chunks_of(size):
    with contextlib.ExitStack() as stack:
        for module in ("sandbox.blob", "judging.compare"):
            stack.enter_context(mock.patch(f"judge.{module}.CHUNK", size))
        yield


def naive(output, answer, how):
    def close(got, expected):
        if how.absolute is None or all(re.fullmatch(rb"[+-]?\d+", t) for t in (got, expected)):
            return False
        try:
            a, b = float(got), float(expected)
        except ValueError:
            return False
        return math.isfinite(a - b) and b"_" not in got + expected and abs(a - b) <= how.absolute

    if how.ignore_case:
        output, answer = output.lower(), answer.lower()
    if how.mode == "exact":
        return output == answer
    if how.mode == "lines":
        ours, theirs = (
            [x.split() for x in text.rstrip().split(b"\n")] for text in (output, answer)
        )
        return ours == theirs
    ours, theirs = output.split(), answer.split()
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(a == b or close(a, b) for a, b in pairs)


SPACES = st.sampled_from([b" ", b"\n", b"\r\n", b"\t ", b" \n\n"])
WORDS = st.sampled_from(b"a A 1 2 1.0 1.1 2. -1 1e0 nan inf 1e999 1_0 10. \xff".split())


@st.composite
def near_twins(draw, words):
    def text(tokens):
        return b"".join(token + draw(SPACES) for token in tokens)[
            : draw(st.sampled_from([None, -1]))
        ]

    tokens = draw(st.lists(words, max_size=12))
    changed = [draw(words) if draw(st.integers(0, 7)) == 7 else token for token in tokens]
    shared = text(draw(st.lists(words, max_size=6))) + b" "
    return shared + text(changed + draw(st.lists(words, max_size=1))), shared + text(tokens)


@settings(max_examples=400)
@given(
    near_twins(WORDS | st.sampled_from([b"x" * 8, b"x" * 9, b"x" * 16, b"x" * 8 + b"X" * 9])),
    st.sampled_from(["tokens", "lines", "exact"]),
    st.booleans(),
)
@chunks_of(8)
def test_agrees_with_a_naive_comparer_across_chunk_borders(texts, mode, ignore_case):
    how = Comparison(mode, ignore_case=ignore_case)
    assert (ruling(*texts, how).verdict == "AC") == naive(*texts, how)


@settings(max_examples=400)
@given(near_twins(WORDS))
@chunks_of(8)
def test_tolerance_agrees_with_a_naive_comparer(texts):
    how = Comparison(absolute=0.25)
    assert (ruling(*texts, how).verdict == "AC") == naive(*texts, how)


@given(st.lists(st.sampled_from([b"\r", b"\n", b"a"])).map(b"".join), st.booleans())
@chunks_of(4)
def test_windows_text_is_cleaned_across_chunk_borders(text, mark):
    cleaned = b"".join(casefiles.cleaned(Blob.of(b"\xef\xbb\xbf" * mark + text), "x"))
    assert cleaned == text.replace(b"\r\n" if b"\n" in text else b"\r", b"\n")


@pytest.mark.parametrize("lines", [0, 1, CHUNK // 2, CHUNK])
@pytest.mark.parametrize(("start", "end"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\n"), (b"", b"\r\n")])
def test_an_input_of_any_size_is_read_whole(tmp_path, lines, start, end):
    (path := tmp_path / "1.in").write_bytes(saved := start + b"1\n" * lines + b"2" + end)
    for windows_text, expected in ((False, saved), (True, b"1\n" * lines + b"2\n")):
        given = casefiles.read_input(path, windows_text)
        assert (given.content(), given.size) == (expected, len(expected))


@pytest.mark.parametrize(
    ("output", "answer", "how", "verdict"),
    [
        (b"3.333334e-1", b"0.333333333", TOLERANT, "AC"),
        (b"1000000.5", b"1000000", TOLERANT, "AC"),
        (b"0.33334", b"0.333333333", TOLERANT, "WA"),
        (b"1000000008 0.5", b"1000000007 0.5", TOLERANT, "WA"),
        (b"5.0", b"1e999", TOLERANT, "WA"),
        (b"0.51", b"0.50", Comparison(absolute=0.01), "AC"),
        (b"0.5100001", b"0.50", Comparison(absolute=0.01), "WA"),
        (b"101.0", b"100.0", Comparison(relative=0.02), "AC"),
        (b"1 2\n", b"1\n2\n", Comparison("lines"), "WA"),
        (b"1 \n2\n\n\n", b"1\n2", Comparison("lines"), "AC"),
        (b"5", b"5\n", Comparison("exact"), "WA"),
    ],
)
def test_rules(output, answer, how, verdict):
    assert ruling(output, answer, how).verdict == verdict


def test_names_line_700_000_with_its_neighbours():
    answer = b"".join(b"%d\n" % n for n in range(1, 800_001))
    found = ruling(answer.replace(b"\n700000\n", b"\nseven\n"), answer)
    assert found.message == "line 700000: expected '700000', got 'seven'"
    assert found.difference.answer == {n: str(n) for n in range(699_998, 700_003)}
    assert found.difference.output[700_000] == "seven"


@pytest.mark.parametrize(
    ("output", "answer", "message"),
    [
        (b"", b"5\n", "line 1: expected '5', but printed nothing"),
        (b"1\n", b"1\n2\n", "line 2: expected '2', but the output ends"),
        (b"1 2\n", b"1\n", "line 1: expected the end of the output, got '2'"),
        (b"yes\n", b"YES\n", "line 1: expected 'YES', got 'yes' (only the letter case differs)"),
    ],
)
def test_says_what_is_wrong(output, answer, message):
    assert ruling(output, answer).message.splitlines()[0] == message


def test_names_a_no_break_space():
    assert "no-break" in ruling(b"1 2", "1\xa02".encode()).message


def test_shows_the_part_of_a_long_token_that_differs():
    found = ruling(b"1" * 500_000 + b"2", b"1" * 500_000 + b"3").difference
    assert (found.got[-3:], found.expected[-3:]) == ("112", "113")
