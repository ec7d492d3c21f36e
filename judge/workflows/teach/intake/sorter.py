"""Walks a download with the table of layouts, and asks where none or two of them fit."""

from collections import defaultdict
from datetime import datetime
from pathlib import PurePosixPath

from judge.errors import UsageError
from judge.workflows.teach.intake.contents import Contents, Kind
from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.layouts.base import (
    Context,
    Found,
    Layout,
    Listing,
    Person,
    Upload,
)
from judge.workflows.teach.intake.layouts.problem_folders import ProblemFolders
from judge.workflows.teach.intake.layouts.site import Site, by_sender
from judge.workflows.teach.intake.layouts.table import DEPTHS, ROUNDS
from judge.workflows.teach.intake.problem_names import ProblemNames


class Sorter:
    """Finds the people in the paths that a teacher gave.

    The paths are the first listing. Each of its entries is read by the one layout that claims it,
    and a layout that finds a class in a folder has that folder's entries read in the same way.
    `told` is the word given to `--layout`. It says where the listings of students are, so then the
    walk starts at those, and goes no deeper.
    """

    def __init__(
        self,
        download: Download,
        names: ProblemNames,
        deadline: datetime | None,
        given: list[Item],
        told: str | None,
    ) -> None:
        self._download, self._names, self._given, self._told = download, names, given, told
        self._contents = Contents(download, names, self._is_download)
        context = Context(download, names, self._contents, deadline, self._read_class)
        self._rounds = [[layout(context) for layout in layouts] for layouts in ROUNDS]
        self._layouts = {layout.name: layout for layouts in self._rounds for layout in layouts}
        self._sites = {name: one for name, one in self._layouts.items() if isinstance(one, Site)}

    def people(self) -> list[Person]:
        """Raises UsageError, with the `--layout` to type, if an entry could be read in two ways."""
        if self._told == "student":
            return list(map(Person.named_after, self._given))
        if self._told:
            found = [one for listing in self._told_listings() for one in self._read_told(listing)]
        else:
            found = self._read(Listing(None, self._given))
        uploads = by_sender([one for one in found if isinstance(one, Upload)])
        people = [one for one in found if isinstance(one, Person)]
        return people + [self._sites[own[0].site].person(own) for own in uploads]

    def _read(self, listing: Listing) -> list[Found]:
        """Passes a listing through the rounds of the table."""
        found = []
        for layouts in self._rounds:
            claims = self._claims(layouts, listing)
            for layout, entries in claims.items():
                found += layout.read(listing, entries)
            if claimed := {entry for entries in claims.values() for entry in entries}:
                rest = [entry for entry in listing.entries if entry not in claimed]
                listing = listing._replace(entries=rest, has_claimed=True)
        if listing.entries:
            raise self._student_or_class(listing.entries[0], listing)
        return found

    def _claims(self, layouts: list[Layout], listing: Listing) -> dict[Layout, list[Item]]:
        """Gives each entry to the layout of this round that recognises it, if there is one."""
        fitting: dict[Item, list[Layout]] = defaultdict(list)
        for layout in layouts:
            for entry in layout.recognise(listing):
                fitting[entry].append(layout)
        claims = defaultdict(list)
        for entry, fits in fitting.items():
            fits = [layout for layout in fits if layout.name == self._told] or fits
            if len(fits) > 1:
                choices = " or ".join(f"--layout {layout.name}" for layout in fits)
                raise UsageError(f"fits more than one layout; pass {choices}", entry.shown)
            claims[fits[0]].append(entry)
        return claims

    def _read_class(self, folder: Item) -> list[Found]:
        return self._read(self._listing(folder))

    def _listing(self, folder: Item) -> Listing:
        return Listing(folder, self._download.listing(folder), self._told)

    def _is_download(self, folder: Item) -> bool:
        listing = self._listing(folder)._replace(told=None)
        return any(site.is_download(listing) for site in self._sites.values())

    def _told_listings(self) -> list[Listing]:
        """Finds the listings that `--layout` speaks of. Files that were given are one of them."""
        given = Listing(None, self._given, self._told)
        if self._told == ProblemFolders.name and all(map(self._is_problem, given.containers)):
            return [given]
        listings = [_files_of(given)]
        for path in given.containers:
            top = self._listing(self._opened(path))
            if self._told == "sections":
                listings += [*map(self._listing, top.containers), _files_of(top)]
            else:
                listings.append(top)
        return listings

    def _read_told(self, listing: Listing) -> list[Found]:
        """Refuses a listing that is plainly not laid out as `--layout` says."""
        found, told = self._read(listing), self._told
        if not listing.entries or told is None or told in DEPTHS:
            return found
        if told in self._sites:
            if not any(isinstance(one, Upload) for one in found):
                text = f"has no name that {told.title()} would give"
                raise UsageError(text, listing.entries[0].shown)
        elif not self._layouts[told].recognise(listing):
            text = f"is not laid out as --layout {told} says; leave that out, or give another path"
            raise UsageError(text, (listing.folder or listing.entries[0]).shown)
        return found

    def _is_problem(self, folder: Item) -> bool:
        return bool(self._names.exactly(folder.stem))

    def _opened(self, path: Item) -> Item:
        """Steps into an archive's one folder, and down to a site's download or the problems."""
        while len(inside := self._download.listing(path)) == 1 and inside[0].is_container:
            wraps_problems = self._told == ProblemFolders.name and not self._is_problem(inside[0])
            wraps_download = self._contents.kind(inside[0]) is Kind.CLASS
            if not (path.is_archive or wraps_download or wraps_problems):
                break
            path = inside[0]
        return path

    def _student_or_class(self, folder: Item, listing: Listing) -> UsageError:
        """Words the question about a folder that no layout claims. It has several programs."""
        programs = self._contents.programs(folder)
        text = f"holds {len(programs)} programs, such as {programs[0]} and {programs[1]}"
        if listing.folder and self._names.is_set and self._is_problem(listing.folder):
            one, several = f"--layout {ProblemFolders.name}", "move them up a folder"
        else:
            one, several = (self._layout_for(folder, levels) for levels in (0, 1))
        advice = f"if they are one student's, pass {one}; if not, {several}"
        return UsageError(f"{text}; {advice}", folder.shown)

    def _layout_for(self, folder: Item, levels: int) -> str:
        """Returns what to type if the students lie so many levels below this folder.

        `--layout` describes the paths that were given, and reaches two levels down. For students
        who lie deeper, the teacher must give another path.
        """
        shown, depth = PurePosixPath(folder.shown), levels
        if folder not in self._given:
            path = next(one for one in self._given if shown.is_relative_to(one.shown))
            depth += len(shown.relative_to(self._opened(path).shown).parts)
        if depth < len(DEPTHS):
            return f"--layout {DEPTHS[depth]}"
        unpacked = ", once it is unpacked" if folder.archives else ""
        return f"--layout {DEPTHS[-1]} with the path {shown.parents[1 - levels]}{unpacked}"


def _files_of(listing: Listing) -> Listing:
    return listing._replace(entries=[entry for entry in listing.entries if not entry.is_container])
