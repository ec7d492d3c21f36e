"""Whether the rest of an input can still be written, given the values chosen so far.

It goes through the rest with a span for each name. That is hopeful: a no is certain, a yes is not.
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

BUDGET = "<values>"  # among values: how many more the input may hold
LETTERS_A_VALUE = 8
ENDLESS = 1 << 62


class Stuck(Exception):
    """No value meets a rule. Its arguments are the rule, and the line that it stands on."""

    @classmethod
    def on(cls, rule: Rule) -> "Stuck":
        return cls(str(rule), rule.line)

    def slip(self) -> DescriptionError:
        rule, line = self.args
        return DescriptionError(
            f"no input was found that meets {rule} and the rest; widen a rule", line
        )


class OverBudget(Stuck):
    """The rules could be met, but only with more values than the budget has left."""


def allowances(description: Description) -> Values:
    """The values before an input starts: what its budget and its sums allow."""
    sums = {s.key: s.most.value({}) for s in description.sums if not s.most.names}
    return {BUDGET: ENDLESS, **sums}


def check(description: Description) -> None:
    try:
        Walk(description).rest((), description.items, allowances(description))
    except Stuck as stuck:
        raise stuck.slip() from None


def narrowed(low: int, high: int, possible: Callable[[int, int], bool]) -> tuple[int, int]:
    """The ends of the part of a range that is `possible`, which the whole must be."""

    def steps(most: int, enough: Callable[[int], bool]) -> int:
        short, long = -1, 0
        while long < most and not enough(long):
            short, long = long, min(most, 4 * long + 1 if long < 9 else long * long)
        back = 1
        while long - short > max(ENDLESS, back):  # in a vast range, it is often near the far end
            if not enough(long - back):
                short = long - back
            back = max(2, back * back)
        while long - short > 1:
            middle = (short + long) // 2
            short, long = (short, middle) if enough(middle) else (middle, long)
        return long

    least = low + steps(high - low, lambda step: possible(low, low + step))
    return least, high - steps(high - least, lambda step: possible(high - step, high))


class Walk:
    """Its methods raise Stuck. They note spans in `values`, and spend the least that they can."""

    def __init__(self, description: Description) -> None:
        self._domains = description.domains
        self._keys = [BUDGET, *(total.key for total in description.sums)]
        self.tops: dict[str, Number] = {}  # the most that each name was seen to be
        self.too_long: set[str] = set()  # those whose rule allows more digits than a number has

    def rest(self, fields: Sequence[Field], items: Sequence[Item], values: Values) -> None:
        for field in fields:
            if field.name:
                self._field(field, values)
        for item in items:
            if isinstance(item, Repeat):
                self._repeat(item, values)
            elif len(item.alternatives) == 1:
                self.rest(item.alternatives[0], (), values)
            else:
                self._any(item, values)

    def needs(self, fields: Sequence[Field], items: Sequence[Item], values: Values) -> Values:
        """The least that they take of each allowance."""
        self.rest(fields, items, after := dict(values))
        return {key: values[key] - after[key] for key in self._keys if key in values}

    def take(self, field: Field, span: Span, values: Values, count: int = 1) -> None:
        """Note that a field has `count` values within a span."""
        domain = self._domains[field.name]
        values[field.name] = span
        self.tops[field.name] = max(self.tops.get(field.name, span[1]), span[1])
        cost = 1 + (span[0] // LETTERS_A_VALUE if domain.letters else 0)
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
        return domain.inward(domain.low.span(values)[0], domain.high.span(values)[1])

    def _counts(self, domain: Domain, values: Values) -> tuple[int, float]:
        """How many values of one array or column there can be."""
        low, high = self._span(domain, values)
        if low > high:
            return 0, 0
        if domain.letters and domain.distinct:
            lengths = range(min(low, 64), min(high, 64) + 1)
            letters = max(map(len, (domain.letters.middle, *domain.letters.before)))
            return 0, math.inf if high > 64 else sum(letters**length for length in lengths)
        fewest = domain.high.span(values)[0] - domain.low.span(values)[1] + 1
        barred = {int(one.value({})) for one in domain.excepted if not one.names}
        choices = high - low + 1 - sum(low <= one * 10**domain.digits <= high for one in barred)
        most = choices if domain.distinct or not choices else math.inf
        return (int(fewest) if domain.complete else 0), most

    def _field(self, field: Field, values: Values) -> None:
        domain, count, own = self._domains[field.name], 1, values
        if field.length:
            fewest, most = field.length.span(values)
            own = {**values, INDEX: (1, max(most, 1))} if INDEX not in self._domains else values
            least, room = self._counts(domain, own)
            if (count := int(max(least, fewest, 0))) > min(room, most):
                raise Stuck.on(domain.rule)
        elif not self._counts(domain, values)[1]:
            raise Stuck.on(domain.rule)
        ends = domain.low.span(own)[0], domain.high.span(own)[1]
        low, high = domain.inward(*ends)
        if (low, high) != domain.scaled(*ends):
            self.too_long.add(field.name)
        self.take(field, (domain.number(low), domain.number(max(low, high))), values, count)

    def _any(self, line: Line, values: Values) -> None:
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
                if field.name in inner:  # it is in every round, not in one alternative
                    domain = self._domains[field.name]
                    limits.append((domain.rule, *self._counts(domain, inner)))
            for points in repeat.points:
                spans = (self._span(self._domains[name], inner) for name in points.names)
                limits.append((points.rule, 0, math.prod(high - low + 1 for low, high in spans)))
        for rule, least, room in limits:
            fewest, most = max(fewest, least), most if room >= most else int(room)
            if fewest > most:
                raise Stuck.on(rule)
        for key in self._keys:
            if key in values:
                self._spend(key, fewest * (values[key] - inner[key]), values, culprit)
