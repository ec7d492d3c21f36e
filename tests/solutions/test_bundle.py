"""`judge bundle`: one file that does what the solution and its library did."""

import os
import pty
import shutil
import subprocess
import sys

import pytest

MAIN = 'int printf(const char *, ...);\nint main(void) { printf("%d\\n", FIVE); }\n'
ONE = "#pragma once\nstatic int one(void) { return 1; }\n"
GUARDED = "// Licence\n#ifndef G_H\n#define G_H 1\nstatic int g(void) { return 5; }\n#endif // G_H"


def bundled(ws, name):
    with ws.start("bundle", name) as process:
        source, said = process.stdout.buffer.read(), process.stderr.read()
    assert process.returncode == 0, said
    return source, said


def c(top, five, **files):
    named = {name.replace("_", "."): text for name, text in files.items()}
    return {"a.c": f"{top}\n{MAIN.replace('FIVE', five)}", **named}


C_SOLUTIONS = {
    "once": c('#include "o.h"\n#include "./o.h"', "one() + 4", o_h=ONE),
    "false first": c(
        '#ifdef LOCAL\n#include "d.h"\n#endif\n#include "o.h"\n#include "g.h"',
        "one() * g()",
        d_h='#include "o.h"\n#include "g.h"\n',
        o_h=ONE,
        g_h=GUARDED,
    ),
    "other branch": c(
        '#if 0\n#include "o.h"\n#else\n#include "o.h"\n#endif\n#include "o.h"', "one() + 4", o_h=ONE
    ),
    "missing debug header": c(
        '#ifdef LOCAL\n#include "gone.h"\n#endif\n#include "g.h"', "g()", g_h=GUARDED
    ),
    "comments and strings": c(
        '/*\n#include "g.h"\n*/\n// \\\n#include "g.h"\nchar *s = "/*", q = \'"\';\n'
        'char *r = R"x(\n#include "g.h"\n)x";\n  #  include "g.h" /* a\nb */',
        "g() * (r[1] == '#')",
        g_h=GUARDED,
    ),
    "no guard": c('enum { N = 1\n#include "x.inc"\n#include "x.inc"\n};', "N", x_inc="+ 2 // two"),
    "cycle": c(
        '#include "p.h"',
        "P + Q",
        p_h='#pragma once\n#include "q.h"\nenum { P = 2 };',
        q_h='#pragma once\n#include "p.h"\nenum { Q = 3 };',
    ),
    "cycle with part guarded": c(
        '#include "p.h"', "P", p_h='int n;\n#ifndef P\n#define P 5\n#include "p.h"\n#endif'
    ),
    "guard undefined": c(
        '#include "g.h"\n#undef G_H\n#define g h\n#include "g.h"', "h()", g_h=GUARDED
    ),
    "guard shared": c(
        '#include "g.h"\n#include "h.h"\n#include "o.h"',
        "g() * one()",
        g_h=GUARDED,
        h_h='#ifndef G_H\n#define G_H\n#include "o.h"\n#endif',
        o_h=ONE,
    ),
    "windows": c('\ufeff#include "o.h"\r', "one() + 4", o_h="\ufeff" + ONE.replace("\n", "\r\n")),
    "macro": c('#define H "g.h"\n#include H', "g()", g_h=GUARDED),
    "asks": c(
        '#if __has_include("g.h")\n#include "g.h"\n#endif',
        "g()",
        g_h=GUARDED + "\n#if __INCLUDE_LEVEL__ == 0\nint main(void) {}\n#endif",
    ),
    "library": c('#include <k/all>\n#include "lib/k/o.h"\n#include <limits.h>', "one() + 4")
    | {"lib/k/all": "#include <k/o.h>", "lib/k/o.h": ONE, "lib/limits.h": "#error"},
}


@pytest.mark.parametrize("files", C_SOLUTIONS.values(), ids=C_SOLUTIONS)
def test_c(ws, tmp_path, files):
    ws.files({"judge.yaml": "library: lib", "lib/empty": "", **files})
    source, said = bundled(ws, "a.c")
    assert said == ""
    (tmp_path / "all.c").write_bytes(source)
    subprocess.run(["gcc", "-Werror", "all.c"], cwd=tmp_path, check=True)
    assert subprocess.check_output(tmp_path / "a.out") == b"5\n"


def test_a_header_that_is_sure_to_have_been_read_is_not_repeated(ws):
    top = '#include "h.h"\n#include "g.h"\n#ifdef LOCAL\n#include "g.h"\n#endif'
    ws.files(c(top, "g()", g_h=GUARDED, h_h='#ifndef H\n#define H\n#include "g.h"\n#endif'))
    assert bundled(ws, "a.c")[0].count(b"static int g") == 1


PYTHON_SOLUTIONS = {
    "packages": {
        "a.py": "import p.q.r\nfrom p import *\nprint(p.q.r.two + s.three)",
        "p/__init__.py": "__all__ = ['s']",
        "p/q/r.py": "from ..s import three\ntwo = three - 1",
        "p/s.py": "from . import t\nthree = t.n",
        "p/t.py": "n = 3\nif __name__ == '__main__': print('a test')",
    },
    "future": {
        "a.py": "#!/bin/python\n'5'\nfrom __future__ import annotations; import m\n"
        "x: nothing = print(__doc__ * (m.f.__annotations__['n'] is int))",
        "m.py": "def f(n: int): pass",
    },
    "path": {
        "a.py": "import sys\nsys.path.append('more')\nfrom m import *\nprint(n)",
        "more/m.py": "import os\nhere = os.path.dirname(__file__)\nn = 5",
    },
    "cycle": {
        "a.py": "import m\nk = 2\nif __name__ == '__main__': print(m.f())",
        "m.py": "import n\ndef f():\n    import a\n    return a.k + n.g()\nk = 3",
        "n.py": "import m\ndef g(): return m.k",
    },
    "quotes": {
        "a.py": "from m import *\nprint(len(a + b + c))",
        "m.py": "\ufeffa = '''\\n'''\r\nb = \"\"\"'é\"\"\"\r\nc = r'\\''",
    },
    "encodings": {
        "a.py": b"# coding: latin-1\nimport m\nprint(5 * (m.e == '\xe9' == chr(233)))",
        "m.py": b"# coding: cp437\ne = '\x82'",
    },
    "library": {
        "a.py": "import heapq, k.m\nprint(k.m.n)",
        "lib/k/m.py": "n = 5",
        "lib/heapq.py": "1 / 0",
    },
}


@pytest.mark.parametrize("files", PYTHON_SOLUTIONS.values(), ids=PYTHON_SOLUTIONS)
def test_python(ws, tmp_path, files):
    ws.files({"judge.yaml": "library: lib", "lib/empty": "", **files})
    (site := tmp_path / "site").mkdir()
    (site / "all.py").write_bytes(bundled(ws, "a.py")[0])
    for python in filter(None, (sys.executable, shutil.which("pypy3"))):
        assert subprocess.check_output([python, "all.py"], cwd=site) == b"5\n"
    assert os.listdir(site) == ["all.py"]


@pytest.mark.parametrize("name", ["a.cpp", "a.py", "a.js"])
def test_a_lone_file_is_unchanged(ws, name):
    ws.write(name, source := b"\xef\xbb\xbfx = 1;\r\n\x1b")
    assert bundled(ws, name) == (source, "")


def test_a_terminal_gets_no_control_characters(ws):
    ws.write("a.py", "# \x1b[2J\r\n")
    ours, theirs = pty.openpty()
    with ws.start("bundle", "a.py", stdout=theirs) as process:
        assert process.wait() == 0
    assert os.read(ours, 100) == b"# \\x1b[2J\r\n"
    os.close(ours)
    os.close(theirs)


def test_a_problems_last_solution_is_the_default(ws):
    ws.solution("print(5)\n")
    ws.solution("", "all.py")  # as `> all.py` leaves it
    assert ws.run("bundle", "-p", "t").stdout == "print(5)\n"


def test_warnings(ws):
    ws.files({"a.cpp": '#include "big.h"\n#include <atcoder/all>', "big.h": "int n;\n" * 10_000})
    said = bundled(ws, "a.cpp")[1]
    assert "over 64 KiB" in said
    assert "<atcoder/all> is not beside it" in said


@pytest.mark.parametrize(
    ("name", "files", "words"),
    [
        ("a.cpp", {"a.cpp": ""}, "is empty"),
        ("a.cpp", {"a.cpp": "int n;".encode("utf-16")}, "UTF-16"),
        ("a.js", {"a.js": "require('./b.js')", "b.js": "1"}, "uses b.js"),
        ("s", {"s/main.c": "int main() {}", "s/b.c": "int n;"}, "cannot be joined: b.c"),
        ("a.c", {"a.c": '#define H "b.h"\n#define H "c.h"\n#include H', "b.h": ""}, "several"),
    ],
)
def test_refused(ws, name, files, words):
    ws.files(files)
    assert words in ws.refused("bundle", name)
