"""Runs the examples of each page, in order, in a copy of the bundled problems.

A block is marked by a word after its language:

    console            its commands are run, and must print what it shows
    console slow       not run, since it takes long or its result depends on timing
    console excerpt    not run; its lines must stand in another page's example of that command
    ANY title=PATH     saved as that file
    yaml spec          must load as a spec
    json sent          the problem that `judge listen` gets
    python run         run as a script
"""

import http.client
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import CHECKOUT
from programs import needs

from judge.cases import descriptions
from judge.cli import main
from judge.formats import native

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w+) ?([^\n]*)\n(.*?)^```$")
LINK = re.compile(r"\]\(([\w/.-]*)#?([\w-]*)\)")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


# What depends on timing or on the machine, and what stands for it. Limits, which are whole
# seconds and over 100 MiB in the examples, are compared.
VARYING = {
    r"(?m)^ *\d+ +\d{4}-\d\d-\d\d \d\d:\d\d": "NUMBER DATE",  # a row of the history
    r"\b\d+ ms\b|\b\d+\.\d+ ?s\b": "TIME",
    r'(_time": )[\d.]+': r"\1TIME",
    r"\b\d\d?(\.\d)? MiB|\b[\d.]+ KiB": "MEMORY",
    r"127\.0\.0\.1:\d+(?=\. Click)": "ADDRESS",
    r"\b(\w{4}-){2}\w{4}\b": "PASSWORD",
    r"\b\d+\.\d(×| times)": "RATIO",
    r"[▏▎▍▌▋▊▉█·]+": "",
    # The rest is of `explain`: how far its budget went, its fit, its samples, and PyPy's result.
    r"(?m)^ *Only the first \d+ of \d+ cases were run.*": "",
    r"over its first \d+ s": "over its first TIME",
    r"(?m)^Growth .*(\n .*)*": "Growth",
    r"(?m)^ *\d% +line .*": "",
    r"(?m)^ *\d+% +(?=line )": "SHARE ",
    r"(?m)^Instead +under PyPy .*": "",
}


def lasting(output):
    """The lines, less what differs from one run to the next: also spacing, and order by a race."""
    for pattern, stand_in in VARYING.items():
        output = re.sub(pattern, stand_in, output)
    lines = [" ".join(line.split()) for line in output.splitlines() if line.strip()]
    runs = itertools.groupby(lines, lambda line: line.startswith(("NUMBER DATE", "SHARE")))
    return [line for raced, run in runs for line in (sorted(run) if raced else run)]


def test_figures_that_do_not_depend_on_timing_are_compared():
    assert lasting("a  AC  ▏··  9 ms  of 2 s  9 MiB") == lasting("a AC ██· 1.20 s of 2 s 12.5 MiB")
    assert lasting("4 sources judged again, 1 changed") == ["4 sources judged again, 1 changed"]
    assert lasting("a.py (2 s, 256 MiB)\n\nscore 7.5/10") == ["a.py (2 s, 256 MiB)", "score 7.5/10"]


def examples(text):
    """Each command of a console block, with the output that is shown for it."""
    return [example.split("\n", 1) for example in re.split(r"(?m)^\$ ", text)[1:]]


def on_screen(command, folder, sent, warm):
    """Runs a command, and returns all that it prints. `judge listen` gets the problem `sent`."""
    listens = command.startswith("judge listen")
    plain = command.removesuffix(" > /dev/null")
    if re.fullmatch(r"judge [^|<>;&*$]*", plain) and not listens:  # It needs no shell.
        args, is_shown = shlex.split(plain)[1:], plain == command
        status, out, err = warm.run(args, folder, dict(os.environ), "", merged=is_shown)
        assert status in (0, 1), out + err
        return out if is_shown else err
    command = f"exec {command} --port 0" if listens else command
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, shell=True, cwd=folder, text=True, **streams) as process:
        try:
            first = process.stdout.readline()
            if listens:
                browser = http.client.HTTPConnection(re.search(r"127[\d.]+:\d+", first)[0])
                browser.request("POST", "/", sent, {"Content-Type": "application/json"})
                assert browser.getresponse().status == 200
                browser.close()
            printed = first + process.stdout.read()
            assert process.wait() in (0, 1), printed
        finally:
            process.kill()
    return printed


@needs("gcc")
@pytest.mark.usefixtures("full_sandbox")
@each_page
def test_examples(page, tmp_path, warm_judges):
    sent = None
    for part in ("problems", "cases", "submissions"):
        shutil.copytree(CHECKOUT / part, tmp_path / part)
    for kind, mark, text in BLOCK.findall(page.read_text()):
        if mark.startswith("title="):
            file = tmp_path / mark.removeprefix("title=")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        elif mark == "spec":
            (tmp_path / "problems/example.yaml").write_text(text)
            problem = native.load(tmp_path / "problems/example.yaml")
            assert problem.title or descriptions.description(problem) or problem.scored
            (tmp_path / "problems/example.yaml").unlink()
        elif mark == "sent":
            sent = text
        elif mark == "run":
            subprocess.run([sys.executable, "-c", text], cwd=tmp_path, check=True)
        elif kind == "console" and mark not in ("slow", "excerpt"):
            for command, shown in examples(text):
                # By default `explain` goes on for 30 s, which only refines the figures that vary.
                command = command.replace("judge explain", "judge explain --budget 4")
                # A busy machine would run out of the default time, and add a line that says so.
                command = command.replace("judge stress", "judge stress --shrink-time 300")
                printed = on_screen(command, tmp_path, sent, warm_judges)
                assert lasting(printed) == lasting(shown), command


def test_an_excerpt_is_taken_from_an_example_that_is_run():
    marked = {"": [], "excerpt": [], "slow": []}
    for page in PAGES:
        for kind, mark, text in BLOCK.findall(page.read_text()):
            if kind == "console":
                marked[mark] += examples(text)
    assert marked["excerpt"]
    for command, shown in marked["excerpt"]:
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        wholes = [whole for other, whole in marked[""] if other == command]
        assert any(re.fullmatch(pattern, whole, re.DOTALL) for whole in wholes), command


def test_the_readme_lists_every_page():
    index = PAGES[0].read_text().partition("## Manual")[2]
    assert {file for file, _ in LINK.findall(index)} == {f"docs/{one.name}" for one in PAGES[1:]}


@each_page
def test_no_marked_example_is_passed_over(page):
    """A block that the pattern misses would never be run, and nothing else would say so."""
    text = page.read_text()
    marked = [one for one in BLOCK.findall(text) if one[0] == "console" or one[1]]
    assert len(marked) == len(re.findall(r"(?m)^ *```(console|\w+ \S)", text))


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in LINK.findall(BLOCK.sub("", page.read_text())):
        target = page.parent / file if file else page
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(errors="replace"))
        anchors = (re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings)
        assert anchor in ["", *anchors], f"{file}#{anchor}"


@pytest.mark.parametrize("command", main.COMMANDS)
def test_the_reference_lists_each_flag(command):
    parser = main._Parser()
    main.configure(parser, command)
    flags = {action.option_strings[0] for action in parser._actions if action.option_strings}
    (row, *_) = re.findall(rf"(?m)^\| `{command}\b.*", (CHECKOUT / "docs/commands.md").read_text())
    assert set(re.findall(r"`(-[\w-]+)", row)) == flags - {"-h", "--json"}
