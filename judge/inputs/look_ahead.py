"""Answers the writer's questions about the rest of an input, with the interval check."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from judge.inputs import feasibility, lookups, numerals
from judge.inputs.arithmetic import Values
from judge.inputs.conditions import Test
from judge.inputs.description import Description, Field, Item, Line
from judge.inputs.feasibility import BUDGET, ENDLESS, OverBudget, Stuck


class Rest(NamedTuple):
    """What follows in a block: the remaining fields of a line, and the items after that line."""

    fields: Sequence[Field] = ()
    items: Sequence[Item] = ()


NOTHING = Rest()


class LookAhead:
    """Its methods leave `values` unchanged, and raise Stuck if no input can go on from there."""

    def __init__(self, description: Description) -> None:
        self._domains, self._check = description.domains, feasibility.IntervalCheck(description)
        # These two caches are keyed by the id() of a field or a line, with the values before it.
        # That is safe because the description keeps all its parts alive.
        self._narrowed: dict[tuple[object, ...], tuple[int, int]] = {}
        self._possible: dict[tuple[object, ...], list[int]] = {}
        self.held_back = False  # Whether the budget kept some size below its maximum.

    def alternatives(self, line: Line, values: Values) -> list[int]:
        """Returns the places of those of a line's alternatives that the values so far allow."""
        if (key := (id(line), *values.values())) not in self._possible:
            self._possible[key] = []
            for number, fields in enumerate(line.alternatives):
                with contextlib.suppress(Stuck):
                    self.spans(Rest(fields), values)
                    self._possible[key].append(number)
        if not self._possible[key]:
            raise Stuck(f"`{line.text}`", line.line)
        return self._possible[key]

    def spans(self, part: Rest, values: Values) -> Values:
        """Returns the values with a span for each variable and each total of a part to come."""
        self._check.rest(*part, after := dict(values))
        return after

    def arrays(self, part: Rest, values: Values) -> Values:
        """Returns the spans of the arrays in a part, for what comes later and looks into them."""
        after = self.spans(part, values)
        return {key: span for key, span in after.items() if lookups.SUBSCRIPT in key}

    def needs(self, rest: Rest, values: Values) -> Values:
        return self._check.needs(*rest, values)

    def shares(self, rest: Rest, values: Values, count: int, line: int) -> Values:
        """Divides each allowance among `count` rounds, and leaves enough for what follows."""
        if count < 0:
            raise Stuck(f"a count of {numerals.shown(count, '')}", line)
        if count > values[BUDGET]:
            raise OverBudget("a count", line)
        needs = self.needs(rest, values)
        return {key: (values[key] - need) // max(count, 1) for key, need in needs.items()}

    def _require(
        self, field: Field, low: int, high: int, rest: Rest, values: Values, count: int
    ) -> None:
        domain, tried = self._domains[field.name], dict(values)
        self._check.take(field, (domain.number(low), domain.number(high)), tried, count)
        self._check.rest(*rest, tried)

    def test(self, field: Field, rest: Rest, values: Values, count: int = 1) -> Test:
        """Returns the test of whether the rest is feasible after `count` values of a field."""

        def possible(low: int, high: int) -> bool:
            try:
                self._require(field, low, high, rest, values, count)
            except Stuck:
                return False
            return True

        return possible

    def ends(self, field: Field, rest: Rest, values: Values, count: int = 1) -> tuple[int, int]:
        """Narrows a field's range to the values after which the rest of the block is feasible."""
        if (key := (id(field), count, len(rest.items), *values.values())) not in self._narrowed:
            domain = self._domains[field.name]
            low, high = domain.ends(values)
            if low > high:
                raise Stuck.on(domain.rule)
            self._require(field, low, high, rest, values, count)
            possible = self.test(field, rest, values, count)
            self._narrowed[key] = feasibility.narrowed(low, high, possible)
        return self._narrowed[key]

    def note_held_back(
        self, field: Field, rest: Rest, values: Values, top: int, count: int = 1
    ) -> None:
        """Notes whether a size that reached `top` could have been larger with no budget."""
        if not self.held_back and top < (high := self._domains[field.name].ends(values)[1]):
            possible = self.test(field, rest, values | {BUDGET: ENDLESS}, count)
            self.held_back = possible(top + 1, high)
