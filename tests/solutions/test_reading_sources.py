"""What is read out of a source that is awkward, broken or very large."""

import json
import tracemalloc

import pytest
from programs import needs

from judge.formats.load import load
from judge.languages import quirks, settings
from judge.languages.quirks.java import declarations as java
from judge.languages.table import Languages
from judge.model import Program
from judge.solutions import notebook
from judge.solutions.gather import gather
from judge.solutions.one_file import bundle

c, python = (quirks.of(Languages()[name]) for name in ("c", "python"))


@pytest.fixture
def ws(ws):
    ws.spec("time_limit: 20")
    ws.case()
    return ws


def gathered(ws, name):
    problem = load(ws.path / "problems/t.yaml")
    return gather(Program(ws.path / name), problem, settings.load(ws.path))


@pytest.mark.parametrize(
    ("main", "source", "used", "unused"),
    [
        ("a.js", 'x.replace(/\\/*$/, ""); require("./y"); // require("./n")\n/**/', "y.js", "n.js"),
        ("a.js", '`/* require("./n") ${require("./y")}`', "y.js", "n.js"),
        ("a.cpp", 'auto s = R"("/*\n#include "n.h"\n)";\n#include "y.h"\n', "y.h", "n.h"),
        ("a.cpp", '// \\\n#include "n.h"\n#/**/include \\\n "y.h"\n', "y.h", "n.h"),
        ("a.rs", '/* /* */ mod n; */ const S: &str = r"\\"; mod y;', "y.rs", "n.rs"),
        ("a.rs", '#[path = "y.rs"] #[allow(unused)] pub mod n;', "y.rs", "n.rs"),
        ("a.hs", "{- {- -}\nimport N\n-}\nimport Y\n", "Y.hs", "N.hs"),
        ("a.pas", "// {$i n.inc}\n{$i y.inc}", "y.inc", "n.inc"),
        ("a.php", "<?php // require 'n.php';\n$a = '/*'; require 'y.php';", "y.php", "n.php"),
        ("a.rb", "=begin\nrequire_relative 'n'\n=end\nrequire_relative 'y'", "y.rb", "n.rb"),
        ("a.py", 'f"{d["#"]}"; import y; "import n"', "y.py", "n.py"),
    ],
)
def test_no_string_or_comment_hides_an_import_or_makes_one(ws, main, source, used, unused):
    ws.files({main: source, used: "", unused: ""})
    assert list(gathered(ws, main).files) == [main, used]


@pytest.mark.parametrize(
    ("source", "starts"),
    [
        ('"""Doc."""\nimport os\nN: int = 5\n\n@cache(1)\ndef f(\na=g()):\n    print(a)\n', False),
        ("try:\n    import a\nexcept (A, B):\n    def f(x): pass\nT = [\n(1, 2)]\n", False),
        ("def f(): pass\nif __name__ == '__main__':\n    f()\n", True),
        ("import a\nfrom b import (c,\nd)\n", True),
        ("if 1:\n    print 5\n", True),
        ("I ran out of time\n", True),
        ("def f(:\n    pass\nf()\n", True),
        pytest.param("N = " + "[" * 20_000 + "]" * 20_000, False, id="deep"),
        pytest.param("N = " + "-" * 20_000 + "1", False, id="signs"),
    ],
)
def test_whether_python_starts(source, starts):
    assert python.starts(source) is starts


def test_a_long_comment_does_not_hide_main():
    assert c.starts(f"int main(/*{'.' * 999}*/) /*{'.' * 999}*/ {{}}")


def test_only_a_line_of_its_own_is_a_magic():
    cell = "%time a = (1\n%ab)\n!echo (it's\ns = '''\n%ab'''\n"
    saved = json.dumps({"cells": [{"cell_type": "code", "source": cell}]}).encode()
    assert notebook.code(saved) == "a = (1\n%ab)\npass  # !echo (it's\ns = '''\n%ab'''\n"


def numbered(line, count):
    return "".join(line.replace("@", str(number)) for number in range(count))


GROWING = {  # each took memory that grew with the square of n
    "nested classes": lambda ws, n: java.classes("class A { void main() {} " * n),
    "opened packages": lambda ws, n: (
        ws.files({"A.java": numbered("import p@.*; A@ ", n)}),
        gathered(ws, "A.java"),
    ),
    "one header by many paths": lambda ws, n: (
        ws.files({f"d{i}/x": "" for i in range(n)} | {"l.h": " " * 100 * n}),
        ws.files({"a.c": numbered('#include "d@/../l.h"\n', n)}),
        gathered(ws, "a.c"),
    ),
}


@pytest.mark.parametrize("work", GROWING.values(), ids=GROWING)
def test_memory_is_linear(ws, work):
    def peak(n):
        tracemalloc.start()
        try:
            work(ws, n)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    work(ws, 1)
    assert peak(400) < 7 * peak(100)


def test_many_imports_and_added_paths(ws):
    paths = numbered("sys.path.append('x@')\n", 2000)
    ws.files({"a.py": f"import sys\n{paths}" + numbered("import m@\n", 2000), "x1999/m7.py": ""})
    assert list(gathered(ws, "a.py").files) == ["a.py", "x1999/m7.py"]


def test_a_file_is_used_only_by_one_that_it_does_not_use_in_turn(ws):
    ws.files({f"p/m{i}.py": f"import m{(i + 1) % 3}\nprint()" for i in range(3)})
    ws.files({"p/m2.py": "import m0, n0\nprint()", "p/n0.py": "import n1\nprint()"})
    ws.files({"p/n1.py": "print()"})
    assert "3 candidates for the main file: m0.py, m1.py, m2.py" in gathered(ws, "p").fault


def test_diamonds_are_bundled_once(ws):
    for level in range(40):
        below = f'#include "l{level + 1}.h"\n#include "r{level + 1}.h"\n' * (level < 39)
        ws.files({f"{s}{level}.h": f"#pragma once\n{below}int {s}{level};\n" for s in "lr"})
    ws.files({"a.c": '#include "l0.h"\n#include "r0.h"\n'})
    source = bundle(Program(ws.path / "a.c"), load(ws.path / "problems/t.yaml")).source
    assert source.count(b"int ") == 80


@needs("javac")
def test_a_class_that_no_file_can_be_named_after_is_ce(ws):
    report = ws.submit(f"public class {'A' * 300} {{}}", "A.java")
    assert report["verdict"] == "CE"
    assert "too long to name a file" in report["message"]
