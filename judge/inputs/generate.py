"""Writes one input from start to end, without backtracking.

Before a value is chosen that later rules depend on, its range is narrowed to the values that the
interval check accepts (`look_ahead`). With `a[n]` and `a: 1..9 distinct`, that narrows `n` to at
most 9. The `ValueChooser` then picks within the range. The check is optimistic, so writing may
still get stuck or give an invalid input. `shapes` therefore validates every input and tries again.

Where it can, `columns` draws an array or the columns of a repeat whole. The rounds of a repeat get
equal shares of each allowance, after what the rest of the input needs has been set aside.

Conditions and totals are met last: `fitting` moves each chosen value as far as they require.
"""

import operator
from collections.abc import Iterator, Sequence
from typing import cast

from judge.inputs import draws, lookups, numerals, tables
from judge.inputs.arithmetic import Values
from judge.inputs.chooser import ValueChooser
from judge.inputs.columns import ColumnDrawer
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
from judge.inputs.look_ahead import NOTHING, LookAhead, Rest
from judge.inputs.roles import Roles
from judge.inputs.table_writer import LEAST_ROWS, TableWriter, nearest_allowed, texts
from judge.inputs.traits import Tests, Trait

Columns = dict[str, Iterator[Value]]  # The values that were drawn for all the rounds of a repeat.


class Writer:
    """Writes the `lines` of one input, where a table may be one entry.

    Its methods raise Stuck, or the meter's Full.
    """

    def __init__(
        self, description: Description, roles: Roles, chooser: ValueChooser, pace: Pace
    ) -> None:
        self._description, self._domains = description, description.domains
        self._roles, self._chooser, self._meter = roles, chooser, chooser.meter
        self._tables, self._ahead = TableWriter(description, chooser), LookAhead(description)
        self._fitter = Fitter(description, chooser, pace)
        self._draw = ColumnDrawer(description, roles, chooser, self._ahead, self._fitter)
        self._quotas = self._fitter.quotas
        self._has_index = description.uses_index
        # A condition may rule out values inside a range, where narrowing its ends does not help.
        self._has_gaps = any(domain.conditions for domain in self._domains.values())
        self._is_late = False  # Whether the innermost repeat is in the second half of its rounds.
        self.lines: list[str] = []
        self.largest = chooser.largest

    @property
    def held_back(self) -> bool:
        return self._ahead.held_back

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
            value = self._chooser.as_value(name, self._chooser.one(name, *ends, values))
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
        if is_new and ends and name in roles.lengths and domain.number(value) == ends[1]:
            self._ahead.note_held_back(field, rest, values, ends[1])
        if name in roles.lengths or (is_new and name not in roles.many):
            self._chooser.note_size(name, int(domain.number(value)))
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

    def _array(self, field: Field, rest: Rest, values: Values) -> list[str]:
        assert field.length
        count, domain = int(field.length.value(values)), self._domains[field.name]
        foreseen = values | self._ahead.arrays(Rest((field,)), values) if field.kept else values
        shares = self._ahead.shares(rest, foreseen, count, domain.rule.line)
        column = None
        if not (self._has_index and INDEX in domain.end_names):
            if field.kept:
                column = self._draw.looked_up(field, count, rest, foreseen)
            else:
                column = self._draw.plain(field, count, values | shares)
        is_whole = column is not None and self._draw.is_final(field, values)
        if (
            column
            and field.totals
            and self._draw.is_final(field._replace(totals=()), values)
            and _has_one_sum(field, domain)
        ):
            column, is_whole = self._fitter.summing_up(field, column, values), True
            if field.name in self._roles.sizes:
                self._chooser.note_size(field.name, int(max(column)))
        if (
            column is None
            and count >= LEAST_ROWS
            and self._is_free(field)
            and tables.can_be_tied(domain, self._domains)
        ):
            column = self._tables.tied(field.name, values, {INDEX: range(1, count + 1)}, count)
            is_whole = True
        lookups.begin(field.starts, values)
        if column is None or not is_whole:
            return self._one_by_one(field, count, column, values)
        if field.kept:
            lookups.keep(field.name, map(domain.number, column), values)
        if domain.is_integer and count >= LEAST_ROWS:
            words = [numerals.table(cast("list[int]", column), count)]
        else:
            words = texts(column, domain)
        letters = sum(map(len, words)) if domain.letters else 0
        values[BUDGET] -= count + letters // LETTERS_PER_VALUE
        return words

    def _is_free(self, field: Field) -> bool:
        """Whether each value of an array may be chosen with no regard to the others."""
        is_bound = self._domains[field.name].is_joint or field.adds_to
        return not (is_bound or self._fitter.is_needed(field) or field.name in self._roles.sizes)

    def _is_plain_array(self, field: Field) -> bool:
        """Whether an array's values are integers from one range, which no other rule needs."""
        domain = self._domains[field.name]
        is_plain = domain.is_integer and not (domain.excepted or INDEX in domain.names)
        return is_plain and self._is_free(field) and not field.is_needed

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
            words.append(self._single(field, NOTHING, values, column[done] if column else None))
        if self._has_index:
            values[INDEX] = outer
        return words

    def _in_any_round(self, count: int, values: Values, counter: str = "") -> Values:
        """Returns the values with a span for the number of the round."""
        names = [INDEX] * self._has_index + [counter] * bool(counter)
        return values | dict.fromkeys(names, (1, count))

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
        if count >= draws.LONG and self._narrow_grid(repeat, count, shares, values):
            return
        lookups.begin(repeat.starts, values)
        columns = self._draw.of_repeat(repeat, count, values, shares, rest, arrays)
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

    def _narrow_grid(self, repeat: Repeat, count: int, shares: Values, values: Values) -> bool:
        """Writes many short rows of integers at once, and returns whether it could.

        Each row has the pattern by itself, as in a wide grid. If the whole grid were sorted, the
        values of a row would be all but equal.
        """
        field = repeat.only_line and repeat.only_line.only_array
        if not (field and field.length and self._is_plain_array(field)):
            return False
        if (self._domains[field.name].names | field.length.names) & {INDEX, repeat.counter}:
            return False
        if not 0 < (width := int(field.length.value(values))) < min(LEAST_ROWS, shares[BUDGET] + 1):
            return False
        rows = 1 if self._chooser.has_pattern(field.name) else count  # that are drawn together
        numbers: list[Value] = []
        for _ in range(count // rows):
            numbers += self._draw.plain(field, rows * width, values)
        self.lines.append(numerals.table(cast("list[int]", numbers), width))
        values[BUDGET] -= count * width
        return True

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
            return self._draw.plain(field, count, inner, later)

        is_joint = repeat.graphs or repeat.points
        ready = self._draw.of_repeat(repeat, count, inner, {}, NOTHING, {}) if is_joint else {}
        lines = self._tables.lines(line, taken, inner, {**ready}, draw)
        widths = [sum(bool(field.name) for field in one) for one in line.alternatives]
        values[BUDGET] -= sum(width * taken.count(number) for number, width in enumerate(widths))
        if any(self._domains[field.name].letters for field in repeat.columns):
            values[BUDGET] -= sum(len(text) // LETTERS_PER_VALUE for text in lines)
        self.lines += lines


def _has_one_sum(field: Field, domain: Domain) -> bool:
    """Whether all that a field's numbers must do is to add up to something."""
    is_plain = not (domain.conditions or domain.is_word)
    return is_plain and [total.of.is_just(field.name) for total in field.totals] == [True]
