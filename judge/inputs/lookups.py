"""Keeps the arrays, columns and tables that arithmetic looks into, as `a[i]` and `g[j][i]` do.

They are kept in `Values` beside the single values, under a key with one `[]` for each subscript.
`g[]` holds the latest array or column of `g`, and `g[][]` holds all of those that the repeat round
it has had so far. Only a variable that is looked up is kept.

Whatever goes through an input calls `begin` where an array or a repeat starts, and `keep` for each
value. The interval check keeps nothing: under the same keys it has the span of all the values.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from judge.inputs import numerals

SUBSCRIPT = "[]"


class Missing(ArithmeticError):
    """A subscript is outside what has been read of an array."""

    def __init__(self, key: str, subscripts: Sequence[int | Fraction]) -> None:
        self.key, self._subscripts = key, subscripts

    def __str__(self) -> str:
        place = "".join(f"[{numerals.shown(int(one), '')}]" for one in self._subscripts)
        return f"there is no {name_of(self.key)}{place}"


class Kept:
    """The numbers of an array or a column, or the `Kept` rows of a table.

    It compares by identity, so `Values` that hold it can still be the key of a cache.
    """

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._summary: tuple[int, Any, Any, Any] = (0, 0, 0, 0)

    def summary(self) -> tuple[Any, Any, Any]:
        """Returns the lowest number, the highest, and their sum. With no numbers, all are 0."""
        if self._summary[0] != len(self.items):
            numbers = self.items
            while numbers and isinstance(numbers[0], Kept):
                numbers = [item for row in numbers for item in row.items]
            lowest, highest = min(numbers, default=0), max(numbers, default=0)
            self._summary = len(self.items), lowest, highest, sum(numbers)
        return self._summary[1:]


def key_of(name: str, subscripts: int = 1) -> str:
    return name + SUBSCRIPT * subscripts


def name_of(key: str) -> str:
    """Returns the variable that a key is for. The name of a single value is its own key."""
    return key.replace(SUBSCRIPT, "")


def length_key(key: str) -> str:
    """Returns the key under which the interval check has the span of an array's length."""
    return f"len({key})"


def begin(keys: Iterable[str], values: dict[str, Any]) -> None:
    """Starts an empty array for each key, and makes it the next row of its table, if it has one."""
    for key in keys:
        values[key] = kept = Kept()
        if table := values.get(key + SUBSCRIPT):
            table.items.append(kept)


def keep(name: str, numbers: Iterable[int | Fraction], values: dict[str, Any]) -> None:
    values[name + SUBSCRIPT].items += numbers


def item(key: str, subscripts: Sequence[int | Fraction], values: dict[str, Any]) -> Any:
    """Looks up one number. Subscripts count from 1. Raises Missing."""
    found = values[key]
    for subscript in subscripts:
        if not 0 < subscript <= len(found.items):
            raise Missing(key, subscripts)
        found = found.items[int(subscript) - 1]
    return found
