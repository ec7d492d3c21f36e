"""What a solution's debug build found, when a class is graded with the checks on."""

from typing import NamedTuple

from judge.model.report import CaseResult


class Finding(NamedTuple):
    """A case that fails with the checks on, and did not fail in this way without them."""

    case: CaseResult  # of the debug build
    passed: bool  # whether the ordinary build passed it, and so was right only by luck

    def for_outsider(self) -> "Finding":
        return self._replace(case=self.case.for_outsider())


class Checked(NamedTuple):
    findings: tuple[Finding, ...] = ()
    warnings: str = ""  # the compiler's and the judge's, from both builds
    gap: str = ""  # why some or all of it was not checked
