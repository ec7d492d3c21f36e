"""Pascal: the submission is a unit, which the driver names in its `uses`."""

import re

from judge.errors import CompileError
from judge.languages.driving import Driving, Side, beside
from judge.languages.quirks.pascal import STANDARD_UNITS

_UNIT = r"""(?i)[\s"']*+unit\s++(\w++)"""
_ROUTINE = r"(?i)\b(?:function|procedure)\s++(\w++)"


class PascalDriving(Driving):
    what_to_check = "its parameters, and that it is listed under `interface`"
    error = r"(?m)^(?P<file>[^\s(]++)\((?P<text>\d+,\d+\) Fatal: Syntax error.*)"

    def definitions(self, code: str) -> dict[str, int]:
        unit = re.match(_UNIT, code)
        return {unit[1].lower(): unit.start(1)} if unit else {}

    def members(self, code: str) -> dict[str, int]:
        return {found[1]: found.start() for found in re.finditer(_ROUTINE, code)}

    def wanted(self, driver: Side) -> set[str]:
        """The units that it uses, less those that it has, if that leaves any."""
        clauses = " ".join(re.findall(r"(?i)\buses\s([^;]*)", self.code(driver))).lower()
        used = set(re.findall(r"\w+", clauses)).difference(STANDARD_UNITS)
        codes = map(self.quirks.masked, driver.files.values())
        return used.difference(*map(self.definitions, codes)) or used

    def solution_names(self, solution: Side, driver: Side) -> dict[str, str]:
        """A unit's file must have its name. It takes the place of one that came with the driver."""
        wanted = self.wanted(driver)
        units = self.definitions(self.quirks.masked(solution.files[solution.main]))
        if not (unit := next(iter(wanted & units.keys()), "")):
            needed = " or ".join(f"`unit {name};`" for name in sorted(wanted))
            raise CompileError(f"The driver uses a unit, so {solution.main} must start {needed}")
        return {solution.main: beside(solution.main, f"{unit}.pas")}

    def driver_names(self, solution: Side, driver: Side) -> dict[str, str]:
        (unit,) = self.solution_names(solution, driver).values()
        names = super().driver_names(solution, driver).items()
        return {k: name for k, name in names if name.lower().replace(".pp", ".pas") != unit.lower()}

    def names_missed(self, said: str, driver: Side) -> list[str]:
        code = self.code(driver)
        names = re.findall(r'Error: (?:Identifier not found|.* for call to) "(\w+)"', said)
        return [name for name in names if re.search(rf"(?i)\b{name}\s*+\(", code)]
