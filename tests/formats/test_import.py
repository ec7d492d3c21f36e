"""Which files `case import` and `--cases` take for a case."""

import json

import pytest

from judge.formats import layouts


def paired(ws, *files):
    top = ws.files(dict.fromkeys(files, ""), "got")
    pairs, left = layouts.pair_up(top)
    return [(name, *(str(p.relative_to(top)) for p in paths)) for name, *paths in pairs], left


@pytest.mark.parametrize(
    "row",
    [
        "add_0 add_input0.txt add_output0.txt",
        "1 in_1 out_1",
        "1 1-in.txt 1-expected.txt",
        "test3 testIn3 testOut3",
        "test3 testin3.txt testout3.txt",
        "a input/a output/a",
        "T_1 T_INPUT_1.TXT T_ANSWER_1.TXT",
        "sample_2 sample_input_2.txt sample_expected_output_2.txt",
        "add1 addinput1.dat addoutput1.dat",
        "big in-big.txt sol-big.txt",
        "1 1.stdin 1.stdout",
        "01 in/in01.txt out/in01.txt",
        "sum-in-range in/sum-in-range.txt out/sum-in-range.txt",
        "log_in_1 log_in_1.in log_in_1.out",
        "1 test_inputs/1.txt test_outputs/1.txt",
        "1a task.in.1a task.out.1a",
        "1 in/1.txt 1.out",
        "1 1.in 1.a",
        "case input.txt output.txt",
    ],
)
def test_pairs(ws, row):
    name, given, answer = row.split()
    assert paired(ws, given, answer) == ([(name, given, answer)], [])


@pytest.mark.parametrize(
    "row",
    [
        "min1 mout1",
        "main maout",
        "MIN1 MOUT1",
        "inner1 outner1",
        "a_in1 b_out1",
        "a.in.1 b.out.1",
        "in1 out01",
        "input.py output.py",
        "1/in 2/out",
        "in_1_out out_1_in",
    ],
)
def test_no_pairs(ws, row):
    assert paired(ws, *row.split()) == ([], row.split())


def test_a_programs_own_files_are_passed_over(ws):
    found = paired(ws, "main", "main.in", "main.out", "main.expected")
    assert found == ([("main", "main.in", "main.expected")], ["main", "main.out"])


def test_two_series_keep_apart(ws):
    pairs, _ = paired(ws, "t.in.1", "t.out.1", "t.dummy.in.1", "t.dummy.out.1")
    assert pairs == [("t.1", "t.in.1", "t.out.1"), ("t.dummy.1", "t.dummy.in.1", "t.dummy.out.1")]


def test_a_folder_of_cases_is_paired_too(ws):
    ws.files({"add_input0.txt": "1 1", "add_output0.txt": "2", "add_input1.txt": ""}, "got")
    done = ws.run("submit", ws.write("a.py", "print(2)"), "--cases", "got", "--json")
    assert [(c["name"], c["verdict"]) for c in json.loads(done.stdout)["cases"]] == [
        ("add_0", "AC")
    ]
    assert "add_input1.txt pairs with no file" in done.stderr


def saved(ws, file, name, given):
    problem = {"name": name, "tests": [{"input": given, "output": "2"}]}
    ws.write(f".cph/{file}", json.dumps(problem))


def inputs(ws):
    return sorted(path.read_text() for path in ws.path.glob("cases/t/*.in"))


def test_the_problems_of_a_cph_folder_are_not_mixed(ws):
    saved(ws, ".a.cpp_1.prob", "A. Alpha", "1")
    saved(ws, ".a.py_2.prob", "A. Alpha", "2")
    saved(ws, ".b.cpp_3.prob", "Beta", "3")
    message = ws.refused("case", "import", "t", ".cph")
    assert "A. Alpha: .cph/.a.cpp_1.prob\n  Beta: .cph/.b.cpp_3.prob" in message
    assert inputs(ws) == []
    ws.spec("title: a - alpha")
    assert "only A. Alpha is imported" in ws.run("case", "import", "t", ".cph").stderr
    assert inputs(ws) == ["1\n", "2\n"]
    assert ws.run("case", "import", "t", ".cph/.b.cpp_3.prob").returncode == 0
    assert inputs(ws) == ["1\n", "2\n", "3\n"]
