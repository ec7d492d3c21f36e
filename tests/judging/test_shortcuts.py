"""What saves time must change no result: warm interpreters, series of runs, precompiled parts."""

import resource
import subprocess
import tracemalloc
from pathlib import Path

import pytest
from programs import c, needs, verdicts

from judge.formats import load
from judge.judging import attempts, build
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.languages.quirks.c import preamble, precompiled
from judge.model import Program, Solution
from judge.sandbox.blob import Blob

CALLS = 8  # the first two are ordinary runs


def tool_runs(ws, source, language=None, **files):
    """The status, output and errors of each call."""
    folder = ws.files(
        {"main.py": source} | {f"{name}.py": text for name, text in files.items()}, "tool"
    )
    with Executor(1) as executor:
        prepared = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))
        built = prepared.tool(Program(folder, language, tool=True), "generator")
        runs = [prepared.run_tool(built, ["é a", ""], Blob.of(b"1 \xff\r\n")) for _ in range(CALLS)]
        return [(run.status, run.output.content(), run.stderr) for run in runs]


def test_a_quick_tool_is_forked_and_keeps_nothing(ws):
    source = """import builtins, math, os, random, sys
print("-c" in open("/proc/self/cmdline").read().split("\\0"), random.random())
print(hasattr(builtins, "left"), hasattr(math, "left"), os.listdir(), os.environ.get("LEFT"))
print([n for n in os.listdir("/proc/self/fd") if "socket" in os.path.realpath(f"/proc/self/fd/{n}")])
builtins.left = math.left = os.environ["LEFT"] = "1"
os.mkdir("left"); os.chdir("left"); random.seed(1)
"""
    lines = [output.decode().splitlines() for _, output, _ in tool_runs(ws, source)]
    assert "True" in {first.split()[0] for first, *_ in lines}
    assert len({first.split()[1] for first, *_ in lines}) == CALLS
    assert {tuple(rest) for _, *rest in lines} == {("False False [] None", "[]")}


@pytest.mark.parametrize(
    "source",
    [
        "import sys\nprint(sys.argv[1:], __name__, ascii(sys.stdin.read()), sys.stdin.seekable(), sys.stdin.name)",
        "print(open(0, 'rb').read()); exit(42)",
        "import sys; sys.exit('why')",
        "import sys; sys.exit(-1)",
        "print(1 is 1)",
        "import os; os.write(2, b'a'); os.write(os.dup(2), b'b'); print(__import__('sys').stderr.fileno())",
        "def f(): assert 0, 'no'\nprint(1); f()",
        "def f(): f()\nf()",
        "kept = open(1, 'w'); kept.write('late')",
        "class A:\n  def __del__(self): print('gone')\na = A()",
        "import atexit; atexit.register(print, 'bye')",
        "import threading, time\nthreading.Thread(target=lambda: time.sleep(0.02) or print(1)).start()",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer); print(1)",
        "import os; print(1, flush=True); os.abort()",
        "import sys; sys.stderr.write('x' * 99999 + 'end')",
        "import pickle, helper\nclass A: pass\nhelper.n += 1; print(helper.n, pickle.dumps(A))",
        "import os, time\nprint(os.listdir())\nif not os.fork(): time.sleep(0.02); open('stray', 'w'); os._exit(0)",
    ],
)
def test_a_forked_tool_ends_as_a_new_process_does(ws, source):
    first, *later = tool_runs(ws, source, helper="n = 0")
    assert later == [first] * (CALLS - 1)
    assert first != (0, b"", "")


IS_WARM = "import sys\nwarm = '-c' in open('/proc/self/cmdline').read().split('\\0')\n"


@pytest.mark.parametrize("ending", ["sys.exit(1)", "1 / 0", "sys.exit(42)"])
def test_a_forked_tools_failure_is_confirmed(ws, ending):
    assert set(tool_runs(ws, f"{IS_WARM}if warm: {ending}")) == {(0, b"", "")}


@pytest.mark.parametrize("ending", ["sys.exit(1)", "sys.exit(3)"])
def test_a_forked_checkers_rejection_is_confirmed(ws, ending):
    for number in range(CALLS):
        ws.case(str(number))
    ws.spec("checker: {program: check.py, protocol: testlib}\n")
    ws.write("problems/check.py", f"{IS_WARM}if warm: {ending}")
    assert ws.submit("print(5)", "a.py", "-j1")["verdict"] == "AC"


@needs("pypy3")
def test_pypy_is_never_forked(ws):
    assert set(tool_runs(ws, f"{IS_WARM}print(warm)", "pypy")) == {(0, b"False\n", "")}


def test_a_tools_own_module_wins_when_forked_too(ws):
    assert set(tool_runs(ws, "import random", random="print('own')")) == {(0, b"own\n", "")}


def test_a_checker_that_hangs_later_is_still_stopped_and_a_solution_is_never_forked(ws):
    for number in range(8):
        ws.case(str(number), f"{number}\n", "\n")
    ws.spec("checker: {program: check.py, protocol: testlib}\n")
    check = "import sys, time\nn = int(open(sys.argv[1]).read())\ntime.sleep(1.5 * (n == 4))\n"
    ws.write(
        "problems/check.py", check + "sys.exit(n == 5 or '-c' in open(sys.argv[2]).read().split())"
    )
    report = ws.submit(
        "print(*open('/proc/self/cmdline').read().split('\\0'))", "a.py", "--all", "-j1"
    )
    assert list(verdicts(report).values()) == ["AC"] * 5 + ["WA", "AC", "AC"]


@needs("gcc")
@pytest.mark.parametrize("jobs", ["1", "3"])
def test_in_a_series_each_case_has_its_own_verdict_and_an_empty_folder(ws, jobs):
    ws.spec("time_limit: 0.5\n")
    for number in range(90):
        ws.case(f"{number:02}", f"{number}\n", f"{number}\n")
    body = """int n; scanf("%d", &n);
        if (!access("left", F_OK)) return 1;
        if (n % 9 == 0) creat("left", 0600);
        if (n == 20) abort();
        if (n == 40) while (clock() < 3 * CLOCKS_PER_SEC);
        printf("%d", n + (n == 11 || n == 12));"""
    report = ws.submit(c(body), "a.c", "--all", "-j", jobs)
    failed = {name: verdict for name, verdict in verdicts(report).items() if verdict != "AC"}
    assert (len(report["cases"]), failed) == (90, {"11": "WA", "12": "WA", "20": "RE", "40": "TLE"})
    ws.write("cases/t/13.in", "\ufeff13\n".encode("utf-16-le"))  # never reached, so no error
    assert len(ws.submit(c(body), "a.c", "-j", jobs)["cases"]) == 12


@needs("gcc")
def test_a_thread_that_keeps_its_turn_does_not_stop_other_series(ws):
    for number in range(8):
        ws.case(str(number), "", "5\n")
    solution = Solution("a.c", "c", "a.c", {"a.c": c('puts("5");').encode()})
    with Executor(2) as executor, attempts._in_turn():
        report = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml")).judge(solution)
    assert [case.verdict for case in report.cases] == ["AC"] * 8


TEMPLATE = """/* by me */
#pragma GCC optimize("O3,unroll-loops")
#ifdef NEVER
#pragma GCC optimize("O0")
#endif
#define TWICE(x) \\
    (2 * (x))
#include <initializer_list>
using namespace std;
#include "sum.h"
#include <cstdio>
#define int long long
#include "sum.h"
signed main() {
    int a, b;
    if (scanf("%lld %lld", &a, &b) == 2) printf("%lld", sum(initializer_list<int>{a, b}) + TWICE(__LINE__ - 16));
}
"""
SUM = "#pragma once\ntemplate <class T> long long sum(T v) { long long s = 0; for (auto x : v) s += x; return s; }\n"


def cached(cache, kind):
    return sorted(Path(cache, "judge").glob(kind))


@needs("g++")
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_precompiled_template_gives_the_same_code(ws, tmp_path, ending):
    env, source = {"XDG_CACHE_HOME": str(tmp_path)}, TEMPLATE.replace("\n", ending)
    ws.solution(SUM, "sum.h")
    for edit, headers in enumerate((0, 1, 1)):
        report = ws.submit(f"{source}// {edit}", "a.cpp", env=env)
        assert (report["verdict"], report["warnings"]) == ("AC", "")
        assert len(cached(tmp_path, "header-*/*.gch")) == headers
    code = {
        subprocess.check_output(["objcopy", "-O", "binary", "-j", ".text", program, "/dev/stdout"])
        for program in cached(tmp_path, "build-*/main")
    }
    assert len(code) == 1 and min(code)
    assert "a.cpp:18:" in ws.submit(source + "oops", "a.cpp", env=env)["message"]
    ws.solution(SUM.replace("s = 0", "s = 1"), "sum.h")
    assert ws.submit(source, "a.cpp", env=env)["verdict"] == "WA"


@needs("g++")
def test_a_warning_in_a_template_is_given_at_each_edit(ws, tmp_path):
    source = '#define A 1\n#define A 2\n#include <cstdio>\nint main() { puts("5"); }\n'
    for edit in range(3):
        report = ws.submit(f"{source}// {edit}", "a.cpp", env={"XDG_CACHE_HOME": str(tmp_path)})
        assert "a.cpp:2: warning" in report["warnings"]


@needs("javac")
def test_java_with_its_archives(ws, tmp_path):
    source = "class A { public static void main(String[] a) { System.out.println(%s); } }"
    env = {"XDG_CACHE_HOME": str(tmp_path)}
    assert [ws.submit(source % x, "A.java", env=env)["verdict"] for x in "54x"] == [
        "AC",
        "WA",
        "CE",
    ]
    archives = cached(tmp_path, "classes-*/classes.jsa")
    assert len(archives) == 1
    for archive in archives:
        archive.write_bytes(b"damaged")
    assert ws.submit(source % "2 + 3", "A.java", env=env)["verdict"] == "AC"


@needs("g++")
def test_a_precompiled_pragma_defines_what_the_plain_one_does(ws):
    source = """#pragma GCC optimize("Ofast")
#include <climits>
#include <cstdio>
#define BAD(x) x.size()
#include <cstdlib>
int main() {
#ifdef __FAST_MATH__
    puts("fast");
#endif
    volatile double zero = 0;
    printf("%d", __builtin_isnan(zero / zero));
}
"""
    first, *edits = (ws.submit(f"{source}// {n}", "a.cpp")["cases"][0]["stdout"] for n in range(3))
    assert edits == [first, first]
    message = ws.submit(source + "int f(int n) { return BAD(n); }", "a.cpp")["message"]
    assert "4 | #define BAD(x) x.size()" in message and "judge-" not in message


@needs("gcc")
def test_a_later_run_of_a_series_neither_holds_up_nor_is_blamed_for_a_failure(ws):
    ws.spec("time_limit: 60\n")
    for number in range(20):
        ws.case(f"{number:02}", f"{number}\n", f"{number}\n")
    body = 'int n; scanf("%d", &n); if (n == 9) { fopen("log.txt", "w"); sleep(100); } if (n != 8) printf("%d", n);'
    with ws.start("submit", ws.solution(c(body), "a.c"), "-j1") as judge:
        said = judge.communicate(timeout=30)[0]
    assert "on case 08" in said and "log.txt" not in said


@needs("g++")
def test_no_room_for_a_precompiled_header_is_no_error(ws, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))

    ws.write("judge.yaml", "languages: {cpp: {precompile: vector}}")  # which takes about 15 MiB
    source = '#include <vector>\n#include <cstdio>\nint main() { puts("5"); }'
    env = {"XDG_CACHE_HOME": str(tmp_path)}
    assert ws.submit(source, "a.cpp", env=env, preexec_fn=limit)["verdict"] == "AC"
    assert not cached(tmp_path, "header-*/*.gch")


@pytest.fixture
def prepared(ws, tmp_path, monkeypatch):
    """With a cache of its own, and a standard header that is quick to precompile."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    ws.write("judge.yaml", "languages: {cpp: {precompile: cstdio}}")
    ws.case()
    with Executor(1) as executor:
        yield PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))


def five(first_lines, edit=0):
    source = f'{first_lines}\n#include <cstdio>\nint main() {{ puts("5"); }} // {edit}'
    return Solution("a.cpp", "cpp", "a.cpp", {"a.cpp": source.encode()})


@pytest.fixture
def taken(monkeypatch):
    """For each build that tried a shortcut, whether it kept the result."""
    outcomes, take = [], build._take

    def watched(*args):
        outcomes.append((result := take(*args)) is not None)
        return result

    monkeypatch.setattr(build, "_take", watched)
    return outcomes


@needs("g++")
def test_other_peoples_code_gets_only_the_standard_header(prepared, tmp_path, taken):
    for first_lines in ("#define MINE", '#pragma GCC optimize("O3")', "// by Ann"):
        for edit in range(2):
            assert (
                prepared.judge(five(first_lines, edit), Options(for_outsider=True)).verdict == "AC"
            )
    assert len(cached(tmp_path, "header-*")) == 1
    assert taken == [True] * 2


@needs("g++")
def test_headers_keep_within_their_room(prepared, tmp_path, monkeypatch, taken):
    prepared.build(five(""))
    (first,) = cached(tmp_path, "header-*/*.gch")
    monkeypatch.setattr(precompiled, "_HEADERS_BYTES", 2.5 * first.stat().st_size)
    for level in "123":
        prepared.build(five(f'#pragma GCC optimize("O{level}")'))
    assert taken == [True] * 4
    assert len(cached(tmp_path, "header-*")) == 2 and not first.exists()


@needs("g++")
@pytest.mark.parametrize(("typo", "plain_builds"), [("putz", []), ("SEEK_SEZ", [False])])
def test_an_error_is_sought_again_only_where_its_words_may_differ(
    prepared, taken, typo, plain_builds
):
    source = f"#include <cstdio>\nint main() {{ {typo}; }}".encode()
    report = prepared.judge(Solution("a.cpp", "cpp", "a.cpp", {"a.cpp": source}))
    assert "did you mean" in report.message and taken == plain_builds


@needs("g++")
def test_a_cached_build_does_not_defeat_the_switch(prepared, monkeypatch, taken):
    quick = prepared.build(five(""))
    monkeypatch.setenv("JUDGE_SHORTCUTS", "0")
    assert prepared.build(five("")).folder != quick.folder and taken == [True]


@pytest.mark.parametrize("line", [b"#include <cstdio>\n", b"#pragma GCC optimize(2)\n", b"/* \\\n"])
def test_a_long_preamble_takes_memory_in_proportion(line):
    source = line * 8000 + b"*/\n" * line.startswith(b"/*") + b"#include <x>\nint main() {}"
    tracemalloc.start()
    shared, own = preamble.split(source, "x")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (shared or own).rest.count(b"\n") == source.count(b"\n")
    assert peak < 100 * len(source)
