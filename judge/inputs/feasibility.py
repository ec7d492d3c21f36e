"""Checks whether the rest of an input can still be written, given the values chosen so far.

This is an interval check: it may accept an impossible prefix, but never rejects a possible one. It
goes through the rest of the format once, and gives each variable the span of all the values that it
might take. It fails if a range is empty, if a count cannot be met (ten distinct values in 1..9), or
if even the smallest continuation exceeds an allowance.

An allowance is an amount that the input uses up: what is left of a `sum` rule, or of the budget of
values that a generated input may hold. Allowances are kept in `Values` beside the variables, under
keys that no variable can have.
"""

import math
from collections.abc import Callable, Sequence

from judge.inputs.arithmetic import Number, Span, Values
from judge.inputs.description import (
    INDEX,
    Description,
    DescriptionError,
    Domain,
    Field,
    Item,
    Line,
    Repeat,
    Rule,
)

BUDGET = "<values>"  # The key of the allowance of values that the input may still hold.
LETTERS_PER_VALUE = 8  # In the budget, so many letters count as one more value.
ENDLESS = 1 << 62


class Stuck(Exception):
    """No value meets a rule. Its arguments are the rule's text and its line in the spec."""

    @classmethod
    def on(cls, rule: Rule) -> "Stuck":
        return cls(str(rule), rule.line)

    def as_error(self) -> DescriptionError:
        rule, line = self.args
        return DescriptionError(
            f"no input was found that meets {rule} and the rest; widen a rule", line
        )


class OverBudget(Stuck):
    """The rules could be met, but only with more values than the budget has left."""


def allowances(description: Description) -> Values:
    """Returns the allowances at the start of an input."""
    sums = {s.key: s.most.value({}) for s in description.sums if not s.most.names}
    return {BUDGET: ENDLESS, **sums}


def check(description: Description) -> None:
    """Raises DescriptionError if the description certainly allows no input."""
    try:
        IntervalCheck(description).rest((), description.items, allowances(description))
    except Stuck as stuck:
        raise stuck.as_error() from None


def narrowed(low: int, high: int, possible: Callable[[int, int], bool]) -> tuple[int, int]:
    """Trims from both ends of a range the values that are not `possible`.

    `possible(a, b)` says whether some value from a to b may work, and must be true of the whole
    range. So it is monotonic in the length of a prefix or a suffix, and each end can be found by a
    search. The search gallops and then bisects, because the answer is usually at or near an end,
    and a range may be too wide to bisect from the start: `1..10^5000` would take 16,000 steps.
    """

    def steps(most: int, enough: Callable[[int], bool]) -> int:
        """Finds the smallest number from 0 to `most` that is `enough`."""
        short, long = -1, 0
        while long < most and not enough(long):
            short, long = long, min(most, 4 * long + 1 if long < 9 else long * long)
        back = 1
        while long - short > max(ENDLESS, back):  # In a vast range, gallop from the far end too.
            if not enough(long - back):
                short = long - back
            back = max(2, back * back)
        while long - short > 1:
            middle = (short + long) // 2
            short, long = (short, middle) if enough(middle) else (middle, long)
        return long

    least = low + steps(high - low, lambda step: possible(low, low + step))
    return least, high - steps(high - least, lambda step: possible(high - step, high))


class IntervalCheck:
    """The interval check for one description.

    Its methods change `values`: they record the span of each variable that they pass, and subtract
    the least that it can use from each allowance. They raise Stuck if no input can go on from
    there.
    """

    def __init__(self, description: Description) -> None:
        self._domains = description.domains
        self._keys = [BUDGET, *(total.key for total in description.sums)]
        self.tops: dict[str, Number] = {}  # The highest upper bound that each variable has had.
        self.too_long: set[str] = set()  # Their rules allow more digits than a number may have.

    def rest(self, fields: Sequence[Field], items: Sequence[Item], values: Values) -> None:
        """Checks the remaining `fields` of a line, and then the `items` that follow the line."""
        for field in fields:
            if field.name:
                self._field(field, values)
        for item in items:
            if isinstance(item, Repeat):
                self._repeat(item, values)
            elif len(item.alternatives) == 1:
                self.rest(item.alternatives[0], (), values)
            else:
                self._alternatives(item, values)

    def needs(self, fields: Sequence[Field], items: Sequence[Item], values: Values) -> Values:
        """Returns the least that the rest uses of each allowance. It leaves `values` unchanged."""
        self.rest(fields, items, after := dict(values))
        return {key: values[key] - after[key] for key in self._keys if key in values}

    def take(self, field: Field, span: Span, values: Values, count: int = 1) -> None:
        """Records that a field has `count` values within a span."""
        domain = self._domains[field.name]
        values[field.name] = span
        self.tops[field.name] = max(self.tops.get(field.name, span[1]), span[1])
        cost = 1 + (span[0] // LETTERS_PER_VALUE if domain.letters else 0)
        self._spend(BUDGET, count * cost, values, domain.rule)
        for total in field.adds_to:
            self._spend(total.key, count * total.of.span(values)[0], values, total.rule)
        for total in field.opens:
            values[total.key] = total.most.span(values)[1]

    def _spend(self, key: str, amount: Number, values: Values, rule: Rule) -> None:
        values[key] -= amount
        if values[key] < 0:
            raise (OverBudget if key == BUDGET else Stuck).on(rule)

    def _span(self, domain: Domain, values: Values) -> tuple[int, int]:
        return domain.clamped(domain.low.span(values)[0], domain.high.span(values)[1])

    def _possible_counts(self, domain: Domain, values: Values) -> tuple[int, float]:
        """Returns the fewest and the most values that one array or column can have."""
        low, high = self._span(domain, values)
        if low > high:
            return 0, 0
        if domain.letters and domain.distinct:
            lengths = range(min(low, 64), min(high, 64) + 1)
            letters = max(map(len, (domain.letters.middle, *domain.letters.before)))
            return 0, math.inf if high > 64 else sum(letters**length for length in lengths)
        fewest = domain.high.span(values)[0] - domain.low.span(values)[1] + 1
        excepted = {int(one.value({})) for one in domain.excepted if not one.names}
        choices = high - low + 1 - sum(low <= one * 10**domain.digits <= high for one in excepted)
        most = choices if domain.distinct or not choices else math.inf
        return (int(fewest) if domain.complete else 0), most

    def _field(self, field: Field, values: Values) -> None:
        domain, count, own = self._domains[field.name], 1, values
        if field.length:
            fewest, most = field.length.span(values)
            own = {**values, INDEX: (1, max(most, 1))} if INDEX not in self._domains else values
            least, capacity = self._possible_counts(domain, own)
            if (count := int(max(least, fewest, 0))) > min(capacity, most):
                raise Stuck.on(domain.rule)
        elif not self._possible_counts(domain, values)[1]:
            raise Stuck.on(domain.rule)
        ends = domain.low.span(own)[0], domain.high.span(own)[1]
        low, high = domain.clamped(*ends)
        if (low, high) != domain.scaled(*ends):
            self.too_long.add(field.name)
        self.take(field, (domain.number(low), domain.number(max(low, high))), values, count)

    def _alternatives(self, line: Line, values: Values) -> None:
        """A line with alternatives is possible if one of them is, and uses the least of any."""
        needs, errors = [], []
        for fields in line.alternatives:
            try:
                needs.append(self.needs(fields, (), values))
            except Stuck as stuck:
                errors.append(stuck)
        if not needs:
            raise errors[0]
        for key in needs[0]:
            values[key] -= min(need[key] for need in needs)

    def _repeat(self, repeat: Repeat, values: Values) -> None:
        """Checks one round, which stands for all of them, and then the number of rounds.

        The count must suit every graph, distinct column and set of points in the repeat. An
        impossible round is no obstacle if the count may be zero.
        """
        fewest, most = repeat.times.span(values)
        culprit = Rule(repeat.times.text, "…", repeat.line)
        inner = {**values, INDEX: (1, max(most, 1))} if INDEX not in self._domains else dict(values)
        limits = [(culprit, 0, math.inf)]
        for graph in repeat.graphs:
            (first, _), (low, high) = graph.low.span(values), graph.high.span(values)
            nodes = max(int(low - graph.low.span(values)[1]) + 1, 0), max(int(high - first) + 1, 0)
            limits.append((graph.rule, *graph.edge_counts(*nodes)))
        try:
            self.rest((), repeat.body, inner)
        except Stuck:
            if fewest > 0 or any(least for _, least, _ in limits):
                raise
            limits.append((culprit, 0, 0))
        else:
            for field in repeat.columns:
                if field.name in inner:  # It is in every round, and not only in one alternative.
                    domain = self._domains[field.name]
                    limits.append((domain.rule, *self._possible_counts(domain, inner)))
            for points in repeat.points:
                spans = (self._span(self._domains[name], inner) for name in points.names)
                limits.append((points.rule, 0, math.prod(high - low + 1 for low, high in spans)))
        for rule, least, capacity in limits:
            fewest, most = max(fewest, least), most if capacity >= most else int(capacity)
            if fewest > most:
                raise Stuck.on(rule)
        for key in self._keys:
            if key in values:
                self._spend(key, fewest * (values[key] - inner[key]), values, culprit)
