"""Moves a chosen value as far as its conditions and totals require.

Values are first drawn to a pattern from their range alone. Then each, in the order of the input,
goes to the nearest value that meets its conditions, and that gives each total its share.

A condition that looks back, such as `l > r[index-1]`, may make values rise or fall all along.
Values drawn from the whole range would then reach its end within a few rounds. So a later attempt
at such an input has a *pace*: each value starts from the lowest, or the highest, that it may be,
and goes only its share of the way to the other end.
"""

from dataclasses import dataclass
from dataclasses import field as default
from enum import Enum, auto
from typing import cast

from judge.inputs import conditions, lookups, quotas
from judge.inputs.arithmetic import Values
from judge.inputs.chooser import ValueChooser
from judge.inputs.conditions import Test
from judge.inputs.description import Description, Domain, Field, Total, Value
from judge.inputs.feasibility import GaveUp, Stuck

# The search for shares of totals has a store of steps, which each share that it hits tops up. The
# store runs out only where most shares are missed, as those of `sum a*b: s..s` are.
_STORE_OF_STEPS, _STEPS_PER_HIT = 50_000, 100


class Pace(Enum):
    FREE = auto()
    RISING = auto()
    FALLING = auto()


@dataclass
class _Column:
    """An array or a column, as far as it has been written."""

    left: int  # How many values are still to come.
    last: int | None = None
    # For each value that is taken, a higher one such that all those between are taken too.
    taken: dict[int, int] = default(default_factory=dict)

    def free_from(self, number: int) -> int:
        """Returns the lowest free value from `number` on. Like union-find, it halves its path."""
        while number in self.taken:
            after = self.taken[number]
            self.taken[number] = self.taken.get(after, after)
            number = self.taken[number]
        return number


class Fitter:
    def __init__(self, description: Description, chooser: ValueChooser, pace: Pace) -> None:
        self._domains, self._chooser, self._pace = description.domains, chooser, pace
        self.quotas = quotas.Quotas(description.domains, chooser.rng)
        self._columns: dict[str, _Column] = {}
        self._steps, self._most_steps = 0, _STORE_OF_STEPS
        self._paced: set[str] = set()
        self._steered: set[str] = set()  # Their order is kept here, as they cannot be drawn whole.
        for name, domain in self._domains.items():
            for condition in (one for one in domain.conditions if one.unfinished):
                self._paced |= {name, *map(lookups.name_of, condition.unfinished)}
            if domain.is_joint and any(one != lookups.name_of(one) for one in domain.end_names):
                self._steered.add(name)
                self._paced |= {name} if domain.sorted else set()
        self._steered |= self._paced

    def is_needed(self, field: Field) -> bool:
        return bool(field.totals or self._domains[field.name].conditions) or self.steers(field)

    def steers(self, field: Field) -> bool:
        """Whether a field's values depend on those before them in their array or column."""
        return field.name in self._steered

    def begin(self, field: Field, count: int) -> None:
        """Starts an array or a column."""
        self._columns[field.name] = _Column(count)

    def fitted(
        self, field: Field, value: Value, ends: tuple[int, int], values: Values, also: Test | None
    ) -> Value:
        """Returns the value to write, which passes `also` too, and adds it to its totals."""
        name, domain, chooser = field.name, self._domains[field.name], self._chooser
        found = value
        if not domain.choices:
            wanted = len(value) if isinstance(value, str) else value
            if (number := self._number(field, wanted, ends, values, also)) != wanted:
                found = chooser.word(name, number) if domain.letters else number
                if not domain.letters:
                    chooser.meter.numbers(domain, number, number)
        if isinstance(found, str):
            found = self._recounted(field, found)
        if found != value:
            chooser.note_moved(name, keeps_order=False)
        self.quotas.add(field, found, values)
        return found

    def summing_up(self, field: Field, column: list[Value], values: Values) -> list[Value]:
        """Fits a whole array at once, if its one rule beyond a range and an order is a sum."""
        (total,), domain = field.totals, self._domains[field.name]
        found = self.quotas.whole(total, domain, cast("list[int]", column), domain.ends(values))
        if found != column:
            self._chooser.note_moved(field.name, keeps_order=False)
            self._chooser.meter.numbers(domain, min(found), max(found), len(found))
        return list(found)

    def _number(
        self, field: Field, wanted: int, ends: tuple[int, int], values: Values, also: Test | None
    ) -> int:
        name, domain = field.name, self._domains[field.name]
        column = self._columns.get(name) or _Column(1)
        test = conditions.test_of(name, domain, values)
        is_paced = self._pace is not Pace.FREE and name in self._paced
        if not (is_paced or also or domain.is_joint or field.totals) and test(wanted, wanted):
            return wanted  # Most values need no move.
        numbers = conditions.candidates(domain, values, *ends)
        if domain.is_joint and not domain.letters:
            numbers, test = _in_order(domain, column, numbers, test)
        test = conditions.both(test, also) if also else test
        if is_paced:
            wanted = self._paced_value(numbers, test, column.left)
        if (found := conditions.nearest(wanted, numbers, test)) is None:
            raise Stuck.on(domain.conditions[-1].rule if domain.conditions else domain.rule)
        numeric = (total for total in field.totals if not total.symbols)
        for total in sorted(numeric, key=lambda one: not one.counted):  # A sum can wait best.
            found, test = self._share(total, name, found, numbers, test, values)
        column.left, column.last = column.left - 1, found
        if domain.distinct:
            column.taken[found] = found + 1
        return found

    def _paced_value(self, numbers: range, test: Test, left: int) -> int:
        way = numbers if self._pace is Pace.RISING else numbers[::-1]
        if (start := conditions.first(way, test)) is None:
            return numbers.start
        share = max(abs(way[-1] - start) - 2 * left * numbers.step, 0) // (left + 1)
        return start + self._chooser.rng.randint(0, share) * (1 if way.step > 0 else -1)

    def _share(
        self, total: Total, name: str, value: int, numbers: range, test: Test, values: Values
    ) -> tuple[int, Test]:
        """Moves a value to where it adds what a total wants, or as near to that as it finds.

        It also returns the test with which a later total leaves that share as it is.
        """
        domain, tried = self._domains[name], dict(values)
        if self._steps > self._most_steps:
            raise GaveUp.on(total.rule)

        def adds(low: int, high: int) -> quotas.Window:
            self._steps += 1
            tried[name] = domain.number(low), domain.number(high)
            return self.quotas.scaled(total, total.of.span(tried))

        def within(least: int, most: int) -> Test:
            def may_add(low: int, high: int) -> bool:
                fewest, largest = adds(low, high)
                return fewest <= most and least <= largest and test(low, high)

            return may_add

        least, most = self.quotas.wanted(total)
        if total.of.is_just(name):
            wanted = min(max(value, least), most)
            for some in (
                (conditions.between(numbers, least, most), numbers) if wanted != value else ()
            ):
                if (found := conditions.nearest(wanted, some, test)) is not None:
                    return found, within(found, found)
            return value, within(least, most)
        lowest, highest = adds(numbers[0], numbers[-1])
        is_in_reach = least <= highest and lowest <= most
        least, most, slack = min(least, highest), max(most, lowest), 0
        while (
            found := conditions.nearest(value, numbers, within(least - slack, most + slack))
        ) is None:
            slack = 4 * slack + 1  # It ends, since the value itself passes once this is wide.
        if is_in_reach and not slack:
            self._most_steps = min(self._most_steps + _STEPS_PER_HIT, self._steps + _STORE_OF_STEPS)
        return found, within(least - slack, most + slack)

    def _recounted(self, field: Field, word: str) -> str:
        domain, rng = self._domains[field.name], self._chooser.rng
        windows = [(one.symbols, self.quotas.wanted(one)) for one in field.totals if one.symbols]
        if not windows:
            return word
        if not (letters := domain.letters):
            return quotas.recounted(rng, [word], [domain.listed], windows)[0]
        return "".join(quotas.recounted(rng, word, letters.by_position(len(word)), windows))


def _in_order(domain: Domain, column: _Column, numbers: range, test: Test) -> tuple[range, Test]:
    """Leaves out the values that would break `sorted` or `distinct`."""
    if domain.sorted and (last := column.last) is not None:
        ends = (numbers.start, last) if domain.descending else (last, numbers.stop)
        numbers = conditions.between(numbers, *ends)
    numbers = conditions.between(numbers, column.free_from(numbers.start), numbers.stop)
    return numbers, conditions.both(lambda low, high: column.free_from(low) <= high, test)
