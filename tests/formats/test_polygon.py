import pytest
from programs import ADD, needs, verdicts

from judge.formats.load import load

XML = """<problem short-name="sum">
<names><name language="english" value="Sum"/></names>
<judging {io}><testset name="tests">
  <time-limit>3000</time-limit><memory-limit>134217728</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="manual" group="1" points="10"/>
    <test method="generated" cmd="gen 40 2" group="1" points="20"/>
    <test method="generated" cmd="gen 1 4" group="2" points="0"/>
  </tests>
  <groups>
    <group name="1" points-policy="each-test"/>
    <group name="2" points="70" points-policy="complete-group">
      <dependencies><dependency group="1"/></dependencies></group>
  </groups>
</testset></judging>
<files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
<assets>
  <checker><source path="files/check.py" type="python.3"/></checker>{interactor}
  <solutions>
    <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
    <solution tag="wrong-answer"><source path="solutions/five.py" type="python.3"/></solution>
    <solution tag="accepted"><source path="solutions/a.d" type="d"/></solution>
    <solution tag="accepted"><source path="solutions/old.py" type="python.2"/></solution>
  </solutions>
</assets></problem>"""


def package(ws, io="", interactor="", **files):
    content = {
        "problem.xml": XML.format(io=io, interactor=interactor),
        "tests/01": "2 3\r\n",
        "files/gen.py": "import sys; print(*sys.argv[1:])",
        "files/check.py": "import sys; exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
        "solutions/main.py": ADD,
        "solutions/five.py": "print(5)",
        "solutions/a.d": "",
        "solutions/old.py": "print 5",
    }
    return ws.files(content | files, "p")


def test_missing_tests_are_made_and_groups_are_scored(ws):
    path = package(ws)
    before = sorted(path.rglob("*"))
    result = ws.json("verify", path)
    assert result["ok"]
    right, wrong = result["results"]
    assert (right["score"], right["limits"]["time"], right["limits"]["memory"]) == (100, 3, 2**27)
    assert (wrong["score"], verdicts(wrong)) == (10, {"1": "AC", "2": "WA"})
    assert [one["submission"] for one in result["skipped"]] == ["a.d", "old.py"]
    assert sorted(path.rglob("*")) == before


def test_a_group_may_depend_on_a_later_one(ws):
    xml = XML.format(io="", interactor="").replace('group="1" points="10"', 'group="2" points="0"')
    assert ws.submit("print(5)", "a.py", "-p", package(ws, **{"problem.xml": xml}))["score"] == 0


def test_an_interactor_writes_the_answers(ws):
    talk = "import sys; print(open(sys.argv[1]).read(), end='', flush=True); open(sys.argv[2], 'w').write(input())"
    interactor = '<interactor><source path="files/talk.py" type="python.3"/></interactor>'
    result = ws.json("verify", package(ws, interactor=interactor, **{"files/talk.py": talk}))
    assert [report["score"] for report in result["results"]] == [100, 10]


def test_named_input_and_output_files(ws):
    main = "print(sum(map(int, open('in.txt').read().split())), file=open('out.txt', 'w'))"
    path = package(ws, 'input-file="in.txt" output-file="out.txt"', **{"solutions/main.py": main})
    assert ws.submit(main, "a.py", "-p", path)["verdict"] == "AC"
    link = f"import os; os.symlink('{ws.write('five', '5' + chr(10))}', 'out.txt')"
    assert verdicts(ws.submit(link, "a.py", "-p", path))["1"] == "WA"


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        ("<problem>\n<judging>", "problem.xml:2: not valid XML"),
        ('<!DOCTYPE p [<!ENTITY a "b">]><problem>&a;</problem>', "entities"),
        (XML.format(io='run-count="2"', interactor=""), "not supported"),
        (XML.format(io="", interactor="").replace("tests/%02d<", "../%d<"), "outside the package"),
    ],
    ids=["broken", "entity", "twice", "outside"],
)
def test_refused(ws, xml, words):
    assert words in ws.refused("show", package(ws, **{"problem.xml": xml}))


def test_samples_are_marked_and_a_test_beyond_the_list_is_named(ws):
    xml = XML.format(io="", interactor="").replace('"manual"', '"manual" sample="true"')
    problem = load(package(ws, **{"problem.xml": xml, "tests/04.a": ""}))
    assert [case.sample for case in problem.cases] == [True, False, False]
    assert problem.notes == problem.authoring.faults
    assert "04.a is not judged: problem.xml lists 3 tests" in problem.notes[0]


@pytest.mark.parametrize(("percent", "score"), [("true", 10), ("false", 30)])
def test_points_from_the_checker(ws, percent, score):
    check = "import sys; print('debug\\npoints 10.0 near', file=sys.stderr); exit(7)"
    flag = f'treat-points-from-checker-as-percent="{percent}"'
    path = package(ws, flag, **{"files/check.py": check})
    assert ws.submit(ADD, "a.py", "-p", path)["score"] == score


@needs("fpc")
def test_a_pascal_solution_is_judged(ws):
    xml = XML.format(io="", interactor="").replace('a.d" type="d"', 'a.dpr" type="pas.dpr"')
    source = "var a, b: integer; begin read(a, b); writeln(a + b) end."
    result = ws.json("verify", package(ws, **{"problem.xml": xml, "solutions/a.dpr": source}))
    assert result["ok"]
    assert "pascal" in [one["language"] for one in result["results"]]
