"""A CSV file as a course site or a spreadsheet saves it, which can be written back alike."""

import codecs
import csv
import io
from collections import Counter
from pathlib import Path

from judge.errors import UsageError
from judge.names import hint


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path, saved = path, path.read_bytes()
        try:
            text = saved.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = saved.count(b"\n", 0, error.start) + 1
            raise UsageError("is not UTF-8 text; save it as CSV UTF-8", path, line) from None
        self._mark = codecs.BOM_UTF8 if saved.startswith(codecs.BOM_UTF8) else b""
        self._ending = "\r\n" if "\r\n" in text else "\n"
        readings = ((way[0], _rows(text, way)) for way in (",", ";", "\t", "|", ", ", "; "))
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
        """The first column with one of these titles, in either letter case."""
        known = [title.casefold() for title in self.header]
        return next((known.index(t.casefold()) for t in titles if t.casefold() in known), None)

    def column(self, title: str) -> int:
        """By its title, or a part that only its title has."""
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
    csv.field_size_limit(len(text) + 1)  # a student's online text is one cell
    try:
        lines = io.StringIO(text, newline="")
        spaced = len(separator) > 1
        return list(csv.reader(lines, delimiter=separator[0], strict=True, skipinitialspace=spaced))
    except csv.Error:
        return []


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    """The right separator gives most rows one width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(bool(rows) - 1, 0))
