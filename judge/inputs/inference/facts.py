"""What all the values of a name share: bounds, an order, or the kind of graph they make."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs import graph_rules, read_rule
from judge.inputs.description import Rule
from judge.inputs.inference.forms import Column, Type
from judge.inputs.inference.layout import Block, Place, Row, Term

INDEX = Place(-1, -1)  # stands for the position in an array or a repeat


class Doubt(NamedTuple):
    """How many bits of evidence it takes to claim each kind of thing."""

    bound: float = 0
    permutation: float = 0
    order: float = 0
    graph: float = 0


NO_DOUBT = Doubt()


class Facts(NamedTuple):
    """Of integers, or of the lengths of words."""

    low: int
    high: int
    least: Term | None = None
    most: Term | None = None
    unlike: Place | None = None
    order: tuple[str, ...] = ()
    is_permutation: bool = False


class Graph(NamedTuple):
    nodes: Place
    first: int  # the number of the first node
    words: tuple[str, ...]  # as in its rule; ("tree",) for a tree


def facts_of(column: Column, table: Block | None, doubt: Doubt) -> Facts:
    """`table` is the repeat that holds its line alone, if one does."""
    is_table, times = bool(table and not column.place.key), table and table.times
    value = int if column.type is Type.INTEGER else len
    cells = [(row, found) for row in column.rows if (found := list(map(value, column.tokens(row))))]
    if not cells:
        return Facts(0, 0)
    rows = [row for row, _ in cells]
    lows, highs = [min(found) for _, found in cells], [max(found) for _, found in cells]
    facts = Facts(min(lows), max(highs))
    runs = list(_runs(column, is_table))
    if column.type is Type.WORD:
        earlier = [place for place in column.known if place.is_word]
        most = _most(earlier, rows, highs, facts) if len(rows) > 2 * doubt.bound else None
        return facts._replace(most=most, order=_order(runs, math.inf, doubt))
    numbers = [list(map(int, run)) for run in runs]
    facts = facts._replace(order=_order(numbers, facts.high - facts.low + 1, doubt))
    earlier = [place for place in column.known if not place.is_word]
    if facts.low >= 0 and (term := _permuted(column, earlier, numbers, facts.low, doubt)):
        return facts._replace(most=term, is_permutation=True)
    count = sum(len(found) for _, found in cells)
    if count >= doubt.bound and facts.low >= 0:
        # People write small samples, so a few values stay below their own count by chance.
        is_query = not column.length and times is not None
        usable = [
            place
            for place in earlier
            if count >= 6 * doubt.bound
            or (is_query and place.kind != column.place.kind and times != Term(place))
        ]
        many = column.length or times
        by_index = _by_index(numbers) if not doubt.bound or (many and many.plus) else None
        facts = facts._replace(most=by_index or _most(usable, rows, highs, facts))
    if len(rows) < doubt.bound or column.length:
        return facts
    for place in reversed([place for place in earlier if place.kind == column.place.kind]):
        if doubt.bound and place.column != column.place.column - 1:
            break
        others = list(map(Term(place).at, rows))
        gaps = [own - other for own, other in zip(lows, others, strict=True)]
        if max(others) < facts.low or min(others) > facts.high:
            continue  # their ranges say it all
        if min(gaps) >= 0 and len(rows) >= doubt.bound * (1 if facts.most else 2):
            return facts._replace(least=Term(place, int(min(gaps) > 0 and not doubt.bound)))
        is_alike = max(max(others), facts.high) <= 1.25 * min(max(others), facts.high) + 1
        if all(gaps) and max(gaps) > 0 and is_alike and len(rows) >= 8 and not doubt.bound:
            return facts._replace(unlike=place)
    return facts


def graph_of(first: Column, second: Column, times: Term | None, doubt: Doubt) -> Graph | None:
    """The graph that two columns of a table make, if they name nodes."""
    if any(column.type is not Type.INTEGER or column.length for column in (first, second)):
        return None
    rows, u, v = first.rows, Term(first.place), Term(second.place)
    pairs = [(u.at(row), v.at(row)) for row in rows]
    span = Facts(min(map(min, pairs)), max(map(max, pairs)))
    earlier = [place for place in first.known if not place.is_word]
    most = _most(earlier, rows, list(map(max, pairs)), span) if span.low >= 0 else None
    if not (most and most.place) or (span.low == 0 and not most.plus):
        return None
    start = min(span.low, 1)
    starts = [index for index, row in enumerate(rows) if row.position == 1]
    graphs = [
        (pairs[begin:end], start + Term(most.place).at(rows[begin]) - 1)
        for begin, end in itertools.pairwise([*starts, len(rows)])
    ]

    def shared(*words: str) -> tuple[str, ...]:
        rule = read_rule.read_graph(Rule("u v", " ".join(("graph n", *words))))
        faults = (graph_rules.fault(rule, edges, start, last) for edges, last in graphs)
        return () if any(faults) else words

    if times == Term(most.place, -1) and shared("connected") and len(pairs) >= doubt.graph / 8:
        return Graph(most.place, start, ("tree",))
    if times == Term(most.place) and not shared("simple", "connected"):
        return None  # a pair for each of n things
    if len(pairs) < doubt.graph:
        return Graph(most.place, start, ()) if len(pairs) > 2 and shared("simple") else None
    words = shared("connected") if len(graphs) >= doubt.graph / 4 else ()
    is_rising = all(a < b for a, b in pairs)  # which makes any graph a DAG
    words += (
        shared("simple", "acyclic")
        or (() if is_rising else shared("simple", "acyclic", "directed"))
        or shared("simple")
        or shared("simple", "directed")
        or (() if is_rising else shared("acyclic", "directed"))
    )
    is_ranges = "simple" not in words and all(a <= b for a, b in pairs)
    return Graph(most.place, start, words) if words and not is_ranges else None


def _runs(column: Column, is_table: bool) -> Iterator[list[str]]:
    """Each array, or the values of each run of a repeated line."""
    if column.length:
        yield from map(column.tokens, column.rows)
    elif is_table:
        run: list[str] = []
        for row in column.rows:
            if row.position == 1 and run:
                yield run
                run = []
            run += column.tokens(row)
        yield run


def _most(earlier: list[Place], rows: list[Row], highs: list[int], span: Facts) -> Term | None:
    """The tightest of the earlier values that bound these. One that none comes near is chance."""
    found = []
    for place in earlier:
        tops = list(map(Term(place).at, rows))
        gaps = [top - high for top, high in zip(tops, highs, strict=True)]
        if min(gaps) >= 0 and span.high * 5 >= (min(tops) - 1) * 4:
            is_strict = min(gaps) > 0 and (span.low == 0 or place.kind == rows[0].kind)
            found.append((sum(gaps), Term(place, -is_strict)))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _by_index(runs: list[list[int]]) -> Term | None:
    """As the parent of each node comes before it."""
    gaps = [index - value for run in runs for index, value in enumerate(run, 1)]
    if len(gaps) < 8 or min(gaps) not in (0, 1) or max(map(max, filter(None, runs))) < 3:
        return None
    return Term(INDEX, -min(gaps))


def _permuted(
    column: Column, earlier: list[Place], runs: list[list[int]], low: int, doubt: Doubt
) -> Term | None:
    """Its last value, if each run is a permutation."""
    if low > 1 or not runs or any(sorted(run) != list(range(low, low + len(run))) for run in runs):
        return None
    shuffled = [len(run) for run in runs if run != sorted(run)]  # people write 1 2 3 for any list
    bits = sum(n * math.log2(n) - math.lgamma(n + 1) / math.log(2) for n in shuffled)
    heads = [row for row in column.rows if column.length or row.position == 1]
    for place in earlier if bits > doubt.permutation else ():
        if list(map(Term(place).at, heads)) == list(map(len, runs)):
            return Term(place, low - 1)
    return None


def _order(
    runs: list[list[int]] | list[list[str]], choices: float, doubt: Doubt
) -> tuple[str, ...]:
    varied = [run for run in runs if len(set(run)) > 1]
    words = []
    if varied and all(len(set(run)) == len(run) for run in runs):
        spread = [run for run in varied if len(run) < choices]
        if sum(len(run) ** 2 / choices for run in spread) >= doubt.order:
            words.append("distinct")
    if varied and all(run == sorted(run) for run in runs):
        uneven = [run for run in varied if len(run) < choices]
        if sum(math.lgamma(len(set(run)) + 1) for run in uneven) / math.log(2) >= doubt.order:
            words.append("sorted")
    return tuple(words)
