"""Unpacks a zip or a tar file that anyone may have made.

Nothing is written outside the target folder. An entry with an absolute path or with `..` is
refused, and links are made only after every file. The size is checked before the bytes are written,
against a fixed limit and against a multiple of the archive's own size.
"""

import lzma
import os
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from judge.errors import UsageError
from judge.model import MIB
from judge.names import is_litter, size_text

MAX_ENTRIES = 200_000
MAX_BYTES = 8192 * MIB
_FREE_BYTES = 128 * MIB  # any zip may unpack to this much,
_RATIO = 200  # and beyond it to so many times its own size
_DEEPEST = 64  # removing a tree takes a descriptor and a level of recursion for each folder
_LONGEST_PATH = 3000  # in bytes; the system allows 4,096, with the folder that it goes into
_ENCRYPTED = 1  # among the flags of a zip's entry
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
_SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$")


class TooLarge(UsageError):
    """An archive would unpack to more than its limit. `cause` is the message without its advice."""

    def __init__(self, cause: str, archive: Path | None = None) -> None:
        super().__init__(f"{cause}; if you trust it, unpack it yourself", archive)
        self.cause = cause


def stem(name: str) -> str | None:
    """An archive's name without its extension; None for any other file."""
    return name[: found.start()] if (found := _SUFFIX.search(name)) else None


def unpack(
    archive: Path,
    place: Path,
    most: int = MAX_BYTES,
    links: bool = True,
    entries: int = MAX_ENTRIES,
) -> int:
    """Unpacks into an empty folder, and returns the number of bytes written."""
    most = min(most, _FREE_BYTES + _RATIO * archive.stat().st_size)
    try:
        if stem(archive.name) is not None and archive.suffix.lower() != ".zip":
            return _untar(archive, place.resolve(), most, entries)
        with zipfile.ZipFile(archive) as file:
            listed = file.infolist()
            if any(entry.flag_bits & _ENCRYPTED for entry in listed):
                raise UsageError("cannot be unpacked: it is encrypted with a password", archive)
            # zipfile yields no more of an entry than its declared size.
            size = sum(entry.file_size for entry in listed)
            _check_size(archive, size, len(listed), most, entries)
            _extract(file, archive, place.resolve(), links)
            return size
    except (*_DAMAGE, RuntimeError, EOFError, ValueError) as error:
        cause = str(error).partition(":\n")[0]
        raise UsageError(f"cannot be unpacked: {cause}", archive) from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise UsageError("holds two entries of one name", archive) from None


def inner(folder: Path) -> Path:
    """If the folder holds nothing but one other folder, returns that one, and otherwise itself."""
    entries = [entry for entry in folder.iterdir() if not is_litter(entry.name)]
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else folder


def _extract(file: zipfile.ZipFile, archive: Path, place: Path, links: bool) -> None:
    linked: dict[Path, str] = {}
    for entry in file.infolist():
        target = _target(entry.filename, archive, place)
        if entry.filename.endswith(("/", "\\")):
            target.mkdir(parents=True, exist_ok=True)
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if not stat.S_ISLNK(entry.external_attr >> 16):
            with file.open(entry) as source, target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        elif links:
            linked[target] = os.fsdecode(file.read(entry))
    # Links come last, so that nothing is written through one.
    for link, text in linked.items():
        link.symlink_to(text)
    for link in linked:
        if not Path(os.path.realpath(link)).is_relative_to(place):
            raise UsageError(f"its link {link.relative_to(place)} points outside it", archive)


def _untar(archive: Path, place: Path, most: int, entries: int) -> int:
    """Unpacks the regular files of a tar file. Links and devices are left out."""
    size = 0
    with tarfile.open(archive) as file:
        for count, entry in enumerate(file, 1):
            _check_size(archive, size := size + entry.size, count, most, entries)
            target = _target(entry.name, archive, place)
            if entry.isdir():
                target.mkdir(parents=True, exist_ok=True)
            elif entry.isfile() and (source := file.extractfile(entry)):
                target.parent.mkdir(parents=True, exist_ok=True)
                with source, target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    return size


def _check_size(archive: Path, size: int, count: int, most: int, entries: int) -> None:
    if size > most or count > entries:
        text = f"would unpack to {size_text(size)} in {count:,} files, too much"
        raise TooLarge(text, archive)


def _target(entry: str, archive: Path, place: Path) -> Path:
    """The path to which an entry is unpacked. Raises UsageError if it is unsafe or too deep."""
    name = PurePosixPath(entry.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts:
        raise UsageError(f"its entry {entry} points outside it", archive)
    parts = [_short(part) for part in name.parts]
    if len(parts) > _DEEPEST or len(os.fsencode("/".join(parts))) > _LONGEST_PATH:
        raise UsageError(f"its entry {entry[:40]}… lies too many folders deep", archive)
    return place.joinpath(*parts)


def _short(name: str) -> str:
    """Shortens a name over Linux's limit of 255 bytes. Windows counts characters instead."""
    return name if len(os.fsencode(name)) <= 255 else f"{name[:40]}…{name[-20:]}"
