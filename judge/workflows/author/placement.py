"""For `cli/mutate.py`, until it uses CaseSet itself."""

from judge.cases.case_set import CaseSet


class Placement(CaseSet):
    group_for_find = CaseSet.folder_for_find
