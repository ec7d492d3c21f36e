"""What an exercise gives out: the spec's `data`, `attachments` and `hints`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.errors import short_path
from judge.files.document import Value
from judge.formats.casefolder import files_below
from judge.formats.keys import Kind, Schema
from judge.formats.kinds import ExistingPath, ListOf, MappingOf, Text
from judge.model import GivenFile, Hint, Problem


class GivenFiles(Kind[tuple[GivenFile, ...]]):
    """Files and folders, each given out under the last part of its path.

    Two names may not differ in letter case alone, since some systems take them for one.
    """

    def read(self, value: Value) -> tuple[GivenFile, ...]:
        typed: dict[str, str] = {}
        files: list[GivenFile] = []
        for item in value.items():
            path, text = ExistingPath().read(item), item.text().replace("\\", "/")
            if item.path.resolve().is_relative_to(path):
                raise item.error(f"{value.key} would give out the spec itself; name single files")
            name = os.path.basename(os.path.abspath(item.path.parent / text))  # a link's own
            if other := typed.get(name.casefold()):
                clash = f"{other} and {text} would both be called {name}"
                raise item.error(f"{value.key}: {clash}; keep one, or rename one")
            typed[name.casefold()] = text
            files += _files_of(name, path, item)
        return tuple(files)

    def schema(self) -> Schema:
        return ListOf(ExistingPath()).schema()


def _files_of(name: str, path: Path, item: Value) -> list[GivenFile]:
    files = [GivenFile(name, path)]
    if path.is_dir():
        files = [GivenFile(prefix + n, top / n) for top, prefix, n in files_below(path, f"{name}/")]
    if not files:
        raise item.error(f"{item.key} names the folder {item.text()}, which holds no files")
    for file in files:
        if not (file.path.is_file() and os.access(file.path, os.R_OK)):
            raise item.error(f"{item.key}: {short_path(file.path)} is no file that can be read")
    return files


class Hints(Kind[tuple[Hint, ...]]):
    def read(self, value: Value) -> tuple[Hint, ...]:
        hints = value.mapping()
        for pattern, text in hints.items():
            if not text.text():  # between { and }, a comma starts another entry
                advice = "write PATTERN: TEXT, and put a text that holds a comma in quotes"
                raise text.error(f"hints has no text for `{pattern}`; {advice}")
        return tuple(Hint(pattern, text.text()) for pattern, text in hints.items())

    def schema(self) -> Schema:
        return MappingOf(Text()).schema()


def check_data_names(problem: Problem, data: Value) -> None:
    """Raises UsageError if data would take the place of the input's or the output's file."""
    taken = {file.name.partition("/")[0].casefold() for file in problem.data}
    for side, name in zip(("input", "output"), problem.file_io, strict=True):
        if name.casefold() in taken:
            raise data.error(f"{name} is both data and the {side} of `files`; rename one of them")


def secrets_given_away(problem: Problem, files: Iterable[GivenFile], key: Value) -> Iterator[str]:
    """Yields a note on each file that is the reference, or a file of a secret case."""
    if not key:
        return
    secrets = {
        os.path.realpath(path): f"a file of the secret case {case.name}"
        for case in problem.cases
        for path in (case.input, case.answer)
        if path and not case.sample
    }
    if reference := problem.authoring.reference:
        secrets[os.path.realpath(reference.path)] = "the reference"
    for file in files:
        if secret := secrets.get(os.path.realpath(file.path)):
            yield str(key.error(f"{key.key} gives students {file.name}, which is {secret}"))
