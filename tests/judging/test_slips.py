"""A beginner's slips get a plain sentence."""

import shutil

import pytest

from judge.formats import load
from judge.judging import built_in
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.languages import quirks, slips
from judge.languages.table import Languages
from judge.model import Comparison, Program
from judge.sandbox.blob import Blob


@pytest.fixture(scope="module")
def executor():
    with Executor(1) as one:
        yield one


@pytest.fixture
def judged(ws, executor):
    def judge(name, source):
        ws.case()
        prepared = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))
        return prepared.judge(prepared.gather(Program(ws.write(name, source))))

    return judge


def read(language, text):
    own = quirks.of(Languages()[language])
    return own, slips.sources(own, [("a", text.encode())])


@pytest.mark.parametrize(
    ("ending", "verdict"), [("", "AC"), ("{ if (n) return /* */ ; }", "AC"), ("exit(3);", "RE")]
)
def test_void_main_has_no_chance_status(judged, ending, verdict):
    start = "#include <stdio.h>\n#include <stdlib.h>\nvoid main();\nvoid f() { return; }\n"
    report = judged("a.c", start + f'void\nmain() {{ int n = printf("5\\n"); {ending} }}')
    assert report.verdict == verdict
    assert report.warnings.startswith("a.c:3: write `int main`, not `void main`")


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ('if (0) return (void)0; else return say( // why;\n"%d\\n", 5);', "AC"),
        ('int five() { return abs(-5); } return say("%d", five());', "AC"),
        ('say("%d", 5); return abs(3);', "RE"),
    ],
)
def test_void_main_may_return_a_void_call(judged, body, verdict):
    start = "#include <stdio.h>\n#include <stdlib.h>\nvoid say(char *s, int n) { printf(s, n); }\n"
    assert judged("a.c", f"{start}void main() {{ {body} }}").verdict == verdict


@pytest.mark.parametrize(
    ("flags", "source", "built"),
    [
        ("", b'/* void main() */ char *s = "void main() {\xe9";', None),
        ("-Wall -Werror", b"void main() {}", None),
        ("-ansi", b"void main() {{}} void f() {return;}", b"int  main() {{}return 0; } void f() {return;}"),
    ],
)  # fmt: skip
def test_only_a_real_void_main_is_changed(flags, source, built):
    c = Languages()["c"]._replace(build=("gcc", *flags.split()))
    assert quirks.of(c).as_compiled("a.c", source, []) == (built or source)


def test_undefined_names_in_c(judged):
    source = 'int g(int);\n/* g\n*/ int fact(int n) { return 1; }\nint Main() {\nprint("");\nreturn g(1)\n* Fact(2); }'
    report = judged("a.c", source)
    assert report.verdict == "CE"
    assert report.message.splitlines()[:4] == [
        "The program has no `main` to start from. It needs `int main() { ... }`. Is `Main` (a.c, line 4) meant to be it?",
        "`print` (a.c, line 5) is used, but never defined. Did you mean `printf`?",
        "`g` (a.c, line 6) is used, but never defined.",
        "`Fact` (a.c, line 7) is used, but never defined. Did you mean `fact`?",
    ]
    assert "undefined reference" in report.message


def test_undefined_names_in_cpp(judged):
    source = """struct A { int m() const; }; int f(int); template <class T> T t(T);
        int f(long) { return 1; } int m() { return 2; }
        int main() { int a = f(1); a += A().m(); return a + t(1); }"""
    assert judged("a.cpp", source).message.splitlines()[:3] == [
        "`f` (a.cpp, line 3) is used, but never defined. The `f` at a.cpp, line 2 does not match: check its parameters, `static` and `inline`.",
        "`A::m` (a.cpp, line 3) is used, but never defined. The `m` at a.cpp, line 2 does not match: check its class and its parameters.",
        "`t` (a.cpp, line 3) is used, but never defined.",
    ]


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("a.cpp:(.text+0x2f): undefined reference to `f[abi:cxx11](std::vector<int>)'", "f"),
        ("a.o:a.c:function main: error: undefined reference to 'add'", "add"),
        ("ld.lld: error: undefined symbol: A<int>::get() const", "A::get"),
        ('  "_add", referenced from:', "add"),
        ("undefined reference to `operator<<(std::ostream&, A)'", "operator<<"),
        ("undefined reference to `typeinfo for A'", "vtable for A"),
    ],
)
def test_each_linker_is_read(said, name):
    assert quirks.of(Languages()["cpp"]).undefined_names(f"{said}\n{said}\n") == [name]


@pytest.mark.parametrize(
    ("tool", "name", "source", "verdict", "said"),
    [
        ("javac", "a.java", "class A { void go() {} }", "RE", "It needs `public static void main("),
        ("mcs", "a.cs", "class A { static void main() {} }", "CE", "Is `main` (a.cs, line 1)"),
        ("rustc", "a.rs", "fn mian() {}", "CE", "Is `mian` (a.rs, line 1)"),
        ("node", "a.js", "function main() {}", "WA", "is defined, but never called"),
        ("python3", "a.py", "\ndef main():\n  print(5)", "WA", "`main` (a.py, line 2) is defined"),
    ],
)  # fmt: skip
def test_a_missing_main_is_named(judged, tool, name, source, verdict, said):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    report = judged(name, source)
    assert (report.verdict, said in report.message) == (verdict, True), report.message
    if verdict != "CE":
        assert "`main` that is missing" in report.for_outsider().failure.fault.text


@pytest.mark.parametrize(
    ("method", "said"),
    [
        ("public void main(String[] a)", "is not `static`, so"),
        ("static void main()", "is not `public` and does not take `String[] args`"),
        ("public static int main(String a[])", "is not `void`, so"),
        ("public static void main(String a)", ") does not take `String[] args`"),
        ("static public void main(final java.lang.String... a)", ""),
    ],
)
def test_what_is_wrong_with_a_java_main(method, said):
    own, files = read("java", f"class A {{ {method} {{}} }}")
    sentence = own.explain_silent_run("Error: Main method not found in class A", files)
    assert said in sentence and bool(said) == bool(sentence)


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("if __name__ == 'main':\n  main()", "line 3 is never true"),
        ("if __name__ == '__main__':\n  main", "line 4) is named, but not called"),
        ("  main()", "only defines things"),
        ("if __name__ == '__main__':\n  main()", ""),
        ("import threading\nthreading.Thread(target=main).start()", ""),
    ],
)
def test_why_python_did_nothing(rest, said):
    own, files = read("python", f"def main():\n  pass\n{rest}\n")
    sentence = own.explain_silent_run("", files)
    assert said in sentence and bool(said) == bool(sentence)


def test_a_crash_is_not_blamed_on_an_uncalled_main(judged):
    assert judged("a.py", "def main(): pass\n1 / 0").failure.fault_kind == "division-by-zero"


@pytest.mark.parametrize(
    ("output", "answer", "ending"),
    [
        (b"Total 5", b"Total 5.", "got '5' (only the punctuation differs)"),
        (b"Yes!", b"Yes", "got 'Yes!' (only the punctuation differs)"),
        (b"Total 6.", b"Total 5.", "got '6.'"),
        (b"-5", b"5", "got '-5'"),
        (b"5", b"5.0", "another way)\nIf the statement allows this output, put `checker: {tolerance: 1e-9}` in the spec."),
    ],
)  # fmt: skip
def test_punctuation_is_no_matter_of_tolerance(output, answer, ending):
    assert built_in.compare(Blob.of(output), Blob.of(answer), Comparison()).message.endswith(ending)
