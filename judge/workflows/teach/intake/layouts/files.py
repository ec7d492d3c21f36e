"""Files that lie in no student's folder: `ann.py`, or for a set `ann_add.py` and `ann_echo.py`."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.layouts.base import Found, Layout, Listing, Person, place_beside
from judge.workflows.teach.intake.problem_names import ProblemNames

# Files that come with a download or a handout, and are never a student's whole work.
_NOBODYS = re.compile(
    r"(?i)readme.*|licen[cs]e.*|makefile|index\.html?|.*\.(csv|tsv|xlsx?|ods|json|ya?ml|xml|h|hpp)"
)


class LooseFiles(Layout):
    name = "class"

    def recognise(self, listing: Listing) -> list[Item]:
        whole = set(whole_folders(listing, self.names))
        return [entry for entry in listing.entries if entry not in whole]

    def read(self, listing: Listing, entries: list[Item]) -> list[Found]:
        """Makes a student of each source, and in a class of files of each document too.

        Someone who sent only `ed.docx` must get a row. But beside a site's names, or beside
        folders with no loose source, a document is more likely the teacher's own.
        """
        were_listed = not listing.folder and not listing.told
        together = self._listed_together(listing) if were_listed else []
        taken = {file for person in together for _, file in person.parts}
        files = [entry for entry in entries if entry not in taken]
        is_class_of_files = (were_listed or not listing.has_claimed) and (
            any(map(self.download.is_source, files))
            or not any(entry.path.is_dir() for entry in listing.entries)
        )
        folders = {container.stem for container in whole_folders(listing, self.names)}

        def is_submission(document: Item) -> bool:
            owner = _owner(document, self.names)
            is_unowned = _NOBODYS.fullmatch(document.name) or owner in folders
            return document.is_archive or (is_class_of_files and not is_unowned)

        return [*together, *people_of_files(files, self.download, self.names, is_submission)]

    def _listed_together(self, listing: Listing) -> list[Person]:
        """Finds the students whose files were given one by one, as the shell does for class/*/*.c.

        The files from one folder are one student's if all their programs are named after a problem
        or `main`, or if they have one program and files from other folders were given too.
        """
        by_folder: dict[Path, dict[str, Item]] = defaultdict(dict)
        for entry in listing.entries:
            by_folder[entry.path.parent][entry.name] = entry
        people = []
        for folder, files in by_folder.items():
            if len(files) == 1 or any(file.is_container for file in files.values()):
                continue
            programs = self.download.programs(files)
            are_generic = all(self.names.is_generic_name(PurePosixPath(p).stem) for p in programs)
            if programs and (are_generic or (len(programs) == 1 and len(by_folder) > 1)):
                people.append(Person((*folder.parts, ""), list(files.items())))
        return people


def whole_folders(listing: Listing, names: ProblemNames) -> list[Item]:
    """Returns the folders and archives, less those that hold one problem, as ann_add.zip does.

    A person's name may have a problem's in it too. So archives are read in this way only where one
    name comes with two problems, as with ann_add.zip and ann_echo.py.
    """
    files = [entry for entry in listing.entries if names.is_set and not entry.path.is_dir()]
    named = {file: found for file in files if (found := names.within(file.stem)) and found[1]}
    owners = [owner for _, owner in set(named.values())]
    if len(set(owners)) == len(owners):
        return listing.containers
    return [container for container in listing.containers if container not in named]


def _owner(file: Item, names: ProblemNames) -> str:
    """Returns a file's name, less that of any problem in it."""
    problem = names.within(file.stem) if names.is_set else None
    return problem[1] if problem and problem[1] else file.stem


def people_of_files(
    files: list[Item],
    download: Download,
    names: ProblemNames,
    is_submission: Callable[[Item], bool] = lambda document: False,
) -> list[Person]:
    """Sorts files into students by their names.

    A student is named after a source, less any problem's name in it. A second source with that
    name joins them if it starts no program, or solves another problem than they have so far.
    Otherwise it is another student's, so that no two people are merged. A document or an
    archive joins the student of its name, or else is a student by itself if it `is_submission`.
    """
    people: list[Person] = []
    by_name: dict[tuple[Path, str], Person] = {}
    programs_first = sorted(filter(download.is_source, files), key=lambda f: not download.starts(f))
    for file in programs_first:
        problem = names.within(file.stem) if names.is_set else None
        name = _owner(file, names)
        known = by_name.get((file.path.parent, name))
        solved = [names.within(item.stem) for _, item in known.parts] if known else []
        is_another_problem = problem and None not in solved and problem not in solved
        if known and (is_another_problem or not download.starts(file)):
            known.parts.append((file.name, file))
        else:
            people.append(Person(place_beside(file, name), [(file.name, file)]))
            by_name[file.path.parent, name] = people[-1]
    for file in (file for file in files if not download.is_source(file)):
        name = _owner(file, names)
        if known := by_name.get((file.path.parent, name)):
            known.parts.append((file.name, file))
        elif is_submission(file):
            people.append(Person(place_beside(file, name), [(file.name, file)]))
            by_name[file.path.parent, name] = people[-1]
    return people
