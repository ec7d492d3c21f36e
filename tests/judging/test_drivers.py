"""A driver is the program, and the submission is what it calls."""

import pytest
from programs import ADD, needs

from judge.batch import bundle
from judge.errors import UsageError
from judge.formats import load
from judge.judging.executor import Executor
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.judging.variants import Variant
from judge.languages import settings
from judge.model import Program
from judge.workflows.author.mutation.mutate import Mutator

DRIVERS = {
    "add.h": "int add(int a, int b);\n",
    "main.c": '#include <stdio.h>\n#include "add.h"\nint a, b;\n'
    'int main(void) { if (scanf("%d %d", &a, &b)) printf("%d\\n", add(a, b)); }\n',
    "main.py": "from solution import add\nprint(add(*map(int, input().split())))\n",
    "main.js": 'const { add } = require("./solution.js");\n'
    'console.log(add(...require("fs").readFileSync(0, "utf8").split(" ").map(Number)));\n',
    "Main.java": "public class Main { public static void main(String[] x) {\n"
    "  System.out.println(Adder.add(2, 3)); } }\n",
    "main.rs": 'mod solution;\nfn main() { println!("{}", solution::Sum::of(2, 3).value); }\n',
    "main.pas": "program grader; uses adder; begin writeln(add(2, 3)) end.\n",
    # The teacher's own answers lie beside the drivers, and must never stand in for a student's.
    "solution.py": "def add(a, b): return a + b\n",
    "solution.js": "exports.add = (a, b) => a + b;\n",
    "Adder.java": "class Adder { static int add(int a, int b) { return a + b; } }\n",
}
SPEC = """time_limit: 20
driver: {c: t/main.c, cpp: t/main.c, python: t/main.py, js: t/main.js, java: t/Main.java,
         rust: t/main.rs, pascal: t/main.pas}
"""
PY, C = "def add(a, b):\n    return a + b\n", "int add(int a, int b) { return a + b; }\n"


@pytest.fixture(scope="module")
def executor():
    with Executor(1) as executor:
        yield executor


@pytest.fixture
def judge(ws, executor):
    """Judges one file, or a folder of several."""
    ws.spec(SPEC)
    ws.case()
    ws.files(DRIVERS, "problems/t")
    count = iter(range(100))

    def judge(files, **options):
        folder = ws.files(files, f"work{next(count)}")
        prepared = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))
        path = folder if len(files) > 1 else folder / next(iter(files))
        return prepared.judge(prepared.gather(Program(path)), Options(**options))

    return judge


def accepts(report):
    assert (report.verdict, report.message, report.warnings) == ("AC", "", "")


def test_python(judge):
    accepts(judge({"random.py": PY + "if __name__ == '__main__':\n    print(input())\n"}))
    crash = judge({"mine.py": "def add(a, b):\n    return a // 0\n"}).failure
    assert (crash.fault.file, crash.fault.line) == ("mine.py", 2)
    assert "driver/main.py" in crash.stderr and "driver" not in crash.message
    broken = judge({"mine.py": "def add(a, b)\n"})
    assert broken.verdict == "CE" and '"mine.py", line 1' in broken.message


@pytest.mark.parametrize(
    ("source", "verdict", "sentence"),
    [
        ("def Add(a, b): pass\n", "RE", "does not define. Is `Add` (a.py, line 1) meant"),
        ("\ndef add(a): pass\n", "RE", "cannot use the `add` at a.py, line 2"),
        (PY + "def main(): input()\nmain()\n", "RE", "a.py, line 4 is outside any function"),
        (PY + "print(add(1, 1))\n", "WA", "when the driver imports it, and prints"),
        (PY + "assert add(1, 1) == 3\n", "RE", "a.py, line 3 is outside any function"),
    ],
)
def test_a_python_misfit_is_named(judge, source, verdict, sentence):
    report = judge({"a.py": source})
    assert report.verdict == verdict and sentence in report.message


def test_an_outsider_learns_of_a_misfit_though_all_cases_are_secret(judge):
    report = judge({"a.py": "def plus(a, b): pass\n"}, for_outsider=True).for_outsider()
    assert "needs `add`, which the solution does not define. It defines `plus`" in report.warnings


@needs("g++")
def test_a_main_of_its_own_is_not_run(judge):
    accepts(judge({"main.c": f'#include "add.h"\nstatic int a;\n{C}int main() {{ return 1; }}\n'}))
    accepts(judge({"a.cpp": f"{C}int main() {{ add(1, 1); }}\n"}))
    accepts(judge({"a.cpp": f"{C}void main() {{ return; }}\n"}))


@needs("gcc")
@pytest.mark.parametrize(
    ("source", "sentence"),
    [
        (C.replace("add", "sum"), "needs `int add(int a, int b)`, which the solution does not"),
        ("\nstatic " + C, "cannot use the `add` at a.c, line 2"),
        (C + "int a = 1;\n", "The driver defines `a` too"),
        (C + "oops\n", "a.c:2:"),
    ],
)
def test_a_c_misfit_is_named(judge, source, sentence):
    report = judge({"a.c": source})
    assert report.verdict == "CE" and sentence in report.message


@needs("gcc")
@pytest.mark.parametrize("name", ["main.c", "a.c"])
def test_a_student_who_includes_the_driver_is_told(judge, name):
    report = judge({name: f'\n#include "main.c"\n{C}'})
    assert report.verdict == "CE"
    assert report.message.startswith(
        f"Remove the `#include` at {name}, line 2. It names the driver"
    )


@needs("gcc")
def test_types_that_the_linker_does_not_check(judge):
    report = judge({"a.c": C.replace("int", "double")})
    assert "but the solution has `double add(double a, double b)`" in report.warnings


@needs("gcc")
def test_the_debug_build_points_at_the_solution(judge):
    source = "int add(int a, int b) {\n  int v[2] = {0};\n  return v[b];\n}\n"
    fault = judge({"main.c": source}, variant=Variant.DEBUG).failure.fault
    assert (fault.file, fault.line) == ("main.c", 3)


@needs("g++")
def test_a_driver_may_include_the_submission(ws, judge):
    ws.write("problems/t/main.c", DRIVERS["main.c"].replace("add.h", "solution.cpp"))
    ws.write("problems/t/solution.cpp", C)
    source = "template <class T> T add(T a, T b) { return a * b; }\nint main() { return 0; }\n"
    assert judge({"a.cpp": source}).verdict == "WA"


@needs("gcc")
def test_the_function_is_found_in_a_folder(judge):
    accepts(judge({"work.py": PY, "main.py": "from work import add\nprint(add(1, 1))\n"}))
    two = judge({"new.py": PY, "old.py": PY + "\n"})
    assert two.verdict == "CE" and "new.py, old.py" in two.message
    files = {
        "work.c": '#include "add.h"\nint sum(int, int);\n' + C.replace("a + b", "sum(a, b)"),
        "util.c": C.replace("add", "sum"),
        "main.c": DRIVERS["main.c"].replace("add(a, b)", "add(a, a)"),
        "add.h": "long add(void);\n",
    }
    report = judge(files)
    assert report.verdict == "AC" and "add.h is left out" in report.warnings


@needs("node")
@pytest.mark.parametrize(
    "source",
    [
        "const add = (a, b) => a + b;\nfunction main() { console.log(1); }\nmain();",
        "function add(a, b) { return a + b; }\nmodule.exports = add;",
    ],
)
def test_javascript_needs_no_export(judge, source):
    accepts(judge({"a.js": source}))


@needs("node")
def test_a_javascript_misfit_is_named(judge):
    assert "needs `add`, which the solution" in judge({"a.js": "function plus() {}"}).message
    broken = judge({"a.mjs": "export function add(a, b) {\n return * b }"})
    assert broken.verdict == "CE" and broken.message.startswith("a.mjs:2")


@needs("javac")
def test_java(judge):
    source = "package hw.one;\npublic " + DRIVERS["Adder.java"].replace("a + b", "a / 0")
    fault = judge({"Main.java": source}).failure.fault
    assert (fault.file, fault.line) == ("Main.java", 2)
    assert "needs `Adder`, which the solution" in judge({"a.java": "class Plus {}"}).message
    assert "`Main`, which is the driver's own name" in judge({"a.java": "class Main {}"}).message


@needs("rustc")
def test_rust_needs_no_pub(judge):
    source = """struct Sum { value: i32 }
impl Sum { fn of(a: i32, b: i32) -> Sum { Sum { value: crate::plus(a, b) } } }
fn plus(a: i32, b: i32) -> i32 { a + b }
fn main() { println!("{}", Sum::of(1, 1).value); }
"""
    accepts(judge({"main.rs": source}))


@needs("fpc")
def test_pascal_sends_a_unit(judge):
    head = "function add(a, b: longint): longint;"
    source = f"unit Adder; interface {head} implementation {head} begin add := a + b end; end."
    accepts(judge({"mine.pas": source}))
    assert "must start `unit adder;`" in judge({"a.pas": "begin end."}).message


@needs("gcc")
@pytest.mark.parametrize(
    ("name", "driver", "cause"),
    [
        ("main.c", DRIVERS["main.c"] + "oops;;(\n", "does not compile:\ndriver/main.c:5"),
        ("main.c", "int a;\n", "has no `main`"),
        ("main.py", DRIVERS["main.py"] + "(\n", "does not compile"),
        ("main.py", "print(5)\n", "never imports the submission"),
        ("main.py", DRIVERS["main.py"].replace("input", "inptu"), "whatever the solution"),
    ],
)
def test_a_broken_driver_is_the_problems_fault(ws, judge, name, driver, cause):
    ws.write(f"problems/t/{name}", driver)
    report = judge({name: C if name == "main.c" else PY})
    assert report.verdict == "JE" and cause in report.message


def test_a_traceback_that_a_solution_prints_makes_no_je(judge):
    said = 'Traceback (most recent call last):\\n  File "x", line 1\\nNameError: x'
    assert judge({"a.py": f"def add(a, b):\n    raise SystemExit('{said}')\n"}).verdict == "RE"


def test_languages(ws, judge):
    ws.spec("languages: [c, cpp]\n")
    report = judge({"a.py": ADD})
    assert report.verdict == "CE" and "C (c), C++ (cpp), C++23 (cpp23)." in report.message
    ws.spec("languages: python, c\ndriver: {c: t/main.c}\n")
    accepts(judge({"a.py": ADD}))
    for spec, text in (
        ("languages: [pyhton]", "unknown language, pyhton; did you mean python"),
        ("driver: {go: t/main.c}", "Go cannot have a driver"),
        ("driver: t/main.c", "t.yaml:1: write driver: {"),
    ):
        ws.spec(spec)
        with pytest.raises(UsageError, match=text):
            judge({"a.py": ADD})


@needs("pypy3")
def test_a_file_gets_the_language_that_is_allowed(ws, judge):
    ws.spec("languages: [pypy]\ndriver: {python: t/main.py}\n")
    report = judge({"a.py": PY})
    assert (report.language, report.verdict) == ("pypy", "AC")


def test_the_digest_and_a_cluster_have_the_driver(ws, judge, executor):
    def digest():
        return Manifest(load.load(ws.path / "problems/t.yaml"), settings.load(ws.path)).digest

    before = digest()
    ws.write("problems/t/solution.py", "")
    assert digest() == before
    ws.write("problems/t/add.h", "long add(long, long);\n")
    assert digest() != before
    problem = load.load(ws.path / "problems/t.yaml")
    moved = PreparedProblem(
        executor, *bundle.pack(problem, settings.load(ws.path)).unpack(ws.path.parent / "worker")
    )
    ws.write("problems/t/main.py", "")
    accepts(moved.judge(moved.gather(Program(ws.write("a.py", PY)))))


def test_the_reference_gets_the_driver_and_other_programs_do_not(ws, judge):
    ws.spec("driver: {python: t/main.py}\ngenerator: gen.py\ngenerate: {made: '1'}\n")
    ws.write("problems/gen.py", "print(20, 22)\n")
    ws.solution(PY, "brute.py")
    for driver, answer in (
        (DRIVERS["main.py"], "42\n"),
        (DRIVERS["main.py"] + "print(0)", "42\n0\n"),
    ):
        ws.write("problems/t/main.py", driver)
        assert ws.run("case", "generate", "t").returncode == 0
        assert (ws.path / "cases/t/made.ans").read_text() == answer


def test_only_what_the_driver_runs_is_mutated(ws, judge, executor):
    own_test = (
        "def check():\n    return add(1, 2) == 3\nif __name__ == '__main__':\n    x = 1 + check()\n"
    )
    prepared = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))
    found = Mutator(prepared, Program(ws.write("a.py", PY + own_test))).run(30)
    assert (found.killed, found.survivors, found.left_out.names) == (1, [], ["main", "check"])


@needs("gcc")
def test_a_list_gives_the_drivers_files(ws, judge):
    ws.spec("driver: {c: [t/main.c, t/plus.c, t/add.h]}\n")
    ws.write("problems/t/plus.c", C.replace("add", "plus"))
    accepts(judge({"a.c": "int plus(int, int);\n" + C.replace("a + b", "plus(a, b)")}))


def test_the_reference_may_be_in_any_language(ws):
    ws.spec("languages: [c]\n")
    ws.case()
    ws.solution(ADD, "brute.py")
    assert ws.run("verify", "t").returncode == 0


def test_a_class_sends_functions(ws, judge, full_sandbox):
    ws.spec(SPEC + "points: 10\n")
    ws.write("sets/hw.yaml", "problems: [t]\nlanguages: [python]\n")
    notebook = '{"cells": [{"cell_type": "code", "source": ["add = lambda a, b: a + b"]}]}'
    files = {"ann/t.ipynb": notebook, "bo/t/work.py": PY, "bo/t/try.py": "import work\nprint(1)\n"}
    ws.files(files | {"cy/t.py": "def plus(): pass\n", "di/t.c": C}, "class")
    for command in (("grade", "hw", "class"), ("rejudge", "hw")):
        scores = {one["student"]: one["score"] for one in ws.json(*command)["students"]}
        assert scores == {"ann": 10, "bo": 10, "cy": 0, "di": 0}
