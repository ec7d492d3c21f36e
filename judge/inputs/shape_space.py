"""All the shapes that a search may try on one description, and the ways to move among them.

A description has a few dozen traits, each with a few options. That is millions of shapes, of which
a search can run some hundreds. So `starts` lists what contest hackers try first: each option by
itself, and the pairs that are known to go together. `varied` then makes new shapes from those that
proved slowest, which is how choices that only matter together are found.
"""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from judge.inputs import named_shapes
from judge.inputs.arithmetic import Values
from judge.inputs.description import INDEX, Description, fields, lines_in
from judge.inputs.graphs import Form, Numbering
from judge.inputs.roles import Roles
from judge.inputs.sequences import Numbers, Order
from judge.inputs.shapes import MOST_VALUES
from judge.inputs.special_numbers import Special
from judge.inputs.traits import (
    FORM,
    LETTER,
    NUMBERING,
    NUMBERS,
    ORDER,
    SCALARS,
    TESTS,
    WORDS,
    Attack,
    Choices,
    Constant,
    Kind,
    Level,
    MainLetter,
    Mix,
    Multiples,
    Option,
    Period,
    Related,
    Relation,
    Repeats,
    Shape,
    Tests,
    Trait,
)
from judge.inputs.words import Words

T = TypeVar("T")
_MOST_CONSTANTS = 6  # of a solution's, for one variable
_MOST_MAIN_LETTERS = 4
_MOST_RELATED = 3  # earlier variables that one may be related to
_MOST_PHASED = 4  # alternatives of a line, of which each pair is tried one after the other
_SMALLER_WITH_MANY_TESTS = 32
_COPIES = (Relation.SAME, Relation.LAST)
_CLASSIC_WAYS = (Numbering.IN_ORDER, Numbering.LAST_EDGE_FIRST, Numbering.TURNED)
# How often a shape that is drawn anew makes a choice for a trait. Most other sizes are smaller.
_CHANCE, _CHANCE_OF_A_SIZE = 0.6, 0.15
_LEVELS = (Level.HIGHEST, Level.LOWEST, Level.HALF, Level.ROOT, Level.LOGARITHM)


class Hints(NamedTuple):
    """What is known of the solution that the shapes are meant to slow down."""

    numbers: Sequence[int] = ()  # its constants
    words: Sequence[str] = ()
    attacks: Sequence[Attack] = ()


class ShapeSpace:
    def __init__(self, description: Description, hints: Hints) -> None:
        self._description, self._domains, self._hints = description, description.domains, hints
        self._roles = Roles(description)
        self.named = named_shapes.applicable(description)
        self._options = {trait: found for trait, found in self._traits() if found}
        self._are_tests_limited = bool(description.sums)
        # The plainest of the largest inputs, which the others are compared with.
        self.base = self.named[0]
        if self._roles.tests and not self._are_tests_limited and self._all_tests_fit():
            self.base = next(one for one in self.named if one.option(Kind.TESTS) is Tests.MANY)

    def _all_tests_fit(self) -> bool:
        roles = self._roles
        longest = max((roles.tops.get(n, 0) for n in roles.lengths - roles.tests), default=1)
        return longest * max(roles.tops.get(name, 0) for name in roles.tests) <= MOST_VALUES // 2

    def weight(self, shape: Shape) -> int:
        """Returns roughly how much smaller a share of this shape should be than one of the base."""
        base_has_one, has_one = (one.option(Kind.TESTS) is Tests.ONE for one in (self.base, shape))
        has_more_tests = base_has_one and not has_one
        return _SMALLER_WITH_MANY_TESTS if has_more_tests and not self._are_tests_limited else 1

    # Which options each trait has. The likeliest to matter come first.

    def _traits(self) -> Iterator[tuple[Trait, list[Option]]]:
        roles = self._roles
        yield TESTS, list(Tests) if roles.tests else []
        for name in (name for name in roles.names if name in roles.lengths and self._varies(name)):
            special = (Special.DIVISIBLE, Special.PRIME, Special.PAST_POWER)
            yield Trait(Kind.SIZE, name), [*_LEVELS, *special, *self._constants(name)]
        for name in filter(self._varies, roles.scalars):
            related = (Related(how, n) for n in self._earlier(name) for how in _COPIES)
            yield Trait(Kind.SCALAR, name), [*_LEVELS, *Special, *self._constants(name), *related]
        if len(roles.scalars) > 1:
            yield SCALARS, [*_LEVELS, *Special]
        if roles.has_trees:
            only_trees = all(graph.tree for graph, _ in roles.graphs)
            yield FORM, [form for form in Form if form.is_tree or not only_trees]
            yield NUMBERING, list(Numbering)
        yield from self._traits_of_columns()
        yield from self._traits_of_words()
        for line in lines_in(self._description.items):
            if (count := len(line.alternatives)) > 1:
                phases = itertools.permutations(range(min(count, _MOST_PHASED)), 2)
                mixes = [*(Mix(*pair) for pair in phases), *(Mix(n, n) for n in range(count))]
                yield Trait(Kind.MIX, str(line.line)), list(mixes)

    def _traits_of_columns(self) -> Iterator[tuple[Trait, list[Option]]]:
        columns = list(filter(self._varies, self._roles.columns))
        patterns: list[Option] = [one for one in Numbers if one is not Numbers.SPREAD]
        longest = max((self._roles.tops.get(name, 0) for name in self._roles.sizes), default=0)
        for name in columns:
            constants = self._constants(name)
            own = [*(() if self._is_tied(name) else (*Special, *self._hints.attacks)), *constants]
            own += [Repeats(one.value + 1) for one in constants if one.value < longest]
            own += [Multiples(one.value) for one in constants if one.value > 1]
            own += [Related(how, other) for other in self._earlier(name) for how in Relation]
            yield Trait(Kind.NUMBERS, name), [*patterns, *own]
            yield Trait(Kind.ORDER, name), [] if self._domains[name].sorted else list(Order)
        if len(columns) > 1:
            yield NUMBERS, patterns
            yield ORDER, list(Order)

    def _traits_of_words(self) -> Iterator[tuple[Trait, list[Option]]]:
        names, mains = self._roles.words, set[str]()
        for place, name in enumerate(names):
            assert (letters := self._domains[name].letters)
            known = [
                word for word in self._hints.words if word and set(word) <= set(letters.middle)
            ]
            own: list[Option] = [Period(word) for word in known[:_MOST_CONSTANTS]]
            earlier = names[:place][-_MOST_RELATED:]
            own += [Related(how, other) for other in earlier for how in _COPIES]
            yield Trait(Kind.WORDS, name), [*Words, *own]
            mains |= {*letters.middle[1:_MOST_MAIN_LETTERS], letters.middle[-1]}
            mains |= {word for word in known[:_MOST_CONSTANTS] if len(word) == 1}
            if len(names) > 1:
                yield Trait(Kind.LETTER, name), [MainLetter(letters.middle[:2][-1])]
        yield WORDS, list(Words) if len(names) > 1 else []
        yield LETTER, [MainLetter(letter) for letter in sorted(mains)]

    def _varies(self, name: str) -> bool:
        """Whether a variable may have a choice of values. A word of `[.#]{m}` has one length."""
        domain = self._domains[name]
        tops: Values = {**self._roles.tops, INDEX: self._roles.tops.get(INDEX, 2)}
        with contextlib.suppress(ArithmeticError, KeyError):
            return domain.low.names != domain.high.names or len(set(domain.ends(tops))) > 1
        return True

    def _is_tied(self, name: str) -> bool:
        """Whether each of a column's values has a range of its own."""
        return bool(self._domains[name].end_names & {*self._roles.many, INDEX})

    def _constants(self, name: str) -> list[Constant]:
        """Returns 2, which is the slowest base, and the solution's largest constants that fit."""
        top = self._roles.tops.get(name, 0)
        fitting = sorted({number for number in self._hints.numbers if 2 < number < top})
        return [Constant(number) for number in (2, *reversed(fitting[-_MOST_CONSTANTS:]))]

    def _earlier(self, name: str) -> list[str]:
        """Returns what a variable may be related to, which may be itself in another alternative."""
        roles = self._roles
        before = roles.names[: roles.names.index(name)]
        numbers = [n for n in before if n in roles.columns or n in roles.scalars]
        is_shared = sum(field.name == name for field in fields(self._description.items)) > 1
        return [*numbers[-_MOST_RELATED:], *([name] if is_shared else [])]

    # Where a search starts

    def starts(self) -> list[Shape]:
        """Returns the shapes to try first, in order. Some may give the same input."""
        made = [
            self._on_base(attack.name, one)
            for attack in self._hints.attacks
            for one in self._with(attack)
        ]
        made += self.named
        if self.base is not self.named[0]:
            made += (self._on_base(one.name, dict(one.choices)) for one in self.named)
        singles = ([{trait: one} for one in options] for trait, options in self._options.items())
        by_turns = itertools.chain.from_iterable(itertools.zip_longest(*singles))
        made += (self._on_base("searched", one) for one in (*self._classics(), *by_turns) if one)
        return made

    def _on_base(self, name: str, choices: Choices) -> Shape:
        return Shape(name, "", self.base.choices).with_choices(choices)

    def _with(self, attack: Attack) -> Iterator[Choices]:
        """Yields an attack on every column at once, and as keys that are then looked up."""
        traits = [trait for trait, options in self._options.items() if attack in options]
        yield from [dict.fromkeys(traits, attack)] if traits else ()
        for keys, lookups in itertools.combinations(traits[: _MOST_RELATED + 1], 2):
            yield {keys: attack, lookups: Related(Relation.LAST, keys.name)}

    def _classics(self) -> Iterator[Choices]:
        """Yields the choices, and the pairs of them, that break solutions most often."""
        roles, options = self._roles, self._options
        free = [n for n in roles.names if named_shapes.may_be_factored(self._description, n)]
        numbers = [Trait(roles.kind_of(name), name) for name in free if name not in roles.lengths]
        yield from self._graphs()
        for special in Special:
            yield {trait: special for trait in numbers if special in options.get(trait, ())}
        for trait in (Trait(Kind.SIZE, name) for name in roles.names):
            if trait in options and self._domains[trait.name].high.names & roles.lengths:
                for pattern in (Words.FIRST, Words.ALMOST, Words.RANDOM)[0 if roles.words else 2 :]:
                    yield {trait: Level.HALF} | ({WORDS: pattern} if roles.words else {})
        for trait in (trait for trait in options if trait.kind is Kind.SCALAR and trait.name):
            yield from ({trait: level} for level in (Level.ROOT, Level.LOWEST, Level.HIGHEST))
        for name in roles.tests:
            yield {TESTS: Tests.MANY, Trait(Kind.SIZE, name): Level.ROOT}
        mixes = [{t: mix} for t in options if t.kind is Kind.MIX for mix in options[t]]
        yield from mixes
        # A data structure is slowest when it is first filled and then asked, so pairs get phases.
        pairs = [{**pair, **(mixes[0] if mixes else {})} for pair in self._pairs()]
        yield from pairs
        for letter in options.get(LETTER, ())[:2]:
            yield from ({LETTER: letter, WORDS: one} for one in (Words.MOSTLY, Words.SNAKE))
        for trait in (trait for trait in options if trait.kind is Kind.NUMBERS):
            yield from ({trait: one} for one in options[trait] if isinstance(one, Repeats))
        for mix in mixes[:2]:
            yield from ({**mix, NUMBERS: one} for one in (Numbers.LOWEST, Numbers.HIGHEST))
            for order in (Order.SORTED, Order.REVERSED):
                yield {**mix, NUMBERS: Numbers.CONSECUTIVE, ORDER: order}

    def _graphs(self) -> Iterator[Choices]:
        """Yields each form in order, with any start and goal at its two ends.

        A form with cycles is also tried with equal weights, which gives it many shortest paths,
        and a hub with weights that fall steeply.
        """
        counts = {name for graph, _ in self._roles.graphs for name in graph.high.names}
        nodes = [name for name in self._roles.scalars if self._domains[name].high.names & counts]
        levels = (Level.LOWEST, Level.HIGHEST)
        ends = {Trait(Kind.SCALAR, n): level for n, level in zip(nodes, levels, strict=False)}
        for way in _CLASSIC_WAYS if self._roles.graphs else _CLASSIC_WAYS[:1]:
            for form in reversed(self._options.get(FORM, ())):
                choices: Choices = {FORM: form, NUMBERING: way, **ends}
                yield choices
                if way is Numbering.IN_ORDER and isinstance(form, Form) and not form.is_tree:
                    yield {**choices, NUMBERS: Numbers.LOWEST}
                if way is Numbering.IN_ORDER and form is Form.HUB:
                    yield {**choices, NUMBERS: Numbers.ANY_LENGTH, ORDER: Order.REVERSED}

    def _pairs(self) -> Iterator[Choices]:
        """Yields ways in which two neighbours relate: far apart, one above the other, or alike."""
        roles, options = self._roles, self._options
        traits = [Trait(roles.kind_of(name), name) for name in roles.names]
        traits = [trait for trait in traits if trait in options and trait.kind is not Kind.SIZE]
        path: Choices = {FORM: Form.PATH, NUMBERING: Numbering.IN_ORDER} if FORM in options else {}
        for first, second in itertools.pairwise(traits):
            for low, high in ((first, second), (second, first)):
                lowest = Level.LOWEST if low.kind is Kind.SCALAR else Numbers.SMALL
                highest = Level.HIGHEST if high.kind is Kind.SCALAR else Numbers.LARGE
                yield {low: lowest, high: highest, **path}
            for how in (Relation.AMONG, Relation.LAST, Relation.SAME, Relation.PARABOLA):
                if Related(how, first.name) in options[second]:
                    yield {second: Related(how, first.name)}
            if first.kind is second.kind is Kind.NUMBERS:
                chain: Choices = {
                    first: Numbers.CONSECUTIVE,
                    second: Related(Relation.NEXT, first.name),
                }
                for order in (Order.SORTED, Order.REVERSED):
                    yield {**chain, Trait(Kind.ORDER, first.name): order}

    # How a search moves on

    def varied(self, parents: Sequence[Shape], rng: Random) -> Shape:
        """Makes a shape from some slow ones, of which the first is the slowest.

        Usually it changes one choice of a parent. Sometimes it joins the choices of two parents.
        Sometimes it draws every trait anew, since a few dozen such shapes try most pairs of common
        options, and so can find a pair of which neither is slow alone.
        """
        parent, chance = _favouring_the_first(parents, rng)._replace(text=""), rng.random()
        if not self._options:
            return parent
        if chance < 0.2:
            return parent.with_choices(dict(rng.choice(parents).choices))
        if chance < 0.45:
            traits = [trait for trait in self._options if rng.random() < _chance_of(trait)]
            parent = self._on_base("searched", {})
        else:
            traits = [rng.choice(list(self._options))]
        options = {trait: _favouring_the_first(self._options[trait], rng) for trait in traits}
        return parent.with_choices(options)


def _chance_of(trait: Trait) -> float:
    return _CHANCE_OF_A_SIZE if trait.kind in (Kind.SIZE, Kind.TESTS) else _CHANCE


def _favouring_the_first(options: Sequence[T], rng: Random) -> T:
    """Picks one at random. Half the time it is in the first quarter."""
    return options[int(len(options) * rng.random() ** 2)]
