"""Who sent a solution, and what the teacher should know of how their work was read."""

from enum import StrEnum
from typing import NamedTuple


class NoteKind(StrEnum):
    """What a note is about. The values are stored with each result, so they must not change."""

    OTHER_NAMES = "other-names"  # one site id came with several names
    LAST_ATTEMPT = "last-attempt"
    GUESSED_LAYOUT = "guessed-layout"  # a folder with several programs was taken for one student's
    GUESSED_PROBLEM = "guessed-problem"  # a file was matched with a problem by its letter
    NOT_JUDGED = "not-judged"  # a program is part of no solution
    UNREADABLE = "unreadable"  # work was sent and could not be read, so there is no mark
    OTHER = "other"


class Note(NamedTuple):
    kind: NoteKind
    text: str
    problems: tuple[str, ...] = ()  # the ids of those that it is about; if none, it is about all

    def is_about(self, problem: str) -> bool:
        return not self.problems or problem in self.problems

    @classmethod
    def last_attempt(cls, attempts: int) -> "Note":
        return cls(NoteKind.LAST_ATTEMPT, f"the last of {attempts} attempts")

    @property
    def is_for_student(self) -> bool:
        """Whether it belongs in feedback. Advice on the command line is for the teacher alone."""
        return self.kind is not NoteKind.GUESSED_LAYOUT


class Sender(NamedTuple):
    """What a download says of a student's work."""

    site: str = ""  # the course site whose layout it has, such as moodle
    id: str = ""  # the student's id on that site
    late: bool = False
    upload: str = ""  # the site's name for one of the files, by which it takes feedback back
    notes: tuple[Note, ...] = ()

    def is_unread(self, problem: str) -> bool:
        """Whether work that may be for this problem was sent, and could not be read."""
        return any(one.kind is NoteKind.UNREADABLE and one.is_about(problem) for one in self.notes)

    @property
    def note_texts(self) -> list[str]:
        return [note.text for note in self.notes]
