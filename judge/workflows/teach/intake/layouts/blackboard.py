"""Blackboard's downloads: `Title_user_attempt_DATE_main.c`, with a receipt for each attempt."""

import re
from collections import defaultdict

from judge.names import common_prefix
from judge.workflows.teach.intake.download import Item
from judge.workflows.teach.intake.layouts.base import Upload
from judge.workflows.teach.intake.layouts.site import Site

_NAME = re.compile(
    r"(?s)(?P<head>.+_.+?)_(?i:attempt|versuch|intento|tentativa|tentative|tentativo|poging)"
    r"_(?P<date>\d{4}(?:-\d\d){5})(?:_(?P<inner>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]+: (?P<name>.+) \((?P<id>[^()\n]+)\)")  # its first line
_FIELD = re.compile(r"(?ms)^Submission Field:(.*?)(?:^Comments:|^Files:|\Z)")
_HEADER = re.compile(r"\A(?:(?!Submission Field|Comments)[^:\n]++: .*+\n?){1,4}")  # name to grade
# What a receipt in English says where the student has given nothing.
_BLANK = re.compile(
    r"(?m)^(?:Submission Field:|Comments:|Files:|Override Grade:.*"
    r"|There (?:is|are) no student (?:submission text data|comments) for this assignment\.?"
    r"|No files were attached to this submission\.?)"
)


class Blackboard(Site):
    name = "blackboard"

    def uploads(self, entries: list[Item]) -> list[Upload]:
        """Splits the head of each name, `Title_user`, in which both parts may hold underscores.

        A receipt gives the user. Without one, the title is the start that all the heads share.
        """
        named = [(entry, found) for entry in entries if (found := _NAME.fullmatch(entry.name))]
        title = common_prefix([found["head"] for _, found in named] or [""]).rpartition("_")[0]
        users = {
            found["head"]: receipt["id"]
            for entry, found in named
            if not found["inner"] and (receipt := _RECEIPT.match(self.download.text(entry)))
            if found["head"].endswith(f"_{receipt['id']}")
        }
        uploads = []
        for entry, found in named:
            user = users.get(found["head"]) or found["head"].removeprefix(f"{title}_")
            when = tuple(map(int, found["date"].split("-")))
            late = bool(self.deadline and when >= self.deadline.timetuple()[:6])
            inner = found["inner"] or entry.name
            uploads.append(Upload(self.name, user, user, entry, inner, when, late))
        return uploads

    def typed(self, upload: Upload, own: list[Upload]) -> str | None:
        """A receipt has a field for the work, one for comments, and a list of the files.

        Where files came with it, only the first field counts. Where none did, anything counts that
        a blank receipt would not say: a comment, a file that is missing from the download, or words
        in a language that the judge does not know.
        """
        if not _is_receipt(upload):
            return None
        text = self.download.text(upload.item).replace("\r\n", "\n")
        if any(one.attempt == upload.attempt and not _is_receipt(one) for one in own):
            text = "".join(_FIELD.findall(text))
        else:
            text = _HEADER.sub("", text)
        return _BLANK.sub("", text).strip()

    def versions(self, own: list[Upload]) -> list[list[Upload]]:
        """Each attempt is whole, so the last replaces every earlier file, whatever its name.

        Where each problem has its own folder, each has its own attempts.
        """
        by_folder = defaultdict(list)
        for upload in own:
            by_folder[upload.inner.rpartition("/")[0]].append(upload)
        return list(by_folder.values())


def _is_receipt(upload: Upload) -> bool:
    named = _NAME.fullmatch(upload.item.name)
    return named is not None and not named["inner"]
