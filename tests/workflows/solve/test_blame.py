"""`explain` and `stress` say what a find rests on, and `--save` makes no case that is wrong."""

import pytest
from programs import c, needs

from judge.inputs.traits import Attack

NUMBER = "time_limit: 1\ninput: {format: n, where: {n: 1..9}}\n"
KEYS = 'time_limit: 0.15\ninput:\n  format: "n\\na[n]"\n  where: {n: 1..12000, a: 1..1e9}\n'
SLOW_ON_REPEATS = """import collections
n, a = int(input()), input().split()
for _ in range(max(collections.Counter(a).values()) ** 2): pass
"""
# It accepts any reply that starts as the answer does, so also any at all if there is no answer.
INTERACTOR = """import sys
print(open(sys.argv[1]).read(), end="", flush=True)
sys.exit(42 if sys.stdin.readline().startswith(open(sys.argv[2]).read()) else 43)
"""


@pytest.mark.parametrize(
    ("armed", "control"), [([7, 14, 7, 21], [7, 15, 7, 23]), ([7, 7], [8, 8]), ([], [])]
)
def test_a_control_keeps_order_and_repeats(armed, control):
    attack = Attack("a", "", "", lambda low, high, count: armed)
    assert attack.control().numbers(1, 99, len(armed)) == control


def test_repeats_are_not_blamed_on_a_hash_table(ws):
    ws.spec(KEYS)
    worst = ws.json("explain", ws.solution(SLOW_ON_REPEATS), "--budget", "7")["worst_case"]
    assert (worst["verdict"], worst["cure"]) == ("TLE", None)
    assert "collide" not in worst["text"]


@needs("gcc")
def test_a_crash_of_the_debug_build_says_so(ws):
    ws.spec(NUMBER)
    source = ws.solution(c("\n#ifdef LOCAL\nabort();\n#endif\n"), "a.c")
    out = ws.run("explain", source, "--debug", "--budget", "2").stdout
    assert "LOCAL defined" in out and "RE  in the debug build, on " in out


def test_a_broken_reference_does_not_lose_the_find(ws):
    ws.spec(f"{NUMBER}reference: {ws.write('ref.py', 'def')}")
    found = ws.json("explain", ws.solution("1 / 0"), "--save", "--budget", "2")
    assert found["saved"].endswith("found/t/worst-1.in") and "ref.py" in found["notes"][-1]


def test_no_case_is_saved_without_the_answer_that_an_interactor_reads(ws):
    interactor = f"interactor: {{program: {ws.write('i.py', INTERACTOR)}, protocol: kattis}}"
    ws.spec(NUMBER + interactor)
    ws.case("1", "1\n", "1\n")
    source = ws.solution("n = input()\nprint(n, flush=True)\nassert n == '1'")
    found = ws.json("explain", source, "--save", "--budget", "2")
    assert found["saved"].endswith("found/t/worst-1.in") and "answer file" in found["notes"][-1]


def test_stress_keeps_to_a_generator_that_no_validator_checks(ws):
    generator, reference = ws.write("g.py", "print(2)"), ws.write("r.py", "print(input())")
    ws.spec(NUMBER)
    flags = ("--generator", generator, "--reference", reference)
    assert not ws.json("stress", ws.solution("print(2)"), *flags, "--runs", "60")["found"]
