"""Brings in cases from a folder, a zip or cph's files."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import archive, cache
from judge.formats import companion, layouts
from judge.judging import casefiles
from judge.judging.engine import Engine
from judge.judging.events import SILENT, Progress
from judge.model import Problem
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.author.generate import Outcome
from judge.workflows.author.setter import Setter


class _Candidate(NamedTuple):
    name: str
    given: Path | bytes
    answer: Path | bytes | None


def import_cases(
    engine: Engine, problem: Problem, source: Path, group: str = "", progress: Progress = SILENT
) -> list[Outcome]:
    """Each outcome is imported, duplicate, refused or unpaired."""
    writer, setter = CaseWriter(problem), Setter(engine, problem)
    known = {_identity(_read(case.input)): (case.name, case.answer) for case in problem.cases}

    def bring(candidate: _Candidate) -> Outcome:
        parts = (
            re.sub(r"[^\w.+-]+", "-", part).strip(".+-")[:80] for part in candidate.name.split("/")
        )
        name = "/".join(filter(None, (group, *parts))) or "case"
        try:
            given, answer = _read(candidate.given), _read(candidate.answer)
            if twin := known.get(digest := _identity(given)):
                same = _read(twin[1]).content().split() == answer.content().split()
                return Outcome(
                    name, "duplicate", f"of {twin[0]}" + ", with another answer" * (not same)
                )
            setter.validate(given, setter.case(name))
            if candidate.answer is None:
                answer = setter.answer(given, setter.case(name))
        except UsageError as error:
            return Outcome(name, "refused", str(error))
        name = writer.free_name(f"{name}-") if writer.files(name) else name
        known[digest] = name, writer.put(name, given, answer).with_suffix(".ans")
        return Outcome(name, "imported")

    with tempfile.TemporaryDirectory(dir=engine.pool.scratch.path) as unpacked:
        if not source.exists():
            raise UsageError("no such folder or file; check the path", source)
        top = source
        if source.is_file() and source.suffix != ".prob":
            archive.unpack(source, top := Path(unpacked))
        pairs, left = layouts.pair_up(top)
        candidates = [*(_Candidate(*pair) for pair in pairs), *_from_cph(top)]
        left = [name for name in left if not name.endswith(".prob")]
        if not candidates:
            files = f"; it holds {', '.join(left[:10])}" if left else ""
            raise UsageError(
                f"no input in it pairs with an answer, as 1.in with 1.out{files}", source
            )
        progress.stage("importing", len(candidates))
        outcomes = []
        for candidate in candidates:
            outcomes.append(bring(candidate))
            progress.advance(candidate.name)
    return outcomes + [Outcome(name, "unpaired", "no file pairs with it") for name in left]


def _from_cph(top: Path) -> Iterator[_Candidate]:
    for file in sorted(top.rglob("*.prob")) if top.is_dir() else [top]:
        try:
            tests = companion.parse(file.read_bytes()).tests
        except ValueError as error:
            raise UsageError(f"cannot be read as a cph file: {error}", file) from None
        for number, texts in enumerate(tests, 1):
            given, answer = (text.removesuffix(b"\n") + b"\n" for text in texts)
            yield _Candidate(f"cph-{number}", given, answer if answer.strip() else None)


def _identity(given: Blob) -> str:
    return cache.digest(given.content().rstrip())


def _read(source: Path | bytes | None) -> Blob:
    return Blob.of(source) if isinstance(source, bytes) else casefiles.read_answer(source, True)
