"""Finds the problem that a file or a folder is named after."""

import re
from collections import Counter
from pathlib import PurePosixPath

from judge.files import archive
from judge.model.problem_set import ProblemSet

_WORD = re.compile(r"\d+|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+")


def words(name: str) -> list[str]:
    """Splits a name into words and numbers, so that TwoSum01 and two_sum-1 give the same."""
    found = _WORD.findall(name)
    return [word.lstrip("0") or "0" if word.isdigit() else word.casefold() for word in found]


class ProblemNames:
    """The names by which students may call the problems: ids, and in a set titles and letters.

    Names are compared word by word, and not as folded text, so that `ex1` is found in `hw3_ex01`
    but not in `ex12`. A name that two problems share stands for neither.
    """

    def __init__(self, problems: ProblemSet) -> None:
        self.is_set = len(problems.problems) > 1
        self._shared = {_key(words(one.own_id)) for one in problems.problems if one.own_id}
        # Where day1-a and day2-a were both called a, a.py may be either, whatever A is.
        self._labels = {
            label.lower(): id
            for id, label in problems.labels.items()
            if self.is_set and label.lower() not in self._shared
        }
        titles = [(_key(words(p.title)), p.id) for p in problems.problems if self.is_set]
        uses = Counter(title for title, _ in titles)
        self._ids = {t: id for t, id in titles if uses[t] == 1 and t not in self._shared}
        self._ids |= {_key(words(p.id)): p.id for p in problems.problems}
        self._ids.pop("", None)

    def exactly(self, stem: str) -> str | None:
        """Returns the problem whose name is the whole of this one."""
        return self._ids.get(_key(words(stem)))

    def within(self, stem: str) -> tuple[str, str] | None:
        """Finds a problem's name among the words of this one, and returns its id and the rest.

        A match that lies within a longer one is dropped, so `two_sum_ann` is not also `sum`. If
        two problems remain, there is no answer.
        """
        spans, parts = [one.span() for one in _WORD.finditer(stem)], words(stem)
        found = [
            (range(first, last + 1), id)
            for first in range(len(parts))
            for last in range(first, len(parts))
            if (id := self._ids.get(_key(parts[first : last + 1])))
        ]
        found = [(run, id) for run, id in found if not any(set(run) < set(r) for r, _ in found)]
        if len({id for _, id in found}) != 1:
            return None
        run, id = found[0]
        start, end = stem[: spans[run[0]][0]], stem[spans[run[-1]][1] :]
        return id, (start.rstrip(" _-.") + end).strip(" _-.")

    def of_path(self, key: str) -> tuple[str, str] | None:
        """Returns the problem of a student's file, and the folder named after it, if any.

        The file's own name wins over a folder's.
        """
        path = PurePosixPath(key)
        if namesake := self._namesake(path):
            return namesake
        folders = [
            (found[0], str(folder))
            for folder in path.parents
            if (found := self.within(archive.stem(folder.name) or folder.name))
        ]
        own = self.within(path.stem)
        if own and not (folders and folders[0][0] == own[0]):
            return own[0], ""
        return folders[0] if folders else None

    def _namesake(self, path: PurePosixPath) -> tuple[str, str] | None:
        """As `of_path`, for a student who keeps day2-a as day2/a.py, or in day2/a/."""
        for place in (path.with_suffix(""), *path.parents) if self._shared and path.name else ():
            if _key(words(place.name)) in self._shared:
                for first in range(len(place.parts) - 1):
                    if id := self.exactly("-".join(place.parts[first:])):
                        return id, str(place if place in path.parents else path.parent)
        return None

    def by_label(self, key: str) -> str | None:
        """Returns the problem whose letter names the file or its folder: A.py, or b/main.py."""
        path = PurePosixPath(key)
        return self._labels.get(path.stem.lower()) or self._labels.get(path.parent.name.lower())

    def is_generic_name(self, stem: str) -> bool:
        """Whether any student might use this name, so that it names no person."""
        is_problem = self.exactly(stem) or _key(words(stem)) in self._shared
        return bool(is_problem) or stem.lower() == "main"


def _key(parts: list[str]) -> str:
    """Runs words together, as in twosum, but keeps two numbers apart."""
    return re.sub(r"(?<=\D) | (?=\D)", "", " ".join(parts))
