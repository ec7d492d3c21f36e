"""An exported driver is included code, which judges as the driver does."""

import pytest
import yaml
from programs import ADD, needs

DRIVERS = {
    "main.py": "from solution import add\nif __name__ == '__main__':\n"
    "    print(add(*map(int, input().split())))\n",
    "main.c": '#include <stdio.h>\n#include "add.h"\n'
    'int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); }\n',
    "add.h": "int add(int a, int b);\n",
    "main.js": "console.log(require('./solution.js').add(2, 3));\n",
    "grader.java": "public class grader { public static void main(String[] args) {\n"
    "  System.out.println(Adder.add(2, 3)); } }\n",
    "main.pas": "uses solution; begin end.",
    "whole.c": '#include "solution.c"\nint main(void) {}\n',
}
PYTHON = "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print('mine')\n"
C = '#include "add.h"\nint add(int a, int b) { return a + b; }\n'


@pytest.fixture
def ws(ws):
    ws.case("sample"), ws.case("secret")
    ws.files(DRIVERS, "problems/t")
    return ws


def verdict(ws, name, source):
    return ws.json("submit", ws.write(name, source), "-p", "out")["verdict"]


def verified(ws):
    result = ws.json("verify", "out", "-j1")
    assert result["ok"], result
    return len(result["results"])


@needs("gcc")
@pytest.mark.parametrize("format", ["kattis", "kattis-2025"])
def test_the_verdicts_are_the_same(ws, format):
    ws.spec("driver: {python: t/main.py, c: t/main.c}")
    ws.files({"main.py": PYTHON, "own_main.c": C + "int main(void) { return 1; }"}, "submissions/t")
    notes = " ".join(ws.json("export", "t", "out", "--format", format)["notes"])
    assert "in c, the package differs: one with its own main is CE" in notes
    assert ("allow only python3, c there" in notes) == (format == "kattis")
    assert verified(ws) == 2
    assert verdict(ws, "any-name.py", PYTHON) == "AC"
    assert verdict(ws, "solution.py", PYTHON.replace("+", "-")) == "WA"
    assert verdict(ws, "main.c", C) == "AC"


@needs("javac")
def test_a_java_driver_of_any_name_runs_and_not_the_submissions_main(ws):
    ws.spec("time_limit: 9\ndriver: {java: t/grader.java}")
    ws.json("export", "t", "out", "--format", "kattis-2025")
    source = """public class Adder { static int add(int a, int b) { return a + b; }
        public static void main(String[] args) {} }"""
    assert verdict(ws, "Adder.java", source) == "AC"


@needs("node")
def test_the_jurys_solutions_get_the_name_and_exports_that_the_driver_needs(ws):
    ws.spec("driver: {python: t/main.py, javascript: t/main.js}")
    ws.files({"a.py": PYTHON, "a.js": "function add(a, b) { return a + b; }"}, "submissions/t")
    ws.write("submissions/t/b.js", "exports.add = (a, b) => a + b;")
    ws.json("export", "t", "out", "--format", "kattis-2025")
    assert verified(ws) == 3


def test_languages_are_written_and_read_back(ws):
    ws.spec("languages: [python, pypy, c++]")
    ws.json("export", "t", "out", "--format", "kattis-2025")
    about = yaml.safe_load((ws.path / "out/problem.yaml").read_text())
    assert about["languages"] == ["python3", "cpp"]
    assert (verdict(ws, "a.py", ADD), verdict(ws, "a.c", "int main() {}")) == ("AC", "CE")


@pytest.mark.parametrize(
    ("listed", "expected"), [("[ada, python3numpy]", "AC"), ("all", "AC"), ("c", "CE")]
)
def test_a_package_may_list_languages_that_the_judge_lacks(ws, listed, expected):
    about = f"languages: {listed}\nlimits: {{time_limit: 3}}"
    ws.files(
        {"problem.yaml": about, "data/secret/1.in": "2 3\n", "data/secret/1.ans": "5\n"}, "out"
    )
    assert verdict(ws, "a.py", ADD) == expected


@pytest.mark.parametrize(
    ("spec", "format", "reason"),
    [
        ("driver: {c: t/main.c}", "domjudge", "it cannot run a driver"),
        ("driver: {pascal: t/main.pas}", "kattis-2025", "cannot hold a driver in pascal"),
        ("driver: {c: t/whole.c}", "kattis", "neither #include the submission"),
        ("languages: [c]", "kattis", "cannot limit the languages"),
        ("languages: [c]", "domjudge", "cannot limit the languages"),
    ],
)
def test_refusals(ws, spec, format, reason):
    ws.spec(spec)
    assert reason in ws.refused("export", "t", "out", "--format", format)
    assert not (ws.path / "out").exists()
