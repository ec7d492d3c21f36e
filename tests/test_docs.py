"""Runs the examples of each page, in order, in a copy of the bundled problems."""

import re
import shutil
import subprocess
import sys

import pytest
from conftest import CHECKOUT
from programs import needs

from judge.cli import main
from judge.formats import native

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w+) ?([^\n]*)\n(.*?)^```$")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def gist(output):
    """The last line, less what differs from one run to the next."""
    last = output.strip().rpartition("\n")[2]
    return re.sub(r"[\d.,]+( m?s\b| [KM]iB)?|[▏▎▍▌▋▊▉█· ]", "", last)


@needs("gcc")
@pytest.mark.usefixtures("full_sandbox")
@each_page
def test_examples(page, tmp_path):
    for part in ("problems", "cases", "submissions"):
        shutil.copytree(CHECKOUT / part, tmp_path / part)
    for kind, mark, text in BLOCK.findall(page.read_text()):
        if mark.startswith("title="):
            (tmp_path / mark.removeprefix("title=")).write_text(text)
        elif mark == "spec":
            (tmp_path / "problems/example.yaml").write_text(text)
            assert native.load(tmp_path / "problems/example.yaml").title
        elif mark == "run":
            subprocess.run([sys.executable, "-c", text], cwd=tmp_path, check=True)
        elif kind == "console" and mark != "slow":
            for example in re.split(r"(?m)^\$ ", text)[1:]:
                command, _, shown = example.partition("\n")
                done = subprocess.run(
                    command, shell=True, cwd=tmp_path, capture_output=True, text=True
                )
                assert (done.returncode in (0, 1), done.stderr) == (True, ""), command
                assert gist(done.stdout) == gist(shown), command


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w/.-]+)#?([\w-]*)\)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / file).read_text())
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


@pytest.mark.parametrize("command", main.COMMANDS)
def test_the_reference_lists_each_flag(command):
    parser = main._Parser()
    main.configure(parser, command)
    flags = {action.option_strings[0] for action in parser._actions if action.option_strings}
    (row, *_) = re.findall(rf"(?m)^\| `{command}\b.*", (CHECKOUT / "docs/commands.md").read_text())
    assert set(re.findall(r"`(-[\w-]+)", row)) == flags - {"-h", "--json"}
