"""A course site's list of students: Moodle's grading worksheet, Canvas's gradebook, or another."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.formats.assignment_titles import names_other_work
from judge.formats.sheet import Sheet
from judge.names import mark_text
from judge.text import fold

_PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")  # Moodle's `Participant 11`, in any language
_NUMBER = re.compile(r"(\d+)(?:([.,])(\d+))?")
# The title of an assignment's column: Canvas's `Week 3 (7)`, or Blackboard's
# `Week 3 [Total Pts: 20 Score] |7`.
_ASSIGNMENT = re.compile(
    r"(?P<canvas>.*) \((?P<id>\d+)\)"
    r"|(?P<blackboard>.*?) ?\[[^\d\]]*(?P<maximum>[\d.,]+)[^\]]*\] ?\|\d+"
)
_COMMENTS = re.compile(r"(?i)feedback|comment|komment|coment|opmerking|koment|коммент|отзыв")
_IDENTITY = re.compile(r"(?i)nam|nom|student|user|login|mail|\bid\b|ident|number")
_OURS = re.compile(r"\s*\[judge: [^\]]*\]")  # the part of a comment that the judge wrote
_MARK = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)")
# What Blackboard puts into the cell of work that awaits a mark, before any earlier attempt's mark.
_UNMARKED = re.compile(r"(?i)(?:Needs (?:Grading|Marking)|In Progress) ?(?:\((.*)\))?")
_GROUP_TITLES = ("Group", "Team", "group_name", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep")
# Moodle's "Draft (not submitted)" has this shape in its translations, and no other status does.
_TRANSLATED_DRAFT = re.compile(r"(?:(?! - )[^(（])+[(（][^)）]+[)）](?= -|$)")
_YES = re.compile(
    r"(?i)yes|ja|oui|s[iíì]|sim|da|tak|ano|bai|kyllä|igen|evet|có|да|так|ναι|はい|是|예|نعم"
)
_NO = re.compile(
    r"(?i)no|nein|non|nee|não|nej|nei|ne|nie|nu|ez|ei|nem|hayır|không|нет|ні|όχι|いいえ|否|아니[오요]|لا"
)


class Columns(NamedTuple):
    """The columns and the maximum that the teacher has given, for a sheet that is unclear."""

    id: str | None = None
    mark: str | None = None
    comment: str | None = None
    out_of: float | None = None


class Roster:
    """A sheet with a line for each student, into which marks can be put.

    A sheet is Moodle's if a column holds `Participant N`, and Canvas's if it has an `ID` column
    beside Canvas's other titles. Then `site` says which, and the ids are those of that site's
    downloads. Moodle translates its titles, so in another language its columns are found by what
    they hold. Of any other sheet, the students are known by the cells in `identities`.
    """

    def __init__(
        self,
        path: Path,
        told: Columns,
        titles: Sequence[str],
        content: bytes | None = None,
        other_titles: Sequence[str] = (),
    ) -> None:
        """`titles` are the names that the assignment's column may have in a gradebook, and
        `other_titles` those of other work. An upload gives its `content`.
        """
        self.path, self._told = path, told
        self._titles, self._other_titles = titles, other_titles
        self._sheet = sheet = Sheet(path, content)
        self.lines = sheet.lines
        self._maximum_line: int | None = None  # Canvas's line of maximums
        self._maximum_column = self._moodles_maximum()
        self._id_column = sheet.column(told.id) if told.id else None
        identifier, number = sheet.find("Identifier"), sheet.find("ID")
        if identifier is None and self._maximum_column is not None and self._are_participants(0):
            identifier = 0
        self.site = ""
        if identifier is not None and self._are_participants(identifier):
            self.site = "moodle"
            self._id_column = identifier if self._id_column is None else self._id_column
        elif number is not None and sheet.find("Section", "SIS Login ID", "Student") is not None:
            self.site = "canvas"
            self._id_column = number if self._id_column is None else self._id_column
            above = (n for n in sheet.lines[:3] if not sheet.cell(n, number))
            self._maximum_line = next(
                (n for n in above if any(_NUMBER.match(cell.strip()) for cell in sheet.rows[n])),
                None,
            )
        if self.site and self._id_column is not None:
            self.lines = [line for line in sheet.lines if sheet.cell(line, self._id_column)]
        if told.id and self._id_column not in (identifier, number):
            self.site = ""
        if self.site == "moodle":
            self.lines = [line for line in self.lines if self.id(line).isdigit()]
        if not self.lines:
            raise UsageError("lists no students", path)
        counts = Counter(map(self.id, self.lines))
        for line in reversed(self.lines):
            if self.id(line) and counts[self.id(line)] > 1:
                raise UsageError(f"{self.id(line)} is listed twice; keep one line", path, line + 1)

    def id(self, line: int) -> str:
        cell = "" if self._id_column is None else self._sheet.cell(line, self._id_column)
        found = _PARTICIPANT.fullmatch(cell) if self.site == "moodle" else None
        return found[2] if found else cell.removesuffix(".0")

    def name(self, line: int) -> str:
        if self._name_column is not None:
            return self._sheet.cell(line, self._name_column)
        return self._whole_name(line) or next(iter(self.identities(line)), f"line {line + 1}")

    @property
    def id_title(self) -> str:
        return "" if self._id_column is None else self._sheet.header[self._id_column]

    @property
    def trusts_ids(self) -> bool:
        """Whether an id alone is a match: the teacher says so, or no name could gainsay it."""
        if self._group_column is not None and self.site == "moodle":
            return False
        has_names = self._name_column is not None or self._whole_name(self.lines[0])
        return bool(self._told.id) or not has_names

    def is_anonymous(self, line: int, name: str) -> bool:
        """Whether this is the line's name in a download under Moodle's blind marking."""
        identifier = self._sheet.cell(line, self._id_column or 0)
        found = _PARTICIPANT.fullmatch(identifier)
        return bool(found and fold(found[1]) in fold(name))

    def group(self, line: int) -> str:
        return "" if self._group_column is None else self._sheet.cell(line, self._group_column)

    def groupings(self) -> Iterator[dict[str, list[int]]]:
        """For each column that may name the students' groups, yields the lines of each group.

        Under a title that is not known here, Moodle's lies one or two columns before the marks.
        """
        columns = [] if self._group_column is None else [self._group_column]
        if not columns and self._is_translated:
            columns = [n for n in self._before_marks()[-2:] if n > 1]
        for column in columns:
            members = defaultdict(list)
            for line in self.lines:
                members[self._sheet.cell(line, column)].append(line)
            yield {group: lines for group, lines in members.items() if group}

    def identities(self, line: int) -> list[str]:
        """Returns the cells that may name a student's file or folder."""
        if self._told.id:
            return [self.id(line)]
        cells = [self._sheet.cell(line, column) for column in self._identity_columns]
        logins = [cell.partition("@")[0] for cell in cells if "@" in cell]
        return list(filter(None, (*cells, *logins, self._whole_name(line))))

    def is_late(self, line: int) -> bool:
        status = self._sheet.find("Status")
        return status is not None and bool(re.search(r"\blate\b", self._sheet.cell(line, status)))

    def draft_status(self, line: int) -> str:
        """Returns Moodle's words for it if the student's work is a draft, or else ""."""
        status = self._sheet.find("Status")
        columns = self._before_marks()[-3:] if status is None else [status]
        for column in columns if self.site == "moodle" else []:
            cell = self._sheet.cell(line, column)
            found = _TRANSLATED_DRAFT.match(cell) if self._is_translated else None
            if found or re.search(r"(?i)\bdraft\b", cell):
                return found[0] if found else cell
        return ""

    def is_locked(self, line: int) -> bool:
        """Whether Moodle says that the grade cannot be changed."""
        column = self._lock_column
        return column is not None and bool(_NO.fullmatch(self._sheet.cell(line, column)))

    def caveats(self) -> list[str]:
        """Says what was guessed about the sheet's columns, and what could not be told."""
        found, title = [], self._sheet.header[self._mark_column]
        if not self._told.mark and _ASSIGNMENT.fullmatch(title) and not self._is_ours(title):
            found.append(f"the marks went to its only assignment, {title}, despite its name")
        if self._is_translated and self._lock_column is None:
            found.append("it does not say in words that the judge knows which rows are locked")
        return found

    def cell_key(self, line: int, student: str) -> str:
        """Names a student's cell in every download of this sheet. It is stored, so it must last."""
        if self.site == "moodle":
            return f"moodle {self.id(line)}"
        title = self._sheet.header[self._mark_column]
        found = _ASSIGNMENT.fullmatch(title)
        if self.site == "canvas" and found and found["id"]:  # which outlasts a change of title
            return f"canvas {found['id']} {self.id(line)}"
        return f"{title}: {student}"

    def mark_text(self, line: int) -> str:
        """Returns what a student's cell holds. Blackboard's "Needs Grading" counts as nothing."""
        cell = self._sheet.cell(line, self._mark_column)
        found = _UNMARKED.fullmatch(cell)
        return (found[1] or "") if found else cell

    def mark(self, line: int) -> float | None:
        """Returns the number in a student's cell, or None if that is empty or holds text."""
        cell = self.mark_text(line)
        return float(cell.replace(",", ".")) if _MARK.fullmatch(cell) else None

    def maximum(self, line: int) -> float | None:
        """Returns the mark for full points, if known. Raises UsageError if the sheet is unclear."""
        cell = self._maximum_text(line)
        if self._told.out_of or not (cell or self.site):
            return self._told.out_of
        found = _NUMBER.fullmatch(cell)
        # 1,000 is one or a thousand, by the site's language.
        if not found or (len(found[3] or "") == 3 and len(found[1]) == 1) or not cell.strip("0.,"):
            text = (
                f"the maximum is {cell!r}, which is no plain number" if cell else "has no maximum"
            )
            raise UsageError(f"{text}; give it with --out-of N", self.path, line + 1)
        return float(cell.replace(",", "."))

    def put(self, line: int, mark: float, comment: str) -> None:
        """Writes a mark and a comment. Any comment that the teacher wrote is kept."""
        text = mark_text(mark)
        has_comma = re.fullmatch(r"\d+,\d+", self._maximum_text(line))
        self._sheet.put(line, self._mark_column, text.replace(".", ",") if has_comma else text)
        if (column := self._comment_column()) is not None:
            theirs = _OURS.sub("", self._sheet.cell(line, column))
            ours = html.escape(comment) if self.site == "moodle" else comment
            self._sheet.put(line, column, f"{theirs} [judge: {ours.replace(']', ')')}]".strip())

    def content(self) -> bytes:
        return self._sheet.content()

    @cached_property
    def _is_translated(self) -> bool:
        return self.site == "moodle" and self._sheet.find("Identifier") is None

    @cached_property
    def _name_column(self) -> int | None:
        if self.site != "moodle":
            return self._sheet.find("Student", "Full name", "Name")
        if (column := self._sheet.find("Full name")) is not None:
            return column
        # Blind marking leaves the names out, so that the status comes second.
        is_blind = self._sheet.find("Status") == 1 or self._group_column in (1, 2)
        return None if is_blind or (self._maximum_column or 4) <= 3 else 1

    @cached_property
    def _identity_columns(self) -> list[int]:
        header = self._sheet.header
        columns = [n for n, title in enumerate(header) if _IDENTITY.search(title)]
        columns = [n for n in columns if not _ASSIGNMENT.fullmatch(header[n])]
        return list(dict.fromkeys((*columns, 0, int(bool(self.site)))))

    @cached_property
    def _group_column(self) -> int | None:
        return self._sheet.find(*_GROUP_TITLES)

    @cached_property
    def _lock_column(self) -> int | None:
        """In a translated sheet, the column of Yes and No comes one or two after the maximum."""
        column = self._sheet.find("Grade can be changed")
        if column is not None or not self._is_translated or self._maximum_column is None:
            return column
        for column in (self._maximum_column + 1, self._maximum_column + 2):
            cells = {self._sheet.cell(line, column) for line in self.lines}
            if all(_YES.fullmatch(cell) or _NO.fullmatch(cell) for cell in cells):
                return column
        return None

    def _before_marks(self) -> list[int]:
        """Moodle's columns that end with the status, and then the group and the marker, if any."""
        known = (self._name_column, self._group_column)
        return [n for n in range(1, (self._maximum_column or 0) - 1) if n not in known]

    def _whole_name(self, line: int) -> str:
        first = self._sheet.find("First name", "FirstName")
        last = self._sheet.find("Last name", "LastName", "Surname")
        if first is None or last is None:
            return ""
        return f"{self._sheet.cell(line, first)} {self._sheet.cell(line, last)}"

    def _are_participants(self, column: int) -> bool:
        cells = filter(None, (self._sheet.cell(line, column) for line in self._sheet.lines))
        found = [_PARTICIPANT.fullmatch(cell) for cell in cells]
        words = Counter(one[1].casefold() for one in found if one)
        return 2 * max(words.values(), default=0) > len(found)  # a line may be a total

    def _moodles_maximum(self) -> int | None:
        """Finds Moodle's column of maximums.

        In another language than English, it is the last column that holds one number all the way
        down, and that follows a column of marks or of empty cells.
        """
        sheet = self._sheet
        if (known := sheet.find("Maximum Grade")) is not None:
            return known
        for column in reversed(range(2, len(sheet.header))):
            cells = {sheet.cell(line, column) for line in sheet.lines}
            before = (sheet.cell(line, column - 1) for line in sheet.lines)
            is_constant = len(cells) == 1 and re.fullmatch(r"\d+[.,]\d+", cells.pop())
            if is_constant and all(not cell or _NUMBER.fullmatch(cell) for cell in before):
                return column
        return None

    def _maximum_text(self, line: int) -> str:
        column = self._mark_column
        self._comment_column()  # so that a wrong --comment-column is refused before any judging
        is_named = self._sheet.find("Maximum Grade") is not None
        if (self.site == "moodle" or is_named) and self._maximum_column is not None:
            return self._sheet.cell(line, self._maximum_column)
        if self._maximum_line is not None:
            return self._sheet.cell(self._maximum_line, column)
        found = _ASSIGNMENT.fullmatch(self._sheet.header[column])
        return (found and found["maximum"]) or ""

    @cached_property
    def _mark_column(self) -> int:
        """Finds the column for the marks. Raises UsageError unless exactly one fits."""
        sheet = self._sheet
        if self._told.mark:
            return sheet.column(self._told.mark)
        named = sheet.find("Grade", "Mark", "Score")
        if self.site == "moodle" and named is None and self._maximum_column is not None:
            return self._maximum_column - 1
        found = [n for n, title in enumerate(sheet.header) if _ASSIGNMENT.fullmatch(title)]
        ours = [n for n in found if self._is_ours(sheet.header[n])]
        if len(likely := ours or found) == 1:
            title = sheet.header[likely[0]]
            if ours or not names_other_work(
                _assignment_name(title), self._titles, self._other_titles
            ):
                return likely[0]
            text = f"its only assignment is {title!r}, which seems not to be {self._titles[0]}"
            advice = "give that work's sheet, or name this column with --mark-column"
            raise UsageError(f"{text}; {advice}", self.path)
        if named is not None and not found:
            return named
        choices = ", ".join(repr(sheet.header[n]) for n in likely or range(len(sheet.header)))
        text = f"it is unclear where the marks go; name one of {choices} with --mark-column"
        raise UsageError(text, self.path)

    def _is_ours(self, title: str) -> bool:
        return fold(_assignment_name(title)) in filter(None, map(fold, self._titles))

    def _comment_column(self) -> int | None:
        if self._told.comment:
            return self._sheet.column(self._told.comment)
        found = [n for n, title in enumerate(self._sheet.header) if _COMMENTS.search(title)]
        return found[-1] if found and self.site == "moodle" else None


def _assignment_name(title: str) -> str:
    found = _ASSIGNMENT.fullmatch(title)
    return (found and (found["canvas"] or found["blackboard"])) or ""
