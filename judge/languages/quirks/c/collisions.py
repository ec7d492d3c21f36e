"""Keys that all fall into one bucket of a `std::unordered_map` or `std::unordered_set`.

An integer is its own hash, and its bucket is the remainder by the number of buckets. So multiples
of that number collide, and each insertion or lookup walks past all of them. The number changes as
the table grows, in steps that depend on the library's version, so a probe reads them off.
"""

import bisect
import functools
import itertools
from collections.abc import Sequence

from judge.inputs import sequences
from judge.inputs.traits import Attack
from judge.languages.attacks import LEAST_KEYS, Target

# It prints the bucket counts that a growing table has, and then all those that `reserve` can give.
_PROBE = r"""
#include <cstdio>
#include <unordered_set>
int main() {
    std::unordered_set<long long> table;
    for (std::size_t key = 0, buckets = 0; key < 1000000; key++) {
        table.insert(key);
        if (table.bucket_count() != buckets) std::printf("%zu ", buckets = table.bucket_count());
    }
    std::puts("");
#ifdef __GLIBCXX__
    for (std::size_t buckets = 100; buckets < 100000000; buckets++)
        std::printf("%zu ", buckets = std::__detail::_Prime_rehash_policy()._M_next_bkt(buckets));
#endif
    std::puts("");
}
"""
_NAME = "unordered-map-collisions"
_CURE = (
    "An integer is its own hash in unordered_map and unordered_set, so chosen keys can share one "
    "bucket. Give the table a hash that mixes in a random seed, such as splitmix64, or use "
    "std::map, or sort the keys."
)
_MOST_RESERVATIONS = 3
_LEAST_RESERVATION = 1000
_ROOM_FOR_EACH = (1, 2, 4)  # as in `reserve(n)` and `reserve(2 * n)`


def attacks(target: Target) -> list[Attack]:
    if "unordered_" not in target.code or len(printed := target.probe(_PROBE)) != 2:
        return []
    growing, reservable = printed
    makers = [functools.partial(_while_it_grows, growing)]
    if "reserve" in target.code and reservable:
        rooms = [room for room in target.constants if _LEAST_RESERVATION < room < reservable[-1]]
        makers += [
            functools.partial(_once_reserved, reservable, 0, each) for each in _ROOM_FOR_EACH
        ]
        for room in rooms[-_MOST_RESERVATIONS:]:
            makers.append(functools.partial(_once_reserved, reservable, room, 0))
    found = [Attack(_NAME, "keys that collide in an unordered_map", _CURE, make) for make in makers]
    text = "values whose prefix sums collide in an unordered_map"
    return [*found, Attack(_NAME, text, _CURE, functools.partial(_as_sums, growing))]


def _while_it_grows(growing: Sequence[int], low: int, high: int, count: int) -> list[int]:
    """Makes the table grow to some number of buckets, and keeps it there with multiples of that.

    Once the multiples are used up, they are repeated. Of the bucket counts that have enough
    multiples in the range to be reached, this takes the one that gives the most steps: the
    insertions at that count, times the length of the chain.
    """
    best, most_steps = range(0), 0
    for before, buckets in itertools.pairwise(growing):
        keys = sequences.multiples(buckets, low, high, min(buckets, count))
        if len(keys) > before and (steps := (count - before) * len(keys)) > most_steps:
            best, most_steps = keys, steps
    return _over_and_over(best, count)


def _once_reserved(
    reservable: Sequence[int], room: int, each: int, low: int, high: int, count: int
) -> list[int]:
    """Attacks a table that has reserved `room` places, and `each` more for every value."""
    place = bisect.bisect_left(reservable, room + each * count)
    buckets = reservable[min(place, len(reservable) - 1)]
    keys = sequences.multiples(buckets, low, high, min(buckets, count))
    return _over_and_over(keys, count)


def _over_and_over(keys: range, count: int) -> list[int]:
    return list(itertools.islice(itertools.cycle(keys), count)) if len(keys) >= LEAST_KEYS else []


def _as_sums(growing: Sequence[int], low: int, high: int, count: int) -> list[int]:
    """Repeats one bucket count. The sums collide for as long as the table has that many buckets."""
    usable = [pair for pair in itertools.pairwise(growing) if low <= pair[1] <= high]
    _, buckets = max(
        usable, key=lambda pair: min(pair[1], count) ** 2 - pair[0] ** 2, default=(0, 0)
    )
    return [buckets] * count if min(buckets, count) >= LEAST_KEYS else []
