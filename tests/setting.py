"""A problem with a generator, a validator and a reference, for tests that make cases."""

import glob
from pathlib import Path

from programs import ADD

TOOLS = {
    "gen.py": "import sys; print(*sys.argv[1:])",
    "right.py": ADD,
    "valid.py": "if '13' in input().split(): exit('13 is unlucky')",
}
SPEC = "generator: t/gen.py\nreference: t/right.py\nvalidator: t/valid.py\n"


def setter(ws, more=""):
    ws.files(TOOLS, "problems/t")
    ws.spec(SPEC + more)


def statuses(ws, *args):
    return {case["name"]: case["status"] for case in ws.json("case", *args)["cases"]}


def stored(ws, problem="t"):
    """The cases in place. Files that a running or a killed write has in hidden folders are not."""
    top = ws.path / "cases" / problem
    inputs = map(Path, glob.glob(f"{glob.escape(str(top))}/**/*.in", recursive=True))
    return {
        str(path.relative_to(top))[:-3]: (path.read_text(), path.with_suffix(".ans").read_text())
        for path in inputs
    }
