"""Problems of one name in one set."""

import shutil

import pytest
from serving import make_accounts, serving, write_set

from judge.errors import UsageError
from judge.formats import sets
from judge.report.export import zipped


def package(answer):
    return {
        "problem.yaml": b"name: Echo\n",
        ".timelimit": b"5\n",
        "data/secret/1.in": b"0\n",
        "data/secret/1.ans": f"{answer}\n".encode(),
        "submissions/accepted/a.py": f"print({answer})\n".encode(),
    }


@pytest.fixture
def days(ws):
    ws.files(package(1), "day1/a")
    ws.write("day2/a.zip", zipped(package(2)))
    write_set(ws, problems="../day1/a, ../day2/a.zip")
    return ws


@pytest.mark.parametrize(
    "ids",
    [
        {"day1/a": "day1-a", "day2/a": "day2-a", "day2/b": "b"},
        {"day1/a.zip": "day1-a", "day2/a.yaml": "day2-a", "problems/a.yaml": "problems-a"},
        {"x/day1/a": "x-day1-a", "y/day1/a": "y-day1-a", "y/day2/a": "day2-a"},
        {"day1/a": "day1-a", "day1/a.zip": "day1-a-zip", "day1/a.yaml": "day1-a-yaml"},
        {"x/day1/a": "x-day1-a", "day2/a": "day2-a", "day1-a": "day1-a"},
    ],
)
def test_the_ids_do_not_depend_on_the_order(ws, ids):
    for place in ids:
        if place.endswith((".zip", ".yaml")):
            ws.write(place, zipped(package(1)) if place.endswith(".zip") else "")
        else:
            ws.files(package(1), place)
    for order in (list(ids), list(ids)[::-1]):
        path = ws.write("sets/cup.yaml", f"problems: {[f'../{place}' for place in order]}")
        assert [problem.id for problem in sets.read(path).problems] == [ids[one] for one in order]


def test_one_package_by_two_paths_is_refused(days):
    (days.path / "link").symlink_to("day1")
    path = days.write("sets/cup.yaml", "problems:\n- ../day1/a\n- ../link/a\n")
    with pytest.raises(UsageError, match=r"cup\.yaml:3: \.\./link/a is in the set already"):
        sets.read(path)


def verdicts(results):
    return {(one["student"], one["problem"]): one["verdict"] for one in results}


def test_verify(days):
    results = days.json("verify", "cup")["results"]
    assert [(one["problem"], one["verdict"]) for one in results] == [
        ("day1-a", "AC"),
        ("day2-a", "AC"),
    ]


@pytest.mark.parametrize("where", [(), ("--cluster", "local")])
def test_grade(days, where):
    if where:
        pytest.importorskip("distributed")
    days.files({"ann/day1-a.py": "print(1)", "ann/Day2_A.py": "print(2)"}, "class")
    days.files({"bo/day1/a.py": "print(2)", "bo/day2/a/main.py": "print(2)"}, "class")
    # The name, the title and the letter A are no guide to which of the two is meant.
    days.files({"cy/a.py": "print(2)", "cy/echo.py": "print(2)"}, "class")
    assert verdicts(days.json("grade", "cup", "class", "-j", "1", *where)["results"]) == {
        ("ann", "day1-a"): "AC",
        ("ann", "day2-a"): "AC",
        ("bo", "day1-a"): "WA",
        ("bo", "day2-a"): "AC",
        ("cy", "day1-a"): "CE",
        ("cy", "day2-a"): "CE",
    }


def test_results_are_found_under_either_id(days):
    days.files({"first/ann.py": "print(1)", "first/bo.py": "print(2)"})
    days.files({"second/cy/day1-a.py": "print(2)", "second/cy/day2-a.py": "print(2)"})
    days.run("grade", "day1/a", "first"), days.run("grade", "cup", "second")
    assert verdicts(days.json("history", "day2-a")["results"]) == {("cy", "day2-a"): "AC"}
    assert verdicts(days.json("history", "day1/a")["results"]) == {
        ("ann", "a"): "AC",
        ("bo", "a"): "WA",
        ("cy", "day1-a"): "WA",
    }
    again = verdicts(days.json("rejudge", "cup")["results"])
    assert (again["cy", "day1-a"], again["cy", "day2-a"]) == ("WA", "AC")
    assert ("ann", "day1-a") not in again  # she was graded for the problem alone
    assert verdicts(days.json("rejudge", "day1/a")["results"]) == {("ann", "a"): "AC", ("bo", "a"): "WA"}  # fmt: skip


def test_serve(days, full_sandbox):
    with serving(days, "cup", passwords=make_accounts(days, "ann")) as server:
        ann = server.client("ann")
        assert [one["id"] for one in ann.api("/problems")] == ["day1-a", "day2-a"]
        sent = [ann.submit("print(2)", problem_id=id) for id in ("day1-a", "day2-a")]
        assert list(map(ann.verdict, sent)) == ["WA", "AC"]
        assert ann.get("/problems/day2-a").status_code == 200


def test_a_file_with_the_problems_own_name_is_still_the_main_one(days, full_sandbox):
    days.files({"a.py": "print(1)", "other.py": "print(0)"}, "class/ann/day1-a")
    days.files({"a.py": "print(2)"}, "class/ann/day2-a")
    name = next((days.path / "sets").iterdir()).stem
    results = days.json("grade", name, "class", "--layout", "class")["results"]
    assert [report["verdict"] for report in results] == ["AC", "AC"]


def test_a_set_of_packages_takes_a_roster_with_no_problems_folder(ws):
    ws.files(package(1), under="echo")
    ws.files({"sets/hw.yaml": "problems: [../echo]", "class/ann.py": "print(1)"})
    ws.write("in.csv", "Name,Grade\nann,\nbo,\n")
    shutil.rmtree(ws.path / "problems", ignore_errors=True)
    done = ws.run("grade", "hw", "class", "--roster", "in.csv", "--list")
    assert (done.returncode, "class/ann.py" in done.stdout) == (0, True), done.stderr
