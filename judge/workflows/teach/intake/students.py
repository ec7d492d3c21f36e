"""Gathers each student's solution to each problem, and lists the files that are part of none."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.errors import UsageError, warn
from judge.files import archive
from judge.judging.prepared import PreparedProblem
from judge.languages.sources import MAX_SOURCE
from judge.model import Note, NoteKind, Program, Sender, Solution
from judge.model.problem_set import ProblemSet
from judge.names import natural
from judge.workflows.teach.intake import naming, unread
from judge.workflows.teach.intake.download import Download, Item, last_attempt
from judge.workflows.teach.intake.layouts.base import Person, place_beside
from judge.workflows.teach.intake.problem_names import ProblemNames
from judge.workflows.teach.intake.sorter import Sorter
from judge.workflows.teach.intake.unread import Unread

_MAX_FILES = 10_000
_Files = dict[str, Item]  # by their path within a student's work


class Sent(NamedTuple):
    """A student's work on one problem."""

    submission: str  # the file, as the teacher would find it
    solution: Solution
    files: tuple[str, ...] = ()  # the files of the download that it is made of


class Student(NamedTuple):
    name: str
    sender: Sender
    sent: dict[str, Sent]  # for every problem


class Class(NamedTuple):
    students: list[Student]
    unused: list[str]  # the files that are part of no solution


class Intake:
    """Reads a download.

    Every file ends up in a solution of one student, or in `Class.unused`, except for the forms that
    a course site wrote. What a student typed into one is told in their notes.
    """

    def __init__(self, problems: ProblemSet, prepared: list[PreparedProblem], scratch: Path):
        self._prepared, self._scratch = {one.problem.id: one for one in prepared}, scratch
        drivers = [one.drivers for one in prepared if one.drivers]
        self._download = Download(prepared[0].languages, list(self._prepared), scratch, drivers)
        self._names = ProblemNames(problems)
        self._deadline = problems.end

    def read(self, paths: list[Path], layout: str | None = None) -> Class:
        download = self._download
        given = download.given(paths)
        everyone = Sorter(download, self._names, self._deadline, given, layout).people()
        people = [person for person in everyone if not person.has_blank_forms_only]
        if blank := [person.place[-1] for person in everyone if person.has_blank_forms_only]:
            warn(f"note: the course site has no file and no text from {', '.join(blank)}")
        if not people:
            raise UsageError(download.faults.get(given[0], "holds no submissions"), paths[0])
        names = naming.names(people, download, self._names)
        students = sorted(map(self._student, names, people), key=lambda one: natural(one.name))
        used = {file for one in students for sent in one.sent.values() for file in sent.files}
        forms = [item for person in everyone for item in person.forms]
        used |= {file.shown for item in forms for _, file in download.files(item)}
        unused = [f.shown for top in given for _, f in download.files(top) if f.shown not in used]
        return Class(students, sorted(unused + download.skipped, key=natural))

    def _student(self, name: str, person: Person) -> Student:
        notes = list(person.sender.notes)
        files, attempts = last_attempt(self._files(person))
        if attempts > 1:
            notes.append(Note.last_attempt(attempts))
        sources = [key for key, file in files.items() if self._download.is_source(file)]
        if len(files) > _MAX_FILES:
            too_many = _nothing(person, f"cannot be read: holds over {_MAX_FILES:,} files")
            sent = dict.fromkeys(self._prepared, too_many)
        elif not sources:
            sent = {}
        elif self._names.is_set:
            sent = dict(self._by_problem(person, files, sources, notes))
        else:
            sent = {id: self._gather(id, person, files) for id in self._prepared}
        notes += self._notes_on_choice(files, sent)
        causes = self._why_unread(person, files, sent)
        notes += unread.notes(causes)
        if any(person.forms.get(item) for _, item in person.parts) and not any(causes.values()):
            notes.append(Note(NoteKind.NOT_JUDGED, "not judged: the text that came with the files"))

        def missing(id: str) -> Sent:
            absent = f"no file is named after {id}" if files else "empty: no file was sent"
            return _nothing(person, causes[id] or absent)

        sent = {id: sent.get(id) or missing(id) for id in self._prepared}
        return Student(name, person.sender._replace(notes=tuple(notes)), sent)

    def _why_unread(self, person: Person, files: _Files, sent: dict[str, Sent]) -> dict[str, str]:
        """Says for each problem what was sent and could not be read; "" if nothing was."""
        has_source = any(map(self._download.is_source, files.values()))
        is_solved = {id: id in sent for id in self._prepared}
        left = list(self._unread(person, files))
        standing_for = unread.by_problem(left, is_solved, has_source, self._names)
        faults = {id: unread.why_unreadable(work.solution) for id, work in sent.items()}
        return {id: faults.get(id) or unread.cause(standing_for[id]) for id in self._prepared}

    def _files(self, person: Person) -> _Files:
        files: _Files = {}
        for name, item in person.parts:
            for key, file in () if item in person.forms else self._download.files(item, name):
                files[f"{item.name}/{key}" if key in files else key] = file
        if self._names.is_set and not any(map(self._names.of_path, files)):
            # The teacher may have named the problem, by giving add/*.py.
            folder = place_beside(person.parts[0][1], "")[-2]
            if self._names.exactly(archive.stem(folder) or folder):
                return {f"{folder}/{key}": file for key, file in files.items()}
        return files

    def _unread(self, person: Person, files: _Files) -> Iterator[Unread]:
        """Yields all that the student sent, but for the sources."""
        yield from unread.among(files, self._download)
        for name, item in person.parts:
            if person.forms.get(item):
                folder = name if item.is_container else name.rpartition("/")[0]
                yield unread.typed(folder, person.forms[item])
            for key in self._download.skipped_in(item, name):
                yield Unread(key, unread.Kind.DOCUMENT, f"{key} is a link or a tool's folder")

    def _notes_on_choice(self, files: _Files, sent: dict[str, Sent]) -> Iterator[Note]:
        """Names the programs that are not judged, and a problem's namesake that is passed over."""
        used = {file for one in sent.values() for file in one.files}
        if left := [key for key in self._download.programs(files) if files[key].shown not in used]:
            why = ", as named after no problem" if self._names.is_set else ""
            is_placed = any(map(self._names.of_path, left))
            yield Note(NoteKind.NOT_JUDGED, f"not judged{'' if is_placed else why}: {_some(left)}")
        for id, work in sent.items():
            main = PurePosixPath(work.solution.main)
            if not main.name or self._names.of_path(main.name) or main.stem.lower() == "main":
                continue
            for key, file in files.items():
                if self._names.exactly(PurePosixPath(key).stem) != id:
                    continue
                if file.shown in work.files and self._download.starts(file):
                    yield Note(NoteKind.OTHER, f"{main.name} is started, since it uses {key}")
                elif file.shown not in work.files and not self._download.is_source(file):
                    yield Note(NoteKind.NOT_JUDGED, f"{main.name} is judged, and {key} is not read")

    def _by_problem(
        self, person: Person, files: _Files, sources: list[str], notes: list[Note]
    ) -> Iterator[tuple[str, Sent]]:
        """Yields a solution for each problem of a set that has a file, and adds to `notes`.

        A source belongs to the problem that it or its folder is named after. A program with no
        such name may take, by its letter, a problem that has no file yet. Each solution is then
        gathered from its problem's folder, or else from all the files, so that shared helpers are
        found. The other problems' files and any other programs are kept apart from it.
        """
        starters = [key for key in sources if self._download.starts(files[key])]
        placed = {key: found for key in sources if (found := self._names.of_path(key))}
        placed = {
            k: found for k, found in placed.items() if not self._download.is_aside(k, files[k])
        }
        for key in starters:
            id = None if key in placed else self._names.by_label(key)
            if id and id not in {other for other, _ in placed.values()}:
                placed[key] = id, ""
                text = f"{key} is taken for {id}, by its letter"
                notes.append(Note(NoteKind.GUESSED_PROBLEM, text))
        for id in self._prepared:
            own = {key: folder for key, (other, folder) in placed.items() if other == id}
            if not own:
                continue
            mains = [key for key in own if key in starters] or list(own)
            top = f"{own[mains[0]]}/" if len({own[key] for key in mains}) == 1 else ""
            top = top.lstrip("/")
            inside = {k.removeprefix(top): f for k, f in files.items() if k.startswith(top)}
            # If none of its own files starts a program, no other source may stand in for one.
            others = {*placed, *(starters if mains[0] in starters else sources)} - set(own)
            apart = tuple(key.removeprefix(top) for key in others if key.startswith(top))
            yield id, self._gather(id, person, inside, apart)

    def _gather(self, id: str, person: Person, files: _Files, apart: tuple[str, ...] = ()) -> Sent:
        try:
            program = Program(self._together(files), sent=True, apart=apart)
            solution = self._prepared[id].gather(program)
        except (UsageError, OSError) as error:
            cause = error.text if isinstance(error, UsageError) else error.strerror
            return _nothing(person, f"cannot be read: {cause}")
        keys = [key.removeprefix(solution.folder) for key in solution.files]
        used = [files[key] for key in keys if key in files] if solution.folder else files.values()
        main = files.get(solution.main.removeprefix(solution.folder), next(iter(used), None))
        is_one = self._names.is_set or sum(map(self._download.is_source, files.values())) == 1
        submission = _local(person, main) if main and is_one else person.parts[0][1].name
        return Sent(submission, solution, tuple(file.shown for file in used))

    def _together(self, files: _Files) -> Path:
        """Makes a file or a folder that holds just these files, under the student's names."""
        key, file = next(iter(files.items()))
        if len(files) == 1 and file.name == PurePosixPath(key).name:
            return file.path
        folder = Path(tempfile.mkdtemp(dir=self._scratch), "sent")
        for key, file in files.items():
            (folder / key).parent.mkdir(parents=True, exist_ok=True)
            is_small = file.path.is_file() and file.path.stat().st_size <= MAX_SOURCE
            if is_small or self._download.is_source(file):
                shutil.copyfile(file.path, folder / key)
        return folder / key if len(files) == 1 else folder


def _nothing(person: Person, why: str) -> Sent:
    """Makes the work of a student who has nothing that can be judged, with the reason."""
    name = person.parts[0][1].name
    return Sent(name, Solution(name, fault=why))


def _local(person: Person, file: Item) -> str:
    """Returns a file's path from the class's folder."""
    top = next(item for _, item in person.parts if f"{file.shown}/".startswith(f"{item.shown}/"))
    return top.name + file.shown.removeprefix(top.shown)


def _some(names: _Files | list[str]) -> str:
    return ", ".join(sorted(names)[:5]) + ", …" * (len(names) > 5)
