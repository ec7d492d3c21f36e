"""What a team is told of a failure, on every route that it may ask."""

import io
import re
import zipfile

import pytest
from serving import make_accounts, serving, write_set

from judge.model import CaseResult, Group, Limits, Problem, Program, Report, Tool, Verdict
from judge.model.contest import Account, Ledger
from judge.model.problem_set import ProblemSet
from judge.web import routes
from judge.workflows.contest.view import View

pytestmark = pytest.mark.usefixtures("full_sandbox")
PARTS = {"problem": "t", "name:path": "sample.in", "case:path": "sample", "number": "1", "id": "1"}
PARTS |= {"contest": "cup", "kind": "judgements", "download": "feedback.zip"}
PARTS |= {"task": "1", "team": "ann"}


def unpacked(reply):
    if "zip" not in reply.headers.get("content-type", ""):
        return reply.text
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    return "".join(archive.read(name).decode() for name in archive.namelist())


def all_that_reaches_ann(server):
    """Her pages, downloads and API replies, and the feedback that the jury hands out."""
    ann, text = server.client("ann"), ""
    for endpoint in routes.CONTEST:
        path = re.sub("{(.*?)}", lambda part: PARTS[part[1]], endpoint.path)
        text += unpacked(ann.get(f"{path}?stream=false&submission=1&download=input"))
    return text + unpacked(server.client("admin").get("/admin/feedback.zip"))


@pytest.mark.parametrize("source", ["print('MY-' + 'GUESS')", "raise SystemExit(1)"])
def test_an_interactive_samples_files_stay_secret(ws, source):
    ws.spec("time_limit: 10\ninteractor: {program: talk.py}")
    ws.write(
        "problems/talk.py", "import sys\nsys.stdin.readline()\nsys.exit(open(sys.argv[1]).read())"
    )
    ws.case("sample", "HIDDEN-INPUT\n", "HIDDEN-ANSWER\n")
    write_set(ws)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        assert ann.verdict(ann.submit(source)) in ("WA", "RTE")
        assert "HIDDEN" not in all_that_reaches_ann(server)
        assert ("MY-GUESS" in ann.get("/submissions/1").text) == ("GUESS" in source)
        assert "HIDDEN-INPUT" in server.client("admin").get("/submissions/1").text


def test_so_they_do_in_a_result_that_does_not_say_it_is_interactive(tmp_path):
    problem = Problem("t", tmp_path, Group("", ()), interactor=Tool(Program(tmp_path), "testlib"))
    case = CaseResult("sample", Verdict.RE, sample=True, input="HIDDEN")
    stored = Report("t", "a.py", "python", Verdict.RE, Limits(), "full", cases=(case,))
    view = View(ProblemSet.of(problem), Ledger({}, {}, (), 0), Account("ann", "ann"), 1)
    assert view.report(stored).cases[0].input is None


def test_a_team_is_told_the_kind_of_a_secret_crash_and_shown_a_later_sample(ws):
    ws.spec("time_limit: 10\ngroups: {a: {}, b: {requires: [a]}}\n")
    ws.case("a/hidden", "HIDDEN-INPUT\n", "HIDDEN-ANSWER\n")
    ws.case("b/sample", "SHOWN-INPUT\n", "SHOWN-ANSWER\n")
    ws.case("b/hidden", "HIDDEN-INPUT\n", "HIDDEN-ANSWER\n")
    write_set(ws)
    source = "line = input()\nprint(line.lower())\n{'SHOWN-' + 'INPUT': 0}[line]\n"
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        assert ann.verdict(ann.submit(source)) == "RTE"
        page = ann.get("/submissions/1").text
        assert "It ended with a key that is not there" in page
        assert "Sample b/sample fails too: wrong answer" in page
        assert all(text in page for text in ("SHOWN-INPUT", "SHOWN-ANSWER", "shown-input"))
        assert not re.search("(?i)hidden-(input|answer)", all_that_reaches_ann(server))
