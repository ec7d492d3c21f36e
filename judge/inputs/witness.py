"""Looks for values that show that a valid input can do something, such as have m = 200,000.

The interval check of `feasibility` is hopeful while variables stand for ranges, but it is close to
exact once each has one value. So the search is branch and bound: it splits the range of the first
variable that still has one, trying the two ends first, and drops a part that the check refuses.

A variable gets the same value in every round of a repeat, and the search gives up after a fixed
number of checks. So it may miss what an input can do. That suits its use, which is to tell a setter
what to add: a bound that it cannot vouch for is not asked for.
"""

from collections.abc import Callable, Mapping, Sequence

from judge.inputs import feasibility, lookups
from judge.inputs.arithmetic import Expression, Number, Span, Values
from judge.inputs.description import (
    INDEX,
    Description,
    Field,
    Item,
    Repeat,
    Rule,
    Sum,
    fields,
    lines_in,
    repeats,
)
from judge.inputs.feasibility import ENDLESS, IntervalCheck, Stuck

Box = Mapping[str, tuple[int, int]]  # The ranges that variables are held to, in units of a Value.
Goal = Callable[[Values], bool]  # Whether values within these spans may do what is wanted.

_MOST_CHECKS, _MOST_CHECKS_IN_ALL = 300, 4000  # for one `exists`, and for one `Search`


class Search:
    """A search among the inputs that have a certain field at least once."""

    def __init__(self, description: Description, field: Field, lifted: Sum | None = None) -> None:
        """`field` is the very object that the description holds. The sum `lifted` need not hold."""
        self._description, self._lifted = description, lifted
        self._items = _requiring(description.items, field)
        self._conditions = [c for domain in description.domains.values() for c in domain.conditions]
        added = [total.of for one in fields(description.items) for total in one.totals]
        added += [total.of for total in description.sums]
        used = description.used.union(*(one.names for one in added))
        self._matter = {*map(lookups.name_of, used), *(one.name for one in self._conditions)}
        counters = {INDEX, *(repeat.counter for repeat in repeats(description.items))}
        self._positions = dict.fromkeys(counters, (1, ENDLESS))
        self._checks_left = _MOST_CHECKS_IN_ALL

    def exists(self, box: Box, goal: Goal = lambda _: True) -> bool:
        """Whether values were found that lie in the box, and meet the rules and the goal."""
        stack, domains = [box], self._description.domains
        for _ in range(_MOST_CHECKS):
            if not stack or not self._checks_left:
                break
            self._checks_left -= 1
            found = self._spans(box := stack.pop())
            if found is None or not goal(spans := self._positions | found):
                continue
            wide = (name for name, (low, high) in found.items() if low < high and name in domains)
            if name := next((n for n in wide if n in self._matter or n in box), ""):
                stack += (
                    {**box, name: part} for part in _parts(*domains[name].scaled(*spans[name]))
                )
            elif all(
                c.test.span(spans)[0] for c in self._conditions if c.test.names <= spans.keys()
            ):
                return True  # The conditions hold wherever in its array or repeat a value stands.
        return False

    def _spans(self, box: Box) -> Values | None:
        check = _BoxedCheck(self._description, box, self._lifted)
        try:
            check.rest((), self._items, feasibility.allowances(self._description))
        except Stuck:
            return None
        return check.spans


class _BoxedCheck(IntervalCheck):
    """The interval check, with some variables held to parts of their ranges."""

    def __init__(self, description: Description, box: Box, lifted: Sum | None) -> None:
        super().__init__(description)
        self._box, self._lifted = box, lifted and lifted.key
        self.spans: Values = {}
        ends = (one[-1] for line in lines_in(description.items) for one in line.alternatives if one)
        self._last = {field.name for field in ends if not field.length}  # These words may be empty.

    def take(self, field: Field, span: Span, values: Values, count: int = 1) -> None:
        domain = self._domains[field.name]
        if domain.letters and field.name not in self._last:
            span = max(span[0], 1), span[1]
        if part := self._box.get(field.name):
            span = max(span[0], domain.number(part[0])), min(span[1], domain.number(part[1]))
        excepted = (one.span(values) for one in domain.excepted if INDEX not in one.names)
        if count and (span[0] > span[1] or (span[0] == span[1] and span in excepted)):
            raise Stuck.on(domain.rule)
        self.spans |= dict.fromkeys((field.name, *field.kept), span)
        super().take(field, span, values, count)

    def _spend(self, key: str, amount: Number, values: Values, rule: Rule) -> None:
        if key != self._lifted:
            super()._spend(key, amount, values, rule)


def counts_around(items: Sequence[Item], field: Field) -> list[Expression] | None:
    """Returns the counts of the repeats round a field, outermost first; None if it is not there."""
    for item in items:
        if not isinstance(item, Repeat):
            if any(other is field for one in item.alternatives for other in one):
                return []
        elif (inner := counts_around(item.body, field)) is not None:
            return [item.times, *inner]
    return None


def _requiring(items: Sequence[Item], field: Field) -> tuple[Item, ...]:
    """Rewrites a format so that no count of zero, and no other alternative, avoids the field."""

    def rewritten(item: Item) -> Item:
        if counts_around([item], field) is None:
            return item
        if isinstance(item, Repeat):
            return item._replace(times=_at_least_one(item.times), body=_requiring(item.body, field))
        filled = field._replace(length=field.length and _at_least_one(field.length))
        [own] = (one for one in item.alternatives if any(other is field for other in one))
        return item._replace(alternatives=(tuple(filled if f is field else f for f in own),))

    return tuple(map(rewritten, items))


def _at_least_one(count: Expression) -> Expression:
    def span(values: Values) -> Span:
        fewest, most = count.span(values)
        return max(fewest, 1), most

    return count._replace(span=span)


def _parts(low: int, high: int) -> list[tuple[int, int]]:
    """Splits a range into its ends and the halves of the rest. The last part is tried first."""
    middle = (low + high) // 2
    parts = [(middle + 1, high - 1), (low + 1, middle), (high, high), (low, low)]
    return [(first, last) for first, last in parts if first <= last]
