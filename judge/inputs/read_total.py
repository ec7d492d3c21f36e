"""Parses a `sum` or a `count` of `where`. A mistake raises ValueError, with how to correct it."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping

from judge.inputs import arithmetic, lookups, read_rule
from judge.inputs.arithmetic import Expression
from judge.inputs.description import Domain, Rule, Sum, Total
from judge.inputs.read_arithmetic import Names, parse

_PER = re.compile(r"(.*[\w)])\s+per\s+(\w+)")
_COUNT = re.compile(r"count\s+(.*\S)\s+in\s+(\w+)")


def is_total(key: str, names: Container[str]) -> bool:
    """A key such as `count m` may instead be a list of the format's names."""
    if re.match(r"count[\s(]", key):
        return not all(word in names for word in key.replace(",", " ").split()) and (
            "count" not in names or " in " in key
        )
    return bool(re.match(r"sum[\s(]", key))


def added_names(key: str) -> list[str]:
    """Returns the names that a total adds up or counts, as they are written."""
    key = _without_per(key)[0]
    if key.startswith("count"):
        if not (found := _COUNT.fullmatch(key)):
            raise ValueError('write what to count and where, as in `count "S" in row: 1`')
        return [found[2]]
    if not (names := parse(key[3:]).names):
        raise ValueError("name what adds up, as in `sum n: 2e5`")
    if any(name != lookups.name_of(name) for name in names):
        raise ValueError("name what adds up with no subscript, as in `sum a: 2e5` for a[n]")
    return sorted(names)


def read(
    rule: Rule, key: str, names: Names, domains: Mapping[str, Domain]
) -> tuple[Sum | None, Total | None]:
    """Returns the rule as a `Sum`, as a `Total`, or as both.

    A maximum that sizes share is a `Sum`. So is the upper end of `sum n: 1..2e5`, whose lower end
    asks for next to nothing. Any other range is a `Total`.
    """
    key, per = _without_per(key)
    low, high = read_rule.read_range(rule.text, names)
    total = Total(rule, f"total {rule}", low, low, high)
    total = total._replace(restarts=total.bound_names | {names.get(per, per)} - {""})
    if found := _COUNT.fullmatch(key):
        return None, _count(total, found[1], names[found[2]], names, domains)
    total = total._replace(of=(of := parse(key[3:], names)))
    is_range = bool(re.search(r"\.\.|…", rule.text))
    if not (is_range or per):
        return Sum(rule, of, high), None
    if not is_range:
        return None, total._replace(least=None)
    lows = (domains[name].low for name in of.names)
    is_shared = not per and all(not end.names and end.value({}) >= 0 for end in lows)
    is_wide = not low.names and low.value({}) <= 1 and (high.names or high.value({}) > 1)
    if is_shared and is_wide and _only_rises(of) and high.names <= domains.keys():
        return Sum(rule, of, high), total._replace(most=None) if low.value({}) > 0 else None
    return None, total


def _only_rises(of: Expression) -> bool:
    return of.span(dict.fromkeys(of.names, (0, 1 << 62)))[0] >= 0


def _without_per(key: str) -> tuple[str, str]:
    found = _PER.fullmatch(key)
    return (found[1], found[2]) if found else (key, "")


def _count(
    total: Total, what: str, name: str, names: Names, domains: Mapping[str, Domain]
) -> Total:
    """A count of a number is the sum of a comparison. A count in a word has `symbols`."""
    domain, variable = domains[name], arithmetic.variable(name)
    total, text = total._replace(counted=f"{what} in {name}"), re.sub("^[\"'“](.*).$", r"\1", what)
    if not domain.is_word:
        number = parse(text, names)
        if not number.names <= domains.keys():
            raise ValueError("it counts a number or an earlier value, as in `count 0 in a: 1`")
        return total._replace(of=arithmetic.combined("=", variable, number))
    if letters := domain.letters:
        symbols = frozenset(text)
        strays = symbols - set(letters.anywhere)
    else:
        symbols = frozenset(text.split("|"))
        strays = symbols - set(domain.listed)
    if strays or not symbols:
        stray = min(strays, default="")
        raise ValueError(f'{domain.rule} lists no "{stray}"; count one of its letters or words')
    return total._replace(of=variable, symbols=symbols)
