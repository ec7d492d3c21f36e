"""Keeps count of how near the values of inputs come to their bounds, while they are validated.

A word stands for its length here, as it does in arithmetic.
"""

from collections.abc import Sequence
from typing import NamedTuple

from judge.inputs.arithmetic import Expression, Number, Span, Values
from judge.inputs.description import INDEX, Description, Domain, Field, Line, Value


class End(NamedTuple):
    """One end of a variable's range."""

    name: str
    is_high: bool
    of_group: bool = False  # If so, it is the end once a group's rules have narrowed the range.

    def expression(self, domain: Domain) -> Expression:
        return domain.high if self.is_high else domain.low


class Approach(NamedTuple):
    """How near a value or a total came to a bound."""

    gap: Number
    bound: Number
    values: Values  # For a total, the values when the last of them was added.


class Tally:
    """What one input holds or, after `add`, what several hold together."""

    def __init__(self, description: Description) -> None:
        self.extremes: dict[str, Span] = {}
        self.nearest: dict[End, Approach] = {}  # Only the ends that move, such as the n of `1..n`.
        self.totals: dict[str, Approach] = {}  # By the key of their `Sum`.
        self.words: set[tuple[str, Value]] = set()  # The choices that were made, with their names.
        self.alternatives: set[tuple[int, int]] = set()  # The format's line, and the place in it.
        self._domains = description.domains
        self._watched: dict[str, list[tuple[End, Expression, Domain]]] = {}
        wide = (description.base or description).domains
        for name, own in self._domains.items():
            ranges = {False: wide[name], True: own} if own.rule.group else {False: own}
            ends = [(End(name, h, g), d) for g, d in ranges.items() for h in (False, True)]
            moving = [(end, end.expression(d), d) for end, d in ends if end.expression(d).names]
            if moving and not own.complete:
                self._watched[name] = moving

    def add(self, other: "Tally") -> None:
        for name, (least, most) in other.extremes.items():
            self._widen(name, least, most)
        for end, near in other.nearest.items():
            self.nearest[end] = _nearer(self.nearest.get(end, near), near)
        for key, near in other.totals.items():
            self.totals[key] = _nearer(self.totals.get(key, near), near)
        self.words |= other.words
        self.alternatives |= other.alternatives

    def alternative(self, line: Line, number: int) -> None:
        self.alternatives.add((line.line, number))

    def line(
        self, fields: Sequence[Field], read: Sequence[tuple[str, Value]], values: Values
    ) -> None:
        """Notes the single values of a line that fits its rules, and what it added to each sum."""
        extremes, watched = self.extremes, self._watched
        for name, value in read:
            number, known = values[name], extremes.get(name)
            if not known or not known[0] <= number <= known[1]:
                self._widen(name, number, number)
            if name in watched:
                self._approach(name, number, number, values)
            if type(value) is str and self._domains[name].listed:
                self.words.add((name, value))
        for field in fields:
            for total in field.adds_to:
                key = total.key
                left, known_total = values[key], self.totals.get(key)
                if not known_total or left < known_total.gap:
                    self.totals[key] = Approach(left, total.most.value(values), dict(values))

    def array(self, name: str, found: Sequence[Value], values: Values) -> None:
        """Notes an array that is not empty, and whose values were read one by one."""
        domain = self._domains[name]
        if domain.listed:
            self.words.update((name, word) for word in set(found))
        numbers = list(map(domain.number, found))
        if INDEX in self._domains or INDEX not in domain.end_names:
            self.column(name, (min(numbers), max(numbers)), values)
            return
        self._widen(name, min(numbers), max(numbers))
        own = dict(values)
        for index, number in enumerate(numbers, 1):
            if name not in self._watched:
                break
            own[INDEX] = index
            self._approach(name, number, number, own)

    def column(self, name: str, span: Span, values: Values) -> None:
        """Notes the lowest and the highest of many values that share one range."""
        least, most = span
        self._widen(name, least, most)
        if name in self._watched:
            self._approach(name, least, most, values)

    def _widen(self, name: str, least: Number, most: Number) -> None:
        if not (known := self.extremes.get(name)):
            self.extremes[name] = least, most
        elif least < known[0] or most > known[1]:
            self.extremes[name] = min(known[0], least), max(known[1], most)

    def _approach(self, name: str, least: Number, most: Number, values: Values) -> None:
        """Notes the gaps to the ends that move, and stops watching an end once it is reached.

        A range of one value is passed over: k = n tests nothing where both must be 1.
        """
        for end, expression, domain in self._watched[name]:
            bound = expression.value(values)
            gap = bound - most if end.is_high else least - bound
            if (known := self.nearest.get(end)) and known.gap <= gap:
                continue
            low, high = domain.ends(values)
            if low < high:
                bound = domain.number(high if end.is_high else low)
                gap = bound - most if end.is_high else least - bound
                self.nearest[end] = Approach(gap, bound, {})
                if not gap and (rest := [w for w in self._watched.pop(name) if w[0] != end]):
                    self._watched[name] = rest


def _nearer(first: Approach, second: Approach) -> Approach:
    return second if second.gap < first.gap else first
