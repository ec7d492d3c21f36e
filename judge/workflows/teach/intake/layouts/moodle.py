"""Moodle's downloads: `Ann Lee_11_assignsubmission_file`, as a folder or before a file's name."""

import re

from judge.model import Sender
from judge.workflows.teach.intake.download import Item
from judge.workflows.teach.intake.layouts.base import Upload
from judge.workflows.teach.intake.layouts.site import Site, text_of_page

# A group's work has the group's name and number, which only the sheet can tell from a student's.
# Those who are in no group share a default group, whose number, 0, is left out.
_NAME = re.compile(r"(?s)(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]*_?(?P<inner>.*)")


class Moodle(Site):
    name = "moodle"

    def uploads(self, entries: list[Item]) -> list[Upload]:
        found = []
        for entry in entries:
            if named := _NAME.fullmatch(entry.name):
                inner = "" if entry.path.is_dir() else named["inner"]
                found.append(Upload(self.name, named["id"] or "0", named["name"], entry, inner))
        return found

    def typed(self, upload: Upload, own: list[Upload]) -> str | None:
        """Online text is a page, whose name is translated, and any files that it shows."""
        if "_assignsubmission_onlinetext" not in upload.item.name:
            return None
        text, files = self.download.text, (file for _, file in self.download.files(upload.item))
        texts = (text_of_page(text(f)) if f.path.suffix == ".html" else f.name for f in files)
        return " ".join(texts).strip()

    @staticmethod
    def feedback_file(student: str, sender: Sender) -> str:
        """Moodle splits the folder's name at each underscore, so the student's must have none."""
        return f"{student.replace('_', ' ')}_{sender.id}_assignsubmission_file_/feedback.html"
