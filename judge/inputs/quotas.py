"""Divides each `Total` among the values that add to it, while an input is written.

A total has a *window*: the range in which it should lie when the part that is now being written
ends. At first that is the rule's own range. An array or a repeat divides its window among its
rounds, and they divide theirs in turn, until one value or word is asked for its share. The windows
are cumulative, so what one value cannot give is asked of the next.

Amounts are whole numbers here: a sum of decimals is counted in their last place.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from judge.inputs import numerals
from judge.inputs.arithmetic import Span, Values
from judge.inputs.description import Domain, Field, Total, Value

Window = tuple[int, int]

_FAR = 1 << (8 * numerals.MOST_DIGITS)  # It stands for an end that the rule leaves open.
_SKEWS = (1, 1, 8)  # With a high power, a few rounds get most of a total.


class Quotas:
    def __init__(self, domains: Mapping[str, Domain], rng: Random) -> None:
        self._domains, self._rng = domains, rng
        self._added: dict[str, int] = {}
        self._units: dict[str, int] = {}
        self._windows: dict[str, Window] = {}

    def begin(self, totals: Sequence[Total], values: Values) -> None:
        for total in totals:
            digits = max(total.of.digits, *(self._domains[name].digits for name in total.of.names))
            unit = self._units[total.key] = 1 if total.counted else numerals.power_of_ten(digits)
            low = math.ceil(total.least.value(values) * unit) if total.least else -_FAR
            high = math.floor(total.most.value(values) * unit) if total.most else _FAR
            self._added[total.key], self._windows[total.key] = 0, (low, high)

    def wanted(self, total: Total) -> Window:
        """Returns the least and the most that the part now being written should add."""
        (low, high), added = self._windows[total.key], self._added[total.key]
        return low - added, high - added

    def scaled(self, total: Total, span: Span) -> Window:
        unit = self._units[total.key]
        return math.floor(span[0] * unit), math.ceil(span[1] * unit)

    def add(self, field: Field, value: Value, values: Values) -> None:
        for total in field.totals:
            self._added[total.key] += self._amounts(total, field.name, [value], values)[0]

    def _amounts(
        self, total: Total, name: str, column: Sequence[Value], values: Values
    ) -> list[int]:
        domain, own, unit, found = self._domains[name], dict(values), self._units[total.key], []
        for value in column:
            own[name] = domain.number(value)
            found.append(int(total.amount(value, domain, own) * unit))
        return found

    def whole(self, total: Total, domain: Domain, column: list[int], ends: Window) -> list[int]:
        """Scales all the values of an array to the window of their own sum, and adds them."""
        low, high = self.wanted(total)
        found = _rescaled_in_order(
            self._rng, column, ends, min(max(sum(column), low), high), domain
        )
        self._added[total.key] += sum(found)
        return found

    def rounds(
        self,
        totals: Sequence[Total],
        count: int,
        spans: Values,
        drawn: Mapping[str, Sequence[Value]],
        values: Values,
    ) -> Iterator[int]:
        """Counts the rounds from 0, and sets the windows of each before it yields.

        `spans` has, by each total's key, what one round can add. `drawn` has the columns that were
        drawn to a pattern.
        """
        plans = {
            total.key: self._plan(total, count, spans[total.key], drawn, values)
            for total in (totals if count else ())
        }
        for done in range(count):
            for key, plan in plans.items():
                self._windows[key] = next(plan)
            yield done

    def _plan(
        self,
        total: Total,
        count: int,
        span: Span,
        drawn: Mapping[str, Sequence[Value]],
        values: Values,
    ) -> Iterator[Window]:
        """Returns the window of each round.

        A drawn column is scaled until it meets the total, so it keeps its pattern. Otherwise random
        amounts are scaled to each end of the window, and a round is free between the two. The last
        round has the whole window.
        """
        (least, most), rng = self.scaled(total, span), self._rng
        low, high = (min(max(end, count * least), count * most) for end in self.wanted(total))
        name = next((one for one in drawn if total.of.names - values.keys() == {one}), "")
        if name:
            amounts = self._amounts(total, name, drawn[name], values)
            target, domain = min(max(sum(amounts), low), high), self._domains[name]
            least, most = min(least, *amounts), max(most, *amounts)
            if total.of.is_just(name) and not domain.is_word:
                lows = highs = _rescaled_in_order(rng, amounts, (least, most), target, domain)
            else:
                lows = highs = _rescaled(rng, amounts, (least, most), target)
        else:
            skew = rng.choice(_SKEWS)
            parts = (int(rng.random() ** skew * (1 << 32)) for _ in range(count))
            amounts = [least + ((most - least + 1) * part >> 32) for part in parts]
            lows = _rescaled(rng, amounts, (least, most), low)
            highs = lows if low == high else _rescaled(rng, amounts, (least, most), high)
        added = self._added[total.key]
        ends = zip(itertools.accumulate(lows), itertools.accumulate(highs), strict=True)
        windows = ((added + min(pair), added + max(pair)) for pair in ends)
        return itertools.chain(itertools.islice(windows, count - 1), [self._windows[total.key]])


def _rescaled(rng: Random, amounts: list[int], ends: Window, target: int) -> list[int]:
    """Moves amounts towards one end of their range until they add up to `target`.

    Each goes the same share of its way to that end. The fractions are carried from one to the next
    in a random order, so the sum is exact, and amounts of 0 or 1 are changed at random places.
    """
    sign = 1 if target > sum(amounts) else -1
    room = [abs(ends[sign > 0] - amount) for amount in amounts]
    if not (needed := min(abs(target - sum(amounts)), whole := sum(room))):
        return amounts
    found, carry = list(amounts), rng.randrange(whole)
    for place in rng.sample(range(len(found)), len(found)):
        step, carry = divmod(carry + room[place] * needed, whole)
        found[place] += sign * step
    return found


def _rescaled_in_order(
    rng: Random, amounts: list[int], ends: Window, target: int, domain: Domain
) -> list[int]:
    """Rescales the values of a column, and keeps them sorted or distinct if they must be.

    Distinct values, each less its rank, are merely sorted. So those are scaled, and the ranks are
    added again.
    """
    if not domain.is_joint:
        return _rescaled(rng, amounts, ends, target)
    count, gap = len(amounts), int(domain.distinct)
    order = sorted(range(count), key=amounts.__getitem__)
    packed = [amounts[place] - gap * rank for rank, place in enumerate(order)]
    ends, target = (ends[0], ends[1] - gap * (count - 1)), target - gap * count * (count - 1) // 2
    rising = [
        one + gap * rank for rank, one in enumerate(sorted(_rescaled(rng, packed, ends, target)))
    ]
    if domain.sorted:
        return rising[::-1] if domain.descending else rising
    return [amount for _, amount in sorted(zip(order, rising, strict=True))]


def recounted(
    rng: Random,
    symbols: Sequence[str],
    alphabets: Sequence[Sequence[str]],
    windows: Sequence[tuple[frozenset[str], Window]],
) -> list[str]:
    """Changes symbols at random places, until each set of them is as frequent as its window asks.

    `alphabets` has what each place may hold. A set that has been dealt with is left alone from then
    on, and a symbol too many is replaced by one that no set counts, if there is one.
    """
    found, settled = list(symbols), frozenset[str]()
    counted = settled.union(*(own for own, _ in windows))
    for own, (least, most) in sorted(windows, key=lambda pair: len(pair[0])):
        have = sum(map(found.count, own))
        is_short, needed = have < least, max(least - have, have - most)
        options = {}
        for alphabet in set(alphabets) if needed > 0 else ():
            allowed = [one for one in alphabet if (one in own) == is_short and one not in settled]
            options[alphabet] = [one for one in allowed if one not in counted] or allowed
        places = [
            place
            for place, one in enumerate(found if options else ())
            if (one in own) != is_short and one not in settled and options[alphabets[place]]
        ]
        for place in rng.sample(places, max(min(needed, len(places)), 0)):
            found[place] = rng.choice(options[alphabets[place]])
        settled |= own
    return found
