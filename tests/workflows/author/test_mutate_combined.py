"""A combined build must leave every mutant's fate as its own build has it."""

import re

import pytest
from programs import needs

from judge.formats.load import load
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.languages import quirks
from judge.languages.table import Languages
from judge.model import Program
from judge.workflows.author.mutation import mutants
from judge.workflows.author.mutation.mutants import Mutant
from judge.workflows.author.mutation.mutate import Mutator

CPP = Languages()["cpp"]
TRAPS = """#include <cstdio>
#include <cstdlib>
#define rep(i, n) for (int i = 0; i < n; i++)
#define twice(x) x + x
const int SIZE = 4;
int steps[SIZE] = {1, 2, 3, 4};
constexpr int three() { return 1 + 2; }
template <int N> int plus(int x) { return x + N; }
int main() {
  int n, most = 0;
  scanf("%d", &n);
  rep(i, n) {
    int x;
    scanf("%d", &x);
    if (x > most) most = x;
  }
  auto square = [](int x) { return 1LL * x * x; };
  long long total = square(most) + plus<three()>(twice(n - 1));
  for (int i = 0; i < SIZE; i++) total += steps[i];
  int spare = abs(n);
  while (spare % 2 == 0) spare /= 2;
  int left = n;
  while (left != 0) { putchar(' '); left--; }
  volatile int rounds = 0;
  while (rounds < 2) rounds = rounds + 1;
  switch (n) { case 1: total += 0; break; default: total += n; }
  printf("%lld\\n", total);
}
"""
CHANGES = [
    ("SIZE = 4", "SIZE = 3"),  # outside any function, and it does not compile
    ("1 + 2", "1 - 2"),  # in a constant expression
    ("x + N", "x - N"),
    ("rep(i, n) {", "rep(i, n + 1) {"),  # reads nothing, and `x` keeps its last value
    ("x > most", "x >= most"),
    ("1LL * x", "1 * x"),  # changes a type that is deduced
    ("long long total", "int total"),
    ("twice(n - 1)", "twice(n + 1)"),
    ("i < SIZE", "i <= SIZE"),  # the optimiser knows the array's size
    ("spare /= 2;", ";"),  # an endless loop with no effect, which the optimiser drops
    ("int left = n;", ";"),  # does not compile
    ("rounds = rounds + 1;", ";"),
    ("total += n;", "total -= n;"),
    ("rounds + 1", "rounds * 1"),
]


def changed(source, old, new):
    offset = source.index(old)
    return Mutant(1, f"{old} → {new}", source.replace(old, new, 1).encode(), offset)


def mutate(ws, monkeypatch, file, made):
    """What `mutate` finds for these mutants, and those of them that got a build of their own."""
    monkeypatch.setattr(mutants, "mutants", lambda *_: made)
    with Executor(2) as executor:
        prepared = PreparedProblem(executor, load(ws.path / "problems/t.yaml"))
        mutator = Mutator(prepared, Program(file))
        done = mutator.run(200)
    fates = {mutant.change: fate.name for mutant, fate in mutator._fates.items()}
    return done, fates, {mutant.change for mutant in mutator._builds._own}


@needs("g++")
def test_each_fate_is_that_of_a_plain_build(ws, monkeypatch):
    ws.spec("time_limit: 0.2")
    ws.case("1", "2\n5 3\n", "42\n"), ws.case("2", "1\n7\n", "62\n")
    made = [changed(TRAPS, *change) for change in CHANGES]
    file = ws.write("a.cpp", TRAPS)
    _, fates, alone = mutate(ws, monkeypatch, file, made)
    monkeypatch.setenv("JUDGE_SHORTCUTS", "0")
    _, plain_fates, all_alone = mutate(ws, monkeypatch, file, made)
    assert fates == plain_fates
    assert set(fates.values()) == {"KILLED", "SURVIVED", "BROKEN"}
    assert all_alone == set(fates)
    assert {made[n].change for n in (0, 1, 3, 10)} <= alone
    assert {made[n].change for n in (2, 4, 5, 6, 7, 11, 12, 13)}.isdisjoint(alone)


@needs("g++")
def test_killers_are_found_with_a_driver_and_a_header(ws, monkeypatch):
    ws.spec("input: {format: a b, where: {a b: 0..1e9}}\ndriver: {cpp: main.cpp}")
    driver = '#include <cstdio>\nlong long f(int, int);\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%lld\\n", f(a, b)); }'  # fmt: skip
    ws.write("problems/main.cpp", driver)
    ws.write("unit.h", "#define UNIT 1\n")
    ws.case("1", "2 2\n", "4\n")
    source = '#include "unit.h"\nlong long f(int a, int b) { return 1LL * a * b * UNIT; }\n'
    made = [changed(source, *change) for change in [("1LL", "1"), ("a * b", "a + b"), ("1LL", "2")]]
    done, _, alone = mutate(ws, monkeypatch, ws.write("a.cpp", source), made)
    inputs = {one.change: killer.given.content().split() for one, killer in done.survivors}
    a, b = map(int, inputs["1LL → 1"])
    assert a * b >= 2**31
    a, b = map(int, inputs["a * b → a + b"])
    assert a * b != a + b
    assert (done.killed, alone) == (1, {"1LL → 1"})


@needs("g++")
def test_what_lies_past_a_global_array_is_as_in_a_plain_build(ws, monkeypatch):
    """No check traps a reference or a pointer to the element after the last."""
    source = """#include <cstdio>
int a[4], n, most;
int larger(const int &x, const int &y) { return x < y ? y : x; }
int main() {
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%d", a + i);
  for (int i = 0; i < n; i++) most = larger(most, a[i]);
  printf("%d\\n", most);
}
"""
    ws.spec("time_limit: 1")
    ws.case("1", "4\n0 0 0 0\n", "0\n")
    changes = [("< n; i++) most", "<= n; i++) most"), ("< n; i++) most", "< n + 0; i++) most")]
    made = [changed(source, *change) for change in changes]
    _, fates, alone = mutate(ws, monkeypatch, ws.write("a.cpp", source), made)
    assert (set(fates.values()), alone) == ({"SURVIVED"}, set())


def combiner(source, *flags):
    return quirks.of(CPP).mutations().combiner(source.encode(), [], [*CPP.build, *flags])


@pytest.mark.parametrize(
    ("body", "copied"),
    [
        ("a = 1; b = 7; c = 1;", "b = 8;"),
        ("a = 1; int b = 7; c = 1;", "int b = 8; c = 1; "),
        ("auto [a, b] = f(7); c = 1;", "auto [a, b] = f(8); c = 1; "),
        ("READ(a, 7); c = 1;", "READ(a, 8); c = 1; "),
        ("rep(i, 7) { a++; } c = 1;", "rep(i, 8) { a++; }"),
        ("if (a) b = 7; else if (b) {} else c = ';'; c = 1;", "if (a) b = 8; else if (b) {} else c = ';';"),
        ("do { a++; } while (a < 7); c = 1;", "do { a++; } while (a < 8);"),
        ("for (;;) { f({1, 7}); /* } */ }", "f({1, 8});"),
        ("f([](int a) { return a + 7; }); c = 1;", "f([](int a) { return a + 8; });"),
        ("f([](int a) -> int { return a + 7; });", "return a + 8;"),
        ("int a = 7;\n#define LATE\n", None),
    ],
)  # fmt: skip
def test_what_is_copied(body, copied):
    source = f"#define rep(i, n) for (;n;)\n#define READ(a, n) int a\nint main() {{ {body} }}"
    _, _, mutant, offset = changed(source, "7", "8")
    if not copied:
        assert combiner(source).added_size(mutant, offset) is None
    else:
        combined = combiner(source).source({1: (mutant, offset)}).decode()
        assert re.search(r"== 1\) \{\n(.*)\n\}", combined)[1] == copied


def test_only_variables_with_no_value_are_filled():
    body = "long long a, b[2][3], c = d * e, *f; array<int, 2> g; static int h; int i, j = k(i); return l;"
    combined = combiner(f"int m; int main() {{ {body} }}").source({}).decode()
    assert re.findall(r"judge_fill\((\w+)", combined) == ["a", "b", "f", "g"]


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("int main() { return __LINE__ - 1; }", ()),
        ("int main() { return 0; }", ("-Werror",)),
        ('#pragma GCC optimize("Ofast")\nint main() { double x = 1; }', ()),
        ("#define BEGIN {\nint main() BEGIN }", ()),
        ("#if A\nint main() {\n#else\nint main(void) {\n#endif\n}", ()),
    ],
)
def test_a_source_whose_layout_matters_is_not_combined(source, flags):
    assert combiner(source, *flags) is None
