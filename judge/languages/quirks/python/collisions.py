"""Keys that make each lookup in a `dict` or a `set` walk through most of its table.

A small integer is its own hash. A lookup starts at the slot that the hash's low bits give, and if
another key is there, it tries further slots in a fixed sequence. So the attack picks one victim,
and first puts another key in each slot of the victim's sequence. That is easy, since a key goes
straight to its own slot while that is free. The rest of the input is the victim, over and over.

The sequence depends on the size of the table, which depends on how many keys it holds. The steps
by which a table grows differ among versions, so a probe reads them off.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence

from judge.inputs.traits import Attack
from judge.languages.attacks import Target

# It prints how many keys a dict holds just before each time that it grows, and then the same for a
# set. PyPy does not tell, but the tables of both are then two thirds full.
_PROBE = """
import sys
keys, members = {}, set()
for table, add in ((keys, keys.setdefault), (members, members.add)):
    if not sys.getsizeof(table, 0):
        print(*((2 << power) // 3 - 1 for power in range(4, 19)))
        continue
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

Slots = Callable[[int, int], Iterator[int]]  # Takes a key and the table's size.


def attacks(target: Target, is_pypy: bool) -> list[Attack]:
    if len(printed := target.probe(_PROBE)) != 2:
        return []
    of_dict, of_set = printed
    tables: list[tuple[str, Slots, list[int]]] = (
        [("dict", _slots_in_pypy, of_dict)]
        if is_pypy
        else [("dict", _slots_in_a_dict, of_dict), ("set", _slots_in_a_set, of_set)]
    )
    return [
        Attack(
            f"{table}-collisions",
            f"keys that collide in a {'dict or a set' if is_pypy else table}",
            _CURE,
            functools.partial(_keys, slots, capacities),
        )
        for table, slots, capacities in tables
    ]


def _keys(slots: Slots, capacities: Sequence[int], low: int, high: int, count: int) -> list[int]:
    """Fills the table whose size gives the most steps: its keys, times the victim's lookups."""
    victim = max(low, 0)
    # A table is always more than half full when it grows, so its capacity gives its size.
    sizes = {capacity: 1 << capacity.bit_length() for capacity in capacities}
    if not (fitting := [one for one in sizes if one < count and victim + sizes[one] <= high]):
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
