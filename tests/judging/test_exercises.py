"""Function exercises as a first course sets them, and as beginners answer them."""

import pytest
from programs import needs

from judge.errors import UsageError
from judge.formats import load, sets
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import Program

PY_DRIVER = "from solution import add\nprint(add(2, 3))\n"
PY = "def add(a, b):\n    return a + b\n"


@pytest.fixture(scope="module")
def executor():
    with Executor(1) as executor:
        yield executor


@pytest.fixture
def judge(ws, executor):
    """Judges a file or a folder with this driver, on a case whose answer is 5."""
    ws.case()
    count = iter(range(100))

    def judge(language, driver, files, spec="", **options):
        name = "Main.java" if language == "java" else f"main.{language.replace('python', 'py')}"
        ws.write(f"problems/t/{name}", driver)
        ws.spec(f"time_limit: 20\ndriver: {{{language}: t/{name}}}\n{spec}")
        folder = ws.files(files, f"work{next(count)}")
        prepared = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))
        path = folder if len(files) > 1 else folder / next(iter(files))
        return prepared.judge(prepared.gather(Program(path)), Options(**options))

    return judge


@needs("gcc")
def test_the_c_library_does_not_answer_for_a_declared_function(judge):
    driver = """#include <stdio.h>
#include <stdlib.h>
int abs(int n);
int atoi(const char *text);
int main(void) { printf("%d\\n", abs(-2) + atoi("3")); }
"""
    absolute = "int abs(int n) { return n < 0 ? -n : n; }\n"
    number = "int atoi(const char *text) { return *text - '0'; }\n"
    report = judge("c", driver, {"a.c": absolute + number})
    assert (report.verdict, report.warnings) == ("AC", "")
    assert judge("c", driver, {"a.c": absolute.replace("-n", "n") + number}).verdict == "WA"
    report = judge("c", driver, {"a.c": absolute + number.replace("atoi", "Atoi")})
    assert report.verdict == "CE" and "Is `Atoi` (a.c, line 2) meant" in report.message
    assert "judge" not in report.message


def test_a_solution_that_the_driver_does_without_is_refused(judge):
    driver = "from solution import *\nprint(max(2, 5))\n"
    report = judge("python", driver, {"a.py": "def Max(a, b):\n    return a\n"})
    assert (report.verdict, report.cases) == ("CE", ())
    assert "Is `Max` (a.py, line 1) meant" in report.message
    assert "the standard library answered" in report.message
    assert judge("python", driver, {"a.py": "def max(a, b):\n    return b\n"}).verdict == "AC"
    driver = driver.replace("max(2, 5)", "add(2, 3)")
    assert judge("python", driver, {"a.py": "from operator import add\n"}).verdict == "AC"


def test_a_function_that_prints_its_result_is_told_to_return_it(judge):
    source = {"a.py": "\n" + PY.replace("return a + b", "print(a + b)")}
    report = judge("python", PY_DRIVER, source, for_outsider=True)
    sentence = "`add` (a.py, line 2) returns nothing, but the driver uses its result. Use `return`"
    assert sentence in report.message and sentence in report.for_outsider().warnings
    report = judge("python", "from solution import add\nadd(2, 2)\n", source)
    assert report.verdict == "WA" and "returns nothing" not in report.message


def test_unit_tests_that_end_the_program_are_named(judge):
    report = judge("python", PY_DRIVER, {"a.py": PY + "import unittest\nunittest.main()\n"})
    assert "a.py, line 4 is outside any function" in report.message


def test_a_starter_file_is_known_after_an_editor_saved_it(ws, judge):
    ws.write("problems/t/starter.py", "def add(a, b):\n    pass\n")
    files = {"starter.py": "\ufeffdef add(a, b):\r\n    pass", "mine.py": PY}
    assert judge("python", PY_DRIVER, files, "attachments: [t/starter.py]\n").verdict == "AC"


@needs("node")
@pytest.mark.parametrize(
    "source",
    [
        "const zero = 0, add = (a, b) => a + b + zero;\n",
        "export function add(a, b) { return a + b; }\nfor (const sum of [1]) add(sum, 1);\n",
    ],
)
def test_javascript_exports_what_is_at_the_top_level(judge, source):
    driver = 'import("./solution.js").then(({ add }) => { let sum = add(2, 3); console.log(sum) })'
    if "export" not in source:
        driver = 'const { add } = require("./solution.js");\nconsole.log(add(2, 3));\n'
    assert judge("js", driver, {"a.js": source}).verdict == "AC"


@pytest.mark.parametrize(
    ("spec", "of_set", "place"),
    [
        ("title: T\nlanguages:\n- c\n- pyhton\n", "[c]", "t.yaml:4: languages"),
        ("driver:\n  c: t.yaml\n  pyhton: t.yaml\n", "[c]", "t.yaml:3: driver"),
        ("title: T\ntime_factors: {pyhton: 2}\n", "[c]", "t.yaml:2: time_factors"),
        ("title: T\n", "c, pyhton", "hw.yaml:2: languages"),
    ],
)
def test_an_unknown_language_gets_its_line(ws, executor, spec, of_set, place):
    ws.spec(spec)
    ws.case()
    (problem,) = sets.read(ws.write("sets/hw.yaml", f"problems: [t]\nlanguages: {of_set}")).problems
    with pytest.raises(UsageError, match=f"{place} names an unknown language, pyhton; did you"):
        PreparedProblem(executor, problem)


def test_show_lists_the_languages(ws):
    ws.write("problems/main.py", PY_DRIVER)
    ws.spec("driver: {python: main.py}\n")
    ws.case()
    assert ws.json("show", "t")["languages"] == ["python", "pypy"]
    shown = " ".join(ws.run("show", "t").stdout.split())
    assert "languages python, pypy driver calls your code in python" in shown
