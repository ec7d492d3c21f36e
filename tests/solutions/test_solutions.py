"""One rule for what a solution is, and whose judge.yaml counts."""

import json
import pickle

import pytest
from programs import ADD, needs

from judge.errors import UsageError
from judge.formats.load import load
from judge.languages import settings, toolchain
from judge.model import Program
from judge.solutions.gather import from_format_1, gather, paths
from judge.solutions.staging import stage

C_MAIN = '#include <stdio.h>\nint main(void) { printf("%d", five()); }\n'
JAVA_MAIN = "public static void main(String[] x) { System.out.println(%s); }"


@pytest.fixture
def ws(ws):
    ws.spec("time_limit: 20")
    ws.case()
    return ws


def gathered(ws, name, **marks):
    problem = load(ws.path / "problems/t.yaml")
    return gather(Program(ws.path / name, **marks), problem, settings.load(ws.path))


def judged(ws, name, **options):
    return ws.json("submit", name, "-p", "t", **options)


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Week 1"}, *code]})


PROGRAMS = {  # the command that each needs, what is submitted, and its files
    "c-up-and-back": ("gcc", "r/a.c", {
        "r/a.c": '// #include "gone.h"\n#ifdef LOCAL\n#include "debug.h"\n#endif\n#include "../x/five.h"\n' + C_MAIN,
        "x/five.h": '#include "../r/four.h"\nint five(void) { return FOUR + 1; }',
        "r/four.h": "#define FOUR 4",
        "r/other.c": "not C",
    }),
    "c-standard-header-wins": ("gcc", "a.c", {
        "a.c": "#include <five.h>\n" + C_MAIN, "five.h": "int five(void) { return 5; }", "stdio.h": "#error no",
        "judge.yaml": "languages: {c: {build: 'gcc -I. -o main {sources}'}}",
    }),
    "c-one-header-by-two-ways": ("gcc", "a.c", {
        "a.c": '#include "lib/five.h"\n#include <all>\n' + C_MAIN, "lib/all": '#include "five.h"',
        "lib/five.h": "#pragma once\nint five(void) { return 5; }",
        "judge.yaml": "library: lib\nlanguages: {c: {build: 'gcc -o main {main}'}}",
    }),
    "c-project": ("gcc", "p", {
        "p/src/app.c": '#include "five.h"\n' + C_MAIN, "p/include/five.h": "int five(void);",
        "p/src/five.c": '#include "four.c"\n#include "test_case.h"\nint five(void) { return four() + one(); } // int main() {}',
        "p/src/four.c": "int four(void) { return 4; }", "p/tests/check.c": "int main() {}",
        "p/build/probe.c": "int five;", "p/src/test_case.h": "int one(void);",
        "p/src/test_case.c": "int one(void) { return 1; }",
    }),
    "python-package": ("python3", "a.py", {
        "a.py": "import heapq, os; from pkg import (\n  one,\n  two as b)\nimport main\nprint(b.N + main.N)",
        "pkg/__init__.py": "", "pkg/one.py": "N = 1", "pkg/two.py": "from .one import N\nN += 1",
        "main.py": "from shared import N", "lib/shared.py": "N = 3", "heapq.py": "1 / 0",
        "judge.yaml": "library: [lib]",
    }),
    "python-star": ("python3", "a.py", {
        "a.py": "from pkg import *", "pkg/__init__.py": "__all__ = ['five']", "pkg/five.py": "print(5)",
    }),
    "python-path": ("python3", "r/a.py", {
        "r/a.py": "import sys\nsys.path.append('../lib')\nimport five", "lib/five.py": "print(5)",
    }),
    "python-project": ("python3", "p", {
        "p/src/queue.py": "import queue\nfrom src.parts import N\nqueue.Queue()\nprint(N)", "p/src/parts.py": "N = int('5')",
        "p/unused.py": "def f(): print(1)", "p/env/pyvenv.cfg": "", "p/env/main.py": "print(1)",
        "p/.ipynb_checkpoints/main.py": "print(1)", "p/test_all.py": "print(1)",
    }),
    "notebook": ("python3", "a.ipynb", {
        "a.ipynb": notebook("%matplotlib inline\n!pip install x\nfrom m import N", "%%bash\nls -l", "print(N\n% 6)"),
        "m.py": "N = 11",
    }),
    "javascript": ("node", "r/a.js", {
        "r/a.js": "require('fs'); console.log(require('../x').n + require('two'))", "x/index.js": "exports.n = 3",
        "lib/two.js": "module.exports = 2", "lib/fs.js": "throw 1", "judge.yaml": "library: [lib]",
    }),
    "javascript-modules": ("node", "a.mjs", {
        "a.mjs": "import {n} from './n.mjs'\nconsole.log(n)", "n.mjs": "export const n = 5",
    }),
    "java-neighbours": ("javac", "A.java", {
        "A.java": "import java.util.*; import my.Two; class In {} public class A { static int C = 0, B = 0; "
        + JAVA_MAIN % "Three.N + Two.N + B + new Stack<In>().size()" + "}",
        "Three.java": "class Three { static int N = 3; }", "lib/my/Two.java": "package my; public class Two { public static int N = 2; }",
        "B.java": "class In {} class B { broken }", "Stack.java": "class Stack {}", "judge.yaml": "library: [lib]",
    }),
    "java-project": ("javac", "p", {
        "p/src/hw/App.java": "package hw; class App { static int N = 5; " + JAVA_MAIN % "Calc.get()" + "}",
        "p/src/hw/parts.java": "package hw; class Calc { static int get() { return App.N; } }",
        "p/src/module-info.java": "module hw {}", "p/src/hw/AppTest.java": "package hw; class AppTest { " + JAVA_MAIN % "0" + "}",
    }),
    "java-named-class": ("javac", "Two.java", {
        "Two.java": "class Main { " + JAVA_MAIN % "0" + "} class Two { " + JAVA_MAIN % "5" + "}",
    }),
    "rust": ("rustc", "a.rs", {
        "a.rs": 'mod x; mod two; mod y { pub mod z; } fn main() { print!("{}", x::deep::N + two::N + y::z::N); }',
        "x.rs": "pub mod deep;", "x/deep.rs": "pub const N: i32 = 2;", "y/z/mod.rs": "pub const N: i32 = 1;",
        "lib/two.rs": "pub const N: i32 = 2;", "judge.yaml": "library: [lib]",
    }),
    "go": ("go", "p", {
        "p/t.go": "package main\nimport \"fmt\"\nfunc main() { fmt.Println(five) }", "p/five.go": "package main\nconst five = 5",
        "p/old.go": "package main\nfunc main() {}", "p/t_test.go": "broken",
    }),
}  # fmt: skip


@pytest.mark.parametrize(
    ("name", "files"),
    [pytest.param(n, f, marks=needs(tool), id=key) for key, (tool, n, f) in PROGRAMS.items()],
)
def test_a_solution_brings_what_it_uses(ws, name, files):
    ws.files(files)
    report = judged(ws, name)
    assert report["verdict"] == "AC", report


def test_only_what_is_used_is_kept(ws):
    source = "# import b\n'''\nimport b\n'''\nimport c, json\n"
    ws.files({"s/a.py": source, "s/b.py": "", "s/c.py": "", "s/json.py": ""})
    assert list(gathered(ws, "s/a.py").files) == ["a.py", "c.py"]
    assert list(gathered(ws, "s").files) == ["s/a.py", "s/c.py"]
    problem, found = load(ws.path / "problems/t.yaml"), settings.load(ws.path)
    assert paths(Program(ws.path / "s"), problem, found) == [ws.path / "s/a.py", ws.path / "s/c.py"]
    assert paths(Program(ws.path / "gone.py"), problem, found) == [ws.path / "gone.py"]
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"T.py": ADD, "main.py": "print(1)"}, "T.py"),
        ({"t.py": "print(1)", "main.py": "import t"}, "main.py"),
        ({"a.py": ADD, "copy of a.py": ADD, "empty.py": ""}, "a.py"),
        ({"a.py": "import b\nprint(1)", "b.py": "import a"}, None),
        (
            {"t.c": "int f() { return 1; }", "run.c": "int main() { f(); }", "notes.py": "N = 1"},
            "run.c",
        ),
        ({"test.py": ADD, "parts.py": "N = 1"}, "test.py"),
        ({"build/a.py": ADD}, "build/a.py"),
        ({"a.py": ADD, "b.c": "int main() {}"}, None),
        ({"x/main.py": ADD, "y/main.py": "print(1)"}, None),
    ],
)
def test_the_main_file_of_a_folder(ws, files, main):
    ws.files(files, "s")
    found = gathered(ws, "s")
    if main:
        assert (found.main, found.fault) == (f"s/{main}", "")
    else:
        assert f"2 candidates for the main file: {', '.join(files)}" in found.fault


def test_no_answer_is_gathered(ws):
    ws.files({"cases/t/x.h": "", ".judge/x.h": "", "p/problem.yaml": "", "p/data/x.h": "", "b.txt": "", "c": ""})  # fmt: skip
    (ws.path / "link.h").symlink_to("cases/t/1.ans")
    (ws.path / "text.h").symlink_to("b.txt")
    (ws.path / "door").symlink_to("cases/t")
    ws.write("judge.yaml", "library: [.]")
    names = "cases/t/x.h .judge/x.h p/data/x.h link.h text.h door/x.h p/../cases/t/x.h b.txt c"
    ws.write("a.c", "".join(f'#include "{name}"\n' for name in names.split()))
    assert list(gathered(ws, "a.c").files) == ["a.c", "c"]


def test_what_was_sent_has_its_own_files_and_the_public_library(ws, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(ws.path / "config"))
    ws.files({"config/judge/judge.yaml": "library: mine", "config/judge/mine/mine.h": ""})
    ws.files({"judge.yaml": "library: lib", "lib/open.h": "", "class/bo/b.h": "", "ref.h": ""})
    names = "mine.h open.h own.h ../bo/b.h link.h ../ref.h"
    ws.files({"a.c": "".join(f'#include "{n}"\n' for n in names.split()), "own.h": ""}, "class/ann")
    (ws.path / "class/ann/link.h").symlink_to("../bo/b.h")

    def names_of(name, **marks):
        return {key.rpartition("/")[2] for key in gathered(ws, name, **marks).files}

    assert names_of("class/ann", sent=True) == {"a.c", "open.h", "own.h"}
    assert names_of("class/ann/a.c", sent=True) == {"a.c", "open.h"}
    assert len(names_of("class/ann")) == 7


def test_grade_gathers_as_submit_does(ws, full_sandbox):
    ws.files({"ann/a.py": "import five", "ann/five.py": "print(5)", "bo.py": ADD, "cy.py": "import bo"}, "class")  # fmt: skip
    ws.files({"di_1_10_a.py": "import five", "di_1_11_five.py": "print(5)"}, "class")
    found = {r["student"]: r["verdict"] for r in ws.json("grade", "t", "class")["results"]}
    assert found == {"ann": "AC", "bo": "AC", "cy": "RE", "di": "AC"}


def test_a_module_among_the_submissions_is_no_solution(ws):
    files = {"a.py": "import m\nprint(m.N)", "b.py": "import a", "m.py": "N = 5", "n.py": "N = 5"}
    ws.files(files, "submissions/t")
    found = {r["submission"]: r["verdict"] for r in ws.json("verify", "t")["results"]}
    assert found == {"a.py": "AC", "b.py": "AC", "n.py": "WA"}


def test_a_data_file_that_is_left_out_is_named(ws):
    ws.files({"main.py": "print(open('five.txt').read())", "five.txt": "5", "notes.txt": ""}, "s")
    report = judged(ws, "s")
    assert report["verdict"] == "RE"
    assert report["warnings"].startswith("five.txt is left out")
    assert "notes" not in report["warnings"]


@needs("gcc")
def test_an_include_that_is_left_out_is_named(ws):
    ws.files({"a.c": 'int n =\n#include "n.txt"\n;', "n.txt": "5"})
    assert "n.txt is left out" in judged(ws, "a.c")["message"]


def test_a_program_that_is_named_like_a_test_is_pointed_out(ws):
    ws.files({"prime_test.py": "import parts\nprint(5)", "parts.py": "N = 5"}, "s")
    assert gathered(ws, "s").warnings.startswith("prime_test.py is taken for a test")


def test_another_compiler_for_known_files_gathers_as_they_do(ws):
    ws.files({"a.c": '#include "a.h"', "a.h": ""})
    ws.write("judge.yaml", "languages: {c99: {extensions: c, build: c99, run: '{build}/a.out'}}")
    assert list(gathered(ws, "a.c", language="c99").files) == ["a.c", "a.h"]


@pytest.mark.parametrize(("driver", "fault"), [("import a\na.f()", False), ("N = 1", True)])
def test_a_problems_driver_may_use_any_file_of_a_folder(ws, driver, fault):
    ws.files({"s/a.py": "def f(): pass", "s/b.py": "N = 2", "include/python3/main.py": driver})
    problem = load(ws.path / "problems/t.yaml")._replace(include=ws.path / "include")
    found = gather(Program(ws.path / "s"), problem, settings.load(ws.path))
    assert (list(found.files), bool(found.fault)) == (["s/a.py", "s/b.py"], fault)


@needs("gcc")
def test_messages_name_the_users_files(ws):
    ws.files({"judge.yaml": "library: lib", "lib/l.h": "#error three", "up.h": "#error two"})
    ws.write("r/a.c", '#error one\n#include "../up.h"\n#include <l.h>\n')
    lines = judged(ws, "r/a.c")["message"].splitlines()
    places = [line.partition(":")[0] for line in lines if "error: #error" in line]
    assert places == ["a.c", "../up.h", "lib/l.h"]
    ws.files({"random.py": "import m", "m.py": "1 / 0"}, "r")
    said = judged(ws, "r/random.py")["cases"][0]["stderr"]
    assert 'File "random.py"' in said and 'File "m.py"' in said


@needs("gcc")
def test_a_compilers_warning_is_kept_with_the_build(ws):
    ws.write("a.c", "#warning careful\nint five(void) { return 5; }\n" + C_MAIN)
    for _ in range(2):
        assert judged(ws, "a.c")["warnings"].startswith("a.c:1:2: warning")


@pytest.mark.parametrize(
    ("language", "name", "source", "part", "text"),
    [
        pytest.param("c: {build: 'gcc -I\"%s\" -o main {sources}'", "a.c", "#include <n.h>\n" + C_MAIN, "n.h", "int five(void) { return %d; }", marks=needs("gcc")),
        pytest.param("cpp: {precompile: n.h, build: 'g++ -I\"%s\" -o main {sources}'", "a.cpp", "#include <n.h>\n" + C_MAIN, "n.h", "#pragma once\nint five(void) { return %d; }", marks=needs("g++")),
        pytest.param("rust: {env: {DIR: '%s'}", "a.rs", 'fn main() { print!("{}", include!(concat!(env!("DIR"), "/n.rs"))); }', "n.rs", "%d", marks=needs("rustc")),
    ],
    ids=["header", "precompiled", "granted"],
)  # fmt: skip
def test_what_a_compiler_read_counts_in_the_cache(ws, language, name, source, part, text):
    folder = ws.path / "my lib"
    ws.write("judge.yaml", f"languages:\n  {language % folder}, readable: [my lib]}}")
    ws.write(name, source)
    for number, verdict in ((5, "AC"), (6, "WA")):
        ws.write(folder / part, text % number)
        assert judged(ws, name)["verdict"] == verdict


@pytest.mark.parametrize(
    ("source", "warned"),
    [("# é\nprint(5)", True), ("# coding: latin-1\nprint(ord('é') - 228)", False)],
)
def test_a_source_that_is_not_utf_8(ws, source, warned):
    report = ws.submit(source.encode("latin-1"))
    assert (report["verdict"], "a.py is not UTF-8" in report["warnings"]) == ("AC", warned)


def test_a_broken_notebook_is_ce(ws):
    assert "a.ipynb is not a notebook" in ws.submit("[1]", "a.ipynb")["message"]


def test_a_stored_folder_of_the_first_format_is_built_as_it_was(ws):
    files = {"s/a.py": b"", "s/b.py": b"", "s/words.txt": b""}
    found = settings.load(ws.path)
    solution = from_format_1("s", files, "python", load(ws.path / "problems/t.yaml"), found)
    staged = stage(solution, found.languages["python"])
    assert (staged.main, solution.data) == ("a.py", ("words.txt",))
    assert list(staged.files) == ["a.py", "b.py", "words.txt"]


@pytest.mark.parametrize("flags", [["-p", "t"], ["--cases", "cases/t"]])
def test_a_strangers_folder_does_not_set_the_rules(ws, flags):
    theirs = {"problems/t.yaml": "", "cases/t/1.in": "", "cases/t/1.ans": "4"}
    theirs["judge.yaml"] = "languages: {python: {run: echo 5}}"
    ws.files(theirs | {"submissions/t/a.py": "print(4)"}, "sent")
    done = ws.run("submit", "sent/submissions/t/a.py", *flags, "--json")
    assert json.loads(done.stdout)["verdict"] == "WA"
    assert "sent/judge.yaml is not used" in done.stderr
    assert ws.json("submit", "sent/submissions/t/a.py")["cases"][0]["verdict"] == "WA"


@pytest.mark.parametrize(
    "keys",
    [
        "locate: [-c, \"open('%s', 'w')\"]",
        "version: [-c, \"import os; os.system('touch %s')\"]",
        "build: ./tool, locate: [], install: '%s'",
        "build: env, locate: [], version: [touch, '%s']",
    ],
)
def test_a_workspaces_commands_stay_in_the_sandbox(ws, full_sandbox, keys):
    marker = ws.path / "marker"
    ws.write("tool", f"#!/bin/sh\ntouch '{marker}'").chmod(0o755)
    ws.write("judge.yaml", f"languages: {{python: {{{keys % marker}}}}}")
    done = ws.run("submit", ws.solution(ADD))
    assert "judge.yaml:" not in done.stderr
    said = done.stdout + done.stderr
    if done.returncode == 0:  # a `version` that fails stops nothing, and its words are the version
        said = toolchain.find(settings.load(ws.path).languages["python"]).version
    assert "Permission denied" in said
    assert not marker.exists()


def test_a_workspace_may_choose_another_interpreter(ws):
    ws.write("judge.yaml", "languages: {python: {build: [], run: 'python {build}/{main}'}}")
    assert ws.submit(ADD)["verdict"] == "AC"


def test_the_workspaces_settings_lie_over_the_users(ws, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(ws.path / "config"))
    own = "library: a\nlanguages: {c: {title: Mine, install: mine, readable: a}}"
    ws.files({"judge.yaml": own, "a/x": ""}, "config/judge")
    ws.files({"judge.yml": "library: b\nlanguages: {c: {title: Ours}}", "b/x": ""})
    found, mine = settings.load(ws.path), ws.path / "config/judge/a"
    c = found.languages["c"]
    assert (c.title, c.install, c.readable) == ("Ours", "mine", (str(mine),))
    assert found.library == (ws.path / "b", mine)
    monkeypatch.chdir(ws.path)
    assert settings.load(None) == found


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("languages: {c: {run: '{build}/{mian}'}}", "did you mean main"),
        ("languages: {c: {build: 'sh -c \"cc {sources}\"'}}", "a word of its own"),
        ("library: [gone]", "gone, which is no folder"),
        ("languages: {c: {run: 'sh -c \"{ echo ${x} {a,b} {word}; }\" ${y}'}}", None),
        ("languages: {c: {run: 'awk {print}'}}", None),
    ],
)
def test_slips_in_judge_yaml(ws, text, error):
    ws.write("judge.yaml", text)
    if error:
        with pytest.raises(UsageError, match=f"judge.yaml:1: .*{error}"):
            settings.load(ws.path)
    else:
        assert "{" in settings.load(ws.path).languages["c"].run[-1]


def test_a_checker_with_two_main_files_says_which_it_starts_from(ws):
    ws.files({"a.py": "exit(0)", "b.py": "exit(1)"}, "problems/check")
    ws.spec("checker: {program: check}")
    ws.case()
    assert ws.run("submit", ws.solution("")).stderr.count("started from a.py") == 1
