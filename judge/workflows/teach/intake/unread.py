"""Decides which of a student's problems must get no mark, because work was sent and not read.

The judge cannot look inside what it cannot read, so it asks what could be there. A problem is
unread if it has no solution that can be read, and something that was not read may be one. A
document stands for the problem that it is named after, and typed text or a closed archive for any.
If no source was read at all, then whatever came is the work, by any name.

Beside a solution, a document is a report and typed words are a remark. But a closed archive or
typed code may be a better solution, so those hold back the mark even then.
"""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.languages.sources import is_notebook
from judge.model import Note, NoteKind, Solution
from judge.solutions import notebook
from judge.text import is_utf16
from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.problem_names import ProblemNames

_LISTED = 3
_CODE = re.compile(r"\w\(|[{}]|#include")
# What a handout brings into a problem's folder, whether or not the student has worked there.
_HANDOUT = re.compile(r"(?i)readme.*|licen[cs]e.*|makefile|cmakelists\.txt|.*\.(in|ans|out|csv)")
_DOCUMENT_STARTS = (b"%PDF", b"{\\rtf")


class Kind(Enum):
    DOCUMENT = auto()  # a file in no known language, or one that is not what its name says
    WORDS = auto()  # text or a link that was typed into the course site
    CODE = auto()  # such text, if it looks like a program
    CLOSED = auto()  # an archive or a folder that cannot be opened


class Unread(NamedTuple):
    """Something that a student sent, and that the judge did not read."""

    key: str  # its path within the student's work
    kind: Kind
    text: str  # says what it is, and why it was not read


def typed(key: str, text: str) -> Unread:
    kind = Kind.CODE if _CODE.search(text) else Kind.WORDS
    return Unread(key, kind, "text or a link was entered on the course site")


def among(files: dict[str, Item], download: Download) -> Iterator[Unread]:
    """Yields the files that are no readable source."""
    for key, file in files.items():
        if fault := download.faults.get(file):
            yield Unread(key, Kind.CLOSED, f"{key} {fault}")
        elif file.is_archive:
            yield Unread(key, Kind.CLOSED, f"{key} lies inside too many other archives")
        elif not download.is_source(file):
            yield Unread(key, Kind.DOCUMENT, f"{key} is in no known language")


def why_unreadable(solution: Solution) -> str:
    """Says why a gathered solution never reaches its compiler, or returns "" if it does."""
    if solution.fault:
        return solution.fault
    main = solution.main.removeprefix(solution.folder)
    for key in (main, *solution.built):
        saved = solution.files.get(solution.folder + key, b"")
        if is_utf16(saved):
            return f"{key} is saved as UTF-16"
        if saved.startswith(_DOCUMENT_STARTS) or b"\0" in saved[:100]:
            return f"{key} is not plain text"
        if is_notebook(key):
            try:
                notebook.code(saved)
            except ValueError as error:
                return f"{key} {error}"
    return ""


def by_problem(
    unread: list[Unread], is_solved: Mapping[str, bool], has_source: bool, names: ProblemNames
) -> dict[str, list[Unread]]:
    """Returns, for each problem, what may be the student's work on it and was not read."""
    found: dict[str, list[Unread]] = {id: [] for id in is_solved}
    for one in unread:
        placed = names.of_path(one.key)
        named = placed[0] if placed else names.by_label(one.key)
        is_handout = _HANDOUT.fullmatch(PurePosixPath(one.key).name)
        if one.kind is Kind.DOCUMENT and has_source and (is_handout or not named):
            continue
        possible = [named] if named else list(is_solved)
        unsolved = [id for id in possible if not is_solved[id]]
        for id in unsolved or (possible if one.kind in (Kind.CLOSED, Kind.CODE) else []):
            found[id].append(one)
    return found


def cause(unread: list[Unread]) -> str:
    """Says why these were not read, starting with those that are likeliest to hold the work."""
    first = sorted(unread, key=lambda one: one.kind is Kind.DOCUMENT)[:_LISTED]
    more = [f"and {len(unread) - _LISTED:,} more"] if len(unread) > _LISTED else []
    return "; ".join([*(one.text for one in first), *more])


def notes(causes: Mapping[str, str]) -> list[Note]:
    """Makes a note of each cause, about the problems that have it."""
    texts = dict.fromkeys(filter(None, causes.values()))
    return [
        Note(
            NoteKind.UNREADABLE, f"not read: {text}", tuple(i for i in causes if causes[i] == text)
        )
        for text in texts
    ]
