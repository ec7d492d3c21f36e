"""Brings in cases from a folder, a zip or cph's files."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import archive
from judge.formats import casefolder, cph, layouts
from judge.judging import casefiles
from judge.judging.compare import first_difference
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.prepared import PreparedProblem
from judge.model import Comparison, Problem
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.author.generate import Outcome
from judge.workflows.author.placement import Placement
from judge.workflows.author.setter import Setter


class _Candidate(NamedTuple):
    name: str
    given: Path | bytes
    answer: Path | bytes | None


def import_cases(
    prepared: PreparedProblem, source: Path, group: str = "", progress: Progress = silent
) -> list[Outcome]:
    """Each outcome is imported, duplicate, refused or unpaired."""
    setter = Setter(prepared)
    setter.description()  # a slip in it is no fault of each case
    importer = _Importer(prepared.problem, setter, group)
    with prepared.executor.temporary_folder() as unpacked:
        if not source.exists():
            raise UsageError("no such folder or file; check the path", source)
        top = source
        if source.is_file() and source.suffix != ".prob":
            archive.unpack(source, top := Path(unpacked))
        pairs, left = layouts.pair_up(top)
        saved = cph.tests(top, source, prepared.problem)
        candidates = [*(_Candidate(*pair) for pair in pairs), *_from_cph(saved)]
        left = [name for name in left if not name.endswith(".prob")]
        if not candidates:
            files = f"; it holds {', '.join(left[:10])}" if left else ""
            raise UsageError(
                f"no input in it pairs with an answer, as 1.in with 1.out{files}", source
            )
        progress(Stage("importing", len(candidates)))
        outcomes = importer.bring_all(candidates, progress)
    return outcomes + [Outcome(name, "unpaired", "no file pairs with it") for name in left]


class _Importer:
    def __init__(self, problem: Problem, setter: Setter, group: str) -> None:
        self._writer, self._placement = CaseWriter(problem), Placement(problem)
        self._setter, self._group = setter, group
        # A case's name and answer, by its input and a costly group that it is in; "" is for any.
        self._known: dict[tuple[bytes, str], tuple[str, Path | None]] = {}

    def bring_all(self, candidates: list[_Candidate], progress: Progress) -> list[Outcome]:
        outcomes = []
        with self._writer.locked():  # throughout, so that two imports make no duplicates
            for name, given, answer in casefolder.scan(self._writer.folder)[0]:
                self._remember(identity(_read(given)), name, answer)
            for candidate in candidates:
                outcomes.append(self._bring(candidate))
                progress(Step(candidate.name))
        self._placement.point_out_costless(one.name for one in outcomes if one.status == "imported")
        return outcomes

    def _bring(self, candidate: _Candidate) -> Outcome:
        parts = (
            re.sub(r"[^\w.+-]+", "-", part).strip(".+-")[:80] for part in candidate.name.split("/")
        )
        name = "/".join(filter(None, (self._group, "/".join(filter(None, parts)) or "case")))
        try:
            given, answer = _read(candidate.given), _read(candidate.answer)
            key = identity(given)
            if twin := self._known.get((key, self._placement.costly_group(name))):
                differs = candidate.answer and first_difference(
                    answer, _read(twin[1]), Comparison()
                )
                note = ", with another answer" if differs else ""
                return Outcome(name, "duplicate", f"of {twin[0]}{note}")
            case = self._placement.case(name)
            self._setter.validate(given, case)
            if candidate.answer is None:
                answer = self._setter.answer(given, case)
        except UsageError as error:
            return Outcome(name, "refused", str(error))
        name = self._writer.free_name(f"{name}-") if self._writer.files(name) else name
        self._remember(key, name, self._writer.put(name, given, answer).with_suffix(".ans"))
        return Outcome(name, "imported")

    def _remember(self, key: bytes, name: str, answer: Path | None) -> None:
        for group in {"", self._placement.costly_group(name)}:
            self._known.setdefault((key, group), (name, answer))


def _from_cph(tests: list[tuple[bytes, bytes]]) -> Iterator[_Candidate]:
    for number, texts in enumerate(tests, 1):
        given, answer = (text.removesuffix(b"\n") + b"\n" for text in texts)
        yield _Candidate(f"cph-{number}", given, answer if answer.strip() else None)


def identity(given: Blob) -> bytes:
    """A digest of the input without the white space at its end."""
    so_far, to_last_token = hashlib.sha256(), hashlib.sha256()
    for chunk in given.chunks():
        so_far.update(text := chunk.rstrip())
        if text:
            to_last_token = so_far.copy()
        so_far.update(chunk[len(text) :])
    return to_last_token.digest()


def _read(source: Path | bytes | None) -> Blob:
    return Blob.of(source) if isinstance(source, bytes) else casefiles.read_answer(source, True)
