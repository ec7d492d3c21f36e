"""Which folder a new case goes into, and whether failing it there costs points."""

import itertools
from collections.abc import Iterable

from judge.cases.descriptions import broken_rule
from judge.errors import UsageError, warn
from judge.model import Problem, case_names
from judge.names import hint
from judge.sandbox.blob import Blob

SPARE_STEM = "found"  # for a find whose usual name would make it a sample
_NUMBERS_TRIED = 100
_NAMED = 3


def folder_named(group: str) -> str:
    """The folder that `--group` means. A dot is the top of the case folder."""
    return "" if (folder := group.rstrip("/")) == "." else folder


class Placement:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._groups = list(problem.root.as_listed().groups())
        self._with_points = [group.name for group in self._groups if group.points]
        self._costly = set(self._with_points)  # and those that they require
        for group in reversed(self._groups):
            if group.name in self._costly:
                self._costly.update(group.requires)

    def is_sample(self, name: str) -> bool:
        return case_names.is_sample(name, self._problem.authoring.samples)

    def first_secret(self, names: Iterable[str]) -> str | None:
        """The first of these numbered names that would not make a case a sample."""
        tried = itertools.islice(names, _NUMBERS_TRIED)
        return next((name for name in tried if not self.is_sample(name)), None)

    def can_keep_secret(self, folder: str) -> bool:
        names = (case_names.join(folder, f"{SPARE_STEM}-{n}") for n in itertools.count(1))
        return self.first_secret(names) is not None

    def groups_for_finds(self) -> list[str]:
        """The groups with points, except those in which a find would be a sample."""
        return list(filter(self.can_keep_secret, self._with_points))

    def folder_for_find(self, group: str, given: Blob | None) -> str:
        """The folder for an input that the judge found; "" for the top, or for not yet known.

        That is the `group` that the user chose, or else the first group with points whose `where`
        the input meets. If none has a `where`, it is the last: subtasks widen, so the last one
        allows every valid input.
        """
        if group:
            return self._existing(folder_named(group))
        groups, described = self.groups_for_finds(), self._problem.authoring.input
        if not (described and described.groups.keys() & set(groups)):
            return groups[-1] if groups else ""
        met = (one for one in groups if given and not broken_rule(self._problem, one, given))
        return next(met, "")

    def costly_group(self, name: str) -> str:
        """The group through which failing this case costs points; "" if there is none."""
        return group if (group := case_names.group_of(name)) in self._costly else ""

    def costs_nothing(self, name: str) -> bool:
        """Whether a solution can fail this case and still earn every group's points."""
        if self._problem.authoring.shares_points:
            return False
        return bool(self._costly) and not self.costly_group(name)

    def point_out_costless(self, names: Iterable[str]) -> None:
        if costless := [name for name in names if self.costs_nothing(name)]:
            more = f" and {len(costless) - _NAMED:,} more" if len(costless) > _NAMED else ""
            warn(
                f"note: failing {', '.join(costless[:_NAMED])}{more} costs no points; "
                f"the groups with points are {', '.join(self._with_points)}"
            )

    def _existing(self, folder: str) -> str:
        folders = (case_names.split(case.name)[0] for case in self._problem.cases)
        known = dict.fromkeys(filter(None, (*(group.name for group in self._groups), *folders)))
        if folder and folder not in known:
            raise UsageError(f"has no group {folder}; {hint(folder, known)}", self._problem.path)
        return folder
