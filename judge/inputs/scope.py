"""Knows which values arithmetic may use at each point of a format, and says why it may not.

A single value may be used from where it stands to the end of its block. An array, a column or a
table may be looked into once it is whole, as far as the end of the block that holds it. A condition
may also look back into one that is still being read. A mistake raises ValueError.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from judge.inputs import arithmetic, lookups
from judge.inputs.arithmetic import Expression
from judge.inputs.description import INDEX, Domain, Field, Repeat
from judge.inputs.places import Place, Places
from judge.names import hint

_USUAL_INDICES = ("i", "j")  # What statements call a position, as in b[i] ≥ a[i].


class Scope:
    """One block of a format, as far as it has been walked. It notes in `used` what is used."""

    def __init__(self, places: Places, domains: Mapping[str, Domain], used: set[str]) -> None:
        self._places, self._domains, self._used = places, domains, used
        self._passed: set[int] = set()  # The id() of each repeat that has been entered.
        self.fields: dict[str, Field] = {}
        self.around: tuple[Repeat, ...] = ()
        self.outer: Scope | None = None

    def copy(self) -> Scope:
        found = Scope(self._places, self._domains, self._used)
        found._passed, found.fields = self._passed, dict(self.fields)
        found.around, found.outer = self.around, self.outer
        return found

    def inside(self, repeat: Repeat) -> Scope:
        found = self.copy()
        found.around, found.outer = (*self.around, repeat), self.copy()
        found.outer._passed = set(self._passed)
        self._passed.add(id(repeat))
        return found

    def has_written(self, field: Field) -> bool:
        """Whether the format has already used a field's name, for something that is in scope."""
        return any(
            self._places.of(name)[0].written == self._places.of(field.name)[0].written
            for name in self.fields
        )

    def knows(self, name: str) -> bool:
        """Whether a value, a repeat's name or a whole array is known here."""
        if name != lookups.name_of(name):
            return self._is_whole(name)
        return name in self.fields or any(repeat.counter == name for repeat in self.around)

    def use(self, names: Iterable[str], has_index: bool, field: Field | None = None) -> None:
        """Records that arithmetic uses these names, in the rule of `field` if that is given."""
        for name in sorted(names):
            if name != lookups.name_of(name):
                self._check_lookup(name, field)
            elif name == INDEX and not self._places.of(name):
                if not has_index:
                    raise ValueError("only an array or a repeated line has an index")
            elif name in _USUAL_INDICES and has_index and name not in self._places.names:
                raise ValueError(f"the format has no {name}; the position is called {INDEX}")
            else:
                self._check_value(name)
            self._used.add(name)

    def _check_value(self, name: str) -> None:
        if name not in self._places.names and not self._places.of(name):
            raise ValueError(f"the format has no {name}; {hint(name, self._places.names)}")
        if not self.knows(name):
            raise ValueError(f"{name} is not known yet, or not here; use an earlier value")
        if name in self.fields and self.fields[name].length:
            raise ValueError(f"{name} is not one number; say which, as in {name}[index]")
        if name in self.fields and self._domains[name].choices:
            raise ValueError(f"{name} is not one number; use a value that is")

    def _check_lookup(self, key: str, field: Field | None) -> None:
        name = lookups.name_of(key)
        if self._is_unfinished(key, field):
            advice = f"look back in a condition, as in `1..9 and {name} > {name}[index-1]`"
            raise ValueError(f"{name} is still being read here; {advice}")
        if not self._is_whole(key):
            place = self._place(key)
            outside = [one for one in place.around if not self._is_inside(one)]
            if outside and id(outside[0]) in self._passed:
                needed = len(outside) + bool(place.field.length)
                raise ValueError(f"{name} takes {needed} subscripts here: {name}{'[…]' * needed}")
            raise ValueError(f"{name} is not known yet, or not here; use an earlier array")

    def _place(self, key: str) -> Place:
        """Returns the field that a key looks into."""
        name = lookups.name_of(key)
        places = self._places.of(name) or [p for p in self._places.all if p.written == name]
        if not places:
            raise ValueError(f"the format has no {name}; {hint(name, self._places.names)}")
        (place, *others), depth = places, key.count(lookups.SUBSCRIPT)
        if others or place.field.name != name:
            raise ValueError(f"{name} stands in several places; give this one a name of its own")
        if len(place.line.alternatives) > 1:
            raise ValueError(f"{name} is in one alternative only, so it cannot be looked up")
        if name in self._domains and self._domains[name].choices:
            raise ValueError(f"{name} holds words, not numbers; use an array that does")
        if depth > (most := len(place.dimensions)):
            takes = f"at most {name}{'[…]' * most}" if most else f"{name} alone"
            raise ValueError(
                f"{name} has too many subscripts, and letters have none; write {takes}"
            )
        return place

    def _container(self, key: str) -> Repeat | Field:
        """Returns the array or the repeat that a key's first subscript counts in."""
        return self._place(key).dimensions[-key.count(lookups.SUBSCRIPT)]

    def _is_inside(self, part: Repeat | Field) -> bool:
        return any(repeat is part for repeat in self.around)

    def _is_unfinished(self, key: str, field: Field | None) -> bool:
        return (container := self._container(key)) is field or self._is_inside(container)

    def _is_whole(self, key: str) -> bool:
        container, outer = self._container(key), self._place(key).dimensions[: -key.count("[")]
        if isinstance(container, Field):
            return container.name in self.fields
        is_over = id(container) in self._passed and not self._is_inside(container)
        return is_over and all(map(self._is_inside, outer))

    def looks_back(self, test: Expression, field: Field) -> frozenset[str]:
        """Returns the keys of the unfinished arrays that a field's condition looks into.

        A condition holds where such a value is not there yet. So one that always looks ahead, as
        `a < a[index+1]` does, would check nothing. Two trial positions show that.
        """
        keys = {one.sign for one in arithmetic.lookups_in(test)}
        unfinished = frozenset(key for key in keys if self._is_unfinished(key, field))
        for one in arithmetic.lookups_in(test):
            if one.sign in unfinished and all(self._is_ahead(one, field, s) for s in (1, -1)):
                name = lookups.name_of(one.sign)
                advice = (
                    f"write {field.name} for this value, and {name}[index-1] for an earlier one"
                )
                raise ValueError(f"it looks at a value of {name} that is not read yet; {advice}")
        self._used.update(unfinished)
        return unfinished

    def _is_ahead(self, lookup: Expression, field: Field, slope: int) -> bool:
        """Whether a value is still unread, where each inner position is `slope` more."""
        here = (*self.around, field) if field.length else self.around
        positions = {id(part): 50 + slope * depth for depth, part in enumerate(here)}
        values = {one.counter: positions[id(one)] for one in self.around}
        values[INDEX] = positions[id(here[-1])]
        place = self._place(lookup.sign)
        parts = place.dimensions[-len(lookup.operands) :]
        if any(not one.names <= values.keys() for one in lookup.operands):
            return False
        try:
            wanted = [one.value(values) for one in lookup.operands]
        except ArithmeticError:
            return False
        now = [positions[id(part)] for part in parts if id(part) in positions]
        is_read = place.field.name in self.fields or len(now) < len(parts)
        return wanted[: len(now)] > now or (wanted[: len(now)] == now and not is_read)
