"""Decides which files a statement's links may give out.

A link counts only if it is in the tree, which holds no hidden text. It may lead to what teams get
anyway, wherever that lies: an attachment or a sample. Any other file must lie in the statement's
folder or below it, and must not be one that the jury keeps to itself. Paths are compared once their
symbolic links are resolved, so a second name does not publish a file.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from judge.formats.statement.tree import Statement, file_in
from judge.model import GivenFile, Problem

_NOT_A_FILE = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|[/#?]|$")  # another site, or a page of this one


class Links(NamedTuple):
    """Both are keyed by a link's address, as the statement has it."""

    files: dict[str, GivenFile]
    refused: dict[str, str]  # with the reason


def is_to_file(address: str) -> bool:
    return not _NOT_A_FILE.match(address)


def of(statement: Statement, problem: Problem) -> Links:
    links = Links({}, {})
    addresses = [node.attributes["href"] for node in statement.body.find("a")]
    if not (addresses := list(filter(is_to_file, addresses))):
        return links
    folder = statement.path.parent.resolve()
    public = {path.resolve(): name for name, path in _public(problem) if path.is_file()}
    attached = {name: path.resolve() for name, path in problem.authoring.attachments}
    private = {path.resolve(): what for what, path in _private(statement, problem) if path}
    for address in addresses:
        name = unquote(re.split("[#?]", address)[0])
        file = file_in(folder, name) or attached.get(name) or _resolved(folder / name)
        if file in public:
            links.files[address] = GivenFile(public[file], file)
        elif not (file and file_in(folder, name)):
            links.refused[address] = "it is no file in the statement's folder or below it"
        elif what := next((private[one] for one in (file, *file.parents) if one in private), ""):
            links.refused[address] = f"it is {what}"
        elif any(part.startswith(".") for part in file.relative_to(folder).parts):
            links.refused[address] = "it is a hidden file"
        else:
            links.files[address] = GivenFile(file.relative_to(folder).as_posix(), file)
    return links


def _resolved(path: Path) -> Path | None:
    with contextlib.suppress(OSError, ValueError):  # too long a name, or a NUL
        return Path(os.path.realpath(path))
    return None


def _public(problem: Problem) -> Iterator[GivenFile]:
    """What teams may download anyway. The names tell apart two files from different folders."""
    yield from (GivenFile(f"samples/{name}", path) for name, path in problem.sample_files.items())
    yield from (GivenFile(f"attachments/{n}", path) for n, path in problem.authoring.attachments)


def _private(statement: Statement, problem: Problem) -> Iterator[tuple[str, Path | None]]:
    """The files and folders that are the jury's own, each with the words for what lies there."""
    authoring = problem.authoring
    if problem.workspace:
        yield "a solution", problem.workspace / "submissions"
        yield "a secret case", problem.workspace / "cases"
        yield "a set", problem.workspace / "sets"
        for spec in (problem.workspace / "problems").glob("*.y*ml"):
            yield "a spec", spec
            yield from (("a statement's source", spec.with_suffix(end)) for end in (".md", ".tex"))
    yield "a spec", problem.path if problem.path.is_file() else None
    yield "a statement's source", statement.path
    yield from (("a statement's source", statement.path.parent / n) for n in statement.included)
    for case in problem.cases:
        yield from (("a secret case", path) for path in (case.input, case.answer, case.files))
    tools = [tool.program for tool in (*problem.referees, *authoring.validators)]
    generators = [authoring.generator, *(recipe.generator for recipe in authoring.recipes)]
    yield from (("a program of the jury's", one.path) for one in (*tools, *generators) if one)
    solutions = [authoring.reference, *(one.program for one in authoring.expectations)]
    yield from (("a solution", one.path) for one in solutions if one)
