"""Reads inputs and answers, so that text saved on Windows is the same as text saved on Linux.

With `windows_text`, a file loses its byte-order mark and gets line feeds. Without it, the file is
taken byte for byte.
"""

from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.sandbox.blob import CHUNK, Blob
from judge.text import BYTE_ORDER_MARK, is_utf16, without_mark


def read_input(path: Path, windows_text: bool) -> Blob:
    """Returns a sealed copy of an input, so that a run never holds the case's own file."""
    file = _open(path)
    start = file.read(0, CHUNK)
    if len(start) < CHUNK and not (windows_text and _needs_cleaning(start)):
        return Blob.of(start)
    return Blob.filled(cleaned(file, path) if windows_text else file.chunks())


def read_answer(path: Path | None, windows_text: bool) -> Blob:
    """Returns an answer, which is empty if the case has none. It is copied only to be cleaned."""
    if path is None:
        return Blob.of()
    return clean(_open(path), path) if windows_text else _open(path)


def typed(text: bytes) -> Blob:
    """Returns text from an argument or a form as a case file has it: with its last line ended."""
    return clean(Blob.of(text.removesuffix(b"\n") + b"\n" if text else b""), "the text")


def clean(file: Blob, name: Path | str) -> Blob:
    """Returns the file itself, or a cleaned copy if it needs one. `name` is for an error."""
    if any(map(_needs_cleaning, file.chunks())):
        return Blob.filled(cleaned(file, name))
    return file


def _needs_cleaning(chunk: bytes) -> bool:
    return b"\r" in chunk or chunk.startswith(BYTE_ORDER_MARK) or is_utf16(chunk)


def cleaned(file: Blob, name: Path | str) -> Iterator[bytes]:
    """Yields the text with no byte-order mark, and with LF for CRLF, or for CR if it has no LF."""
    has_lf = any(b"\n" in chunk for chunk in file.chunks())
    return unix_text(file.chunks(), name, b"\r\n" if has_lf else b"\r")


def unix_text(
    chunks: Iterator[bytes], name: Path | str, ending: bytes = b"\r\n"
) -> Iterator[bytes]:
    """Cleans a stream, replacing each `ending` by a line feed. It refuses UTF-16.

    A CRLF may be split between two chunks, so a CR at the end of a chunk is held back until the
    next chunk has come.
    """
    held = None
    for chunk in chunks:
        if held is None:
            if is_utf16(chunk):
                raise UsageError("is saved as UTF-16; save it as UTF-8", name, 1)
            chunk = without_mark(chunk)
        chunk, held = (held or b"") + chunk, b""
        if b"\r" in chunk:
            if chunk.endswith(b"\r"):
                chunk, held = chunk[:-1], b"\r"
            chunk = chunk.replace(ending, b"\n")
        yield chunk
    if held:
        yield held.replace(ending, b"\n")


def _open(path: Path) -> Blob:
    try:
        return Blob.open(path)
    except (FileNotFoundError, PermissionError) as error:
        raise UsageError(f"cannot be read: {error.strerror}", path) from None
