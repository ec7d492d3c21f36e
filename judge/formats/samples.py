"""Marks the samples of a problem that is not a package, and puts them first."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.errors import short_path
from judge.files.document import Value
from judge.formats import generation_file
from judge.model import Case, Group, case_names
from judge.model.case_names import SamplePatterns
from judge.names import count_text, hint, natural


def marked_and_first(root: Group, listed: SamplePatterns) -> Group:
    """The cases with their samples marked, in the order of judging.

    A sample is the one failure that anyone may be shown, so it runs early. Folders that hold
    only samples run before everything else, and within each group the samples run first. No case
    leaves its group, and no group passes one that it requires, so the order changes no score.
    """
    if not any(case_names.is_sample(case.name, listed) for case in root.cases()):
        return root
    positions = itertools.count()

    def marked(member: Case | Group) -> Case | Group:
        if isinstance(member, Case):
            sample = case_names.is_sample(member.name, listed)
            return member._replace(sample=sample, position=next(positions))
        group = member._replace(position=next(positions))
        return _samples_first(group._replace(members=tuple(map(marked, member.members))))

    return _samples_first(root._replace(members=tuple(map(marked, root.members))))


def _samples_first(parent: Group) -> Group:
    """Orders a group's own members: folders of samples, then other samples, then the rest."""
    cases = [member for member in parent.members if isinstance(member, Case)]
    with_secrets = {case_names.split(case.name)[0] for case in cases if not case.sample}
    early_groups: set[str] = set()
    sample_folders: list[Case | Group] = []
    samples: list[Case | Group] = []
    others: list[Case | Group] = []
    for member in parent.members:
        if isinstance(member, Group):
            only_samples = member.members and all(case.sample for case in member.cases())
            if is_early := only_samples and early_groups.issuperset(member.requires):
                early_groups.add(member.name)
            (sample_folders if is_early else others).append(member)
        elif member.sample:
            folder = case_names.split(member.name)[0]
            is_sample_folder = folder != parent.name and folder not in with_secrets
            (sample_folders if is_sample_folder else samples).append(member)
        else:
            others.append(member)
    return parent._replace(members=(*sample_folders, *samples, *others))


def unmatched(listed: Value, cases: list[str], to_generate: list[str]) -> Iterator[str]:
    """Yields a note on each pattern that covers none of the cases with these names.

    The patterns are the items of a list, such as `samples`, or the keys of a mapping.
    """
    items = ((item.text(), item) for item in listed.items())
    for pattern, item in listed.mapping().items() if listed.is_mapping else items:
        if not case_names.covers_any(pattern, cases + to_generate):
            advice = _nearest(pattern, sorted(cases, key=natural) + to_generate)
            yield str(item.error(f"{listed.key} names {pattern}, which matches no case; {advice}"))


def _nearest(pattern: str, names: list[str]) -> str:
    for folder, stem in map(case_names.split, names):
        if case_names.covers(pattern, stem):
            return f"did you mean {case_names.join(folder, pattern)}?"
    advice = hint(pattern, names)
    return advice if len(advice) <= 200 else "`judge case list` gives their names"


def published_edges(names: Iterable[str], listed: SamplePatterns, folder: Path) -> Iterator[str]:
    """A note if cases that `--edges` made are samples, and the spec does not name them in full."""
    suspects = [
        name
        for name in names
        if generation_file.EDGE_PREFIX in name  # the quickest test comes first
        and case_names.split(name)[1].startswith(generation_file.EDGE_PREFIX)
        and case_names.is_sample(name, listed)
        and name not in (listed or ())
    ]
    edges = generation_file.edges(generation_file.read(folder) or {}) if suspects else ()
    if published := [name for name in suspects if name in edges]:
        yield (
            f"{short_path(folder)}: anyone may see {count_text(len(published), 'case')} that "
            f"--edges made, such as {published[0]}; `judge case generate {folder.name} --edges` "
            "removes those that are samples, unless `samples` gives their whole names"
        )
