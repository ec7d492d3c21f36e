"""Draws all the values of an array, or of a column of a repeat, at once.

That can be done wherever the range is the same throughout. It is faster than drawing them one by
one, and it lets them have a pattern, be distinct, or form a graph.
"""

from collections.abc import Sequence
from typing import cast

from judge.inputs import conditions, lookups, points
from judge.inputs.arithmetic import Values
from judge.inputs.chooser import ValueChooser
from judge.inputs.description import INDEX, Description, Domain, Field, Repeat, Value
from judge.inputs.feasibility import GaveUp, Stuck
from judge.inputs.fitting import Fitter
from judge.inputs.look_ahead import NOTHING, LookAhead, Rest
from judge.inputs.roles import Roles, defined
from judge.inputs.table_writer import texts

_LONG_COLUMN = 10_000  # values; to move so many to their conditions is a long search


class ColumnDrawer:
    def __init__(
        self,
        description: Description,
        roles: Roles,
        chooser: ValueChooser,
        ahead: LookAhead,
        fitter: Fitter,
    ) -> None:
        self._description, self._domains, self._roles = description, description.domains, roles
        self._chooser, self._meter, self._ahead, self._fitter = (
            chooser,
            chooser.meter,
            ahead,
            fitter,
        )
        self._has_index = description.uses_index

    def plain(
        self, field: Field, count: int, values: Values, later: Sequence[Field] = ()
    ) -> list[Value]:
        """Draws many values from one range, each within its share of the allowances.

        The range leaves the fields that come `later` on the same line a way to meet their rules.
        """
        name, domain = field.name, self._domains[field.name]
        if not count:
            return []
        self._meter.ends(domain, values)
        is_constrained = (
            field.adds_to or domain.letters or (later and name in self._description.used)
        )
        ends = (
            self._ahead.ends(field, Rest(later), values) if is_constrained else domain.ends(values)
        )
        column = self._drawn(field, count, *ends, values)
        if domain.letters and max(map(len, texts(column, domain))) == ends[1]:
            self._ahead.note_held_back(field, NOTHING, values, ends[1])
        return column

    def looked_up(self, field: Field, count: int, rest: Rest, values: Values) -> list[Value]:
        """Draws a column that later rules look into, or that holds the lengths of later rows.

        Its range is narrowed to the values that would leave the rest feasible if all were alike.
        """
        name, domain = field.name, self._domains[field.name]
        if not count:
            return []
        self._meter.ends(domain, values)
        low, high = self._ahead.ends(field, rest, values, count)
        if name in self._roles.sizes and not domain.letters:
            top = high
            low, high = self._chooser.range_of_sizes(name, low, high, count, values)
            limits = (total.most.value(values) for total in field.totals if total.most)
            if high == top and all(count * top < limit for limit in limits):
                self._ahead.note_held_back(field, rest, values, top, count)
        return self._drawn(field, count, low, high, values)

    def _drawn(self, field: Field, count: int, low: int, high: int, values: Values) -> list[Value]:
        name, domain = field.name, self._domains[field.name]
        if domain.letters:
            column = self._chooser.words(name, low, high, count)
        else:
            spare = len(domain.excepted) if domain.distinct and count < high - low else 0
            numbers = self._chooser.numbers(name, low, high, count + spare, domain.distinct)
            if domain.conditions and _has_fixed_conditions(domain, values):
                numbers = self._meeting_conditions(name, numbers, values)
            if domain.distinct and domain.excepted:
                numbers = _deranged(numbers, domain, values)[:count]
            column = (
                [self._chooser.as_value(name, n) for n in numbers]
                if domain.choices
                else cast("list[Value]", numbers)
            )
        if name in self._roles.lengths and self.is_final(field._replace(adds_to=()), values):
            self._chooser.note_size(name, int(max(map(domain.number, column))))
        return sorted(column, reverse=domain.descending) if domain.sorted else column

    def _meeting_conditions(self, name: str, numbers: list[int], values: Values) -> list[int]:
        domain = self._domains[name]
        if (moved := conditions.moved(name, domain, numbers, values)) is None:
            failure = GaveUp if len(numbers) > _LONG_COLUMN else Stuck
            raise failure.on(domain.conditions[-1].rule)
        if moved != numbers:
            self._chooser.note_moved(name, keeps_order=True)
            self._meter.numbers(domain, min(moved), max(moved), len(moved))
        return moved

    def is_final(self, field: Field, values: Values) -> bool:
        """Whether a column that has been drawn meets all its rules as it is."""
        domain = self._domains[field.name]
        if domain.excepted or field.adds_to or field.totals or self._fitter.steers(field):
            return False
        return not domain.conditions or _has_fixed_conditions(domain, values)

    def of_repeat(
        self, repeat: Repeat, count: int, outer: Values, shares: Values, rest: Rest, arrays: Values
    ) -> dict[str, list[Value]]:
        """Draws the graphs, the points, and each column whose range is the same in all rounds.

        `arrays` has the spans of what the `rest` looks up in this repeat.
        """
        columns: dict[str, list[Value]] = {}
        values, roles = outer | shares, self._roles
        for graph in repeat.graphs:
            low, high = int(graph.low.value(values)), int(graph.high.value(values))
            self._meter.numbers(self._domains[graph.ends[0]], low, high, 2 * count)
            edges = self._chooser.edges(graph, high - low + 1, count)
            columns[graph.ends[0]] = [u + low for u, _ in edges]
            columns[graph.ends[1]] = [v + low for _, v in edges]
        inner = defined(repeat.body) | {repeat.counter} | ({INDEX} if self._has_index else set())
        for field in repeat.columns:
            name, domain = field.name, self._domains[field.name]
            ties = domain.end_names.union(*(s.of.names - {name} for s in field.adds_to))
            is_free = not inner & set(map(lookups.name_of, ties))
            is_free = is_free and all(total.key in values for total in field.adds_to)
            if name in columns or name not in roles.many or not is_free:
                continue
            if lookups.key_of(name) in repeat.starts:
                columns[name] = self.looked_up(field, count, rest, outer | arrays)
            elif name not in roles.sizes:
                needed = count
                if domain.distinct and not domain.letters and field not in repeat.full_columns:
                    low, high = domain.ends(values)
                    needed = min(count, max(high - low + 1, 0))
                columns[name] = self.plain(field, needed, values)
        for one in repeat.points:
            for name in (name for name in one.names if self._domains[name].conditions):
                self._chooser.note_moved(name, keeps_order=False)
            rng, counter = self._chooser.rng, repeat.counter
            columns |= points.spread(
                rng, self._meter, one, self._domains, columns, count, values, counter
            )
        return columns


def _has_fixed_conditions(domain: Domain, values: Values) -> bool:
    """Whether a column of numbers can be made to meet its conditions as soon as it is drawn."""
    return not domain.letters and conditions.are_fixed(domain, values.keys() - {INDEX})


def _deranged(numbers: list[int], domain: Domain, values: Values) -> list[int]:
    """Swaps each number that is forbidden at its index with a neighbour, so all stay distinct."""
    if domain.names <= {*values, INDEX}:
        values = dict(values)
        for place in range(len(numbers)):
            values[INDEX] = place + 1
            if domain.is_excepted(numbers[place], values):
                other = place + 1 if place + 1 < len(numbers) else place - 1
                numbers[place], numbers[other] = numbers[other], numbers[place]
    return numbers
