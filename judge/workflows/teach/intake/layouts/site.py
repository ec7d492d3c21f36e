"""What the downloads of all course sites share: ids, attempts, and a way back for feedback."""

import itertools
from abc import abstractmethod
from collections import defaultdict

from judge.model import Note, NoteKind, Sender
from judge.workflows.teach.intake.download import Item
from judge.workflows.teach.intake.layouts.base import (
    Context,
    Found,
    Layout,
    Listing,
    Person,
    Upload,
)


class Site(Layout):
    """A layout in which a course site names each entry after its sender.

    A site needs only a `name` and `uploads`. The other members have defaults, and are there for
    its quirks. The name is stored with each result, so it must never change.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._downloads = itertools.count(1)

    @abstractmethod
    def uploads(self, entries: list[Item]) -> list[Upload]:
        """Returns an upload for each of one folder's entries that has this site's kind of name."""

    def recognise(self, listing: Listing) -> list[Item]:
        return [upload.item for upload in self.uploads(listing.entries)]

    def is_download(self, listing: Listing) -> bool:
        """Decides whether these entries prove that the folders above them are no one student's."""
        return bool(self.recognise(listing))

    def read(self, listing: Listing, entries: list[Item]) -> list[Found]:
        """Where the site gives no dates, the download that is read last has the last attempt."""
        order = (next(self._downloads),)
        return [one._replace(attempt=one.attempt or order) for one in self.uploads(entries)]

    def own_name(self, upload: Upload, own: list[Upload]) -> str:
        """Returns the name that the student gave to an upload. `own` is all of their uploads."""
        return upload.inner

    def versions(self, own: list[Upload]) -> list[list[Upload]]:
        """Groups a student's uploads, so that within a group a later attempt replaces the rest."""
        by_name = defaultdict(list)
        for upload in own:
            by_name[self.own_name(upload, own)].append(upload)
        return list(by_name.values())

    @staticmethod
    def feedback_file(student: str, sender: Sender) -> str | None:
        """Returns the path in a zip under which the site takes a student's feedback, if it does.

        `student` is safe to use in a file's name. A path that ends in .txt gets plain text, and
        any other gets a page.
        """
        return None

    def person(self, own: list[Upload]) -> Person:
        """Joins the uploads of one id, and keeps the last attempt."""
        first, notes = own[0], []
        if others := {upload.name for upload in own} - {first.name}:
            notes.append(Note(NoteKind.OTHER_NAMES, f"also named {', '.join(sorted(others))}"))
        kept, most_attempts = [], 1
        for versions in self.versions(own):
            attempts = sorted({upload.attempt for upload in versions})
            kept += [upload for upload in versions if upload.attempt == attempts[-1]]
            most_attempts = max(most_attempts, len(attempts))
        if most_attempts > 1:
            notes.append(Note.last_attempt(most_attempts))
        main = next((upload for upload in kept if self.download.starts(upload.item)), kept[0])
        late = any(upload.late for upload in kept)
        sender = Sender(self.name, first.id, late, main.item.name, tuple(notes))
        return Person((first.name,), [(self.own_name(u, own), u.item) for u in kept], sender)


def by_sender(uploads: list[Upload]) -> list[list[Upload]]:
    """Groups uploads by their site and id."""
    groups = defaultdict(list)
    for upload in uploads:
        groups[upload.site, upload.id].append(upload)
    return list(groups.values())
