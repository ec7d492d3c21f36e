"""Writes a package's data/ folder: its cases, groups and scores."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from judge.errors import Unsupported
from judge.model import Case, Group, Problem

Files = dict[str, bytes | Path | None]  # by their path in the package; a Path is a case's file


class Subtask(NamedTuple):
    """A group of the package, which is one folder under data/secret."""

    group: str  # the problem's own name for it; "" for loose cases
    folder: str
    cases: list[Case]
    points: float = 0
    each: bool = False  # every case earns its share
    requires: tuple[str, ...] = ()

    @property
    def case_points(self) -> float:
        return self.points / len(self.cases) if self.each else self.points


def plain_name(name: str) -> str:
    """The name with only the characters that a package allows in a file's name."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name.replace("/", "-")).lstrip(".-") or "_"


def dump(settings: dict[str, Any]) -> bytes:
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).encode()


def case_files(folder: str, cases: list[Case], names: list[str]) -> Files:
    """Puts cases in a folder under `names`, numbered if the format would change their order."""
    files = Files()
    for case, name in zip(cases, _in_order(names), strict=True):
        files |= {f"{folder}/{name}.in": case.input, f"{folder}/{name}.ans": case.answer}
    return files


def subtasks(problem: Problem) -> list[Subtask]:
    """Lists the groups that go under data/secret.

    A sample is repeated there if it earns points, if another group requires it, or if the problem
    has no other cases. Cases outside any group become one subtask for each number of points.
    """
    has_secrets = any(not case.sample for case in problem.cases)
    loose: dict[float, list[Case]] = {}
    for case in problem.root.members:
        if isinstance(case, Case) and (case.points or not (case.sample and has_secrets)):
            loose.setdefault(case.points or 0, []).append(case)
    found = [Subtask("", "cases", own, p * len(own), each=p > 0) for p, own in loose.items()]
    required = {name for group in problem.root.groups() for name in group.requires}
    for group in problem.root.groups():
        is_needed = group.points or group.name in required or not has_secrets
        if cases := [case for case in group.cases() if is_needed or not case.sample]:
            found.append(_subtask(problem, group, cases))
    folders = _in_order([one.folder for one in found])
    return [one._replace(folder=name) for one, name in zip(found, folders, strict=True)]


class Data:
    """The data/ folder in one of Kattis's two formats, legacy or 2025-09."""

    def __init__(
        self, problem: Problem, legacy: bool, checker_scores: bool, tells_validator: bool
    ) -> None:
        """With `tells_validator`, the output validator is given each case's group and points."""
        self._problem, self._legacy = problem, legacy
        self._checker_scores, self._tells_validator = checker_scores, tells_validator
        self._subtasks = subtasks(problem)
        self._by_group = {one.group: one for one in self._subtasks}
        self._settings = "testdata.yaml" if legacy else "test_group.yaml"

    def files(self, flags: list[str]) -> Files:
        """Returns the whole folder. `flags` are the default output validator's."""
        problem, files = self._problem, Files()
        base = {} if self._legacy or not flags else {"output_validator_args": flags}
        samples = [case for case in problem.cases if case.sample]
        sample, secret = self._tops()
        if samples:
            files |= self._folder("data/sample", samples, base | sample)
        if self._legacy and problem.scored:
            root = {
                "on_reject": "continue",
                "grader_flags": "ignore_sample",
                "range": secret["range"],
            }
            files["data/testdata.yaml"] = dump(root)
        first, *others = self._subtasks
        if not (others or first.group or problem.scored):
            return files | self._folder("data/secret", first.cases, base)
        files |= self._folder("data/secret", [], base | secret)
        for one in self._subtasks:
            folder, scores = (
                f"data/secret/{one.folder}",
                self._scores(one) if problem.scored else {},
            )
            settings = base | scores | self._arguments(one, one)
            files |= self._folder(folder, one.cases, settings, is_group=True)
            for other in self._required(one) if self._legacy and problem.scored else ():
                copy = f"{folder}/0-{other.folder}"
                files |= self._folder(copy, other.cases, self._arguments(other, one))
        return files

    def _folder(
        self, folder: str, cases: list[Case], settings: dict[str, Any], is_group: bool = False
    ) -> Files:
        is_marked = settings or (is_group and not self._legacy)
        files: Files = {f"{folder}/{self._settings}": dump(settings)} if is_marked else {}
        names = [case.name.removeprefix(f"{case.group}/") for case in cases]
        return files | case_files(folder, cases, names)

    def _tops(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Returns the settings of data/sample and of data/secret."""
        total = _figure(sum(one.points for one in self._subtasks))
        if not self._problem.scored:
            return {}, {}
        if not self._legacy:
            return {}, {"max_score": total}
        sample = {"on_reject": "continue", "grader_flags": "first_error", "accept_score": 0}
        secret = {"on_reject": "continue", "grader_flags": "first_error accept_if_any_accepted"}
        if self._checker_scores:
            sample["output_validator_flags"] = "- 0"
        return sample | {"range": "0 0"}, secret | {"range": f"0 {total}"}

    def _scores(self, one: Subtask) -> dict[str, Any]:
        """The settings that score a subtask. Raises Unsupported if the format has none for it."""
        points = _figure(one.points)
        if self._legacy:
            if one.each and one.requires:
                raise self._cannot(f"that {one.group}, scored by each case, requires another group")
            return {
                "on_reject": "continue" if one.each else "break",
                "grader_flags": "first_error " + ("accept_if_any_accepted" if one.each else "min"),
                "accept_score": _figure(one.case_points),
                "range": f"0 {points}",
            }
        if points != int(points):
            raise self._cannot(f"a group's {points} points, which are no whole number")
        scores: dict[str, Any] = {"max_score": points, "score_aggregation": self._aggregation(one)}
        required = [self._by_group[name] for name in one.requires if name in self._by_group]
        if any(self._aggregation(other) != "pass-fail" for other in required):
            raise self._cannot(f"that {one.group} requires a group with partial points")
        return scores | (
            {"require_pass": [f"secret/{r.folder}" for r in required]} if required else {}
        )

    def _aggregation(self, one: Subtask) -> str:
        return "sum" if one.each else "min" if self._checker_scores and one.points else "pass-fail"

    def _arguments(self, home: Subtask, paying: Subtask) -> dict[str, Any]:
        """The validators' arguments for cases that belong to `home` and count for `paying`."""
        ending = "flags" if self._legacy else "args"
        found = {}
        if home.group or home is not paying:
            found[f"input_validator_{ending}"] = [home.folder]
        if self._tells_validator:
            scores = self._checker_scores and (
                self._legacy or self._aggregation(paying) != "pass-fail"
            )
            points = [f"{_figure(paying.case_points)}"] if scores else []
            found[f"output_validator_{ending}"] = [home.folder, *points]
        return {key: " ".join(words) if self._legacy else words for key, words in found.items()}

    def _required(self, one: Subtask) -> Iterator[Subtask]:
        """Yields every subtask that this one requires, directly or not.

        The legacy format has no dependencies between groups, so the subtask repeats their cases.
        """
        if one.requires and self._checker_scores:
            raise self._cannot(f"that {one.group} requires another group, under a checker's points")
        for other in (self._by_group[name] for name in one.requires if name in self._by_group):
            yield from (*self._required(other), other)

    def _cannot(self, what: str) -> Unsupported:
        name, other = ("legacy", "kattis-2025") if self._legacy else ("2025-09", "kattis")
        return Unsupported(
            f"the {name} format cannot say {what}; try --format {other}", self._problem.path
        )


def _subtask(problem: Problem, group: Group, cases: list[Case]) -> Subtask:
    each = bool(group.points) and group.scoring.score == "sum"
    if each and len({case.points for case in cases}) > 1:
        raise Unsupported(
            f"a package cannot give unequal points within group {group.name}", problem.path
        )
    return Subtask(group.name, group.name, cases, group.points or 0, each, group.requires)


def _in_order(names: list[str]) -> list[str]:
    """Numbers the names unless they are in byte order already, which is how a package is judged."""
    plain = list(map(plain_name, names))
    if plain == sorted(plain) and len({name.lower() for name in plain}) == len(plain):
        return plain
    return [f"{number:0{len(str(len(plain)))}}-{name}" for number, name in enumerate(plain, 1)]


def _figure(points: float) -> float:
    """Whole points as an int, so that YAML shows 10 and not 10.0."""
    return int(round(points, 9)) if round(points, 9) % 1 == 0 else points
