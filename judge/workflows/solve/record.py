"""Keeps a submitted source with its report."""

from collections.abc import Callable

from judge.judging.sources import read_files
from judge.model import Problem, Program, Report
from judge.store import snapshot
from judge.store.history import Keeper
from judge.store.snapshot import Source

OTHER_CASES = "submit --cases"  # such a result says nothing of the problem's own cases


def source_of(program: Program) -> Source:
    main = program.path.resolve().name if program.path.is_dir() else program.path.name
    prefix = f"{main}/" * program.path.is_dir()
    files = {prefix + name: content for name, content in read_files(program.path).items()}
    return Source(main, {header.name: header.read_bytes() for header in program.headers} | files)


def recorder(problem: Problem, program: Program, own_cases: bool) -> Callable[[Report], None]:
    """Notes the source and the cases as they are now, before either can be edited."""
    source, state = source_of(program), snapshot.state(problem)

    def record(report: Report) -> None:
        with Keeper(problem.workspace) as keeper:
            keeper(
                lambda history: history.add(
                    "submit" if own_cases else OTHER_CASES, state, source, report
                )
            )

    return record
