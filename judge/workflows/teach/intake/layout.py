"""Tells, by evidence, which files and folders are one student's and which hold a class."""

import os
import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.errors import UsageError
from judge.model import Sender
from judge.names import is_litter
from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.evidence import Evidence, Holds
from judge.workflows.teach.intake.problem_names import ProblemNames
from judge.workflows.teach.intake.sites import Sites, Upload

_NOBODYS = re.compile(
    r"(?i)readme.*|licen[cs]e.*|makefile|index\.html?|.*\.(csv|tsv|xlsx?|ods|json|ya?ml|xml|h|hpp)"
)
_FEW = 5  # programs that one student may well have


class Person(NamedTuple):
    place: tuple[str, ...]  # the path that they are named after; its last part is their name
    parts: list[tuple[str, Item]]  # by the student's own name for each; "" for their top folder
    sender: Sender = Sender()


class Sorter:
    def __init__(self, download: Download, names: ProblemNames, sites: Sites) -> None:
        self._download, self._names, self._sites = download, names, sites
        self._uploads: list[Upload] = []
        self._downloads = 0
        self._evidence = Evidence(download, names, sites)

    def people(self, given: list[Item], layout: str | None) -> list[Person]:
        plain = self._as_told(given, layout) if layout else self._sort(given, None)
        works = self._sites.works(self._uploads)
        return plain + [Person((work.name,), work.parts, work.sender) for work in works]

    def _as_told(self, given: list[Item], layout: str) -> list[Person]:
        if layout == "student":
            return [_person(item) for item in given]
        classes = [[item for item in given if not item.is_container]]
        for item in (item for item in given if item.is_container):
            inside = self._download.listing(item)
            while len(inside) == 1 and (
                item.is_archive or self._evidence.holds(inside[0]) is Holds.DOWNLOAD
            ):
                if not inside[0].is_container:
                    break
                item, inside = inside[0], self._download.listing(inside[0])
            if layout == "sections":
                classes += [self._download.listing(one) for one in inside if one.is_container]
                inside = [one for one in inside if not one.is_container]
            classes.append(inside)
        people = []
        for items in classes:
            rest = self._without_uploads(items, None if layout == "sections" else layout)
            people += [_person(item) for item in rest if item.is_container]
            people += self._loose(rest, is_flat=len(rest) == len(items))
        return people

    def _sort(self, items: list[Item], within: Item | None) -> list[Person]:
        """The people in a class's folder or, with no `within`, among the paths that were given."""
        rest = self._without_uploads(items)
        boxes = [item for item in rest if item.is_container]
        alone = len(items) == len(rest) and len(boxes) == 1
        alone = alone and not any(map(self._download.is_source, rest))
        if alone and (not within or within.is_archive and len(items) == 1):
            if not self._evidence.is_surely_one(boxes[0], within):
                return self._sort(self._download.listing(boxes[0]), boxes[0])
        elif self._is_by_problem(boxes):
            return self._by_problem(boxes) + self._loose(rest, is_flat=False)
        peers = self._peers(rest, within)
        people = []
        for box in boxes:
            if self._holds_class(box, peers[box], within):
                people += self._sort(self._download.listing(box), box)
            else:
                people.append(self._student(box))
        if not within:
            people, rest = self._by_folder(people, rest)
        return people + self._loose(rest, is_flat=len(rest) == len(items) or not within)

    def _without_uploads(self, items: list[Item], layout: str | None = None) -> list[Item]:
        uploads = self._sites.uploads(items, layout)
        if layout in ("moodle", "canvas", "blackboard") and items and not uploads:
            raise UsageError(f"has no name that {layout.title()} would give", items[0].shown)
        self._downloads += 1  # Moodle has no dates, so the download that is given last counts
        self._uploads += (u._replace(attempt=u.attempt or (self._downloads,)) for u in uploads)
        taken = {upload.item for upload in uploads}
        return [item for item in items if item not in taken]

    def _peers(self, items: list[Item], within: Item | None) -> dict[Item, list[Item]]:
        """For each container, the items with programs that were named in one breath with it."""
        items = [item for item in items if self._evidence.programs_in(item)]
        peers: dict[Item, list[Item]] = defaultdict(list)
        whole = bool(within) or _is_whole_folder(items)
        for box in (box for box in items if self._evidence.holds(box) is Holds.SEVERAL):
            alike = (i for i in items if box.name == i.name or box.path.parent == i.path.parent)
            peers[box] = [item for item in alike if item != box and (whole or item.is_container)]
        return peers

    def _holds_class(self, box: Item, peers: list[Item], within: Item | None) -> bool:
        """Raises UsageError where two readings remain."""
        if (kind := self._evidence.holds(box)) is not Holds.SEVERAL:
            return kind is Holds.DOWNLOAD
        singles = [peer for peer in peers if self._evidence.holds(peer) is Holds.ONE]
        of_folders, programs = (
            self._evidence.holds_only_folders(box),
            self._evidence.programs_in(box),
        )
        if not peers:
            return True
        if not of_folders and self._evidence.has_readme(box):
            return False
        if any(self._evidence.shares_names(box, peer) for peer in singles) and not of_folders:
            return False
        if len(singles) > len(peers) - len(singles) + 1:
            if within or len(programs) <= _FEW or _is_whole_folder([box, *peers]):
                return False
        elif of_folders:
            if self._evidence.repeats_a_problem(box):
                return True
            if any(self._evidence.shares_names(box, peer) for peer in peers):
                return False
            if not singles:
                return not (self._names.is_set and all(map(self._names.of_path, programs)))
        elif not (within or singles):
            return True
        elif within and (singles or any(self._evidence.shares_names(box, peer) for peer in peers)):
            return False
        one, several = ("class", "sections") if within else ("student", "class")
        text = f"holds {len(programs)} programs, such as {programs[0]} and {programs[1]}"
        advice = f"if they are one student's, pass --layout {one}; if not, --layout {several}"
        raise UsageError(f"{text}; {advice}", box.shown)

    def _is_by_problem(self, boxes: list[Item]) -> bool:
        """Whether there is a folder for each problem, with the class in it."""
        problems = {self._names.exactly(box.stem) for box in boxes}
        return self._names.is_set and None not in problems and len(problems) == len(boxes) > 0

    def _by_problem(self, boxes: list[Item]) -> list[Person]:
        people: dict[str, Person] = {}
        for box in boxes:
            first = len(self._uploads)
            found = self._sort(self._download.listing(box), box)
            self._uploads[first:] = (
                u._replace(inner=f"{box.stem}/{u.inner}".rstrip("/")) for u in self._uploads[first:]
            )
            names = Counter(person.place[-1] for person in found)
            for person in found:
                name = person.place[-1]
                key = name if names[name] == 1 else person.parts[0][1].shown
                own = people.setdefault(key, Person((name,), []))
                own.parts.extend((f"{box.stem}/{k}".rstrip("/"), item) for k, item in person.parts)
        return list(people.values())

    def _student(self, box: Item) -> Person:
        person = _person(box)
        if self._evidence.holds(box) is Holds.SEVERAL and not self._names.is_set:
            note = "its programs are taken for one student's; if not, see --layout"
            return person._replace(sender=Sender(notes=(note,)))
        return person

    def _by_folder(
        self, people: list[Person], items: list[Item]
    ) -> tuple[list[Person], list[Item]]:
        """Files that were given one by one, as by class/*/*.c, may be one student's together."""
        folders = defaultdict(list)
        for item in items:
            folders[item.path.parent].append(item)
        rest = []
        for folder, own in folders.items():
            files = {item.name: item for item in own}
            programs = self._download.programs(files)
            named = all(self._names.is_generic_name(_stem(key)) for key in programs)
            is_one = named or (len(programs) == 1 and len(folders) > 1)
            if len(own) > 1 and programs and is_one and not any(i.is_container for i in own):
                people = [*people, Person((*folder.parts, ""), list(files.items()))]
            else:
                rest += own
        return people, rest

    def _loose(self, items: list[Item], is_flat: bool) -> list[Person]:
        """Each source is a student. In a class of files, so is a document that is nobody else's."""
        files = [item for item in items if not item.is_container]
        people: list[Person] = []
        by_name: dict[tuple[object, str], Person] = {}
        for file in sorted(filter(self._download.is_source, files), key=self._is_part):
            found = self._names.within(file.stem) if self._names.is_set else None
            name = found[1] if found and found[1] else file.stem
            known = by_name.get((file.path.parent, name))
            taken = [self._names.within(item.stem) for _, item in known.parts] if known else []
            if known and (
                self._is_part(file) or (found and None not in taken and found not in taken)
            ):
                known.parts.append((file.name, file))
            else:
                people.append(Person((*_folders(file), name), [(file.name, file)]))
                by_name[file.path.parent, name] = people[-1]
        is_flat = is_flat and bool(people or not any(item.path.is_dir() for item in items))
        boxes = {item.stem for item in items if item.is_container}
        for file in (file for file in files if not self._download.is_source(file)):
            if known := by_name.get((file.path.parent, file.stem)):
                known.parts.append((file.name, file))
            elif is_flat and not (_NOBODYS.fullmatch(file.name) or file.stem in boxes):
                people.append(_person(file))
                by_name[file.path.parent, file.stem] = people[-1]
        return people

    def _is_part(self, file: Item) -> bool:
        return not self._download.starts(file)


def _person(item: Item) -> Person:
    return Person((*_folders(item), item.stem), [("" if item.is_container else item.name, item)])


def _folders(item: Item) -> tuple[str, ...]:
    return PurePosixPath(os.path.abspath(item.shown)).parent.parts


def _stem(key: str) -> str:
    return PurePosixPath(key).stem


def _is_whole_folder(items: list[Item]) -> bool:
    """Whether they are most of what one folder holds, as a shell gives for class/*."""
    folders = {item.path.parent for item in items}
    if len(folders) != 1:
        return False
    return 3 * len(items) > 2 * sum(not is_litter(name) for name in os.listdir(folders.pop()))
