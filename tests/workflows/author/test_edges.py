"""Cases that come from a description, and the commands that check cases against one."""

import contextlib
import json
import re
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
from programs import c, needs

from judge.sandbox.blob import Blob

SUM = "input()\nprint(sum(map(int, input().split())))\n"
SPEC = """\
reference: ../ref.py
input:
  format: |
    n
    a[n]
  where: {n: 1..50, a: -7..7}
"""
GROUPS = "groups:\n  small: {points: 30, where: {n: 1..3}}\n  full: {points: 70}\n"


@pytest.fixture
def ws(ws):
    ws.write("ref.py", SUM)
    ws.spec(SPEC)
    return ws


def edges(ws):
    cases = ws.json("case", "generate", "t", "--edges")["cases"]
    return {case["name"]: case["status"] for case in cases}


def texts(ws, pattern):
    folder = ws.path / "cases/t"
    return {str(file.relative_to(folder)): file.read_text() for file in folder.glob(pattern)}


def test_edges_reach_both_ends_and_a_second_run_changes_nothing(ws):
    assert set(edges(ws).values()) == {"made"}
    before = texts(ws, "*")
    assert before["edge-smallest.in"] == "1\n-7\n"
    assert (before["edge-lowest.ans"], before["edge-highest.ans"]) == ("-350\n", "350\n")
    ws.spec(f"# the lines move\n{SPEC}")
    assert set(edges(ws).values()) == {"unchanged"}
    assert texts(ws, "*") == before


def test_large_edges_are_the_same_from_one_process_as_from_several(ws):
    ws.spec(SPEC.replace("1..50", "1..5e4") + "groups:\n  all: {points: 1, where: {a: 3..4}}\n")
    made = []
    for jobs in ("1", "3"):
        cases = ws.json("case", "generate", "t", "--edges", "-j", jobs)["cases"]
        made.append((cases, texts(ws, "*/*")))
        shutil.rmtree(ws.path / "cases")
    assert made[0] == made[1]
    assert made[0][1]["all/edge-highest.ans"] == "200000\n"


def test_large_edges_take_no_more_processes_under_a_low_ulimit(ws):
    ws.spec(SPEC.replace("1..50", "1..5e4"))
    few = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))}
    with ws.start("case", "generate", "t", "--edges", "-j", "2", **few) as judge:
        while judge.poll() is None:
            assert not workers_of(judge.pid)
            time.sleep(0.02)
    assert judge.returncode == 0


def test_ctrl_c_ends_the_processes_that_make_inputs(ws):
    ws.spec(SPEC.replace("-7..7", "1..1e9 distinct").replace("1..50", "1..3e6"))
    with ws.start("case", "generate", "t", "--edges", "-j", "2") as judge:
        while len(workers := workers_of(judge.pid)) < 2:
            assert judge.poll() is None
            time.sleep(0.01)
        judge.send_signal(signal.SIGINT)
        assert "Traceback" not in judge.communicate()[1]
    assert judge.returncode == 130
    assert not any(Path(f"/proc/{pid}").exists() for pid in workers)


def workers_of(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # one has just ended
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for file in lists for child in file.read_text().split()]
        commands = {child: Path(f"/proc/{child}/cmdline").read_text() for child in children}
        return [child for child in children if "judge.workers" in commands[child]]
    return []


def test_a_grid_with_a_bound_on_its_area_is_wide_tall_and_square(ws):
    where = "{n m: 1..36, sum n*m: 36, a: 7}"
    ws.spec(f'reference: ../ref.py\ninput: {{format: "n m\\nn: a[m]", where: {where}}}')
    edges(ws)
    sizes = {name: text.partition("\n")[0] for name, text in texts(ws, "*.in").items()}
    assert sizes == {
        "edge-smallest.in": "1 1",
        "edge-random.in": "6 6",
        "edge-only-n-high.in": "36 1",
        "edge-only-m-high.in": "1 36",
    }


def test_the_edges_of_an_earlier_release_stay_until_they_are_asked_for_again(ws):
    ws.spec(SPEC.replace("-7..7", "7") + "generator: ../gen.py\ngenerate: {listed: ''}\n")
    ws.write("gen.py", "print('2\\n7 7')")
    edges(ws)
    fresh, record = texts(ws, "edge-*"), ws.path / "cases/t/.generated.json"
    ws.case("edge-random", "3\n7 7 7\n", "21\n")
    earlier = json.loads(record.read_text())
    for name in ("edge-smallest", "edge-random"):
        del earlier["cases"][name]["shapes"]
    for end, content in (("in", b"3\n7 7 7\n"), ("ans", b"21\n")):
        earlier["cases"]["edge-random"][end] = Blob.of(content).digest()
    record.write_text(json.dumps(earlier))
    before = texts(ws, "edge-*")
    assert ws.run("case", "generate", "t").returncode == 0
    assert ws.submit(SUM)["verdict"] == "AC"
    assert texts(ws, "edge-*") == before != fresh
    done = edges(ws)
    assert (done["edge-random"], done["edge-smallest"]) == ("made", "unchanged")
    assert texts(ws, "edge-*") == fresh


def test_each_group_gets_edges_under_its_own_rules(ws):
    ws.spec(f"{SPEC}{GROUPS}  samples: {{}}\n")
    assert {name.partition("/")[0] for name in edges(ws)} == {"small", "full"}
    answers = texts(ws, "*/edge-highest.ans")
    assert answers == {"small/edge-highest.ans": "21\n", "full/edge-highest.ans": "350\n"}
    ws.solution(SUM)
    assert ws.json("verify")["ok"]


def test_an_early_group_without_rules_is_pointed_out(ws):
    ws.spec(SPEC + GROUPS.replace(", where: {n: 1..3}", ""))
    said = ws.run("case", "generate", "t", "--edges").stderr
    assert re.findall(r"group (\w+) has no `where`", said) == ["small"]


def test_no_input_comes_twice(ws):
    ws.spec(SPEC.replace("-7..7", "7"))
    ws.case("mine", "1\n7", "7\n")
    done = edges(ws)
    assert done["edge-smallest"] == done["edge-highest"] == "duplicate"
    assert sorted(texts(ws, "*.in")) == ["edge-random.in", "mine.in"]


def test_edges_follow_the_description_the_reference_and_the_groups(ws):
    edges(ws)
    ws.spec(SPEC.replace("-7..7", "-7..7 sorted").replace("50", "10"))
    assert edges(ws)["edge-reversed"] == "removed"
    assert texts(ws, "edge-reversed*") == {}
    assert texts(ws, "*")["edge-highest.ans"] == "70\n"
    ws.write("ref.py", "print(input())")
    edges(ws)
    assert texts(ws, "*")["edge-highest.ans"] == "10\n"
    ws.spec(SPEC + GROUPS)
    edges(ws)
    assert texts(ws, "*.in") == {}


def test_cases_made_by_hand_are_kept(ws):
    ws.case("edge-lowest", "1\n1\n", "1\n")
    edges(ws)
    ws.write("cases/t/edge-highest.ans", "mine\n")
    ws.write("cases/t/edge-reversed.in", "1\n2\n")
    ws.spec(SPEC.replace("-7..7", "0..5 sorted"))
    done = edges(ws)
    assert done["edge-lowest"] == done["edge-highest"] == "kept"
    found = texts(ws, "*")
    assert (found["edge-lowest.in"], found["edge-highest.ans"]) == ("1\n1\n", "mine\n")
    assert found["edge-reversed.in"] == "1\n2\n"


def test_a_shape_that_a_program_fails_on_is_reported_and_skipped(ws):
    ws.spec(f"{SPEC}validator: ../valid.py")
    ws.write("valid.py", "input()\nif set(input().split()) == {'7'}: exit('all sevens')")
    ws.write("ref.py", "assert input() != '1'\nprint(0)")
    done = ws.run("case", "generate", "t", "--edges")
    assert done.returncode == 0
    assert "edge-highest: the validator valid.py refuses the input: all sevens" in done.stderr
    assert "edge-smallest: the reference ref.py gets RE" in done.stderr
    assert not {"edge-highest.in", "edge-smallest.in"} & texts(ws, "*").keys()
    assert "edge-lowest.in" in texts(ws, "*")


def test_a_reference_that_fails_on_everything_is_no_success(ws):
    ws.write("ref.py", "exit(1)")
    assert ws.run("case", "generate", "t", "--edges").returncode == 1


def test_a_reference_that_does_not_compile_costs_no_case(ws):
    edges(ws)
    before = texts(ws, "*")
    ws.write("ref.py", "print(")
    assert ws.run("case", "generate", "t", "--edges").returncode > 1
    assert texts(ws, "*") == before


def test_large_files_are_pointed_out(ws):
    ws.spec("reference: ../ref.py\ninput: {format: n, where: {n: 1}}")
    ws.write("ref.py", "print('x' * (11 << 20))")
    said = ws.run("case", "generate", "t", "--edges").stderr
    assert "the largest is edge-smallest, with 11" in said


def test_edges_need_a_description_and_a_reference(ws):
    assert "--edges" in ws.refused("case", "generate", "t")
    ws.spec(SPEC.partition("\n")[2])
    assert "add `reference: FILE`" in ws.refused("case", "generate", "t", "--edges")
    ws.spec("reference: ../ref.py")
    assert "add `input`" in ws.refused("case", "generate", "t", "--edges")
    assert not (ws.path / "cases").exists()


def test_listed_cases_live_beside_edges_and_meet_a_changed_description(ws):
    listed = "generator: ../gen.py\ngenerate: {one: 1}\n"
    ws.write("gen.py", "print(2)\nprint(5, 6)")
    ws.spec(SPEC + listed)
    edges(ws)
    assert [case["name"] for case in ws.json("case", "generate", "t")["cases"]] == ["one"]
    ws.spec(SPEC.replace("-7..7", "0..5") + listed)
    said = ws.refused("case", "generate", "t")
    assert "`a: 0..5`" in said and "the edge cases are out of date" in said


@pytest.mark.parametrize(
    ("spec", "line"),
    [
        (SPEC.replace("a[n]", "a[m]"), 5),
        (SPEC.replace("1..50", "20..50").replace("7}", "7 distinct}"), 6),
        (SPEC + GROUPS.replace("1..3", "60..70"), 8),
    ],
)
def test_a_faulty_description_is_reported_once_even_with_no_cases(ws, spec, line):
    ws.spec(spec)
    ws.files({"1.in": "1\n1\n", "1.out": "1\n", "2.in": "1\n2\n", "2.out": "2\n"}, "new")
    for call in (("verify", "t"), ("case", "import", "t", "new")):
        assert re.findall(r"t\.yaml:(\d+)", ws.refused(*call)) == [str(line)]


def test_verify_checks_each_case_under_its_groups_rules(ws):
    ws.spec(SPEC + GROUPS)
    ws.solution(SUM)
    for name in ("small/1", "full/1"):
        ws.case(name, "4\r\n1 1 1 1", "4\n")
    (fault,) = ws.json("verify")["faults"]
    assert "small/1.in" in fault and "`n: 1..3` of group small" in fault


def test_import_and_edit_object_to_what_breaks_the_description(ws):
    ws.files({"1.in": "1\n1\n", "1.out": "1\n", "2.in": "1\n8\n", "2.out": "8\n"}, "new")
    cases = ws.json("case", "import", "t", "new")["cases"]
    assert [case["status"] for case in cases] == ["imported", "refused"]
    done = ws.run("case", "edit", "t", "1", env={"VISUAL": "sed -i 2s/1/9/"})
    assert done.returncode == 1 and "`a: -7..7`" in done.stderr
    assert texts(ws, "*.in") == {"1.in": "1\n9\n"}


@needs("gcc")
@pytest.mark.parametrize(("fails_from", "group"), [(2, "small"), (5, "full")])
def test_a_find_goes_into_the_first_group_whose_rules_it_meets(ws, fails_from, group):
    ws.spec(SPEC.replace("ref.py", "ref.c") + GROUPS)  # in C, since shrinking runs both many times
    add = 'int n, a, sum = 0; scanf("%d", &n); while (scanf("%d", &a) == 1) sum += a;'
    ws.write("ref.c", c(f'{add} printf("%d", sum);'))
    wrong = c(f'{add} printf("%d", sum + (n >= {fails_from}));')
    ws.run("stress", ws.solution(wrong, "a.c"), "--save")
    assert list(texts(ws, "**/*.in")) == [f"{group}/stress-1.in"]


def test_show_prints_the_description(ws):
    ws.spec(SPEC + GROUPS)
    shown = "  n\n  a[n]\nwhere\n  n: 1..50\n  a: -7..7\nand in group small\n  n: 1..3\n"
    assert shown in ws.run("show", "t").stdout
    assert ws.json("show", "t")["input"]["groups"] == {"small": {"n": "1..3"}}


def test_the_example_in_a_new_spec_works_once_uncommented(ws):
    ws.run("new", "u")
    spec = ws.path / "problems/u.yaml"
    spec.write_text(re.sub(r"(?m)^# (?=input:|  )", "", spec.read_text()))
    assert "`a: 1..1e9`" in ws.refused("case", "add", "u", "--input", "1\n0", "--answer", "0")


def test_a_shape_that_cannot_be_made_is_named_with_its_rule(ws):
    where = """{s: "[().]{0..400} balanced", 'count "(" in s': 0..40}"""
    ws.spec(f"reference: ../ref.py\ninput: {{format: s, where: {where}}}")
    ws.write("ref.py", "print(1)")
    cases = {one["name"]: one for one in ws.json("case", "generate", "t", "--edges")["cases"]}
    assert cases["edge-random"]["status"] == "skipped"
    assert "no large input was found that meets" in cases["edge-random"]["message"]
    notes = ws.json("explain", ws.solution("print(1)"), "--budget", "3")["notes"]
    assert any(re.match("Skipped .*no large input was found", note) for note in notes)
