"""Generated programs give the same result with each shortcut as under JUDGE_SHORTCUTS=0.

JUDGE_EXAMPLES=20 tries twenty times as many, and `pytest -s` tells how many took the shortcut.
"""

import contextlib
import itertools
import os
import subprocess
from collections import Counter

import pytest
from conftest import Workspace
from hypothesis import example, given, settings
from hypothesis import strategies as st
from programs import c, needs

from judge.errors import CompileError
from judge.files import cache
from judge.formats import load
from judge.judging import build
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.languages.quirks.c import precompiled
from judge.model import Program, Solution
from judge.sandbox.blob import Blob
from judge.sandbox.pool import Slot
from judge.sandbox.warm import WarmSandbox

SCALE = int(os.environ.get("JUDGE_EXAMPLES", "1"))
EDITS = itertools.count()


@contextlib.contextmanager
def shortcuts(value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUDGE_SHORTCUTS", value)
        yield patch


def spy(patch, owner, name):
    """A list that gets an entry each time that the method returns."""
    calls, method = [], getattr(owner, name)

    def counted(*args):
        calls.append(result := method(*args))
        return result

    patch.setattr(owner, name, counted)
    return calls


@pytest.fixture
def tally():
    yield (counts := Counter())
    print(dict(counts))


@pytest.fixture(scope="module")
def executor():
    with Executor(1) as executor:
        yield executor


def prepare(executor, ws):
    return PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))


def lines(choices, most):
    return st.lists(st.sampled_from(choices), max_size=most).map("\n".join)


ORDINARY = [
    "#include <cassert>",
    "#include <climits> // why",
    "  # include<cmath>",
    '#include "lib.h"',
    "#define NDEBUG",
    "#undef NDEBUG",
    "#undef A\n#define A \\\n  __LINE__",
    "#undef A",
    "#undef INT_MAX",
    "#define SIZE(x) x.size()",
    "#define SHIFT(x) (x << 40)",
    "#if __COUNTER__\n#define B\n#endif",
    "#if 0\n// skipped\n#elif __LINE__ > 4\n#define B\n#endif",
    '#ifdef LOCAL\n#include "none.h"\n#pragma GCC optimize("O0")\n#endif',
    '#pragma GCC optimize("O3,unroll-loops")',
    '#pragma GCC optimize("Ofast")',
    '#pragma GCC optimize("trapv")',
    '#pragma comment(linker, "/stack:200000000")',
    "typedef long long ll; /* a\n#define B\n*/",
    "// a comment \\\n#define B",
    "",
    *(['#pragma GCC target("popcnt")'] if os.uname().machine == "x86_64" else []),
]
AWKWARD = [
    "#undef ONLINE_JUDGE",
    "#undef linux",
    "#undef ONLINE_JUDGE\n#define ONLINE_JUDGE 2",
    "#undef __OPTIMIZE__",
    "#define __FAST_MATH__ 1",
    "#define __POPCNT__ 1",
    "#define B 2",
    "#pragma pack(1)",
    '#pragma GCC diagnostic ignored "-Wformat"',
    '#pragma GCC diagnostic error "-Wreturn-type"',
    "#pragma GCC poison puts",
    '#pragma push_macro("A")',
    "#pragma GCC push_options",
    '_Pragma("pack(2)")',
    "#line 70",
    "#ifndef AGAIN\n#define AGAIN\n#define main first\n#include __FILE__\n#undef main\n#endif",
    "#if __INCLUDE_LEVEL__\n#define B\n#endif",
    "#warning careful",
]
DEFINITIONS = [
    "#ifndef ONCE\n#define ONCE\nconst int counted = __COUNTER__;\n#endif",
    "#pragma once\ninline const char *where() { return __FILE__; }\n#define WHERE where()",
    "#pragma once\ntemplate <class T> T forgetful(T) {}\n#define FORGETFUL",
    '#pragma once\nstatic int started = __builtin_printf("%d ", __LINE__);',
]
SHOWN = "ONLINE_JUDGE linux NDEBUG A B INT_MAX __OPTIMIZE__ __FAST_MATH__ __POPCNT__ __NO_INLINE__"
STATEMENTS = [
    '#ifdef assert\nassert(printf("asserted "));\n#endif',
    '#ifdef WHERE\nprintf("%s ", WHERE);\n#endif',
    "#ifdef FORGETFUL\nif (count > 5) forgetful(1);\n#endif",
    '#ifdef SHIFT\nif (count > 5) printf("%d", SHIFT(count));\n#endif',
    "#ifdef SIZE\nSIZE(count);\n#endif",
    'if (count > 5) printf("%s", count);',
    'volatile double zero = 0; printf("%d ", __builtin_isnan(zero / zero));',
    '#pragma pop_macro("A")\nprintf("%s ", TEXT(A));',
    'puts("put");',
    'printf("%s ", __BASE_FILE__);',
    "sqrtt(2);",
    "std::vector<int> missing;",
    "int unfinished = coutn",
]
MAIN = """
#include <cstdio>
#define QUOTE(...) #__VA_ARGS__
#define TEXT(x) QUOTE(x)
struct Padded { char a; long b; };
int main(int count, char **) {
for (int i = 0; i < 9 * count; i++) printf("%%d", __builtin_popcount(i * count));
printf(" %%zu %%s %%d %%d %%s ", sizeof(Padded), __FILE__, __LINE__, __COUNTER__, TEXT(%s));
%s
}
"""


@st.composite
def cpp_programs(draw):
    def part(choices, most):
        chosen = draw(st.lists(st.sampled_from(choices), max_size=most, unique=True))
        if draw(st.integers(0, 3)) == 3:
            chosen.insert(draw(st.integers(0, len(chosen))), draw(st.sampled_from(AWKWARD)))
        return "\n".join(chosen) + "\n"

    library = part([line for line in ORDINARY if "lib.h" not in line] + DEFINITIONS, 3)
    body = "\n".join(draw(st.lists(st.sampled_from(STATEMENTS), max_size=2, unique=True)))
    main = (
        part(ORDINARY, 6) + draw(st.sampled_from(['#include "lib.h"', ""])) + MAIN % (SHOWN, body)
    )
    return main.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), library


def built_and_run(prepared, main, library):
    """All that can be seen of a build."""
    files = {"a.cpp": f"{main}// {next(EDITS)}".encode(), "lib.h": library.encode()}
    try:
        built = prepared.build(Solution("a.cpp", "cpp", "a.cpp", files))
    except CompileError as error:
        return str(error)
    run = prepared.run_tool(built)
    dump = ["objcopy", "-O", "binary", "-j", ".text", built.folder / "main", "/dev/stdout"]
    return built.warnings, run.status, run.output.content(), subprocess.check_output(dump)


@needs("g++")
def test_precompiled_headers(executor, tmp_path, tally):
    prepared = prepare(executor, Workspace(tmp_path))

    @settings(max_examples=4 * SCALE)
    @given(cpp_programs())
    @example(("#undef ONLINE_JUDGE" + MAIN % (SHOWN, ""), ""))
    @example(('#include "lib.h"' + MAIN % (SHOWN, ""), "#undef linux\n"))
    @example(('#include "lib.h"' + MAIN % (SHOWN, ""), "#pragma pack(1)\n"))
    @example(('#include "lib.h"' + MAIN % (SHOWN, STATEMENTS[2]), DEFINITIONS[2] + "\n"))
    @example((MAIN % (SHOWN, STATEMENTS[5]), ""))
    def check(program):
        with shortcuts("0") as patch:
            none, plain = spy(patch, precompiled, "find"), built_and_run(prepared, *program)
        with shortcuts("1") as patch:
            built_and_run(prepared, *program)  # a header is made at the first edit
            outcomes = spy(patch, build, "_take")
            found = spy(patch, precompiled, "find")
            assert (built_and_run(prepared, *program), none) == (plain, [])
        has_header = any(found) and None not in outcomes
        tally["CE" if isinstance(plain, str) else "built", "header" if has_header else "plain"] += 1

    check()
    assert tally["built", "header"]


PYTHON = [
    "print(room(), sys.getrecursionlimit())",
    "sys.setrecursionlimit(150); print(room(), sys.getrecursionlimit())",
    "sys.setrecursionlimit(sys.getrecursionlimit() + 5); print(room())",
    "import threading; t = threading.Thread(target=lambda: print(room())); t.start(); t.join()",
    "print(sorted(name for name in globals() if name[0] == '_'), type(__loader__), __doc__)",
    "print(sys.argv[1:], getattr(sys, 'orig_argv', 'a')[1:2], sys.flags, list({'a', 'b', 'c'}))",
    "print(len(sys.stdin.buffer.readline()), len(os.read(0, 1 << 20)))",
    "print(ascii(input()), sys.stdin.seekable(), sys.stdin.name, sys.stdin.mode)",
    "print(os.listdir()); open('left', 'w').write('x')",
    "print(os.dup(1), sorted(os.environ), sys.stdout.line_buffering)",
    "import collections; print(hasattr(collections, 'Counter'))",
    "import json\ndef unused(): import decimal\nprint('decimal' in sys.modules)",
    "import math; print(hasattr(math, 'left')); math.left = 1",
    "import random; random.seed(1); print(random.random())",
    "import atexit; atexit.register(os._exit, 3)",
    "class Late:\n  def __del__(self, write=os.write): write(1, b'gone')\nlate = Late()",
    "kept = open(1, 'w', closefd=False); kept.write('late')",
    "print(os.system('exit 2'))",
    "import warnings; warnings.warn('careful')",
    "print('note', file=sys.stderr)",
]
ENDINGS = [
    "",
    "",
    "exit()",
    "sys.exit(42)",
    "sys.exit(1)",
    "sys.exit('no')",
    "1 / 0",
    "os._exit(0)",
]
ROOM = """import os, sys
def room():
    try:
        return room() + 1
    except RecursionError:
        return 0
"""


def test_warm_interpreters(executor, tmp_path, tally):
    ws = Workspace(tmp_path)
    given_input = b"1 \xc3\xa9\r\n" + b"2 3\n" * 5000

    @settings(max_examples=8 * SCALE)
    @given(lines(PYTHON, 4), st.sampled_from(ENDINGS))
    @example("\n".join(PYTHON[:3]), "")
    @example("\n".join(PYTHON[4:12]), "")
    @example(PYTHON[3], "")
    def check(body, ending):
        prepared = prepare(executor, ws)
        tool = Program(ws.write("tool.py", f"{ROOM}{body}\n{ending}\n"), tool=True)
        built = prepared.tool(tool, "validator")

        def seen():
            run = prepared.run_tool(built, ["é"], Blob.of(given_input), successes=(0, 42))
            return run.status, run.output.content(), run.stderr

        with shortcuts("1") as patch:
            warm_runs = spy(patch, WarmSandbox, "finish")
            quick = [seen() for _ in range(4)]
        with shortcuts("0") as patch:
            none = spy(patch, WarmSandbox, "start")
            assert (quick, none) == ([seen()] * 4, [])
        tally["warm" if warm_runs else "new"] += 1

    check()
    assert tally["warm"]


ACTIONS = {  # what the program does on a case whose input is this letter
    "a": "",
    "b": 'puts("wrong");',
    "c": "return 3;",
    "d": "abort();",
    "e": 'creat("left", 0600);',
    "f": 'mkdir("gone", 0700); rmdir("gone");',
    "g": 'fputs("note", stderr);',
    "h": "return 0;",
    "i": "usleep(20000);",
    "j": 'if (!fork()) { usleep(3000); creat("left", 0600); _exit(0); } wait(0);',
    "k": 'umask(0777); chdir("/"); close(0);',
    "l": 'chmod(".", 0500);',
}
ACTOR = c(
    'struct stat s; stat(".", &s); if (!access("left", F_OK) || !(s.st_mode & 0200)) return 9;'
    "switch (getchar()) {"
    + "".join(f"case '{letter}': {action} break;" for letter, action in ACTIONS.items())
    + '} puts("ok");'
)


@needs("gcc")
def test_series_of_runs(executor, tmp_path, tally):
    @settings(max_examples=8 * SCALE)
    @given(st.text("".join(ACTIONS), min_size=1, max_size=8), st.integers(0, 6), st.booleans())
    def check(letters, gap, every_case):
        ws = Workspace(tmp_path / str(next(EDITS)))
        for number, letter in enumerate("a" * 8 + ("a" * gap).join(letters) + "aa"):
            ws.case(str(number), f"{letter}\n", "ok\n")
        prepared = prepare(executor, ws)
        solution = Solution("a.c", "c", "a.c", {"a.c": ACTOR.encode()})

        def seen():
            report = prepared.judge(solution, Options(every_case))
            cases = [case._replace(cpu_time=0, wall_time=0, memory=0) for case in report.cases]
            return report.verdict, cases

        with shortcuts("1") as patch:
            series, quick = spy(patch, Slot, "run_series"), seen()
        with shortcuts("0") as patch:
            none = spy(patch, Slot, "run_series")
            assert (seen(), none) == (quick, [])
        tally["series" if series else "single"] += 1

    check()
    assert tally["series"]


JAVA = [
    "System.out.println(java.util.Set.of(1));",
    "Runnable r = () -> System.out.println(a.length); r.run();",
    "new java.util.ArrayList().add(1);",
    "System.out.println(new Integer(1));",
    'switch ("a" + a.length) { case "a0": System.out.println(0); }',
    "int wrong = a;",
    "missing();",
]


@needs("javac")
def test_class_archives(executor, tmp_path, tally):
    prepared = prepare(executor, Workspace(tmp_path))

    def seen(body):
        source = (
            f"class A {{ public static void main(String[] a) {{\n{body}\n}} }} // {next(EDITS)}"
        )
        try:
            built = prepared.build(
                Solution("A.java", "java", "A.java", {"A.java": source.encode()})
            )
        except CompileError as error:
            return str(error)
        return built.warnings, {f.name: f.read_bytes() for f in built.folder.glob("*.class")}

    @settings(max_examples=2 * SCALE)
    @given(lines(JAVA, 3))
    def check(body):
        with shortcuts("0"):
            plain = seen(body)
        with shortcuts("1"):
            assert seen(body) == plain
        tally["CE" if isinstance(plain, str) else "built"] += 1

    with shortcuts("1"):
        seen("")  # the archive is made at the second build
    check()
    assert tally["built"]
    assert list(cache.root().glob("classes-*/classes.jsa"))
