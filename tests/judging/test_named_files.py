"""`files:` in a spec: named files in place of the standard streams."""

import pytest

BOTH = "files: {input: add.in, output: add.out}\n"
READS = {"file": "open('add.in').read()", "stream": "open(0).read()"}
WRITES = {"file": "open('add.out', 'w')", "stream": "None"}


def adder(reads="file", writes="file"):
    return f"print(sum(map(int, {READS[reads]}.split())), file={WRITES[writes]})\n"


@pytest.mark.parametrize(
    ("files", "right"),
    [
        ("{input: add.in, output: add.out}", ("file", "file")),
        ("{input: add.in}", ("file", "stream")),
        ("{output: add.out}", ("stream", "file")),
        ("{input: stdin, output: standard output}", ("stream", "stream")),
    ],
)
def test_only_the_named_way_is_accepted(ws, files, right):
    ws.spec(f"files: {files}")
    ways = [(reads, writes) for reads in READS for writes in WRITES]
    assert [way for way in ways if ws.submit(adder(*way))["verdict"] == "AC"] == [right]


def test_an_output_file_does_not_outlive_its_case(ws):
    ws.spec("files: {output: add.out}")
    ws.case("1")
    ws.case("2", "1 4\n")
    report = ws.submit("if input() == '2 3': open('add.out', 'w').write('5')", "a.py", "-j", 1)
    assert [case["verdict"] for case in report["cases"]] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("files: add.in", "write files: {input"),
        ("files: {in: add.in}", "unknown key in"),
        ("files: {input: ../add.in}", "plain file name"),
        ("files: {output: /tmp/add.out}", "plain file name"),
        ("files: {output: 'data\\add.out'}", "plain file name"),
        ("files: {input: ..}", "plain file name"),
        ("files: {input: a, output: a}", "two names"),
        (BOTH + "interactor: {program: t.yaml}", "standard streams"),
    ],
)
def test_refused(ws, spec, words):
    ws.spec(spec)
    message = ws.refused("show", "t")
    assert words in message
    assert "t.yaml:1" in message


def test_show_names_them(ws):
    ws.spec("files: {input: add.in}")
    assert "the file add.in" in ws.run("show", "t").stdout
    assert ws.json("show", "t")["files"] == {"input": "add.in", "output": None}


def test_the_reference_uses_them_and_the_other_tools_do_not(ws):
    tools = "reference: ../submissions/t/a.py\ngenerator: g.py\nvalidator: v.py\n"
    ws.spec(BOTH + tools + "generate: {made: 4 9}")
    ws.solution(adder())
    ws.write("problems/g.py", "import sys; print(sys.argv[1], 3)")
    ws.write("problems/v.py", "assert len(input().split()) == 2")
    assert ws.run("case", "add", "t", "typed", "--input", "20 1").returncode == 0
    assert ws.run("case", "generate", "t").returncode == 0
    assert (ws.path / "cases/t/typed.ans").read_text() == "21\n"
    assert (ws.path / "cases/t/made.ans").read_text() == "7\n"
    assert ws.run("verify", "t").returncode == 0
    right, wrong = ws.write("b.py", adder()), ws.write("c.py", adder().replace("sum", "max"))
    assert ws.run("stress", right, "-p", "t", "--runs", 3).returncode == 0
    assert ws.run("stress", wrong, "-p", "t", "--runs", 3).returncode == 1
