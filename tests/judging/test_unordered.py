"""`unordered-lines` and `unordered-tokens`."""

import io
import random
import tracemalloc
from collections import Counter
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.errors import UsageError
from judge.formats import load
from judge.judging import built_in
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.standalone import unordered
from judge.model import Comparison, Program
from judge.sandbox.blob import Blob


def message(mode, output, answer):
    ruling = built_in.compare(Blob.of(output), Blob.of(answer), Comparison(f"unordered-{mode}"))
    assert ruling.verdict == ("WA" if ruling.message else "AC")
    return ruling.message


@pytest.mark.parametrize(
    ("mode", "output", "answer", "said"),
    [
        ("lines", b"\n 3\t 4 \r\n\n1 2", b"1 2\n3 4\n", ""),
        ("lines", b"2 1\n", b"1 2\n", "1 line is missing: '1 2'; 1 line is extra: '2 1'"),
        ("lines", b"1 2\n", b"1\n2\n", "2 lines are missing: '1', '2'; 1 line is extra: '1 2'"),
        ("tokens", b"2\n1", b"1 2\n", ""),
        ("tokens", b"1 2", b"1 2 1", "1 token is missing: '1' (expected 2 of it, got 1)"),
        ("tokens", b"", b"10 9 8 7", "printed nothing; 4 tokens are missing: '7', '8', '9', …"),
        ("tokens", b"\xff", b"", "1 token is extra: '\\xff'"),
        ("tokens", b"a", b"A", "1 token is missing: 'A'; 1 token is extra: 'a'; letter case counts"),
    ],
)  # fmt: skip
def test_what_is_missing_or_extra_is_named(mode, output, answer, said):
    assert message(mode, output, answer) == said


TEXT = st.text("ab  \t\n", max_size=30).map(str.encode)


@settings(max_examples=80)
@given(st.sampled_from(["line", "token"]), st.lists(TEXT, max_size=5), TEXT, st.integers(1, 6))
def test_blocks_and_buckets_change_nothing(noun, lines, added, block):
    def items(text):
        parts = text.split(b"\n") if noun == "line" else text.split()
        return Counter(tuple(part.split()) for part in parts if part.split())

    answer = b"\n".join(lines)
    for output in (b" \n".join(reversed(lines)).replace(b"\t", b"  "), answer + added):
        # An item's shown start is never longer than a block.
        with mock.patch.multiple(unordered, _BLOCK=block, _WIDTH=block, _BUCKET=9):
            said = unordered.mismatch([output], [answer], noun, len(answer), io.BytesIO())
        assert (not said) == (items(output) == items(answer))


@pytest.mark.parametrize("width", [4000, 8 << 20])
def test_memory_does_not_grow_with_the_output(width):
    made = random.Random(1)
    lines = [made.randbytes(width // 2).hex().encode() for _ in range((16 << 20) // width)]
    output, answer = Blob.of(b"\n".join(reversed(lines))), Blob.of(b"\n".join(lines))
    tracemalloc.start()
    verdict = built_in.compare(output, answer, Comparison("unordered-lines")).verdict
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (verdict, peak < 12 << 20) == ("AC", True)


def test_prompts_may_come_first_and_an_extra_line_is_no_prompt(ws):
    ws.spec("checker: unordered-lines\nprompts: ignore")
    ws.case("1", "x\n", "1 2\n3 4\n")
    with Executor(1) as executor:
        prepared = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))
        right, too_many, wrong = (
            prepared.judge(prepared.gather(Program(ws.write("a.py", f"print({text!r})"))))
            for text in ("Pairs: 3 4\n1 2", "5 6\n3 4\n1 2", "Pairs:\n3 4\n1 3")
        )
    assert (right.verdict, too_many.verdict) == ("AC", "WA")
    assert wrong.message.endswith("1 line is missing: '1 2'; 1 line is extra: '1 3'")


@pytest.mark.parametrize(
    "pair", ["type: unordered-lines, tolerance: 1e-6", "unordered-lines: true, ignore_case: true"]
)
def test_a_tolerance_or_any_letter_case_is_refused(ws, pair):
    with pytest.raises(UsageError, match="write checker: unordered-lines, with nothing else"):
        load.load(ws.write("problems/t.yaml", f"checker: {{{pair}}}"))
