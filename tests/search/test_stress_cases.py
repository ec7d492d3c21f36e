"""`judge stress` on a case that already fails, and where no reference can answer."""

import pytest
from programs import c, needs

pytestmark = needs("gcc")

PAIR = "input: {format: a b, where: {a b: 0..1e9}}\n"
TESTS = "input:\n  format: |\n    t\n    t:\n      n\n      a[n]\n  where: {t: 1..1e4, n: 1..1e4, a: 1..1e5}\n"


def maxima(fault="0", copes="1"):
    """Prints each test's largest value, plus `fault`. It spins on a test unless it `copes`."""
    return c(
        f"""int t, n, a, before = 0; scanf("%d", &t);
        while (t--) {{
          int most = 0, has = 0; scanf("%d", &n);
          if (!({copes})) for (volatile int spin = 1; spin;);
          while (n--) scanf("%d", &a), most = a > most ? a : most, has |= a == 777;
          printf("%d\\n", most + ({fault})); before = has;
        }}"""
    )


def add_big_case(ws, tests):
    given = "".join(f"{len(test)}\n{' '.join(map(str, test))}\n" for test in tests)
    ws.case("big", f"{len(tests)}\n{given}", "".join(f"{max(test)}\n" for test in tests))


@pytest.mark.parametrize(
    ("spec", "fault", "smallest"),
    [(TESTS, "has", "1 1 777"), (TESTS, "before", "2 1 777 1 1"), ("", "has", "1 1 777")],
    ids=["alone", "after another", "undescribed"],
)
def test_a_case_of_many_tests_shrinks_to_those_that_fail(ws, spec, fault, smallest):
    ws.spec(spec)
    add_big_case(ws, [[number, 9999][: 1 + number % 2] for number in range(700, 1001)])
    ws.solution(maxima(), "brute.c")
    find = ws.json("stress", ws.solution(maxima(fault), "a.c"), "--case", "big", "--save")
    assert (find["input"].split(), find["origin"]) == (smallest.split(), "case")
    assert (ws.path / "cases/t/stress-1.ans").read_text() == find["answer"]


def test_a_test_that_is_too_long_for_the_brute_force_is_cut_too(ws):
    ws.spec(TESTS + "time_limit: 10\ntime_factors: {c: 0.05}")  # The brute force gets 50 ms.
    add_big_case(ws, [[1] * 500, range(700, 1200), [2] * 500])
    ws.solution(maxima(copes="n < 20"), "brute.c")
    find = ws.json("stress", ws.solution(maxima("has"), "a.c"), "--case", "big")
    assert (find["input"], find["origin"]) == ("1\n1\n777\n", "case")


def test_a_case_that_passes_or_that_the_brute_force_fails_blames_nobody(ws):
    ws.spec(TESTS)
    add_big_case(ws, [[777]])
    done = ws.run("stress", ws.solution(maxima(), "a.c"), "--case", "big")
    assert (done.returncode, "it passes case big" in done.stdout) == (0, True)
    wrong = ws.solution(maxima("has"), "a.c")
    assert "not shrunk" in ws.run("stress", wrong, "--case", "big").stdout
    ws.solution(maxima("has"), "brute.c")
    assert "itself wrong on the case big" in ws.refused("stress", wrong, "--case", "big")


def test_with_no_reference_a_crash_is_found_and_kept_outside_the_cases(ws):
    ws.spec(PAIR.replace("\n", " # guess\n"))
    source = ws.solution(c('int a, b; scanf("%d %d", &a, &b); if (!b) abort();'), "a.c")
    find = ws.json("stress", source, "--save")
    assert (find["verdict"], find["input"], find["answer"]) == ("RE", "0 0\n", None)
    assert (ws.path / "found/t/stress-1.in").read_text() == "0 0\n"
    assert not (ws.path / "cases").exists()
    done = ws.run("stress", ws.solution(c(""), "a.c"), "--runs", "3")
    assert (done.returncode, "No output was checked" in done.stdout) == (0, True)
    assert "The description has guesses" in done.stdout


def test_a_crash_counts_where_the_reference_breaks_a_limit(ws):
    ws.spec(PAIR + "memory_limit: 16")
    ws.solution(c("volatile char *p = malloc(1 << 26); for (int i = 0; i < 1 << 26; i += 999) p[i] = 1;"), "brute.c")  # fmt: skip
    done = ws.run("stress", ws.solution(c("abort();"), "a.c"), "--save")
    said = " ".join(done.stdout.split())
    assert "found/t/stress-1.in, and is no case: the reference brute.c gets MLE" in said


@pytest.mark.parametrize(("reads", "checked"), [(1, "checker"), (3, "run")])
def test_a_checker_is_used_only_if_it_needs_no_answer(ws, reads, checked):
    checker = (
        "#include <stdio.h>\nint main(int count, char **files) { int want, got;\n"
        f'return fscanf(fopen(files[{reads}], "r"), "%d", &want) < 1\n'
        '|| fscanf(fopen(files[2], "r"), "%d", &got) < 1 || got != want; }'
    )
    ws.write("check.c", checker)
    ws.spec(PAIR + "checker: {program: ../check.c, protocol: testlib}")
    ws.case("1", "2 3\n", "2\n")
    find = ws.json("stress", ws.solution(c('puts("2");'), "a.c"), "--runs", "5")
    assert (find["checked"], find["found"]) == (checked, checked == "checker")


def test_with_no_reference_an_output_that_a_function_cannot_read_is_wrong(ws):
    ws.write("check.py", "def check(input, output, answer):\n    assert int(output) >= 0\n")
    ws.spec(PAIR + "checker: {program: ../check.py, protocol: function}")
    ws.case("1", "2 3\n", "2\n")
    done = ws.run("stress", ws.solution('print("two")'), "--shrink-time", "0.1")
    assert (done.returncode, "WA  the output is malformed" in done.stdout) == (1, True)
    assert "its rejection may be mistaken" in done.stdout


def test_a_case_with_no_answer_is_not_failed(ws):
    ws.write("cases/t/1.in", "2 3\n")
    assert "has no answer" in ws.refused("stress", ws.solution("print(5)"), "--case", "1")


def test_a_case_that_is_simplified_but_no_shorter_is_not_shown_as_the_case_itself(ws):
    ws.spec(PAIR)
    ws.case("one", "7 8\n", "15\n"), ws.case("least", "0 0\n", "0\n")
    crash = ws.solution(c("abort();"), "a.c")
    changed, same = (ws.run("stress", crash, "--case", name).stdout for name in ("one", "least"))
    assert changed.startswith("Case one fails. Shrunk to simpler values.\n")
    assert same.startswith("Case least fails.\n")
    assert ("--save" in changed, "--save" in same) == (True, False)
