"""Writes a `Structure` in the notation, as the text of a `format` and the rules of a `where`.

The two sources need different ranges. A draft from samples is for a person to correct, so its
ranges are widened to round numbers that a statement might have. A guess from a generator is for the
shrinker, which must not leave what the generator could have made. So its ranges are those that
were seen, except that sizes may be smaller.

Each part of a rule is taken from the statement's claims if they have it, and is otherwise guessed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs.description import LINES
from judge.inputs.inference import naming, spelling
from judge.inputs.inference.claims import Aspect, Claim, Stated
from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.graph_properties import Graph
from judge.inputs.inference.layout import Layout, Repeat, Term, Variable
from judge.inputs.inference.line_forms import Alternative
from judge.inputs.inference.properties import INDEX, Properties, Source
from judge.inputs.inference.search import SENTINELS
from judge.inputs.inference.structure import Structure

WHOLE = "all of it"

# Cases with a size this large, or this many values, tend to come near the real bound.
_LARGE_SIZE = _MANY_VALUES = 1000
_MOST_CHOICES = 8  # In a rule such as "YES|NO".


class Written(NamedTuple):
    format: str
    where: dict[str, str]
    guesses: dict[str, str]  # For each rule that has a guess in it: `WHOLE`, or the guessed parts.
    quotes: set[str]  # Those of the claims that it uses.


def write(structure: Structure, stated: Stated) -> Written:
    writer = _DescriptionWriter(structure, stated)
    format = "".join(f"{line}\n" for line in writer.lines(structure.format.layout))
    writer.add_joint_rules()
    return Written(format, writer.where, writer.guesses, writer.quotes)


class _DescriptionWriter:
    """Names the variables in input order, so a rule can always name the earlier ones."""

    def __init__(self, structure: Structure, stated: Stated) -> None:
        self._structure, self._stated = structure, stated
        self._widen = structure.source is Source.SAMPLES
        self._names = {INDEX: "index"}
        self._guessed_parts: list[str] = []  # Of the rule that is being written.
        self.where: dict[str, str] = {}
        self.guesses: dict[str, str] = {}
        self.quotes: set[str] = set()

    def add_joint_rules(self) -> None:
        for claim in self._stated.claims:
            if claim.aspect is Aspect.RULE:
                key, _, rule = self._used(claim).partition(": ")
                self.where.setdefault(key, rule)

    def lines(self, layout: Layout) -> Iterator[str]:
        for before, item in zip((None, *layout), layout, strict=False):
            if isinstance(item, int):
                is_trailing = isinstance(before, Repeat) and not before.times
                alternatives = self._structure.format.lines[item]
                yield " | ".join(
                    (is_trailing and _sentinel(one)) or self._fields(one) for one in alternatives
                )
                continue
            count = self._term(item.times) if item.times else self._unstated_count(item)
            body = list(self.lines(item.body))
            if len(body) == 1:
                yield f"{count}: {body[0]}"
            else:
                yield from (f"{count}:", *(f"  {line}" for line in body))

    def _unstated_count(self, repeat: Repeat) -> str:
        """Returns `*`, or a constant if several inputs all have the same number of rounds."""
        assert isinstance(first := repeat.body[0], int)
        alternatives = self._structure.format.lines[first]
        rows = [row for one in alternatives for column in one.columns[:1] for row in column.rows]
        inputs = sum(row.position == 1 for row in rows)
        most = max(row.position for row in rows)
        is_constant = inputs >= (2 if self._widen else 3) and most * inputs == len(rows)
        if is_constant and not repeat.trailing:
            return str(most)
        self.where[LINES] = "1.." + (spelling.round_range(1, most)[1] if self._widen else "1e6")
        self.guesses[LINES] = WHOLE
        return "*"

    def _fields(self, line: Alternative) -> str:
        fields = [_literal(line.keyword)] if line.keyword else []
        for column in line.columns:
            if column.length == Term(None):  # It is empty in every input.
                continue
            name = self._declare(column, line)
            fields.append(f"{name}[{self._term(column.length)}]" if column.length else name)
        return " ".join(fields) or '""'

    def _declare(self, column: Column, line: Alternative) -> str:
        """Names a variable and adds its rule. Alternatives share a name if its rule is the same."""
        own, first = column.variable, line.columns[0].variable
        stated_graph = self._claims(first, Aspect.GRAPH) if own.column < 2 else []
        graph = self._structure.graph_at(own)
        if stated_graph or any(self._claims(c.variable, Aspect.HIGH) for c in line.columns[:2]):
            graph = None
        self._guessed_parts = []
        rule = "" if graph else self._rule(column)
        name = self._names[own] = self._name(column, line, rule)
        if stated_graph:
            self._declare_stated_node(column, stated_graph[0])
        elif graph and own.column == 1:
            self._declare_graph(graph, first, own)
        elif not graph:
            self.where[name] = rule
            if not any(claim.variable == own for claim in self._stated.claims):
                self.guesses[name] = WHOLE
            elif self._guessed_parts:
                self.guesses[name] = ", ".join(self._guessed_parts)
        return name

    def _name(self, column: Column, line: Alternative, rule: str) -> str:
        own = column.variable
        taken = {
            name
            for other, name in self._names.items()
            if other.line != own.line
            or other.keyword == own.keyword
            or self.where.get(name) != rule
        }
        if stated := self._stated.names.get(own):
            return naming.first_free([stated], taken)
        return naming.name_for(
            column, line, self._structure, {*taken, *self._stated.names.values()}
        )

    def _declare_stated_node(self, column: Column, graph: Claim) -> None:
        """An end of an edge needs a rule of its own only if that says more than the graph's."""
        own, name = column.variable, self._names[column.variable]
        kind, nodes = self._used(graph).split(" ", 1)
        first, _, last = nodes.rpartition("..")
        words = self._texts(graph.variable, Aspect.GRAPH_WORD)
        if own != graph.variable:
            self.where[f"{self._names[graph.variable]} {name}"] = " ".join((kind, nodes, *words))
        ends = (self._end(own, Aspect.LOW) or first or "1", self._end(own, Aspect.HIGH) or last)
        others = self._texts(own, Aspect.EXCEPT)
        if kind == "tree" or {"simple", "acyclic"} & {*words}:
            others = [other for other in others if other != self._names[graph.variable]]
        if others or ends != (first or "1", last):
            self.where[name] = " except ".join(("..".join(ends), *others))

    def _declare_graph(self, graph: Graph, u: Variable, v: Variable) -> None:
        last = self._term(Term(graph.nodes, graph.first - 1))
        nodes = last if graph.first else f"0..{last}"
        words = ("tree" if graph.is_tree else "graph", nodes, *graph.words)
        key = f"{self._names[u]} {self._names[v]}"
        self.where[key], self.guesses[key] = " ".join(words), WHOLE
        if self._widen:
            return
        # A generator may always put the same end of an edge first, or never make a loop.
        found = self._structure.properties[v]
        allows_loops = not (graph.is_tree or {"simple", "acyclic"} & set(graph.words))
        if found.at_least:
            self.where[self._names[v]] = f"{self._term(found.at_least)}..{last}"
        elif found.at_most and found.at_most.variable == u:
            self.where[self._names[v]] = f"{graph.first}..{self._term(found.at_most)}"
        elif found.differs_from and allows_loops:
            self.where[self._names[v]] = f"{graph.first}..{last} except {self._names[u]}"

    def _rule(self, column: Column) -> str:
        own = column.variable
        tokens, found = column.all_tokens(), self._structure.properties[own]
        if column.type is Type.DECIMAL:
            return self._decimal_rule(own, tokens)
        if choice := self._texts(own, Aspect.CHOICE):
            return choice[0]
        if not (tokens or self._claims(own, Aspect.HIGH)):
            return "0"  # The array is empty in every input.
        if stated := self._texts(own, Aspect.PERMUTATION):
            for implied in (Aspect.LOW, Aspect.HIGH, Aspect.WORD):
                self._texts(own, implied)
            return f"permutation {stated[0]}"
        if found.is_permutation and found.at_most and not self._claims(own, Aspect.HIGH):
            self._guessed_parts.append("permutation")
            return f"permutation {'' if found.low else '0..'}{self._term(found.at_most)}"
        order = self._texts(own, Aspect.WORD)
        # A statement that gives the bounds would have told of an order too.
        guessed = [] if order or self._claims(own, Aspect.HIGH) else list(found.order)
        self._guessed_parts += guessed
        if column.type is Type.WORD:
            return " ".join((self._word_rule(column, found, tokens), *order, *guessed))
        others = [self._names[found.differs_from]] if found.differs_from else []
        ends = self._range(own, *self._guessed_ends(column, found))
        rule = " except ".join((ends, *others, *self._texts(own, Aspect.EXCEPT)))
        return " ".join((rule, *order, *guessed))

    def _decimal_rule(self, own: Variable, tokens: list[str]) -> str:
        """The notation takes the number of decimal places from how the ends are spelt."""
        places = self._texts(own, Aspect.PLACES)
        if not places:
            self._guessed_parts.append("the decimal places")
        rule = self._range(own, *spelling.decimal_range(tokens, self._widen).split(".."))
        return spelling.with_places(rule, int(places[0])) if places else rule

    def _word_rule(self, column: Column, found: Properties, tokens: list[str]) -> str:
        """Writes a choice among a few words, a very long number, or letters with a length."""
        own, words = column.variable, set(tokens)
        letters = self._texts(own, Aspect.LETTERS)
        is_stated = bool(letters or self._claims(own, Aspect.HIGH))
        recur = 1 < len(words) <= min(_MOST_CHOICES, len(tokens) / 3)
        are_choices = recur and found.high > 1 and all(map(str.isalpha, words))
        low, high = self._end(own, Aspect.LOW), self._end(own, Aspect.HIGH)
        if high and (low == high or not self._only_counts_letters(column.letters)):
            length = self._range(own, *self._guessed_ends(column, found))
        elif column.letters:
            length = self._term(column.letters)
            self._guessed_parts.append("the length")
        elif are_choices and not is_stated and not self._is_measured(own):
            return "|".join(sorted(words))
        elif not is_stated and all(word.isdigit() and word[0] != "0" for word in words):
            most = spelling.round_range(1, found.high)[1] if self._widen else found.high - 1
            return f"[1-9][0-9]{{0..{most}}}"
        elif found.low == found.high and len(tokens) > 2 and not high:
            length = self._range(own, str(found.low), str(found.high))
        else:
            length = self._range(own, *self._guessed_ends(column, found))
        if not letters:
            self._guessed_parts.append("the letters")
        return (
            f"{letters[0] if letters else spelling.letter_class(tokens, self._widen)}{{{length}}}"
        )

    def _only_counts_letters(self, term: Term | None) -> bool:
        """If a value counts something else too, it may equal a word's length by chance."""
        counts = [repeat.times for repeat in self._structure.repeats]
        counts += [column.length for column in self._structure.format.columns]
        return bool(term and term.variable and not term.variable.is_word and term not in counts)

    def _is_measured(self, word: Variable) -> bool:
        """Whether another rule uses its length. The notation takes no length of a choice."""
        terms = [column.letters for column in self._structure.format.columns]
        terms += [found.at_most for found in self._structure.properties.values()]
        return any(term and term.variable == word for term in terms)

    def _range(self, variable: Variable, guessed_low: str, guessed_high: str) -> str:
        low, high = self._end(variable, Aspect.LOW), self._end(variable, Aspect.HIGH)
        if not (low and high):
            end = "the upper bound" if low else "the lower bound" if high else "the bounds"
            self._guessed_parts.append(end)
        low, high = low or guessed_low, high or guessed_high
        return low if low == high else f"{low}..{high}"

    def _end(self, variable: Variable, aspect: Aspect) -> str:
        """Joins the stated bounds. A second constant is more likely a subtask's, and is left."""
        claims = self._claims(variable, aspect)
        constants = [one.text for one in claims if not re.search("[{x]", one.text)]
        kept = (one for one in claims if one.text not in constants or one.text == constants[0])
        ends = list(dict.fromkeys(map(self._used, kept)))
        function = "max" if aspect is Aspect.LOW else "min"
        return f"{function}({', '.join(ends)})" if len(ends) > 1 else "".join(ends)

    def _claims(self, variable: Variable, aspect: Aspect) -> list[Claim]:
        return [one for one in self._stated.claims if one[:2] == (variable, aspect)]

    def _texts(self, variable: Variable, aspect: Aspect) -> list[str]:
        return list(dict.fromkeys(map(self._used, self._claims(variable, aspect))))

    def _used(self, claim: Claim) -> str:
        self.quotes.add(claim.quote)
        return claim.text.format(*map(self._names.get, claim.uses))

    def _guessed_ends(self, column: Column, found: Properties) -> tuple[str, str]:
        return (self._round_ends if self._widen else self._seen_ends)(column, found)

    def _round_ends(self, column: Column, found: Properties) -> tuple[str, str]:
        low, high = spelling.round_range(found.low, found.high)
        is_size = column.variable in self._structure.sizes
        if high == "1" and (is_size or len(column.all_tokens()) < 8):
            high = "100"  # It takes many values to show that a variable is only 0 or 1.
        if found.low > 1 and column.variable in self._structure.node_counts:
            low = "2"
        if is_size:
            return low, spelling.rounded_up(found.high) if found.high >= _LARGE_SIZE else high
        if found.low >= 0 and len(column.all_tokens()) >= _MANY_VALUES:
            high = spelling.rounded_up(found.high)
        return (
            self._term(found.at_least) if found.at_least else low,
            self._term(found.at_most) if found.at_most else high,
        )

    def _seen_ends(self, column: Column, found: Properties) -> tuple[str, str]:
        structure, own = self._structure, column.variable
        low, high = str(found.low), str(found.high)
        if found.low >= 2 and (own in structure.sizes or found.at_most or own.is_word):
            # It may fall to 1. But if the generator often makes 2 and never 1, then 2 is meant.
            stops_at_two = column.all_tokens().count("2") > 2 or own in structure.node_counts
            low = "2" if stops_at_two else "1"
        counts_edges = any(structure.tables[line].times == Term(own) for line in structure.graphs)
        if found.at_least and not counts_edges:
            bound = self._term(found.at_least)
            low = bound if found.at_most else f"max({bound}, {low})"
        if found.at_most:
            high = f"min({self._term(found.at_most)}, {high})"
        return low, high

    def _term(self, term: Term) -> str:
        if not term.variable:
            return str(term.plus)
        name = self._names[term.variable]
        text = f"len({name})" if term.variable.is_word else name
        text = text if term.times == 1 else f"{term.times}*{text}"
        return f"{text}{term.plus:+}" if term.plus else text


def _sentinel(line: Alternative) -> str:
    """Writes a last line such as `0 0` as it stands. Returns "" if the line is not a sentinel."""
    seen = [set(column.all_tokens()) for column in line.columns]
    is_fixed = all(len(tokens) == 1 and tokens <= SENTINELS for tokens in seen)
    if not is_fixed or any(column.length for column in line.columns):
        return ""
    return " ".join(_literal(min(tokens)) for tokens in seen)


def _literal(token: str) -> str:
    return token if token.lstrip("-").isdigit() else f'"{token}"'
