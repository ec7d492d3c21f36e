"""Puts a generated input into words, such as "n = m = 100,000; x: among the values of a"."""

import itertools
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from enum import Enum

from judge.inputs import named_shapes
from judge.inputs.description import Description, lines_in
from judge.inputs.graphs import Form
from judge.inputs.roles import Roles
from judge.inputs.traits import (
    DEFAULTS,
    FORM,
    Attack,
    Constant,
    Kind,
    MainLetter,
    Mix,
    Multiples,
    Option,
    Period,
    Related,
    Repeats,
    Shape,
    Tests,
    Trait,
)

_MOST_LEADING = 3  # sizes that are given though the shape makes no choice for them
_TESTS, _GRAPH = "<tests>", "<graph>"  # subjects that go without saying
_LIKE = "a graph like "  # a tree, but with more edges or fewer


def caption(
    description: Description,
    roles: Roles,
    shape: Shape,
    largest: Mapping[str, int],
    unmet: Set[Trait],
) -> str:
    """`largest` has the largest value that the input gave to each size and scalar.

    `unmet` has the traits whose choice the rules did not allow, so that it is not claimed.
    """
    nodes = [name for graph, _ in roles.graphs for name in sorted(graph.high.names)]
    if FORM in unmet and shape in named_shapes.GRAPHS:
        shape = shape._replace(text=_LIKE + shape.text)
    elif len(nodes) == 1 and shape in (named_shapes.RANDOM, *named_shapes.GRAPHS):
        kind = Form.SPARSE if roles.graphs[0][0].tree else Form.RANDOM
        text = kind.value if shape == named_shapes.RANDOM else shape.text
        return f"{text} of {_figure(largest.get(nodes[0], 0))} nodes"
    figures = _figures(description, _shown_names(roles, shape), largest)
    if shape.text:
        kinds = {trait.kind for trait, _ in shape.choices} - {Kind.FORM}
        is_bent = any(trait.kind in kinds for trait in unmet)
        text = shape.text + (" as far as the rules allow" if is_bent else "")
        return ", ".join(filter(None, (text, figures)))
    return "; ".join(filter(None, (figures, *_phrases(description, roles, shape, unmet))))


def _shown_names(roles: Roles, shape: Shape) -> list[str]:
    """Returns the sizes and scalars that matter most, and those that the shape chooses."""
    shown = set(roles.leading()[:_MOST_LEADING])
    shown |= set() if shape.option(Kind.TESTS) is Tests.ONE else roles.tests
    for (kind, name), _ in shape.choices:
        if kind in (Kind.SIZE, Kind.SCALAR):
            shown |= {name} if name or shape.text else set(roles.scalars)
    return [name for name in roles.names if name in shown]


def _figures(description: Description, names: list[str], largest: Mapping[str, int]) -> str:
    def label(name: str) -> str:
        return f"len({name})" if description.domains[name].letters else name

    domains = description.domains  # `largest` holds only whole numbers.
    known = (n for n in names if n in largest and not (domains[n].choices or domains[n].digits))
    equal = itertools.groupby(known, key=lambda name: _figure(largest[name]))
    return ", ".join(" = ".join([*map(label, same), value]) for value, same in equal)


def _figure(value: int) -> str:
    return f"{value:,}" if abs(value) < 10**20 else f"{Decimal(value):.2e}".replace("+", "")


def _phrases(
    description: Description, roles: Roles, shape: Shape, unmet: Set[Trait]
) -> Iterator[str]:
    """Yields a phrase for each variable, or set of variables, about which the shape chooses."""
    said: dict[str, list[str]] = {}
    for trait, option in shape.choices:
        if isinstance(option, Mix):
            yield _mix(description, trait, option)
        elif trait.kind in (Kind.SIZE, Kind.SCALAR) and not isinstance(option, Related):
            continue  # Its figure says it.
        elif trait.name and option is DEFAULTS.get(trait.kind):
            continue  # It goes without saying.
        elif trait == FORM and FORM in unmet:
            said.setdefault(_GRAPH, []).append(_LIKE + _words(option))
        elif subject := _subject(roles, shape, trait, unmet):
            said.setdefault(subject, []).append(_words(option))
    alike: dict[str, list[str]] = {}
    for subject, phrases in said.items():
        alike.setdefault(", ".join(phrases), []).append(subject)
    for text, subjects in alike.items():
        yield text if subjects[0] in (_TESTS, _GRAPH) else f"{', '.join(subjects)}: {text}"


def _subject(roles: Roles, shape: Shape, trait: Trait, unmet: Set[Trait]) -> str:
    """Returns the variables that a choice holds for. It skips any with a choice of its own."""
    if trait.name:
        return "" if trait in unmet else trait.name
    if trait.kind is Kind.TESTS:
        return _TESTS
    if trait.kind in (Kind.FORM, Kind.NUMBERING):
        return _GRAPH
    names = roles.words if trait.kind in (Kind.WORDS, Kind.LETTER) else roles.columns
    left_out = {*unmet, *dict(shape.choices)}
    return ", ".join(name for name in names if Trait(trait.kind, name) not in left_out)


def _words(option: Option) -> str:
    match option:
        case Attack():
            return option.text
        case Related(relation, other):
            return f"{relation.value} {other}"
        case Constant(value):
            return f"all {_figure(value)}"
        case Multiples(step):
            return f"multiples of {_figure(step)}"
        case Repeats(times):
            return f"each value {times:,} times"
        case Period(text):
            return f"`{text}` over and over"
        case MainLetter(letter):
            return f"with `{letter}` as the main letter"
    assert isinstance(option, Enum)
    return str(option.value)


def _mix(description: Description, trait: Trait, mix: Mix) -> str:
    named = (line for line in lines_in(description.items) if trait.name in ("", str(line.line)))
    line = max(named, key=lambda one: len(one.alternatives))
    first, then = (named_shapes.alternative_text(line, number) for number in mix)
    return f"mostly `{first}`" if mix.first == mix.then else f"first `{first}`, then `{then}`"
