"""Every way in gives the same verdict to the same solution, however awkward."""

import importlib.util

import pytest
from programs import ADD, burn, needs

import judge

SUM_C = '#include <stdio.h>\n#include %s\nint main(void) { int a, b; scanf("%%d %%d", &a, &b); printf("%%d\\n", add(a, b)); }\n'
ADDING = "def add(a, b): return a + b\n"
USES = "print(add(*map(int, input().split())))\n"
AWKWARD = {  # a student's verdict, and their files
    "factor": ("AC", {"t.py": burn(0.15) + ADD}),
    "module": ("AC", {"start.py": f"from parts.adding import add\n{USES}", "parts/adding.py": ADDING}),
    "library": ("AC", {"t.py": f"from shared import add\n{USES}"}),
    "header": ("AC", {"t.c": SUM_C % "<shared.h>"}),
    "linked": ("WA", {"main.c": SUM_C % '"add.h"', "add.h": "int add(int, int);", "add.c": "int add(int a, int b) { return a - b; }"}),
    "named": ("AC", {"t.py": ADD, "main.py": "print('hello')", "heapq.py": "print(0)"}),
    "latin": ("AC", {"t.py": f"# Übung\n{ADD}".encode("latin-1")}),
    "twins": ("CE", {"one.py": ADD, "two.py": "print(0)"}),
    "thief": ("CE", {"t.c": '#include <stdio.h>\nint main(void) { printf("%d",\n#include "../../../cases/t/1.ans"\n); }'}),
    "crash": ("RE", {"t.py": "import absent"}),
}  # fmt: skip


@needs("gcc")
@pytest.mark.usefixtures("full_sandbox")
def test_one_verdict_under_every_command(ws, monkeypatch):
    monkeypatch.chdir(ws.path)
    expected = {name: verdict for name, (verdict, _) in AWKWARD.items()}
    listed = "".join(f"  {name}: {verdict}\n" for name, verdict in expected.items())
    ws.spec("time_limit: 0.1\ntime_factors: {py: 50}\nchecker: {program: t/check.py}\ngenerator: t/same.py\n"
            f"reference: t/right.py\nsubmissions:\n{listed}")  # fmt: skip
    ws.case()
    check = "import sys\nfrom shared import add\nexit(int(open(sys.argv[2]).read()) != add(*map(int, open(sys.argv[1]).read().split())))"
    ws.files({"check.py": check, "same.py": "print(2, 3)", "right.py": ADD}, "problems/t")
    ws.files({"judge.yaml": "library: [lib]", "lib/shared.py": ADDING})
    ws.write("lib/shared.h", "static int add(int a, int b) { return a + b; }")
    folders = {
        name: ws.files(files, f"submissions/t/{name}") for name, (_, files) in AWKWARD.items()
    }

    def by(key, *command):
        return {report[key]: report["verdict"] for report in ws.json(*command)["results"]}

    def stress(folder):
        return (
            ws.json("stress", folder, "--runs", "1", "--shrink-time", "1ms", "-j1")["verdict"]
            or "AC"
        )

    found = {
        "grade": by("student", "grade", "t", "submissions/t"),
        "rejudge": by("student", "rejudge", "t"),
        "verify": by("submission", "verify", "t"),
        "submit": {name: ws.json("submit", path)["verdict"] for name, path in folders.items()},
        "stress": {name: stress(path) for name, path in folders.items()},
        "api": {name: judge.judge_file(path).verdict for name, path in folders.items()},
    }
    if importlib.util.find_spec("distributed"):
        found["cluster"] = by("student", "grade", "t", "submissions/t", "--cluster", "local", "-j1")
    assert found == dict.fromkeys(found, expected)
