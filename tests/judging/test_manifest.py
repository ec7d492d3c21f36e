"""Which files count as part of a problem, and what follows when one changes."""

import os
import shutil
import time

import pytest
from programs import ADD, wait_until

from judge.formats.load import load
from judge.judging.manifest import Manifest
from judge.languages import settings

PACKAGE = {
    "problem.yaml": "problem_format_version: 2025-09\nlimits: {time_limit: 9}\n",
    "data/secret/1.in": "2 3\n",
    "data/secret/1.ans": "5\n",
    "data/secret/1.files/deep/.words": "a\n",
    "include/python/extra.py": "\n",
    "output_validator/main.py": "exit(42)\n",
    "output_validator/table.txt": "1\n",
    "submissions/accepted/s/main.py": "import part\n",
    "submissions/accepted/s/part.py": ADD,
}


def manifest(path):
    problem = load(path)
    programs = [one.program for one in problem.authoring.expectations]
    return Manifest(problem, settings.load(problem.workspace), programs)


@pytest.mark.parametrize("name", [*(f"p/{name}" for name in list(PACKAGE)[1:]), "judge.yml"])
def test_each_file_counts_by_its_content(ws, name, monkeypatch):
    monkeypatch.chdir(ws.path)
    monkeypatch.setattr(time, "time_ns", lambda: 1 << 62)  # every file has settled
    top = ws.files(PACKAGE, "p")
    ws.write("judge.yml", "\n")
    file, first = ws.path / name, manifest(top)
    digest, before, content = first.digest, file.stat(), file.read_bytes()
    assert first.changed() is None
    wait_until(lambda: file.touch() or file.stat().st_ctime_ns > before.st_ctime_ns)
    assert manifest(top).digest == digest
    touched = file.stat().st_ctime_ns
    file.write_bytes(content[:-1] + b" ")
    times = before.st_atime_ns, before.st_mtime_ns
    wait_until(lambda: os.utime(file, ns=times) or file.stat().st_ctime_ns > touched)
    assert (manifest(top).digest != digest, first.changed()) == (True, file)


def test_a_copy_elsewhere_is_the_same_problem_until_its_rules_change(ws):
    top = ws.files(PACKAGE, "p")
    copy = shutil.copytree(top, ws.path / "deep/er/p")
    assert manifest(copy).digest == manifest(top).digest
    (copy / "data/secret/test_group.yaml").write_text("args: [x]")
    assert manifest(copy).digest != manifest(top).digest


@pytest.mark.usefixtures("full_sandbox")
def test_a_case_edited_during_a_grading_stops_it(ws):
    ws.case()
    pause = "import time; time.sleep(0.1)\n"
    folder = ws.files({f"s{n}.py": f"{pause}{ADD}# {n}" for n in range(400)}, "class")
    with ws.start("grade", "t", folder, "-j2", "--csv", "marks.csv") as process:
        wait_until(lambda: ws.json("history")["results"])
        ws.write("cases/t/1.ans", "6\n")
        said = process.communicate()[1]
    assert (process.returncode, "1.ans: changed while" in said) == (2, True)
    assert not (ws.path / "marks.csv").exists()
    assert {entry["verdict"] for entry in ws.json("history")["results"]} == {"AC"}
