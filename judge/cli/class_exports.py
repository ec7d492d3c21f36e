"""The files that `grade` and `rejudge` write about a class, and their flags."""

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from judge.cli import options
from judge.errors import UsageError, warn
from judge.files import atomic
from judge.formats import sets, units
from judge.formats.roster import Columns, Roster
from judge.marks import filling, matching, records
from judge.model.gradebook import Gradebook
from judge.model.problem_set import ProblemSet
from judge.report import export, gradebook, grades
from judge.store import marks as stored_marks
from judge.store.history import History, StoreError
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
    add("--out-of", type=options.typed(units.maximum_mark), metavar="N", help=text)
    add("--feedback", type=Path, metavar="DEST", help="a page for each student: a folder or a zip")
    add("--sources", type=Path, metavar="DIR", help="lay the sources out for JPlag or Dolos")


class Outcome(NamedTuple):
    """What is to be shown of a class, once its files are written."""

    book: Gradebook  # with what the sheet adds, such as a row for each member of a group
    remarks: gradebook.Remarks
    as_json: dict[str, Any]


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
        if problems.late:
            warn("note: `late` holds only in `serve`, so nothing is deducted here")
        told = Columns(args.id_column, args.mark_column, args.comment_column, args.out_of)
        titles = [problems.id, problems.title]
        self._roster = args.roster and Roster(
            args.roster, told, titles, None, sets.other_work(problems)
        )
        if args.marks:
            filling.check(self._roster, problems.max_score)

    @property
    def are_wanted(self) -> bool:
        args = self._args
        return any((args.csv, args.junit, args.html, args.roster, args.feedback, args.sources))

    def with_record(self, book: Gradebook) -> records.Applied:
        """Call it before any judging too, with rows that have no reports: it may refuse."""
        return records.apply(book, self._roster)

    def match(self, book: Gradebook) -> matching.Matched | None:
        """Matches the rows. A student who was graded in another batch is not absent."""
        if not self._roster:
            return None
        senders = {row.student: row.sender for row in book.rows}
        matching.check_new_names(self._roster, senders, dict(book.others))
        matched = matching.match(self._roster, senders)
        return matched._replace(absent=matching.match(self._roster, records.everyone(book)).absent)

    def write(self, judged: Gradebook) -> Outcome:
        args, alike, applied = self._args, self._copies(judged), self.with_record(judged)
        applied.warn()
        book, matched = applied.book, self.match(applied.book)
        remarks = gradebook.remarks(book, alike, matched)
        as_json = gradebook.as_json(book, alike, matched)
        as_json["kept_marks"] = []
        if matched:
            remarks |= filling.doubts(self._roster, matched)
        if args.csv:
            export.write(args.csv, gradebook.as_csv(book))
        if args.junit:
            export.write(args.junit, grades.as_junit(book))
        if args.marks:
            filled = self._write_marks(book)
            remarks |= filled.remarks
            as_json["kept_marks"] = filled.kept
        if args.html or args.feedback or args.sources:
            self._write_pages(applied.as_sent, book, remarks)
        return Outcome(book, remarks, as_json | {"remarks": remarks})

    def _copies(self, judged: Gradebook) -> list[copies.Copies]:
        """Leaves out equal solutions that are all one group's."""
        found = copies.find(judged)
        if not self._roster:
            return found
        groups = matching.groups_of_copies(self._roster, records.everyone(judged))
        return [one for one in found if len({groups.get(name, name) for name in one.students}) > 1]

    def _write_marks(self, book: Gradebook) -> filling.Filled:
        """The sheet is written before its marks are stored.

        A stop between the two leaves marks that the judge takes for someone else's, and keeps.
        """
        home, written = book.problems.problems[0].workspace, {}
        if home:
            with _marks_of(home) as history:
                written = stored_marks.last_written(history, book.problems)
        filled = filling.fill(self._roster, book, written, self._args.overwrite)
        atomic.write(self._args.marks, filled.content)
        if home:
            with _marks_of(home) as history:
                stored_marks.record(history, book.problems, filled.written)
        return filled

    def _write_pages(self, judged: Gradebook, book: Gradebook, remarks: gradebook.Remarks) -> None:
        """A group's sources, and its feedback for the site, go under the download's names."""
        from judge.report import feedback, page

        args = self._args
        if args.html:
            text = page.render("grade.html", book=book, remarks=remarks, say=gradebook)
            export.write(args.html, text)
        if self._zip:
            matched = self.match(judged)
            pages = feedback.pages(judged if matched and matched.groups else book, for_site=True)
            atomic.write(args.feedback, export.zipped(pages))
            if matched and self._roster.site == "moodle":
                _warn_of_group_numbers(self._roster, judged, matched)
        elif args.feedback:
            export.write_folder(args.feedback, feedback.pages(book, for_site=False))
        if args.sources:
            export.write_folder(args.sources, feedback.sources(judged))


def _warn_of_group_numbers(roster: Roster, judged: Gradebook, matched: matching.Matched) -> None:
    """Moodle reads a folder's number as a group's or, if older, a student's. No name suits both."""
    students = {roster.id(line): roster.name(line) for line in roster.lines}
    groups = {*matched.groups, *matched.doubtful}
    if astray := [
        f"{row.student}'s to {students[row.sender.id]}"
        for row in judged.rows
        if row.student in groups and row.sender.id in students
    ]:
        text = f"an older Moodle gives a group's feedback to one student: {', '.join(astray)}"
        warn(f"note: {text}; check the names that Moodle lists before you confirm the upload")


@contextlib.contextmanager
def _marks_of(home: Path) -> Iterator[History]:
    """Opens the history. Trouble with it must not cost the teacher the sheet."""
    try:
        with History(home) as history:
            yield history
    except StoreError as error:
        warn(f"note: {error}; so the judge's marks cannot be told from those given by hand")
