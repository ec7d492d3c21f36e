"""A CSV file as a course site or a spreadsheet saves it, which can be written back alike."""

import csv
import io
from collections import Counter
from pathlib import Path

from judge.errors import UsageError
from judge.names import hint
from judge.text import BYTE_ORDER_MARK, without_mark

_SEPARATORS = (",", ";", "\t", "|", ", ", "; ")


class Sheet:
    """The cells of a CSV file. Its separator, line ending and byte-order mark are kept.

    The separator is found by reading the file with each one in turn, and keeping the reading in
    which most rows have the same width. A file that is not UTF-8 is refused, since replacing its
    bad bytes would damage the names in the sheet that is written back.
    """

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        """An upload gives its `content`, and then the path only names it in messages."""
        self.path, saved = path, path.read_bytes() if content is None else content
        body = without_mark(saved)
        try:
            text = body.decode()
        except UnicodeDecodeError as error:
            line = body.count(b"\n", 0, error.start) + 1
            raise UsageError("is not UTF-8 text; save it as CSV UTF-8", path, line) from None
        self._mark = BYTE_ORDER_MARK if body != saved else b""
        self._ending = "\r\n" if "\r\n" in text else "\n"
        readings = ((way[0], _rows(text, way)) for way in _SEPARATORS)
        self._separator, self.rows = max(readings, key=lambda reading: _fit(reading[1]))
        filled = [n for n, row in enumerate(self.rows) if any(cell.strip() for cell in row)]
        if not filled:
            raise UsageError("is empty, or its quotes are not closed; give a CSV file", path)
        # A title may stand above the header.
        wide = (n for n in filled if sum(bool(cell.strip()) for cell in self.rows[n]) > 1)
        top = next(wide, filled[0])
        self.header = [" ".join(cell.split()) for cell in self.rows[top]]
        self.lines = [number for number in filled if number > top]  # indexes into `rows`

    def cell(self, line: int, column: int) -> str:
        return self.rows[line][column].strip() if column < len(self.rows[line]) else ""

    def put(self, line: int, column: int, text: str) -> None:
        self.rows[line] += [""] * (column + 1 - len(self.rows[line]))
        self.rows[line][column] = text

    def find(self, *titles: str) -> int | None:
        """Returns the column of the first of these titles that the sheet has, in any case."""
        known = [title.casefold() for title in self.header]
        return next((known.index(t.casefold()) for t in titles if t.casefold() in known), None)

    def column(self, title: str) -> int:
        """Returns the column with this title, or the only one whose title contains it."""
        partial = [n for n, own in enumerate(self.header) if title.casefold() in own.casefold()]
        if (found := self.find(title)) is None and len(partial) != 1:
            raise UsageError(f"has no one column {title}; {hint(title, self.header)}", self.path)
        return partial[0] if found is None else found

    def content(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator, lineterminator=self._ending).writerows(
            self.rows
        )
        return self._mark + text.getvalue().encode()


def _rows(text: str, separator: str) -> list[list[str]]:
    # A student's online text is one cell. The limit is the whole process's, so it is never lowered.
    csv.field_size_limit(max(len(text) + 1, csv.field_size_limit()))
    try:
        lines = io.StringIO(text, newline="")
        spaced = len(separator) > 1
        return list(csv.reader(lines, delimiter=separator[0], strict=True, skipinitialspace=spaced))
    except csv.Error:
        return []


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    """Scores a reading: how many rows have the commonest width, and then that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(bool(rows) - 1, 0))
