"""A package for DOMjudge holds only what its importer reads, and judges as its problem does."""

import subprocess
import zipfile

import pytest
import yaml
from programs import ADD, needs

NEARLY = "a, b = map(int, input().split()); print(a + b + (a == 20))"
POINTS = """import sys
got, wanted = (int(open(name).read()) for name in sys.argv[2:4])
print("points", {0: 70, 1: 30}.get(got - wanted, 0), file=sys.stderr)
sys.exit(7)
"""
BY_GROUP = """import sys
got, wanted = (int(open(name).read()) for name in sys.argv[2:4])
group = sys.argv[sys.argv.index("--group") + 1]
sys.exit(abs(got - wanted) > (group == "big"))
"""
GROUPS = "groups: {small: {points: 30}, big: {points: 70, requires: [small]}}\n"


@pytest.fixture
def ws(ws):
    ws.case("small/sample"), ws.case("small/10", "1 1\n", "2\n"), ws.case("small/9", "1 4\n")
    ws.case("big/1", "20 30\n", "50\n")
    ws.solution(ADD)
    return ws


def export(ws, spec):
    ws.spec(f"time_limit: 9\n{spec}")
    notes = ws.json("export", "t", "t.zip", "--format", "domjudge")["notes"]
    with zipfile.ZipFile(ws.path / "t.zip") as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist() if not name.endswith("/")}
    return files, "\n".join(notes)


def verdicts(ws, problem, *sources):
    return [ws.json("submit", ws.write("x.py", one), "-p", problem)["verdict"] for one in sources]


def test_groups_become_one_list_of_cases(ws):
    ws.solution(NEARLY, "b.py"), ws.solution("pass", "c.py"), ws.solution("", "e.py")
    ws.solution("print('5' * 3_000_000)", "d.py")
    limits = "memory_limit: 300\noutput_limit: 1\nchecker: {absolute_tolerance: 0.001}\n"
    expected = "submissions: {b.py: WA, c.py: WA, d.py: OLE, e.py: WA}"
    files, notes = export(ws, GROUPS + limits + expected)
    assert sorted(name for name in files if not name.endswith(".ans")) == [
        "data/sample/small-sample.in",
        "data/secret/1-small-9.in",
        "data/secret/2-small-10.in",
        "data/secret/3-big-1.in",
        "domjudge-problem.ini",
        "problem.yaml",
        "submissions/accepted/a.py",
        "submissions/no_output/c.py",
        "submissions/output_limit/d.py",
        "submissions/wrong_answer/b.py",
    ]
    about = yaml.safe_load(files["problem.yaml"])
    assert about.pop("uuid")
    assert about == {
        "name": "t",
        "limits": {"memory": 300, "output": 1},
        "validator_flags": "case_sensitive float_absolute_tolerance 0.001",
    }
    assert files["problem.yaml"].startswith(b'name: "t"\n')
    assert files["domjudge-problem.ini"] == b"timelimit = 9\n"
    assert "the points are left out" in notes
    assert "e.py is left out" in notes
    read_back = ws.json("verify", "t.zip")
    assert read_back["ok"]
    assert [one["verdict"] for one in read_back["results"]] == ["AC", "WA", "OLE", "WA"]


def test_a_part_of_the_points_is_a_wrong_answer(ws):
    ws.write("problems/t/c.py", POINTS)
    ws.solution(NEARLY, "b.py")
    files, notes = export(
        ws, GROUPS + "checker: {program: t/c.py}\nsubmissions: {b.py: {score: 60}}"
    )
    assert yaml.safe_load(files["problem.yaml"])["validation"] == "custom"
    assert "only a part of its points" in notes
    assert "submissions/wrong_answer/b.py" in files
    # 30 points are all that a small case has, and too few for the big one.
    small_ones_nearly = NEARLY.replace("==", "!=")
    assert verdicts(ws, "t.zip", ADD, small_ones_nearly, NEARLY) == ["AC", "AC", "WA"]


def test_a_checker_learns_the_group_from_the_case(ws):
    ws.write("problems/t/c.py", BY_GROUP)
    export(ws, "groups: {small: , big: }\nchecker: {program: t/c.py}")
    sources = NEARLY, NEARLY.replace("==", "!=")
    assert verdicts(ws, "t.zip", *sources) == verdicts(ws, "t", *sources) == ["AC", "WA"]
    ws.case("big/again", "1 1\n", "2\n")
    assert "in group small too" in ws.refused("export", "t", "new.zip", "--format", "domjudge")


def test_the_validator_runs_as_domjudge_calls_it(ws):
    """Its files are put in one folder, its paths are relative, and it gets no more arguments."""
    ws.write("problems/t/c.py", POINTS)
    files, _ = export(ws, GROUPS + "checker: {program: t/c.py}")
    own = {name.split("/")[-1]: text for name, text in files.items() if "validator" in name}
    folder, work = ws.files(own, "built"), ws.path / "work"
    subprocess.run(["sh", "build"], cwd=folder, check=True)

    def status(given, answer, output):
        ws.files({"testdata.in": given, "testdata.out": answer, "feedback/.keep": ""}, work)
        command = ["sh", folder / "run", "testdata.in", "testdata.out", "feedback/"]
        return subprocess.run(command, cwd=work, input=output, text=True).returncode

    assert [status("20 30\n", "50\n", output) for output in ("50", "51", "9")] == [42, 43, 43]
    assert not (work / "feedback/score.txt").exists()
    assert status("7 7\n", "14\n", "15") == 1  # a case that was added on the server
    assert "export the problem again" in (work / "feedback/judgemessage.txt").read_text()


def test_an_interactor_with_points(ws):
    talk = "import sys\nprint('2 3', flush=True)\nexit(input() != '5')"
    ws.files({"talk.py": talk, "s.md": "Talk."}, "problems/t")
    files, _ = export(ws, "points: 8\ninteractor: {program: t/talk.py}\nstatement: t/s.md")
    assert yaml.safe_load(files["problem.yaml"])["validation"] == "custom interactive"
    assert b"2 3" not in files["problem.html"]
    assert verdicts(ws, "t.zip", ADD, "input(); print(6)") == ["AC", "WA"]


def test_the_statement_is_one_page(ws):
    text = "Add $a^2$ <script>.\n\n![dot](dot.png) ![](gone.png) ![](plot.pdf)"
    ws.files({"s.md": text, "dot.png": b"PNG", "plot.pdf": b"%PDF"}, "problems/t")
    ws.case("small/sample", "2 3 <b>\n")
    files, notes = export(ws, "title: A & B\nstatement: t/s.md")
    page = files["problem.html"].decode()
    for part in ("<h1>A &amp; B", "<msup>", "&lt;script&gt;", "2 3 &lt;b&gt;"):
        assert part in page
    assert 'src="data:image/png;base64,UE5H"' in page
    assert "20 30" not in page
    assert "gone.png is left out" in notes
    assert "plot.pdf is left out" in notes


def test_a_pdf_is_copied_and_samples_may_stand_alone(ws):
    ws.write("problems/t/s.pdf", b"%PDF")
    files, _ = export(ws, "statement: t/s.pdf\nsamples: ['*']")
    assert files["problem.pdf"] == b"%PDF"
    assert not any(name.startswith("data/secret") for name in files)
    assert verdicts(ws, "t.zip", ADD, NEARLY) == ["AC", "WA"]


@needs("node")
def test_a_validator_that_domjudge_cannot_build_is_refused(ws):
    ws.write("problems/t/c.js", "process.exit(42)")
    ws.spec("checker: {program: t/c.js, protocol: kattis}")
    assert "cannot build it" in ws.refused("export", "t", "t.zip", "--format", "domjudge")
    assert not (ws.path / "t.zip").exists()
