"""Writes a `Structure` in the notation, as the text of a `format` and the rules of a `where`.

The two sources need different ranges. A draft from samples is for a person to correct, so its
ranges are widened to round numbers that a statement might have. A guess from a generator is for the
shrinker, which must not leave what the generator could have made. So its ranges are those that
were seen, except that sizes may be smaller.
"""

from collections.abc import Iterator

from judge.inputs.description import LINES
from judge.inputs.inference import naming, spelling
from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.graph_properties import Graph
from judge.inputs.inference.layout import Layout, Repeat, Term, Variable
from judge.inputs.inference.line_forms import Alternative
from judge.inputs.inference.properties import INDEX, Properties, Source
from judge.inputs.inference.search import SENTINELS
from judge.inputs.inference.structure import Structure

_MOST_CHOICES = 8  # In a rule such as "YES|NO".


def write(structure: Structure) -> tuple[str, dict[str, str]]:
    """Returns the `format` and the `where`."""
    writer = _DescriptionWriter(structure)
    return "".join(f"{line}\n" for line in writer.lines(structure.format.layout)), writer.where


class _DescriptionWriter:
    """Names the variables in input order, so a rule can always name the earlier ones."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._widen = structure.source is Source.SAMPLES
        self._names = {INDEX: "index"}
        self.where: dict[str, str] = {}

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
        return "*"

    def _fields(self, line: Alternative) -> str:
        fields = [_literal(line.keyword)] if line.keyword else []
        for column in line.columns:
            name = self._declare(column, line)
            fields.append(f"{name}[{self._term(column.length)}]" if column.length else name)
        return " ".join(fields)

    def _declare(self, column: Column, line: Alternative) -> str:
        """Names a variable and adds its rule. Alternatives share a name if its rule is the same."""
        own = column.variable
        graph = self._structure.graph_at(own)
        rule = "" if graph else self._rule(column)
        taken = {
            name
            for other, name in self._names.items()
            if other.line != own.line
            or other.keyword == own.keyword
            or self.where.get(name) != rule
        }
        name = self._names[own] = naming.name_for(column, line, self._structure, taken)
        if not graph:
            self.where[name] = rule
        elif own.column == 1:
            self._declare_graph(graph, line.columns[0].variable, own)
        return name

    def _declare_graph(self, graph: Graph, u: Variable, v: Variable) -> None:
        last = self._term(Term(graph.nodes, graph.first - 1))
        nodes = last if graph.first else f"0..{last}"
        words = ("tree" if graph.is_tree else "graph", nodes, *graph.words)
        self.where[f"{self._names[u]} {self._names[v]}"] = " ".join(words)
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
        tokens, found = column.all_tokens(), self._structure.properties[column.variable]
        if column.type is Type.DECIMAL:
            return spelling.decimal_range(tokens, self._widen)
        if not tokens:
            return "0"  # The array is empty in every input.
        if found.is_permutation and found.at_most:
            return f"permutation {'' if found.low else '0..'}{self._term(found.at_most)}"
        if column.type is Type.WORD:
            return " ".join((self._word_rule(column, found, tokens), *found.order))
        exception = ("except", self._names[found.differs_from]) if found.differs_from else ()
        return " ".join((self._range(column, found), *exception, *found.order))

    def _word_rule(self, column: Column, found: Properties, tokens: list[str]) -> str:
        """Writes a choice among a few words, a very long number, or letters with a length."""
        words = set(tokens)
        recur = 1 < len(words) <= min(_MOST_CHOICES, len(tokens) / 3)
        are_choices = recur and found.high > 1 and all(map(str.isalpha, words))
        # The notation takes no length of a choice, and a later word's rule may need this one's.
        later_words = (other for other in self._structure.format.columns if other.variable.is_word)
        may_be_needed = any(column.variable in other.earlier for other in later_words)
        if column.letters:
            length = self._term(column.letters)
        elif are_choices and not may_be_needed:
            return "|".join(sorted(words))
        elif all(word.isdigit() and word[0] != "0" for word in words):
            most = spelling.round_range(1, found.high)[1] if self._widen else found.high - 1
            return f"[1-9][0-9]{{0..{most}}}"
        elif found.low == found.high and len(tokens) > 2:
            length = str(found.low)
        else:
            length = self._range(column, found)
        return f"{spelling.letter_class(tokens, self._widen)}{{{length}}}"

    def _range(self, column: Column, found: Properties) -> str:
        low, high = (self._round_ends if self._widen else self._seen_ends)(column, found)
        return low if low == high else f"{low}..{high}"

    def _round_ends(self, column: Column, found: Properties) -> tuple[str, str]:
        low, high = spelling.round_range(found.low, found.high)
        is_size = column.variable in self._structure.sizes
        if high == "1" and (is_size or len(column.all_tokens()) < 8):
            high = "100"  # It takes many values to show that a variable is only 0 or 1.
        if found.low > 1 and column.variable in self._structure.node_counts:
            low = "2"
        if is_size:
            return low, high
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
