import math
import re

import pytest
from programs import c, needs

from judge.formats.load import load
from judge.judging.events import silent
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.languages import quirks
from judge.languages.table import Languages
from judge.model import Program
from judge.workflows.author.mutation.builds import MutantBuilds
from judge.workflows.author.mutation.killers import KillerSearch
from judge.workflows.author.mutation.mutants import Mutant, mutants
from judge.workflows.author.mutation.mutate import Mutator
from judge.workflows.author.mutation.unused import unused_definitions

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


# In these sources, the names of exactly the unused definitions start with `no` or `No`.
CPP_TEMPLATE = """#include <bits/stdc++.h>
#define rep(i, n) for (int i = 0; i < (n); i++)
#define no_macro(x) no_helper(x)
#define CALL(x) step_##x()
#define START main
using no_alias = long long;
const int NoMod = 1e9 + 7;
int no_helper(int x) { return x + 1; }
template <class T> T no_even(T n) { rep(i, n) n--; return no_odd(n - 1); }
int no_odd(int n) { return no_even(n - 1); }
struct NoTree { int f() { return no_helper(1); } bool operator<(NoTree o) { return 1; } };
int by_operator() { return 1; }
int by_macro() { return 1; }
int step_one() { return by_macro(); }
int by_start() { return 1; }
struct Start { Start() { by_start(); } } start;
struct Bag {
  int *begin() { return 0; }
  int *end() { return 0; }
  int no_method() { return 2; }
  int outside();
  bool operator<(const Bag &o) const { return by_operator(); }
};
int Bag::outside() { return 3; }
template <> struct std::hash<Bag> { size_t operator()(Bag b) const { return 4; } };
struct Buffer : std::streambuf { int overflow(int c) { return c + 1; } };
__attribute__((constructor)) void early() { puts("1"); }
bool callback(int a, int b) { return a < b; }
int START() {
  Bag bag; Buffer buffer; // no_helper(1)
  rep(i, 3) { CALL(one); }
  std::sort(bag.begin(), bag.end(), callback);
}
"""
C_TEMPLATE = """int no_gcd(int a, int b);
typedef struct { int a[100]; } NoStack;
typedef enum { RED } Colour;
static int compare(const void *a, const void *b) { return RED; }
int main(void) { qsort(0, 0, 4, compare); }
int no_gcd(int a, int b) { return b ? no_gcd(b, a % b) : a; }
"""
JAVA_TEMPLATE = """public class Main implements Runnable {
  static final int NoMod = 1000000007;
  static int noGcd(int a, int b) { return new NoTree().size(); }
  static class NoTree { int size() { return 1; } }
  static class Base { public int compareTo(Pair o) { return 1; } }
  static class Pair extends Base implements Comparable<Pair> {}
  static class Reader { int noLong() { return 1; } public String toString() { return "" + 1; } }
  static int key(int x) { return x; }
  public void run() { new Pair(); new Reader(); sort(Main::key); }
  public static void main(String[] args) {
    new Thread(new Main()) { public void interrupt() { int x = 1; } }.start();
  }
}
"""
PYTHON_TEMPLATE = """NoMod = 10**9 + 7
no_ints = lambda: no_helper(1)
def no_helper(n): return no_helper(n - 1) + eval("1")
class NoTree:
    @staticmethod
    def make(): return 1
def by_operator(): return 1
def by_default(): return 1
def by_format(): return 1
def keeps(x=by_default()): pass
@atexit.register
def at_end(): print(f"{by_format()}")
class Mixin:
    def run(self): return 1
class Worker(Mixin, Thread):
    def join(self): return 1
class Output:
    def write(self, text): return 1
    def __lt__(self, other): return by_operator()
    def no_method(self): return 1
def main():
    def no_inner(): return 1
    sys.stdout = Output()  # no_helper
Thread(target=main).start()
"""


def unused(language, source, *others):
    mutations = quirks.of(Languages()[language]).mutations()
    return {one.names[0] for one in unused_definitions(source.encode(), mutations, others)}


@pytest.mark.parametrize(
    ("language", "source"),
    [("cpp", CPP_TEMPLATE), ("c", C_TEMPLATE), ("java", JAVA_TEMPLATE), ("python", PYTHON_TEMPLATE)],
    ids=["cpp", "c", "java", "python"],
)  # fmt: skip
def test_what_is_unused_and_what_is_reached_without_its_name(language, source):
    assert unused(language, source) == set(re.findall(r"\b[Nn]o[_A-Z]\w+", source))


def test_reflection_or_another_file_may_reach_a_function():
    source = "def step_1(): return 1\n"
    assert unused("python", source) == {"step_1"}
    assert unused("python", source + "globals()['step_' + input()]()") == set()
    assert unused("python", source, b"from main import step_1") == set()


def test_unused_code_is_left_out_and_unjudged_mutants_fail_the_run(ws):
    ws.case()
    file = ws.write("a.py", "def twice(n):\n    return n * 2\nprint(5)\n")
    done = ws.json("mutate", "t", file)
    assert (done["mutants"], done["killed"]) == (2, 2)
    assert done["left_out"] == {"mutants": 2, "names": ["twice"]}
    hurried = ws.run("mutate", "t", file, "--budget", "0.001")
    assert hurried.returncode == 1
    assert "Left out 2 mutants of unused code: twice\n2 more mutants not judged" in hurried.stdout


def test_a_survivor_that_no_input_was_tried_on_is_not_called_equivalent(ws, monkeypatch):
    ws.spec("input: {format: n, where: {n: 0..9}}")
    ws.case(given="0\n", answer="0\n")
    file = ws.write("a.py", "print(int(input()) * 2)\n")
    search = KillerSearch.run
    monkeypatch.setattr(KillerSearch, "run", lambda self, alive, _: search(self, alive, 0))
    with Executor(1) as executor:
        prepared = PreparedProblem(executor, load(ws.path / "problems/t.yaml"))
        done = Mutator(prepared, Program(file)).run(60)
    assert (done.killed, done.survivors, done.unjudged) == (0, [], 2)


def test_mutants_that_run_side_by_side_each_read_the_whole_input(ws):
    """With one file position between them, one would read nothing, crash, and count as killed."""
    ws.spec("input: {format: y, where: {y: 1..1}}")
    ws.case("1", "1\n", "1\n")
    late = "import time\ntime.sleep(0.1)\nprint(input())  # "
    sources = ["print(0)", f"{late}one", f"{late}two"]
    survivors = [Mutant(line, "", source.encode(), 0) for line, source in enumerate(sources)]
    program = Program(ws.write("a.py", "print(1)"))
    with Executor(2) as executor:
        prepared = PreparedProblem(executor, load(ws.path / "problems/t.yaml"))
        builds = MutantBuilds(prepared, prepared.gather(program), None)
        search = KillerSearch(prepared, program, builds, "", silent)
        search.run(survivors[:1], math.inf)
        search.run(survivors, 0)  # No time is left, so only the known killer is tried.
    assert [mutant.line for mutant in search.killers] == [0]


def test_a_folders_data_file_does_not_bring_a_function_into_use(ws):
    ws.case()
    ws.write("a/main.py", "def twice(n):\n    return n * 2\nprint(5)\n")
    ws.write("a/words.txt", "twice\n")
    assert ws.json("mutate", "t", "a")["left_out"] == {"mutants": 2, "names": ["twice"]}
