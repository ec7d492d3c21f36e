"""The resources that a Polygon package builds with each solution."""

import pytest
from programs import ADD, needs

from judge.formats import load

XML = """<problem short-name="add"><judging><testset name="tests">
  <time-limit>3000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
</testset></judging>
<files><resources>{resources}</resources></files>
<assets><solutions>{solutions}</solutions></assets></problem>"""
FUNCTION = "def add(a, b):\n    return a + b\n"
FILES = {
    "tests/01": "2 3\n",
    "files/__main__.py": "import solution\nprint(solution.add(*map(int, input().split())))\n",
    "files/add.h": "int add(int a, int b);\n",
    "files/secret.h": "",
    "files/grader.cpp": '#include <stdio.h>\n#include "add.h"\n'
    'int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); }\n',
    "files/other.cpp": "int main() {}\n",
    "files/library.cpp": "// called from main()\nint five() { return 5; }\n",
    "files/library.py": "def five():\n    return int(open('five.txt').read())\n",
    "files/five.txt": "5\n",
    "files/grader.pas": "",
    "solutions/main.py": FUNCTION,
}


def resource(name, types, stage="compile", asset="solution"):
    marks = f'<stages><stage name="{stage}"/></stages><assets><asset name="{asset}"/></assets>'
    return f'<file for-types="{types}" path="files/{name}">{marks}</file>'


def package(ws, *resources, main=FUNCTION):
    solution = '<solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>'
    xml = XML.format(resources="".join(resources), solutions=solution)
    return ws.files(FILES | {"problem.xml": xml, "solutions/main.py": main}, "p")


def verdict(ws, name, source, where="p"):
    return ws.json("submit", ws.write(name, source), "-p", where)["verdict"]


PYTHON, CPP = resource("__main__.py", "python.*"), resource("grader.cpp", "cpp.*")


@needs("g++")
def test_graders_are_drivers_and_the_main_solution_makes_the_answers_with_one(ws):
    package(ws, PYTHON, CPP)
    assert verdict(ws, "a.py", FUNCTION) == "AC"
    assert verdict(ws, "a.py", FUNCTION.replace("+", "*")) == "WA"
    assert verdict(ws, "a.cpp", '#include "add.h"\nint add(int a, int b) { return a + b; }') == "AC"
    assert verdict(ws, "a.c", "int add(int a, int b) { return a + b; }") == "CE"


def test_a_changed_grader_makes_the_answers_anew(ws):
    package(ws, PYTHON)
    assert verdict(ws, "a.py", FUNCTION) == "AC"
    ws.write("p/files/__main__.py", FILES["files/__main__.py"] + "print('done')\n")
    assert verdict(ws, "a.py", FUNCTION) == "AC"


def test_a_grader_brings_only_the_headers_that_it_includes(ws):
    (driver,) = load.load(package(ws, CPP, main=ADD)).drivers
    assert [path.name for path in (driver.path, *driver.files)] == ["grader.cpp", "add.h"]


def test_a_language_in_which_the_jury_has_a_whole_program_is_allowed(ws):
    assert load.load(package(ws, CPP, main=ADD)).languages == ("cpp", "python")
    assert verdict(ws, "a.py", ADD) == "AC"


@needs("g++")
def test_resources_with_no_main_are_a_library_and_those_for_the_run_are_data(ws):
    libraries = resource("library.cpp", "cpp.*"), resource("library.py", "python.*")
    problem = load.load(package(ws, *libraries, resource("five.txt", "*", "run"), main=ADD))
    assert (problem.drivers, problem.languages) == ((), ())
    source = '#include <stdio.h>\nint five();\nint main() { printf("%d\\n", five()); }'
    assert verdict(ws, "a.cpp", source) == "AC"
    assert verdict(ws, "a.py", "import library\nprint(library.five())") == "AC"
    ws.json("export", "p", "out", "--format", "kattis-2025")
    assert (ws.path / "out/include/python3/library.py").is_file()
    assert verdict(ws, "a.py", "import library\nprint(library.five())", "out") == "AC"


def test_a_grader_that_cannot_be_read_shuts_out_its_language_alone(ws):
    unread = resource("grader.pas", "pas.*"), CPP, resource("other.cpp", "cpp.g++17")
    problem = load.load(package(ws, PYTHON, *unread))
    assert problem.languages == ("python",)
    assert "in pascal is CE: graders are read only in" in problem.notes[0]
    assert "in cpp is CE: both grader.cpp and other.cpp start a program" in problem.notes[1]


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        (resource("library.cpp", "cpp.*", asset="checker"), "gives library.cpp to the checker"),
        (resource("gone.cpp", "cpp.*"), "names files/gone.cpp, which is not in the package"),
        (resource("../../x.cpp", "cpp.*"), "lies outside the package"),
    ],
)
def test_refusals(ws, marked, reason):
    assert reason in ws.refused("show", package(ws, marked))
