"""Which group a new case goes into, and whether failing it there costs points."""

from collections.abc import Iterable
from pathlib import Path

from judge.errors import UsageError, warn
from judge.model import Case, Problem
from judge.names import hint
from judge.sandbox.blob import Blob
from judge.workflows.author.descriptions import broken_rule

_NAMED = 3


class Placement:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._groups = list(problem.root.groups())
        self._with_points = [group.name for group in self._groups if group.points]
        self._costly = set(self._with_points)  # and those that they require
        for group in reversed(self._groups):
            if group.name in self._costly:
                self._costly.update(group.requires)
        self._cases: dict[str, Case] = {}

    def group_for_find(self, wanted: str = "", given: Blob | None = None) -> str:
        """The group for an input that the judge finds itself; "" for none, or for not yet known.

        That is the one that the user wants, or else the first with points whose rules it meets.
        Where no group has rules it is the last: subtasks widen, so that allows every valid input.
        """
        if not (wanted := wanted.rstrip("/")):
            described = self._problem.authoring.input
            if not (described and described.groups.keys() & set(self._with_points)):
                return self._with_points[-1] if self._with_points else ""
            met = (
                g for g in self._with_points if given and not broken_rule(self._problem, g, given)
            )
            return next(met, "")
        folders = (case.name.rpartition("/")[0] for case in self._problem.cases)
        known = dict.fromkeys(filter(None, (*(group.name for group in self._groups), *folders)))
        if wanted not in known:
            raise UsageError(f"has no group {wanted}; {hint(wanted, known)}", self._problem.path)
        return wanted

    def case(self, name: str) -> Case:
        """A new case under its group's rules, which are looked up once for each folder."""
        folder, given = name.rpartition("/")[0], Path(f"{name}.in")
        if folder not in self._cases:
            self._cases[folder] = self._problem.new_case(name, given)
        return self._cases[folder]._replace(name=name, input=given)

    def costly_group(self, name: str) -> str:
        """The group through which failing this case costs points; "" if there is none."""
        group, slash, _ = name.partition("/")
        return group if slash and group in self._costly else ""

    def costs_nothing(self, name: str) -> bool:
        """Whether a solution can fail this case and still earn every group's points."""
        return bool(self._costly) and not self.costly_group(name)

    def point_out_costless(self, names: Iterable[str]) -> None:
        if costless := [name for name in names if self.costs_nothing(name)]:
            more = f" and {len(costless) - _NAMED:,} more" if len(costless) > _NAMED else ""
            warn(
                f"note: failing {', '.join(costless[:_NAMED])}{more} costs no points; "
                f"the groups with points are {', '.join(self._with_points)}"
            )
