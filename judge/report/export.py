"""Writes the files that a command is asked for, without destroying any of the user's own."""

import contextlib
import io
import os
from pathlib import Path

from judge.errors import UsageError
from judge.files import atomic, cache
from judge.text import valid_unicode

_LIST = ".made-by-judge"  # digests of the files that an export put in a folder


def check(path: Path | None, suffixes: tuple[str, ...]) -> None:
    """Raises UsageError if the file could not be written, so that it is known before the work.

    An existing file may be replaced only if it has one of these suffixes, or is empty.
    """
    if path is None or atomic.is_stream(path):
        return
    target = Path(os.path.realpath(path))
    if target.is_dir() or not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
        raise UsageError("cannot be written; name a file in a folder that exists", path)
    if os.path.lexists(target) and not os.access(target, os.W_OK):
        raise UsageError("is read-only; choose another name", path)
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in suffixes:
        raise UsageError(f"exists, and is not a {suffixes[0]} file; choose another name", path)


def write(path: Path, text: str) -> None:
    atomic.write(path, text.encode(errors="replace"))


def check_folder(path: Path | None) -> None:
    """Raises UsageError unless the folder is new, empty, or one that `write_folder` filled."""
    if path is None:
        return
    above = next(folder for folder in (path, *path.absolute().parents) if os.path.lexists(folder))
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise UsageError("cannot be written; name a new folder", path)
    if path.is_dir() and any(path.iterdir()) and not (path / _LIST).is_file():
        raise UsageError("holds other files; name a new folder", path)


def write_folder(path: Path, files: dict[str, bytes]) -> None:
    """Fills a folder, and removes what earlier exports put there.

    A hidden list holds a digest of each exported file's name and content. A file that is not on it
    was added or changed by someone, so it is never removed or replaced.
    """
    path.mkdir(parents=True, exist_ok=True)
    ours = set((path / _LIST).read_text().split()) if (path / _LIST).is_file() else set()
    there = [file for file in path.rglob("*") if file.is_file() and file.name != _LIST]
    old = [f for f in there if cache.digest(f"{f.relative_to(path)}", f.read_bytes()) in ours]
    for file in set(there) - set(old):
        if f"{file.relative_to(path)}" in files:
            raise UsageError("was changed, and would be replaced; name a new folder", file)
    ours |= {cache.digest(name, content) for name, content in files.items()}
    atomic.write(path / _LIST, "\n".join(sorted(ours)).encode())
    for file in old:
        file.unlink()
        for folder in file.relative_to(path).parents[:-1]:
            with contextlib.suppress(OSError):
                (path / folder).rmdir()
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)


def zipped(files: dict[str, bytes]) -> bytes:
    import zipfile

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(valid_unicode(name), content)
    return data.getvalue()
