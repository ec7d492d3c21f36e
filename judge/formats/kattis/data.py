"""A package's data/ folder, as a tree of groups and cases.

Each folder may have a file of settings, and each case one of its own. A setting holds for
everything below it until another replaces it, except for those in `_NOT_INHERITED`. In the legacy
format every folder is a group. In 2025-09 only sample/, secret/ and folders with a file of settings
are, and the cases of any other folder belong to the group above it.
"""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from judge.errors import Unsupported, UsageError, short_path
from judge.files import document
from judge.files.document import Fields, Value
from judge.formats import tolerances
from judge.formats.kattis.programs import entries
from judge.model import Case, CheckerPoints, Comparison, Group, Limits, Program, Scoring
from judge.model.authoring import Constants

_SETTINGS_FILES = ("test_group.yaml", "testdata.yaml")
_INPUTS = (".in", ".in.statement", ".interaction")  # the last two are for the statement alone
_LEGACY_SCORING = {"on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"}
_NOT_INHERITED = ("max_score", "score_aggregation", "require_pass", "scoring")
_TOLERANCES = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}
_SCORE_MODES: tuple[Literal["sum", "min", "max", "avg"], ...] = ("sum", "min", "max", "avg")
_VERDICT_MODES: dict[str, Literal["worst", "first", "accept"]] = {
    "worst_error": "worst",
    "first_error": "first",
    "always_accept": "accept",
}


def comparison(flags: tuple[str, ...], place: Path) -> Comparison:
    """The comparison that the format's default output validator makes under these flags."""
    mode: Literal["tokens", "spaces"] = "spaces" if "space_change_sensitive" in flags else "tokens"
    bounds: dict[str, float] = {}
    words = (word for word in flags if word not in ("space_change_sensitive", "case_sensitive"))
    for word in words:
        try:
            kinds, bound = _TOLERANCES[word], float(next(words, ""))
        except (KeyError, ValueError):
            raise UsageError(f"the default validator cannot take the flag {word}", place) from None
        if not 0 <= bound < math.inf:
            raise UsageError(f"{word} must be a number from 0 up, not {bound:g}", place)
        bounds |= dict.fromkeys(kinds, bound)
    ignore_case = "case_sensitive" not in flags
    return Comparison(mode, bounds.get("absolute"), bounds.get("relative"), ignore_case, False)


def wide_tolerances(flags: Value) -> Iterator[str]:
    """Yields a note on each tolerance that is likely to be a typo. `comparison` must run first."""
    for _, words in _by_name(flags):
        for word, figure in zip(words, words[1:], strict=False):
            if word in _TOLERANCES:
                yield from tolerances.note_if_wide(word, figure, flags)


class DataReader(NamedTuple):
    """Reads `data/`, given what problem.yaml says."""

    top: Path
    limits: Limits
    flags: tuple[str, ...]  # for the output validator, before a group's own
    custom_validator: bool
    scored: bool
    legacy: bool
    grader: Program | None
    constants: Constants
    notes: list[str]  # `root` adds to these two
    faults: list[str]

    def root(self) -> Group:
        data = self
        if not self.legacy:  # the drafts kept the old way of scoring
            files = self.top.rglob("testdata.yaml")
            data = self._replace(legacy=any(_LEGACY_SCORING & set(self._read(f)) for f in files))
        root = data._group(self.top, document.read(self.top, optional=True).mapping())
        if not any(member.name == "secret" for member in root.members):
            self.faults.append(self._no_secret_data())
        return root

    def _no_secret_data(self) -> str:
        text = f"{short_path(self.top / 'secret')} has no cases, so only samples can be judged"
        if (self.top.parent / "generators/generators.yaml").is_file():
            return f"{text}; make them from generators/generators.yaml, with BAPCtools' `generate`"
        return f"{text}; it takes NAME.in with NAME.ans"

    def _read(self, path: Path) -> Fields:
        """Reads a file of settings, with the package's constants filled in."""
        text = path.read_bytes()
        for token, value in self.constants:
            text = text.replace(token.encode(), value.encode())
        return document.parse(text, path).mapping()

    def _inherit(self, above: Fields, files: list[Path]) -> Fields:
        settings = Fields(above.parent)
        settings.update({key: value for key, value in above.items() if key not in _NOT_INHERITED})
        for file in filter(Path.is_file, files):
            settings.update(self._read(file))
        return settings

    def _name(self, path: Path) -> str:
        return "" if path == self.top else str(path.relative_to(self.top))

    def _group(self, folder: Path, above: Fields) -> Group:
        settings = self._inherit(above, [folder / name for name in _SETTINGS_FILES])
        group = Group(self._name(folder), tuple(self._members(folder, settings)))
        if not self.scored:
            return group
        return self._legacy_scores(group, settings) if self.legacy else _scores(group, settings)

    def _members(self, folder: Path, settings: Fields) -> list[Case | Group]:
        members: list[Case | Group] = []
        for path in sorted(entries(folder), key=lambda path: path.name.removesuffix(".in")):
            if folder == self.top and path.name not in ("sample", "secret"):
                continue
            if path.suffix == ".in" and not path.is_dir():
                members.append(self._case(path, settings))
            elif path.suffix == ".ans" and not path.is_dir():
                if not any(os.path.lexists(path.with_suffix(end)) for end in _INPUTS):
                    self.faults.append(
                        f"{short_path(path)} has no input beside it, so it is no case"
                    )
            elif path.is_dir() and path.suffix != ".files":
                if path.is_symlink() and folder.resolve().is_relative_to(path.resolve()):
                    raise UsageError("is a link to a folder above it; remove it", path)
                marked = any((path / name).is_file() for name in _SETTINGS_FILES)
                if not (self.legacy or marked or folder == self.top):
                    members += self._members(path, settings)
                elif (group := self._group(path, settings)).members:
                    members.append(group)
        return members

    def _case(self, path: Path, above: Fields) -> Case:
        settings = self._inherit(above, [path.with_suffix(".yaml")])
        own_flags = settings["output_validator_args"] or settings["output_validator_flags"]
        flags = (*self.flags, *(word for _, words in _by_name(own_flags) for word in words))
        answer, files = path.with_suffix(".ans"), path.with_suffix(".files")
        how = Comparison()
        if not self.custom_validator:
            how = comparison(flags, path.parent)
            self.notes.extend(wide_tolerances(own_flags))
        return Case(
            self._name(path).removesuffix(".in"),
            path,
            answer if answer.exists() else None,
            self.limits,
            how,
            args=settings["args"].words(),
            files=files if files.is_dir() else None,
            checker_args=flags,
            validator_args=_by_name(
                settings["input_validator_args"] or settings["input_validator_flags"]
            ),
            sample=self._name(path).startswith("sample/"),
        )

    def _legacy_scores(self, group: Group, settings: Fields) -> Group:
        """Gives a group the scoring that the legacy format's `grader_flags` and scores describe."""
        flags = settings["grader_flags"].words()
        custom = settings["grading"].text() == "custom"
        if custom and not self.grader:
            raise settings["grading"].error("asks for a custom grader, and graders/ holds none")
        scoring = Scoring(
            score=next((mode for f in flags[::-1] for mode in _SCORE_MODES if mode == f), "sum"),
            verdict=next((_VERDICT_MODES[f] for f in flags[::-1] if f in _VERDICT_MODES), "worst"),
            any_accepted="accept_if_any_accepted" in flags,
            stop=settings["on_reject"].choice(("break", "continue"), "break") == "break",
            ignore=("sample",) if "ignore_sample" in flags else (),
            grader=self.grader if custom else None,
            grader_args=flags,
        )
        least, most = settings["range"].parsed(_range, (-math.inf, math.inf))
        group = _with_points(
            group,
            points=settings["accept_score"].number(1.0, -math.inf),
            reject_points=settings["reject_score"].number(0.0, -math.inf),
            checker_points=CheckerPoints.FREE,
        )
        return group._replace(
            points=most if most < math.inf else None,
            scoring=scoring,
            score_range=None if group.name == "sample" else (least, most),
        )


def _range(text: str) -> tuple[float, float]:
    ends = [float(word) for word in text.split()]
    if len(ends) != 2 or not ends[0] <= ends[1]:
        raise ValueError("write the lowest and the highest score, as in `0 100`")
    return ends[0], ends[1]


def _scores(group: Group, settings: Fields) -> Group:
    """Gives a group the scoring that 2025-09 describes with `max_score` and `score_aggregation`."""
    if settings["static_validation_score"]:
        raise Unsupported(
            "static validation is not supported", settings["static_validation_score"].path
        )
    if group.name == "sample":
        return _with_points(group, None, CheckerPoints.IGNORED)
    if group.name == "":
        secret = [m.points for m in group.members if m.name == "secret"]
        scoring = Scoring(stop=False, ignore=("sample",))
        return group._replace(points=secret[0] if secret else None, scoring=scoring)

    draft, is_secret = settings["scoring"].mapping(), group.name == "secret"
    most = settings["max_score"] or draft["score"]
    points = None if most.text() == "unbounded" else most.number(100.0 if is_secret else None)
    how = (settings["score_aggregation"] or draft["aggregation"]).choice(
        ("pass-fail", "sum", "min"), "sum" if is_secret else "pass-fail"
    )
    if how == "pass-fail":
        scoring = Scoring("all")
        group = _with_points(group, None, CheckerPoints.FORBIDDEN)
    else:
        scoring = Scoring("sum" if how == "sum" else "min", stop=how == "min")
        share = len(group.members) if how == "sum" else 1
        group = _with_points(group, points and points / max(share, 1), CheckerPoints.CHECKED)
    requires = tuple(item.text() for item in settings["require_pass"].items())
    score_range = None if points is None else (0, points)
    return group._replace(
        points=points, requires=requires, scoring=scoring, score_range=score_range
    )


def _with_points(
    group: Group, points: float | None, checker_points: CheckerPoints, reject_points: float = 0
) -> Group:
    """Gives these points to the group's own cases, and not to those of groups below it."""
    members = (
        member._replace(points=points, reject_points=reject_points, checker_points=checker_points)
        if isinstance(member, Case)
        else member
        for member in group.members
    )
    return group._replace(members=tuple(members))


def _by_name(flags: Value) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Arguments for validators, each with its validator's name, or with "" if for all."""
    if not flags.is_mapping:
        return (("", flags.words()),) if flags else ()
    fields = flags.mapping()
    if "name" in fields:
        return ((fields["name"].text(), fields["flags"].words()),)
    return tuple((name, value.words()) for name, value in fields.items())
