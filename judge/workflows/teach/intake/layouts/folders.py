"""Plain folders and archives: each is one student's work, or holds a class.

What a folder holds usually settles which (`contents.Kind`). The hard case is a folder with several
programs and no sign of a project, which may be a student's drafts or a section's files. Then the
two recognisers compare it with its neighbours, since a download is mostly laid out in one way
throughout. Where neither finds evidence, neither claims it, and the teacher is asked.
"""

import os
from typing import NamedTuple

from judge.model import Note, NoteKind, Sender
from judge.names import is_litter
from judge.workflows.teach.intake.contents import Contents, Kind
from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.layouts.base import Found, Layout, Listing, Person
from judge.workflows.teach.intake.layouts.files import whole_folders

FEW_PROGRAMS = 5  # as many as one student may well have


class Wrapper(Layout):
    """A folder that is all that was given, or all that an archive holds, and has a class in it."""

    name = "class"

    def recognise(self, listing: Listing) -> list[Item]:
        """Claims the documents beside the folder too, so that they make no students."""
        folder = None if listing.told else _lone_folder(listing, self.download)
        if folder and self.names.is_set and self.names.exactly(folder.stem):
            return []  # it is one problem's folder
        if folder and not self.contents.is_plainly_one_student(folder, bool(listing.folder)):
            return listing.entries
        return []

    def read(self, listing: Listing, entries: list[Item]) -> list[Found]:
        return self.read_class(listing.containers[0])


class StudentFolder(Layout):
    """A folder or an archive with one student's work. GitHub Classroom's clones are such."""

    name = "student"

    def recognise(self, listing: Listing) -> list[Item]:
        """`--layout` has led to the level of the students, so with it every folder is one."""
        folders = whole_folders(listing, self.names)
        return [one for one in folders if listing.told or self._fits(one, listing)]

    def read(self, listing: Listing, entries: list[Item]) -> list[Found]:
        text = "its programs are taken for one student's; if not, see --layout"
        guessed = Sender(notes=(Note(NoteKind.GUESSED_LAYOUT, text),))
        people: list[Found] = []
        for folder in entries:
            person = Person.named_after(folder)
            is_guess = not listing.told and self.contents.kind(folder) is Kind.UNCLEAR
            if is_guess and not self.names.is_set:  # for a set, several programs are expected
                person = person._replace(sender=guessed)
            people.append(person)
        return people

    def _fits(self, folder: Item, listing: Listing) -> bool:
        """A folder of unclear kind is a student's if it is like its neighbours, who are students.

        That is so where most of them are plainly students, unless it is large and was given by its
        own name, as in `grade t class late1 late2`. A folder with programs at its top needs less:
        a README, or the same file names as a student beside it. Inside a class, any student beside
        it will do, as will any neighbour with the same file names.
        """
        contents = self.contents
        if (kind := contents.kind(folder)) is not Kind.UNCLEAR:
            return kind is Kind.STUDENT
        near = _neighbours(folder, listing, contents)
        if not near.all:
            return False
        is_small = len(contents.programs(folder)) <= FEW_PROGRAMS
        if near.are_mostly_students and (
            listing.folder or is_small or _fill_their_folder([folder, *near.all])
        ):
            return True
        if contents.has_subfolders_only(folder):
            return _subfolders_are(folder, near, contents) is Kind.STUDENT
        if contents.has_readme(folder) or contents.shares_names(folder, near.students):
            return True
        return bool(listing.folder and (near.students or contents.shares_names(folder, near.all)))


class ClassFolder(Layout):
    """A folder or an archive with the work of several students: a class, or one of its sections."""

    name = "class"

    def recognise(self, listing: Listing) -> list[Item]:
        folders = whole_folders(listing, self.names)
        return [one for one in folders if not listing.told and self._fits(one, listing)]

    def read(self, listing: Listing, entries: list[Item]) -> list[Found]:
        return [found for folder in entries for found in self.read_class(folder)]

    def _fits(self, folder: Item, listing: Listing) -> bool:
        """A folder of unclear kind is a class if it has no neighbours, or if they are classes too.

        With programs at its top, it must be a path that the teacher gave, with no README and no
        student beside it. One level down, sections of files look just like students with drafts.
        """
        contents = self.contents
        if (kind := contents.kind(folder)) is not Kind.UNCLEAR:
            return kind is Kind.CLASS
        near = _neighbours(folder, listing, contents)
        if not near.all:
            return True
        if contents.has_subfolders_only(folder):
            return _subfolders_are(folder, near, contents) is Kind.CLASS
        return not (listing.folder or near.students or contents.has_readme(folder))


def _lone_folder(listing: Listing, download: Download) -> Item | None:
    """Returns the one folder that was given with no source beside it, or is all of an archive."""
    if listing.has_claimed or len(listing.containers) != 1:
        return None
    if listing.folder:
        is_alone = listing.folder.is_archive and len(listing.entries) == 1
    else:
        is_alone = not any(map(download.is_source, listing.entries))
    return listing.containers[0] if is_alone else None


class _Neighbours(NamedTuple):
    all: list[Item]
    students: list[Item]  # those whose own contents show that they are one student's

    @property
    def are_mostly_students(self) -> bool:
        """Whether the students outnumber the other neighbours and the folder itself together."""
        return 2 * len(self.students) > len(self.all) + 1


def _neighbours(folder: Item, listing: Listing, contents: Contents) -> _Neighbours:
    """Finds the entries with programs that are likely to be laid out as this folder is.

    They lie in the same folder as it, or have the same name, as with class/*/hw. A loose file on
    the command line is no neighbour, unless the paths are a whole folder's, as with class/*.
    """
    entries = [entry for entry in listing.entries if contents.programs(entry)]
    found = [entry for entry in entries if entry is not folder]
    if not (listing.folder or _fill_their_folder(entries)):
        beside = (e for e in found if e.name == folder.name or e.path.parent == folder.path.parent)
        found = [entry for entry in beside if entry.is_container]
    return _Neighbours(found, [entry for entry in found if contents.kind(entry) is Kind.STUDENT])


def _subfolders_are(folder: Item, near: _Neighbours, contents: Contents) -> Kind:
    """Decides whether a folder's subfolders are the parts of one student's work, or a class.

    Two solutions to one problem mean a class. Subfolders that a neighbour has too, such as part1/
    and part2/, mean a student, as does one solution to each of several problems. With no such sign
    they are a class, unless a student lies beside the folder. Among many students they never are.
    """
    if near.are_mostly_students:
        return Kind.UNCLEAR
    if contents.repeats_a_problem(folder):
        return Kind.CLASS
    if contents.shares_names(folder, near.all):
        return Kind.STUDENT
    if near.students:
        return Kind.UNCLEAR
    return Kind.STUDENT if contents.names_a_problem_throughout(folder) else Kind.CLASS


def _fill_their_folder(items: list[Item]) -> bool:
    """Decides whether these are over two thirds of what one folder holds, as with class/*."""
    folders = {item.path.parent for item in items}
    if len(folders) != 1:
        return False
    return 3 * len(items) > 2 * sum(not is_litter(name) for name in os.listdir(folders.pop()))
