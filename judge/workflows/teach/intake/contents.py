"""Decides from a folder's own contents, where they suffice, whether it is a student or a class."""

import re
from collections.abc import Callable
from enum import Enum, auto
from pathlib import PurePosixPath

from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.problem_names import ProblemNames

_HIDDEN_PROJECT_FILES = (".git", ".github", ".idea", ".project", ".vscode")
_PROJECT_FILES = re.compile(r"(?i)src|makefile|cmakelists\.txt|pom\.xml|cargo\.toml|go\.mod")
_DOWNLOAD_DEPTH = 3  # how many levels below a folder a site's download is looked for


class Kind(Enum):
    STUDENT = auto()
    CLASS = auto()
    UNCLEAR = auto()


class Contents:
    """Facts about a folder or an archive. A plain file counts as a folder that holds only it."""

    def __init__(
        self, download: Download, names: ProblemNames, is_download: Callable[[Item], bool]
    ) -> None:
        """`is_download` tells whether a folder's own entries were named by a course site."""
        self._download, self._names, self._is_download = download, names, is_download
        self._programs: dict[Item, list[str]] = {}
        self._kinds: dict[Item, Kind] = {}

    def kind(self, item: Item) -> Kind:
        """A site's download is a class. A project, or at most one program, is a student's."""
        if item not in self._kinds:
            if item.is_container and self._holds_download(item, _DOWNLOAD_DEPTH):
                self._kinds[item] = Kind.CLASS
            elif len(self.programs(item)) <= 1 or self._is_project(item):
                self._kinds[item] = Kind.STUDENT
            else:
                self._kinds[item] = Kind.UNCLEAR
        return self._kinds[item]

    def programs(self, item: Item) -> list[str]:
        """Returns the paths, from the folder, of the files in it that start a program."""
        if item not in self._programs:
            self._programs[item] = self._download.programs(dict(self._download.files(item)))
        return self._programs[item]

    def is_plainly_one_student(self, folder: Item, in_archive: bool) -> bool:
        """A stricter test than `kind`, for a folder that stands alone and may be a class of one.

        `class/ann.py` and `ann/solve.py` have the same shape, so the folder is a student's only if
        nothing at its top could be named after a person: it has `t.py`, `src/`, or `t/main.py`.
        The folder in an archive needs only one such name. A single program with any name will do
        if a README or a project's files lie beside it.
        """
        programs = [PurePosixPath(key) for key in self.programs(folder)]
        if self.kind(folder) is not Kind.STUDENT or not programs:
            return False
        is_generic = self._names.is_generic_name
        tops = [path.parts[0] if len(path.parts) > 1 else path.stem for path in programs]
        if all(top == "src" or is_generic(top) for top in tops):
            at_top = all(len(path.parts) == 1 or path.parts[0] == "src" for path in programs)
            return at_top or all(is_generic(p.stem) and len(p.parts) == 2 for p in programs)
        if in_archive and any(map(is_generic, tops)):
            return True
        is_single = len(programs) == 1 and len(programs[0].parts) == 1
        return is_single and (self._has_project_files(folder) or self.has_readme(folder))

    def has_subfolders_only(self, folder: Item) -> bool:
        """Whether all its programs lie in subfolders, of which several could be people's."""
        paths = [PurePosixPath(key) for key in self.programs(self._unwrapped(folder))]
        tops = {path.parts[0] for path in paths}
        peoples = [name for name in tops if name != "src" and not self._names.within(name)]
        return all(len(path.parts) > 1 for path in paths) and len(peoples) > 1

    def shares_names(self, folder: Item, others: list[Item]) -> bool:
        """Whether another folder has all the names that this one has at its top, or no others.

        The names of files recur from student to student, but those of people do not recur from
        section to section.
        """
        ours = self._program_tops(folder)
        theirs = (self._program_tops(other) for other in others if other.is_container)
        return any(ours <= names or names <= ours for names in theirs)

    def repeats_a_problem(self, folder: Item) -> bool:
        """Whether two of its programs are named as solutions to one problem."""
        if not self._names.is_set:
            stems = (PurePosixPath(key).stem for key in self.programs(folder))
            return sum(map(self._names.is_generic_name, stems)) > 1
        problems = self._problems(folder)
        return len(set(problems)) < len(problems)

    def names_a_problem_throughout(self, folder: Item) -> bool:
        """Whether each of its programs is named after a problem of the set."""
        return self._names.is_set and len(self._problems(folder)) == len(self.programs(folder))

    def has_readme(self, folder: Item) -> bool:
        return any(name.lower().startswith("readme") for name in self._top_names(folder))

    def _holds_download(self, folder: Item, depth: int) -> bool:
        inside = (item for item in self._download.listing(folder) if depth and item.is_container)
        return self._is_download(folder) or any(self._holds_download(i, depth - 1) for i in inside)

    def _is_project(self, folder: Item) -> bool:
        """Whether it has a project's files, a main program at its top, or one answer to a set.

        A folder with only subfolders is never one, since a class may be kept in a repository too.
        """
        if self.has_subfolders_only(folder):
            return False
        inner = self._unwrapped(folder)
        at_top = (PurePosixPath(key).stem for key in self.programs(inner) if "/" not in key)
        problems = self._problems(inner) if self._names.is_set else []
        return (
            self._has_project_files(folder)
            or any(map(self._names.is_generic_name, at_top))
            or 0 < len(problems) == len(set(problems))
        )

    def _has_project_files(self, folder: Item) -> bool:
        tops = (folder, self._unwrapped(folder))
        hidden = (self._download.has(top, name) for top in tops for name in _HIDDEN_PROJECT_FILES)
        return any(hidden) or any(map(_PROJECT_FILES.fullmatch, self._top_names(folder)))

    def _problems(self, folder: Item) -> list[str]:
        """Returns the problem of each of its programs that is named after one."""
        return [found[0] for key in self.programs(folder) if (found := self._names.of_path(key))]

    def _unwrapped(self, folder: Item) -> Item:
        """Returns the innermost folder that holds all of its sources."""
        inside = self._download.listing(folder) if folder.is_container else []
        full = [item for item in inside if self._download.is_source(item) or self.programs(item)]
        is_wrapper = len(full) == 1 and full[0].is_container and full[0].name != "src"
        return self._unwrapped(full[0]) if is_wrapper else folder

    def _program_tops(self, folder: Item) -> set[str]:
        return {key.partition("/")[0] for key in self.programs(self._unwrapped(folder))}

    def _top_names(self, folder: Item) -> list[str]:
        tops = {folder, self._unwrapped(folder)}
        return [item.name for top in tops for item in self._download.listing(top)]
