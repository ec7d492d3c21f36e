"""judge stress, with real programs.

Shrinking starts the validator and the solution hundreds of times, so they are written in C.
"""

import pytest
from programs import c, needs

from judge.search.stress import size_of

pytestmark = needs("gcc")

START = "import random, sys\nr = random.Random(int(sys.argv[1])); n = int(sys.argv[2]) + 20\n"
READ = r"""
#define FOR(i, from, to) for (long i = from; i < to; i++)
#define SUM(i, from, to, term) ({ long sum = 0; FOR(i, from, to) sum += (term); sum; })
#define ALL(i, from, to, holds) !SUM(i, from, to, !(holds))
#define FROM(i) t[first + 2 * (i)]
#define TO(i) t[first + 2 * (i) + 1]
long t[9999], width[9999], part[9999], rows, tokens, words, first;  // t has every token's number
char line[99999], s[99999], *end;  // s is the last token
void read_input(void) {
  for (; fgets(line, sizeof line, stdin); rows++)
    for (char *token = strtok(line, " \n"); token; token = strtok(0, " \n"))
      t[tokens++] = strtol(strcpy(s, token), &end, 10), words += *end != 0, width[rows]++;
  first = width[0];
}
long components(void) {
  FOR(v, 0, t[0] + 1) part[v] = v;
  FOR(i, 0, t[1]) {
    long a = part[FROM(i)], b = part[TO(i)];
    FOR(v, 0, t[0] + 1) if (part[v] == b) part[v] = a;
  }
  return SUM(v, 1, t[0] + 1, part[v] == v);
}
"""

# Each problem has its generator, and the condition that makes an input valid.
LIST = (
    "print(n); print(*(r.randint(-99, 99) for _ in range(n)))",
    "!words && rows == 2 && first == 1 && t[0] == width[1] && ALL(i, 1, tokens, labs(t[i]) < 100)",
)
LINES = (
    "n //= 2\nprint(n)\nfor _ in range(n): print(*sorted(r.sample(range(1, 30), 2)))",
    "!words && first == 1 && t[0] == rows - 1 && t[0] > 0"
    " && ALL(i, 0, t[0], width[i + 1] == 2 && 0 < FROM(i) && FROM(i) < TO(i))",
)
STRING = (
    "print(n); print(''.join(r.choices('ab', k=n)))",
    'rows == 2 && first == 1 && tokens == 2 && strlen(s) == t[0] && strspn(s, "ab") == t[0]',
)
GRAPH = (
    "n //= 2\n"
    "edges = {tuple(sorted(r.sample(range(1, n + 1), 2))) for _ in range(r.randint(n, 2 * n))}\n"
    "print(n, len(edges))\nfor edge in sorted(edges): print(*edge)",
    "!words && ALL(i, 0, rows, width[i] == 2) && t[0] > 0 && t[1] == rows - 1"
    " && ALL(i, 2, tokens, 0 < t[i] && t[i] <= t[0]) && ALL(i, 0, t[1], FROM(i) != TO(i)"
    " && ALL(j, 0, i, FROM(i) + TO(i) != FROM(j) + TO(j) || FROM(i) * TO(i) != FROM(j) * TO(j)))",
)
TOTAL = "SUM(i, 1, tokens, t[i])"
FAULTS = {  # the problem, the right and the wrong answer, and the smallest input that parts them
    "duplicates dropped": (LIST, TOTAL, "SUM(i, 1, tokens, t[i] * ALL(j, 1, i, t[j] != t[i]))", "2 1 1"),
    "three in a row": (LIST, "0", "!ALL(i, 3, tokens, t[i - 2] >= t[i - 1] || t[i - 1] >= t[i])", "3 1 2 3"),
    "touching spans": (LINES, "SUM(i, 0, t[0], SUM(j, 0, t[0], TO(i) > FROM(j)))", "SUM(i, 0, t[0], SUM(j, 0, t[0], TO(i) >= FROM(j)))", "2 1 2 2 3"),
    "overlapping matches": (STRING, 'SUM(i, 0, t[0], !strncmp(s + i, "aba", 3))', 'SUM(i, 0, t[0], !strncmp(s + i, "aba", 3) && (i += 2))', "5 ababa"),
    "cycles forgotten": (GRAPH, "components()", "t[0] - t[1]", "3 3 1 2 2 3 1 3"),
    "degree overflows": (GRAPH, "0", "!ALL(v, 1, t[0] + 1, SUM(i, 2, tokens, t[i] == v) <= 2)", "4 3 1 2 1 3 1 4"),
}  # fmt: skip


def printing(expression):
    return c(f'read_input(); printf("%ld\\n", (long) ({expression}));', READ)


def plant(ws, problem, right, wrong, validator=True):
    """Writes a problem whose reference prints `right`, and returns a solution that prints `wrong`."""
    generate, is_valid = problem
    validate = c(f'read_input(); if (!({is_valid})) return puts("against the rules"), 1;', READ)
    files = {"gen.py": START + generate, "valid.c": validate, "right.c": printing(right)}
    ws.files(files, "problems/t")
    ws.spec("generator: t/gen.py\nreference: t/right.c\n" + "validator: t/valid.c" * validator)
    return ws.solution(printing(wrong), "a.c")


@pytest.mark.parametrize("name", FAULTS)
def test_a_find_shrinks_to_a_valid_input_near_the_smallest(ws, name):
    *planted, smallest = FAULTS[name]
    find = ws.json("stress", plant(ws, *planted), "--save", "--shrink-time", "300")
    assert (find["found"], find["verdict"], find["validated"]) == (True, "WA", True)
    assert len(find["input"].split()) <= len(smallest.split()) + 2, find["input"]
    assert len(find["input"]) <= len(smallest) + 8, find["input"]
    result = ws.json("verify")
    assert (result["faults"], result["results"][0]["caught_by"]) == ([], "stress-1")


@pytest.mark.parametrize("validator", [True, False])
def test_one_number_in_a_thousand_ends_as_a_list_of_one(ws, validator):
    problem = ("print(1000); print(*(r.randint(-99, 99) for _ in range(1000)))", LIST[1])
    source = plant(ws, problem, TOTAL, f"{TOTAL} + !ALL(i, 1, tokens, t[i] != 77)", validator)
    find = ws.json("stress", source, "--shrink-time", "300")
    assert (find["input"], find["answer"], find["output"]) == ("1\n77\n", "77\n", "78\n")
    assert ("Unvalidated" in ws.run("stress", source).stdout) != validator


def test_three_loose_files_and_the_same_find_for_any_number_of_jobs(ws):
    generator = (
        "#include <stdio.h>\n#include <stdlib.h>\n"
        'int main(int argc, char **argv) { printf("%d 7\\n", atoi(argv[1]) % 50 + 10); }'
    )
    wrong = printing("t[0] + t[1] + (t[0] > 40)")
    ws.files({"g.c": generator, "r.c": printing("t[0] + t[1]"), "a.c": wrong})
    args = ["stress", "a.c", "--generator", "g.c", "--reference", "r.c", "--seed", "3"]
    first, second = (ws.json(*args, "-j", jobs) for jobs in "14")
    assert first == second
    assert (first["runs"], first["seed"], first["input"]) == (29, 31, "41 7\n")
    done = ws.run(*args, "--runs", "5")
    assert (done.returncode, done.stdout[:20]) == (0, "No failure in 5 runs")


def test_a_broken_generator_or_reference_is_named(ws):
    source = plant(ws, ("1 // 0", LIST[1]), "0", "0")
    assert "generator failed" in ws.refused("stress", source, "--runs", "3")
    assert "reference right.c gets RE" in ws.refused(
        "stress", plant(ws, LIST, "abort(), 0", "0"), "--runs", "3"
    )


@pytest.mark.parametrize("failing", ["gen.py", "valid.py", "right.py"])
def test_runs_that_were_passed_over_are_not_counted(ws, failing):
    reader = "n = int(input())\n"
    files = {"gen.py": "import sys\nprint(n := int(sys.argv[1]))\n", "valid.py": reader}
    files["right.py"] = reader + "print(n)\n"
    files[failing] += "assert n > 3\n"
    ws.files(files, "problems/t")
    ws.spec("generator: t/gen.py\nvalidator: t/valid.py\nreference: t/right.py")
    done = ws.run("stress", ws.solution("print(input())"), "--runs", "10")
    assert (done.returncode, done.stdout) == (0, "No failure in 7 runs, with sizes up to 2\n")
    assert "some runs were passed over" in done.stderr


def test_sizes_rise():
    sizes = [size_of(run, 1000) for run in range(350)]
    assert (sizes == sorted(sizes), sizes[0], sizes[-1]) == (True, 1, 1000)


def test_what_hindered_the_shrinking_is_said(ws):
    source = plant(ws, LIST, "0", "1")
    assert "Time ran out" in ws.run("stress", source, "--shrink-time", "1ms").stdout
    uncounted = ("print(n); print(*[7] * (5 * n + 7))", "1")
    source = plant(ws, uncounted, "0", "1", validator=False)
    assert "could not be learnt" in ws.run("stress", source, "--shrink-time", "300").stdout


def test_a_byte_order_mark_in_the_output_is_shown(ws):
    ws.spec("reference: ../r.py\ninput: {format: n, where: {n: 1}}")
    ws.write("r.py", "print('yes')")
    find = ws.json("stress", ws.solution(r"open(1, 'wb').write(b'\xef\xbb\xbfno')"))
    assert find["output"] == "\ufeffno"


def test_a_generator_of_invalid_inputs_is_named(ws):
    source = plant(ws, (LIST[0], "0"), "0", "0")
    assert "against the rules" in ws.refused("stress", source, "--runs", "3")


def test_with_only_samples_a_draft_is_offered_that_can_be_pasted(ws):
    ws.spec("reference: t/right.py\n")
    ws.files({"right.py": "input()\nprint(sum(map(int, input().split())))"}, "problems/t")
    ws.files({"sample.in": "\ufeff3\r\n5 1 9\r\n", "sample.ans": "15\n"}, "cases/t")
    source = ws.solution("input()\nprint(sum(set(map(int, input().split()))))")
    message = ws.refused("stress", source)
    assert "`judge describe t`" in message
    assert "only guesses" in message and "distinct" not in message
    ws.spec("reference: t/right.py\n" + message[message.index("input:\n") :])
    assert ws.json("stress", source)["input"] == "2\n1 1\n"


def test_the_generators_own_input_stands_beside_an_unvalidated_one(ws):
    problem = ("print(n); print(*r.sample(range(1, n + 1), n))", LIST[1])
    source = plant(ws, problem, "0", "!ALL(i, 2, tokens, t[i - 1] < t[i])", validator=False)
    find = ws.json("stress", source)
    assert (find["input"], find["validated"]) == ("2\n2 1\n", False)
    assert find["generated_input"].startswith("21\n")
    assert "generator's own smallest failing input" in ws.run("stress", source).stdout
