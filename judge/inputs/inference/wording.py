"""Writes the text of a description, with the names that a contestant would give."""

import itertools
from collections.abc import Iterator

from judge.inputs.description import LINES
from judge.inputs.inference import spelling
from judge.inputs.inference.facts import INDEX, NO_DOUBT, Doubt, Facts, Graph, facts_of, graph_of
from judge.inputs.inference.forms import Column, Fit, Form, Type
from judge.inputs.inference.layout import Block, Layout, Place, Term, blocks
from judge.inputs.inference.search import SENTINELS, counts

_MOST_CHOICES = 8


class Wording:
    """With `doubt`, ranges are widened. Without, they are as seen, but sizes may be smaller."""

    def __init__(self, layout: Layout, fit: Fit, doubt: Doubt) -> None:
        self._fit, self._doubt, self._widen = fit, doubt, doubt != NO_DOUBT
        self._blocks = blocks(layout)
        self._tables = {
            kind: block
            for block in self._blocks
            if len(block.body) == 1 and isinstance(kind := block.body[0], int)
        }
        self._facts = {
            column.place: facts_of(column, self._tables.get(column.place.kind), doubt)
            for column in fit.columns
            if column.type is not Type.DECIMAL
        }
        self._counts = counts(layout, fit)
        self._graphs = dict(self._find_graphs())
        self._sizes = self._counts | {graph.nodes for graph in self._graphs.values()}
        for column in fit.columns:  # what bounds many values is a size too
            most = self._facts.get(column.place, Facts(0, 0)).most
            is_many = column.length or column.place.kind in self._tables
            if most and most.place and is_many and most.place.kind not in self._tables:
                self._sizes.add(most.place)
        self._names = {INDEX: "index"}
        self.where: dict[str, str] = {}
        self.format = "".join(f"{line}\n" for line in self._lines(layout))

    def _find_graphs(self) -> Iterator[tuple[int, Graph]]:
        arrays = {column.length for column in self._fit.columns}
        for kind, block in self._tables.items():
            form, *others = self._fit.forms[kind]
            if others or len(form.columns) < 2:
                continue
            u, v = form.columns[:2]
            if graph := graph_of(u, v, block.times, self._doubt):
                is_ranges = Term(graph.nodes) in arrays and self._facts[v.place].least
                if graph.words or not is_ranges:
                    yield kind, graph
                    if self._widen:  # later pairs are rather queries
                        return

    def _lines(self, layout: Layout) -> Iterator[str]:
        for before, item in zip((None, *layout), layout, strict=False):
            if isinstance(item, int):
                ends = isinstance(before, Block) and not before.times
                yield " | ".join(self._form(form, ends) for form in self._fit.forms[item])
                continue
            count = self._term(item.times) if item.times else self._open_count(item)
            body = list(self._lines(item.body))
            if len(body) == 1:
                yield f"{count}: {body[0]}"
            else:
                yield from (f"{count}:", *(f"  {line}" for line in body))

    def _open_count(self, block: Block) -> str:
        assert isinstance(first := block.body[0], int)
        rows = [row for form in self._fit.forms[first] for c in form.columns[:1] for row in c.rows]
        inputs = sum(row.position == 1 for row in rows)
        most = max(row.position for row in rows)
        if inputs > (1 if self._widen else 2) and most * inputs == len(rows) and not block.keep:
            return str(most)
        self.where[LINES] = "1.." + (spelling.rounded(1, most)[1] if self._widen else "1e6")
        return "*"

    def _form(self, form: Form, is_last: bool) -> str:
        fields = [_literal(form.key)] if form.key else []
        seen = [set(_all_tokens(column)) for column in form.columns]
        is_fixed = all(len(tokens) == 1 and tokens <= SENTINELS for tokens in seen)
        if is_last and is_fixed and not any(column.length for column in form.columns):
            return " ".join(_literal(min(tokens)) for tokens in seen)
        for column in form.columns:
            name = self._name(column, form)
            fields.append(f"{name}[{self._term(column.length)}]" if column.length else name)
        return " ".join(fields)

    def _name(self, column: Column, form: Form) -> str:
        """Names it, and notes its rule. Alternatives share a name that has one rule."""
        place = column.place
        graph = self._graphs.get(place.kind) if place.column < 2 else None
        rule = "" if graph else self._rule(column)
        taken = {
            name
            for other, name in self._names.items()
            if other.kind != place.kind or other.key == place.key or self.where.get(name) != rule
        }
        liked = "uv"[place.column] if graph else self._liked(column, form)
        spare = (f"{letter}{number}" for number in itertools.count(2) for letter in liked[0])
        name = next(name for name in itertools.chain(liked, spare) if name not in taken)
        self._names[place] = name
        if not graph:
            self.where[name] = rule
        elif place.column:
            self._add_graph(graph, form.columns[0].place, place)
        return name

    def _liked(self, column: Column, form: Form) -> str | list[str]:
        place, facts = column.place, self._facts.get(column.place, Facts(0, 0))
        if column.length == Term(None):
            return ["blank"]
        if column.type is Type.WORD:
            return "swz"
        if column.length:
            return "pabcd" if facts.is_permutation else "abcdef"
        if place in self._sizes:
            return self._liked_size(place)
        if place.kind not in self._tables:
            if len(self._fit.columns) == 1 or (self._sizes and place == Place(0, 0)):
                return "n"
            return "kxyzcd" if self._sizes else "abcdefgh"
        if place.kind in self._graphs:
            return "wcd"
        least = {self._facts[c.place].least for c in form.columns if c.place in self._facts}
        if facts.least or {Term(place), Term(place, 1)} & least:
            return "r" if facts.least else "l"
        if len(form.columns) == 1 and not form.key:
            return "pabcd" if facts.is_permutation else "abcdx"
        return "ijxyz" if facts.most and form.key else "xyzwcdef"

    def _liked_size(self, place: Place) -> str:
        if place.kind in self._tables:
            return "kcd"
        counted = [block for block in self._blocks if block.times == Term(place)]
        if any(len(block.body) > 1 for block in counted) and not place.kind:
            return "t" if len(self._fit.forms[0][0].columns) == 1 else "nmk"
        for kind, block in self._tables.items():
            if block.times == Term(place) and kind not in self._graphs:
                is_late = kind - place.kind > 1 or place.kind > 1 and "n" in self.where
                if len(self._fit.forms[kind]) > 1 or (is_late and "n" in self.where):
                    return "qmk"
        return "nmkcd"

    def _add_graph(self, graph: Graph, u: Place, v: Place) -> None:
        last = self._term(Term(graph.nodes, graph.first - 1))
        nodes = last if graph.first else f"0..{last}"
        words = ("tree", nodes) if graph.words == ("tree",) else ("graph", nodes, *graph.words)
        self.where[f"{self._names[u]} {self._names[v]}"] = " ".join(words)
        facts = self._facts[v]
        if self._widen:
            return
        if facts.least:
            self.where[self._names[v]] = f"{self._term(facts.least)}..{last}"
        elif facts.most and facts.most.place == u:
            self.where[self._names[v]] = f"{graph.first}..{self._term(facts.most)}"
        elif facts.unlike and not {"tree", "simple", "acyclic"} & set(graph.words):
            self.where[self._names[v]] = f"{graph.first}..{last} except {self._names[u]}"

    def _rule(self, column: Column) -> str:
        tokens = set(_all_tokens(column))
        if column.type is Type.DECIMAL:
            return spelling.decimals(tokens, self._widen)
        if not tokens:
            return "0"
        facts = self._facts[column.place]
        if facts.is_permutation and facts.most:
            return f"permutation {'' if facts.low else '0..'}{self._term(facts.most)}"
        if column.type is Type.WORD:
            return " ".join((self._word(column, facts, tokens), *facts.order))
        unlike = ("except", self._names[facts.unlike]) if facts.unlike else ()
        return " ".join((self._range(column, facts), *unlike, *facts.order))

    def _word(self, column: Column, facts: Facts, words: set[str]) -> str:
        count = len(_all_tokens(column))
        is_listed = 1 < len(words) <= min(_MOST_CHOICES, count / 3) and all(map(str.isalpha, words))
        is_used = any(
            column.place in other.known for other in self._fit.columns if other.place.is_word
        )
        if is_listed and facts.high > 1 and not (column.letters or is_used):
            return "|".join(sorted(words))
        if not column.letters and all(word.isdigit() and word[0] != "0" for word in words):
            most = spelling.rounded(1, facts.high)[1] if self._widen else facts.high - 1
            return f"[1-9][0-9]{{0..{most}}}"  # a long number
        if column.letters:
            length = self._term(column.letters)
        elif facts.low == facts.high and count > 2:
            length = str(facts.low)
        else:
            length = self._range(column, facts)
        return f"{spelling.letters(_all_tokens(column), self._widen)}{{{length}}}"

    def _range(self, column: Column, facts: Facts) -> str:
        is_size = column.place in self._sizes
        if self._widen:
            low, high = spelling.rounded(facts.low, facts.high)
            if high == "1" and (is_size or len(_all_tokens(column)) < 8):
                high = "100"
            if facts.low > 1 and any(g.nodes == column.place for g in self._graphs.values()):
                low = "2"
        else:
            may_fall = is_size or facts.most or column.type is Type.WORD
            low, high = str(self._floor(column, facts) if may_fall else facts.low), str(facts.high)
        is_edges = any(self._tables[kind].times == Term(column.place) for kind in self._graphs)
        if facts.least and not (is_edges or (is_size and self._widen)):
            least = self._term(facts.least)
            low = least if self._widen or facts.most else f"max({least}, {low})"
        if facts.most and not (is_size and self._widen):
            most = self._term(facts.most)
            high = most if self._widen else f"min({most}, {high})"
        return low if low == high else f"{low}..{high}"

    def _floor(self, column: Column, facts: Facts) -> int:
        """How small a size may get. A 2 that a generator often makes, but never a 1, is meant."""
        if facts.low < 2:
            return facts.low
        twos = _all_tokens(column).count("2")
        is_nodes = any(graph.nodes == column.place for graph in self._graphs.values())
        return 2 if twos > 2 or is_nodes else 1

    def _term(self, term: Term) -> str:
        if not term.place:
            return str(term.plus)
        name = self._names[term.place]
        text = f"len({name})" if term.place.is_word else name
        text = text if term.times == 1 else f"{term.times}*{text}"
        return f"{text}{term.plus:+}" if term.plus else text


def _all_tokens(column: Column) -> list[str]:
    return [token for row in column.rows for token in column.tokens(row)]


def _literal(token: str) -> str:
    return token if token.lstrip("-").isdigit() else f'"{token}"'
