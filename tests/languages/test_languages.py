import pickle
import shutil
import subprocess
import sys

import pytest
from programs import ADD, c, needs

from judge.batch.bundle import pack
from judge.formats.load import load
from judge.judging.manifest import Manifest
from judge.languages import quirks, settings
from judge.languages.quirks.java import declarations as java
from judge.languages.table import Languages
from judge.model import Program, Solution
from judge.solutions.gather import gather
from judge.solutions.staging import stage

TABLE = Languages()


def each(sources):
    return [pytest.param(n, s, marks=needs(TABLE[n].command), id=n) for n, s in sources.items()]


def submit(ws, language, source, **options):
    name = f"my file é{TABLE[language].extensions[0]}"
    return ws.submit(source, name, "--language", language, **options)


SELF_TESTS = {name: language.self_test for name, language in TABLE.items() if language.extensions}
# Each build of Kotlin takes seconds, so its self-test is a deed in test_language_runtimes.py.
ACCEPTED = {name: source for name, source in SELF_TESTS.items() if name != "kotlin"}
HOARDERS = {
    "c": c("for (int i = 0; i < 600; i++) { void *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }"),
    "cpp": "#include <vector>\nstd::vector<char> v;\nint main() { v.reserve(1ull << 50); }",
    "python": "x = [0] * 10**14",
    "pypy": "x = [b'x' * (10**6 + i) for i in range(600)]\nprint(sum(map(len, x)))",
    "java": """public class A { static long[] a; public static void main(String[] x) {
        new Thread(() -> { a = new long[80_000_000]; }).start(); } }""",
    "javascript": "const a = []; for (let i = 0; i < 600; i++) a.push(new Array(130000).fill(i + .5));",
    "go": """package main
        var a [][]byte
        func main() { for i := 0; i < 600; i++ {
          b := make([]byte, 1<<20); for j := range b { b[j] = 1 }; a = append(a, b) } }""",
    "rust": "fn main() { println!(\"{:p}\", vec![1u8; 600 << 20].as_ptr()); }",
}  # fmt: skip
RECURSIONS = {
    "c": c('printf("%d", down(1000000) / 200000);', "int down(int n) { volatile int x = 1; return n ? down(n - 1) + x : 0; }"),
    "java": """class A { static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
        public static void main(String[] x) { System.out.println(down(500000) / 100000); } }""",
    "javascript": "const down = n => n ? down(n - 1) + 1 : 0; console.log(down(500000) / 1e5);",
}  # fmt: skip


@pytest.mark.parametrize(("language", "source"), each(ACCEPTED | {"python": "\ufeff" + ADD}))
def test_accepted(ws, language, source):
    ws.spec("time_limit: 20")
    report = submit(ws, language, source)
    assert (report["verdict"], report["language"]) == ("AC", language), report


@pytest.mark.parametrize(("language", "source"), each(dict.fromkeys(SELF_TESTS, "<?php class } (")))
def test_compile_error(ws, language, source):
    no_archive = {"JUDGE_SHORTCUTS": "0"} if language == "kotlin" else {}  # it costs two builds
    report = submit(ws, language, source, env=no_archive)
    assert report["verdict"] == "CE"
    assert "my file é" in report["message"]


@pytest.mark.parametrize(("language", "source"), each(HOARDERS))
def test_mle_is_mle_in_every_language(ws, language, source):
    ws.spec("time_limit: 30\nmemory_limit: 128")
    assert submit(ws, language, source)["verdict"] == "MLE"


@pytest.mark.parametrize(("language", "source"), each(RECURSIONS))
def test_the_stack_may_use_the_limit(ws, language, source):
    ws.spec("time_limit: 20")
    assert submit(ws, language, source)["verdict"] == "AC"


@needs("javac")
def test_java_may_fill_most_of_the_limit_and_make_garbage(ws):
    ws.spec("time_limit: 30")
    source = """package a.b; public class Big { static volatile int[] junk;
        public static void main(String[] x) { int[] kept = new int[48_000_000];
          for (int i = 0; i < 9000; i++) junk = new int[25000];
          System.out.println(kept.length / 9_600_000); } }"""
    assert ws.submit(source, "other.java")["verdict"] == "AC"


CHURNERS = {  # each keeps about half the limit alive, and replaces it several times
    "java": """class A { public static void main(String[] x) { int[][] a = new int[500000][];
        for (int i = 0; i < 3000000; i++) a[i % a.length] = new int[64]; System.out.println(5); } }""",
    "javascript": "const a = []; for (let i = 0; i < 1e6; i++) a[i % 2e5] = new Array(64).fill(i); console.log(5);",
    "csharp": """class A { static void Main() { var a = new int[500000][];
        for (int i = 0; i < 3000000; i++) a[i % a.Length] = new int[64]; System.Console.Write(5); } }""",
}


@pytest.mark.parametrize(("language", "source"), each(CHURNERS))
def test_garbage_is_no_mle(ws, language, source):
    ws.spec("time_limit: 60")
    assert submit(ws, language, source)["verdict"] == "AC"


def test_a_full_heap_in_a_python_thread_is_mle(ws):
    source = "import threading; threading.Thread(target=lambda: [0] * 10**14).start()"
    assert ws.submit(source)["verdict"] == "MLE"


def test_java_classes():
    source = """package p; /* public class No { */ class Tool { char c = '{'; public class In {} }
        public final class Task<T> { String s = "} class Nor {"; Object o = Task.class;
          static public void main(final String... args) {} }"""
    assert (java.classes(source).public, java.classes(source).main()) == ("Task", "p.Task")


COMPACT = """public record Pair(int a, int b) {}
void main() { IO.println(new Pair(2, 3).a() + List.of(3).getFirst()); }"""


@pytest.mark.parametrize(
    ("main", "folder", "started"),
    [("my-sol 1.java", "", "Main"), ("s/my-sol.java", "s/", "Main"), ("s/Sum.java", "s/", "Sum")],
)
def test_a_compact_java_file_is_not_named_after_its_record(main, folder, started):
    solution = Solution("s", "java", main, files={main: COMPACT.encode()}, folder=folder)
    staged = stage(solution, TABLE["java"])
    assert (staged.main, staged.main_class) == (f"{started}.java", started)


def test_a_compact_java_file_runs(ws):
    asked = ["javac", "--release", "25", "-version"]
    if not shutil.which("javac") or subprocess.run(asked, capture_output=True).returncode:
        pytest.skip("needs javac 25 or later")
    ws.spec("time_limit: 20")
    assert ws.submit(COMPACT, "my-sol 1.java")["verdict"] == "AC"


@pytest.mark.parametrize(
    ("name", "source", "started"),
    [
        ("a.kt", "data class P(val x: Int)\nfun main() {}", "AKt"),
        ("1.kt", "package a.`in`\nfun main(args: Array<String>) = Unit", "a.in._1Kt"),
        ("my-sol.kt", '// @file:JvmName("No")\nfun main() {}', "My_solKt"),
        ("a.kt", '@file:JvmName("Yes")\npackage p\nfun main() {}', "p.Yes"),
        ("a.kt", "class S(x: Int) { companion object { @JvmStatic fun main(a: Array<String>) {} } }", "S"),
        ("a.kt", 'class S { fun main() {} }\nval s = "fun main() {}"', None),
    ],
)  # fmt: skip
def test_kotlins_main_class(name, source, started):
    assert quirks.of(TABLE["kotlin"]).generated_class(name, source.encode()) == started


@needs("ghc")
def test_a_haskell_array_may_fill_most_of_the_limit(ws):
    ws.spec("time_limit: 30")
    source = """import Data.Array.Unboxed
main = do
  n <- length <$> getLine
  let a = listArray (0, 20000000) (repeat n) :: UArray Int Int
  print $! a ! 7 + 2
  print (length (show (product [1 .. toInteger (a ! 8) * 9000])) `seq` a ! 9)"""
    ws.case(answer="5\n3\n")
    assert ws.submit(source, "a.hs")["verdict"] == "AC"


@needs("php")
def test_php_with_no_opening_tag_is_told_so(ws):
    report = ws.submit("echo 5;", "a.php")
    assert report["verdict"] == "WA"
    assert "a.php has no <?php" in report["warnings"]


@needs("g++")
def test_settings_choose_the_language_of_an_extension(ws):
    source = '#include <cstdio>\nint main() { puts(__cplusplus > 202002 ? "5" : "0"); }'
    ws.spec("time_limit: 3\ntime_factors: {cpp: 2}")
    assert ws.submit(source, "a.cpp")["verdict"] == "WA"
    ws.write("judge.yaml", "extensions: {.cpp: C++23, pyw: python}")
    report = ws.submit(source, "a.cpp")
    assert (report["verdict"], report["language"], report["limits"]["time"]) == ("AC", "cpp23", 6)
    assert ws.submit(source, "a.cpp", "--language", "cpp")["verdict"] == "WA"
    assert ws.submit(ADD, "a.pyw")["verdict"] == "AC"


def test_the_choice_counts_in_the_digest_and_travels_to_a_worker(ws):
    ws.case()
    problem = load(ws.path / "problems/t.yaml")
    before = Manifest(problem, settings.load(ws.path)).digest
    ws.write("judge.yaml", "extensions: {.py: pypy}")
    chosen = settings.load(ws.path)
    assert Manifest(problem, chosen).digest != before
    _, arrived = pickle.loads(pickle.dumps(pack(problem, chosen))).unpack(ws.path.parent / "worker")
    assert [one.name for one in arrived.languages.for_file("a.py")] == ["pypy", "python"]


def test_a_kotlin_entry_point_chooses_the_file(ws):
    ws.case()
    folder = ws.files({"hello.kt": "fun main() {}", "main.kt": "fun main() { }"}, "sol")
    problem = load(ws.path / "problems/t.yaml")
    solution = gather(Program(folder, entry="HelloKt"), problem, settings.load(ws.path))
    assert stage(solution, TABLE["kotlin"]).main_class == "HelloKt"


def test_a_dialect_is_no_alternative_to_try():
    assert [one.name for one in TABLE.for_file("a.cpp")] == ["cpp"]
    assert [one.name for one in TABLE.for_file("A.PY")] == ["python", "pypy"]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("{.cpp: cpp32}", "unknown language, cpp32"),
        ("{.cpp: }", "such as `.cpp: cpp23`"),
        ("{.cpp .cc: cpp23}", "one extension"),
        ("{python: pypy}", "such as .py"),
        ("[.cpp]", "`key: value` pairs"),
    ],
)
def test_a_bad_choice_of_language_is_refused(ws, given, said):
    ws.case()
    ws.write("judge.yaml", f"extensions: {given}")
    assert said in ws.refused("submit", ws.solution(ADD))


@pytest.mark.parametrize("name", ["kotlin", "Kotlin", "kt", "mine"])
def test_a_definition_of_ones_own_takes_nothing_from_a_replaceable_language(ws, name):
    ws.write(
        "judge.yaml", f"languages: {{{name}: {{extensions: .kt, run: 'sh {{build}}/{{main}}'}}}}"
    )
    for args in ((), ("--language", name)):
        report = ws.submit("echo 5", "a.kt", *args)
        assert (report["verdict"], report["language"]) == ("AC", name)


@needs("g++")
@pytest.mark.parametrize(
    ("first", "header", "verdict"),
    [("// fast", "bits/stdc++.h", "AC"), ("#define _GLIBCXX_DEBUG", "vector", "RE")],
)
def test_the_precompiled_header_changes_no_verdict(ws, first, header, verdict):
    if header == "vector":  # which is much quicker to compile
        ws.write("judge.yaml", "languages: {cpp: {precompile: vector}}")
    source = f"""{first}
        #include <{header}>
        #include <{header}>
        int main() {{ std::vector<int> v(1, 5); v.reserve(9); v.clear(); __builtin_printf("%d", ONLINE_JUDGE * v[0]); }}"""
    assert ws.submit(source, "a.cpp")["verdict"] == verdict


def test_a_python_file_named_like_a_module(ws):
    assert ws.submit("import heapq\nprint(*heapq.nlargest(1, [5]))", "heapq.py")["verdict"] == "AC"


def test_numpy_from_a_virtual_environment(ws):
    pytest.importorskip("numpy", reason=f"needs NumPy: {sys.executable} -m pip install numpy")
    ws.spec("time_limit: 20")
    assert ws.submit("import numpy\nprint(numpy.ones(5).sum().astype(int))")["verdict"] == "AC"


def test_a_workspace_adds_and_overrides_languages(ws):
    ws.write(
        "judge.yaml",
        "languages:\n  shell: {extensions: sh, run: 'sh {build}/{main}'}\n"
        "  python: {env: {FIVE: 5}}\n",
    )
    assert ws.submit("read a b; echo $((a + b))", "a.sh")["verdict"] == "AC"
    assert ws.submit("import os; print(os.environ['FIVE'])")["verdict"] == "AC"


def test_a_source_may_be_its_own_program(ws):
    ws.write("judge.yaml", "languages: {script: {extensions: sh, run: '{build}/{main}'}}")
    assert ws.submit("#!/bin/sh\necho 5", "a.sh")["verdict"] == "AC"


def test_a_missing_compiler_is_named_and_is_no_verdict(ws):
    ws.write("judge.yaml", "languages: {c: {build: 'no-such-cc {sources}'}}")
    ws.case()
    assert "apt install gcc" in ws.refused("submit", ws.solution("", "a.c"))
    assert "no-such-cc" in ws.json("verify")["skipped"][0]["reason"]


def test_an_unknown_extension_asks_for_the_language(ws):
    ws.case()
    assert "--language" in ws.refused("submit", ws.solution(ADD, "a.xyz"))
    assert ws.submit(ADD, "a.xyz", "--language", "python")["verdict"] == "AC"


def test_a_source_has_a_size_limit(ws):
    ws.case()
    assert "over 8 MiB" in ws.refused("submit", ws.solution("#" * (9 << 20)))


@needs("gcc")
def test_a_compiler_has_limits(ws, monkeypatch):
    from judge import judge_file
    from judge.judging import build
    from judge.model import MIB, Limits

    monkeypatch.setattr(build, "COMPILER_LIMITS", Limits(60, 2048 * MIB, 10 * MIB))
    ws.case()
    source = ws.solution("char a[40 << 20] = {1}; int main() { return a[9]; }", "a.c")
    report = judge_file(source)
    assert report.verdict == "CE"
    assert "more than 10 MiB" in report.message or "File size limit" in report.message


@needs("go")
def test_a_go_library_is_ce(ws):
    report = ws.submit("// package main\npackage sum\n\nfunc main() {}\n", "a.go")
    assert report["verdict"] == "CE"
    assert "has `package sum`; a program needs `package main`" in report["message"]
