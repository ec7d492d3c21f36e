"""Writes one input from start to end, without backtracking.

Before a value is chosen that later rules depend on, its range is narrowed to the values that the
interval check in `feasibility` accepts. With `a[n]` and `a: 1..9 distinct`, that narrows `n` to at
most 9. The `ValueChooser` then picks within the range. The check is optimistic, so writing may
still get stuck or give an invalid input. `shapes` therefore validates every input and tries again.

Arrays and the columns of a repeat are drawn whole wherever their range is the same throughout. That
is faster, and it lets them have a pattern, be distinct, or form a graph. The rounds of a repeat get
equal shares of each allowance, after what the rest of the input needs has been set aside.
"""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import repeat as repeated

from judge.inputs import feasibility, numerals, points, tables
from judge.inputs.arithmetic import Values
from judge.inputs.chooser import ValueChooser
from judge.inputs.description import INDEX, Description, Domain, Field, Item, Line, Repeat, Value
from judge.inputs.feasibility import BUDGET, ENDLESS, LETTERS_PER_VALUE, OverBudget, Stuck
from judge.inputs.roles import Roles, defined
from judge.inputs.table_writer import LEAST_ROWS, TableWriter, is_excepted, nearest_allowed, texts
from judge.inputs.traits import Tests, Trait

Columns = dict[str, Iterator[Value]]  # The values that were drawn for all the rounds of a repeat.


class Writer:
    """Writes the `lines` of one input. Its methods raise Stuck, or the meter's Full."""

    def __init__(self, description: Description, roles: Roles, chooser: ValueChooser) -> None:
        self._description, self._domains = description, description.domains
        self._roles, self._chooser = roles, chooser
        self._tables = TableWriter(description, chooser)
        self._check = feasibility.IntervalCheck(description)
        self._has_index = INDEX in description.used and INDEX not in self._domains
        # These two caches are keyed by the id() of a field or a line, with the values before it.
        # That is safe because the description keeps all its parts alive.
        self._narrowed: dict[tuple[object, ...], tuple[int, int]] = {}
        self._possible: dict[tuple[object, ...], list[int]] = {}
        self._meter = chooser.meter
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
                self._repeat(item, items[place:], values)

    def _line(self, line: Line, rest: Sequence[Item], values: Values, columns: Columns) -> None:
        fields, words = self._alternative(line, values), []
        for place, field in enumerate(fields, 1):
            if not field.name:
                self._meter.literal(field.literal)
                words.append(field.literal)
            elif field.length:
                words += self._array(field, fields[place:], rest, values)
            else:
                drawn = next(columns[field.name]) if field.name in columns else None
                word = self._single(field, fields[place:], rest, values, drawn)
                words += () if field.unwritten else (word,)
        if not line.unwritten:
            self.lines.append(" ".join(words).rstrip())

    def _alternative(self, line: Line, values: Values) -> tuple[Field, ...]:
        """Picks one of the alternatives that the values so far allow."""
        if len(line.alternatives) == 1:
            return line.alternatives[0]
        possible = self._possible_alternatives(line, values)
        return line.alternatives[self._chooser.alternative(possible, line.line, self._is_late)]

    def _possible_alternatives(self, line: Line, values: Values) -> list[int]:
        if (key := (id(line), *values.values())) not in self._possible:
            numbered = enumerate(line.alternatives)
            self._possible[key] = [
                n for n, one in numbered if self._is_feasible(one, (), dict(values))
            ]
        if not self._possible[key]:
            raise Stuck(f"`{line.text}`", line.line)
        return self._possible[key]

    def _is_feasible(self, fields: Sequence[Field], items: Sequence[Item], values: Values) -> bool:
        try:
            self._check.rest(fields, items, values)
        except Stuck:
            return False
        return True

    def _single(
        self,
        field: Field,
        fields: Sequence[Field],
        items: Sequence[Item],
        values: Values,
        value: Value | None,
    ) -> str:
        """Returns the text of one value, and records the value for later rules.

        `fields` and `items` are what follows it. If it was drawn beforehand, `value` is moved only
        as far as the rules require.
        """
        name, domain = field.name, self._domains[field.name]
        is_used = name in self._description.used
        self._meter.ends(domain, values)
        if value is None:
            is_constrained = is_used or field.adds_to or domain.letters
            ends = (
                self._feasible_range(field, fields, items, values)
                if is_constrained
                else domain.ends(values)
            )
            if ends[0] > ends[1]:
                raise Stuck.on(domain.rule)
            value = self._as_value(name, self._chooser.one(name, *ends, values))
            if (domain.letters or name in self._roles.sizes) and domain.number(value) == ends[1]:
                self._note_held_back(field, fields, items, values, ends[1])
            if name not in self._roles.many or domain.letters or field.unwritten:
                size = int(domain.number(value))
                self.largest[name] = max(self.largest.get(name, size), size)
        elif is_used and isinstance(value, int) and not domain.distinct:
            low, high = self._feasible_range(field, fields, items, values)
            if not low <= value <= high:
                value = min(max(value, low), high)
                self._meter.numbers(domain, value, value)
        if domain.excepted and isinstance(value, int):
            value = nearest_allowed(value, domain, values)
        if is_used or field.adds_to or field.opens:
            values[name] = domain.number(value)
            for total in field.adds_to:
                values[total.key] -= total.of.value(values)
            for total in field.opens:
                values[total.key] = total.most.value(values)
        values[BUDGET] -= 1 + (len(value) // LETTERS_PER_VALUE if isinstance(value, str) else 0)
        return domain.text(value)

    def _note_held_back(
        self, field: Field, fields: Sequence[Field], items: Sequence[Item], values: Values, top: int
    ) -> None:
        """Notes whether a size that reached `top` could have been larger with no budget."""
        if self.held_back or top >= (high := self._domains[field.name].ends(values)[1]):
            return
        tried = values | {BUDGET: ENDLESS}
        with contextlib.suppress(Stuck):
            self._check.take(field, (top + 1, high), tried)
            self._check.rest(fields, items, tried)
            self.held_back = True

    def _as_value(self, name: str, number: int) -> Value:
        """Turns a chosen number into a value. For a word, it is a length or a choice's place."""
        domain = self._domains[name]
        if domain.letters:
            return self._chooser.word(name, number)
        return domain.choices[number - 1] if domain.choices else number

    def _feasible_range(
        self, field: Field, fields: Sequence[Field], items: Sequence[Item], values: Values
    ) -> tuple[int, int]:
        """Narrows a field's range to the values after which the rest of the block is feasible."""
        if (key := (id(field), *values.values())) not in self._narrowed:
            domain = self._domains[field.name]

            def check_rest(low: int, high: int) -> None:
                tried = dict(values)
                self._check.take(field, (domain.number(low), domain.number(high)), tried)
                self._check.rest(fields, items, tried)

            def possible(low: int, high: int) -> bool:
                try:
                    check_rest(low, high)
                except Stuck:
                    return False
                return True

            low, high = domain.ends(values)
            if low > high:
                raise Stuck.on(domain.rule)
            check_rest(low, high)
            self._narrowed[key] = feasibility.narrowed(low, high, possible)
        return self._narrowed[key]

    def _array(
        self, field: Field, fields: Sequence[Field], items: Sequence[Item], values: Values
    ) -> list[str]:
        assert field.length
        count, domain = int(field.length.value(values)), self._domains[field.name]
        shares = self._shares(fields, items, values, count, domain.rule.line)
        varies = self._has_index and INDEX in domain.end_names
        column = None if varies else self._column(field, count, values | shares)
        is_whole = column is not None and not (domain.excepted or field.adds_to)
        is_free = not (domain.is_joint or field.adds_to)
        if varies and is_free and count >= LEAST_ROWS and tables.can_be_tied(domain, self._domains):
            column = self._tables.tied(field.name, values, {INDEX: range(1, count + 1)}, count)
            is_whole = True
        if column is not None and is_whole:
            words = texts(column, domain)
            values[BUDGET] -= count + (
                sum(map(len, words)) // LETTERS_PER_VALUE if domain.letters else 0
            )
            return words
        outer, words = values.get(INDEX), []
        for index, drawn in enumerate(repeated(None, count) if column is None else column, 1):
            if self._has_index:
                values[INDEX] = index
            words.append(self._single(field, (), (), values, drawn))
        if self._has_index:
            values[INDEX] = outer
        return words

    def _shares(
        self, fields: Sequence[Field], items: Sequence[Item], values: Values, count: int, line: int
    ) -> Values:
        """Divides each allowance among `count` rounds, and leaves enough for what follows."""
        if count < 0:
            raise Stuck(f"a count of {numerals.shown(count, '')}", line)
        if count > values[BUDGET]:
            raise OverBudget("a count", line)
        needs = self._check.needs(fields, items, values)
        return {key: (values[key] - need) // max(count, 1) for key, need in needs.items()}

    def _column(
        self, field: Field, count: int, values: Values, fields: Sequence[Field] = ()
    ) -> list[Value]:
        """Draws many values from one range, each within its share of the allowances.

        The range leaves the `fields` that follow on the same line a way to meet their rules.
        """
        name, domain = field.name, self._domains[field.name]
        if not count:
            return []
        self._meter.ends(domain, values)
        low, high = (
            self._feasible_range(field, fields, (), values)
            if field.adds_to or domain.letters or (fields and name in self._description.used)
            else domain.ends(values)
        )
        if domain.letters:
            column = self._chooser.words(name, low, high, count)
            longest = max(len(str(word)) for word in column)
            self.largest[name] = max(self.largest.get(name, 0), longest)
            if longest == high:
                self._note_held_back(field, (), (), values, high)
        else:
            spare = len(domain.excepted) if domain.distinct and count < high - low else 0
            numbers = self._chooser.numbers(name, low, high, count + spare, domain.distinct)
            if domain.distinct and domain.excepted:
                numbers = _deranged(numbers, domain, values)[:count]
            column = [self._as_value(name, n) for n in numbers] if domain.choices else list(numbers)
        if domain.sorted:
            column.sort()
        return column

    def _repeat(self, repeat: Repeat, rest: Sequence[Item], values: Values) -> None:
        """Writes a long table at once, and any other repeat round by round.

        With mixed tests, the first round gets all but the least that the other rounds need, and
        they share what it leaves.
        """
        count = int(repeat.times.value(values))
        shares = self._shares((), rest, values, count, repeat.line)
        if count >= LEAST_ROWS and self._tables.can_write(repeat):
            self._table(repeat, count, values | shares, values)
            return
        columns = self._columns(repeat, count, values | shares)
        drawn = {name: iter(column) for name, column in columns.items()}
        is_mixed = self._chooser.tests is Tests.MIXED and self._roles.holds_tests(repeat)
        for done in range(count):
            if is_mixed and done < 2:
                shares = self._shares((), rest, values, count - done if done else 1, repeat.line)
            inner = values | shares
            if self._has_index:
                inner[INDEX] = done + 1
            if is_mixed and not done:
                for key, need in self._check.needs((), repeat.body, inner).items():
                    inner[key] = shares[key] = shares[key] - (count - 1) * need
            self._is_late = 2 * done >= count
            self.block(repeat.body, inner, drawn)
            for key, share in shares.items():
                values[key] -= share - inner[key]

    def _table(self, repeat: Repeat, count: int, inner: Values, values: Values) -> None:
        """Writes all the rounds of a repeated line at once. `inner` has the shares of one round."""
        line, taken = repeat.body[0], [0] * count
        assert isinstance(line, Line)
        if self._has_index:
            inner[INDEX] = (1, count)
        if len(line.alternatives) > 1:
            possible, choose = self._possible_alternatives(line, inner), self._chooser.alternative
            taken = [choose(possible, line.line, 2 * done >= count) for done in range(count)]

        def draw(field: Field, fields: Sequence[Field], count: int) -> list[Value]:
            return self._column(field, count, inner, fields)

        ready = self._columns(repeat, count, inner) if repeat.graphs or repeat.points else {}
        lines = self._tables.lines(line, taken, inner, {**ready}, draw)
        widths = [sum(bool(field.name) for field in one) for one in line.alternatives]
        values[BUDGET] -= sum(map(widths.__getitem__, taken))
        if any(self._domains[field.name].letters for field in repeat.columns):
            values[BUDGET] -= sum(len(text) // LETTERS_PER_VALUE for text in lines)
        self.lines += lines

    def _columns(self, repeat: Repeat, count: int, values: Values) -> dict[str, list[Value]]:
        """Draws the graphs, the points, and each column whose range is the same in all rounds."""
        columns: dict[str, list[Value]] = {}
        for graph in repeat.graphs:
            low, high = int(graph.low.value(values)), int(graph.high.value(values))
            self._meter.numbers(self._domains[graph.ends[0]], low, high, 2 * count)
            edges = self._chooser.edges(graph, high - low + 1, count)
            columns[graph.ends[0]] = [u + low for u, _ in edges]
            columns[graph.ends[1]] = [v + low for _, v in edges]
        inner = defined(repeat.body) | ({INDEX} if self._has_index else set())
        for field in repeat.columns:
            domain = self._domains[field.name]
            ties = domain.end_names.union(*(s.of.names - {field.name} for s in field.adds_to))
            is_many = field.name in self._roles.many and field.name not in self._roles.sizes
            is_free = not ties & inner and all(total.key in values for total in field.adds_to)
            if is_many and is_free and field.name not in columns:
                columns[field.name] = self._column(field, count, values)
        for one in repeat.points:
            columns |= points.spread(
                self._chooser.rng, self._meter, one, self._domains, columns, count, values
            )
        return columns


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
