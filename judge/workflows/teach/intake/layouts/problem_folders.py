"""A folder for each problem of a set, with the class in each: `add/ann.py`, `echo/ann.py`."""

from collections import Counter

from judge.workflows.teach.intake.download import Item
from judge.workflows.teach.intake.layouts.base import Found, Layout, Listing, Person, Upload
from judge.workflows.teach.intake.layouts.files import people_of_files
from judge.workflows.teach.intake.layouts.folders import lone_folder


class ProblemFolders(Layout):
    name = "problems"

    def recognise(self, listing: Listing) -> list[Item]:
        """Claims the whole listing if each of its folders is named after another problem."""
        if listing.told != self.name and (listing.told or lone_folder(listing, self.download)):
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
        for folder in listing.containers:
            found = self.read_class(folder)
            uses = Counter(one.place[-1] for one in found if isinstance(one, Person))
            for one in found:
                if isinstance(one, Upload):
                    uploads.append(one._replace(inner=_under(folder, one.inner)))
                    continue
                name = one.place[-1]
                key = name if uses[name] == 1 else one.parts[0][1].shown
                person = people.setdefault(key, Person((name,), []))
                person.parts.extend((_under(folder, own), item) for own, item in one.parts)
        files = [entry for entry in entries if not entry.is_container]
        return [*uploads, *people.values(), *people_of_files(files, self.download, self.names)]


def _under(folder: Item, name: str) -> str:
    return f"{folder.stem}/{name}".rstrip("/")
