"""The JSON Schema and shell completion."""

import json
import subprocess

import jsonschema
import pytest
import yaml
from conftest import CHECKOUT
from programs import needs

from judge.errors import UsageError
from judge.formats import native

SCHEMA = json.loads(native.SCHEMA.read_text())
RIGHT = """
title: 1984
time_limit: 1500 ms
time_limit: 2.5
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


def test_the_schema_has_the_loaders_keys_and_fits_our_specs(ws):
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    keys = SCHEMA["properties"]
    assert tuple(keys) == native.SPEC_KEYS
    assert tuple(keys["groups"]["additionalProperties"]["properties"]) == native.GROUP_KEYS
    assert tuple(keys["checker"]["anyOf"][1]["properties"]) == native.COMPARISON_KEYS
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
