import shutil
import zipfile

import pytest
from programs import ADD, burn, needs

from judge.formats.load import load

NEW = "problem_format_version: 2025-09\n"
ECHO = "print(input())\n"


def cases(**named):
    """`secret_a_1="x"` is data/secret/a/1, with x for its input and its answer."""
    names = {f"data/{name.replace('_', '/')}": text for name, text in named.items()}
    return {f"{name}.{end}": f"{text}\n" for name, text in names.items() for end in ("in", "ans")}


def package(ws, spec, files, name="p"):
    return ws.files({"problem.yaml": spec, ".timelimit": "9\n", **files}, name)


def outcome(ws, path):
    result = ws.json("verify", path)
    return {r["submission"]: r["ok"] for r in result["results"]}, result


@pytest.mark.parametrize(
    ("flags", "answer", "output", "verdict"),
    [
        ("", "YES", "yes", "AC"),
        ("case_sensitive", "YES", "yes", "WA"),
        ("space_change_sensitive", "a b", "a  b", "WA"),
        ("float_tolerance 1e-6", "1000000007", "1000000008", "AC"),
        ("float_absolute_tolerance 1e-6", "1000000007", "1000000008", "WA"),
    ],
)
def test_the_default_validator_keeps_its_own_rules(ws, flags, answer, output, verdict):
    path = package(ws, f"validator_flags: {flags}", cases(secret_1=answer))
    assert ws.submit(f"print({output!r})", "a.py", "-p", path)["verdict"] == verdict


def test_legacy_expectations_and_a_derived_time_limit(ws):
    solutions = {
        "accepted/a.py": burn(0.45) + ECHO,
        "accepted/parts/main.py": "import helper",
        "accepted/parts/helper.py": ECHO,
        "accepted/old.py": "#!/usr/bin/env python2\nprint raw_input()",
        "accepted/older.py": "print(str(raw_input()))",
        "accepted/oldest.py": "for line in [input()]: print line",
        "accepted/a.lisp": "(write-line (read-line))",
        "wrong_answer/w.py": "print(0)",
        "wrong_answer/misfiled.py": ECHO,
        "run_time_error/wrong_first.py": "assert input() == 'a'",
        "run_time_error/memory.py": "x = [0] * 10**14",
    }
    files = cases(sample_1="a", secret_1="b") | {
        f"submissions/{k}": v for k, v in solutions.items()
    }
    path = package(ws, "limits: {time_multiplier: 10}", files)
    (path / ".timelimit").unlink()
    before = sorted(path.rglob("*"))
    agreed, result = outcome(ws, path)
    assert [name for name, ok in agreed.items() if not ok] == ["wrong_answer/misfiled.py"]
    assert [one["submission"][9:] for one in result["skipped"]] == [
        "a.lisp",
        "old.py",
        "older.py",
        "oldest.py",
    ]
    (limit,) = {r["limits"]["time"] for r in result["results"]}
    assert 5 <= limit <= 15
    assert ws.json("submit", path / "submissions/accepted/parts")["limits"]["time"] == limit
    assert sorted(path.rglob("*")) == before


def test_domjudge_states_the_limit(ws):
    files = cases(secret_1="a") | {"domjudge-problem.ini": "probid=A\ntimelimit='2.5'\n"}
    assert ws.json("show", ws.files(files, "p"))["limits"]["time"] == 2.5


def test_legacy_scoring_with_inherited_settings_and_a_grader(ws):
    files = cases(sample_1="x", secret_a_1="a", secret_a_2="a", secret_b_1="x", secret_c_1="a")
    files |= {
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted\naccept_score: 20",
        "data/secret/a/testdata.yaml": "grader_flags: min",
        "data/secret/c/testdata.yaml": "grading: custom\ngrader_flags: 3",
        "graders/g.py": "import sys; v, s = input().split(); print(v, float(s) * int(sys.argv[1]))",
        "submissions/partially_accepted/a.py": "print('a')",
        "submissions/partially_accepted/full.py": ECHO,
    }
    agreed, result = outcome(ws, package(ws, "type: scoring", files))
    assert [r["score"] for r in result["results"]] == [80, 100]
    assert list(agreed.values()) == [True, False]


def test_2025_scoring_arguments_files_and_expectations(ws):
    files = cases(sample_1="a", secret_g1_1="a", secret_g2_1="a", secret_g2_2="b", secret_g3_1="a")
    files |= {
        "data/secret/g1/test_group.yaml": "max_score: {{first}}\nargs: [x]",
        "data/secret/g1/1.files/note": "",
        "data/secret/g2/test_group.yaml": "max_score: 40\nscore_aggregation: sum",
        "data/secret/g3/test_group.yaml": "max_score: 50\nrequire_pass: secret/g1",
        "include/python3/given.py": "WORD = open('word.txt').read()",
        "include/python3/word.txt": "a",
        "submissions/wrong_answer/word.py": "from given import WORD; print(WORD)",
        "submissions/other/main.py": "import os, sys; print('z' if sys.argv[1:] and os.path.exists('note') else input())",
        "submissions/other/liar.py": "",
        "submissions/submissions.yaml": "wrong_answer/*:\n  score: 80\n  secret/g{1,3}: {permitted: [AC]}\n"
        "other/main.py: {score: [39, 41], required: [WA]}\nother/liar.py: {required: [TLE]}",
    }  # fmt: skip
    spec = NEW + "type: scoring\nconstants: {first: 10}\nlimits: {time_limit: 3}"
    agreed, result = outcome(ws, package(ws, spec, files))
    assert agreed == {"other/liar.py": False, "other/main.py": True, "wrong_answer/word.py": True}
    assert result["results"][1]["groups"][-1]["message"] == "requires secret/g1"


@needs("gcc")
def test_a_validator_with_build_and_run_scripts_gets_its_arguments(ws):
    files = cases(secret_1="a") | {
        "data/secret/test_group.yaml": "output_validator_args: ['42']",
        "output_validator/build": "#!/bin/bash\nset -eo pipefail\ncc -o run v.c\nchmod +x run\n",
        "output_validator/v.c": "#include <stdlib.h>\nint main(int n, char **v) { return atoi(v[4]); }",
    }
    assert ws.submit("", "a.py", "-p", package(ws, NEW, files))["verdict"] == "AC"


def test_interactive(ws):
    talk = "print(7, flush=True); exit(42 if input() == '7' else 43)"
    files = cases(secret_1="") | {"output_validators/talk/talk.py": talk}
    path = package(ws, "validation: custom interactive", files)
    assert ws.submit(ECHO, "a.py", "-p", path)["verdict"] == "AC"


def test_a_contest_names_what_it_cannot_judge_and_validates_inputs(ws):
    files = cases(secret_1="a") | {"submissions/accepted/a.py": ECHO}
    package(ws, NEW + "type: [submit-answer]", files, "contest/day1/a")
    package(ws, "", files | {"input_validators/v.py": "exit('too short')"}, "contest/day1/b")
    agreed, result = outcome(ws, "contest")
    assert agreed == {"accepted/a.py": True}
    assert "submit-answer" in result["skipped"][0]["reason"]
    assert "too short" in result["faults"][0]
    assert "submit-answer" in ws.refused("show", "contest/day1/a")


def test_a_zip_is_judged_where_it_lies(ws):
    path = package(ws, "name: Echo", cases(secret_1="a"))
    archive = shutil.make_archive(ws.path / "echo", "zip", ws.path, "p")
    shutil.rmtree(path)
    assert ws.submit(ECHO, "a.py", "-p", archive)["verdict"] == "AC"
    assert ws.json("show", archive)["title"] == "Echo"


@pytest.mark.parametrize("kind", ["path", "link", "size", "broken"])
def test_a_bad_zip_is_refused(ws, kind):
    with zipfile.ZipFile(ws.path / "p.zip", "w", zipfile.ZIP_BZIP2) as archive:
        entry = zipfile.ZipInfo("../escaped" if kind == "path" else "data/secret/1.in")
        entry.external_attr = (0o120777 if kind == "link" else 0o100644) << 16
        content = bytes(140 << 20) if kind == "size" else str(ws.solution(ADD))
        archive.writestr(entry, content, zipfile.ZIP_BZIP2)
    if kind == "broken":
        ws.write("p.zip", "not a zip")
    words = {"size": "too much", "broken": "cannot be unpacked"}.get(kind, "outside")
    assert words in ws.refused("show", "p.zip")


def test_the_folder_marks_samples_and_no_name_does(ws):
    problem = load(package(ws, "", cases(sample_1="a", secret_example="b")))
    assert [(case.name, case.sample) for case in problem.cases] == [
        ("sample/1", True),
        ("secret/example", False),
    ]
    assert (problem.notes, problem.authoring.faults) == ((), ())


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"data/secret/.gitkeep": ""}, "secret has no cases"),
        ({"generators/generators.yaml": ""}, "generators.yaml"),
        (cases(secret_1="a") | {"data/secret/g/2.ans": ""}, "2.ans has no input"),
    ],
)
def test_missing_data_is_named(ws, files, words):
    problem = load(package(ws, "", cases(sample_1="a") | files))
    assert problem.notes == problem.authoring.faults
    assert [words in note for note in problem.notes] == [True]
    assert ws.run("verify", problem.path).returncode == 1


def test_tolerances_in_flags_that_check_nothing(ws):
    files = cases(secret_1="1", secret_2="2")
    files["data/secret/testdata.yaml"] = "\noutput_validator_flags: float_absolute_tolerance 1e4"
    own, inherited = load(package(ws, "validator_flags: float_tolerance 1e6", files)).notes
    assert "problem.yaml:1: " in own and "mean 1e-6" in own
    assert "testdata.yaml:2: " in inherited and "mean 1e-4" in inherited
    for figure in ("inf", "nan", "-1"):
        path = package(ws, f"validator_flags: float_tolerance {figure}", files)
        assert "from 0 up" in ws.refused("show", path)


@pytest.mark.parametrize(
    ("spec", "ini", "result"),
    [
        ("", "special_compare = 'any' ; ours", "AC"),
        ("validation: custom", "special_compare = p_cmp", "AC"),
        ("validation: custom interactive", "special_run = p_run", "AC"),
        ("", "special_compare =\nspecial_run = run\n; special_run = old", "WA"),
        ("", "name = P\nspecial_compare = float", "ini:2: special_compare names float"),
        ("validation: custom", 'special_run = "any"', "ini:1: special_run names any"),
    ],
)
def test_domjudges_special_programs_are_read_or_refused(ws, spec, ini, result):
    files = {"domjudge-problem.ini": ini, "output_validators/any/v.py": "exit(42)"}
    done = ws.run("submit", ws.solution(""), "-p", package(ws, spec, cases(secret_1="a") | files))
    assert result in (done.stdout + done.stderr).splitlines()[-1]


def test_a_partially_accepted_solution_is_accepted_overall(ws):
    files = cases(secret_1="a", secret_2="b") | {
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: accept_if_any_accepted\nrange: 0 2",
        "submissions/partially_accepted/half.py": "print('a')",
        "submissions/partially_accepted/nothing.py": "",
    }
    _, result = outcome(ws, package(ws, "type: scoring", files))
    assert [r["disagreements"] for r in result["results"]] == [[], ["expected AC, got WA"]]


def test_where_less_is_better_the_lowest_score_is_not_partial(ws):
    files = cases(secret_1="a") | {"submissions/partially_accepted/a.py": ECHO}
    for low, ok in ((0, True), (1, False)):
        files["data/testdata.yaml"] = f"range: {low} 9"
        path = package(ws, "type: scoring\ngrading: {objective: min}", files)
        assert ws.json("verify", path)["ok"] == ok


SCORER = "import sys\nfor name, text in {}.items(): open(sys.argv[3] + name + '.txt', 'w').write(text)\nexit(42)"


@pytest.mark.parametrize(
    ("settings", "written", "result"),
    [
        ("", {"score": "100"}, 100),
        ("", {"score": "-1"}, "negative"),
        ("", {"score": "100.5"}, "worth 100"),
        ("", {"score": "1", "score_multiplier": "1"}, "both"),
        ("score_aggregation: pass-fail", {"score_multiplier": "0.5"}, "pass-fail"),
        ("max_score: unbounded", {"score": "1e4"}, 10000),
        ("max_score: unbounded", {}, "no score.txt"),
        ("range: -9 9", {"score": "-1"}, -1),
        ("range: 0 9", {"score": "-1"}, "from 0 to 9"),
        ("range: 0 9", {"score": "10"}, "from 0 to 9"),
    ],
)
def test_a_score_that_the_format_rules_out_is_a_judging_error(ws, settings, written, result):
    legacy = "range" in settings
    files = cases(secret_1="a") if legacy else cases(sample_1="a", secret_1="a")
    files["data/secret/testdata.yaml" if legacy else "data/secret/test_group.yaml"] = settings
    files["output_validator/v.py"] = SCORER.format(written)
    path = package(ws, ("validation: custom\n" if legacy else NEW) + "type: scoring", files)
    report = ws.submit("", "a.py", "-p", path)
    if isinstance(result, str):
        assert (report["verdict"], result in report["message"]) == ("JE", True), report["message"]
    else:
        assert (report["verdict"], report["score"]) == ("AC", result)


def test_groups_that_add_up_to_more_than_the_maximum(ws):
    files = cases(secret_a_1="a", secret_b_1="b")
    files |= {f"data/secret/{name}/test_group.yaml": "max_score: 60" for name in "ab"}
    report = ws.submit(ECHO, "a.py", "-p", package(ws, NEW + "type: scoring", files))
    assert (report["verdict"], "secret scores 120" in report["message"]) == ("JE", True)


def test_a_wrong_solution_may_fail_only_a_sample(ws):
    files = cases(sample_1="x", secret_a_1="a", secret_b_1="b") | {
        "data/secret/a/test_group.yaml": "max_score: 100",
        "data/secret/b/test_group.yaml": "max_score: 0",
        "submissions/wrong_answer/sample.py": "print(input().replace('x', ''))",
        "submissions/wrong_answer/secret.py": "print('a')",
    }
    agreed, result = outcome(ws, package(ws, NEW + "type: scoring", files))
    assert list(agreed.values()) == [True, False]
    assert "sample/1 fails, and costs no points" in result["results"][0]["warnings"]


def test_a_zip_in_a_contests_folder_is_named(ws):
    package(ws, "", cases(secret_1="a") | {"submissions/accepted/a.py": ECHO}, "contest/a")
    ws.files({"a.zip": "", "b.zip": ""}, "contest")
    said = ws.run("verify", "contest").stderr
    assert ("b.zip is passed over" in said, "a.zip" in said) == (True, False)
