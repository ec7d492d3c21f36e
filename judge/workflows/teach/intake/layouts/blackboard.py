"""Blackboard's downloads: `Title_user_attempt_DATE_main.c`, with a receipt for each attempt."""

import re

from judge.names import common_prefix
from judge.workflows.teach.intake.download import Item
from judge.workflows.teach.intake.layouts.base import Upload
from judge.workflows.teach.intake.layouts.site import Site

_NAME = re.compile(
    r"(?s)(?P<head>.+_.+?)_(?i:attempt|versuch|intento|tentativa|tentative|tentativo|poging)"
    r"_(?P<date>\d{4}(?:-\d\d){5})(?:_(?P<inner>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]+: (?P<name>.+) \((?P<id>[^()\n]+)\)")  # its first line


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

    def versions(self, own: list[Upload]) -> list[list[Upload]]:
        """Each attempt is whole, so the last replaces every earlier file, whatever its name."""
        return [own]
