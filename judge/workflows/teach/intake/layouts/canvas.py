"""Canvas's downloads: `leeann_USER_FILE_main.c`, where USER and FILE are numbers."""

import re
from pathlib import PurePosixPath

from judge.files import archive
from judge.model import Sender
from judge.workflows.teach.intake.download import Item
from judge.workflows.teach.intake.layouts.base import Listing, Person, Upload
from judge.workflows.teach.intake.layouts.site import Site, by_sender, text_of_page

_NAME = re.compile(
    r"(?s)(?:(?:(?P<anon_late>LATE)_)?anon_(?P<anon>[A-Za-z0-9]+)"
    r"|(?P<name>.+?)_(?:(?P<late>LATE|late)_)?(?P<id>\d+))"
    r"_(?:(?P<file>\d+)_(?P<inner>.+)|(?:text|link)\.html)"
)
_SENT_AGAIN = re.compile(r"-\d{1,2}(?=(?:\.tar)?\.\w+$)")  # the -1 of main-1.c
_DATE = re.compile(r"20\d\d[01]\d[0-3]\d\d*")


class Canvas(Site):
    name = "canvas"

    def uploads(self, entries: list[Item]) -> list[Upload]:
        return [
            Upload(
                site=self.name,
                id=named["id"] or f"anon_{named['anon']}",
                name=named["name"] or f"anon_{named['anon']}",
                item=entry,
                inner=named["inner"] or entry.name,
                attempt=(int(named["file"]),) if named["file"] else (),
                late=bool(named["late"] or named["anon_late"]),
            )
            for entry in entries
            if (named := _NAME.fullmatch(entry.name))
        ]

    def recognise(self, listing: Listing) -> list[Item]:
        """People make such names too, as in hw_1_20231001_ann.py, so the pattern is not enough.

        `--layout canvas` and `--layout class` settle the matter. `--layout sections` does not say
        how each section is laid out.
        """
        uploads = self.uploads(listing.entries)
        if listing.told in (None, "sections", "problems"):
            is_canvas = self._are_consistent(uploads, listing.entries)
        else:
            is_canvas = listing.told == self.name
        return [upload.item for upload in uploads] if is_canvas else []

    def is_download(self, listing: Listing) -> bool:
        """One id proves nothing, since a student may call a file hw_1_2_final.py."""
        return len({upload.id for upload in self.uploads(self.recognise(listing))}) > 1

    def typed(self, upload: Upload, own: list[Upload]) -> str | None:
        """A text entry or a link has a page with no file number. Canvas takes no blank one."""
        named = _NAME.fullmatch(upload.item.name)
        if named and not named["file"]:
            return text_of_page(self.download.text(upload.item)) or upload.item.name
        return None

    def own_name(self, upload: Upload, own: list[Upload]) -> str:
        """Drops the -1 that Canvas adds, unless a problem's name or an include needs it."""
        name, plain = upload.inner, _SENT_AGAIN.sub("", upload.inner)
        if name == plain:
            return name
        problem, without = (self.names.of_path(one) for one in (name, plain))
        sources = (one.item for one in own if one != upload and self.download.is_source(one.item))
        is_included = any(f'"{name}"' in self.download.text(file) for file in sources)
        return name if is_included or (problem and problem != without) else plain

    @staticmethod
    def feedback_file(student: str, sender: Sender) -> str | None:
        """Canvas shows the file under the name of the upload that it answers."""
        start = re.match(rf"(.*?{re.escape(sender.id)}_\d+)_", sender.upload)
        stem = archive.stem(sender.upload) or PurePosixPath(sender.upload).stem
        return f"{start[1]}_feedback{sender.upload.removeprefix(stem)}" if start else None

    def _are_consistent(self, uploads: list[Upload], entries: list[Item]) -> bool:
        """Decides whether Canvas, rather than the students, made these names.

        Canvas never repeats a file number, and gives each id one name. Numbers that all look like
        dates are a person's, unless a name says LATE. If the names differ, that is enough. If all
        are the same, as in hw_1_11_a.py and hw_1_12_b.py, the pattern must fit every source or
        join the parts of one student's program, and it must give nobody two unrelated programs.
        """
        numbers = [upload.attempt[0] for upload in uploads if upload.attempt]
        senders = {(upload.id, upload.name) for upload in uploads}
        ids, names = {id for id, _ in senders}, {name for _, name in senders}
        if not uploads or len(set(numbers)) < len(numbers) or len(senders) > len(ids):
            return False
        if numbers and all(_DATE.fullmatch(f"{number}") for number in numbers):
            return any(upload.late for upload in uploads)
        if len(names) > 1:
            return True
        sources = {entry for entry in entries if self.download.is_source(entry)}
        fitting = sources & {upload.item for upload in uploads}
        if fitting != sources and not (len(ids) == 1 and len(fitting) > 1):
            return False
        return not any(self._has_unrelated_programs(self.person(own)) for own in by_sender(uploads))

    def _has_unrelated_programs(self, person: Person) -> bool:
        programs = self.download.programs(dict(person.parts))
        programs += [key for key, item in person.parts if item.is_container]
        return len(programs) > 1 and not all(map(self.names.of_path, programs))
