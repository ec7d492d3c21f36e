"""Hints, attachments and sample interactions, in each place where a student meets them."""

import base64
import io
import re
import tarfile
import zipfile

import pytest
import yaml
from serving import make_accounts, serving, write_set

from judge.formats import load
from judge.model import codec

HINT = "Try <b>a</b> [red]negative\x1b number."
ABSOLUTE = "print(abs(sum(map(int, input().split()))))\n"
STARTER, BINARY = "# <script>start</script> here\n", b"\0\xff\r\n"


@pytest.fixture
def exercise(ws):
    hints = {"negative-*": HINT, "sample": "Add them."}
    given = ["t/start #1.html", "t/more"]
    ws.spec(yaml.safe_dump({"time_limit": 10, "points": 10, "hints": hints, "attachments": given}))
    ws.files({"start #1.html": STARTER, "more/map.bin": BINARY, "key.txt": "KEY"}, "problems/t")
    ws.case("sample")
    ws.case("negative-1", "-70001 1\n", "-70000\n")
    ws.case("negative-2", "-70002 1\n", "-70001\n")
    return ws


def test_a_hint_comes_with_a_failure_only(exercise):
    report = exercise.submit(ABSOLUTE)
    assert [case["hint"] for case in report["cases"]] == [None, HINT, HINT]
    assert codec.decode(report).for_outsider().hints == {HINT: ["negative-1", "negative-2"]}
    for case in report["cases"]:
        del case["hint"]  # as an older judge stored it
    assert codec.decode(report).hints == {}
    shown = exercise.run("submit", "submissions/t/a.py").stdout
    assert "Hint for case negative-1 and 1 more\n  Try <b>a</b> [red]negative\\x1b number." in shown
    assert "Add them" not in shown


def test_every_hint_that_fits_counts_and_one_that_fits_nothing_is_pointed_out(ws):
    ws.case("big/zero-1")
    ws.spec("hints:\n  big: Be quick.\n  '*/zero-*': Try 0.\n  zero-*: Lost.\n")
    assert load.load(ws.path / "problems/t.yaml").hint_for("big/zero-1") == "Be quick.\nTry 0."
    note = "hints names zero-*, which matches no case; did you mean big/zero-*?"
    assert note in ws.run("verify", "t").stderr


def test_feedback_has_them_in_every_form(exercise, full_sandbox):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        archive.add(exercise.solution(ABSOLUTE), "t.py")
    sent = {"ann_11_101_t.py": ABSOLUTE, "bo_12_102_t.tar": tar.getvalue()}
    done = exercise.run("grade", "t", exercise.files(sent, "class"), "--feedback", "back.zip")
    assert "attachment more/map.bin in another way" in " ".join(done.stderr.split())
    back = zipfile.ZipFile(exercise.path / "back.zip")
    text = back.read("ann_11_101_feedback.txt").decode()
    assert "[red]negative" in text and STARTER in text and "map.bin (4 B): ask" in text
    with tarfile.open(fileobj=back.open("bo_12_102_feedback.tar")) as archive:
        assert archive.extractfile("attachments/t/more/map.bin").read() == BINARY
        page = archive.extractfile("feedback.html").read().decode()
    links = re.findall(r'"data:application/octet-stream;base64,(.*?)"', page)
    assert list(map(base64.b64decode, links)) == [STARTER.encode(), BINARY]
    assert "Try &lt;b&gt;a" in page and "<script>" not in page
    assert "7000" not in text + page


def test_a_later_grading_gives_kept_work_todays_hints(exercise, full_sandbox):
    exercise.write("problems/t/big.bin", bytes(2 << 20))
    spec = "time_limit: 10\nattachments: t/big.bin\nhints: {negative-1: %s}\n"
    exercise.spec(spec % "OLD")
    exercise.write("problems/u.yaml", "time_limit: 10\n")
    exercise.files({"1.in": "1 1\n", "1.ans": "2\n"}, "cases/u")
    exercise.write("sets/hw.yaml", "problems: [t, u]\n")
    exercise.run("grade", "hw", exercise.files({"ann/t.py": ABSOLUTE}, "first"))
    exercise.spec(spec % "NEW")
    second = exercise.files({"ann/u.py": ABSOLUTE}, "second")
    done = exercise.run("grade", "hw", second, "--feedback", "pages")
    page = (exercise.path / "pages/ann.html").read_text()
    assert "NEW" in page and "OLD" not in page
    assert "ask your teacher" in page
    assert "big.bin in another way" in " ".join(done.stderr.split())


def test_a_team_gets_them_from_the_server(exercise, full_sandbox):
    write_set(exercise)
    with serving(exercise, "cup", passwords=make_accounts(exercise, "ann")) as server:
        ann = server.client("ann")
        page = ann.get("/problems/t").text
        assert "negative" not in page
        replies = [
            ann.get(link) for link in re.findall(r'href="(/problems/t/attachments/.*?)"', page)
        ]
        assert [reply.content for reply in replies] == [STARTER.encode(), BINARY]
        assert replies[0].headers["content-type"] == "application/octet-stream"
        assert replies[0].headers["content-disposition"].startswith("attachment")
        assert ann.get("/problems/t/attachments/key.txt").status_code == 404
        assert ann.verdict(number := ann.submit(ABSOLUTE)) == "WA"
        page = ann.get(f"/submissions/{number}").text
        assert "Try &lt;b&gt;a" in page and "7000" not in page

        (exercise.path / "problems/t/start #1.html").unlink()
        assert ann.get("/problems/t").status_code == 200
        assert ann.get(replies[0].url).status_code == 404


def test_a_package_shows_its_attachments_and_its_samples_interactions(ws, full_sandbox):
    files = {
        "problem.yaml": "validation: custom interactive\nlimits: {time_limit: 10}\n",
        "output_validators/v.py": "",
        "attachments/tool.py": "",
        "data/sample/1.interaction": "<100\r\n>50\r\n",
        "data/secret/1.interaction": "<SECRET\n",
    }
    files |= {
        f"data/{to}/1.{end}": "SECRET\n" for to in ("sample", "secret") for end in ("in", "ans")
    }
    package = ws.files(files, "guess")
    (package / "attachments/mine.txt").symlink_to(ws.write("mine.txt", ""))
    done = ws.run("show", package)
    assert "  < 100\n  > 50\n" in done.stdout and "tool.py" in done.stdout
    assert "mine.txt is not shown" in done.stderr
    write_set(ws, problems="../guess")
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        page = server.client("ann").get("/problems/guess").text
    assert "&lt; 100\n&gt; 50" in page and "/attachments/tool.py" in page
    assert not re.search("SECRET|mine.txt", page + done.stdout)


def test_an_export_carries_them_or_says_why_not(exercise):
    assert exercise.run("export", "t", "legacy").returncode == 0
    top = exercise.path / "legacy"
    assert (top / "attachments/start__1.html").read_text() == STARTER
    assert zipfile.ZipFile(top / "attachments/more.zip").read("more/map.bin") == BINARY
    assert (top / "data/sample/sample.hint").read_text() == "Add them.\n"

    exercise.spec("time_limit: 10\ndata: t/more\nhints: {sample: Add them.}\n")
    assert "try --format kattis-2025" in exercise.refused("export", "t", "new")
    assert exercise.run("export", "t", "new", "--format", "kattis-2025").returncode == 0
    assert (exercise.path / "new/data/sample/sample.yaml").read_text() == "hint: Add them.\n"
    reads = f"assert open('more/map.bin', 'rb').read() == {BINARY}\nprint(sum(map(int, input().split())))"
    assert exercise.json("submit", exercise.write("a.py", reads), "-p", "new")["verdict"] == "AC"
