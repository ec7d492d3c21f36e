"""Files and standard streams that cannot be written, and judges that write side by side."""

import json
import os
import resource
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import JUDGE
from programs import ADD
from setting import setter, statuses, stored

from judge.files import atomic

needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


def shell(ws, line, command=JUDGE):
    """The judge with a shell's redirections."""
    done = subprocess.run(
        ["sh", "-c", f'"$@" {line}', "sh", *command],
        cwd=ws.path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr, done.stderr
    return done


def files_up_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def course(ws):
    ws.case()
    ws.files({"ann.py": ADD, "bob.py": "print(6)"}, "class")
    return ws


def test_a_failed_export_leaves_the_old_file(ws):
    old = ws.write("out/marks.csv", "last week's")
    script = "from judge.report.export import *; write(Path('out/marks.csv'), 'x' * 9000)"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script],
        cwd=ws.path,
        capture_output=True,
        text=True,
        preexec_fn=files_up_to(4096),
    )
    assert "File too large: 'out/marks.csv'" in done.stderr
    assert (old.read_text(), os.listdir(old.parent)) == ("last week's", ["marks.csv"])


def test_a_failed_new_leaves_no_half_file(ws):
    done = ws.run("new", "u", preexec_fn=files_up_to(100), env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 3
    assert sorted(os.listdir(ws.path / "problems")) == ["t.yaml", "u"]
    assert ws.run("new", "u").returncode == 0


def test_create_replaces_nothing(ws):
    with pytest.raises(FileExistsError):
        atomic.create(mine := ws.write("x/mine", "mine"), b"other")
    assert (mine.read_text(), os.listdir(mine.parent)) == ("mine", ["mine"])


def test_an_export_keeps_the_mode_and_the_link(course):
    (real := course.write("kept/marks.csv", "old")).chmod(0o640)
    (link := course.path / "marks.csv").symlink_to("kept/marks.csv")
    assert course.run("grade", "t", "class", "--csv", link).returncode == 0
    assert link.is_symlink() and "ann" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_an_export_goes_to_a_stream(course):
    log = course.write("log", "before\n")
    shell(course, "grade t class --csv /dev/stdout --json >>log")
    before, *table, report = log.read_text().splitlines()
    assert (before, len(table), report[:9]) == ("before", 3, '{"schema"')
    shell(course, "grade t class --csv /dev/stdout --json >log")
    assert log.read_text().splitlines()[0] == table[0]

    os.mkfifo(course.path / "pipe")
    reader = os.open(course.path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert course.run("grade", "t", "class", "--csv", "pipe").returncode == 0
    assert os.read(reader, 9999).decode().splitlines()[0] == table[0]
    os.close(reader)


@needs_full_device
@pytest.mark.parametrize("streams", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-", "2>/dev/full"])
def test_a_closed_stream_changes_no_verdict(course, streams):
    course.write("cases/t/stray.ans", "")  # for a note on standard error
    calls = ("submit class/ann.py -p t", "submit class/bob.py -p t", "show nothing")
    assert [shell(course, f"{call} {streams}").returncode for call in calls] == [0, 1, 2]


def test_a_message_never_strays_into_the_output(ws):
    assert shell(ws, "show nothing 2>&-").stdout == ""
    assert "standard input is empty" in shell(ws, "case add t --answer 1 <&-").stderr


@pytest.mark.parametrize("streams", ["2>&-", "<&- >&- 2>&-"])
def test_the_api_with_closed_streams(course, streams):
    report = "judge_file('class/ann.py', load_problem('t'))"
    script = f"from judge import *; raise SystemExit({report}.verdict != 'AC')"
    assert shell(course, streams, [sys.executable, "-c", script]).returncode == 0


@needs_full_device
@pytest.mark.parametrize("call", ["--help", "--version", "schema", "list --json", "show t"])
def test_lost_output_is_the_machines_fault(course, call):
    done = shell(course, f"{call} >/dev/full")
    assert done.returncode == 3
    assert done.stderr == "cannot write to standard output: No space left on device\n"


@needs_full_device
def test_a_result_is_kept_though_its_output_is_lost(course):
    assert shell(course, "submit class/bob.py -p t >/dev/full").returncode == 3
    assert [result["verdict"] for result in course.json("history")["results"]] == ["WA"]


@pytest.mark.parametrize("call", ["--help", "schema", "list"])
def test_a_reader_that_has_left(ws, call):
    reader, writer = os.pipe()
    os.close(reader)
    done = ws.run(call, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def together(ws, calls):
    """Start them all at once. None may fail, but by finding a failure."""
    judges = [ws.start(*call, "--json") for call in calls]
    said = [judge.communicate(timeout=300) for judge in judges]
    assert {judge.returncode for judge in judges} <= {0, 1}, said
    return [json.loads(out) for out, _ in said]


def test_cases_added_side_by_side_get_a_number_each(ws):
    setter(ws)  # the reference runs between the choice of a name and the writing
    added = together(ws, [("case", "add", "t", "--input", f"{n} 0") for n in range(5)])
    assert stored(ws) == {one["name"]: (f"{n} 0\n", f"{n}\n") for n, one in enumerate(added)}
    assert sorted(stored(ws)) == list("12345")


def test_imports_side_by_side_lose_and_double_nothing(ws):
    for source in "xy":
        ws.files(
            {f"{n}.{end}": f"{source}{n}" for n in range(200) for end in ("in", "ans")}, source
        )
    together(ws, [("case", "import", "t", source) for source in "xyxy"])
    assert sorted(stored(ws).values()) == sorted((f"{s}{n}",) * 2 for s in "xy" for n in range(200))


def test_generations_side_by_side_make_each_case_once_and_own_it(ws):
    setter(ws, "generate: {a: 1 1, b: 2 2, c: 3 3, d: 4 4}")
    reports = together(ws, [("case", "generate", "t")] * 3)
    seen = sorted(case["status"] for report in reports for case in report["cases"])
    assert seen == ["made"] * 4 + ["unchanged"] * 8
    ws.write("problems/t/gen.py", "import sys; print(sys.argv[1], 0)")
    assert statuses(ws, "generate", "t") == dict.fromkeys("abcd", "made")
    assert [path.name for path in ws.path.glob("cases/t/.*")] == [".generated.json"]


def test_finds_saved_side_by_side(ws):
    setter(ws)
    ws.write("problems/t/gen.py", "import sys; print(sys.argv[1], 1)")
    call = ("stress", ws.solution("print(0)"), "--save", "--shrink-time", "1ms", "-j1", "--seed")
    finds = together(ws, [(*call, seed) for seed in (1, 2, 1, 2)])
    assert sorted(stored(ws).values()) == [("1 1\n", "2\n"), ("2 1\n", "3\n")]
    assert all(Path(find["saved"]).read_text() == find["input"] for find in finds)
