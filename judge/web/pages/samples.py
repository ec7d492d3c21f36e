"""A problem's samples: what its page shows of them, and their downloads."""

from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.judging import casefiles
from judge.model import Problem
from judge.names import safe
from judge.report import export, material
from judge.report import problem as described
from judge.text import decode_output
from judge.web.pages.render import attachment


class Excerpt(NamedTuple):
    """As much of a file as a page shows."""

    text: str
    size: int  # of the whole file
    download: str  # its name among the problem's `sample_files`, if it is one of them
    is_exact: bool  # the page has the whole file, character for character, so it may be copied

    @property
    def is_cut(self) -> bool:
        return self.size > described.SHOWN


class Sample(NamedTuple):
    input: Excerpt
    answer: Excerpt


def shown(problem: Problem, is_alone: bool) -> list[Sample]:
    """The samples. If none is marked, the owner of a workspace gets a few short cases instead."""
    files = problem.sample_files

    def excerpt(name: str, path: Path | None) -> Excerpt:
        file = casefiles.read_answer(path, problem.windows_text)
        text = decode_output(file.read(0, described.SHOWN))
        is_exact = file.size <= described.SHOWN and "\ufffd" not in text and safe(text) == text
        return Excerpt(text, file.size, name if name in files else "", is_exact)

    cases = [case for case in problem.cases if f"{case.name}.in" in files]
    if is_alone and not cases:
        names = {sample["name"] for sample in described.samples(problem)}
        cases = [case for case in problem.cases if case.name in names]
    return [
        Sample(excerpt(f"{case.name}.in", case.input), excerpt(f"{case.name}.ans", case.answer))
        for case in cases
    ]


def dialogues(problem: Problem) -> list[Excerpt]:
    """The sample interactions. The page spaces their lines out, so none is exact."""
    sizes = {n: path.stat().st_size for n, path in problem.authoring.interactions if path.is_file()}
    return [
        Excerpt(text, sizes[name], f"{name}.interaction", False)
        for name, text in material.interactions(problem).items()
    ]


def one_file(problem: Problem, name: str) -> Response:
    if name not in (files := _present(problem)):
        raise HTTPException(404)
    saved_as = f"{problem.id}-{name.replace('/', '-')}"
    return attachment(saved_as, _content(problem, files[name]), "application/octet-stream")


def all_files(problem: Problem) -> Response:
    if not (files := _present(problem)):
        raise HTTPException(404, "this problem has no sample to download")
    content = export.zipped({name: _content(problem, path) for name, path in files.items()})
    return attachment(f"{problem.id}-samples.zip", content, "application/zip")


def _present(problem: Problem) -> dict[str, Path]:
    return {name: path for name, path in problem.sample_files.items() if path.is_file()}


def _content(problem: Problem, path: Path) -> bytes:
    """The bytes that a run gets, which may lack the file's byte-order mark and its CRs."""
    return casefiles.read_answer(path, problem.windows_text).content()
