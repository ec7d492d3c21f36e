"""Joins a `format` with its `where`, and finds the mistakes that only show in both together.

First the rules are read, and several rules on one variable are intersected into one `Domain`. Then
the format is walked in input order, with the scope of variables that are known at each point. That
walk checks that arithmetic uses only earlier values, and attaches each graph, set of points and sum
to the place where it applies. A rule that finds no such place is a mistake, and so is a description
that `feasibility` shows to allow no input.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping

from judge.inputs import arithmetic, feasibility, read_rule
from judge.inputs.arithmetic import Expression
from judge.inputs.description import (
    INDEX,
    LINES,
    Description,
    DescriptionError,
    Domain,
    Field,
    Graph,
    Item,
    Letters,
    Line,
    Points,
    Repeat,
    Rule,
    Sum,
    fields,
    repeats,
)
from judge.inputs.read_format import read_format
from judge.names import hint

ANY_LINES = Rule(LINES, "0..1e6")  # It holds where `*:` has no rule.


def describe(
    format: str,
    where: Mapping[str, str] | Iterable[Rule],
    line: int = 1,
    on_top: Iterable[Rule] = (),
) -> Description:
    """Reads a description. Raises DescriptionError.

    `line` is the number of the format's first line in its file. `on_top` holds a group's rules,
    which apply as well as the problem's.
    """
    rules = [Rule(*pair) for pair in where.items()] if isinstance(where, Mapping) else list(where)
    items = read_format(format, line)
    description = _DescriptionBuilder(items, rules).description()
    if more := list(on_top):
        return _DescriptionBuilder(items, rules + more).description()._replace(base=description)
    return description


@contextlib.contextmanager
def _blaming(rule: Rule) -> Iterator[None]:
    """Reports a ValueError as a mistake at the rule's line."""
    try:
        yield
    except ValueError as error:
        raise DescriptionError(f"{rule}: {error}", rule.line) from None


class _DescriptionBuilder:
    """Builds a Description from a parsed format and its unparsed rules."""

    def __init__(self, items: tuple[Item, ...], rules: list[Rule]) -> None:
        self._items = items
        self._names = dict.fromkeys(field.name for field in fields(items))
        self._domains: dict[str, Domain] = {}
        self._graphs: dict[frozenset[str], Graph] = {}
        self._points: list[Points] = []
        self._sums: list[Sum] = []
        self._used: set[str] = set()
        self._placed: set[Rule] = set()
        for field in fields(items):
            if field.unwritten:
                with _blaming(field.unwritten):
                    self._domains[field.name] = read_rule.read_length(field.unwritten)
        for rule in rules:
            with _blaming(rule):
                self._add(rule)
        if any(repeat.to_end for repeat in repeats(items)) and LINES not in self._domains:
            self._add(ANY_LINES)

    def description(self) -> Description:
        items = self._block(self._items, {}, repeated=False)
        for graph in self._graphs.values():
            if graph.rule not in self._placed:
                text = "its names must stand in one repeated line, such as `m: u v`"
                raise DescriptionError(f"{graph.rule}: {text}", graph.rule.line)
        for points in self._points:
            if points.rule not in self._placed:
                text = "its names must stand in one repeated line; or give each a rule of its own"
                raise DescriptionError(f"{points.rule}: {text}", points.rule.line)
        for total in self._sums:
            if total.rule not in self._placed:
                raise DescriptionError(
                    f"{total.rule}: its values must come after its limit", total.rule.line
                )
        found = Description(items, self._domains, tuple(self._sums), frozenset(self._used))
        feasibility.check(found)
        return found

    def _add(self, rule: Rule) -> None:
        if read_rule.is_sum(rule):
            self._sums.append(total := read_rule.read_sum(rule))
            self._require_names(sorted(total.of.names | total.most.names))
            return
        self._require_names(names := read_rule.names_of(rule))
        if read_rule.is_points(rule):
            self._points.append(Points(rule, tuple(names)))
            return
        if read_rule.is_graph(rule):
            graph = read_rule.read_graph(rule)
            earlier = self._graphs.get(frozenset(names))
            self._graphs[frozenset(names)] = _merged_graphs(earlier, graph) if earlier else graph
            nodes = Domain(rule, graph.low, graph.high)
        for name in names:
            known = self._domains.get(name)
            domain = nodes if read_rule.is_graph(rule) else read_rule.read_domain(rule, known)
            self._domains[name] = _intersection(known, domain) if known else domain

    def _require_names(self, names: Iterable[str]) -> None:
        """Raises ValueError if the format lacks one of these names."""
        for name in names:
            if name not in self._names:
                raise ValueError(f"the format has no {name}; {hint(name, self._names)}")

    def _block(
        self, items: tuple[Item, ...], outer: dict[str, Field], repeated: bool
    ) -> tuple[Item, ...]:
        scope = dict(outer)
        return tuple(
            self._line(item, scope, repeated)
            if isinstance(item, Line)
            else self._repeat(item, scope, repeated)
            for item in items
        )

    def _repeat(self, repeat: Repeat, scope: dict[str, Field], repeated: bool) -> Repeat:
        self._check_count(repeat.times, scope, repeated, repeat.line)
        plain = [i for i in repeat.body if isinstance(i, Line) and len(i.alternatives) == 1]
        columns = {field.name for field in fields(plain) if not field.length}
        graphs = tuple(graph for names, graph in self._graphs.items() if names <= columns)
        for graph in graphs:
            with _blaming(graph.rule):
                self._use(graph.low.names | graph.high.names, scope, has_index=False)
            self._placed.add(graph.rule)
        body = self._block(repeat.body, scope, repeated=True)
        points = (self._in_order(one, body) for one in self._points if {*one.names} <= columns)
        return repeat._replace(body=body, graphs=graphs, points=tuple(points))

    def _in_order(self, points: Points, body: tuple[Item, ...]) -> Points:
        """Checks a rule of distinct points, and puts its names in the order of the input."""
        inner = [field.name for field in fields(body)]
        others = {*inner} - {*points.names}
        with _blaming(points.rule):
            for name in points.names:
                if self._domains[name].is_word:
                    raise ValueError(f"it takes numbers, and {name} is a word")
                if ties := self._domains[name].names & others:
                    raise ValueError(f"{name} depends on {min(ties)}; check this in a validator")
        self._placed.add(points.rule)
        return points._replace(names=tuple(name for name in inner if name in points.names))

    def _line(self, line: Line, scope: dict[str, Field], repeated: bool) -> Line:
        alternatives = []
        for alternative in line.alternatives:
            own = scope if len(line.alternatives) == 1 else dict(scope)
            alternatives.append(tuple(self._field(f, own, repeated, line) for f in alternative))
        return line._replace(alternatives=tuple(alternatives))

    def _field(self, field: Field, scope: dict[str, Field], repeated: bool, line: Line) -> Field:
        """Checks a field's rule, adds the field to the scope, and attaches its sums."""
        if not (name := field.name):
            return field
        if name in scope:
            raise DescriptionError(
                f"{name} stands twice; give this one a name of its own", line.line
            )
        if field.length:
            self._check_count(field.length, scope, repeated, line.line)
        if not (domain := self._domains.get(name)):
            advice = f'add one, such as `{name}: 1..100`, or write "{name}" for that very word'
            raise DescriptionError(f"{name} has no rule under `where`; {advice}", line.line)
        is_many = repeated or bool(field.length)
        with _blaming(domain.rule):
            self._use(domain.names, scope, is_many)
            if (domain.distinct or domain.sorted or domain.parents) and not is_many:
                raise ValueError(f"{name} is one value; only an array or a repeated line has order")
            if (domain.complete or domain.parents) and domain.end_names & {INDEX}:
                raise ValueError("its size cannot depend on the index")
        opens = [s for s in self._sums if name in s.most.names and s.most.names <= {*scope, name}]
        adds_to = [s for s in self._sums if name in s.of.names and s.of.names <= {*scope, name}]
        for total in adds_to:
            with _blaming(total.rule):
                self._use(total.most.names | total.of.names - {name}, scope, has_index=False)
                if not domain.low.names and domain.low.value({}) < 0:
                    raise ValueError(f"{name} may be negative; check such a sum in a validator")
            self._placed.add(total.rule)
        scope[name] = field
        return field._replace(adds_to=tuple(adds_to), opens=tuple(opens))

    def _check_count(
        self, count: Expression, scope: dict[str, Field], repeated: bool, line: int
    ) -> None:
        try:
            self._use(count.names, scope, repeated)
        except ValueError as error:
            raise DescriptionError(str(error), line) from None
        if count.digits or any(self._domains[name].digits for name in count.names & scope.keys()):
            raise DescriptionError(f"{count.text} is a count, so it must be a whole number", line)

    def _use(self, names: Iterable[str], scope: dict[str, Field], has_index: bool) -> None:
        """Records that arithmetic uses these names. Each must be a single value in scope."""
        for name in sorted(names):
            if name == INDEX and name not in self._names:
                if not has_index:
                    raise ValueError("only an array or a repeated line has an index")
            elif name not in self._names:
                raise ValueError(f"the format has no {name}; {hint(name, self._names)}")
            elif name not in scope:
                raise ValueError(f"{name} is not known yet, or not here; use an earlier value")
            elif scope[name].length or self._domains[name].choices:
                raise ValueError(f"{name} is not one number; use a value that is")
            self._used.add(name)


def _intersection(first: Domain, second: Domain) -> Domain:
    """Intersects two rules on one variable."""
    letters, choices = first.letters, first.choices
    low = arithmetic.combined("max", first.low, second.low)
    high = arithmetic.combined("min", first.high, second.high)
    if choices and second.choices:
        choices = tuple(word for word in choices if word in second.choices)
        high = arithmetic.constant(len(choices))
    elif letters and second.letters:
        letters = _shared_letters(letters, second.letters)
    elif first.is_word or second.is_word:
        raise ValueError(f"it is of another kind than {first.rule}; write both in one way")
    if first.parents != second.parents or first.parents and first.high.text != second.high.text:
        raise ValueError(f"{first.rule} has other nodes; limit their count by itself")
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
    return Letters(shared(first.middle, second.middle), before, after)


def _merged_graphs(first: Graph, second: Graph) -> Graph:
    if (first.low.text, first.high.text) != (second.low.text, second.high.text):
        raise ValueError(f"its nodes are not those of {first.rule}; limit their count by itself")
    words = ("simple", "connected", "acyclic", "directed", "tree")
    return second._replace(**{word: True for word in words if getattr(first, word)})  # type: ignore[arg-type]
