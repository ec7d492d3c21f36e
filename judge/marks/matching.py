"""Finds the line of a course site's sheet for each student, and the lines for each group."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from judge.errors import UsageError
from judge.formats.roster import Roster
from judge.model import Sender
from judge.text import fold, name_letters, name_words

_SITES_WITH_LOGINS = ("blackboard",)  # their ids can be looked up in any sheet


class Absent(NamedTuple):
    name: str
    id: str


class Matched(NamedTuple):
    lines: dict[str, int]  # of the roster, by student
    absent: list[Absent]  # on the roster, and sent nothing
    strangers: list[str]  # sent something, and are not on it
    groups: dict[str, list[int]]  # the members' lines, by group
    renamed: list[str]  # those in `lines` whom the sheet gives a somewhat different name
    doubtful: dict[str, int]  # the line with the sender's id, which names someone else


def match(roster: Roster, senders: dict[str, Sender], is_required: bool = True) -> Matched:
    """Finds each sender's line of the sheet, or their members' lines if they are a group.

    If the download and the sheet come from one site, its id finds the line. But both Moodle and
    Canvas name a group's work just as they name a student's: with the group's name, and then the
    group's number (Moodle) or one member's id (Canvas). So the id counts only if the names agree
    too. A name that the sheet lists as a group's is that group's, whatever its number.

    Other students are matched by name in three passes, each looser than the last: the name as it
    is, its words in any order, and its letters alone. A match must be the only one, for the
    student and for the line. Raises UsageError if a match `is_required`, and nobody has one.
    """
    ids = {roster.id(line): line for line in roster.lines}
    of_site = [name for name, sender in senders.items() if sender.site == roster.site != ""]
    by_id = {name: ids[senders[name].id] for name in of_site if senders[name].id in ids}
    same = {name for name, line in by_id.items() if name == roster.name(line)}
    groups = _groups(roster, [name for name in of_site if name not in same])
    by_id = {name: line for name, line in by_id.items() if name not in groups}
    lines, renamed = _confirmed(roster, by_id)
    doubtful = {name: line for name, line in by_id.items() if name not in lines}

    others = {name: sender for name, sender in senders.items() if name not in of_site}
    for key in (str.casefold, _sorted_words, name_letters):
        rest = {name: sender for name, sender in others.items() if name not in lines}
        if rest:
            lines |= _by_name(roster, _other_lines(roster, lines.values()), rest, key)
    if rest_of_others := [name for name in others if name not in lines]:
        groups |= _groups(roster, rest_of_others)

    if is_required and not (lines or groups or doubtful):
        example = next(iter(senders), "anyone")
        advice = (
            "give the sheet of this assignment, or name a column with --id-column. "
            "For group work the sheet needs a column Group"
        )
        raise UsageError(f"has none of the students, such as {example}; {advice}", roster.path)
    members = (line for own in groups.values() for line in own)
    free = _other_lines(roster, (*lines.values(), *members, *doubtful.values()))
    absent = [Absent(roster.name(line), roster.id(line)) for line in free]
    strangers = [name for name in senders if name not in lines and name not in groups]
    return Matched(lines, absent, strangers, groups, renamed, doubtful)


def check_new_names(roster: Roster, senders: dict[str, Sender], others: dict[str, Sender]) -> None:
    """Raises UsageError if the sheet shows a new name to be that of a site's earlier student.

    Canvas's leeann may have the login alee. Files under that name would start a second student,
    whose mark, for these files alone, would go into the same cell.
    """
    from_site = {name: sender for name, sender in others.items() if sender.site}
    earlier = match(roster, from_site, is_required=False).lines
    taken = {line: name for name, line in earlier.items()}
    for name, line in match(roster, senders, is_required=False).lines.items():
        if line in taken and not senders[name].site:
            text = f"by the sheet, {name} is the student who was graded as {taken[line]}"
            raise UsageError(f"{text}; give their folder or file that name, to join the two")


def groups_of_copies(roster: Roster, senders: dict[str, Sender]) -> dict[str, str]:
    """Returns the group of each name that is an older Moodle's copy, as `Team Red-Ann Lee` is."""
    return {
        name: group
        for name, line in match(roster, senders, is_required=False).lines.items()
        if (group := roster.group(line)) and fold(name).startswith(fold(group + roster.name(line)))
    }


def _other_lines(roster: Roster, lines: Iterable[int]) -> list[int]:
    taken = set(lines)
    return [line for line in roster.lines if line not in taken]


def _groups(roster: Roster, names: list[str]) -> dict[str, list[int]]:
    """Returns the members' lines for each of these names that is exactly one group's.

    A site drops some characters from a group's name, so names are compared by their words, and
    then by their letters alone.
    """
    for members in roster.groupings():
        found: dict[str, str] = {}
        for key in (_words_in_order, name_letters):
            known = [(key(html.unescape(one)), one) for one in members if one not in found.values()]
            for name in names:
                fitting = [group for text, group in known if text == key(name)]
                if len(fitting) == 1 and key(name):
                    found.setdefault(name, fitting[0])
        claims = Counter(found.values())
        if groups := {name: members[group] for name, group in found.items() if claims[group] == 1}:
            return groups
    return {}


def _confirmed(roster: Roster, by_id: dict[str, int]) -> tuple[dict[str, int], list[str]]:
    """Keeps the matches by id that the names bear out, and lists those who have changed theirs.

    One word in common is taken for a change of name, but only in a class where someone's whole name
    agrees. `Team One` has a word in common with `Ann One` too.
    """
    if roster.trusts_ids:
        return by_id, []
    sure, renamed = [], []
    for name, line in by_id.items():
        bare = re.sub(rf"\b{re.escape(roster.id(line))}\b", "", name)  # as in `Bo Li (12)`
        if _is_same_name(bare, roster.name(line)) or roster.is_anonymous(line, name):
            sure.append(name)
        elif any(w.isalpha() and len(w) > 2 for w in _shared_words(bare, roster.name(line))):
            renamed.append(name)
    renamed = renamed if sure else []
    return {name: by_id[name] for name in (*sure, *renamed)}, renamed


def _is_same_name(name: str, listed: str) -> bool:
    """Whether a download's name is the sheet's, though either may have more words than the other.

    Canvas joins the words. A file's name may also have lost each letter that is not ASCII.
    """
    shared = _shared_words(name, listed)
    return (
        set(name_words(name)) <= set(name_words(listed))
        or shared == name_words(listed)
        or (len(shared) > 1 and "".join(shared) == name_letters(name))
        or fold(name) == fold(listed.encode("ascii", "ignore").decode())
    )


def _shared_words(name: str, listed: str) -> list[str]:
    return [word for word in name_words(listed) if word in name_letters(name)]


def _by_name(
    roster: Roster, free: list[int], senders: dict[str, Sender], key: Callable[[str], str]
) -> dict[str, int]:
    known: dict[str, set[int]] = {}
    for line in free:
        for cell in roster.identities(line):
            known.setdefault(key(cell), set()).add(line)
    found = {}
    for name, sender in senders.items():
        # Another site's numbers mean nothing in this sheet, but a login may be in it.
        own = key(sender.id if sender.site in _SITES_WITH_LOGINS else name)
        if own and len(known.get(own, ())) == 1:
            (found[name],) = known[own]
    claims = Counter(found.values())
    return {name: line for name, line in found.items() if claims[line] == 1}


def _words_in_order(name: str) -> str:
    """Tells `Team 1-1` from `Team 11`, which have the same letters."""
    return " ".join(name_words(name))


def _sorted_words(name: str) -> str:
    """Gives the same for `Lée, Ann` and ann_lee."""
    return " ".join(sorted(name_words(name)))
