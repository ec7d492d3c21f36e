"""Everything that judging one problem needs: languages, builds and sandboxes."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from judge.errors import CompileError, JudgingError, UsageError, warn
from judge.files import cache
from judge.judging import rules
from judge.judging.build import Builder
from judge.judging.executable import Executable
from judge.languages.table import Language, Languages
from judge.model import Problem, Program
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Pool, cores
from judge.sandbox.spec import Confinement, RunResult, RunSpec

A = TypeVar("A")
B = TypeVar("B")


class Engine:
    """A context manager: leaving it ends every run. Any thread may use it."""

    def __init__(self, problem: Problem, jobs: int | None = None) -> None:
        self.languages = Languages(problem.workspace)
        self.pool = Pool(jobs or cores())
        self.pool.warm(1)
        private = [problem.workspace, problem.path, problem.authoring.case_folder, cache.root()]
        hidden = [str(path) for path in (*private, self.pool.scratch.path) if path]
        self._builder = Builder(self.pool, hidden)
        self._tools: dict[Program, Executable] = {}
        self._tools_lock = threading.Lock()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    @functools.cached_property
    def confinement(self) -> Confinement:
        with self.pool.slot() as slot:
            found = slot.main.confinement
        _warn_once(found)
        return found

    def map(self, work: Callable[[A], B], items: Iterable[A], ordered: bool = True) -> Iterator[B]:
        """`work` on each item, as many at a time as there are jobs."""
        from concurrent.futures import ThreadPoolExecutor, as_completed

        threads = ThreadPoolExecutor(self.pool.jobs)
        try:
            if ordered:
                yield from threads.map(work, items)
            else:
                for future in as_completed(threads.submit(work, item) for item in items):
                    yield future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def build(self, program: Program, language: Language | None = None) -> Executable:
        """Raises CompileError."""
        if not program.path.exists():
            raise UsageError("no such file; check the path", program.path)
        return self._builder.build(program, language or self.languages.of(program))

    def tool(self, program: Program, role: str) -> Executable:
        """Build one of the problem's own programs, once. Call it while holding no slot."""
        with self._tools_lock:
            if program not in self._tools:
                try:
                    self._tools[program] = self.build(program)
                except CompileError as error:
                    if "testlib.h: No such file" in str(error) or "testlib.h' file" in str(error):
                        text = (
                            f"needs testlib.h; put it beside the {role}, in {program.path.parent}"
                        )
                        raise UsageError(text, program.path) from None
                    text = f"the {role} {program.path.name} does not compile:\n{error}"
                    raise JudgingError(text) from None
            return self._tools[program]


def run(
    sandbox: Sandbox, spec: RunSpec, stdin: Blob, furnished: bool = False
) -> tuple[RunResult, Blob]:
    """One run to its end, and its standard output."""
    output = Blob.empty()
    stdin.rewind()
    sandbox.start(spec, stdin.descriptor, output.descriptor, furnished)
    result = sandbox.finish()
    if result.stopped == "cancelled":
        raise JudgingError("the run was cancelled")
    if result.status:
        rules.check_disk(result.stderr, sandbox.folder, spec.output)
    return result, output


@functools.cache
def _warn_once(confinement: Confinement) -> None:
    if confinement.gaps:
        gaps = f"a submission can {'; '.join(confinement.gaps)}"
        warn(f"the sandbox is {confinement.tier}, not full: {gaps}. See `judge doctor`.")
