"""The shapes that have names. Each is an edge case, and a starting point for `explain`."""

from collections.abc import Iterator

from judge.inputs.description import INDEX, Description, Line, lines_in
from judge.inputs.graphs import Form, Numbering
from judge.inputs.roles import Roles
from judge.inputs.sequences import Numbers, Order
from judge.inputs.special_numbers import Special
from judge.inputs.traits import (
    FORM,
    NUMBERING,
    NUMBERS,
    ORDER,
    SCALARS,
    TESTS,
    WORDS,
    Kind,
    Level,
    Mix,
    Shape,
    Tests,
    Trait,
    shape,
)
from judge.inputs.words import Words

_MOST_LONE = 8  # scalars, for each of which there is a shape
_LEAST_FOR_PRIMES = 1000  # In a narrower range, random values hold enough primes.

RANDOM = shape("random", "random values")
LOWEST = shape(
    "lowest",
    "the lowest values",
    {
        NUMBERS: Numbers.LOWEST,
        SCALARS: Level.LOWEST,
        WORDS: Words.FIRST,
        FORM: Form.STAR,
        NUMBERING: Numbering.IN_ORDER,
    },
)
_HIGHEST = shape(
    "highest",
    "the highest values",
    {
        NUMBERS: Numbers.HIGHEST,
        SCALARS: Level.HIGHEST,
        WORDS: Words.LAST,
        FORM: Form.PATH,
        NUMBERING: Numbering.IN_ORDER,
    },
)
_ORDERS = (
    shape("sorted", "sorted values", {ORDER: Order.SORTED}),
    shape("reversed", "values in falling order", {ORDER: Order.REVERSED}),
    shape("zigzag", "values low and high by turns", {ORDER: Order.ZIGZAG}),
    shape("rise-and-fall", "values that rise and then fall", {ORDER: Order.ORGAN_PIPE}),
)
_TREES = (
    *(
        shape(name, form.value, {FORM: form, NUMBERING: Numbering.IN_ORDER})
        for name, form in (
            ("path", Form.PATH),
            ("star", Form.STAR),
            ("caterpillar", Form.CATERPILLAR),
            ("binary-tree", Form.BINARY),
        )
    ),
    shape("shuffled-path", "a shuffled path", {FORM: Form.PATH}),
)
_DENSITIES = (
    shape("sparse", Form.SPARSE.value, {FORM: Form.SPARSE}),
    shape("dense", Form.DENSE.value, {FORM: Form.DENSE}),
)
GRAPHS = _TREES + _DENSITIES
_WORDS = (
    shape("one-letter", "words of one letter", {WORDS: Words.FIRST}),
    shape("almost-one-letter", "one letter but for the last", {WORDS: Words.ALMOST}),
    shape("periodic", "periodic words", {WORDS: Words.PERIODIC}),
    shape("two-letters", "words of two letters", {WORDS: Words.TWO}),
    shape("palindrome", "palindromes", {WORDS: Words.PALINDROME}),
)
_TESTS = (
    shape("many-tests", Tests.MANY.value, {TESTS: Tests.MANY}),
    shape("mixed-tests", Tests.MIXED.value, {TESTS: Tests.MIXED}),
)


def applicable(description: Description) -> list[Shape]:
    """Returns the shapes that can differ under this description, the likeliest to matter first."""
    roles = Roles(description)
    return [
        RANDOM,
        *_of_sizes(roles),
        *_of_values(description, roles),
        *(_HIGHEST, LOWEST),
        *(_TESTS if roles.tests else ()),
        *_of_scalars(roles),
        *_of_alternatives(description),
    ]


def _of_sizes(roles: Roles) -> Iterator[Shape]:
    """Yields, for each size that shares a limit, the shape in which it takes all of that."""
    for name, rivals in roles.rivals.items():
        levels = {Trait(Kind.SIZE, rival): Level.LOWEST for rival in rivals}
        levels[Trait(Kind.SIZE, name)] = Level.HIGHEST
        yield shape(f"only-{name}-high", f"a large {name} alone", levels)


def _of_values(description: Description, roles: Roles) -> Iterator[Shape]:
    domains = description.domains
    columns = [domains[name] for name in roles.columns]
    if roles.has_trees:
        yield from _TREES if all(graph.tree for graph, _ in roles.graphs) else GRAPHS
    if any(domain.letters for domain in domains.values()):
        yield from _WORDS
    if any(not domain.sorted and INDEX not in domain.end_names for domain in columns):
        yield from _ORDERS
    if any(not domain.distinct for domain in columns):
        yield shape("few-values", "a few values that repeat", {NUMBERS: Numbers.FEW})
    if any(domain.complete for domain in columns):
        yield shape("one-cycle", "a permutation of one cycle", {ORDER: Order.ROTATED})
    if any(domain.end_names & roles.many for domain in columns):
        yield shape("widest", "the widest ranges", {NUMBERS: Numbers.SPREAD})
    free = [name for name in (*roles.columns, *roles.scalars) if may_be_factored(description, name)]
    if any(roles.tops.get(name, 0) >= _LEAST_FOR_PRIMES for name in free):
        primes = {Trait(roles.kind_of(name), name): Special.PRIME for name in free}
        yield shape("primes", "large primes", primes)


def may_be_factored(description: Description, name: str) -> bool:
    """Whether a variable is a plain integer. One whose range has names is usually a position."""
    domain = description.domains[name]
    is_tied = domain.end_names or domain.conditions or domain.complete
    return not (is_tied or domain.digits or domain.is_word)


def _of_scalars(roles: Roles) -> Iterator[Shape]:
    """Yields, if the input is only a few numbers, a shape in which each is large alone."""
    if not (roles.sizes or roles.many) and 1 < len(lone := roles.leading()) <= _MOST_LONE:
        for name in (name for name in lone if name in roles.scalars):
            levels = {SCALARS: Level.LOWEST, Trait(Kind.SCALAR, name): Level.HIGHEST}
            yield shape(f"only-{name}-high", f"a large {name} alone", levels)


def _of_alternatives(description: Description) -> Iterator[Shape]:
    line = max(lines_in(description.items), key=lambda one: len(one.alternatives))
    for number in range(len(line.alternatives) if len(line.alternatives) > 1 else 0):
        mix = {Trait(Kind.MIX): Mix(number, number)}
        yield shape(f"mostly-{number + 1}", f"mostly `{alternative_text(line, number)}`", mix)


def alternative_text(line: Line, number: int) -> str:
    return line.text.split("|")[number].strip()
