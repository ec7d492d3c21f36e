"""Shows what a problem gives out besides its statement: data, attachments and interactions."""

import base64
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from judge.errors import short_path
from judge.model import GivenFile, Problem
from judge.names import safe, size_text
from judge.report import screen
from judge.report.screen import Line
from judge.text import decode

DIALOGUE_KEY = "> your program writes, < it reads"
ENCLOSED_BYTES = 1 << 20  # of one problem's attachments, since each student's page holds a copy
_QUOTED_BYTES = 64 << 10


class Download(NamedTuple):
    name: str
    size: int


class Enclosure(NamedTuple):
    """An attachment, as a student's feedback holds it."""

    name: str
    size: int
    content: bytes | None  # None: there is no room for it

    @property
    def text(self) -> str | None:
        """Its content, if that is plain text and short enough to be quoted."""
        if self.content is None or self.size > _QUOTED_BYTES:
            return None
        text = decode(self.content).replace("\r\n", "\n")
        return text if "\ufffd" not in text and safe(text) == text else None

    @property
    def link(self) -> str:
        """An address that holds the file, with a type that a browser saves and never opens."""
        encoded = base64.b64encode(self.content or b"").decode()
        return f"data:application/octet-stream;base64,{encoded}"


def data_names(problem: Problem) -> list[str]:
    """The names in a run's folder. A folder is named once, with a slash."""
    return list(dict.fromkeys("".join(name.partition("/")[:2]) for name, _ in problem.data))


def downloads(problem: Problem) -> list[Download]:
    """Lists the attachments. A server may hold a problem from which one has since been removed."""
    present = (file for file in problem.authoring.attachments if file.path.is_file())
    return [Download(name, path.stat().st_size) for name, path in present]


def interactions(problem: Problem) -> dict[str, str]:
    """The dialogue of each sample that has one, with a space after each line's `<` or `>`."""
    present = (file for file in problem.authoring.interactions if file.path.is_file())
    return {file.name: re.sub(r"(?m)^[<>]", r"\g<0> ", _start(file)) for file in present}


def _start(file: GivenFile) -> str:
    with file.path.open("rb") as opened:
        return decode(opened.read(_QUOTED_BYTES)).replace("\r\n", "\n") + "…" * bool(opened.read(1))


def as_json(problem: Problem) -> dict[str, Any]:
    """For the problem's owner, since it gives paths."""
    return {
        "data": [file._asdict() for file in problem.data],
        "attachments": [file._asdict() for file in problem.authoring.attachments],
        "interactions": [
            {"name": file.name, "dialogue": _start(file)} for file in problem.authoring.interactions
        ],
        "hints": dict(problem.hints),
    }


def lines(problem: Problem) -> Iterator[Line]:
    """The end of `judge show`. Hints are left out: they are for after a failure."""
    for name, dialogue in interactions(problem).items():
        yield from ([], [(f"Interaction of {name} ({DIALOGUE_KEY})", "dim")])
        yield from screen.block(dialogue)
    if files := problem.authoring.attachments:
        yield from ([], [("Attachments", "dim")])
        yield from screen.table([name, (short_path(path), "dim")] for name, path in files)


def enclosures(problem: Problem) -> list[Enclosure]:
    """Reads as many attachments as there is room for, starting with the smallest."""
    sizes = {file: file.path.stat().st_size for file in problem.authoring.attachments}
    contents, room = {}, ENCLOSED_BYTES
    for file in sorted(sizes, key=sizes.__getitem__):
        if (room := room - sizes[file]) >= 0:
            contents[file] = file.path.read_bytes()
    return [Enclosure(file.name, size, contents.get(file)) for file, size in sizes.items()]


def quoted(enclosed: list[Enclosure]) -> Iterator[Line]:
    """The attachments in feedback that is plain text."""
    for one in enclosed:
        yield []
        if (text := one.text) is None:
            yield [f"Attachment {one.name} ({size_text(one.size)}): ask your teacher for it."]
        else:
            tabs = ", with spaces for its tabs" if "\t" in text else ""
            yield [f"Attachment {one.name}{tabs}:"]
            yield from screen.block(text, indent="")
