"""Makes a program of a checker that is one Python function.

The checker is built as any Python program is, with `standalone/call_check.py` beside it. A run
starts that file in the checker's place, and it speaks Kattis's protocol. So the function is
sandboxed, limited and started warm just as other checkers are.
"""

import posixpath
from pathlib import Path

from judge.judging.executable import Executable
from judge.model import Case, Solution

CALLER = Path(__file__).with_name("standalone") / "call_check.py"
_CALLER_IN_BUILD = "_call_check_.py"


def with_caller(checker: Solution) -> Solution:
    name = posixpath.join(posixpath.dirname(checker.main), _CALLER_IN_BUILD)
    return checker._replace(files={**checker.files, name: CALLER.read_bytes()})


def started_by_caller(built: Executable) -> Executable:
    """The same build, with the caller as its main file."""
    caller = posixpath.join(posixpath.dirname(built.main), _CALLER_IN_BUILD)
    values = dict(built.values) | {"main": caller, "checker": built.main}
    return built._replace(values=tuple(values.items()))


def without_answer(case: Case) -> Case:
    """The same rules, but a malformed output is WA though there is no answer to try instead."""
    return case._replace(checker_args=(*case.checker_args, "--no-answer"))


def path(built: Executable) -> str:
    """The checker's own file, which is the caller's first argument."""
    return str(built.folder / dict(built.values)["checker"])
