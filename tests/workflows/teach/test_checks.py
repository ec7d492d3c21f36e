"""`--debug` on a class: solutions that are right only by luck."""

import zipfile

import pytest
from programs import ADD, needs

from judge.languages import settings
from judge.model import CaseResult, Fault, Limits, Report, Verdict
from judge.report import findings
from judge.workflows.teach import checks

LUCKY = """\
#include <stdio.h>
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    volatile int product = a * b;
    printf("%d\\n", a + b, product);
}
"""
TELLER = "import os\nline = input()\nassert not os.environ.get('LOCAL'), line\n"
TELLER += "print(sum(map(int, line.split())))\n"


@needs("gcc")
@pytest.mark.usefixtures("full_sandbox")
def test_the_teacher_sees_the_fault_and_the_student_its_kind(ws):
    ws.spec("points: 10")
    ws.case("sample"), ws.case("secret", "70001 70002\n", "140003\n")
    ws.files({"leeann_11_501_t.c": LUCKY, "libo_12_502_t.py": ADD, "wucy_13_503_t.py": TELLER}, "c")
    files = ("--feedback", "pages", "--html", "all.html", "--csv", "all.csv")
    ann, bo, cy = ws.json("grade", "t", "c", "--debug", *files)["students"]
    assert [one["score"] for one in (ann, bo, cy)] == [10, 10, 10] and bo["faults"] == []
    (fault,) = ann["faults"]
    assert [fault[key] for key in ("case", "kind", "line", "passed")] == [
        *("secret", "overflow", 5, True)
    ]
    assert "too many arguments" in ann["checks"]["t"]["warnings"]
    assert bo["checks"]["t"]["not_checked"].endswith("has no checks to turn on")
    assert all("70001" in (ws.path / name).read_text() for name in ("all.html", "all.csv"))

    said = " ".join(ws.run("rejudge", "t", "--debug", "--feedback", "back.zip").stdout.split())
    assert "leeann: case secret (passed by luck): t.c, line 5:" in said
    assert "too many arguments" in said and "no checks to turn on: libo; wucy" in said
    assert said.endswith("0 changed")
    with zipfile.ZipFile(ws.path / "back.zip") as back:
        texts = [back.read(name).decode() for name in back.namelist()]
    for page in (texts, [path.read_text() for path in sorted(ws.path.glob("pages/*.html"))]):
        assert "(passed by luck): an arithmetic overflow" in page[0] and "luck" not in page[1]
        assert "line 3: AssertionError: 2 3" in page[2] and "a failed assertion" in page[2]
        assert "7000" not in "".join(page)


def test_only_what_is_new_is_a_finding_and_what_did_not_run_is_said():
    def report(*cases):
        results = [CaseResult(str(n), Verdict(v), fault=f) for n, (v, f) in enumerate(cases)]
        return Report("t", "t.c", "c", Verdict.RE, Limits(), "", cases=results, total_cases=5)

    known, new = Fault(1, "known"), Fault(2, "new")
    ordinary = report(("RE", known), ("WA", None), ("WA", None), ("AC", None), ("AC", None))
    debug = report(("RE", known), ("WA", None), ("RE", new), ("WA", None), ("TLE", None))
    checked = checks._compare(ordinary, debug, None)
    assert [(case.name, passed) for case, passed in checked.findings] == [("2", False), ("3", True)]
    assert checked.gap == "1 of 5 cases broke a limit or did not run"


def test_defining_local_is_no_check():
    languages = settings.load(None).languages
    names = ("c", "rust", "java", "php", "go", "python")
    assert [name for name in names if not languages.named(name).has_checks] == ["go", "python"]


def test_rusts_quoted_source_is_no_warning():
    said = "warning: unused variable: `k`\n --> t.rs:2:9\n  |\n2 |     let k = 1;\n\n"
    listed = findings._warnings(f"{said}warning: 1 warning emitted\n")
    assert list(listed) == ["warning: unused variable: `k`"]
