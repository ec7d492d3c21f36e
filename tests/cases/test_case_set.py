"""The owner of a problem's cases: whole pairs, duplicates, samples first, and who makes a sample."""

import errno
import json
import os
import resource
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from serving import serving

from judge.cases.case_set import CaseSet
from judge.errors import UsageError
from judge.formats import native, samples
from judge.judging import casefiles
from judge.judging.manifest import Manifest
from judge.judging.scoring import Walk
from judge.languages import settings
from judge.model import Case, CaseResult, Group, Limits, Scoring, Verdict
from judge.sandbox.blob import Blob

OLD, NEW = ("2 3\n", "5\n"), ("4 4\n", "8\n")


def loaded(ws):
    return native.load(ws.path / "problems/t.yaml")


def pairs(ws):
    return {c.name: (c.input.read_text(), c.answer.read_text()) for c in loaded(ws).cases}


def blobs(*texts):
    return [Blob.of(text.encode()) for text in texts]


def edit(ws, name="1", texts=NEW):
    cases = CaseSet(loaded(ws))
    cases.replace(cases.find(name), *blobs(*texts))


def listing(ws):
    return sorted(os.listdir(ws.path / "cases/t"))


WRITER = """
import os, pathlib, sys
from judge.cases.case_set import CaseSet
from judge.formats import native
from judge.sandbox.blob import Blob
cases, left = CaseSet(native.load(pathlib.Path("problems/t.yaml").absolute())), int(sys.argv[1])
def count(event, args):
    global left
    if event == "os.rename" and not (left := left - 1):
        os.kill(os.getpid(), 9)
sys.addaudithook(count)
pair = Blob.of(b"4 4\\n"), Blob.of(b"8\\n")
cases.replace(cases.find("g/1"), *pair) if cases._problem.cases else cases.add("1", "g", *pair)
"""


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize("step", [1, 2, 3, 4])
def test_a_kill_at_any_step_leaves_the_old_pair_or_the_new(ws, step, is_new):
    if not is_new:
        ws.case("g/1", *OLD)
    before = pairs(ws)
    killed = subprocess.run([sys.executable, "-c", WRITER, str(step)], cwd=ws.path)
    assert killed.returncode == -signal.SIGKILL
    assert pairs(ws) == (before if step == 1 else {"g/1": NEW})
    assert loaded(ws).notes == ()
    CaseSet(loaded(ws)).add("next", "g", *blobs(*OLD))
    assert not list(ws.path.glob("cases/t/g/.*"))


@pytest.mark.parametrize("large", [0, 1])
def test_an_edit_that_does_not_fit_changes_nothing(ws, large):
    ws.case("1", *OLD)
    cases, pair = CaseSet(loaded(ws)), blobs(*NEW)
    pair[large] = Blob.of(b"7" * (2 << 20))
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, before[1]))
    try:
        with pytest.raises(OSError, match=rf"1\.{('in', 'ans')[large]}"):
            cases.replace(cases.find("1"), *pair)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (pairs(ws), listing(ws)) == ({"1": OLD}, ["1.ans", "1.in"])


@pytest.mark.parametrize("failing", ["in", "ans"])
def test_a_rename_that_fails_is_taken_back(ws, monkeypatch, failing):
    ws.case("1", *OLD)
    replace = os.replace

    def full_disk(source, target):
        if Path(target).suffix == f".{failing}":
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(source, target)

    monkeypatch.setattr(os, "replace", full_disk)
    with pytest.raises(OSError, match="No space"):
        edit(ws)
    with pytest.raises(OSError, match="No space"):
        CaseSet(loaded(ws)).add("2", "", *blobs(*NEW))
    assert (listing(ws), pairs(ws)) == (["1.ans", "1.in"], {"1": OLD})


def test_loading_beside_a_writer_disturbs_neither(ws):
    ws.case("1", *OLD)
    writer = threading.Thread(target=lambda: [edit(ws, texts=(f"{n}",) * 2) for n in range(40)])
    writer.start()
    while writer.is_alive():
        assert [case.name for case in loaded(ws).cases if case.answer] == ["1"]
    assert (pairs(ws), listing(ws)) == ({"1": ("39", "39")}, ["1.ans", "1.in"])


def test_an_edit_keeps_names_and_modes_and_changes_no_other_case(ws):
    ws.case("2", *OLD)
    for name in ("1.OUT", "1.ans.txt"):
        ws.write(f"cases/t/{name}", OLD[1]).chmod(0o640)
    (ws.path / "cases/t/1.in").symlink_to("2.in")
    edit(ws)
    assert pairs(ws) == {"1": NEW, "2": OLD}
    assert listing(ws) == ["1.OUT", "1.ans.txt", "1.in", "2.ans", "2.in"]
    assert (ws.path / "cases/t/1.OUT").stat().st_mode & 0o777 == 0o640


def test_only_inputs_of_about_the_same_size_are_read(ws, monkeypatch):
    ws.case("short", "1\n"), ws.case("long", "7\n" * 900), ws.case("near", "8\n" * 200)
    ws.case("windows", "\ufeff" + "7\r\n" * 200)
    read, opened = casefiles.read_answer, set()
    monkeypatch.setattr(casefiles, "read_answer", lambda p, w: opened.add(p.stem) or read(p, w))
    assert CaseSet(loaded(ws)).save_find("stress", *blobs("7\n" * 200, "1")).stem == "windows"
    assert opened == {"near", "windows"}


def test_an_answer_with_a_prompt_is_pointed_out(ws):
    ws.spec("prompts: ignore")
    said = ws.run("case", "add", "t", "--input", "2 3", "--answer", "Enter two numbers: 5").stderr
    assert "1.ans: seems to hold a prompt, 'Enter two numbers:'" in said
    said = ws.run("case", "edit", "t", "1", env={"VISUAL": "sed -i s/two/both/"}).stderr
    assert "'Enter both numbers:'" in said


@pytest.mark.parametrize(
    ("spec", "order"),
    [
        ("", "z/sample example m/sample-2 m/sample-10 1 m/1"),
        ("samples: [b]", "b/1 b/2 a c/1"),
        ("groups: {z: , a: }", "samples/1 sample 1 z/sample z/1 a/samples/1 a/1"),
        ("groups: {a: , samples: , b: {requires: [a, samples]}}", "samples/1 a/1 b/1"),
        ("groups: {a: , samples: {requires: a}, examples: {requires: samples}}", "a/1 samples/1 examples/1"),
        ("groups: {a: , samples: , examples: {requires: samples}}", "samples/1 examples/1 a/1"),
    ],
)  # fmt: skip
def test_samples_run_first(ws, spec, order):
    ws.spec(spec)
    for name in order.split():
        ws.case(name)
    assert [case.name for case in loaded(ws).cases] == order.split()


def test_samples_run_first_in_a_folder_of_cases_but_not_in_a_package(ws):
    ws.case("1"), ws.case("sample")
    problem = native.with_cases(loaded(ws), ws.path / "cases/t")
    assert [case.name for case in problem.cases] == ["sample", "1"]
    files = {f"data/secret/{name}.{end}": "1" for name in ("1", "sample") for end in ("in", "ans")}
    package = ws.files(files | {"problem.yaml": "limits: {time_limit: 1}"}, "p")
    names = [case["name"] for case in ws.json("case", "list", package)["cases"]]
    assert names == ["secret/1", "secret/sample"]


def test_putting_samples_first_leaves_stored_results_current(ws):
    for name in ("1", "sample", "a/1", "a/sample", "samples/1"):
        ws.case(name)

    def state(spec):
        ws.spec(f"groups: {{a: {{points: 1}}}}\n{spec}")
        return Manifest(loaded(ws), settings.load(ws.path)).digest

    assert state("") == state("samples: []")


def scores(root, failing):
    walk, result = Walk(root, False, None), None
    try:
        while case := walk.steps.send(result):
            verdict = Verdict.WA if case.name in failing else Verdict.AC
            result = CaseResult(case.name, verdict, score=case.points * (verdict is Verdict.AC))
    except StopIteration:
        return {name: group.score for name, group in walk.groups.items()}


@given(st.data())
def test_the_order_changes_no_score(data):
    groups = []
    for name in "abcd":
        stems = sorted(data.draw(st.sets(st.sampled_from(["1", "sample"]), min_size=1)))
        cases = tuple(Case(f"{name}/{stem}", Path(), None, Limits(), points=5) for stem in stems)
        requires = tuple(group.name for group in groups if data.draw(st.booleans()))
        scoring = Scoring(data.draw(st.sampled_from(["sum", "min"])), stop=False)
        groups.append(Group(name, cases, 10, requires, scoring))
    root = Group("", tuple(groups), 40, scoring=Scoring(stop=False))
    failing = data.draw(st.sets(st.sampled_from([case.name for case in root.cases()]), max_size=2))
    assert scores(samples.marked_and_first(root, None), failing) == scores(root, failing)


@pytest.mark.parametrize(
    ("spec", "group", "name"),
    [
        ("groups: {a: {points: 1}, samples: {points: 1}}", "", "a/stress-1"),
        ("groups: {a: {points: 1}, b: {points: 1}}\nsamples: [b/*]", "", "a/stress-1"),
        ("groups: {a: {points: 1}, b: {points: 1}}\nsamples: [b]", "b", "b/stress-1"),
        ("groups: {b: {points: 1}}\nsamples: [b]", "", "stress-1"),
        ("samples: ['*-1']", "", "stress-2"),
        ("samples: [s*]", "", "found-1"),
        ("samples: ['*']", ".", "stress-1"),
    ],
)
def test_a_find_is_a_sample_only_if_its_group_was_chosen(ws, spec, group, name):
    ws.spec(spec)
    (cases := CaseSet(loaded(ws))).check_can_save_finds(group)
    cases.save_find("stress", *blobs(*NEW), group)
    assert [(case.name, case.sample) for case in loaded(ws).cases] == [(name, bool(group))]


def test_with_no_secret_place_a_search_does_not_begin(ws):
    ws.spec("samples: ['*']")
    with pytest.raises(UsageError, match="--group"):
        CaseSet(loaded(ws)).check_can_save_finds()


EDGES = """\
reference: ../ref.py
input: {format: n, where: {n: 1..9}}
groups: {public: {points: 0}, main: {points: 10}}
"""


def edges(ws, samples):
    ws.write("ref.py", "print(input())")
    ws.spec(f"{EDGES}samples: {samples}")
    done = ws.run("case", "generate", "t", "--edges", "--json")
    return {case["name"]: case["status"] for case in json.loads(done.stdout)["cases"]}, done.stderr


def sample_names(ws):
    return [case.name for case in loaded(ws).cases if case.sample]


def test_edge_cases_stay_secret(ws):
    done, said = edges(ws, "[public, '*/*smallest']")
    assert "group public is a folder of samples, so it gets no edge cases" in said
    assert done["main/edge-smallest"] == "skipped" and "made" in done.values()
    assert sample_names(ws) == []


def test_edge_cases_that_are_samples_already_are_pointed_out_and_removed(ws):
    edges(ws, "[]")
    ws.write("cases/t/public/edge-smallest.ans", "mine\n")
    published = {path.stem for path in ws.path.glob("cases/t/public/*.in")} - {"edge-smallest"}
    done, said = edges(ws, "[public, main/edge-smallest]")
    assert f"anyone may see {len(published) + 1} cases that --edges made" in said
    assert {done[f"public/{stem}"] for stem in published} == {"removed"}
    assert (done["public/edge-smallest"], done["main/edge-smallest"]) == ("kept", "unchanged")
    assert sample_names(ws) == ["public/edge-smallest", "main/edge-smallest"]
    assert loaded(ws).notes == ()


def test_the_server_changes_cases_in_the_same_way(ws):
    ws.spec("prompts: ignore")
    ws.case("1", *OLD)
    with serving(ws) as server:
        owner = server.owner()
        page = owner.form("/problems/t/cases/1", input="4 4", answer="Enter two numbers: 8")
        assert "seems to hold a prompt" in owner.get(page.headers["location"]).text
        owner.form("/problems/t/cases", input="4 4", answer="8", group="g")
        owner.form("/problems/t/cases/1", remove="1")
    assert pairs(ws) == {"g/1": NEW}


def test_a_case_outside_the_groups_has_its_share_of_the_problems_points(ws):
    ws.spec("points: 6\ngroups: {a: {}}")
    ws.case("a/1")
    added = ws.run("case", "add", "t", "loose", "--input", "1 1", "--answer", "2")
    assert (added.returncode, added.stderr) == (0, "")
