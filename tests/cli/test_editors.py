"""The JSON Schema and shell completion."""

import json
import subprocess

import jsonschema
import pytest
import yaml
from conftest import CHECKOUT
from programs import needs

from judge.errors import UsageError
from judge.formats import native, sets
from judge.formats.spec.checker import ComparisonKeys
from judge.formats.spec.groups import GroupKeys

SCHEMA = json.loads(native.schema_text())
RIGHT = """
title: 1984
time_limit: 1500 ms
time_limit: 2.5
time_limit: '2 '
time_limit: 1m 30s
time_factors: {python: , pypy: 1e1}
files: {input: add.in, output: }
input: {format: n, where: {n: 1..9}}
generate: {a: {program: t.yaml, args: [1, 2]}}
submissions: {a.py: {groups: {a: [AC, TLE]}, score: 5}}
memory_limit: 1GiB
output_limit: 64
time_factors: {python: 3}
checker: lines
checker: {tolerance: 1e-6, ignore_case: true}
checker: {relative_tolerance: 0.01}
interactor: {program: t.yaml, protocol: kattis}
{generator: t.yaml, generate: {a/b: 1 2, c: [1, 2], d: 3}}
samples: [example, part1/*, 1]
groups: {a: , b: {points: 7.5, requires: [a], time_limit: 75s}}
submissions: {a.py: TLE, b.py: {python: TLE, pypy: [AC, TLE]}, c.py: {verdict: WA, needs: numpy}}
"""
WRONG = """
time_limt: 1
time_limit: 0
time_limit: 2000
time_limit: soon
memory_limit: 268435456
time_factors: {python: fast}
checker: token
checker: {tolerance: -1}
checker: {program: t.yaml, tolerance: 1}
interactor: {protocol: kattis}
interactor: {program: t.yaml, protocol: dmoj}
generate: {a: 1}
samples: {a: b}
groups: {a: {point: 1}}
submissions: {a.py: SLOW}
[title]
files: add.in
files: {input: a/b}
input: {where: {n: 1..9}}
prompts: hide
submissions: {a.py: {python: SLOW}}
"""


def fits(text):
    return jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(text))


@pytest.mark.parametrize("text", RIGHT.splitlines() + WRONG.strip().splitlines())
def test_the_schema_and_the_loader_agree(ws, text):
    ws.spec(text)
    try:
        loads = bool(native.load(ws.path / "problems/t.yaml"))
    except UsageError:
        loads = False
    assert fits(text) == loads == (text in RIGHT.splitlines())


SETS = {
    "problems: t": True,
    "{title: 1, problems: [t], start: '2027-01-10 18:00 +01:00', duration: '5:00', freeze: 0}": True,
    "{problems: [t], duration: 1 day and 2 hours, freeze: 1h30m, scoring: icpc, penalty: 1h}": True,
    "{problems: [t], penalty: 0}": True,
    "": False,
    "title: Week 3": False,
    "{problems: [t], durations: 2h}": False,
    "{problems: [t], duration: 120}": False,
    "{problems: [t], duration: long}": False,
    "{problems: [t], scoring: best}": False,
    "{problems: [t], penalty: -1}": False,
}


def test_a_set_has_a_schema_that_agrees_with_its_loader(ws):
    def loads(text):
        ws.write("sets/s.yaml", text)
        try:
            return bool(sets.read(ws.path / "sets/s.yaml"))
        except UsageError:
            return False

    ws.spec("")
    schema = json.loads(ws.run("schema", "--set").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    assert {text: validator.is_valid(yaml.safe_load(text)) for text in SETS} == SETS
    assert {text: loads(text) for text in SETS} == SETS


def test_the_schema_has_the_loaders_keys_and_fits_our_specs(ws):
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    keys = SCHEMA["properties"]
    assert tuple(keys) == tuple(native.SpecKeys.declared)
    assert tuple(keys["groups"]["additionalProperties"]["properties"]) == tuple(GroupKeys.declared)
    assert tuple(keys["checker"]["anyOf"][-2]["properties"]) == tuple(ComparisonKeys.declared)
    ws.run("new", "fresh")
    assert (ws.path / "problems/.schema.json").read_text() == ws.run("schema").stdout
    assert all(
        fits(path.read_text())
        for top in (CHECKOUT, ws.path)
        for path in top.glob("problems/*.yaml")
    )


@needs("bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sub", "submit"), ("case ge", "generate"), ("case r", "rm"), ("case edit ''", "t"), ("submit --wa", "--watch"), ("show ''", "t"), ("submit ma", "main.py")],
)  # fmt: skip
def test_bash_completes(ws, typed, offered):
    ws.write("main.py", "")
    script = ws.run("completion", "bash").stdout
    script += f"\nCOMP_WORDS=(judge {typed}); COMP_CWORD={len(typed.split())}; _shtab_judge; echo ${{COMPREPLY[@]}}"
    done = subprocess.run(["bash"], input=script, cwd=ws.path, capture_output=True, text=True)
    assert done.stdout.split() == [offered]
