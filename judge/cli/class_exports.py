"""The files that `grade` and `rejudge` write about a class, and their flags."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.cli import options
from judge.errors import UsageError
from judge.files import atomic, figures
from judge.formats.roster import Columns, Roster
from judge.marks import filling, matching
from judge.marks.members import with_roster
from judge.model import Sender
from judge.model.gradebook import Gradebook
from judge.model.problem_set import ProblemSet
from judge.report import export, gradebook, grades
from judge.workflows.teach import copies


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--csv", type=Path, metavar="F", help="also write a table for a spreadsheet")
    add("--junit", type=Path, metavar="F", help="also write JUnit XML")
    add("--html", type=Path, metavar="F", help="also write a page")
    add("--roster", type=Path, metavar="F", help="the course site's sheet of students, as CSV")
    add("--marks", type=Path, metavar="F", help="write that sheet again, with the marks")
    add("--overwrite", action="store_true", help="replace the sheet's own marks too, but not EX")
    add("--id-column", metavar="TITLE", help="the roster's column that names the students")
    add("--mark-column", metavar="TITLE", help="its column for the marks")
    add("--comment-column", metavar="TITLE", help="its column for a comment")
    text = "the maximum to scale the marks to, such as 20 or 7.5"
    add("--out-of", type=options.typed(_maximum_mark), metavar="N", help=text)
    add("--feedback", type=Path, metavar="DEST", help="a page for each student: a folder or a zip")
    add("--sources", type=Path, metavar="DIR", help="lay the sources out for JPlag or Dolos")


def _maximum_mark(text: str) -> float:
    value = figures.number(text)
    if not 0.01 <= value <= 1e12:  # marks are written with two decimals
        raise ValueError(f"{figures.quoted(text)} is out of range; give a maximum such as 7.5")
    return value


class Exports:
    def __init__(self, args: Namespace, problems: ProblemSet, sent: Sequence[Path] = ()) -> None:
        """Raises UsageError now for whatever could not be written after the work.

        `sent` is the paths that hold the students' work, which must not be overwritten.
        """
        self._args = args
        self._zip = bool(args.feedback and args.feedback.suffix.lower() == ".zip")
        export.check(args.csv, (".csv",))
        export.check(args.junit, (".xml",))
        export.check(args.html, (".html", ".htm"))
        export.check(args.marks, (".csv",))
        export.check(args.feedback, (".zip",)) if self._zip else export.check_folder(args.feedback)
        export.check_folder(args.sources)
        written = [args.csv, args.junit, args.html, args.marks, args.feedback, args.sources]
        seen = {path.resolve() for path in (args.roster, *sent) if path}
        for path in (path for path in written if path and not atomic.is_stream(path)):
            if path.resolve() in seen:
                raise UsageError("is read or written already; choose another name", path)
            seen.add(path.resolve())
        if args.marks and not args.roster:
            raise UsageError("--marks fills in the site's own sheet; give that with --roster F")
        if args.overwrite and not args.marks:
            raise UsageError("--overwrite is for the marks in a sheet; give --roster F --marks F")
        told = Columns(args.id_column, args.mark_column, args.comment_column, args.out_of)
        self._roster = args.roster and Roster(args.roster, told, [problems.id, problems.title])
        if args.marks:
            filling.check(self._roster, problems.max_score)

    @property
    def are_wanted(self) -> bool:
        args = self._args
        return any((args.csv, args.junit, args.html, args.roster, args.feedback, args.sources))

    def match(self, senders: dict[str, Sender]) -> matching.Matched | None:
        return matching.match(self._roster, senders) if self._roster else None

    def write(self, book: Gradebook) -> tuple[gradebook.Remarks, dict[str, Any]]:
        """Writes the files, and returns the remarks on the class for the screen and as JSON."""
        args, alike = self._args, copies.find(book)
        if self._roster:
            book = with_roster(self._roster, book)
        matched = self.match({row.student: row.sender for row in book.rows})
        remarks = gradebook.remarks(book, alike, matched)
        if args.csv:
            export.write(args.csv, gradebook.as_csv(book))
        if args.junit:
            export.write(args.junit, grades.as_junit(book.problems.problems, book.reports))
        if args.marks and matched:
            filled = filling.fill(self._roster, book, overwrite=args.overwrite)
            atomic.write(args.marks, filled.content)
            remarks |= filled.remarks
        if args.html or args.feedback or args.sources:
            self._write_pages(book, remarks)
        return remarks, gradebook.as_json(book, alike, matched)

    def _write_pages(self, book: Gradebook, remarks: gradebook.Remarks) -> None:
        from judge.report import feedback, page

        args = self._args
        if args.html:
            text = page.render(
                "grade.html", book=book, remarks=remarks, say=gradebook, words=grades
            )
            export.write(args.html, text)
        if self._zip:
            atomic.write(args.feedback, export.zipped(feedback.pages(book, for_site=True)))
        elif args.feedback:
            export.write_folder(args.feedback, feedback.pages(book, for_site=False))
        if args.sources:
            export.write_folder(args.sources, feedback.sources(book))
