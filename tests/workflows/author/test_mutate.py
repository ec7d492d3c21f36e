import pytest
from programs import c, needs

from judge.languages import quirks
from judge.languages.table import Languages
from judge.workflows.author.mutation.mutants import mutants

# The rule for leap years, with a short cycle: an equivalent mutant is run on every valid input.
LEAP = "y = int(input())\nprint(y % 2 == 0 and (y % 4 != 0 or y % 8 == 0))\n"
PRODUCT = """#include <stdio.h>
int main(void) {
  int a, b;
  scanf("%d %d", &a, &b);
  printf("%lld\\n", 1LL * a * b);
}
"""
C_LIKE = "void f() { long x = min(a, b); int c[100005]; if (x < n && y) x += 1; }"


@pytest.mark.parametrize(
    ("grammar", "source", "changes"),
    [
        ("c", C_LIKE, ["`long` → `int`", "`100005` → `10000`", "`(x < n && y)` → `(0)`"]),
        ("cpp", C_LIKE, ["`x < n` → `x <= n`", "`min` → `max`", "`x += 1;` dropped"]),
        ("java", "class A { long f() { return new int[n + 1][0] <= k ? 1L : 0; } }", ["`long` → `int`", "`n + 1` → `n`", "`1L` → `1`"]),
        ("python", "for i in range(1, n):\n  if 0 < i <= k or z:\n    s = max(s, i) % m", ["`n` → `n - 1`", "`0 < i <= k` → `0 < i < k`", "`0 < i <= k` dropped", "`max(s, i) % m` → `max(s, i)`"]),
    ],
)  # fmt: skip
def test_the_slips(grammar, source, changes):
    made = mutants(source.encode(), quirks.of(Languages()[grammar]).mutations())
    assert set(changes) <= {mutant.change for mutant in made}
    assert len({mutant.source for mutant in made} - {source.encode()}) == len(made)


def test_survivors_get_inputs_and_the_fewest_are_saved_where_they_cost_points(ws):
    ws.spec("input: {format: y, where: {y: 1..10}}\ngroups: {all: {points: 5}}")
    ws.case("all/1", "6\n", "True\n"), ws.case("all/2", "7\n", "False\n")
    ws.solution(LEAP)
    first = ws.json("mutate", "t", "--save", "--budget", "200")
    told = [one for one in first["survivors"] if one["input"]]
    assert {one["line"] for one in told} == {2}
    assert 2 <= len(first["saved"]) < len(told)
    assert all("cases/t/all/mutant-" in path for path in first["saved"])
    again = ws.json("mutate", "t", "--budget", "200")
    assert (again["mutants"], again["killed"]) == (first["mutants"], first["killed"] + len(told))


@needs("gcc")
def test_an_overflow_is_found_and_what_does_not_compile_is_not_counted(ws):
    ws.spec("input: {format: a b, where: {a b: 0..1e9}}")
    ws.case("1", "2 3\n", "6\n")
    source = PRODUCT + '_Static_assert(7 == 7, "");\n'
    done = ws.json("mutate", "t", ws.write("a.c", source), "--budget", "100")
    (survivor,) = [one for one in done["survivors"] if one["input"]]
    a, b = map(int, survivor["input"].split())
    assert (survivor["change"], a * b >= 2**31) == ("`1LL` → `1`", True)
    assert done["mutants"] < len(mutants(source.encode(), quirks.of(Languages()["c"]).mutations()))


@needs("gcc")
def test_a_number_that_chance_never_gives_is_taken_from_the_source(ws):
    ws.spec("input: {format: n, where: {n: 1..1e9}}")
    ws.case("1", "5\n", "no\n")
    source = c('int n; scanf("%d", &n); if (n == 987654) puts("yes"); else puts("no");')
    done = ws.json("mutate", "t", ws.write("a.c", source), "--budget", "100")
    assert "987654\n" in {one["input"] for one in done["survivors"]}


def test_only_a_right_solution_is_mutated(ws):
    ws.case()
    assert "name a FILE" in ws.refused("mutate", "t")
    assert "gets WA" in ws.refused("mutate", "t", ws.write("a.py", "print(4)"))
    done = ws.run("mutate", "t", ws.write("a.py", "print(max(5, 1))"))
    assert (done.returncode, "would look for cases" in done.stdout) == (1, True)
