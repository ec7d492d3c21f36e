"""What `explain` compares small runs by."""

import pytest
from programs import c, needs

from judge.formats.load import load
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.languages import quirks, settings
from judge.model import Program
from judge.sandbox.blob import Blob


@pytest.fixture
def counted(ws):
    """Builds a source with its counter. Gives the output and the records of a run on each input."""

    def run(source, name, *inputs):
        ws.case()
        prepared = PreparedProblem(executor, load(ws.path / "problems/t.yaml"))
        built = prepared.build(prepared.gather(Program(ws.solution(source, name))), Variant.COUNT)
        for given in inputs:
            case, answer = prepared.problem.cases[0], Blob.of(b"5\n")
            result, _, records = prepared.run(built, case, Blob.of(given), answer)
            assert result.verdict == "AC", result
            yield records.content() if records else b""

    with Executor(1) as executor:
        yield run


def counter(language):
    return quirks.of(settings.load(None).languages.named(language)).work_counter()


@needs("gcc")
def test_blocks_are_counted_exactly_and_so_are_the_bytes_that_the_library_scans(counted):
    source = c(
        'static char text[1 << 20]; char *volatile at = text; volatile int n, m; scanf("%d %d", &n, &m);'
        "memset(at, 'x', m); while (n--); m = strlen(at); puts(\"5\"); exit(0);"
    )
    inputs = (b"0 0", b"1000 0", b"1000 0", b"3000 0", b"0 16000")
    idle, once, again, thrice, scanning = map(int, counted(source, "a.c", *inputs))
    assert once == again >= idle + 1000
    assert thrice - idle == pytest.approx(3 * (once - idle), abs=9)
    assert scanning - idle == 2 * 16000 // 16


def test_a_time_that_the_count_cannot_explain_wins():
    seconds = counter("c").seconds
    assert seconds(b"2000000\n1000000\n", 0.008, 0.001) == pytest.approx(0.003)
    assert seconds(b"2000000\n", 1.0, 0.001) == seconds(b"", 1.0, 0.001) > 0.2


def test_python_is_timed_from_its_first_line_and_runs_as_it_does_when_judged(counted, ws):
    ws.solution("FIVE = 5", "beside.py")
    source = """import sys, time, beside, __main__
assert __name__ == "__main__" and __main__.beside and sys.argv == [__file__]
time.process_time = lambda now=time.process_time(): now + 7
print(beside.FIVE)
sys.exit()"""
    (records,) = counted(source, "a.py", b"")
    assert counter("python").seconds(records, 0.5, 0.02) == pytest.approx(7, abs=0.1)
    assert counter("python").seconds(b"", 0.5, 0.02) == 0.5


@needs("javac")
def test_java_is_timed_without_its_optimiser(counted):
    source = """public class A { public static void main(String[] x) {
      System.out.println(System.getProperty("java.vm.info").contains("emulated-client") ? 5 : 0); } }"""
    (records,) = counted(source, "A.java", b"")
    assert counter("java").seconds(records, 0.5, 0.1) == 0.5
