"""Python's check of the syntax gives the same build from a warm interpreter as from a new one."""

from judge.errors import CompileError
from judge.formats import load
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Solution
from judge.sandbox.warm import WarmSandbox

SOURCES = [
    *(b"print(1 is 1, '\\d')", b"# coding: latin-1\nprint('\xe9')", b"raise SystemExit(1)", b""),
    *(b"print(", b"return", b"if 1:\n\tx\n        y", b"\0", b"# coding: none", b"x = " + b"9" * 5000),
    *(b"x = " + b"1 + " * depth + b"y" for depth in (900, 2985, 2995, 3005)),
]  # fmt: skip


def outcomes(ws):
    with Executor(1, endless=True) as executor:
        prepared = PreparedProblem(executor, load.load(ws.path / "problems/t.yaml"))
        for source in SOURCES:
            try:
                built = prepared.build(Solution("a.py", "python", "a.py", {"a.py": source}))
                yield (
                    built.warnings,
                    {path.name: path.read_bytes() for path in built.folder.iterdir()},
                )
            except CompileError as error:
                yield str(error)


def test_a_warm_check_changes_nothing(ws, monkeypatch):
    forks, finish = [], WarmSandbox.finish
    monkeypatch.setattr(WarmSandbox, "finish", lambda self: forks.append(self) or finish(self))
    warm, count = list(outcomes(ws)), len(forks)
    monkeypatch.setenv("JUDGE_SHORTCUTS", "0")
    assert list(outcomes(ws)) == warm
    assert len(forks) == count > 10
    assert sum(isinstance(outcome, str) for outcome in warm) >= 5
