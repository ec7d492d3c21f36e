"""Checks whether the rest of an input can still be written, given the values chosen so far.

This is an interval check: it may accept an impossible prefix, but never rejects a possible one. It
goes through the rest of the format once, and gives each variable the span of all the values that it
might take. It fails if a range is empty, if a count cannot be met (ten distinct values in 1..9), if
a condition or a total is out of reach, or if even the smallest continuation exceeds an allowance.
It passes over a condition that looks back into an unfinished array.

An allowance is an amount that the input uses up: what is left of a `sum` rule, or of the budget of
values that a generated input may hold. Allowances are kept in `Values` beside the variables, under
keys that no variable can have.
"""

import math
from collections.abc import Callable, Sequence

from judge.inputs import conditions, lookups
from judge.inputs.arithmetic import Number, Span, Values, product_span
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
    Total,
    fields,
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


class GaveUp(Stuck):
    """A long search for values has failed, and another attempt would only take as long."""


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

    Its methods change `values`: they record the span of each variable that they pass, and of what
    it adds to each total, and subtract the least that it can use from each allowance. They raise
    Stuck if no input can go on from there.
    """

    def __init__(self, description: Description) -> None:
        self._domains = description.domains
        self._keys = [BUDGET, *dict.fromkeys(total.key for total in description.sums)]
        self.tops: dict[str, Number] = {}  # The highest upper bound that each variable has had.
        self.too_long: set[str] = set()  # Their rules allow more digits than a number may have.

    def rest(self, line: Sequence[Field], items: Sequence[Item], values: Values) -> None:
        """Checks the remaining fields of a `line`, and then the `items` that follow the line."""
        for field in line:
            if field.name:
                self._field(field, values)
        for item in items:
            if isinstance(item, Repeat):
                self._repeat(item, values)
            elif len(item.alternatives) == 1:
                self.rest(item.alternatives[0], (), values)
            else:
                self._alternatives(item, values)

    def needs(self, line: Sequence[Field], items: Sequence[Item], values: Values) -> Values:
        """Returns the least that the rest uses of each allowance. It leaves `values` unchanged."""
        self.rest(line, items, after := dict(values))
        return {key: values[key] - after[key] for key in self._keys if key in values}

    def take(self, field: Field, span: Span, values: Values, count: int = 1) -> None:
        """Records that a field has `count` values within a span."""
        domain = self._domains[field.name]
        values[field.name] = span
        for key in field.kept:
            values[key], values[lookups.length_key(key)] = span, (count, count)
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
        if domain.conditions and domain.distinct:
            choices = min(choices, conditions.most_values(conditions.on_its_own(domain), low, high))
        most = choices if domain.distinct or not choices else math.inf
        return (int(fewest) if domain.complete else 0), most

    def _field(self, field: Field, values: Values) -> None:
        domain, count, own = self._domains[field.name], 1, values
        counts: Span = (1, 1)
        if field.length:
            fewest, most = field.length.span(values)
            own = {**values, INDEX: (1, max(most, 1))} if INDEX not in self._domains else values
            least, capacity = self._possible_counts(domain, own)
            if (count := int(max(least, fewest, 0))) > min(capacity, most):
                raise Stuck.on(domain.rule)
            counts = count, most if capacity >= most else int(capacity)
        elif not self._possible_counts(domain, values)[1]:
            raise Stuck.on(domain.rule)
        ends = domain.low.span(own)[0], domain.high.span(own)[1]
        low, high = domain.clamped(*ends)
        if (low, high) != domain.scaled(*ends):
            self.too_long.add(field.name)
        if domain.conditions and (
            left := conditions.candidates(conditions.on_its_own(domain), {}, low, high)
        ):
            low, high = left[0], left[-1]
        self.take(field, (domain.number(low), domain.number(max(low, high))), values, count)
        if field.starts:
            values[lookups.length_key(field.kept[0])] = counts
        if domain.conditions or field.totals:
            self._conditions_and_totals(
                field, counts, {**own, field.name: values[field.name]}, values
            )

    def _conditions_and_totals(
        self, field: Field, counts: Span, own: Values, values: Values
    ) -> None:
        """`own` has the spans that the rules of each of the field's values see."""
        domain = self._domains[field.name]
        for condition in domain.conditions if counts[0] else ():
            if not (condition.unfinished or condition.test.span(own)[1]):
                raise Stuck.on(condition.rule)
        for total in field.totals:
            each = total.of.span(own)
            if total.symbols:
                can_avoid = not (domain.letters and set(domain.letters.middle) <= total.symbols)
                can_avoid = can_avoid or any(domain.letters[1:3] if domain.letters else ())
                each = 0 if can_avoid else each[0], each[1] if domain.letters else 1
            values[total.key] = self._added(total, each, counts, [field] if field.length else [])
        _check_totals(field.checks, values)

    def _added(self, total: Total, each: Span, counts: Span, columns: Sequence[Field]) -> Span:
        """Bounds what some rounds add to a total. Distinct values cannot all be at one end."""
        least, most = product_span(each, counts)
        for field in columns:
            domain = self._domains[field.name]
            is_whole = not (domain.digits or domain.is_word)
            if domain.distinct and is_whole and total.of.is_just(field.name) and each[0] >= 0:
                fewest, largest = counts[0], min(counts[1], each[1] - each[0] + 1)
                least += fewest * (fewest - 1) // 2
                most = largest * each[1] - largest * (largest - 1) // 2
        return least, most

    def _alternatives(self, line: Line, values: Values) -> None:
        """A line with alternatives is possible if one of them is, and uses the least of any."""
        afters, errors = [], []
        for alternative in line.alternatives:
            try:
                self.rest(alternative, (), after := dict(values))
                afters.append(after)
            except Stuck as stuck:
                errors.append(stuck)
        if not afters:
            raise errors[0]
        for key in values.keys() & self._keys:
            values[key] = max(after[key] for after in afters)
        for key in {total.key for field in fields([line]) for total in field.totals}:
            ends = [end for after in afters for end in after.get(key, (0,))]
            values[key] = min(ends), max(ends)

    def _repeat(self, repeat: Repeat, values: Values) -> None:
        """Checks one round, which stands for all of them, and then the number of rounds.

        The count must suit every graph, distinct column and set of points in the repeat. An
        impossible round is no obstacle if the count may be zero.
        """
        fewest, most = repeat.times.span(values)
        culprit = Rule(repeat.times.text, "…", repeat.line)
        inner = {**values, INDEX: (1, max(most, 1))} if INDEX not in self._domains else dict(values)
        if repeat.counter:
            inner[repeat.counter] = 1, max(most, 1)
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
        for start in repeat.starts:  # The tables round this one see its values too.
            values.update({key: span for key, span in inner.items() if key.startswith(start)})
            values[lookups.length_key(start)] = fewest, most
        for total in repeat.totals:
            each = inner.get(total.key, (0, 0))
            values[total.key] = self._added(total, each, (fewest, most), repeat.full_columns)
        _check_totals(repeat.checks, values)


def _check_totals(totals: Sequence[Total], values: Values) -> None:
    """Each total must be within reach, and counts of different letters must fit in side by side."""
    taken: dict[frozenset[str], tuple[frozenset[str], Number]] = {}
    for total in totals:
        lowest, highest = values[total.key]
        least = total.least.span(values)[0] if total.least else lowest
        most = total.most.span(values)[1] if total.most else highest
        if max(lowest, least) > min(highest, most):
            raise Stuck.on(total.rule)
        symbols, needed = taken.get(total.of.names, (frozenset(), 0))
        if total.symbols and not total.symbols & symbols:
            taken[total.of.names] = symbols | total.symbols, (needed := needed + max(least, 0))
            if needed > highest:
                raise Stuck.on(total.rule)
