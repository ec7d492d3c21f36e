"""Writes one input from start to end, without backtracking.

Before a value is chosen that later rules depend on, its range is narrowed to the values that the
interval check accepts (`look_ahead`). With `a[n]` and `a: 1..9 distinct`, that narrows `n` to at
most 9. The `ValueChooser` then picks within the range. The check is optimistic, so writing may
still get stuck or give an invalid input. `shapes` therefore validates every input and tries again.

Arrays and the columns of a repeat are drawn whole wherever their range is the same throughout. That
is faster, and it lets them have a pattern, be distinct, or form a graph. The rounds of a repeat get
equal shares of each allowance, after what the rest of the input needs has been set aside.

Conditions and totals are met last: `fitting` moves each chosen value as far as they require.
"""

import operator
from collections.abc import Iterator, Sequence

from judge.inputs import conditions, lookups, points, tables
from judge.inputs.arithmetic import Values
from judge.inputs.chooser import ValueChooser
from judge.inputs.description import (
    INDEX,
    Description,
    Domain,
    Field,
    Item,
    Line,
    Repeat,
    Value,
)
from judge.inputs.feasibility import BUDGET, LETTERS_PER_VALUE, Stuck
from judge.inputs.fitting import Fitter, Pace
from judge.inputs.look_ahead import LookAhead, Rest
from judge.inputs.roles import Roles, defined
from judge.inputs.table_writer import LEAST_ROWS, TableWriter, is_excepted, nearest_allowed, texts
from judge.inputs.traits import Tests, Trait

Columns = dict[str, Iterator[Value]]  # The values that were drawn for all the rounds of a repeat.
_NOTHING = Rest()


class Writer:
    """Writes the `lines` of one input. Its methods raise Stuck, or the meter's Full."""

    def __init__(
        self, description: Description, roles: Roles, chooser: ValueChooser, pace: Pace
    ) -> None:
        self._description, self._domains = description, description.domains
        self._roles, self._chooser, self._meter = roles, chooser, chooser.meter
        self._tables, self._ahead = TableWriter(description, chooser), LookAhead(description)
        self._fitter = Fitter(description, chooser, pace)
        self._quotas = self._fitter.quotas
        self._has_index = INDEX in description.used and INDEX not in self._domains
        # A condition may rule out values inside a range, where narrowing its ends does not help.
        self._has_gaps = any(domain.conditions for domain in self._domains.values())
        self._is_late = False  # Whether the innermost repeat is in the second half of its rounds.
        self.held_back = False  # Whether the budget kept some size below its maximum.
        self.lines: list[str] = []
        self.largest: dict[str, int] = {}  # The largest value of each scalar, size and word length.

    def unmet(self) -> set[Trait]:
        return self._chooser.unmet()

    def block(self, items: Sequence[Item], values: Values, columns: Columns) -> None:
        """Writes lines and repeats. `columns` holds values that were already drawn for them."""
        for place, item in enumerate(items, 1):
            if isinstance(item, Line):
                self._line(item, items[place:], values, columns)
            else:
                self._repeat(item, Rest((), items[place:]), values)

    def _line(self, line: Line, later: Sequence[Item], values: Values, columns: Columns) -> None:
        chosen, words = self._alternative(line, values, columns), []
        for place, field in enumerate(chosen, 1):
            if field.checks:
                self._quotas.begin(field.checks, values)
            if not field.name:
                self._meter.literal(field.literal)
                words.append(field.literal)
            elif field.length:
                words += self._array(field, Rest(chosen[place:], later), values)
            else:
                drawn = next(columns[field.name]) if field.name in columns else None
                word = self._single(field, Rest(chosen[place:], later), values, drawn)
                words += () if field.unwritten else (word,)
        if not line.unwritten:
            self.lines.append(" ".join(words).rstrip())

    def _alternative(self, line: Line, values: Values, columns: Columns) -> tuple[Field, ...]:
        """Picks an alternative that the values so far allow, and that has distinct values left."""
        if len(line.alternatives) == 1:
            return line.alternatives[0]
        possible = self._ahead.alternatives(line, values)
        if used_up := {name for name, rest in columns.items() if not operator.length_hint(rest)}:
            possible = [n for n in possible if not used_up & {f.name for f in line.alternatives[n]}]
            if not possible:
                raise Stuck(f"`{line.text}`", line.line)
        return line.alternatives[self._chooser.alternative(possible, line.line, self._is_late)]

    def _single(self, field: Field, rest: Rest, values: Values, value: Value | None) -> str:
        """Returns the text of one value, and records the value for later rules.

        If it was drawn beforehand, `value` is moved only as far as the rules require.
        """
        name, domain, roles = field.name, self._domains[field.name], self._roles
        is_used, is_new, ends = name in self._description.used, value is None, None
        self._meter.ends(domain, values)
        if value is None:
            is_constrained = is_used or field.adds_to or domain.letters
            ends = self._ahead.ends(field, rest, values) if is_constrained else domain.ends(values)
            if ends[0] > ends[1]:
                raise Stuck.on(domain.rule)
            value = self._as_value(name, self._chooser.one(name, *ends, values))
            if (domain.letters or name in roles.sizes) and domain.number(value) == ends[1]:
                self._note_held_back(field, rest, values, ends[1])
        elif is_used and isinstance(value, int) and not domain.distinct:
            low, high = ends = self._ahead.ends(field, rest, values)
            if not low <= value <= high:
                value = min(max(value, low), high)
                self._meter.numbers(domain, value, value)
        if domain.excepted and isinstance(value, int):
            value = nearest_allowed(value, domain, values)
        looks_ahead = self._has_gaps and is_used and name not in roles.many
        if looks_ahead or self._fitter.is_needed(field):
            also = self._ahead.test(field, rest, values) if looks_ahead else None
            value = self._fitter.fitted(field, value, ends or domain.ends(values), values, also)
            is_new = is_new or name in roles.lengths
        if is_new and (name not in roles.many or name in roles.lengths):
            self._note_largest(name, int(domain.number(value)))
        self._record(field, value, values)
        return domain.text(value)

    def _record(self, field: Field, value: Value, values: Values) -> None:
        domain = self._domains[field.name]
        if field.name in self._description.used or field.adds_to or field.opens:
            values[field.name] = domain.number(value)
            for total in field.adds_to:
                values[total.key] -= total.of.value(values)
            for total in field.opens:
                values[total.key] = total.most.value(values)
        if field.kept:
            lookups.keep(field.name, (domain.number(value),), values)
        values[BUDGET] -= 1 + (len(value) // LETTERS_PER_VALUE if isinstance(value, str) else 0)

    def _note_largest(self, name: str, size: int) -> None:
        self.largest[name] = max(self.largest.get(name, size), size)

    def _note_held_back(
        self, field: Field, rest: Rest, values: Values, top: int, count: int = 1
    ) -> None:
        self.held_back = self.held_back or self._ahead.is_held_back(field, rest, values, top, count)

    def _as_value(self, name: str, number: int) -> Value:
        """Turns a chosen number into a value. For a word, it is a length or a choice's place."""
        domain = self._domains[name]
        if domain.letters:
            return self._chooser.word(name, number)
        return domain.choices[number - 1] if domain.choices else number

    def _array(self, field: Field, rest: Rest, values: Values) -> list[str]:
        assert field.length
        count, domain = int(field.length.value(values)), self._domains[field.name]
        foreseen = values | self._ahead.arrays(Rest((field,)), values) if field.kept else values
        shares = self._ahead.shares(rest, foreseen, count, domain.rule.line)
        column = None
        if not (self._has_index and INDEX in domain.end_names):
            if field.kept:
                column = self._looked_up_column(field, count, rest, foreseen)
            else:
                column = self._column(field, count, values | shares)
        is_whole = column is not None and self._is_final(field, values)
        is_free = not (domain.is_joint or field.adds_to or self._fitter.is_needed(field))
        is_free = is_free and field.name not in self._roles.sizes
        if (
            column is None
            and is_free
            and count >= LEAST_ROWS
            and tables.can_be_tied(domain, self._domains)
        ):
            column = self._tables.tied(field.name, values, {INDEX: range(1, count + 1)}, count)
            is_whole = True
        lookups.begin(field.starts, values)
        if column is None or not is_whole:
            return self._one_by_one(field, count, column, values)
        if field.kept:
            lookups.keep(field.name, map(domain.number, column), values)
        words = texts(column, domain)
        letters = sum(map(len, words)) if domain.letters else 0
        values[BUDGET] -= count + letters // LETTERS_PER_VALUE
        return words

    def _is_final(self, field: Field, values: Values) -> bool:
        """Whether a column that `_column` draws meets all its rules as it is."""
        domain = self._domains[field.name]
        if domain.excepted or field.adds_to or field.totals or self._fitter.steers(field):
            return False
        return not domain.conditions or _has_fixed_conditions(domain, values)

    def _one_by_one(
        self, field: Field, count: int, column: list[Value] | None, values: Values
    ) -> list[str]:
        outer, words, spans = values.get(INDEX), [], {}
        if field.totals and count:
            one = Rest((field._replace(length=None, checks=(), adds_to=()),))
            spans = self._ahead.spans(one, self._in_any_round(count, values))
        self._fitter.begin(field, count)
        drawn = {} if column is None else {field.name: column}
        for done in self._quotas.rounds(field.totals, count, spans, drawn, values):
            if self._has_index:
                values[INDEX] = done + 1
            words.append(self._single(field, _NOTHING, values, column[done] if column else None))
        if self._has_index:
            values[INDEX] = outer
        return words

    def _in_any_round(self, count: int, values: Values, counter: str = "") -> Values:
        """Returns the values with a span for the number of the round."""
        names = [INDEX] * self._has_index + [counter] * bool(counter)
        return values | dict.fromkeys(names, (1, count))

    def _column(
        self, field: Field, count: int, values: Values, later: Sequence[Field] = ()
    ) -> list[Value]:
        """Draws many values from one range, each within its share of the allowances.

        The range leaves the fields that come `later` on the same line a way to meet their rules.
        """
        name, domain = field.name, self._domains[field.name]
        if not count:
            return []
        self._meter.ends(domain, values)
        is_constrained = (
            field.adds_to or domain.letters or (later and name in self._description.used)
        )
        ends = (
            self._ahead.ends(field, Rest(later), values) if is_constrained else domain.ends(values)
        )
        column = self._drawn(field, count, *ends, values)
        if domain.letters and max(map(len, texts(column, domain))) == ends[1]:
            self._note_held_back(field, _NOTHING, values, ends[1])
        return column

    def _looked_up_column(
        self, field: Field, count: int, rest: Rest, values: Values
    ) -> list[Value]:
        """Draws a column that later rules look into, or that holds the lengths of later rows.

        Its range is narrowed to the values that would leave the rest feasible if all were alike.
        """
        name, domain = field.name, self._domains[field.name]
        if not count:
            return []
        self._meter.ends(domain, values)
        low, high = self._ahead.ends(field, rest, values, count)
        if name in self._roles.sizes and not domain.letters:
            top = high
            low, high = self._chooser.range_of_sizes(name, low, high, count, values)
            if high == top:
                self._note_held_back(field, rest, values, top, count)
        return self._drawn(field, count, low, high, values)

    def _drawn(self, field: Field, count: int, low: int, high: int, values: Values) -> list[Value]:
        name, domain = field.name, self._domains[field.name]
        if domain.letters:
            column = self._chooser.words(name, low, high, count)
        else:
            spare = len(domain.excepted) if domain.distinct and count < high - low else 0
            numbers = self._chooser.numbers(name, low, high, count + spare, domain.distinct)
            if domain.conditions and _has_fixed_conditions(domain, values):
                numbers = self._meeting_conditions(name, numbers, values)
            if domain.distinct and domain.excepted:
                numbers = _deranged(numbers, domain, values)[:count]
            column = [self._as_value(name, n) for n in numbers] if domain.choices else list(numbers)
        if name in self._roles.lengths and self._is_final(field._replace(adds_to=()), values):
            self._note_largest(name, int(max(map(domain.number, column))))
        if domain.sorted:
            column.sort(reverse=domain.descending)
        return column

    def _meeting_conditions(self, name: str, numbers: list[int], values: Values) -> list[int]:
        domain = self._domains[name]
        if (moved := conditions.moved(name, domain, numbers, values)) is None:
            raise Stuck.on(domain.conditions[-1].rule)
        if moved != numbers:
            self._chooser.note_moved(name, keeps_order=True)
            self._meter.numbers(domain, min(moved), max(moved), len(moved))
        return moved

    def _repeat(self, repeat: Repeat, rest: Rest, values: Values) -> None:
        """Writes a long table at once, and any other repeat round by round.

        With mixed tests, the first round gets all but the least that the other rounds need, and
        they share what it leaves.
        """
        count = int(repeat.times.value(values))
        arrays = self._ahead.arrays(Rest((), (repeat,)), values) if repeat.starts else {}
        shares = self._ahead.shares(rest, values | arrays, count, repeat.line)
        if count >= LEAST_ROWS and self._tables.can_write(repeat):
            self._table(repeat, count, values | shares, values)
            return
        lookups.begin(repeat.starts, values)
        columns = self._columns(repeat, count, values, shares, rest, arrays)
        drawn = {name: iter(column) for name, column in columns.items()}
        is_mixed = self._chooser.tests is Tests.MIXED and self._roles.holds_tests(repeat)
        for done in self._rounds(repeat, count, columns, values):
            if is_mixed and done < 2:
                left = count - done if done else 1
                shares = self._ahead.shares(rest, values | arrays, left, repeat.line)
            inner = values | shares
            if self._has_index:
                inner[INDEX] = done + 1
            if repeat.counter:
                inner[repeat.counter] = done + 1
            if is_mixed and not done:
                for key, need in self._ahead.needs(Rest((), repeat.body), inner).items():
                    inner[key] = shares[key] = shares[key] - (count - 1) * need
            self._is_late = 2 * done >= count
            self.block(repeat.body, inner, drawn)
            for key, share in shares.items():
                values[key] -= share - inner[key]

    def _rounds(
        self, repeat: Repeat, count: int, columns: dict[str, list[Value]], values: Values
    ) -> Iterator[int]:
        """Counts the rounds of a repeat from 0, and gives each its share of the totals."""
        self._quotas.begin(repeat.checks, values)
        for field in repeat.columns:
            self._fitter.begin(field, count)
        if not (repeat.totals and count):
            return iter(range(count))
        anywhere = self._in_any_round(count, values, repeat.counter)
        spans = self._ahead.spans(Rest((), repeat.body), anywhere)
        always = {
            field.name: columns[field.name]
            for field in repeat.full_columns
            if field.name in columns
        }
        return self._quotas.rounds(repeat.totals, count, spans, always, values)

    def _table(self, repeat: Repeat, count: int, inner: Values, values: Values) -> None:
        """Writes all the rounds of a repeated line at once. `inner` has the shares of one round."""
        line, taken = repeat.body[0], [0] * count
        assert isinstance(line, Line)
        inner = self._in_any_round(count, inner)
        if len(line.alternatives) > 1:
            possible, choose = self._ahead.alternatives(line, inner), self._chooser.alternative
            taken = [choose(possible, line.line, 2 * done >= count) for done in range(count)]

        def draw(field: Field, later: Sequence[Field], count: int) -> list[Value]:
            return self._column(field, count, inner, later)

        is_joint = repeat.graphs or repeat.points
        ready = self._columns(repeat, count, inner, {}, _NOTHING, {}) if is_joint else {}
        lines = self._tables.lines(line, taken, inner, {**ready}, draw)
        widths = [sum(bool(field.name) for field in one) for one in line.alternatives]
        values[BUDGET] -= sum(map(widths.__getitem__, taken))
        if any(self._domains[field.name].letters for field in repeat.columns):
            values[BUDGET] -= sum(len(text) // LETTERS_PER_VALUE for text in lines)
        self.lines += lines

    def _columns(
        self, repeat: Repeat, count: int, outer: Values, shares: Values, rest: Rest, arrays: Values
    ) -> dict[str, list[Value]]:
        """Draws the graphs, the points, and each column whose range is the same in all rounds.

        `arrays` has the spans of what the `rest` looks up in this repeat.
        """
        columns: dict[str, list[Value]] = {}
        values, roles = outer | shares, self._roles
        for graph in repeat.graphs:
            low, high = int(graph.low.value(values)), int(graph.high.value(values))
            self._meter.numbers(self._domains[graph.ends[0]], low, high, 2 * count)
            edges = self._chooser.edges(graph, high - low + 1, count)
            columns[graph.ends[0]] = [u + low for u, _ in edges]
            columns[graph.ends[1]] = [v + low for _, v in edges]
        inner = defined(repeat.body) | {repeat.counter} | ({INDEX} if self._has_index else set())
        for field in repeat.columns:
            name, domain = field.name, self._domains[field.name]
            ties = domain.end_names.union(*(s.of.names - {name} for s in field.adds_to))
            is_free = not inner & set(map(lookups.name_of, ties))
            is_free = is_free and all(total.key in values for total in field.adds_to)
            if name in columns or name not in roles.many or not is_free:
                continue
            if lookups.key_of(name) in repeat.starts:
                columns[name] = self._looked_up_column(field, count, rest, outer | arrays)
            elif name not in roles.sizes:
                needed = count
                if domain.distinct and not domain.letters and field not in repeat.full_columns:
                    low, high = domain.ends(values)
                    needed = min(count, max(high - low + 1, 0))
                columns[name] = self._column(field, needed, values)
        for one in repeat.points:
            rng, counter = self._chooser.rng, repeat.counter
            columns |= points.spread(
                rng, self._meter, one, self._domains, columns, count, values, counter
            )
        return columns


def _has_fixed_conditions(domain: Domain, values: Values) -> bool:
    """Whether a column of numbers can be made to meet its conditions as soon as it is drawn."""
    return not domain.letters and conditions.are_fixed(domain, values.keys() - {INDEX})


def _deranged(numbers: list[int], domain: Domain, values: Values) -> list[int]:
    """Swaps each number that is forbidden at its index with a neighbour, so all stay distinct."""
    if domain.names <= {*values, INDEX}:
        values = dict(values)
        for place in range(len(numbers)):
            values[INDEX] = place + 1
            if is_excepted(numbers[place], domain, values):
                other = place + 1 if place + 1 < len(numbers) else place - 1
                numbers[place], numbers[other] = numbers[other], numbers[place]
    return numbers
