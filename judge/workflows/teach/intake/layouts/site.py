"""What the downloads of all course sites share: ids, attempts, and a way back for feedback."""

import html
import itertools
import re
from abc import abstractmethod
from collections import defaultdict

from judge.files import archive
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

_HEAD_OR_TAG = re.compile(r"(?is)<head\b.*?(?:</head>|\Z)|<[^<>]*+>")
_ADDRESS = re.compile(r"""(?i)\b(?:href|src)=["']([^"']++)""")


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

    def typed(self, upload: Upload, own: list[Upload]) -> str | None:
        """Returns what the student typed into the site, if the upload is the site's form for that.

        A blank form gives "", and a file that the student made gives None.
        """
        return None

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

        `student` is safe to use in a file's name. The path's extension says what kind of file the
        student will expect.
        """
        return None

    def person(self, own: list[Upload]) -> Person:
        """Joins the uploads of one id, and keeps the last attempt that has anything in it."""
        first, notes = own[0], []
        if others := {upload.name for upload in own} - {first.name}:
            notes.append(Note(NoteKind.OTHER_NAMES, f"also named {', '.join(sorted(others))}"))
        forms = {u.item: text for u in own if (text := self.typed(u, own)) is not None}
        filled = [upload for upload in own if forms.get(upload.item) != ""] or own
        if max(upload.attempt for upload in own) > max(upload.attempt for upload in filled):
            notes.append(Note(NoteKind.LAST_ATTEMPT, "a later attempt has nothing in it"))
        kept, most_attempts = [], 1
        for versions in self.versions(filled):
            attempts = sorted({upload.attempt for upload in versions})
            kept += [upload for upload in versions if upload.attempt == attempts[-1]]
            most_attempts = max(most_attempts, len(attempts))
        if most_attempts > 1:
            notes.append(Note.last_attempt(most_attempts))
        main = max(kept, key=self._fitness_for_feedback)
        late = any(upload.late for upload in kept)
        sender = Sender(self.name, first.id, late, main.item.name, tuple(notes))
        parts = [(self.own_name(upload, own), upload.item) for upload in kept]
        return Person((first.name,), parts, sender, forms)

    def _fitness_for_feedback(self, upload: Upload) -> tuple[bool, bool, bool]:
        """Feedback answers the program, or else the archive with it, rather than a report."""
        item, download = upload.item, self.download
        return download.starts(item), download.is_source(item), archive.stem(item.name) is not None


def text_of_page(page: str) -> str:
    """Returns the words of an HTML page, and the addresses of its links and pictures."""
    words = html.unescape(_HEAD_OR_TAG.sub("", page))
    return " ".join([*words.split(), *_ADDRESS.findall(page)])


def by_sender(uploads: list[Upload]) -> list[list[Upload]]:
    """Groups uploads by their site and id."""
    groups = defaultdict(list)
    for upload in uploads:
        groups[upload.site, upload.id].append(upload)
    return list(groups.values())
