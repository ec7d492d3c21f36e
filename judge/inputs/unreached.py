"""Lists the bounds of a description that no input reaches, though a valid input could.

The tallies say what the inputs reach, and `witness` says whether any input could go further.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from judge.inputs import feasibility, numerals, witness
from judge.inputs.arithmetic import Number, Values
from judge.inputs.description import Description, Field, Sum, fields, lines_in, repeats
from judge.inputs.lookups import name_of
from judge.inputs.read_where import ANY_LINES
from judge.inputs.tally import Approach, End, Tally

_VAST = 10**numerals.SHORT


class Unreached(NamedTuple):
    """A bound that no input reaches, or an alternative that none uses."""

    name: str  # A variable, `sum n`, `len(w)` for `w[1..50]`, or the alternative.
    end: Literal["low", "high", "unused"]
    bound: Number | None = None
    seen: Number | None = None  # What came nearest to it.
    formula: str | None = None  # Set if the bound moves, as n does. It is "" if it has no text.
    is_word: bool = False
    digits: int = 0  # The decimal places of the two numbers.
    group: str = ""


def unreached(
    descriptions: Mapping[str, Description], tallies: Iterable[tuple[str, Tally]]
) -> list[Unreached]:
    """Both are given by group, and the problem's own description under "".

    Every input counts for the problem's bounds. A group's inputs are also to reach the bounds that
    its own rules set, and the largest sizes. What the whole problem lacks is listed only once.
    """
    together = {group: Tally(description) for group, description in descriptions.items()}
    for group, tally in tallies:
        for scope in {"", group} & together.keys():
            together[scope].add(tally)
    found = list(_Bounds(descriptions[""], together.pop("")).unreached())
    known = {(one.name, one.end, one.bound) for one in found}
    for group, tally in together.items():
        if descriptions[group].base:
            own = _Bounds(descriptions[group], tally).unreached()
            found += [o._replace(group=group) for o in own if (o.name, o.end, o.bound) not in known]
    return found


class _Bounds:
    """The bounds of one description, held against the tally of its inputs."""

    def __init__(self, description: Description, tally: Tally) -> None:
        self._description, self._base, self._tally = description, description.base, tally
        items, domains = description.items, description.domains
        self._nodes = {name for one in repeats(items) for g in one.graphs for name in g.ends}
        self._sizes = {name for name, domain in domains.items() if domain.letters}
        self._sizes.update(name_of(name) for count in description.counts() for name in count.names)

    def unreached(self) -> Iterator[Unreached]:
        first: dict[str, Field] = {}
        for field in fields(self._description.items):
            if first.setdefault(field.name, field) is field and field.name in self._tally.extremes:
                yield from self._of_variable(field)
        for total in self._description.sums:
            if (near := self._tally.totals.get(total.key)) and self._could_grow(total, near):
                formula = total.most.text if total.most.names else None
                digits = max(self._description.domains[name].digits for name in total.of.names)
                seen = near.bound - near.gap
                yield Unreached(total.rule.key, "high", near.bound, seen, formula, digits=digits)
        if not self._base and (self._tally.extremes or self._tally.alternatives):
            yield from self._unused_alternatives()

    def _of_variable(self, field: Field) -> Iterator[Unreached]:
        name, domain = field.name, self._description.domains[field.name]
        if domain.choices:
            unused = (word for word in domain.listed if (name, word) not in self._tally.words)
            yield from (Unreached(f"{name} = {w}", "unused") for w in unused if not self._base)
            return
        if name in self._nodes or domain.parents or domain.complete or domain.rule == ANY_LINES:
            return  # A node's number is only a label, and nobody stated that count of lines.
        shown = f"len({name.partition('[')[0].strip()})" if field.unwritten else name
        for end in (End(name, is_high, bool(self._base)) for is_high in (False, True)):
            if found := self._fixed_end(field, end) or self._moving_end(field, end):
                kind: Literal["low", "high"] = "high" if end.is_high else "low"
                bound, seen, formula = found
                yield Unreached(
                    shown, kind, bound, seen, formula, bool(domain.letters), domain.digits
                )

    def _fixed_end(self, field: Field, end: End) -> tuple[Number, Number, None] | None:
        """Finds the furthest value that the other rules allow, if that is beyond the inputs'."""
        domain = self._description.domains[end.name]
        if (stated := _fixed_part(self._description, end)) is None:
            return None
        is_size = end.is_high and end.name in self._sizes
        if self._base and not is_size and stated == _fixed_part(self._base, end):
            return None
        seen = domain.scaled(*self._tally.extremes[end.name])[end.is_high]
        limit = domain.clamped(stated, stated)[end.is_high]
        if seen == limit or numerals.digits(limit) > numerals.MOST_DIGITS:
            return None
        search = witness.Search(self._description, field)

        def possible(low: int, high: int) -> bool:
            return low <= seen <= high or search.exists({end.name: (low, high)})

        bound = feasibility.narrowed(min(seen, limit), max(seen, limit), possible)[end.is_high]
        if bound == seen or (end.expression(domain).names and bound != limit):
            return None
        return domain.number(bound), domain.number(seen), None

    def _moving_end(self, field: Field, end: End) -> tuple[Number, Number, str] | None:
        """Finds where the inputs came nearest to an end such as n, if a value could equal it."""
        near, domain = self._tally.nearest.get(end), self._description.domains[end.name]
        if not near or not near.gap or numerals.digits(int(near.bound)) > numerals.MOST_DIGITS:
            return None
        if self._base and near == self._tally.nearest.get(end._replace(of_group=False)):
            return None  # The group's rules have not moved this end.
        expression = end.expression(domain)

        def is_at_end(spans: Values) -> bool:
            (low, high), (first, last) = spans[end.name], expression.span(spans)
            has_choice = domain.low.span(spans)[0] < domain.high.span(spans)[1]
            return has_choice and low <= last and first <= high

        anywhere = {end.name: (-_VAST, _VAST)}  # To be in the box is to be given one value.
        if not witness.Search(self._description, field).exists(anywhere, is_at_end):
            return None
        return near.bound, near.bound + (-near.gap if end.is_high else near.gap), expression.text

    def _could_grow(self, total: Sum, near: Approach) -> bool:
        """Whether a total has room for a step more, and the other rules let it reach its limit.

        A step is the least that one more in any of its values would add, so `sum n*n: 1000` is
        reached by n = 31.
        """
        domains, items = self._description.domains, self._description.items
        if not near.gap or not total.of.names <= near.values.keys():
            return False
        raised = ({**near.values, n: near.values[n] + domains[n].number(1)} for n in total.of.names)
        try:
            step = min(map(total.of.value, raised)) - total.of.value(near.values)
        except ArithmeticError:
            return False
        if near.gap < step:
            return False
        field = next(one for one in fields(items) if total in one.adds_to)
        counts = witness.counts_around(items, field) or []
        for opener in (one for one in fields(items) if total in one.opens):
            counts = counts[len(witness.counts_around(items, opener) or []) :]
        counts += [field.length] if field.length else []

        def fills_it(spans: Values) -> bool:
            most = total.of.span(spans)[1]
            for count in counts:
                most *= count.span(spans)[1]
            return most >= total.most.span(spans)[0]

        return witness.Search(self._description, field, lifted=total).exists({}, fills_it)

    def _unused_alternatives(self) -> Iterator[Unreached]:
        for line in (one for one in lines_in(self._description.items) if len(one.alternatives) > 1):
            for number, one in enumerate(line.alternatives):
                is_used = (line.line, number) in self._tally.alternatives
                if not is_used and witness.Search(self._description, one[0]).exists({}):
                    words = (field.name or field.literal for field in one if not field.unwritten)
                    yield Unreached(" ".join(words), "unused")


def _fixed_part(description: Description, end: End) -> Number | None:
    """Returns the number that an end never passes: 9 for `9` and `min(n, 9)`, but none for `n`."""
    expression = end.expression(description.domains[end.name])
    near, far = (
        expression.span(dict.fromkeys(expression.names, (-size, size)))[end.is_high]
        for size in (_VAST, 2 * _VAST)
    )
    return near if near == far else None
