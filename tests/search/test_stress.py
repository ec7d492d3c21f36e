import random
import time

import pytest
from generators import KINDS
from programs import ADD

from judge.search.shrink.failures import Hindrance, shrink_undescribed
from judge.search.stress import size_of

START = "import random, sys\nr = random.Random(int(sys.argv[1])); n = int(sys.argv[2]) + 20\n"
READ = "import sys\nrows = [line.split() for line in sys.stdin]\n"

# Each problem: its generator, its validator, how a solution reads the input, and the right answer.
LIST = (
    "print(n); print(*(r.randint(-99, 99) for _ in range(n)))",
    "assert len(rows) == 2 and [str(len(rows[1]))] == rows[0] and all(abs(int(x)) < 100 for x in rows[1])",
    "a = list(map(int, rows[1]))",
)
LINES = (
    "print(n)\nfor _ in range(n): print(*sorted(r.sample(range(1, 60), 2)))",
    "assert rows[0] == [str(len(rows) - 1)] != ['0'] and all(0 < int(a) < int(b) for a, b in rows[1:])",
    "spans = [(int(a), int(b)) for a, b in rows[1:]]",
)
STRING = (
    "print(n); print(''.join(r.choices('ab', k=n)))",
    "(n,), (s,) = rows; assert len(s) == int(n) and set(s) <= set('ab')",
    "s = rows[1][0]",
)
GRAPH = (
    "edges = {tuple(sorted(r.sample(range(1, n + 1), 2))) for _ in range(r.randint(n, 2 * n))}\n"
    "print(n, len(edges))\nfor edge in sorted(edges): print(*edge)",
    "(n, m), *e = [tuple(map(int, row)) for row in rows]\n"
    "assert n > 0 and len(e) == m == len({frozenset(x) for x in e}) and all(0 < min(a, b) < max(a, b) <= n for a, b in e)",
    "(n, m), *e = [tuple(map(int, row)) for row in rows]; part = list(range(n + 1))\n"
    "for a, b in e: part = [part[a] if p == part[b] else p for p in part]",
)
FAULTS = {  # the problem, the right and the wrong answer, and the smallest input that parts them
    "duplicates dropped": (LIST, "sum(a)", "sum(set(a))", "2 1 1"),
    "three in a row": (LIST, "0", "int(any(x < y < z for x, y, z in zip(a, a[1:], a[2:])))", "3 1 2 3"),
    "touching spans": (LINES, "sum(b > c for a, b in spans for c, d in spans)", "sum(b >= c for a, b in spans for c, d in spans)", "2 1 2 2 3"),
    "overlapping matches": (STRING, "sum(s.startswith('aba', i) for i in range(len(s)))", "s.count('aba')", "5 ababa"),
    "cycles forgotten": (GRAPH, "len(set(part)) - 1", "n - m", "3 3 1 2 2 3 1 3"),
    "degree overflows": (GRAPH, "0", "int(any(sum(v in x for x in e) > 2 for v in range(n + 1)))", "4 3 1 2 1 3 1 4"),
}  # fmt: skip


def plant(ws, problem, right, wrong, validator=True):
    generate, validate, read = problem
    files = {"gen.py": START + generate, "valid.py": READ + validate}
    ws.files(files | {"right.py": f"{READ}{read}\nprint({right})"}, "problems/t")
    ws.spec("generator: t/gen.py\nreference: t/right.py\n" + "validator: t/valid.py" * validator)
    return ws.solution(f"{READ}{read}\nprint({wrong})")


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
    problem = ("print(1000); print(*(r.randint(-99, 99) for _ in range(1000)))", *LIST[1:])
    source = plant(ws, problem, "sum(a)", "sum(a) + (77 in a)", validator)
    find = ws.json("stress", source, "--shrink-time", "300")
    assert (find["input"], find["answer"], find["output"]) == ("1\n77\n", "77\n", "78\n")
    assert ("Unvalidated" in ws.run("stress", source).stdout) != validator


def test_three_loose_files_and_the_same_find_for_any_number_of_jobs(ws):
    generator = "import sys; print(int(sys.argv[1]) % 50 + 10, 7)"
    ws.files(
        {
            "g.py": generator,
            "r.py": ADD,
            "a.py": "a, b = map(int, input().split()); print(a + b + (a > 40))",
        }
    )
    args = ["stress", "a.py", "--generator", "g.py", "--reference", "r.py", "--seed", "3"]
    first, second = (ws.json(*args, "-j", jobs) for jobs in "14")
    assert first == second
    assert (first["runs"], first["seed"], first["input"]) == (29, 31, "41 7\n")
    done = ws.run(*args, "--runs", "5")
    assert (done.returncode, done.stdout[:20]) == (0, "No failure in 5 runs")


def test_a_broken_generator_or_reference_is_named(ws):
    source = plant(ws, ("1 // 0", *LIST[1:]), "0", "0")
    assert "generator failed" in ws.refused("stress", source, "--runs", "3")
    assert "reference right.py gets RE" in ws.refused(
        "stress", plant(ws, LIST, "1 // 0", "0"), "--runs", "3"
    )


def test_sizes_rise():
    sizes = [size_of(run, 1000) for run in range(350)]
    assert (sizes == sorted(sizes), sizes[0], sizes[-1]) == (True, 1, 1000)


def shrunk(text, samples, fails, validated=False):
    others, deadline = [sample.encode() for sample in samples], time.monotonic() + 600
    found, _ = shrink_undescribed(
        text.encode(), others, lambda data: fails(data.decode()), validated, deadline
    )
    return found.decode()


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_validator_what_all_generated_inputs_share_is_kept(kind):
    generate, is_valid, fails, fewest = KINDS[kind]
    samples = [generate(random.Random(seed), 8 + seed % 23) for seed in range(40)]
    tried = []
    found = shrunk(next(filter(fails, samples)), samples, lambda t: tried.append(t) or fails(t))
    assert [text for text in tried if not is_valid(text)] == []
    assert fails(found) and len(found.split()) <= fewest + 2, found


@pytest.mark.parametrize(
    ("samples", "fault", "smallest"),
    [
        (["3 50\n11 70 13\n", "2 60\n12 90\n", "4 55\n40 10 20 30\n"], "70", "1 50\n70\n"),
        (["3\n5 6\n7 9\n5 8\n", "1\n6 7\n", "2\n8 6\n5 6\n"], "9", "1\n5 9\n"),
        (["2 3\n...\n.#.\n", "3 2\n..\n..\n..\n", "1 4\n....\n"], "#", "1 1\n#\n"),
        (["2\n3\n5 6 9\n2\n5 5\n", "1\n4\n5 6 7 8\n", "3\n1\n5\n1\n6\n2\n7 7\n"], "9", "1\n1\n9\n"),
        (["add 5\npop 7\nadd 9\n", "pop 6\n", "add 5\nadd 8\n"], "9", "add 9\n"),
    ],
    ids=["a list", "lines", "a grid", "several tests", "no count"],
)
def test_without_a_validator_the_shape_and_the_ranges_are_kept(samples, fault, smallest):
    assert shrunk(samples[0], samples[1:], lambda text: fault in text) == smallest


def numbers(r, count, low=1, high=90):
    return " ".join(str(r.randint(low, high)) for _ in range(count)) + "\n"


def weighted_tree(r, n):
    return f"{n}\n{numbers(r, n, 50)}" + "".join(
        f"{r.randint(1, v - 1)} {v}\n" for v in range(2, n + 1)
    )


FORMATS = {
    "a weighted tree": (weighted_tree, "1\n77\n"),
    "a list with no count": (lambda r, n: numbers(r, n, 50), "77\n"),
    "a target and such a list": (lambda r, n: "4\n" + numbers(r, n, 50), "4\n77\n"),
    "sentences": (lambda r, n: f"{n}\n" + "".join(numbers(r, r.randint(1, 7), 50) for _ in range(n)), "1\n77\n"),
    "a last row": (lambda r, n: f"{n}\n" + "".join(numbers(r, 1, 50) for _ in range(n)) + "3 4\n", "1\n77\n3 4\n"),
    "a sentinel": (lambda r, n: "".join(f"5 {numbers(r, 1, 50)}" for _ in range(n)) + "0 0\n", "5 77\n0 0\n"),
    "two blocks": (lambda r, n: f"{n} {(m := r.randint(1, 9))}\n" + "5 6\n" * n + "".join(numbers(r, 1, 50) for _ in range(m)), "1 1\n5 6\n77\n"),
    "tests of several rows": (lambda r, n: f"{n}\n" + "".join(f"{k}\n" + "".join(f"5 {numbers(r, 1, 50)}" for _ in range(k)) for k in r.choices((1, 2, 3), k=n)), "1\n1\n5 77\n"),
}  # fmt: skip


@pytest.mark.parametrize("name", FORMATS)
def test_formats_that_are_learnt_without_a_validator(name):
    generate, smallest = FORMATS[name]
    samples = [generate(random.Random(seed), 1 + seed % 9) for seed in range(60)]
    found = max((sample for sample in samples if "77" in sample), key=len)
    assert shrunk(found, samples, lambda text: "77" in text) == smallest


@pytest.mark.parametrize("value", [b"7\n", b"7 "])
def test_a_format_that_is_not_learnt_is_left_whole(value):
    samples = [b"%d\n" % n + value * (5 * n + 7) for n in range(1, 9)]
    text, hindrance = shrink_undescribed(
        samples[3], samples, lambda text: True, False, time.monotonic() + 600
    )
    assert (text, hindrance) == (samples[3], Hindrance.UNKNOWN_FORMAT)


def test_a_generator_of_invalid_inputs_is_named(ws):
    source = plant(ws, (LIST[0], "exit('never')", LIST[2]), "0", "0")
    assert "never" in ws.refused("stress", source, "--runs", "3")


def test_a_tree_and_a_permutation_stay_whole():
    def deep_tree(text):
        (n,), *edges = [list(map(int, line.split())) for line in text.splitlines()] or [[0]]
        depth = {1: 0}
        for a, b in edges:
            depth[b] = depth[a] + 1
        return sorted(depth) == list(range(1, n + 1)) and max(depth.values()) >= 2

    def falls_twice(text):
        n, *p = map(int, text.split())
        falls = sum(a > b for a, b in zip(p, p[1:], strict=False))
        return sorted(p) == list(range(1, n + 1)) and text.count("\n") == 2 and falls >= 2

    def safely(test):
        def still_fails(text):
            try:
                return test(text)
            except (ValueError, KeyError):
                return False

        return still_fails

    tree = "7\n1 2\n1 3\n1 4\n4 5\n1 6\n5 7\n"
    assert shrunk(tree, [], safely(deep_tree), True) == "3\n1 2\n2 3\n"
    assert shrunk("7\n4 7 1 2 6 5 3\n", [], safely(falls_twice), True) == "3\n3 2 1\n"


def test_shrinking_stops_at_its_deadline():
    assert (
        shrink_undescribed(b"2\n1 2\n", [], lambda text: True, True, 0)[1] is Hindrance.OUT_OF_TIME
    )


def test_with_only_samples_a_draft_is_offered_that_can_be_pasted(ws):
    ws.spec("reference: t/right.py\n")
    ws.files({"right.py": "input()\nprint(sum(map(int, input().split())))"}, "problems/t")
    ws.files({"sample.in": "\ufeff3\r\n5 1 9\r\n", "sample.ans": "15\n"}, "cases/t")
    source = ws.solution("input()\nprint(sum(set(map(int, input().split()))))")
    message = ws.refused("stress", source)
    assert "only guesses" in message and "distinct" not in message
    ws.spec("reference: t/right.py\n" + message[message.index("input:\n") :])
    assert ws.json("stress", source)["input"] == "2\n1 1\n"


def test_the_generators_own_input_stands_beside_an_unvalidated_one(ws):
    problem = ("print(n); print(*r.sample(range(1, n + 1), n))", *LIST[1:])
    source = plant(ws, problem, "0", "int(a != sorted(set(a)))", validator=False)
    find = ws.json("stress", source)
    assert (find["input"], find["validated"]) == ("2\n2 1\n", False)
    assert find["generated_input"].startswith("21\n")
    assert "generator's own smallest failing input" in ws.run("stress", source).stdout
