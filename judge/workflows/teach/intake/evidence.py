"""What a folder's content says of whose it is."""

import re
from enum import Enum, auto
from pathlib import PurePosixPath

from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.problem_names import ProblemNames
from judge.workflows.teach.intake.sites import Sites

_PROJECT_MARKS = (".git", ".github", ".idea", ".project", ".vscode")
_PROJECT_FILES = re.compile(r"(?i)src|makefile|cmakelists\.txt|pom\.xml|cargo\.toml|go\.mod")


class Holds(Enum):
    ONE = auto()  # person's work
    SEVERAL = auto()  # programs, which may be one person's or not
    DOWNLOAD = auto()  # a site's


class Evidence:
    def __init__(self, download: Download, names: ProblemNames, sites: Sites) -> None:
        self._download, self._names, self._sites = download, names, sites
        self._programs: dict[Item, list[str]] = {}
        self._kinds: dict[Item, Holds] = {}

    def holds(self, item: Item) -> Holds:
        if item not in self._kinds:
            programs = self.programs_in(item)
            if item.is_container and self._has_download(item, depth=3):
                self._kinds[item] = Holds.DOWNLOAD
            elif len(programs) <= 1 or self._is_project(item):
                self._kinds[item] = Holds.ONE
            else:
                self._kinds[item] = Holds.SEVERAL
        return self._kinds[item]

    def programs_in(self, item: Item) -> list[str]:
        if item not in self._programs:
            self._programs[item] = self._download.programs(dict(self._download.files(item)))
        return self._programs[item]

    def is_surely_one(self, box: Item, within: Item | None) -> bool:
        """Of a folder that stands alone, and so is a class unless it is plainly not."""
        programs = [PurePosixPath(key) for key in self.programs_in(box)]
        tops = [path.parts[0] if len(path.parts) > 1 else path.stem for path in programs]
        if self.holds(box) is not Holds.ONE or not programs:
            return False
        if all(top == "src" or self._names.is_generic_name(top) for top in tops):
            return all(len(p.parts) == 1 or p.parts[0] == "src" for p in programs) or all(
                self._names.is_generic_name(path.stem) and len(path.parts) == 2 for path in programs
            )
        if within and any(map(self._names.is_generic_name, tops)):
            return True
        marked = self._has_project_marks(box) or self.has_readme(box)
        return marked and len(programs) == len(programs[0].parts) == 1

    def holds_only_folders(self, box: Item) -> bool:
        """Whether its programs lie in several folders that might be named after people."""
        paths = [PurePosixPath(key) for key in self.programs_in(self._unwrapped(box))]
        folders = {path.parts[0] for path in paths}
        theirs = [name for name in folders if name != "src" and not self._names.within(name)]
        return all(len(path.parts) > 1 for path in paths) and len(theirs) > 1

    def shares_names(self, box: Item, peer: Item) -> bool:
        """People's names do not recur from folder to folder, as those of files do."""
        ours, theirs = (
            {key.partition("/")[0] for key in self.programs_in(self._unwrapped(one))}
            for one in (box, peer)
        )
        return peer.is_container and (ours <= theirs or theirs <= ours)

    def repeats_a_problem(self, box: Item) -> bool:
        """Whether two of its programs are named as solutions to one problem."""
        programs = self.programs_in(box)
        if not self._names.is_set:
            return sum(self._names.is_generic_name(PurePosixPath(k).stem) for k in programs) > 1
        placed = [found[0] for key in programs if (found := self._names.of_path(key))]
        return len(set(placed)) < len(placed)

    def has_readme(self, box: Item) -> bool:
        return any(name.lower().startswith("readme") for name in self._top_names(box))

    def _has_download(self, box: Item, depth: int) -> bool:
        inside = self._download.listing(box)
        boxes = [item for item in inside if item.is_container] if depth else []
        return self._sites.is_download(inside) or any(
            self._has_download(item, depth - 1) for item in boxes
        )

    def _is_project(self, box: Item) -> bool:
        """Whether it bears the marks of one person's work."""
        if self.holds_only_folders(box):
            return False
        inner = self._unwrapped(box)
        programs = self.programs_in(inner)
        placed = [found[0] for key in programs if (found := self._names.of_path(key))]
        return (
            self._has_project_marks(box)
            or any(
                "/" not in k and self._names.is_generic_name(PurePosixPath(k).stem)
                for k in programs
            )
            or (self._names.is_set and bool(placed) and len(set(placed)) == len(placed))
        )

    def _has_project_marks(self, box: Item) -> bool:
        tops = (box, self._unwrapped(box))
        return any(self._download.has(top, mark) for top in tops for mark in _PROJECT_MARKS) or any(
            map(_PROJECT_FILES.fullmatch, self._top_names(box))
        )

    def _unwrapped(self, box: Item) -> Item:
        """The innermost folder that holds all of its sources."""
        inside = self._download.listing(box) if box.is_container else []
        full = [i for i in inside if self._download.is_source(i) or self.programs_in(i)]
        is_wrapper = len(full) == 1 and full[0].is_container and full[0].name != "src"
        return self._unwrapped(full[0]) if is_wrapper else box

    def _top_names(self, box: Item) -> list[str]:
        tops = {box, self._unwrapped(box)}
        return [item.name for top in tops for item in self._download.listing(top)]
