"""The names that Moodle, Canvas and Blackboard give to the files of a download."""

import re
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from judge.model import Sender
from judge.names import common_prefix
from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.problem_names import ProblemNames

_MOODLE = re.compile(r"(?s)(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]*_?(?P<inner>.*)")
_CANVAS = re.compile(
    r"(?s)(?:(?:(?P<anon_late>LATE)_)?anon_(?P<anon>[A-Za-z0-9]+)"
    r"|(?P<name>.+?)_(?:(?P<late>LATE|late)_)?(?P<id>\d+))"
    r"_(?:(?P<file>\d+)_(?P<inner>.+)|(?:text|link)\.html)"
)
_BLACKBOARD = re.compile(
    r"(?s)(?P<head>.+_.+?)_(?i:attempt|versuch|intento|tentativa|tentative|tentativo|poging)"
    r"_(?P<date>\d{4}(?:-\d\d){5})(?:_(?P<inner>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]+: (?P<name>.+) \((?P<id>[^()\n]+)\)")
_AGAIN = re.compile(r"-\d{1,2}(?=(?:\.tar)?\.\w+$)")  # Canvas's mark on a name that was sent before
_DATE = re.compile(r"20\d\d[01]\d[0-3]\d\d*")


class Upload(NamedTuple):
    site: str
    id: str
    name: str
    item: Item
    inner: str  # the student's own name for it; "" for a folder of their files
    attempt: tuple[int, ...] = ()  # a later one is greater
    late: bool = False


class Work(NamedTuple):
    name: str
    sender: Sender
    parts: list[tuple[str, Item]]


class Sites:
    def __init__(self, download: Download, names: ProblemNames, deadline: datetime | None) -> None:
        self._download, self._names, self._deadline = download, names, deadline

    def uploads(self, items: list[Item], layout: str | None = None) -> list[Upload]:
        """Those of one folder's items that bear a site's name."""
        found = self._moodle(items) + self._blackboard(items)
        taken = {upload.item for upload in found}
        rest = [item for item in items if item not in taken]
        canvas = self._canvas(rest)
        if layout == "canvas" or (not layout and self._is_canvas(canvas, rest)):
            found += canvas
        return found

    def is_download(self, items: list[Item]) -> bool:
        """Beyond doubt: one student may call a file hw_1_2_final.py."""
        found = self.uploads(items)
        return any(u.site != "canvas" for u in found) or len({u.id for u in found}) > 1

    def works(self, uploads: list[Upload]) -> list[Work]:
        """One for each id, with its last attempt."""
        by_id = defaultdict(list)
        for upload in uploads:
            by_id[upload.site, upload.id].append(upload)
        return [self._work(own) for own in by_id.values()]

    def _work(self, own: list[Upload]) -> Work:
        first, notes = own[0], []
        if others := {upload.name for upload in own} - {first.name}:
            notes.append(f"also named {', '.join(sorted(others))}")
        # Blackboard keeps whole attempts; elsewhere a file replaces an older one of its name.
        versions = defaultdict(list)
        for upload in own:
            versions[first.site == "blackboard" or self._plain_name(upload, own)].append(upload)
        kept, most = [], 1
        for same in versions.values():
            attempts = sorted({upload.attempt for upload in same})
            kept += [upload for upload in same if upload.attempt == attempts[-1]]
            most = max(most, len(attempts))
        if most > 1:
            notes.append(f"the last of {most} attempts")
        shown = next((upload for upload in kept if self._download.starts(upload.item)), kept[0])
        late = any(upload.late for upload in kept)
        sender = Sender(first.site, first.id, late, shown.item.name, tuple(notes))
        return Work(first.name, sender, [(self._plain_name(u, own), u.item) for u in kept])

    def _plain_name(self, upload: Upload, own: list[Upload]) -> str:
        """Without Canvas's -1, unless that is part of a problem's name or of an include."""
        name, plain = upload.inner, _AGAIN.sub("", upload.inner)
        if upload.site != "canvas" or name == plain:
            return name
        problem, without = (self._names.of_path(one) for one in (name, plain))
        sources = (one.item for one in own if one != upload and self._download.is_source(one.item))
        is_included = any(f'"{name}"' in self._download.text(file) for file in sources)
        return name if is_included or (problem and problem != without) else plain

    def _moodle(self, items: list[Item]) -> list[Upload]:
        found = []
        for item in items:
            if named := _MOODLE.fullmatch(item.name):
                inner = "" if item.path.is_dir() else named["inner"]
                found.append(Upload("moodle", named["id"], named["name"], item, inner))
        return found

    def _canvas(self, items: list[Item]) -> list[Upload]:
        return [
            Upload(
                site="canvas",
                id=named["id"] or f"anon_{named['anon']}",
                name=named["name"] or f"anon_{named['anon']}",
                item=item,
                inner=named["inner"] or item.name,
                attempt=(int(named["file"]),) if named["file"] else (),
                late=bool(named["late"] or named["anon_late"]),
            )
            for item in items
            if (named := _CANVAS.fullmatch(item.name))
        ]

    def _is_canvas(self, uploads: list[Upload], items: list[Item]) -> bool:
        """People make such names too, as in hw_1_20231001_ann.py."""
        numbers = [upload.attempt[0] for upload in uploads if upload.attempt]
        people = {(upload.id, upload.name) for upload in uploads}
        ids, names = {id for id, _ in people}, {name for _, name in people}
        if len(set(numbers)) < len(numbers) or len(people) > len(ids):
            return False
        if numbers and all(_DATE.fullmatch(f"{number}") for number in numbers):
            return any(upload.late for upload in uploads)
        if len(names) > 1:
            return True
        # One name must merge no two programs, and fit every source or join a program's parts.
        sources = {item for item in items if self._download.is_source(item)}
        fitting = sources & {upload.item for upload in uploads}
        if fitting != sources and not (len(ids) == 1 and len(fitting) > 1):
            return False
        return all(self._is_one_persons(work) for work in self.works(uploads))

    def _is_one_persons(self, work: Work) -> bool:
        programs = self._download.programs(dict(work.parts))
        programs += [key for key, item in work.parts if item.is_container]
        return len(programs) <= 1 or all(map(self._names.of_path, programs))

    def _blackboard(self, items: list[Item]) -> list[Upload]:
        named = [(item, found) for item in items if (found := _BLACKBOARD.fullmatch(item.name))]
        # Both the assignment's title and a user's name may hold underscores.
        title = common_prefix([found["head"] for _, found in named] or [""]).rpartition("_")[0]
        receipts = {
            found["head"]: receipt
            for item, found in named
            if not found["inner"] and (receipt := _RECEIPT.match(self._download.text(item)))
            if found["head"].endswith(f"_{receipt['id']}")
        }
        uploads = []
        for item, found in named:
            receipt, when = receipts.get(found["head"]), tuple(map(int, found["date"].split("-")))
            user = receipt["id"] if receipt else found["head"].removeprefix(f"{title}_")
            late = bool(self._deadline and when >= self._deadline.timetuple()[:6])
            inner = found["inner"] or item.name
            uploads.append(Upload("blackboard", user, user, item, inner, when, late))
        return uploads
