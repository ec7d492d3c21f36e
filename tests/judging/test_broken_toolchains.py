"""A toolchain that fails its own self-test gives JE. One that works leaves the blame where it is."""

import os

import pytest
from programs import needs

TEST = "self_test: 'read a b; echo $((a + b))'"
COMPILED = "build: './odd {sources}', run: 'sh {build}/{main}'"
INTERPRETED = "run: './odd {build}/{main}'"


def language(ws, keys, script):
    ws.write("judge.yaml", f"languages: {{odd: {{extensions: [.odd], {keys}}}}}")
    ws.write("odd", f"#!/bin/sh\n{script}\n").chmod(0o755)


@pytest.mark.parametrize("test", [TEST, ""])
@pytest.mark.parametrize("commands", [COMPILED, INTERPRETED])
def test_a_wrapper_that_cannot_start(ws, commands, test):
    language(ws, f"{commands}, {test}", 'exec $ODD_HOME/no/such/odd "$@"')
    report = ws.submit("echo 5", "a.odd")
    assert (report["verdict"], report["cases"]) == ("JE", [])
    assert "/no/such/odd" in report["message"] and "wrapper script" in report["message"]


@pytest.mark.parametrize(("commands", "own_fault"), [(COMPILED, "CE"), (INTERPRETED, "RE")])
def test_a_toolchain_that_breaks_and_is_mended(ws, commands, own_fault):
    real = ws.path / "tools/real"
    keys = f"{commands}, {TEST}, readable: ['{real.parent}']"
    language(ws, keys, f'exec {real} "$@"')
    works = f'#!/bin/sh\nexec sh {"-n" if commands == COMPILED else ""} "$@"\n'
    for state, verdicts in enumerate([("AC", own_fault), ("JE", "JE"), ("AC", own_fault)]):
        ws.write("tools/real", works).chmod(0o755)
        if state == 1:
            real.unlink()
        sources = (f"echo 5 # {min(state, 1)}", "if")
        assert tuple(ws.submit(source, "a.odd")["verdict"] for source in sources) == verdicts


@needs("gcc")
def test_a_built_in_language_behind_a_broken_wrapper(ws):
    ws.write("bin/gcc", '#!/bin/sh\necho "gcc: no licence" >&2; exit 1\n').chmod(0o755)
    env = {"PATH": f"{ws.path}/bin:{os.environ['PATH']}"}
    report = ws.submit("int main() {}", "a.c", env=env)
    assert report["verdict"] == "JE" and "no licence" in report["message"]


@needs("gcc")
@pytest.mark.parametrize("source", ["int main(void) { oops }", "int no_main;"])
def test_flags_that_refuse_the_self_test_leave_a_ce_alone(ws, source):
    ws.write("judge.yaml", "languages: {c: {build: 'gcc -nostdinc -o main {sources}'}}")
    assert ws.submit(source, "a.c")["verdict"] == "CE"


def test_the_self_test_is_built_once_for_ordinary_errors(ws, tmp_path):
    keys = f"{COMPILED}, {TEST}, env: {{LOG: '{{cache}}/log'}}"
    language(ws, keys, '[ "$1" = --version ] || { echo built >> $LOG; sh -n "$@"; }')
    for _ in range(3):
        assert ws.submit("if", "a.odd", env={"XDG_CACHE_HOME": str(tmp_path)})["verdict"] == "CE"
    (log,) = tmp_path.glob("judge/compiler-*/log")
    assert log.read_text().count("built") == 4


@pytest.mark.parametrize("test", [TEST, ""])
def test_a_wrapper_that_complains_on_standard_output(ws, test):
    language(ws, f"{INTERPRETED}, {test}", 'echo "Please set ODD_HOME"; exit 127')
    report = ws.submit("echo 5", "a.odd")
    assert report["verdict"] == "JE" and "Please set ODD_HOME" in report["message"]


def test_a_solution_that_prints_and_then_fails_is_still_to_blame(ws):
    language(ws, f"{INTERPRETED}, {TEST}", 'exec sh "$@"')
    assert ws.submit("echo Please set ODD_HOME; exit 127", "a.odd")["verdict"] == "RE"


@pytest.mark.parametrize(
    ("script", "cause"), [("echo no version is set; exit 1", "no version"), ("exit 3", "status 3")]
)
def test_a_shim_that_fails_is_quoted(ws, script, cause):
    ws.write("bin/node", f"#!/bin/sh\n{script}\n").chmod(0o755)
    env = {"PATH": f"{ws.path}/bin:{os.environ['PATH']}"}
    ws.case()
    assert cause in ws.refused("submit", ws.solution("console.log(5)", "a.js"), env=env)


def test_a_build_command_may_name_its_cache(ws, tmp_path):
    ws.write("judge.yaml", "languages: {odd: {extensions: [.odd], build: 'touch {cache}/kept', run: 'echo 5'}}")  # fmt: skip
    assert ws.submit("", "a.odd", env={"XDG_CACHE_HOME": str(tmp_path)})["verdict"] == "AC"
    assert list(tmp_path.glob("judge/compiler-*/kept"))
