"""What a package gives to teams besides its statement: attachments, and sample interactions."""

from collections.abc import Iterator
from pathlib import Path

from judge.errors import short_path
from judge.formats.casefolder import files_below
from judge.model import GivenFile


def attachments(top: Path, notes: list[str]) -> tuple[GivenFile, ...]:
    return tuple(_files_in(top, "attachments", "", notes))


def interactions(top: Path, notes: list[str]) -> tuple[GivenFile, ...]:
    """The `.interaction` files of the samples, each named as its case is or would be."""
    files = _files_in(top, "data/sample", ".interaction", notes)
    return tuple(
        GivenFile(f"sample/{name.removesuffix('.interaction')}", path) for name, path in files
    )


def _files_in(top: Path, folder: str, suffix: str, notes: list[str]) -> Iterator[GivenFile]:
    """A package may be anyone's, so a link must not publish a file from outside it."""
    for parent, prefix, name in files_below(top / folder):
        if not name.endswith(suffix):
            continue
        if (path := parent / name).is_file() and path.resolve().is_relative_to(top.resolve()):
            yield GivenFile(prefix + name, path)
        else:
            notes.append(f"{short_path(path)} is not shown: it leads to no file of the package")
