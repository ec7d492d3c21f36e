"""Puts a student's feedback into the kind of file that a course site will present it as.

Canvas gives the feedback the name of the file that the student sent. So the answer to `work.zip`
must be a zip, and that to a notebook a notebook, or the student's computer cannot open it.
"""

import io
import json
import tarfile
from collections.abc import Iterable
from pathlib import PurePosixPath

from judge.files import archive
from judge.languages.sources import is_notebook
from judge.languages.table import Languages
from judge.report import screen
from judge.report.export import zipped

_PAGE = "feedback.html"
_TEXT = ("", ".txt", ".md", ".h", ".hpp")  # besides the sources


def fitted(
    name: str,
    page: bytes,
    attachments: dict[str, bytes],
    lines: Iterable[screen.Line],
    languages: Languages,
) -> tuple[str, bytes] | None:
    """Returns a file of the kind that `name` says, or None for a kind such as a picture or a PDF.

    Plain text is named .txt, so that the site does not take it for a program. An archive holds
    the `attachments` beside the page.
    """
    path = PurePosixPath(name)
    suffix, files = path.suffix.lower(), {_PAGE: page} | attachments
    if suffix in (".html", ".htm"):
        return name, page
    if suffix in (".zip", ".jar"):
        return name, zipped(files)
    if archive.stem(name) is not None:
        return name, _tar(files, {".tar": "", ".tgz": "gz"}.get(suffix, suffix[1:]))
    if is_notebook(name):
        return name, _notebook(screen.plain(lines))
    if suffix in _TEXT or languages.for_file(name):
        return f"{path.with_suffix('.txt')}", screen.plain(lines).encode(errors="replace")
    return None


def is_plain_text(name: str) -> bool:
    """Whether a file that `fitted` has made holds the lines, and not the page."""
    return name.endswith(".txt") or is_notebook(name)


def _tar(files: dict[str, bytes], compression: str) -> bytes:
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as file:  # type: ignore[call-overload]
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            file.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def _notebook(text: str) -> bytes:
    """One Markdown cell, indented as a block of code so that nothing in it is taken for markup."""
    source = [f"    {line}\n" for line in text.splitlines()]
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()
