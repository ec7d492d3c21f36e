"""Chooses the values of one generated input.

`generate.Writer` decides which range a value may take, and a `ValueChooser` picks within that
range, as a `Shape` says. With no shape, each trait is drawn at random, once for the whole input or
once for each variable. Drawing a trait and not each value by itself is what makes a random input
hit the cases that break programs: independent values are almost never all equal, or sorted.

A choice is a wish. Where the range has no such value, the nearest or a random one is taken,
and `unmet` tells the caption not to speak of that choice.

Every choice depends only on the `Random` that is passed in and on the order of the calls, so one
seed always gives one input.
"""

import itertools
import operator
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from judge.inputs import conditions, draws, graph_rules, graphs, sequences, special_numbers, words
from judge.inputs.arithmetic import Values
from judge.inputs.description import Description, Domain, Graph, Letters, Value
from judge.inputs.feasibility import Stuck
from judge.inputs.graphs import Form, Numbering
from judge.inputs.levels import Levels, Reach
from judge.inputs.meter import Meter
from judge.inputs.roles import Roles
from judge.inputs.sequences import Numbers, Order
from judge.inputs.special_numbers import Special
from judge.inputs.traits import (
    DEFAULTS,
    FORM,
    Attack,
    Constant,
    Kind,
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

# What each trait is drawn from if there is no shape. One that is listed twice is twice as likely.
_RANDOM_OPTIONS: dict[Kind, tuple[Option, ...]] = {
    Kind.NUMBERS: (
        *Numbers,
        *[Numbers.SMALL] * 9,
        *[Numbers.RANDOM] * 7,
        *[Numbers.FEW, Numbers.ENDS] * 2,
        *[Numbers.ANY_LENGTH] * 4,
        *(Special.PRIME, Special.DIVISIBLE, Special.ALL_ONES, Special.POWER_OF_TWO),
    ),
    Kind.ORDER: (*Order, Order.SORTED, Order.REVERSED, *[Order.AS_DRAWN] * 30),
    Kind.WORDS: (*Words, *[Words.RANDOM] * 5, *[Words.TWO] * 7, Words.MOSTLY),
    Kind.FORM: (*Form, *[Form.RANDOM] * 5),
    Kind.NUMBERING: (Numbering.SHUFFLED, Numbering.SHUFFLED, Numbering.IN_ORDER),
    Kind.TESTS: tuple(Tests),
}
_EACH_ALONE = (Numbers.RANDOM, Numbers.LOWEST, Numbers.HIGHEST)
_TRIES_FOR_A_NEW_WORD = 40
_REPEATS_IN_BULK = 8  # If each of a pool is needed so often, random choices leave hardly any out.


class ValueChooser:
    """Makes the choices for one input. The `meter` counts each value before it takes up memory."""

    def __init__(
        self, description: Description, roles: Roles, shape: Shape | None, reach: Reach, rng: Random
    ) -> None:
        self._domains, self._roles, self._is_random = description.domains, roles, shape is None
        self._reach, self.rng, self.meter = reach, rng, Meter()
        self._options: dict[tuple[Kind, str], Any] = dict(shape.choices if shape else ())
        self._latest_numbers: dict[str, Sequence[int]] = {}  # What each variable was last given.
        self._latest_words: dict[str, Sequence[str]] = {}
        self._rows: Counter[str] = Counter()  # How many words each variable has had.
        self._drawn: Counter[str] = Counter()  # How many numbers each variable has had.
        self._missed: Counter[Trait] = Counter()  # How many values did not follow each choice.
        self._overruled: set[Trait] = set()  # A condition or a total has changed their values.
        self.largest: dict[str, int] = {}  # The largest value of each scalar, size and word length.
        self.tests: Tests = self._option(Kind.TESTS)
        self._form: Form = self._option(Kind.FORM)
        self._levels = Levels(description, roles, reach, rng, self.tests, self._form)

    def unmet(self) -> set[Trait]:
        """Returns the traits whose choice most of a variable's values could not follow."""
        counts = self._drawn + self._rows
        mostly = {
            trait for trait, missed in self._missed.items() if 2 * missed > counts[trait.name]
        }
        return mostly | self._overruled

    def note_moved(self, name: str, keeps_order: bool) -> None:
        """Notes that a value was changed after it was picked, so its pattern is not claimed."""
        if self._domains[name].letters:
            self._overruled.add(Trait(Kind.WORDS, name))
        else:
            self._overruled.add(Trait(self._roles.kind_of(name), name))
            if name in self._roles.columns and not keeps_order:
                self._overruled.add(Trait(Kind.ORDER, name))

    def note_size(self, name: str, size: int) -> None:
        self.largest[name] = max(self.largest.get(name, size), size)

    def as_value(self, name: str, number: int) -> Value:
        """Turns a chosen number into a value. For a word, it is a length or a choice's place."""
        domain = self._domains[name]
        if domain.letters:
            return self.word(name, number)
        return domain.choices[number - 1] if domain.choices else number

    def _option(self, kind: Kind, name: str = "") -> Any:
        """Returns the option of a trait, and remembers it.

        A variable with no choice of its own takes the option of the whole input. With no shape it
        does so half the time, and otherwise draws its own.
        """
        if (kind, name) not in self._options:
            drawn_from = _RANDOM_OPTIONS.get(kind) if self._is_random else None
            if name and not (drawn_from and self.rng.random() < 0.5):
                option = self._option(kind)
            else:
                option = self.rng.choice(drawn_from) if drawn_from else DEFAULTS.get(kind)
            self._options[Trait(kind, name)] = option
        return self._options[kind, name]

    def alternative(self, possible: list[int], line: int, is_late: bool) -> int:
        """Picks among a line's alternatives. `is_late` is set in the second half of its repeat."""
        if self._is_random and (Kind.MIX, str(line)) not in self._options:
            favourite = self.rng.choice([None, None, *possible])
            mix = None if favourite is None else Mix(favourite, favourite)
            self._options[Trait(Kind.MIX, str(line))] = mix
        if mix := self._option(Kind.MIX, str(line)):
            wanted: int = mix.then if is_late else mix.first
            if wanted in possible and (mix.first != mix.then or self.rng.random() < 0.9):
                return wanted
        return possible[int(self.rng.random() * len(possible))]

    def one(self, name: str, low: int, high: int, values: Values) -> int:
        """Picks a single number, or the length of a word."""
        roles, domain = self._roles, self._domains[name]
        if name in roles.lengths:
            number = self._levels.size(name, self._option(Kind.SIZE, name), low, high, values)
        elif name in roles.many or not self._reach.full:
            return self.numbers(name, low, high, 1)[0]
        elif isinstance(option := self._option(Kind.SCALAR, name), Related):
            wanted = self._related(option, low, high, 1)[0]
            number = min(max(wanted, low), high)
            self._drawn[name] += 1
            self._missed[Trait(Kind.SCALAR, name)] += number != wanted
        else:
            number = self._levels.scalar(name, option, low, high)
        if not domain.letters:
            self.meter.numbers(domain, number, number)
            self._latest_numbers[name] = (number,)
        return number

    def range_of_sizes(
        self, name: str, low: int, high: int, count: int, values: Values
    ) -> tuple[int, int]:
        """Picks the part of its range for an array of sizes. In a largest input, all are alike."""
        top = self._levels.size(name, self._option(Kind.SIZE, name), low, high, values)
        room = count - 1 if self._domains[name].distinct else 0
        top = min(max(top, low + room), high)
        return max(low, top - room) if self._reach.full else low, top

    def numbers(
        self, name: str, low: int, high: int, count: int, distinct: bool = False
    ) -> list[int]:
        """Picks the values of an array or a column together, so that they follow one pattern.

        It keeps the list for variables that follow this one, so whoever changes it must copy it.
        """
        domain, rng = self._domains[name], self.rng
        if low > high or (distinct and high - low + 1 < count):
            raise Stuck.on(domain.rule)
        if domain.parents:
            self.meter.numbers(domain, low, high, count)
            numbering = self._option(Kind.NUMBERING)
            return [low + p for p in graphs.parents(rng, self._form, numbering, count + 1)]
        near = self._reach.near * 10 ** (domain.digits and rng.randint(0, domain.digits))
        if not self._reach.wide:
            low, high = sequences.near_zero(low, high, near + count * distinct)
        pattern = self._option(Kind.NUMBERS, name)
        if pattern is Numbers.SPREAD:
            pattern = self._outer_end(name, domain)
        self.meter.numbers(domain, *sequences.extent(pattern, low, high, count, near), count)
        is_sorted = pattern is Numbers.RANDOM and count >= draws.LONG and self._gets_sorted(name)
        if is_sorted:
            found, missed = sequences.rising(rng, low, high, count, distinct), 0
        elif isinstance(pattern, Numbers):
            draw = sequences.distinct_numbers if distinct else sequences.numbers
            found = draw(rng, pattern, low, high, count, near)
            missed = count if distinct and pattern.repeats_values else 0
        else:
            wanted = self._particular(pattern, low, high, count)
            found, missed = wanted, 0
            if not (wanted and isinstance(pattern, Special)):  # Those are all in the range.
                found = [min(max(number, low), high) for number in wanted]
                missed = count - sum(map(operator.eq, found, wanted))
            if distinct and not isinstance(pattern, Attack):  # A few colliding keys still collide.
                missed = max(missed, count - len(set(found)))
            found = found or draws.uniform(rng, low, high, count)
            found = sequences.made_distinct(rng, found, low, high, count) if distinct else found
        order = self._option(Kind.ORDER, name)
        can_arrange = not (distinct and order.repeats_values)
        if count > 1 and can_arrange:
            found = sequences.arranged(order, found, is_sorted)
        self._drawn[name] += count
        kept = Order.REVERSED if domain.descending else Order.SORTED
        if missed:
            self._missed[Trait(Kind.NUMBERS, name)] += missed
        if not can_arrange or (domain.sorted and order is not kept):
            self._missed[Trait(Kind.ORDER, name)] += count
        self._latest_numbers[name] = found
        return found

    def has_pattern(self, name: str) -> bool:
        """Whether a variable's numbers depend on which others are picked together with them."""
        is_each_alone = self._option(Kind.NUMBERS, name) in _EACH_ALONE
        return not is_each_alone or self._option(Kind.ORDER, name) is not Order.AS_DRAWN

    def _gets_sorted(self, name: str) -> bool:
        """Whether a variable's values are sorted once they are drawn, by its order or its rule."""
        order: Order = self._option(Kind.ORDER, name)
        return order.starts_sorted or (self._domains[name].sorted and order is Order.AS_DRAWN)

    def numbers_between(self, name: str, lows: Sequence[int], highs: Sequence[int]) -> list[int]:
        """Picks the values of a column in which each has a range of its own."""
        domain, low, high = self._domains[name], min(lows), max(highs)
        if any(map(operator.gt, lows, highs)):
            raise Stuck.on(domain.rule)
        pattern, order = self._option(Kind.NUMBERS, name), self._option(Kind.ORDER, name)
        if name in self._roles.earlier_nodes and self._form.is_tree:
            self.meter.numbers(domain, low, high, len(lows))
            parents = graphs.parents(self.rng, self._form, Numbering.IN_ORDER, len(lows) + 1)
            found = [min(low + parent, top) for parent, top in zip(parents, highs, strict=True)]
        elif pattern is Numbers.RANDOM and order is Order.AS_DRAWN and self._reach.wide:
            self.meter.numbers(domain, low, high, len(lows))
            found = draws.uniform_between(self.rng, lows, highs)
        else:
            wanted = self.numbers(name, low, high, len(lows))
            found = [
                least if one < least else most if one > most else one
                for one, least, most in zip(wanted, lows, highs, strict=True)
            ]
            moved = sum(map(operator.ne, found, wanted))
            if pattern not in (Numbers.LOWEST, Numbers.HIGHEST, Numbers.SPREAD):
                self._missed[Trait(Kind.NUMBERS, name)] += moved
            self._missed[Trait(Kind.ORDER, name)] += moved
        self._latest_numbers[name] = found
        return found

    def _particular(self, option: Option, low: int, high: int, count: int) -> list[int]:
        """Returns `count` numbers of a particular kind, or none. Some may be out of the range."""
        pool: list[int] | range = []
        match option:
            case Attack():
                return option.numbers(low, high, count)
            case Related():
                return self._related(option, low, high, count)
            case Constant(value):
                pool = [value]
            case Multiples(step):
                pool = sequences.multiples(step, low, high, count)
            case Repeats(times):
                pool = sequences.multiples(1, low, high, max(count // times, 1))
            case Special():
                pool = special_numbers.pool(option, low, high, count)
                if count >= max(draws.LONG, _REPEATS_IN_BULK * len(pool)) and pool:
                    return draws.choices(self.rng, pool, count)
        return sequences.drawn_from(self.rng, pool, count)

    def _related(self, option: Related, low: int, high: int, count: int) -> list[int]:
        if not (others := self._latest_numbers.get(option.other)):
            return draws.uniform(self.rng, low, high, count)
        match option.relation:
            case Relation.AMONG:
                found = self.rng.choices(others, k=count)
            case Relation.LAST:
                found = [others[-1]] * count
            case Relation.SAME | Relation.NEXT:
                step = option.relation is Relation.NEXT
                found = [others[place % len(others)] + step for place in range(count)]
            case Relation.PARABOLA:
                twice_middle, width = min(others) + max(others), max(others) - min(others)
                heights = ((2 * x - twice_middle) ** 2 for x in itertools.cycle(others))
                scaled = (low + (high - low) * one // max(width**2, 1) for one in heights)
                found = list(itertools.islice(scaled, count))
            case Relation.APART:
                taken, drawn = set(others), draws.uniform(self.rng, low, high, count)
                free = [number for number in drawn if number not in taken] or drawn
                found = sequences.drawn_from(self.rng, free, count)
        return found

    def _outer_end(self, name: str, domain: Domain) -> Numbers:
        """Returns the pattern that makes `l r` widest: the lowest for l, and the highest for r."""
        many = self._roles.many
        if domain.low.names & many or any(name in self._domains[n].high.names for n in many):
            return Numbers.HIGHEST
        if domain.high.names & many or any(name in self._domains[n].low.names for n in many):
            return Numbers.LOWEST
        return Numbers.RANDOM

    def word(self, name: str, length: int) -> str:
        pattern, letters = self._option(Kind.WORDS, name), self._letters(name)
        self.meter.word(letters, length)
        row, period = self._rows[name], pattern.text if isinstance(pattern, Period) else ""
        if isinstance(pattern, Related) and (others := self._latest_words.get(pattern.other)):
            period = others[-1 if pattern.relation is Relation.LAST else row % len(others)]
        if period and not any(letters[1:]) and set(period[:length]) <= set(letters.middle):
            found = words.repeated(period, length)
        else:
            if not isinstance(pattern, Words):
                pattern = Words.RANDOM
                self._missed[Trait(Kind.WORDS, name)] += 1
            found = words.word(self.rng, pattern, letters, length, row)
        if letters.brackets and pattern is not Words.RANDOM:
            self.note_moved(name, keeps_order=False)
        self._rows[name] += 1
        self._latest_words[name] = (found,)
        return found

    def _letters(self, name: str) -> Letters:
        """Returns the letters of a word, with the one that the shape favours in front."""
        letters, main = self._domains[name].letters, self._option(Kind.LETTER, name)
        assert letters
        if main and main.letter in letters.middle:
            return letters._replace(middle=main.letter + letters.middle.replace(main.letter, ""))
        return letters

    def words(self, name: str, low: int, high: int, count: int) -> list[Value]:
        """Picks many words. If they must be distinct, a repeated one is replaced at random."""
        domain, seen, found = self._domains[name], set(), []
        assert domain.letters
        length = self.one(name, low, high, {}) if self._reach.full else None
        if length and count >= draws.LONG and not (domain.distinct or any(domain.letters[1:])):
            pattern, letters = self._option(Kind.WORDS, name), self._letters(name)
            if isinstance(pattern, Words):
                self.meter.word(letters, length, count)
                found = words.many(self.rng, pattern, letters.middle, length, count)
                self._rows[name] += count
        for _ in range(count - len(found)):
            word = self.word(name, self.one(name, low, high, {}) if length is None else length)
            wanted = word
            for _ in range(_TRIES_FOR_A_NEW_WORD if domain.distinct else 0):
                if word not in seen:
                    break
                other = self.rng.randint(low, min(high, len(word) + 4))
                word = words.word(self.rng, Words.RANDOM, domain.letters, other)
            self._missed[Trait(Kind.WORDS, name)] += word != wanted
            seen.add(word)
            found.append(word)
        self._latest_words[name] = found
        return list(found)

    def edges(self, graph: Graph, nodes: int, count: int) -> graph_rules.Edges:
        """Picks the edges of a graph whose nodes are numbered from 0."""
        found = graphs.edges(self.rng, graph, self._form, nodes, count)
        self._missed[FORM] += self._form.is_tree and count != nodes - 1
        found = graphs.numbered(self.rng, graph, self._option(Kind.NUMBERING), found, nodes)
        # Rules such as `v: u+1..n` say which end of an edge comes first.
        first, second = graph.ends
        if first in (domain := self._domains[second]).names:
            signs = [conditions.sign_of(one) for one in domain.conditions]
            is_rising = first in domain.low.names or ">" in signs or ">=" in signs
            return [(u, v) if (u < v) == is_rising else (v, u) for u, v in found]
        return found
