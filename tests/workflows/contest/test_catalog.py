"""How the catalog follows the set's file, and how much work it spends on that."""

from unittest import mock

import pytest
from serving import ManualClock, write_set

from judge.formats import sets
from judge.judging.executor import Executor
from judge.workflows.contest import catalog as module


@pytest.fixture
def catalog(ws, monkeypatch):
    """Of a set with the problem `t`. It counts its work in `sets.read` and `module.prepare`."""
    monkeypatch.chdir(ws.path)
    ws.case()
    write_set(ws)
    with Executor(1) as executor:
        made = module.Catalog(executor, ws.path, sets.require("cup"), ManualClock())
        made.reload("t")
        monkeypatch.setattr(sets, "read", mock.Mock(wraps=sets.read))
        monkeypatch.setattr(module, "prepare", mock.Mock(wraps=module.prepare))
        yield made


U = {"problems/u.yaml": "", "cases/u/a/1.in": "1\n", "cases/u/a/1.ans": "1\n"}


def follow(catalog):
    """Returns the set's ids after several looks at its file."""
    for _ in range(5):
        catalog.follow_set()
    return [problem.id for problem in catalog.set.problems]


def test_only_a_new_problem_is_prepared_and_only_once(ws, catalog):
    ws.files(U)
    write_set(ws, problems="t, u")
    assert follow(catalog) == ["t", "u"]
    for id in ("t", "u"):
        assert catalog.reload(id) is catalog.last_good(id)
    assert (sets.read.call_count, module.prepare.call_count) == (1, 1)


@pytest.mark.parametrize(
    ("broken", "mend"),
    [
        ({}, U),
        (U | {"problems/u.yaml": "time_limt: 1"}, U),
        ({"problems/u.yaml": ""}, {"cases/u/1.in": "1", "cases/u/1.ans": "1"}),
        ({"problems/u.yaml": "", "cases/u/a/1.in": "1"}, {"cases/u/a/1.ans": "1"}),
        (U | {"problems/u.yaml": "checker: {program: u/c.py}"}, {"problems/u/c.py": ""}),
        (U | {"problems/u.yaml": "checker: {program: ../c.py}", "c.py": "("}, {"c.py": ""}),
    ],
    ids=["no spec", "wrong spec", "no cases", "no answer", "no checker", "wrong checker"],
)
def test_a_wrong_set_is_left_alone_until_it_is_mended(ws, catalog, broken, mend):
    ws.files(broken)
    write_set(ws, problems="t, u")
    assert follow(catalog) == ["t"]
    sets.read.reset_mock()
    assert (follow(catalog), sets.read.call_count, len(catalog.faults)) == (["t"], 0, 1)
    ws.files(mend)
    assert (follow(catalog), catalog.faults) == (["t", "u"], {})


def test_a_cure_that_changes_no_watched_file_is_found_in_the_end(ws, catalog):
    ws.files({"1.in": "1", "1.ans": "1"}, "far/cases/v")
    write_set(ws, problems="t, ../far/v.yaml")
    assert follow(catalog) == ["t"]
    ws.write("far/v.yaml", "")
    catalog._clock.advance(31)
    assert follow(catalog) == ["t", "v"]


def test_a_renamed_problem_keeps_its_own_name(ws, catalog):
    for day in ("day1", "day2"):
        files = {"problem.yaml": "limits: {time_limit: 1}\nproblem_format_version: 2025-09"}
        ws.files(files | {"data/secret/1.in": "1", "data/secret/1.ans": "1"}, f"{day}/a")
    write_set(ws, problems="../day1/a, ../day2/a")
    assert follow(catalog) == ["day1-a", "day2-a"]
    assert catalog.reload("day1-a").prepared.problem.own_id == "a"
    assert module.prepare.call_count == 2


def test_a_reloaded_problem_has_all_that_its_set_gave_it(ws, catalog, tmp_path):
    """These lie outside any workspace and share a name, so the set has the most to give them."""
    for day in ("day1", "day2"):
        files = {"problem.yaml": "limits: {time_limit: 1}\nproblem_format_version: 2025-09"}
        ws.files(files | {"data/secret/1.in": "1", "data/secret/1.ans": "1"}, tmp_path / day / "a")
    write_set(ws, problems="../../day1/a, ../../day2/a", rules="languages: [python]")
    assert follow(catalog) == ["day1-a", "day2-a"]
    ws.files({"2.in": "2", "2.ans": "2"}, tmp_path / "day1/a/data/secret")
    reloaded = catalog.reload("day1-a").loaded
    assert reloaded == sets.require("cup").problems[0]
    given = reloaded.own_id, reloaded.workspace, reloaded.set_languages, len(reloaded.cases)
    assert given == ("a", ws.path, ("python",), 2)
