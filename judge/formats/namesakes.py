"""Ids for the problems of a set, where several have one name."""

from collections import Counter
from collections.abc import Iterator, Sequence

from judge.model import Problem


def distinct_ids(problems: Sequence[Problem]) -> list[str]:
    """An id for each problem. One whose name is its own keeps it.

    The others get their parent folder before the name: day1-a and day2-a. Those that still clash,
    with each other or with any other problem, get the folder above that too, and so on. The result
    depends on where the problems lie and not on their order, so reordering a set changes no id.
    """
    ids = [problem.id for problem in problems]
    shared = {id for id, uses in Counter(ids).items() if uses > 1}
    longer = {
        number: _longer_ids(problem, problems)
        for number, problem in enumerate(problems)
        if problem.id in shared
    }
    while True:
        uses = Counter(ids)
        clashing = [number for number in longer if uses[ids[number]] > 1]
        if not clashing:
            return ids
        for number in clashing:
            # Paths such as x/y-z/a and x-y/z/a spell one id to the end; then their order decides.
            ids[number] = next(longer[number], f"{ids[number]}-{number + 1}")


def _longer_ids(problem: Problem, problems: Sequence[Problem]) -> Iterator[str]:
    """Yields ever longer ids for a problem, each with one more of the folders above it."""
    place, id = problem.archive or problem.path, problem.id
    folders = [(other.archive or other.path).parent for other in problems if other.id == id]
    if folders.count(place.parent) > 1:  # no folder tells a/ from a.zip, so the file's name must
        id = place.name.replace(".", "-")
    for folder in reversed(place.parent.parts[1:]):
        id = f"{folder}-{id}"
        yield id
