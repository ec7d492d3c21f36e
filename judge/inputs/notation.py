"""Joins a `format` with its `where`, and finds the mistakes that only show in both together.

First `read_where` reads the rules. Then the format is walked in input order, with the scope of
variables that are known at each point. That walk checks that arithmetic uses only earlier values,
and attaches each graph, set of points, sum and total to the place where it applies. A rule that
finds no such place is a mistake, and so is a description that `feasibility` shows to allow no
input.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from judge.inputs import feasibility, lookups
from judge.inputs.arithmetic import Expression
from judge.inputs.description import (
    INDEX,
    Description,
    DescriptionError,
    Domain,
    Field,
    Graph,
    Item,
    Line,
    Points,
    Repeat,
    Rule,
    Total,
    Written,
    fields,
    repeats,
)
from judge.inputs.read_format import read_format
from judge.inputs.read_where import Where, blaming
from judge.inputs.scope import Scope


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
    items, more = read_format(format, line), list(on_top)
    description = _DescriptionBuilder(Where(items, rules, more)).description()
    if more:
        narrowed = _DescriptionBuilder(Where(items, rules + more)).description()
        description = narrowed._replace(base=description)
    return description._replace(written=Written(format, tuple(rules), line, tuple(more)))


class _DescriptionBuilder:
    """Builds a Description by attaching the rules to the format."""

    def __init__(self, where: Where) -> None:
        self._where, self._domains = where, where.domains
        self._looked_up = {name for one in where.expressions() for name in one.names}
        self._used: set[str] = set()
        self._placed: set[Rule] = set()
        self._total_lines: dict[str, int] = {}  # By a total's key, the line that adds to it.
        # By the id() of a repeat, the totals that run through it, and those that it checks.
        self._totals: dict[int, dict[Total, bool]] = {}

    def description(self) -> Description:
        where = self._where
        items = self._block(where.places.items, Scope(where.places, self._domains, self._used))
        for graph in where.graphs.values():
            self._require_place(graph.rule, "stand in one repeated line, such as `m: u v`")
        for points in where.points:
            text = "stand in one repeated line; or give each a rule of its own"
            self._require_place(points.rule, text)
        for rule in [one.rule for one in where.sums] + [one.rule for one in where.totals]:
            if rule not in self._placed:
                raise DescriptionError(f"{rule}: its values must come after its limit", rule.line)
        found = Description(items, self._domains, tuple(where.sums), frozenset(self._used))
        try:
            feasibility.check(found)
        except DescriptionError as error:
            for graph in (graph for repeat in repeats(items) for graph in repeat.graphs):
                if graph.advice and str(graph.rule) in error.text:
                    raise DescriptionError(f"{error.text}. {graph.advice}", error.line) from None
            raise
        return found

    def _require_place(self, rule: Rule, text: str) -> None:
        if rule not in self._placed:
            raise DescriptionError(f"{rule}: its names must {text}", rule.line)

    def _block(self, items: tuple[Item, ...], scope: Scope) -> tuple[Item, ...]:
        return tuple(
            self._line(item, scope) if isinstance(item, Line) else self._repeat(item, scope)
            for item in items
        )

    def _repeat(self, repeat: Repeat, scope: Scope) -> Repeat:
        self._check_count(repeat.times, scope, repeat.line)
        columns = {field.name for field in repeat.full_columns}
        graphs = tuple(
            self._advised(g) for ends, g in self._where.graphs.items() if ends <= columns
        )
        for graph in graphs:
            with blaming(graph.rule):
                scope.use(graph.low.names | graph.high.names, has_index=False)
            self._placed.add(graph.rule)
        body = self._block(repeat.body, scope.inside(repeat))
        points = (self._in_order(p, body) for p in self._where.points if {*p.names} <= columns)
        totals = self._totals.get(id(repeat), {})
        return repeat._replace(
            body=body,
            graphs=graphs,
            points=tuple(points),
            counter=repeat.counter if repeat.counter in self._used else "",
            totals=tuple(totals),
            checks=tuple(total for total, is_checked in totals.items() if is_checked),
            starts=self._starts(repeat),
        )

    def _advised(self, graph: Graph) -> Graph:
        """A graph's rule that holds in several repeats may have been meant for only one."""
        columns = ({f.name for f in one.full_columns} for one in repeats(self._where.places.items))
        if sum(names >= {*graph.ends} for names in columns) < 2:
            return graph
        ends = " ".join(name.rpartition(".")[2] for name in graph.ends)
        advice = f"name that block, as in `m as edge: {ends}`, and write `{ends} in edge`"
        return graph._replace(advice=f"It holds wherever {ends} stand; for one block, {advice}")

    def _kept(self, name: str) -> tuple[str, ...]:
        """Returns a variable's keys: for one subscript, for two, and up to the most that it has."""
        depths = (
            key.count(lookups.SUBSCRIPT) for key in self._looked_up if lookups.name_of(key) == name
        )
        return tuple(lookups.key_of(name, depth + 1) for depth in range(max(depths, default=0)))

    def _starts(self, repeat: Repeat) -> tuple[str, ...]:
        return tuple(
            key
            for place in self._where.places.all
            for key, part in zip(self._kept(place.field.name), place.dimensions[::-1])  # noqa: B905
            if part is repeat
        )

    def _in_order(self, points: Points, body: tuple[Item, ...]) -> Points:
        """Checks a rule of distinct points, and puts its names in the order of the input."""
        inner = [field.name for field in fields(body)]
        others = {*inner} - {*points.names}
        with blaming(points.rule):
            for name in points.names:
                if (domain := self._domains[name]).is_word:
                    raise ValueError(f"it takes numbers, and {name} is a word")
                if ties := set(map(lookups.name_of, domain.names)) & others:
                    raise ValueError(f"{name} depends on {min(ties)}; check this in a validator")
        self._placed.add(points.rule)
        return points._replace(names=tuple(name for name in inner if name in points.names))

    def _line(self, line: Line, scope: Scope) -> Line:
        alternatives = []
        for alternative in line.alternatives:
            own = scope if len(line.alternatives) == 1 else scope.copy()
            alternatives.append(tuple(self._field(field, own, line) for field in alternative))
        return line._replace(alternatives=tuple(alternatives))

    def _field(self, field: Field, scope: Scope, line: Line) -> Field:
        """Checks a field's rule, adds the field to the scope, and attaches its sums and totals."""
        if not (name := field.name):
            return field
        if scope.has_written(field):
            text = f"{name.rpartition('.')[2]} stands twice; give this one a name of its own"
            raise DescriptionError(text, line.line)
        if field.length:
            self._check_count(field.length, scope, line.line)
        if not (domain := self._domains.get(name)):
            written = name.rpartition(".")[2]
            key = " in ".join(reversed(name.split(".")))
            advice = f'add one, such as `{key}: 1..100`, or write "{written}" for that very word'
            raise DescriptionError(f"{key} has no rule under `where`; {advice}", line.line)
        self._check_domain(field, domain, scope)
        known, sums = {*scope.fields, name}, self._where.sums
        opens = [s for s in sums if name in s.most.names and s.most.names <= known]
        adds_to = [s for s in sums if name in s.of.names and s.of.names <= known]
        for limit in adds_to:
            with blaming(limit.rule):
                if any(one != lookups.name_of(one) for one in limit.most.names):
                    raise ValueError(f"give it both ends, as in `0..{limit.most.text}`")
                if counters := limit.most.names & self._where.places.counters:
                    raise ValueError(f"say when it restarts, as in `per {min(counters)}`")
                scope.use(limit.most.names | limit.of.names - {name}, has_index=False)
                if not domain.low.names and domain.low.value({}) < 0:
                    raise ValueError(
                        f"{name} may be negative; give the sum both ends, as LOW..HIGH"
                    )
            self._placed.add(limit.rule)
        totals = [t for t in self._where.totals if name in t.of.names and t.of.names <= known]
        checks = [total for total in totals if self._place_total(total, field, scope, line)]
        scope.fields[name] = field
        return field._replace(
            adds_to=tuple(adds_to),
            opens=tuple(opens),
            totals=tuple(totals),
            checks=tuple(checks),
            kept=self._kept(name),
        )

    def _check_domain(self, field: Field, domain: Domain, scope: Scope) -> None:
        """Checks a variable's rule, and notes what its conditions look back into."""
        name, is_many = field.name, bool(scope.around or field.length)
        with blaming(domain.rule):
            scope.use(domain._replace(conditions=()).names, is_many, field)
            if domain.is_joint and not is_many:
                raise ValueError(f"{name} is one value; only an array or a repeated line has order")
            if (domain.complete or domain.parents) and domain.end_names & {INDEX}:
                raise ValueError("its size cannot depend on the index")
        conditions = []
        for condition in domain.conditions:
            with blaming(condition.rule):
                unfinished = scope.looks_back(condition.test, field)
                scope.use(condition.test.names - unfinished - {name}, is_many, field)
            conditions.append(condition._replace(unfinished=unfinished))
        self._domains[name] = domain._replace(conditions=tuple(conditions))

    def _place_total(self, total: Total, field: Field, scope: Scope, line: Line) -> bool:
        """Attaches a total to the outermost repeat before which all that restarts it is known.

        If there is no such repeat, the total is over the field alone, and this returns True.
        """
        with blaming(total.rule):
            if self._total_lines.setdefault(total.key, line.line) != line.line:
                advice = "name one block, as in `n as first:`, and add `in first` to this rule"
                raise ValueError(f"its values stand on two lines of the format; {advice}")
            if INDEX in total.bound_names - self._domains.keys():
                raise ValueError("its bounds cannot use index; name the repeat, as in `n as i:`")
            scope.use(total.bound_names | total.of.names - {field.name}, has_index=False)
            restarts = total.restarts - {field.name}
            if unknown := [name for name in sorted(restarts) if not scope.knows(name)]:
                advice = f"write `per {field.name}`, or name an earlier value or a repeat round it"
                raise ValueError(f"it cannot restart with {unknown[0]}; {advice}")
        self._placed.add(total.rule)
        through = []
        while field.name not in total.restarts and scope.outer:
            if not all(map(scope.outer.knows, restarts)):
                break
            through.append(scope.around[-1])
            scope = scope.outer
        for repeat in through:
            self._totals.setdefault(id(repeat), {})[total] = repeat is through[-1]
        return not through

    def _check_count(self, count: Expression, scope: Scope, line: int) -> None:
        try:
            scope.use(count.names, has_index=bool(scope.around))
        except ValueError as error:
            raise DescriptionError(str(error), line) from None
        names = set(map(lookups.name_of, count.names)) & self._domains.keys()
        if count.digits or any(self._domains[name].digits for name in names):
            raise DescriptionError(f"{count.text} is a count, so it must be a whole number", line)
