"""The keys of an attack collide in the installed library. Steps are counted, and never timed."""

import functools
import json
import subprocess
import sys

import pytest
from programs import needs

from judge.languages import quirks, settings
from judge.languages.attacks import Target

# Reads lines of `room key...`, and prints for each how many keys its insertions passed over.
COMPARISONS = r"""
#include <cstdio>
#include <unordered_set>
long long comparisons;
struct Equal {
    bool operator()(long long a, long long b) const { return comparisons++, a == b; }
};
int main() {
    long long room, key;
    while (std::scanf("%lld", &room) == 1) {
        std::unordered_set<long long, std::hash<long long>, Equal> table;
        if (room) table.reserve(room);
        for (comparisons = 0; std::getchar() == ' ' && std::scanf("%lld", &key);) table.insert(key);
        std::printf("%lld\n", comparisons);
    }
}
"""
# Python compares two keys only if their hashes are equal, so its probes are shown by twins that
# have the victim's hash. The first twin lands where the victim would. Another key is then removed,
# and a second twin takes the first free slot. A lookup meets that one first only if the removed key
# lay on the victim's way. For each list of keys, this prints the share of a sample that does.
ON_THE_WAY = """
import json, sys
met = []
class Twin:
    def __hash__(self): return hash(victim)
    def __eq__(self, other): return met.append(self if other is spy else other)
spy = Twin()
def is_on_the_way(key):
    table, first, second = kind(), Twin(), Twin()
    add, remove = (table.add, table.remove) if kind is set else (table.setdefault, table.pop)
    for one in [*others, first]: add(one)
    remove(key), add(second), met.clear()
    return spy not in table and met[0] is second
for name, keys in json.load(sys.stdin):
    kind, victim = {"set": set, "dict": dict}[name], keys[-1]
    others = [key for key in keys if key != victim][:-2]  # The twins must not make the table grow.
    sample = others[len(others) // 12 :: len(others) // 6]
    print(sum(map(is_on_the_way, sample)) / len(sample))
"""


def numbers_from(command, given=""):
    printed = subprocess.check_output(command, input=given, text=True, timeout=60)
    return [list(map(json.loads, line.split())) for line in printed.splitlines()]


def attacks(language, code, probe, constants=()):
    known = quirks.of(settings.load(None).languages.named(language))
    return known.attacks(Target(code, constants, probe))


@pytest.fixture(scope="module")
def cpp(tmp_path_factory):
    """Runs a C++ source on an input, and returns the numbers that it prints."""

    @functools.cache
    def run(source, given=""):
        return numbers_from([built(source)], given)

    @functools.cache
    def built(source):
        path = tmp_path_factory.mktemp("cpp") / "main"
        subprocess.run(["g++", "-xc++", "-", "-o", path], input=source.encode(), check=True)
        return path

    return run


def comparisons(cpp, keys, room=0):
    return cpp(COMPARISONS, " ".join(map(str, (room, *keys))) + "\n")[0][0]


@needs("g++")
@pytest.mark.parametrize(
    ("low", "high"), [(1, 10**9), (-(10**18), 10**18), (0, 10**5), (-50000, 50000), (-(10**9), -1)]
)  # fmt: skip
def test_keys_share_a_bucket_of_an_unordered_map(cpp, low, high):
    attack = attacks("cpp", "unordered_map", cpp)[0]
    keys, harmless = (one.numbers(low, high, 2000) for one in (attack, attack.control()))
    assert len(keys) == 2000 and low <= min(keys) <= max(keys) <= high
    assert comparisons(cpp, keys) > 30 * 2000 > 10 * comparisons(cpp, harmless)


@needs("g++")
@pytest.mark.parametrize("room", [700, 1400, 2800, 4096], ids=["n", "2n", "4n", "a constant"])
def test_keys_share_a_bucket_after_reserve(cpp, room):
    growing, *others = attacks("cpp", "unordered_map reserve", cpp, [2, 4096, 10**9 + 7])
    assert comparisons(cpp, growing.numbers(1, 10**9, 700), room) < 3 * 700
    counts = [comparisons(cpp, one.numbers(1, 10**9, 700), room) for one in others]
    assert max(counts) >= 700 * 699 // 2


@needs("g++")
def test_a_narrow_range_or_a_short_array_is_not_attacked(cpp):
    for attack in attacks("cpp", "unordered_map reserve", cpp):
        assert attack.numbers(1, 50, 10**4) == attack.numbers(1, 10**9, 50) == []


@needs("g++")
def test_prefix_sums_share_a_bucket(cpp):
    values = attacks("cpp", "unordered_map", cpp)[-1].numbers(1, 10**4, 1000)
    assert max(values) <= 10**4
    assert comparisons(cpp, [sum(values[:end]) for end in range(1001)]) > 100 * 1000


def test_there_is_no_attack_without_a_hash_table_or_if_the_probe_fails():
    assert attacks("cpp", "std::map<int, int> seen;", pytest.fail) == []
    assert attacks("cpp", "unordered_map", lambda source: []) == []
    assert attacks("python", "seen = {}", lambda source: []) == []


@pytest.mark.parametrize(
    ("language", "command"),
    [("python", sys.executable), pytest.param("pypy", "pypy3", marks=needs("pypy3"))],
    ids=["CPython", "PyPy"],
)
def test_the_other_keys_lie_on_the_victims_way_in_a_dict_and_a_set(language, command):
    found = attacks(language, "", lambda source: numbers_from([command, "-c", source]))
    tables, harmless = [], []
    for kind in ("dict", "set"):
        (attack,) = (one for one in found if kind in one.text)
        for low, high, count in [(1, 10**9, 500), (0, 5000, 1200), (-99, 10**18, 2500), (10**6, 10**7, 1200)]:  # fmt: skip
            keys = attack.numbers(low, high, count)
            assert len(keys) == count and low <= min(keys) <= max(keys) <= high
            assert len(set(keys)) * keys.count(keys[-1]) > count**2 / 10
            tables.append((kind, keys))
        assert attack.numbers(1, 50, 1000) == attack.numbers(1, 10**9, 50) == []
        harmless.append((kind, attack.control().numbers(1, 10**9, 1200)))
    shares = numbers_from([command, "-c", ON_THE_WAY], json.dumps(tables + harmless))
    assert shares == [[1]] * len(tables) + [[0]] * len(harmless)
