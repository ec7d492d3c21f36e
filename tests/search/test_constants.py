"""The numbers and words that are read from a source."""

import pytest

from judge.formats.load import load
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Solution
from judge.search.constants import constants_of


@pytest.fixture
def read(ws):
    ws.spec("")
    ws.case()
    with Executor() as executor:
        prepared = PreparedProblem(executor, load(ws.path / "problems/t.yaml"))

        def constants(language, *sources):
            solutions = (Solution("a", language, "a", {"a": one.encode()}) for one in sources)
            return constants_of(prepared, *solutions)

        yield constants


def test_numbers_are_worked_out_in_every_usual_form(read):
    for language, source, numbers in [
        ("python", "x = 1e5; y = 1_000; z = 0x3f; w = 0b101", (5, 63, 1000, 100_000)),
        ("python", "n = 2 * 10**5 + 5", (2, 5, 100_000, 200_000, 200_005)),
        ("python", "if n % 400 + 1: e = 1e-9 + 0.5 + x2", (1, 400, 401)),
        ("cpp", "long a = 100'000, b = (1LL << 40) - 1;", (1, 100_000, 2**40 - 1, 2**40)),
        ("c", "int p = 1e9 + 7, q = pow(10, 3);", (7, 1000, 10**9, 10**9 + 7)),
        ("rust", "let a = 998_244_353u64; for i in 3..9usize {}", (3, 9, 998_244_353)),
        ("haskell", "m = 10^9 -- 77", (10**9,)),
    ]:
        assert read(language, source).numbers == numbers, source


def test_words_come_from_strings_and_nothing_from_comments(read):
    python = '"""Solves task 11."""\nif s in ("ACE", r\'a b\'): print(f"Yes{12}\\n")  # "no" 13\n'
    assert read("python", python, 'x = "ACE 14"') == ((12,), ("ACE", "a", "b", "Yes", "14"))
    assert read("c", '/* "no" 5 */ if (c == \'#\') puts("it");') == ((), ("#", "it"))


def test_a_source_of_huge_numbers_and_long_chains_is_read(read):
    source = "9" * 50_000 + " ; " + "9**" * 9_000 + "9*" * 9_000 + "1e999999 ; 42"
    assert 42 in read("python", source).numbers
    assert len(read("python", ",".join(map(str, range(2000)))).numbers) == 500
