"""The spec's `groups` and `points`, which arrange the cases into the tree that is scored."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from judge.formats.casefolder import Pair
from judge.formats.keys import Key, Section
from judge.formats.kinds import POINTS, SIZE, TIME_LIMIT, Arguments, Choice, ListOf, Text
from judge.formats.spec.input_text import Where
from judge.model import Case, Comparison, Group, Limits, Scoring, case_names
from judge.names import hint

_INHERITED = "the problem's"


class GroupKeys(Section):
    points = Key(
        POINTS,
        "Earned if all of its cases are AC. If the checker gives points, the group earns the "
        "lowest of its cases' points, up to this.",
    )
    scoring = Key(
        Choice(("all", "each")),
        "With `all`, the points need every case. With `each`, every case earns an equal share.",
        default="all",
    )
    requires = Key(
        ListOf(Text()),
        "Earlier groups. If one of them fails, this one is skipped and earns nothing.",
        default=(),
    )
    where = Key(
        Where(),
        "[Rules for its inputs](inputs.md#groups), on top of those of the problem's `input`.",
    )
    validator_args = Key(Arguments(), "Arguments for the `validator`, on its inputs.", default=())
    time_limit = Key(TIME_LIMIT, "CPU time for one of its cases.", otherwise=_INHERITED)
    memory_limit = Key(SIZE, "Peak resident memory on its cases.", otherwise=_INHERITED)
    output_limit = Key(SIZE, "Standard output and files together.", otherwise=_INHERITED)


def arranged(
    listed: Mapping[str, GroupKeys],
    folders: list[str],
    pairs: list[Pair],
    limits: Limits,
    comparison: Comparison,
) -> Group:
    """The root of the tree of cases.

    Its members are the cases outside any folder, then the listed groups in the spec's order, and
    then a group for each of the other `folders`. If the spec lists no group, folders mean nothing,
    and every case is a member of the root. If any group has points, judging goes on after a
    failure.
    """
    points = [keys.points for keys in listed.values() if keys.points is not None]
    scored = bool(points)
    unpaid = 0 if scored else None  # beside groups with points, a checker can give no more
    by_group: dict[str, list[Case]] = {name: [] for name in listed}
    members: list[Case | Group] = []
    for pair in pairs:
        case = Case(*pair, limits, comparison, unpaid)
        if listed and (folder := case_names.group_of(pair.name)):
            by_group.setdefault(folder, []).append(case)
        else:
            members.append(case)
    for folder in folders if listed else ():
        by_group.setdefault(folder, [])

    earlier: list[str] = []
    for name, cases in by_group.items():
        group = Group(name, tuple(cases), scoring=Scoring(stop=not scored), limits=limits)
        if name in listed:
            _check_requirements(name, listed[name], earlier)
            group = _with_settings(group, listed[name], limits)
        members.append(group.map(group.own))
        earlier.append(name)
    total = sum(filter(None, points)) if scored else None
    return Group("", tuple(members), total, scoring=Scoring(stop=not scored))


def _check_requirements(name: str, keys: GroupKeys, earlier: list[str]) -> None:
    for required, item in zip(keys.requires, keys.source(GroupKeys.requires).items(), strict=True):
        if required not in earlier:
            text = f"{name} requires {required}, which is no group above it"
            raise item.error(f"{text}; {hint(required, earlier)}")


def _with_settings(group: Group, keys: GroupKeys, inherited: Limits) -> Group:
    group = group._replace(
        points=keys.points,
        requires=keys.requires,
        limits=Limits(
            keys.time_limit or inherited.time,
            keys.memory_limit or inherited.memory,
            keys.output_limit or inherited.output,
        ),
        validator_args=keys.validator_args,
    )
    share = keys.points
    if keys.scoring == "each":
        if share is None:
            text = f"{group.name} has no `points` for its cases to share"
            raise keys.error(GroupKeys.scoring, text)
        share /= max(len(group.members), 1)
    elif share is not None:  # each case is worth the whole, and the worst one counts
        group = group._replace(scoring=group.scoring._replace(score="min"))
    return group.map(lambda case: case._replace(points=share)) if share else group


def with_equal_shares(root: Group, points: float) -> Group:
    """Shares the problem's own `points` equally among all of its cases."""
    share = points / max(len(list(root.cases())), 1)

    def paid(member: Case | Group) -> Case | Group:
        if isinstance(member, Case):
            return member._replace(points=share)
        members = tuple(map(paid, member.members))
        own = round(share * len(members), 9) or None
        return member._replace(members=members, points=own, scoring=Scoring(stop=False))

    return Group("", tuple(map(paid, root.members)), points, scoring=Scoring(stop=False))


def misnamed(root: Group, listed: Mapping[str, GroupKeys], folders: list[str]) -> Iterator[str]:
    """Yields a note on each empty group, if there is a folder that it may have been meant for."""
    unlisted = [group.name for group in root.groups() if group.name not in listed]
    for group in root.groups():
        if unlisted and group.name not in folders:
            text = f"group {group.name} has no cases, but a folder has no group"
            yield str(listed[group.name].whole.error(f"{text}; {hint(group.name, unlisted)}"))
