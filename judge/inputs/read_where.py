"""Reads all the rules of a `where`, and merges those on one variable into its `Domain`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence

from judge.inputs import arithmetic, read_rule, read_total
from judge.inputs.arithmetic import Expression
from judge.inputs.description import (
    INDEX,
    LINES,
    Condition,
    DescriptionError,
    Domain,
    Graph,
    Item,
    Letters,
    Points,
    Rule,
    Sum,
    Total,
    fields,
    repeats,
)
from judge.inputs.places import Place, Places
from judge.names import hint

ANY_LINES = Rule(LINES, "0..1e6")  # It holds where `*:` has no rule.


@contextlib.contextmanager
def blaming(rule: Rule) -> Iterator[None]:
    """Reports a ValueError as a mistake at the rule's line."""
    try:
        yield
    except ValueError as error:
        raise DescriptionError(f"{rule}: {error}", rule.line) from None


class Where:
    """The rules of a description, read but not yet attached to its format.

    Conditions and totals are read last, since their meaning depends on the kind of their variable.
    A group's rules are `to_come`: they are not read, but its variables must have the same names.
    """

    def __init__(
        self, items: Sequence[Item], rules: Sequence[Rule], to_come: Sequence[Rule] = ()
    ) -> None:
        self._written = dict.fromkeys(field.name for field in fields(items))
        keys = {rule: self._without_block(rule.key) for rule in rules}
        blocks = {self._without_block(rule.key)[1] for rule in (*rules, *to_come)}
        self.places = Places(items, blocks - {""})
        self.domains: dict[str, Domain] = {}
        self.graphs: dict[frozenset[str], Graph] = {}
        self.points: list[Points] = []
        self.sums: list[Sum] = []
        self.totals: list[Total] = []
        for place in self.places.all:
            if length := place.field.unwritten:
                with blaming(length):
                    self.domains[place.field.name] = read_rule.read_length(length, place.names)
        totals = [rule for rule in keys if read_total.is_total(keys[rule][0], self._written)]
        others = [rule for rule in keys if rule not in totals]
        for add in (self._add, self._add_conditions):
            for rule in others:
                with blaming(rule):
                    add(rule, *keys[rule])
        if any(repeat.to_end for repeat in repeats(items)) and LINES not in self.domains:
            self._add(ANY_LINES, LINES, "")
        for rule in totals:
            with blaming(rule):
                self._add_total(rule, *keys[rule])

    def expressions(self) -> Iterator[Expression]:
        """Yields all the arithmetic of the format and the rules, but for what adds up."""
        yield from (repeat.times for repeat in repeats(self.places.items))
        yield from (field.length for field in fields(self.places.items) if field.length)
        for domain in self.domains.values():
            yield from (domain.low, domain.high, *domain.excepted)
            yield from (condition.test for condition in domain.conditions)
        yield from (end for total in self.totals for end in (total.least, total.most) if end)

    def _without_block(self, key: str) -> tuple[str, str]:
        """Splits a key such as `u v in edge` into `u v` and `edge`."""
        found = re.fullmatch(r"(.*\S)\s+in\s+(\w+)(\s+per\s+\w+)?", key)
        if not found or found[2] in self._written:
            return key, ""
        if (
            found[1].startswith("count ")
            and " in " not in found[1]
            and "count" not in self._written
        ):
            return key, ""
        return found[1] + (found[3] or ""), found[2]

    def _places(self, names: Iterable[str], block: str) -> list[Place]:
        """Returns the places of some names, within a block if one is given."""
        if block and block not in self.places.counters:
            raise ValueError(f"no repeat is called {block}; name one as in `n as {block}: u v`")
        places = [place for place in self.places.all if not block or place.is_in(block)]
        known = dict.fromkeys(place.written for place in places)
        for name in (names := list(names)):
            if name not in known:
                raise ValueError(f"{block or 'the format'} has no {name}; {hint(name, known)}")
        return [place for place in places if place.written in names]

    def _add(self, rule: Rule, key: str, block: str) -> None:
        written = read_rule.names_of(key)
        places = {place.field.name: place for place in self._places(written, block)}
        if not (text := read_rule.split(rule.text, self._written)[0]) and rule.text:
            return
        is_points = text == "distinct" and len(written) > 1
        for name, place in places.items():
            together, known = [place.names[one] for one in written], self.domains.get(name)
            if is_points:
                if (points := Points(rule, tuple(together))) not in self.points:
                    self.points.append(points)
                continue
            if read_rule.is_graph(text):
                graph = read_rule.read_graph(rule, place.names, together)
                earlier = self.graphs.get(ends := frozenset(together))
                self.graphs[ends] = _merged_graphs(earlier, graph) if earlier else graph
                domain = Domain(rule, graph.low, graph.high)
            else:
                domain = read_rule.read_domain(rule, name, known, place.names)
            self.domains[name] = _intersection(known, domain) if known else domain

    def _add_conditions(self, rule: Rule, key: str, block: str) -> None:
        """Gives each part of a condition to the last of the rule's names that it uses."""
        if not (text := read_rule.split(rule.text, self._written)[1]):
            return
        places = self._places(written := read_rule.names_of(key), block)
        for place in {place.field.name: place for place in places}.values():
            name = place.field.name
            if not (domain := self.domains.get(name)):
                raise ValueError(f"{name} needs a range too; write it as LOW..HIGH, such as 1..2e5")
            if domain.choices:
                raise ValueError(f"a condition takes numbers, and {name} is a choice of words")
            together = {place.names[one] for one in written}
            for test in read_rule.read_tests(text, place.names):
                used = [p.field.name for p in places if p.field.name in test.names & together]
                if not used:
                    advice = _own_name_advice(written[-1], text)
                    raise ValueError(f"each part of a condition must use its own name; {advice}")
                if used[-1] == name:
                    conditions = (*domain.conditions, Condition(rule, name, test))
                    self.domains[name] = domain = domain._replace(conditions=conditions)

    def _add_total(self, rule: Rule, key: str, block: str) -> None:
        """Reads a total once for each set of variables that its names stand for somewhere."""
        places, found = self._places(written := read_total.added_names(key), ""), {}
        if block and not (places := [place for place in places if place.is_in(block)]):
            self._places(written, block)  # It says what the block lacks.
        for place in places:
            if (variables := frozenset(place.names[n] for n in written)) <= self.domains.keys():
                found[variables] = read_total.read(rule, key, place.names, self.domains)
        for limit, total in found.values():
            self.sums += [limit] if limit else []
            self.totals += [total] if total else []


def _intersection(first: Domain, second: Domain) -> Domain:
    """Intersects two rules on one variable."""
    letters, choices = first.letters, first.choices
    low = arithmetic.combined("max", first.low, second.low)
    high = arithmetic.combined("min", first.high, second.high)
    if choices and second.choices:
        if first.listed or second.listed:
            both = (word for word in first.listed or second.listed if word in second.choices)
            choices = listed = tuple(word for word in both if word in first.choices)
            high = arithmetic.constant(len(listed))
        elif choices is not second.choices:
            raise ValueError(f"{first.rule} joins this word already; give it one such rule")
    elif letters and second.letters:
        letters = _shared_letters(letters, second.letters)
    elif first.is_word or second.is_word:
        raise ValueError(f"it is of another kind than {first.rule}; write both in one way")
    if first.parents != second.parents or first.parents and first.high.text != second.high.text:
        raise ValueError(f"{first.rule} has other nodes; limit their count by itself")
    if first.sorted and second.sorted and first.descending != second.descending:
        raise ValueError(f"{first.rule} has the opposite order; keep one of them")
    return Domain(
        second.rule,
        low,
        high,
        digits=min(first.digits, second.digits) or first.digits,
        letters=letters,
        choices=choices,
        distinct=first.distinct or second.distinct,
        sorted=first.sorted or second.sorted,
        complete=first.complete or second.complete,
        excepted=first.excepted + second.excepted,
        parents=first.parents,
        descending=first.descending or second.descending,
        conditions=first.conditions + second.conditions,
    )


def _shared_letters(first: Letters, second: Letters) -> Letters:
    def shared(ours: str, theirs: str) -> str:
        if not (found := "".join(letter for letter in ours if letter in theirs)):
            raise ValueError("it shares no letter with the other rule for this word")
        return found

    if (len(first.before), len(first.after)) != (len(second.before), len(second.after)):
        raise ValueError("write it in the same parts as the other rule for this word")
    before = tuple(map(shared, first.before, second.before))
    after = tuple(map(shared, first.after, second.after))
    middle, pairs = shared(first.middle, second.middle), first.brackets or second.brackets
    if pairs and sum(letter in middle for letter in pairs) % 2:
        raise ValueError("it leaves a bracket without its partner; allow both or neither")
    return Letters(middle, before, after, "".join(letter for letter in pairs if letter in middle))


def _merged_graphs(first: Graph, second: Graph) -> Graph:
    if (first.low.text, first.high.text) != (second.low.text, second.high.text):
        raise ValueError(f"its nodes are not those of {first.rule}; limit their count by itself")
    words = ("simple", "connected", "acyclic", "directed", "tree")
    return second._replace(**{word: True for word in words if getattr(first, word)})  # type: ignore[arg-type]


def _own_name_advice(name: str, condition: str) -> str:
    """Says how to write a condition that uses a whole array, where it must use one value."""
    if re.search(rf"\bsum\s*\(\s*{re.escape(name)}\b", condition):
        return f"a total is a rule of its own, as in `sum {name}: 9..9`"
    advice = f"write {name} alone for the value that is being checked"
    if re.search(rf"\b{re.escape(name)}\[(?!{INDEX}\])\w+\](?!\[)", condition):
        advice += f", and a rule on one place as in `({INDEX} != 1 or {name} = 0)`"
    return advice
