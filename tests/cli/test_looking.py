"""`submit --case` and `-v`, and what a failure shows."""

import pytest
from programs import needs

RIGHT = "print(sum(map(int, input().split())))"


@pytest.mark.parametrize(
    ("patterns", "names"),
    [
        (["small/1"], ["small/1"]),
        (["big"], ["big/1", "big/10"]),
        (["10", "small/"], ["small/1", "big/10"]),
        (["*/1"], ["small/1", "big/1"]),
        (["cases/t/big/10.in"], ["big/10"]),
    ],
)
def test_some_cases_earn_no_score_and_are_not_kept(ws, patterns, names):
    ws.spec("groups: {small: {points: 30}, big: {points: 70, requires: small}}")
    for name in ("small/1", "big/1", "big/10"):
        ws.case(name)
    report = ws.submit(RIGHT, "a.py", *(word for p in patterns for word in ("--case", p)))
    assert [case["name"] for case in report["cases"]] == names
    assert (report["score"], report["total_cases"]) == (None, 3)
    assert ws.json("history")["results"] == []


def test_an_ac_on_some_cases_says_so(ws):
    ws.case("1"), ws.case("2")
    assert "AC  1 of 2 cases" in ws.run("submit", ws.solution(RIGHT), "--case", "2").stdout
    assert "no case matches 3" in ws.refused("submit", ws.solution(RIGHT), "--case", "3")


def test_verbose_shows_every_line_of_both_streams(ws):
    source = "import sys\nfor i in range(99): print('dp', i, file=sys.stderr)\nprint(5)"
    assert ws.submit(source)["cases"][0]["stdout"] is None
    assert ws.submit(source, "a.py", "-v")["cases"][0]["stdout"] == "5\n"
    out = ws.run("submit", ws.solution(source), "-v").stdout
    assert "Output\n  5\n" in out and "  dp 0\n" in out and "  dp 98\n" in out


def test_a_crash_shows_the_last_that_was_printed(ws):
    ws.case()
    out = ws.run("submit", ws.solution("for i in range(99): print('step', i)\n1/0")).stdout
    assert "  step 98\n" in out and "  step 0\n" not in out


def test_a_long_output_is_said_to_be_cut_and_a_long_input_is_named(ws):
    ws.case(given="2 3\n" * 1000)
    out = ws.run("submit", ws.solution("print('x\\n' * 5119, end='x\\n')\n1/0")).stdout
    assert "Start of 10 KiB of output" in out and "cases/t/1.in" in out


@pytest.mark.parametrize(
    ("spec", "answer", "printed", "checker"),
    [
        ("", "YES 1", "Yes 1", "{ignore_case: true}"),
        ("", "0.3333333 2.5", "0.33333333 2.50", "{tolerance: 1e-6}"),
        ("checker: exact", "1 2", "1  2", "tokens"),
        ("", "YES 1", "Yes 2", None),
        ("", "0.3", "0.5", None),
    ],
)
def test_a_hint_names_a_checker_only_if_it_accepts(ws, spec, answer, printed, checker):
    ws.spec(spec)
    ws.case(answer=f"{answer}\n")
    message = ws.submit(f"print({printed!r})")["cases"][0]["message"]
    assert f"`checker: {checker}`" in message if checker else "`checker" not in message
    if checker:
        ws.spec(f"checker: {checker}")
        assert ws.submit(f"print({printed!r})")["verdict"] == "AC"


USACO = """#include <stdio.h>
int main() {
%s
  freopen("add.in", "r", stdin); freopen("add.out", "w", stdout);
#endif
  return 1;
}"""


@pytest.mark.parametrize(
    ("spec", "name", "source", "hint"),
    [
        ("", "a.py", "open('add.in')", "`files: {input: add.in}`"),
        ("", "a.py", "input(); open('add.out', 'w')", "`files: {output: add.out}`"),
        pytest.param("", "a.c", USACO % "#if 1", "{input: add.in, output: add.out}", marks=needs("gcc")),
        pytest.param("", "a.c", USACO % "#ifndef ONLINE_JUDGE", None, marks=needs("gcc")),
        ("", "a.py", "print(input() or open('input.txt'))", None),
        ("files: {input: add.in}", "a.py", RIGHT, "does not seem to open add.in"),
        ("files: {output: add.out}", "a.py", RIGHT, "wrote to standard output, but"),
        ("files: {output: add.out}", "a.py", "open('sum.out', 'w')", "wrote to sum.out, but"),
    ],
)  # fmt: skip
def test_a_hint_names_files_only_for_a_program_that_uses_them(ws, spec, name, source, hint):
    ws.spec(spec)
    message = ws.submit(source, name)["cases"][0]["message"]
    assert hint in message if hint else "`files" not in message
