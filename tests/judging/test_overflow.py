"""A wrong integer that is off by a multiple of 2^32 is named as an overflow."""

import pytest

from judge.judging import overflow


@pytest.mark.parametrize(
    ("got", "expected", "named"),
    [
        (-294967296, 4 * 10**9, (32, False, False)),
        (-(2**31), 2**31, (32, False, False)),
        (10**10 + 7 - 2**32, 10**10 + 7, (32, False, False)),  # only a step on the way wrapped
        (3**50 % 2**64, 3**50, (64, True, False)),
        (3**50 % 2**32, 3**50, (32, True, False)),
        (4 * 10**9, -294967296, (32, False, True)),  # the reference has wrapped
        (2**32 - 5, -5, (32, False, False)),
        (5, 6, None),
        (0, 2**40, None),
        (-1, 2**32 - 1, None),
        (2**41, 2**40, None),
        (10**33 + 101, 101, None),  # binary digits
        (3**200 + 2**70, 3**200, None),
        ("05", 5, None),
    ],
)
def test_what_counts_as_an_overflow(got, expected, named):
    assert overflow.between(str(got).encode(), str(expected).encode()) == named


def test_the_advice_fits_the_language_and_stress_names_it_too(ws):
    ws.spec("input: {format: a b, where: {a b: 0..2e9}}\n")
    ws.case("1", "2000000000 2000000000\n", "4000000000\n")
    source = """#include <stdio.h>
        int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%d\\n", (int)(a + b)); }"""
    message = ws.submit(source, "a.c")["message"]
    assert "off by a multiple of 2^32, which suggests an overflow" in message
    assert "long long" in message
    ws.solution("print(sum(map(int, input().split())))", "brute.py")
    shown = ws.run("stress", "submissions/t/a.c", "--shrink-time", "0.1").stdout
    assert "suggests an overflow" in " ".join(shown.split())
