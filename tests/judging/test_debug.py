"""The debug build, and the line of a crash."""

import json
import shutil

import pytest

from judge.languages.table import Languages
from judge.model import codec


def needs(language):
    if not shutil.which(Languages()[language].command):
        pytest.skip(f"{language} is not installed")


def marked(source):
    """The line that the source marks as the faulty one."""
    return next(n for n, line in enumerate(source.splitlines(), 1) if "HERE" in line)


def assert_fault(report, source, name, words, verdict="RE"):
    assert report["verdict"] == verdict, report
    fault = report["cases"][0]["fault"]
    assert fault, report
    assert (fault["file"], fault["line"]) == (name, marked(source)), report
    assert "HERE" in fault["source"] and words in fault["text"], fault


def c(body, before=""):
    heads = "".join(f"#include <{name}.h>\n" for name in ("assert", "stdio", "stdlib", "string"))
    start = 'int main(void) {\nint a, b; scanf("%d %d", &a, &b);'
    return f'{heads}{before}\n{start}\n{body}\nprintf("%d\\n", a + b);\n}}\n'


def cpp(header, body, before=""):
    start = 'int main() {\nint a, b; scanf("%d %d", &a, &b);'
    heads = f"#include <{header}>\n#include <cstdio>\nusing namespace std;"
    return f'{heads}\n{before}\n{start}\n{body}\nprintf("%d\\n", a + b);\n}}\n'


C_FAULTS = {
    "index 3 is out of bounds for int [3]": c("int v[3];\nv[b] = 1; // HERE"),
    "a write past the end of an allocated block of 12": c(
        "int *p = malloc(12);\np[b] = 1; // HERE"
    ),
    "a write past the end of `s`": c('char s[2];\nsprintf(s, "%d", a * 999); // HERE'),
    "2 * 2000000000 does not fit in int": c("a *= 2000000000; // HERE"),
    "division by zero": c("a /= b - 3; // HERE"),
    "null pointer": c("int *p = 0;\n*p = 1; // HERE"),
    "memory that was freed": c("int *p = malloc(4); free(p);\na = *p; // HERE"),
    "before it was given a value": c("int i, v[3] = {0};\na = v[i]; // HERE"),
    "declared with the size": c("int n;\nint v[n]; // HERE\nmemset(v, 0, 99); a = v[b];"),
    "assertion failed: a > b": c("assert(a > b); // HERE"),
    "at its end, or was never set": c("char s[8]; s[0] = a;\nputs(s); // HERE"),
    "abort": c("abort(); // HERE"),
    "stack overflow": c(
        "a = f(a);", "int f(int n) {\nif (!n) return 0;\nreturn f(n) ^ 1; // HERE\n}"
    ),
}
CPP_FAULTS = {
    "out of bounds for a vector": cpp("vector", "vector<int> v(b);\nv[b] = a; // HERE"),
    "top() of an empty container": cpp("stack", "stack<int> s;\na = s.top(); // HERE"),
    "uncaught exception std::out_of_range": cpp("map", "map<int, int> m;\na = m.at(1); // HERE"),
    "without a return": cpp("cstdlib", "f(a);", "int f(int n) { // HERE\nputchar(n);\n}"),
}


@pytest.mark.parametrize("words", C_FAULTS)
def test_a_fault_in_c(ws, words):
    report = ws.submit(C_FAULTS[words], "a.c", "--debug", "--memory-limit", "32MB")
    assert_fault(report, C_FAULTS[words], "a.c", words)
    assert words in report["message"]
    assert "Sanitizer" not in json.dumps(report) and "runtime error" not in json.dumps(report)


@pytest.mark.parametrize("words", CPP_FAULTS)
def test_a_fault_in_cpp(ws, words):
    """The vector comes from a precompiled header. All of bits/stdc++.h would take ten seconds."""
    ws.write("judge.yaml", "languages: {cpp: {precompile: vector}}")
    assert_fault(
        ws.submit(CPP_FAULTS[words], "a.cpp", "--debug"), CPP_FAULTS[words], "a.cpp", words
    )


def test_a_fault_in_a_header_after_much_printing(ws):
    header = "static int at(int *p, int i) {\nreturn p[i]; // HERE\n}\n"
    ws.solution(header, "lib/at.h")
    body = 'for (int i = 0; i < 9999; i++) fputs("noise\\n", stderr);\na = at(malloc(4), b);'
    report = ws.submit(c(body, '#include "lib/at.h"'), "a.c", "--debug")
    assert_fault(report, header, "lib/at.h", "a read past the end")
    assert report["cases"][0]["stderr"].endswith("noise\n")


def test_a_right_program_stays_right_and_is_not_recorded(ws):
    before = """
        int big[12000000];
        int deep(int n) { volatile int x[2] = {n}; return n ? deep(n - 1) + x[1] : 0; }"""
    body = """
        memset(big, 0, sizeof big); a += deep(200000) + big[b];
        int none[b - 3]; qsort(NULL, 0, 1, NULL); *(int *)malloc(4) = 1;
        fputs("main.c:3:1: runtime error: division by zero\\n", stderr);
        #if !defined(LOCAL) || !defined(ONLINE_JUDGE)
        a = 0;
        #endif"""
    ws.spec("time_limit: 1\nmemory_limit: 64MB\n")
    report = ws.submit(c(body, before), "a.c", "--debug")
    assert (report["verdict"], report["debug"], report["cases"][0]["fault"]) == ("AC", True, None)
    assert report["limits"]["time"] == report["cases"][0]["time_limit"] == 20
    assert "a.c" not in ws.run("history").stdout


def test_an_unset_variable_in_the_output_is_pointed_out(ws):
    report = ws.submit(c("int sum; a += sum;"), "a.c", "--debug")
    assert report["verdict"] == "WA" and "before it was given a value" in report["message"]


def test_the_screen_has_the_cause_and_the_line(ws):
    ws.case()
    shown = ws.run("submit", ws.solution(C_FAULTS["division by zero"], "a.c"), "--debug").stdout
    assert "division by zero\n\na.c, line 8\n  a /= b - 3; // HERE\n" in shown
    assert "Debug build" in shown


def test_a_build_command_of_ones_own_gets_the_checks(ws):
    ws.write("judge.yaml", "languages: {c: {build: 'gcc -static {main} -O3 -s -DNDEBUG -o main'}}")
    source = C_FAULTS["assertion failed: a > b"]
    assert_fault(ws.submit(source, "a.c", "--debug"), source, "a.c", "a > b")


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ("build: 'sh -c \"gcc -o main main.c\"'", "checks are off"),
        ("debug_build: -DLOCAL -fno-such-check", "lacks -fno-such-check"),
    ],
)
def test_checks_that_cannot_be_had_are_named(ws, keys, warning):
    ws.write("judge.yaml", f"languages: {{c: {{{keys}}}}}")
    report = ws.submit(c(""), "a.c", "--debug")
    assert report["verdict"] == "AC" and warning in report["warnings"]


def test_a_missing_runtime_is_no_compile_error(ws):
    ws.case()
    ws.write("judge.yaml", "languages: {c: {debug_build: -lasan-missing}}")
    assert "sanitizers' runtime" in ws.refused("submit", ws.solution(c(""), "a.c"), "--debug")


def test_a_freopen_under_local_is_pointed_out(ws):
    report = ws.submit(c('#ifdef LOCAL\nfreopen("in", "r", stdin);\n#endif'), "a.c", "--debug")
    assert "#ifndef ONLINE_JUDGE" in report["warnings"]


def java(body):
    start = "public class Sum {\npublic static void main(String[] args) throws Exception {"
    return f"{start}\n{body}\n}}\nstatic int f(int n) {{ return n / (n - n); }}\n}}\n"


NOISE = "import sys\nprint('noise\\n' * 9999, file=sys.stderr)\n"
CRASHES = [  # Kotlin's is in test_language_runtimes.py, since each of its builds takes seconds
    ("c", "a.c", c("assert(a > b); // HERE"), "a > b"),
    ("python", "a.py", "import json\ndef f():\n  json.loads('')  # HERE\nf()\n", "JSONDecodeError"),
    ("python", "a.py", "try: 1 / 0\nexcept Exception:\n  [][0]  # HERE\n", "IndexError"),
    ("python", "a.py", NOISE + "f = lambda: g(); g = lambda: f()  # HERE\nf()\n", "RecursionError"),
    ("pypy", "a.py", "a = []\r\na[1]  # HERE\r\n", "IndexError"),
    ("java", "a.java", java('Integer.parseInt("x"); // HERE'), "NumberFormatException"),
    (
        "java",
        "a.java",
        java('try { "".charAt(1); } // HERE\ncatch (Exception e) { throw new Error(e); }'),
        "StringIndexOutOfBounds",
    ),
    ("javascript", "a.js", "let a;\nconst f = () => a.b; // HERE\nf();\n", "TypeError"),
    ("javascript", "a.js", "\nrequire('fs').readFileSync('no'); // HERE\n", "ENOENT"),
    ("javascript", "a.js", "\nthrow 'up'; // HERE\n", "up"),
    ("javascript", "a.mjs", "\nawait null; null.x; // HERE\n", "TypeError"),
    ("go", "a.go", "package main\nfunc main() {\nvar a []int\na[1] = 1 // HERE\n}\n", "index out"),
    ("rust", "a.rs", 'fn main() {\n"x".parse::<i32>().unwrap(); // HERE\n}\n', "ParseIntError"),
    ("haskell", "a.hs", 'main :: IO ()\nmain = error "no" -- HERE\n', "no"),
    ("ruby", "a.rb", "def f\n  1 / 0 # HERE\nend\nf\n", "ZeroDivisionError"),
    ("php", "a.php", "<?php\nintdiv(1, 0); // HERE\n", "DivisionByZeroError"),
]


@pytest.mark.parametrize(
    ("language", "name", "source", "words"), CRASHES, ids=[f"{c[0]}-{c[3]}" for c in CRASHES]
)
def test_an_uncaught_exception_has_its_line_in_any_build(ws, language, name, source, words):
    needs(language)
    assert_fault(ws.submit(source, name, "--language", language), source, name, words)


CHECKED = [
    (
        "csharp",
        "a.cs",
        "class A { static void Main(string[] s) {\nint n = s.Length + int.MaxValue;\n"
        "System.Console.Write(n + 1); // HERE\n} }\n",
        "OverflowException",
    ),
    (
        "pascal",
        "a.pas",
        "var v: array[1..2] of integer; a, b: integer;\nbegin\nread(a, b);\nv[b] := 1; // HERE\nend.",
        "201",
    ),
    ("java", "a.java", java('assert !Boolean.getBoolean("LOCAL"); // HERE'), "AssertionError"),
    ("python", "a.py", "import os\nassert not os.getenv('LOCAL')  # HERE\n", "AssertionError"),
    (
        "rust",
        "a.rs",
        "fn main() {\nlet v = [i32::MAX, std::env::args().count() as i32];\n"
        '#[cfg(LOCAL)] println!("{}", v.iter().sum::<i32>()); // HERE\n}\n',
        "overflow",
    ),
]


@pytest.mark.parametrize(
    ("language", "name", "source", "words"), CHECKED, ids=[c[0] for c in CHECKED]
)
def test_other_languages_have_their_checks(ws, language, name, source, words):
    needs(language)
    assert_fault(ws.submit(source, name, "--debug"), source, name, words)


def test_a_thread_that_died_has_its_line(ws):
    source = "import threading\ndef f():\n  1 / 0  # HERE\nthreading.Thread(target=f).start()\n"
    assert_fault(ws.submit(source), source, "a.py", "ZeroDivisionError", "WA")


@pytest.mark.parametrize(("printed", "verdict"), [(5, "AC"), (6, "WA")])
def test_a_caught_exception_is_no_fault(ws, printed, verdict):
    report = ws.submit(
        f"import traceback\ntry: 1 / 0\nexcept: traceback.print_exc()\nprint({printed})"
    )
    assert (report["verdict"], report["cases"][0]["fault"]) == (verdict, None)


def test_a_notebook_counts_the_lines_of_its_code(ws):
    cells = [{"cell_type": "code", "source": text} for text in ("a = []", "a[0]  # HERE")]
    report = ws.submit(json.dumps({"cells": cells}), "a.ipynb")
    assert_fault(report, "\nHERE", "a.ipynb", "IndexError")


def test_a_fault_is_stored_and_is_secret(ws):
    report = codec.decode(ws.submit("raise ValueError(input())"))
    assert report.cases[0].fault == (1, "ValueError: 2 3", "a.py", "raise ValueError(input())")
    assert "2 3" not in str(report.for_outsider().cases[0].fault)


def test_stress_finds_what_only_the_checks_see(ws):
    tools = ["--generator", ws.write("g.py", "print(2, 3)"), "--runs", 2, "--shrink-time", "0.1s"]
    tools += ["--reference", ws.write("r.py", "print(sum(map(int, input().split())))")]
    source = c("volatile int big = a * 2000000000; // HERE")
    found = ws.json("stress", ws.solution(source, "a.c"), *tools, "--debug")
    assert (found["verdict"], found["fault"]["line"]) == ("RE", marked(source))


def test_run_names_the_line_and_shows_no_legend(ws):
    source = C_FAULTS["assertion failed: a > b"]
    done = ws.run("run", ws.write("a.c", source), "--debug", stdin="2 3\n")
    assert done.returncode == 1 and "Sanitizer" not in done.stderr
    assert f"line {marked(source)}: assertion failed: a > b" in done.stderr


def test_run_leaves_out_noise_that_is_written_in_pieces(ws):
    pieces = ["mine\\nwordAddressSanitizer", ":DEADLYSIGNAL\\n", "unfinished"]
    writes = "".join(f'fputs("{piece}", stderr); usleep(30000);' for piece in pieces)
    source = f"#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {writes} }}"
    done = ws.run("run", ws.write("a.c", source), "--debug", stdin="")
    assert done.stderr.startswith("mine\nwordunfinished") and "DEADLY" not in done.stderr


def test_run_leaves_out_a_backtrace_that_comes_in_pieces_and_nothing_after_it(ws):
    needs("rust")
    backtrace = ["stack backtrace:\n", "   0", ": main\n", "      at a.rs:1\n", "note: Some"]
    pieces = json.dumps(["mine\n", *backtrace, " details are omitted\n", "   1: mine\n"])
    nap = "std::thread::sleep(std::time::Duration::from_millis(30))"
    source = f'fn main() {{ for piece in {pieces} {{ eprint!("{{}}", piece); {nap}; }} }}'
    done = ws.run("run", ws.write("a.rs", source), "--debug", stdin="")
    assert done.stderr.startswith("mine\n   1: mine\n")


def test_run_leaves_out_a_failed_check_after_an_unfinished_line(ws):
    source = cpp("vector", 'vector<int> v(1); fputs("working...", stderr); a = v[b];')
    done = ws.run("run", ws.write("a.cpp", source), "--debug", stdin="2 3\n")
    assert done.stderr.startswith("working...\n") and "Assertion" not in done.stderr


def test_explain_tries_the_debug_build_on_a_wrong_answer(ws):
    ws.case()
    source = c("a *= 2000000000; // HERE")
    found = ws.json("explain", ws.solution(source, "a.c"))
    assert (found["verdict"], found["hot_lines"]) == ("WA", [])
    assert found["debug"]["fault"]["line"] == marked(source)
    assert "does not fit in int" in ws.run("explain", "submissions/t/a.c").stdout
    assert "checks find nothing" in ws.run("explain", ws.solution(c("a++;"), "a.c")).stdout
