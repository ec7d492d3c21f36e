"""explain on the largest inputs."""

import pytest
from programs import c, needs

from judge.workflows.solve.explain.fit import fit

ARRAY = 'time_limit: 0.2\ninput:\n  format: "n\\na[n]"\n  where: {n: 1..%s, a: 1..1e9}\n'
TREE = 'input:\n  format: "n\\nn-1: u v"\n  where: {n: 2..5000, u v: tree n}\n'
READ = "n = int(input())\na = list(map(int, input().split()))\n"
PAIRS = READ + "print(sum(x > y for i, x in enumerate(a) for y in a[i:]))\n"
GENERATOR = "import sys\nn = int(sys.argv[2])\nprint(n)\nprint(*range(n, 0, -1))\n"
DEPTH = """import sys
near = [[] for _ in range(int(input()) + 1)]
for line in sys.stdin:
    u, v = map(int, line.split())
    near[u].append(v), near[v].append(u)
def depth(u, up):
    return 1 + max([depth(v, u) for v in near[u] if v != up], default=0)
print(depth(1, 0))
"""
# For programs that are run on every shape and size, where Python's start-up would add up.
C_READ = 'int n, a[100]; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i);'
ALL_EQUAL = "n > 1 && !memcmp(a, a + 1, (n - 1) * sizeof *a)"
SIZES = (1000, 1400, 2000, 2800, 4000, 5600)


def explain(ws, source, *args, name="a.py"):
    return ws.json("explain", ws.solution(source, name), "--budget", "9", *args)


@pytest.mark.parametrize("disturbed", SIZES)
def test_the_fit_survives_an_outlier(disturbed):
    points = [(n, 0.01 + n * n / 2e7 * (1.8 if n == disturbed else 1)) for n in SIZES]
    assert fit(points, 0.01).exponent == pytest.approx(2, abs=0.05)


def test_the_fit_allows_for_a_warm_up():
    found = fit([(n, 0.4 + n * n / 1e7) for n in SIZES], 0.1)
    assert found.exponent == pytest.approx(2, abs=0.1)


def test_tiny_cases_earn_no_bare_ac(ws):
    ws.case("sample", "2\n2 1\n", "1\n")
    out = ws.run("explain", ws.solution(PAIRS), "--budget", "3").stdout
    assert out.endswith("AC  on 1 case; the worst case is not known\n")
    assert "`judge describe`" in out and "--size N" in out


def test_size_gives_a_generator_its_worst_case(ws):
    ws.spec("time_limit: 0.2")
    ws.case("sample", "2\n2 1\n", "1\n")
    found = explain(
        ws, PAIRS, "--generator", ws.write("g.py", GENERATOR), "--size", "1e5", "--budget", "2"
    )
    assert (found["verdict"], found["worst_case"]["verdict"]) == ("AC", "TLE")
    assert (found["worst_case"]["size"], found["hot_lines"][0]["line"]) == (100000, 3)


def test_a_missing_generator_is_refused_even_if_it_would_not_be_run(ws):
    ws.case("sample", "2\n2 1\n", "1\n")
    refusal = ws.refused("explain", ws.solution(PAIRS), "--generator", "nope.py")
    assert "nope.py: no such file" in refusal


def test_size_needs_a_generator_that_heeds_it(ws):
    ws.case("sample", "2\n2 1\n", "1\n")
    assert "--generator" in ws.refused("explain", ws.solution(PAIRS), "--size", "9")
    deaf = ws.write("g.py", "print('1\\n1')")
    found = explain(ws, PAIRS, "--generator", deaf, "--size", "9999", "--budget", "3")
    assert (found["worst_case"], "ignores SIZE" in found["notes"][-1]) == (None, True)


def test_the_last_line_and_the_status_tell_of_the_worst_case(ws):
    ws.spec(ARRAY % "1e5")
    ws.case("sample", "2\n2 1\n", "1\n")
    done = ws.run("explain", ws.solution(PAIRS), "--budget", "1")
    last = done.stdout.splitlines()[-1]
    assert (done.returncode, last[:3], "100,000" in last) == (1, "TLE", True)


def test_a_crash_on_a_deep_tree_is_a_worst_case_with_no_cases_at_all(ws):
    ws.spec(TREE)
    found = explain(ws, DEPTH)
    assert (found["verdict"], found["worst_case"]["verdict"]) == (None, "RE")
    assert "RecursionError" in found["worst_case"]["fault"]["text"]


@needs("gcc")
def test_each_group_has_its_own_sizes_and_limits(ws):
    groups = "groups:\n  a: {points: 1, where: {n: 1..9}, time_limit: 0.1}\n  b: {points: 1, time_limit: 4}\n"
    ws.spec(ARRAY.replace("1..1e9", "7") % 100 + groups)  # With one value, the search soon ends.
    # It is slow at n = 9, but a 9 in the source would make the search try that size in group b too.
    slow = 'n == strlen("123456789") && clock() < 0.15 * CLOCKS_PER_SEC'
    worst = explain(ws, c(f"{C_READ} while ({slow});"), name="a.c")["worst_case"]
    assert [worst[key] for key in ("verdict", "group", "size", "time_limit")] == [
        "TLE",
        "a",
        9,
        0.1,
    ]


@needs("gcc")
def test_a_shape_that_the_validator_refuses_is_skipped(ws):
    ws.spec(ARRAY.replace("1..1e9", "1..2") % 4 + "validator: v.c\n")
    ws.write("problems/v.c", c(f'{C_READ} if ({ALL_EQUAL}) return puts("all equal"), 1;'))
    found = explain(ws, c(f"{C_READ} return {ALL_EQUAL};"), "--budget", "6", name="a.c")
    assert (found["worst_case"]["verdict"], found["worst_case"]["basis"]) == ("AC", "measured")
    assert any(note.startswith("Skipped") and "lowest" in note for note in found["notes"])


@needs("javac")
def test_the_hot_line_of_a_java_thread(ws):
    ws.spec("time_limit: 0.05")
    ws.case()
    source = """public class A { static long n;
      static void spin() {
        for (int i = 0; i < 2000000000; i++) n = n * 31 % 1000003 + i;
      }
      public static void main(String[] x) { new Thread(A::spin).start(); } }"""
    assert explain(ws, source, "--budget", "0.1", name="A.java")["hot_lines"][0]["line"] == 3


@needs("gcc")
def test_a_plain_input_that_is_far_too_slow_goes_to_full_size_at_once(ws):
    """The largest input is too slow to make for the search to begin with it."""
    ws.spec(ARRAY % "1e6")
    source = c('int n; scanf("%d", &n); while (n > 5000 && clock() < CLOCKS_PER_SEC);')
    worst = explain(ws, source, "--budget", "2", name="a.c")["worst_case"]
    assert (worst["verdict"], worst["size"]) == ("TLE", 10**6) and worst["tried"] <= 3
