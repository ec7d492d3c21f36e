"""explain searches for the input that breaks a limit, and says what it did."""

import re

import pytest
from programs import c, needs

from judge.formats.load import load
from judge.judging.events import silent
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Program
from judge.workflows.solve.explain import keep
from judge.workflows.solve.explain.explain import explain as explain_here

pytestmark = needs("gcc")

READ = 'static int n, a[%d]; scanf("%%d", &n); for (int i = 0; i < n; i++) scanf("%%d", a + i);'
SUM = c(READ % 9999 + 'long s = 0; while (n--) s += a[n]; printf("%ld\\n", s);')


def array(ws, sizes, more="", values="1..1e9"):
    ws.spec(f'input: {{format: "n\\na[n]", where: {{n: {sizes}, a: {values}}}}}\n{more}')


def explain(ws, source, *args, name="a.c", budget=10):
    """These searches end by themselves. The budget leaves room for a busy machine."""
    return ws.json("explain", ws.solution(source, name), "--budget", budget, *args)


def test_a_slow_input_that_has_no_name_is_found_and_told_in_words(ws):
    """Each new value of b that is in a costs a pass over a. In the named shapes, few are."""
    where = "{n m: 1..2e4, a: 1..1e9, b: 1000..9e8}"
    ws.spec(f'time_limit: 0.1\ninput: {{format: "n m\\na[n]\\nb[m]", where: {where}}}')
    source = c("""static int n, m, a, b, table[1 << 16]; scanf("%d %d", &n, &m);
        for (int i = 0; i < n; i++) scanf("%d", &a), table[a & 0xffff] = a;
        for (volatile int x; m-- && scanf("%d", &b); table[b & 0xffff] = 0)
            if (table[b & 0xffff] == b) for (int i = 0; i < 3 * n; i++) x = x % b + i;""")
    worst = explain(ws, source, budget=15)["worst_case"]
    assert (worst["verdict"], worst["shape"], worst["cure"]) == ("TLE", "searched", None)
    assert re.fullmatch("n = m = 20,000; b: (among the values of|the same as) a", worst["text"])
    assert 10 < worst["tried"] < 200  # It stops at the first proof.


def test_an_ac_says_how_many_inputs_were_tried_and_how_long_they_took(ws):
    array(ws, "1..3", values="1..2")
    worst = explain(ws, SUM)["worst_case"]
    assert (worst["verdict"], worst["basis"]) == ("AC", "measured")
    assert 8 <= worst["tried"] <= 14  # There are no more valid inputs.
    done = ws.run("explain", ws.solution(SUM, "a.c"), "--budget", "10")
    last = done.stdout.splitlines()[-1]
    assert done.returncode == 0
    assert re.fullmatch(r"AC  no input of the \d+ tried took over [\d.]+ m?s .*not checked\)", last)


def test_an_attack_that_wins_is_named_with_its_cure(ws):
    array(ws, "1..3e4", "time_limit: 0.15")
    source = (
        "input()\nseen = {}\nfor x in input().split():\n    seen[int(x)] = seen.get(int(x), 0) + 1"
    )
    worst = explain(ws, source, name="a.py")["worst_case"]
    assert (worst["verdict"], worst["shape"]) == ("TLE", "dict-collisions")
    assert worst["text"] == "n = 30,000; a: keys that collide in a dict"
    assert "XOR each key" in worst["cure"]


def test_memory_is_a_worst_case(ws):
    """It needs a page for each step of the longest run of equal values."""
    array(ws, "1..3e4", "memory_limit: 32MiB")
    page = "if (a[n] == a[n - 1]) *(volatile char *)malloc(4000) = 1;"
    worst = explain(ws, c(f"{READ % 30000} while (--n) {page}"))["worst_case"]
    assert worst["verdict"] == "MLE" and worst["size"] > 8000  # The first that fails is enough.


def test_debug_catches_an_array_that_is_one_too_short(ws):
    array(ws, "1..5", values="7")
    source = c('scanf("%d", &n);\nfor (int i = 1; i <= n; i++) scanf("%d", &a[i]);', "int a[5], n;")
    assert explain(ws, source)["worst_case"]["verdict"] == "AC"
    worst = explain(ws, source, "--debug")["worst_case"]
    assert (worst["verdict"], worst["size"]) == ("RE", 5)
    assert "&a[i]" in source.splitlines()[worst["fault"]["line"] - 1]
    notes = explain(ws, source.replace("a[5]", "a[6]"), "--debug")["notes"]
    assert notes == ["The checks found nothing on 1 of the largest inputs."]


CRASH = c("abort();")
LARGEST = "3\n7 7 7\n"


def test_save_makes_the_worst_input_a_case_once(ws):
    array(ws, 3, "reference: ../right.c", "7")
    ws.write("right.c", SUM)
    assert explain(ws, CRASH)["saved"] is None and not (ws.path / "cases").exists()
    saved = ws.path / explain(ws, CRASH, "--save")["saved"]
    assert saved == ws.path / "cases/t/worst-1.in"
    assert (saved.read_text(), saved.with_suffix(".ans").read_text()) == (LARGEST, "21\n")
    assert ws.path / explain(ws, SUM, "--save")["saved"] == saved
    assert ws.submit(CRASH, "a.c")["verdict"] == "RE"


def test_with_no_reference_the_input_is_kept_outside_the_cases(ws):
    array(ws, 3, values="7")
    found = explain(ws, CRASH, "--save")
    assert ws.path / found["saved"] == ws.path / "found/t/worst-1.in"
    assert (ws.path / found["saved"]).read_text() == LARGEST
    assert "names no `reference`" in found["notes"][-1] and not (ws.path / "cases").exists()


def test_so_it_is_if_the_reference_is_too_slow(ws):
    """This is in-process, since no spec can shorten the time that a reference gets."""
    array(ws, 3, "time_limit: 0.05\nreference: ../slow.c", "7")
    ws.write("slow.c", c("while (clock() < 5 * CLOCKS_PER_SEC);"))
    problem = load(ws.path / "problems/t.yaml")
    problem = problem._replace(tool_limits=problem.tool_limits._replace(time=0.05))
    with Executor(1) as executor:
        prepared = PreparedProblem(executor, problem)
        found = explain_here(prepared, Program(ws.solution(CRASH, "a.c")), 2)
        saved = keep.save(prepared, found.worst, silent)
    assert (saved.path, saved.path.read_text()) == (ws.path / "found/t/worst-1.in", LARGEST)
    assert "slow.c gets TLE" in saved.why_no_case and not (ws.path / "cases").exists()


@pytest.mark.parametrize("flag", ["--save", "--debug"])
def test_the_flags_need_a_way_to_make_inputs(ws, flag):
    ws.case()
    assert f"{flag} needs a way" in ws.refused("explain", ws.solution(SUM, "a.c"), flag)
