"""Gives each student a name that no other has."""

from collections import Counter

from judge.names import common_prefix
from judge.workflows.teach.intake.download import Download
from judge.workflows.teach.intake.layouts.base import Person
from judge.workflows.teach.intake.problem_names import ProblemNames


def names(people: list[Person], download: Download, problems: ProblemNames) -> list[str]:
    """Returns a name for each person, in order.

    A person is named after their file or folder, unless the folders above it or a GitHub login
    tell people apart better. Those who still share a name get in brackets the first of these that
    differs: their site id, their folder, their file. Any who remain alike are numbered.
    """
    found = [person.place[-1] or person.place[-2] for person in people]
    for number, name in (_by_folders(people, problems) | _logins(people, download)).items():
        found[number] = name
    for tag in (_site_id, _folder, _file):
        counts = Counter(found)
        tagged = Counter(zip(found, map(tag, people), strict=True))
        found = [
            f"{name} ({tag(one)})" if tag(one) and tagged[name, tag(one)] < counts[name] else name
            for name, one in zip(found, people, strict=True)
        ]
    seen = Counter[str]()
    for number, name in enumerate(found):
        seen[name] += 1
        found[number] = f"{name} #{seen[name]}" if seen[name] > 1 else name
    return found


def _by_folders(people: list[Person], problems: ProblemNames) -> dict[int, str]:
    """Names people after the part in which their paths differ, as in class/*/hw/t.py.

    This applies to those who are alone in their folder, and only if their own files or folders do
    not tell them apart. The folders that all the paths start or end with are dropped.
    """
    folders = Counter(person.place[:-1] for person in people)
    apart = {
        n: p.place for n, p in enumerate(people) if p.place[:-1] and folders[p.place[:-1]] == 1
    }
    ends = [place[-1] for place in apart.values()]
    are_names = len(set(ends)) == len(ends) and all(
        e and not problems.is_generic_name(e) for e in ends
    )
    if len(apart) < 2 or are_names:
        return {}
    paths = [list(place[:-1]) for place in apart.values()]
    for end in (0, -1):
        while all(len(path) > 1 for path in paths) and len({path[end] for path in paths}) == 1:
            for path in paths:
                path.pop(end)
    firsts = [path[0] for path in paths]
    unique = len(set(firsts)) == len(firsts)
    return dict(zip(apart, firsts if unique else map("/".join, paths), strict=True))


def _logins(people: list[Person], download: Download) -> dict[int, str]:
    """Names people after their logins, where GitHub Classroom has made ASSIGNMENT-LOGIN/."""
    tops = {n: p.parts[0][1] for n, p in enumerate(people) if p.parts[0][0] == "" and p.place[:-1]}
    clones = {number: top for number, top in tops.items() if download.has(top, ".git")}
    prefix = common_prefix([top.name for top in clones.values()] or [""]).rpartition("-")[0]
    if len(clones) < 2 or not prefix:
        return {}
    named = {n: top.name for n, top in tops.items() if top.name.startswith(f"{prefix}-")}
    return {number: name.removeprefix(f"{prefix}-") for number, name in named.items()}


def _site_id(person: Person) -> str:
    return person.sender.id


def _folder(person: Person) -> str:
    return person.place[-2] if len(person.place) > 1 else ""


def _file(person: Person) -> str:
    return person.parts[0][1].name
