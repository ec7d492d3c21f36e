"""`judge run`: any input, and both streams as they are."""

import os
import pty
import subprocess

import pytest
from conftest import JUDGE
from programs import needs

DOUBLE = "import sys\nprint('thinking', file=sys.stderr)\nprint(int(input()) * 2)\n"
ECHO = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\n"


@pytest.mark.parametrize(
    "how", [[], ["--input", "21"], ["--input-file", "x.txt"], ["-p", "t", "--case", "big"]]
)
def test_each_way_to_give_an_input(ws, how):
    ws.write("x.txt", "\ufeff21\r\n")
    ws.write("cases/t/part/big.in", "21\n")  # it needs no answer
    ws.write("a.py", DOUBLE)
    done = ws.run("run", "a.py", *how, stdin="" if how else "\ufeff21\r\n")
    assert (done.returncode, done.stdout) == (0, "42\n")
    assert [line.split()[0] for line in done.stderr.splitlines()] == ["thinking", "Ended"]
    assert not (ws.path / ".judge").exists()


def test_both_streams_pass_whole_with_no_workspace(tmp_path):
    data = bytes(range(256)) * 2000
    write = "sys.{}.buffer.write(bytes(range(256)) * 2000)\n"
    (tmp_path / "a.py").write_text("import sys\n" + write.format("stdout") + write.format("stderr"))
    done = subprocess.run([*JUDGE, "run", "a.py"], cwd=tmp_path, input=b"", capture_output=True)
    assert done.stdout == data
    assert done.stderr.startswith(data + b"\nEnded")


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("raise SystemExit(3)", "RE"),
        ("for _ in range(10**9): pass", "TLE"),
        ("import time; time.sleep(9)", "TLE"),
        ("x = b'x' * (400 << 20)", "MLE"),
        ("def", "CE"),
    ],
)
def test_a_crash_or_a_limit_is_the_last_line(ws, source, verdict):
    limit = "0.3" if verdict == "TLE" else "9"
    done = ws.run("run", ws.write("a.py", source), "--input", "", "--time-limit", limit)
    assert (done.returncode, done.stderr.splitlines()[-1].split()[0]) == (1, verdict)


def test_a_traceback_names_the_users_file(ws):
    ws.write("a.py", DOUBLE)
    assert 'File "a.py", line 3' in ws.run("run", "a.py", "--input", "x").stderr


def test_the_bytes_beside_a_line_that_names_the_file_stay_as_they_are(tmp_path):
    (tmp_path / "a.py").write_text(r"import os; os.write(2, b'\xff\n' + os.fsencode(__file__))")
    done = subprocess.run([*JUDGE, "run", "a.py"], cwd=tmp_path, input=b"", capture_output=True)
    assert done.stderr.startswith(b"\xff\na.py\nEnded")


def test_a_program_can_talk_to_an_open_pipe(ws):
    ws.write("a.py", "print('ready', flush=True)\nprint(input()[::-1])")
    with ws.start("run", "a.py") as process:
        assert process.stdout.readline() == "ready\n"
        process.stdin.write("abc\r\n")
        process.stdin.flush()
        assert process.stdout.readline() == "cba\n"
        assert process.wait() == 0  # though its input is still open


def test_typing_takes_no_time_and_a_terminal_gets_text(ws):
    ws.write("a.py", "import time\ntime.sleep(3.2)\nprint(input() + '\\x1b[2J', end='')")
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with ws.start("run", "a.py", "--time-limit", "1", env={"NO_COLOR": "1"}, **streams) as process:
        os.write(ours, b"hello\n")
        assert process.wait() == 0
    shown = b""
    while b"Ended" not in shown:
        shown += os.read(ours, 4096)
    assert b"hello\\x1b[2J\r\n" in shown


@needs("gcc")
def test_the_compilers_warnings_come_first(ws):
    ws.write("a.c", '#include <stdio.h>\nint main() { long n = 5; printf("%d\\n", n); }')
    done = ws.run("run", "a.c", "--input", "")
    assert done.stdout == "5\n"
    assert "a.c:2" in done.stderr


def test_named_files_stand_for_the_streams(ws):
    ws.spec("files: {input: add.in, output: add.out}")
    source = "open('add.out', 'w').write(open('add.in').read()[::-1])"
    assert ws.run("run", ws.solution(source), stdin="abc").stdout == "cba"


def test_a_case_must_be_one(ws):
    ws.case("a/1"), ws.case("b/1")
    assert "a/1, b/1" in ws.refused("run", ws.solution(ECHO), "--case", "1")
    assert "no case matches 7" in ws.refused("run", ws.solution(ECHO), "--case", "7")
