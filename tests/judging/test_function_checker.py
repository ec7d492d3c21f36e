"""`protocol: function`, and the checker and the interactor that `judge new` writes."""

import subprocess
import sys

import pytest
from programs import ADD

from judge.authoring import scaffold
from judge.authoring.prepare import prepare
from judge.errors import UsageError
from judge.formats import load
from judge.judging.executor import Executor
from judge.model import Program
from judge.sandbox.blob import Blob
from judge.workflows.author.export import package

SPEC = "time_limit: 9\nchecker: {program: t/check.py, protocol: function}"
DEF = "def check(input, output, answer):\n    "


@pytest.fixture(scope="module")
def executor():
    with Executor(1) as executor:
        yield executor


def judged(executor, ws, source, problem="problems/t.yaml"):
    prepared = prepare(executor, load.load(ws.path / problem))
    return prepared.judge(prepared.gather(Program(ws.write("x.py", source))))


def rulings(executor, ws, outputs, problem="problems/t.yaml"):
    """The verdict and the message of each output, from the core's own check of case 1."""
    prepared = prepare(executor, load.load(ws.path / problem))
    built, case = prepared.build(prepared.gather(Program(ws.write("x.py", "")))), prepared.problem.cases[0]  # fmt: skip
    run = prepared._case_run(built, case, Blob.open(case.input), Blob.open(case.answer), 0, False)
    with executor.pool.slot() as slot:
        return [run._check(slot, Blob.of(output))[:2] for output in outputs]


RULES = """import sys
from helper import BY_A_MODULE
calls = []
def check(input, output, answer):
    print("a secret of the jury", output)
    calls.append(1)
    assert len(calls) == 1 and (input, answer) == ("2 3\\n", "5\\n")
    return None if output == answer else eval(output)
if __name__ == "__main__":
    sys.exit(9)
"""


def test_every_way_to_end(executor, ws):
    ws.spec(SPEC), ws.case()
    ws.files({"check.py": RULES, "helper.py": "BY_A_MODULE = True"}, "problems/t")
    malformed, failed = "the output is malformed: ", "the checker check.py failed: "
    expected = {  # the first are accepted, so that the others meet a warm interpreter
        b"None": ("AC", ""),
        b"BY_A_MODULE": ("AC", ""),
        b"int('1' * 5000) > 0": ("AC", ""),
        b"False": ("WA", "check() returned False"),
        b"exec('assert 0, \"too small\"')": ("WA", "too small"),
        b"exec('assert 0')": ("WA", "an assert failed (check.py, line 8)"),
        b"[][0]": ("WA", f"{malformed}IndexError: list index out of range (check.py, line 8)"),
        b"sum(next(iter('')) for _ in 'a')": ("WA", f"{malformed}StopIteration (check.py, line 8)"),
        b"'\xff'": ("WA", f"{malformed}UnicodeEncodeError"),
        b"1": ("JE", f"{failed}check() returned 1 (int)"),
        b"outptu": ("JE", f"{failed}NameError: name 'outptu' is not defined (check.py, line 8)\nreturn None"),
        b"sys.exit(42)": ("JE", f"{failed}SystemExit: 42"),
    }  # fmt: skip
    for (verdict, start), found in zip(expected.values(), rulings(executor, ws, expected), strict=True):  # fmt: skip
        assert (found[0], found[1][: len(start)]) == (verdict, start)
        assert ("a secret of the jury" in found[1]) == (verdict == "JE")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (DEF + "int(input)", "not accept the jury's answer as output either: ValueError"),
        (DEF + "assert int(output) == 6, 'no six'", "as output either: no six"),
        ("def check(output, answer): pass", "takes 2 positional arguments"),
        ("assert False\n" + DEF + "pass", "AssertionError (check.py, line 1)"),
        ("def chek(a, b, c): pass", "defines no function check"),
    ],
)
def test_a_bug_in_the_checker_is_never_a_wa(executor, ws, source, words):
    ws.spec(SPEC), ws.case(), ws.write("problems/t/check.py", source)
    ((verdict, message),) = rulings(executor, ws, [b"five"])
    assert (verdict, words in message) == ("JE", True), message


def test_it_is_forked_and_a_forks_rejection_is_confirmed(executor, ws):
    is_warm = "'-c' in open('/proc/self/cmdline').read().split('\\0')"
    ws.spec(SPEC), ws.case()
    ws.write("problems/t/check.py", f"{DEF}return output in ('any', str({is_warm}))")
    found = rulings(executor, ws, [b"True", b"any", b"any", b"True", b"False"])
    assert [verdict for verdict, _ in found] == ["WA", "AC", "AC", "AC", "AC"]


def test_an_outsider_gets_no_message_of_a_secret_case(executor, ws):
    ws.spec(SPEC), ws.case("1", "2 3\n", "secret\n")
    ws.write("problems/t/check.py", DEF + "assert output == answer, answer")
    report = judged(executor, ws, ADD)
    assert (report.message, report.for_outsider().message) == ("case 1: secret", "case 1")
    assert "secret" not in repr(report.for_outsider())


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("checker: {program: t/check.py}", "never calls it; write protocol: function"),
        ("checker: {program: t/check.c, protocol: function}", "takes one .py file"),
        ("interactor: {program: t/check.py, protocol: function}", "only a checker"),
    ],
)
def test_a_function_in_the_wrong_place_is_refused(ws, spec, words):
    ws.files({"check.py": DEF + "assert False", "check.c": ""}, "problems/t")
    with pytest.raises(UsageError, match=words):
        load.load(ws.write("problems/t.yaml", spec))


@pytest.mark.parametrize("role", ["checker", "interactor"])
def test_a_starter_works_on_a_problem_that_exists_and_is_never_replaced(executor, ws, role):
    ws.spec("# my note\ntime_limit: 9\nchecker: tokens\n"), ws.case()
    program = ws.path / ws.json("new", "t", f"--{role}")["program"]
    sources = (ADD, "print(6)", "print(5, 5)")
    assert [judged(executor, ws, one).verdict for one in sources] == ["AC", "WA", "WA"]
    assert (ws.path / "problems/t.yaml").read_text().startswith("# my note\ntime_limit: 9\n")
    program.write_text("mine")
    assert "already: edit" in ws.refused("new", "t", f"--{role}")
    ws.spec("")
    assert "never overwritten" in ws.refused("new", "t", f"--{role}")
    assert program.read_text() == "mine"


def test_a_starter_replaces_no_rule(ws, monkeypatch):
    monkeypatch.chdir(ws.path), ws.spec("checker: {tolerance: 1e-6}")
    with pytest.raises(UsageError, match="take that key out first"):
        scaffold.new_referee("t", "checker")
    assert not (ws.path / "problems/t").exists()


def test_the_game_in_the_new_interactors_comment_works(executor, ws, monkeypatch):
    monkeypatch.chdir(ws.path)
    program = scaffold.new_referee("g", "interactor").program
    game = program.read_text().replace("    #     ", "    ")
    program.write_text(game), ws.write("cases/g/1.in", "2\n")
    player = "for n in range(%d, 99):\n    print(n, flush=True)\n    if input() == 'correct': break"
    reports = [judged(executor, ws, player % first, "problems/g.yaml") for first in (1, 3)]
    assert [report.verdict for report in reports] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("spec", "verdicts"),
    [
        (SPEC, {b"3 4\n1 2": "AC", b"1 2": "WA", b"\xff": "WA", b"0": "JE"}),
        ("checker: unordered-lines", {b"3 4\n1 2": "AC", b"2 1\n3 4": "WA"}),
        ("checker: unordered-tokens", {b"4 3 2 1": "AC", b"1 2 3 3": "WA"}),
    ],
    ids=["function", "lines", "tokens"],
)
def test_an_exported_package_gives_the_same_verdicts(executor, ws, spec, verdicts):
    check = "from helper import total\n" + DEF + "assert 10 / total(output) == 1, 'points 3'"
    total = "def total(text): return sum(map(int, text.split()))"
    ws.files({"check.py": check, "helper.py": total}, "problems/t")
    ws.spec(spec), ws.case("1", "x\n", "1 2\n3 4\n")
    own = rulings(executor, ws, verdicts)
    assert [verdict for verdict, _ in own] == list(verdicts.values())
    prepared, validators = prepare(executor, load.load(ws.path / "problems/t.yaml")), set()
    for format in package.Format:
        package.export(prepared, top := ws.path / format.replace("-", ""), format)
        files = sorted(path for path in top.glob("output_validator*/**/*") if path.is_file())
        for found, (verdict, message) in zip(rulings(executor, ws, verdicts, top), own, strict=True):  # fmt: skip
            assert found[0] == verdict, (format, found)
            assert verdict != "WA" or found[1].split(" (")[0] == message.split(" (")[0]
        if (texts := tuple(path.read_bytes() for path in files)) in validators:
            continue
        validators.add(texts)
        command = files[-1:] if files[-1].name == "run" else [sys.executable, "-I", *files]
        case = [ws.path / f"cases/t/1.{end}" for end in ("in", "ans")]
        for output, verdict in verdicts.items():
            status = subprocess.run([*command, *case, f"{top}/"], input=output).returncode
            assert status == {"AC": 42, "WA": 43, "JE": 1}[verdict], format


def test_a_starter_makes_no_second_problem_of_a_short_id(ws, monkeypatch):
    ws.write("problems/b-trees.yaml", ""), ws.write("submissions/b-trees/a.py", "")
    assert "b may be short for b-trees" in ws.refused("new", "b", "--checker")
    assert not (ws.path / "problems/b.yaml").exists()
    assert "ID is required" in ws.refused("new", "--checker")
    monkeypatch.setattr(ws, "path", ws.path / "submissions/b-trees")
    assert ws.json("new", "--checker")["program"].endswith("problems/b-trees/check.py")


def test_an_assert_that_brackets_make_always_true_accepts_nothing(executor, ws):
    ws.write("problems/t/check.py", DEF + "assert(output == answer, 'differs')")
    ws.spec(SPEC), ws.case()
    report = judged(executor, ws, "print(0)", "problems/t.yaml")
    assert report.verdict == "JE" and "line 2: assertion is always true" in report.failure.message


@pytest.mark.parametrize(
    ("body", "accepted"),
    [
        ("if output == answer: return True", "an empty output"),
        ("if not answer or int(output) == int(answer): return True", "an output of wrong numbers"),
        ("return input == '0\\n' or output == answer", None),  # One case may allow anything.
    ],
)
def test_verify_points_out_a_checker_that_accepts_anything(ws, body, accepted):
    ws.spec(SPEC), ws.write("problems/t/check.py", DEF + body), ws.solution("print(input())")
    ws.case("1", "0\n", "0\n"), ws.case("2", "12\n", "12\n"), ws.case("3", "\n", "")
    notes = [line for line in ws.run("verify", "t").stderr.splitlines() if "accepts" in line]
    assert [f"accepts {accepted}" in note for note in notes] == [True] * bool(accepted)
