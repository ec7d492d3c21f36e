"""Brings in cases from a folder, a zip or cph's files."""

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.authoring.tools import ProblemTools
from judge.cases.case_set import Batch, CaseSet
from judge.cases.placement import folder_named
from judge.errors import UsageError
from judge.files import archive
from judge.formats import cph, layouts
from judge.judging import casefiles
from judge.judging.compare import first_difference
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.prepared import PreparedProblem
from judge.model import Comparison, Problem, case_names
from judge.sandbox.blob import Blob
from judge.solutions.reference import how_to_get_one
from judge.workflows.author.cases import check_patterns
from judge.workflows.author.outcomes import Outcome, Status


class _Candidate(NamedTuple):
    name: str
    given: Path | bytes
    answer: Path | bytes | None


def import_cases(
    prepared: PreparedProblem, source: Path, group: str = "", progress: Progress = silent
) -> list[Outcome]:
    """Adds each case of `source` that is valid and new, and says what became of every file."""
    tools = ProblemTools(prepared)
    tools.description()  # a mistake in it is raised once here, and not for each case
    cases = CaseSet(prepared.problem)
    cases.check_can_add()
    with prepared.executor.temporary_folder() as unpacked:
        if not source.exists():
            raise UsageError("no such folder or file; check the path", source)
        top = source
        if source.is_file() and source.suffix != ".prob":
            archive.unpack(source, top := Path(unpacked))
        pairs, left = layouts.pair_up(top)
        saved = cph.tests(top, source, prepared.problem)
        candidates = deque((*(_Candidate(*pair) for pair in pairs), *_from_cph(saved)))
        del pairs
        left = [name for name in left if not name.endswith(".prob")]
        lone = layouts.lone_inputs(left, are_all=not candidates)
        if lone and (prepared.problem.interactor or tools.reference):
            candidates += (_Candidate(name, top / file, None) for file, name in lone.items())
            left = [file for file in left if file not in lone]
        how = f"give a reference: {how_to_get_one(prepared.problem)}"
        if not candidates:
            text = "no input in it pairs with an answer, as 1.in with 1.out"
            text += f"; it holds {', '.join(left[:10])}" if left else ""
            raise UsageError(text + (f"\nFor inputs alone, {how}." if lone else ""), source)
        progress(Stage("importing", len(candidates)))
        outcomes = []
        with cases.batch() as batch:
            while candidates:
                candidate = candidates.popleft()  # the paths of many thousands take much memory
                name = case_names.join(folder_named(group), _plain_name(candidate.name))
                outcomes.append(_bring(prepared.problem, candidate, name, cases, batch, tools))
                progress(Step(candidate.name))
    cases.point_out_costless(one.name for one in outcomes if one.status == Status.IMPORTED)
    for name in left:
        text = "no file pairs with it" + (f"; {how}" if name in lone else "")
        outcomes.append(Outcome(name, Status.UNPAIRED, text))
    return outcomes


def _bring(
    problem: Problem,
    candidate: _Candidate,
    name: str,
    cases: CaseSet,
    batch: Batch,
    tools: ProblemTools,
) -> Outcome:
    """Validates one case and adds it, unless the problem has its input already.

    If it has that input with no answer, the answer alone is added.
    """
    case = cases.planned(name)
    try:
        given, answer = _read(candidate.given), _read(candidate.answer)
        twin = batch.duplicate_of(case.name, given)
        if twin and not batch.lacks_answer(twin):
            differs = (
                candidate.answer
                and twin.answer
                and first_difference(answer, _read(twin.answer), Comparison())
            )
            note = ", with another answer" if differs else ""
            return Outcome(case.name, Status.DUPLICATE, f"of {twin.name}{note}")
        case = cases.planned(twin.name) if twin else case
        tools.validate(given, case)
        file = candidate.answer if isinstance(candidate.answer, Path) else candidate.name
        check_patterns(problem, answer, file)
        if candidate.answer is None:
            answer = casefiles.clean(tools.answer(given, case), case.name)
    except UsageError as error:
        return Outcome(case.name, Status.REFUSED, str(error))
    if twin:
        batch.add_answer(twin, answer)
        return Outcome(twin.name, Status.ANSWERED)
    return Outcome(batch.add(case.name, given, answer), Status.IMPORTED)


def _plain_name(name: str) -> str:
    """The name with only such characters as a new case's may have."""
    parts = (re.sub(r"[^\w.+-]+", "-", part).strip(".+-")[:80] for part in name.split("/"))
    return "/".join(filter(None, parts)) or "case"


def _from_cph(tests: list[tuple[bytes, bytes]]) -> Iterator[_Candidate]:
    for number, texts in enumerate(tests, 1):
        given, answer = (text.removesuffix(b"\n") + b"\n" for text in texts)
        yield _Candidate(f"cph-{number}", given, answer if answer.strip() else None)


def _read(source: Path | bytes | None) -> Blob:
    return Blob.of(source) if isinstance(source, bytes) else casefiles.read_answer(source, True)
