"""The .prob files in which the cph editor extension keeps the tests of every problem it met."""

import shlex
from pathlib import Path

from judge.errors import UsageError, short_path, warn
from judge.formats import companion
from judge.formats.companion import SentProblem
from judge.model import Problem
from judge.text import fold


def tests(top: Path, source: Path, problem: Problem) -> list[tuple[bytes, bytes]]:
    """Returns the input and the answer of each test of one problem.

    `source` is the path that the user gave, and `top` is the same or the folder that it was
    unpacked to. If the files hold several problems, the one with this problem's id or title is
    taken.
    """
    problems: dict[tuple[str, str], dict[Path, SentProblem]] = {}
    for file in sorted(top.rglob("*.prob")) if top.is_dir() else [top]:
        if "__MACOSX" in file.parts:
            continue
        try:
            sent = companion.parse(file.read_bytes())
        except ValueError as error:
            raise UsageError(f"cannot be read as a cph file: {error}", file) from None
        # One problem has a file for each solution. A local one has that solution's path as its URL.
        origin = sent.url if sent.url.startswith("http") else str(file.parent)
        problems.setdefault((sent.name, origin), {})[file] = sent

    if len(problems) > 1:
        own = {fold(problem.id), fold(problem.title)} - {""}
        matches = [key for key in problems if fold(key[0]) in own]
        if len(matches) != 1:
            rows = (
                f"\n  {' '.join(name.split())}: {_shown(min(files), top, source)}"
                for (name, _), files in problems.items()
            )
            text = f"holds the tests of {len(problems)} problems; give the file of one"
            raise UsageError(f"{text}:{''.join(rows)}", source)
        warn(f"note: of its {len(problems)} problems, only {matches[0][0]} is imported")
        problems = {matches[0]: problems[matches[0]]}
    return [test for files in problems.values() for sent in files.values() for test in sent.tests]


def _shown(file: Path, top: Path, source: Path) -> str:
    if top == source:
        return shlex.quote(short_path(file))
    return f"{shlex.quote(str(file.relative_to(top)))}, once unpacked"
