"""A folder for each problem of a set, with the class in each: `add/ann.py`, `echo/ann.py`."""

from collections import Counter

from judge.errors import UsageError
from judge.workflows.teach.intake.download import Item
from judge.workflows.teach.intake.layouts.base import Found, Layout, Listing, Person, Upload
from judge.workflows.teach.intake.layouts.files import people_of_files
from judge.workflows.teach.intake.layouts.folders import FEW_PROGRAMS


class ProblemFolders(Layout):
    name = "problems"

    def recognise(self, listing: Listing) -> list[Item]:
        """Claims the whole listing if each of its folders is named after another problem."""
        if listing.told not in (None, self.name):
            return []
        problems = {self.names.exactly(folder.stem) for folder in listing.containers}
        fits = None not in problems and len(problems) == len(listing.containers) > 0
        return listing.entries if fits and self.names.is_set else []

    def read(self, listing: Listing, entries: list[Item]) -> list[Found]:
        """Reads each folder as a class, and joins the people who have one name across folders.

        Two people of one name in one folder are joined with nobody. Each part is put under its
        problem's folder, as if the student had sent `add/ann.py`.
        """
        people: dict[str, Person] = {}
        uploads: list[Found] = []
        classes = {folder: self.read_class(folder) for folder in listing.containers}
        if not listing.told and not self._are_classes(list(classes.values())):
            raise self._student_or_class(listing)
        for folder, found in classes.items():
            uses = Counter(one.place[-1] for one in found if isinstance(one, Person))
            for one in found:
                if isinstance(one, Upload):
                    uploads.append(one._replace(inner=_under(folder, one.inner)))
                    continue
                name = one.place[-1]
                key = name if uses[name] == 1 else one.parts[0][1].shown
                person = people.setdefault(key, Person((name,), []))
                person.parts.extend((_under(folder, own), item) for own, item in one.parts)
        taken = {item for person in people.values() for _, item in person.parts}
        for folder in classes:  # among folders, echo/ann.docx is nobody's until ann is known
            for file in self.download.listing(folder):
                if file.stem in people and not (file in taken or file.is_container):
                    people[file.stem].parts.append((_under(folder, file.name), file))
        files = [entry for entry in entries if not entry.is_container]
        return [*uploads, *people.values(), *people_of_files(files, self.download, self.names)]

    def _are_classes(self, classes: list[list[Found]]) -> bool:
        """Decides whether the names in the folders are people's, and not those of one's files.

        One student's add/x.py and echo/y.py look like a class in which two people solved a problem
        each. So it takes a course site's names, or a folder with several names. Unless there are
        many, one of them must come again in another problem's folder, if there is one.
        """
        if any(isinstance(one, Upload) for found in classes for one in found):
            return True
        places = ([one.place[-1] for one in c if isinstance(one, Person)] for c in classes if c)
        names = [{name for name in own if not self.names.is_generic_name(name)} for own in places]
        if not names:
            return True
        most, uses = max(map(len, names)), Counter(name for own in names for name in own)
        return most > FEW_PROGRAMS or (most > 1 and (len(names) == 1 or max(uses.values()) > 1))

    def _student_or_class(self, listing: Listing) -> UsageError:
        folder = listing.folder or listing.containers[0]
        holds = "has a folder for each problem" if listing.folder else "is a problem's folder"
        one = "pass --layout student" if listing.folder else "give the folder above it"
        advice = f"if it is one student's, {one}; if it holds a class, pass --layout {self.name}"
        return UsageError(f"{holds}, with too few names to tell whose; {advice}", folder.shown)


def _under(folder: Item, name: str) -> str:
    return f"{folder.stem}/{name}".rstrip("/")
