"""Listing a case folder, and the outline of a problem, which is all that `case add` loads."""

import json
import os

import pytest

from judge.cases.case_set import CaseSet
from judge.cases.folder import CaseFolder
from judge.errors import UsageError
from judge.formats import native
from judge.formats.casefolder import Listing
from judge.model import case_names
from judge.sandbox.blob import Blob

GROUPS = "groups:\n  small: {points: 40, time_limit: 3}\n  bigg: {points: 60, scoring: each}\n"
FILES = "1.in 1.ans lost.ans sample/edge-1.in small/2.in big10/1.in big9/deep/1.in none/1.txt"


def write(folder, files):
    for name in files.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("1\n")


def spec(top, text="", files=FILES):
    write(top / "cases/t", files)
    (top / "problems").mkdir()
    (top / "problems/t.yaml").write_text(text)
    return top / "problems/t.yaml"


def test_cases_are_paired_and_ordered_whatever_their_endings(tmp_path):
    write(tmp_path, "10.in 10.out 10.ans 9.IN 9.ans.txt in .x.in 2.in~ a.out b.in/1.in .git/1.in")
    write(tmp_path, "z.ans b/lost.out b-c.ans")
    (tmp_path / "b/loop").symlink_to(tmp_path)
    listing = Listing(tmp_path)
    found = [(name, a.name, b and b.name) for name, a, b in listing.pairs()]
    assert found == [
        ("9", "9.IN", "9.ans.txt"),
        ("10", "10.in", "10.ans"),
        ("b.in/1", "1.in", None),
    ]
    strays = [os.path.basename(note.split()[0]) for note in listing.notes()]
    assert strays == ["lost.out", "b-c.ans", "z.ans"]
    (tmp_path / "10.out").write_text("22\n")
    with pytest.raises(UsageError, match=r"10\.out: differs from 10\.ans"):
        Listing(tmp_path)


@pytest.mark.parametrize(
    "text", ["", "points: 10\n", GROUPS, GROUPS + "samples: [sampel, 'sm*/[0-9]']\nhints: {2: x}\n"]
)
def test_an_outline_has_the_rules_and_the_notes_of_the_whole_problem(tmp_path, text):
    path = spec(tmp_path, text)
    whole, outline = native.load(path), native.outline(path).problem
    assert len(whole.cases) == 5 and not outline.cases
    assert outline._replace(root=whole.root) == whole
    for name in ("new", "small/new", "big9/new", "other/new"):
        assert CaseSet(outline).planned(name) == CaseSet(whole).planned(name)


@pytest.mark.parametrize("text", ["attachments: [../cases/t/1.ans]\n", ""])
def test_an_outline_warns_of_a_secret_that_is_given_away(tmp_path, text):
    path = spec(tmp_path, text, "1.in 1.ans sample/edge-1.in")
    if not text:
        record = {"cases": {"sample/edge-1": {"by": "edges"}}}
        (tmp_path / "cases/t/.generated.json").write_text(json.dumps(record))
    [note] = native.outline(path).problem.notes
    assert ("the secret case 1" if text else "such as sample/edge-1") in note


def test_the_next_number_follows_what_changed_since_the_outline_was_read(tmp_path):
    outline = native.outline(spec(tmp_path, files="1.in 2.OUT 3.out/x 4.in"))
    assert CaseSet(*outline).new_name(None) == "5"
    folder = tmp_path / "cases/t"
    before = folder.stat().st_ctime_ns
    (folder / "4.in").unlink()
    while folder.stat().st_ctime_ns == before:  # the clock of a file system is coarse
        os.utime(folder)
    assert CaseSet(*outline).new_name(None) == "4"


@pytest.mark.parametrize("pattern", ["a", "a/", "a\\b*", "*/?1", "[ab]/b1", "a[", "b1", "a/*2", ""])
def test_passing_over_names_changes_no_match(pattern):
    for name in ("a", "a/b1", "b/b1", "a[", "ab/c", "a/b/2"):
        assert case_names.covers_any(pattern, [name]) == case_names.covers(pattern, name)


def test_a_number_that_another_judge_takes_before_the_lock_is_no_error(tmp_path, monkeypatch):
    cases = CaseSet(*native.outline(spec(tmp_path, files="1.in")))
    free_names = CaseFolder.free_names

    def overtaken(folder, prefix):
        for name in free_names(folder, prefix):
            write(folder.path, "2.ans 2.in")
            yield name

    monkeypatch.setattr(CaseFolder, "free_names", overtaken)
    assert cases.new_name(None) == "2"
    assert cases.add(None, "", Blob.of(b"7\n"), Blob.of(b"8\n")).name == "3"
    with pytest.raises(UsageError, match="cannot name a case"):
        cases.new_name(None, "../up")


def test_the_case_of_a_judge_that_was_killed_after_the_listing_is_kept(tmp_path):
    cases, folder = CaseSet(*native.outline(spec(tmp_path, files="1.in"))), tmp_path / "cases/t"
    assert cases.new_name(None) == "2"
    write(folder, ".judge-pending/2.in .judge-pending/2.ans")
    assert cases.add(None, "", Blob.of(b"7\n"), Blob.of(b"8\n")).name == "3"
    assert [(folder / name).read_text() for name in ("2.in", "3.in")] == ["1\n", "7\n"]
