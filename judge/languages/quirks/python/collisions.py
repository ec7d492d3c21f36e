"""Keys that make each lookup in a `dict` or a `set` walk through most of its table.

A small integer is its own hash. A lookup starts at the slot that the hash's low bits give, and if
another key is there, it tries further slots in a fixed sequence. So the attack picks one victim,
and first puts another key in each slot of the victim's sequence. That is easy, since a key goes
straight to its own slot while that is free. The rest of the input is the victim, over and over.

The sequence depends on the size of the table, which depends on how many keys it holds. The steps
by which a table grows differ among CPython's versions, so a probe reads them off.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence

from judge.inputs.traits import Attack
from judge.languages.attacks import LEAST_KEYS, Target

# It prints how many keys a dict holds just before each time that it grows, and then the same for a
# set.
_PROBE = """
import sys
keys, members = {}, set()
for table, add in ((keys, keys.setdefault), (members, members.add)):
    size, capacities = sys.getsizeof(table), []
    for key in range(360000):
        add(key)
        if sys.getsizeof(table) != size:
            size = sys.getsizeof(table)
            capacities.append(key)
    print(*capacities)
"""
_CURE = (
    "An integer is its own hash in Python, so chosen keys can make a dict or a set slow. "
    "XOR each key with one random number, or use str(key), or sort the keys."
)
_SHIFT = 5  # How many of the hash's bits each step of a sequence brings in.
_NEIGHBOURS = 9  # A set tries so many of the next slots before each step.
# PyPy does not tell its sizes. A table grows when it is two thirds full: fourfold at first, and
# twofold once it is large. Its dicts and sets are the same table.
_CAPACITIES_IN_PYPY = [(2 << power) // 3 - 1 for power in (4, 6, 8, 10, 12, 14, 16, 18, 19)]

Slots = Callable[[int, int], Iterator[int]]  # Takes a key and the table's size.


def attacks(target: Target, is_pypy: bool) -> list[Attack]:
    if is_pypy:
        return [_attack("dict", "a dict or a set", _slots_in_pypy, _CAPACITIES_IN_PYPY)]
    if len(printed := target.probe(_PROBE)) != 2:
        return []
    return [
        _attack("dict", "a dict", _slots_in_a_dict, printed[0]),
        _attack("set", "a set", _slots_in_a_set, printed[1]),
    ]


def _attack(name: str, table: str, slots: Slots, capacities: Sequence[int]) -> Attack:
    keys = functools.partial(_keys, slots, capacities)
    return Attack(f"{name}-collisions", f"keys that collide in {table}", _CURE, keys)


def _keys(slots: Slots, capacities: Sequence[int], low: int, high: int, count: int) -> list[int]:
    """Fills the table whose size gives the most steps: its keys, times the victim's lookups."""
    victim = max(low, 0)
    # A table is always more than half full when it grows, so its capacity gives its size.
    sizes = {capacity: 1 << capacity.bit_length() for capacity in capacities}
    fitting = [one for one in sizes if LEAST_KEYS <= one < count and victim + sizes[one] <= high]
    if not fitting:
        return []
    capacity = max(fitting, key=lambda one: one * (count - one))
    size = sizes[capacity]
    blockers: dict[int, None] = {}
    for slot in slots(victim, size):
        if len(blockers) >= capacity - 1:
            break
        blockers[victim + 1 + (slot - victim - 1) % size] = None
    return [*blockers, *[victim] * (count - len(blockers))]


def _slots_in_a_dict(key: int, size: int, first_shift: int = _SHIFT) -> Iterator[int]:
    slot = key % size
    for shift in itertools.count(first_shift, _SHIFT):
        yield slot
        slot = (5 * slot + 1 + (key >> shift)) % size


def _slots_in_a_set(key: int, size: int) -> Iterator[int]:
    for slot in _slots_in_a_dict(key, size):
        yield from range(slot, slot + 1 + (_NEIGHBOURS if slot + _NEIGHBOURS < size else 0))


def _slots_in_pypy(key: int, size: int) -> Iterator[int]:
    return _slots_in_a_dict(key, size, first_shift=0)
