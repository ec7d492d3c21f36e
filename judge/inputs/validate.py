"""Checks an input against a description, and names the first line and rule that it breaks.

The input is read once, along the format. Each value is checked as it is read, against the values
before it. A rule on a whole array or column, such as `distinct` or `tree`, is checked when that
array or repeat ends, and so is a `Total`. Lines past the end of the input read as empty, since an
empty array or word may come last. Of a line's alternatives, the first that fits is taken, and that
choice is never undone.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from judge.inputs import column_rules, feasibility, integer_lines, lookups, numerals, tables, tokens
from judge.inputs.arithmetic import Number, Span, Values
from judge.inputs.column_rules import Column
from judge.inputs.description import (
    INDEX,
    LINES,
    Description,
    Domain,
    Field,
    Invalid,
    Item,
    Line,
    Repeat,
    Rule,
    Total,
    Value,
)
from judge.inputs.tally import Tally
from judge.names import count_text

_MOST_IDLE_ROUNDS = 10**6  # A repeat is over once so many rounds in a row have read nothing.


class Reading(NamedTuple):
    """The choices that a valid input made where its description allows several."""

    alternatives: list[int]  # The one that was taken at each line that has several.
    open_count: int  # How often a `*:` repeats.
    # For the repeat that ended last: how many lines come before each round, and then its own end.
    round_starts: Sequence[int] = ()
    line_count: int = 0  # How many lines were read, with any empty ones that the format ends in.


def validate(description: Description, data: bytes, tally: Tally | None = None) -> Reading:
    """Returns how a valid input was read, and fills in `tally`. Raises Invalid for any other."""
    try:
        return _InputReader(description, data, tally).whole()
    except Invalid:
        if description.base:  # If the problem's own rules are broken, report that first.
            validate(description.base, data)
        raise


class _InputReader:
    def __init__(self, description: Description, data: bytes, tally: Tally | None) -> None:
        self._description, self._domains, self._tally = description, description.domains, tally
        self._lines = data.split(b"\n")
        while self._lines and (not self._lines[-1] or self._lines[-1].isspace()):
            self._lines.pop()
        self._taken = 0  # How many lines have been read.
        self._alternatives: list[int] = []
        self._open_count = 0
        self._round_starts: Sequence[int] = ()
        self._has_index = description.uses_index

    def whole(self) -> Reading:
        try:
            self._block(self._description.items, feasibility.allowances(self._description), {})
        except ZeroDivisionError:
            raise Invalid("with these values, a rule divides by zero", self._taken) from None
        except OverflowError:
            text = "with these values, a rule has numbers too large to work out; simplify it"
            raise Invalid(text, self._taken) from None
        except lookups.Missing as missing:
            raise Invalid(f"{missing}, but a count needs it", max(self._taken, 1)) from None
        if self._taken < len(self._lines):
            raise Invalid("the input should have ended before this line", self._taken + 1)
        return Reading(self._alternatives, self._open_count, self._round_starts, self._taken)

    def _invalid(self, text: str, rule: Rule) -> Invalid:
        return Invalid(text, max(self._taken, 1), rule)

    def _block(self, items: Sequence[Item], values: Values, columns: dict[str, Column]) -> None:
        for index, item in enumerate(items):
            if isinstance(item, Line):
                if not item.unwritten:
                    self._line(item, values, columns)
            elif item.to_end:
                after = list(items[index + 1 :])
                while after and isinstance(after[-1], Line) and not after[-1].alternatives[0]:
                    after.pop()  # The input's last empty lines were stripped.
                self._to_end(item, values, len(self._lines) - len(after))
            else:
                self._repeat(item, values, self._count(item.times.value(values), item.times.text))

    def _count(self, count: object, text: str) -> int:
        assert isinstance(count, int)
        if count < 0:
            raise Invalid(f"the count {text} is {numerals.shown(count, '')}", max(self._taken, 1))
        return count

    def _to_end(self, repeat: Repeat, values: Values, end: int) -> None:
        self._open_count = count = self._repeat(repeat, values, max(end - self._taken, 0), end)
        low, high = self._domains[LINES].ends(values)
        if not low <= count <= high:
            wanted = f"{numerals.shown(low)} to {numerals.shown(high)}"
            text = f"`*:` repeats {count_text(count, 'time')}, not {wanted}"
            raise self._invalid(text, self._domains[LINES].rule)
        if self._tally:
            self._tally.column(LINES, (count, count), values)

    def _repeat(self, repeat: Repeat, values: Values, count: int, end: int | None = None) -> int:
        """Reads `count` rounds, but stops at line `end` if given. Returns how many it read."""
        self._round_starts = range(self._taken, self._taken + count + 1)  # as for a table
        self._begin(repeat, values)
        if (columns := self._table(repeat, values, count)) is None:
            columns = {
                field.name: Column([], [])
                for field in repeat.columns
                if self._domains[field.name].is_joint
            } | {name: Column([], []) for graph in repeat.graphs for name in graph.ends}
            columns |= {name: Column([], []) for one in repeat.points for name in one.names}
            count = self._rounds(repeat, values, columns, count, end)
        for name, column in columns.items():
            self._check_column(name, column, values)
        for points in repeat.points:
            column_rules.check_points(points, columns)
        for graph in repeat.graphs:
            column_rules.check_graph(graph, columns, values, max(self._taken, 1))
        self._check_totals(repeat.checks, values)
        return count

    def _rounds(
        self,
        repeat: Repeat,
        values: Values,
        columns: dict[str, Column],
        count: int,
        end: int | None,
    ) -> int:
        """Reads the rounds one by one, and returns how many there were.

        A round that reads nothing, or only what lies past the end, is idle. If the rounds are all
        alike, the later ones will be idle too, and are skipped: there may be 1e18 of them.
        """
        outer, idle, starts = values.get(INDEX), 0, [self._taken]
        are_alike = not (self._has_index or repeat.counter or repeat.starts or repeat.totals)
        for done in range(count):
            if end is not None and self._taken >= end:
                count = done
                break
            before = self._taken
            if self._has_index:
                values[INDEX] = done + 1
            if repeat.counter:
                values[repeat.counter] = done + 1
            self._block(repeat.body, values, columns)
            starts.append(self._taken)
            idle = idle + 1 if before == self._taken or before > len(self._lines) + 1 else 0
            if idle and (are_alike or idle > _MOST_IDLE_ROUNDS):
                self._taken += (count - done - 1) * (self._taken - before)
                break
        if self._has_index:
            values[INDEX] = outer
        self._round_starts = starts
        return count

    def _begin(self, part: Repeat | Field, values: Values) -> None:
        lookups.begin(part.starts, values)
        for total in part.checks:
            values[total.key] = 0

    def _check_totals(self, totals: Sequence[Total], values: Values) -> None:
        for total in totals:
            if (found := values[total.key]) != (bound := total.nearest(found, values)):
                raise self._invalid(self._total_fault(total, found, bound), total.rule)

    def _total_fault(self, total: Total, found: Number, bound: Number) -> str:
        widest = max((self._domains[name] for name in total.of.names), key=lambda one: one.digits)
        shown, limit = (tokens.shown_total(number, widest) for number in (found, bound))
        subject = (
            f"the count of {total.counted}" if total.counted else f"the sum of {total.of.text}"
        )
        return f"{subject} is {shown}, which is {'more' if found > bound else 'less'} than {limit}"

    def _table(self, repeat: Repeat, values: Values, count: int) -> dict[str, Column] | None:
        """Reads a repeated line at once, if it can. If it returns None, it has read nothing."""
        line, rows = repeat.only_line, self._lines[self._taken : self._taken + count]
        if not (line and count) or len(rows) < count or line.unwritten:
            return None
        is_plain = not (repeat.counter or repeat.graphs or repeat.points)
        if is_plain and self._are_in_range(line, rows, values):
            self._taken += count
            return {}
        if not tables.is_table(repeat, self._domains):
            return None
        own = {field.name for field in repeat.columns}
        if self._tally and not all(self._is_plain(name, own) for name in own):
            return None
        if not (found := tables.read(line, rows, self._domains, values)):
            return None
        columns, taken = found
        lines = range(self._taken + 1, self._taken + count + 1)
        self._taken += count
        self._alternatives += taken
        if self._tally:
            for name, column in columns.items():
                self._tally.column(name, (min(column), max(column)), values)
            for number in set(taken):
                self._tally.alternative(line, number)
        return {name: Column(list(column), lines) for name, column in columns.items()}

    def _are_in_range(self, line: Line, rows: list[bytes], values: Values) -> bool:
        """Whether the rows are valid, as far as that can be seen without reading their values."""
        if self._tally or len(line.alternatives) > 1:
            return False
        return integer_lines.are_in_range(line.alternatives[0], rows, self._domains, values)

    def _is_plain(self, name: str, beside: set[str]) -> bool:
        """Whether a variable's lowest and highest value are all that a tally needs of many."""
        domain = self._domains[name]
        return not (domain.is_word or domain.names & {*beside, INDEX})

    def _check_column(self, name: str, column: Column, values: Values) -> None:
        column_rules.check(name, self._domains[name], column, values, max(self._taken, 1))

    def _line(self, line: Line, values: Values, columns: dict[str, Column]) -> None:
        text = self._lines[self._taken] if self._taken < len(self._lines) else b""
        self._taken += 1
        if len(text) >= integer_lines.MANY and self._long_array(line, text.strip(), values):
            return
        words = text.split()
        if len(line.alternatives) == 1:
            read = self._fields(line.alternatives[0], words, values, line)
        else:
            read = self._alternative(line, words, values)
        for name, value in read if columns else ():
            if (column := columns.get(name)) and isinstance(column.lines, list):
                column.values.append(value)
                column.lines.append(self._taken)

    def _long_array(self, line: Line, text: bytes, values: Values) -> bool:
        """Reads a line that is one array of integers at once, and returns whether it could."""
        field = line.only_array
        if self._tally or not (field and field.length) or field.is_needed:
            return False
        if not (domain := self._domains[field.name]).is_joint:
            return self._are_in_range(line, [text], values)
        if not domain.is_integer or INDEX in domain.names:
            return False
        numbers: Any = integer_lines.read([text], int(field.length.value(values)))
        if not (numbers and tables.are_allowed(numbers, domain, values, {})):
            return False
        self._check_column(field.name, Column(numbers, []), values)
        return True

    def _alternative(
        self, line: Line, words: list[bytes], values: Values
    ) -> list[tuple[str, Value]]:
        """Reads the first alternative that fits. If none does, it reports the first near miss."""
        errors = []
        for number, fields in enumerate(line.alternatives):
            if fields[0].name or words[:1] == [fields[0].literal.encode()]:
                try:
                    read = self._fields(fields, words, tried := dict(values), line)
                except Invalid as error:
                    errors.append(error)
                    continue
                values.update(tried)
                self._alternatives.append(number)
                if self._tally:
                    self._tally.alternative(line, number)
                return read
        raise errors[0] if errors else self._mismatch(line, words, "it starts like none of them")

    def _mismatch(self, line: Line, words: list[bytes], text: str) -> Invalid:
        if self._taken > len(self._lines):
            return Invalid(f"the input ends where `{line.text}` should come", len(self._lines) + 1)
        found = f"`{tokens.shown(b' '.join(words[:41]))}`" if words else "an empty line"
        if not line.alternatives[0]:
            return Invalid(f"{found} stands where an empty line should come", self._taken)
        return Invalid(f"{found} is not `{line.text}`: {text}", self._taken)

    def _fields(
        self, fields: Sequence[Field], words: list[bytes], values: Values, line: Line
    ) -> list[tuple[str, Value]]:
        """Reads one line, and returns its single values with their names.

        Nothing is tallied before the whole line fits, since another alternative may be taken.
        """
        read: list[tuple[str, Value]] = []
        arrays, at = [], 0
        for field in fields:
            if field.length:
                count = self._count(field.length.value(values), field.length.text)
                if count > len(words) - at:
                    text = f"{field.name} has {count_text(len(words) - at, 'value')}"
                    raise self._mismatch(line, words, f"{text}, not {numerals.shown(count)}")
                arrays.append((field.name, *self._array(field, words[at : at + count], values)))
                at += count
            elif field.unwritten:
                count = max(len(words) - at - len(fields[fields.index(field) + 2 :]), 0)
                low, high = self._domains[field.name].ends(values)
                if not low <= count <= high:
                    text = f"{field.name} has {count_text(count, 'value')}"
                    raise self._mismatch(line, words, text)
                values[field.name] = count
                read.append((field.name, count))
            elif not field.name:
                if words[at : at + 1] != [field.literal.encode()]:
                    raise self._mismatch(line, words, f"{field.literal} is missing")
                at += 1
            else:
                domain = self._domains[field.name]
                if at >= len(words):
                    if not (field is fields[-1] and domain.letters and domain.ends(values)[0] <= 0):
                        raise self._mismatch(line, words, f"{field.name} is missing")
                    words = [*words, b""]  # The line ends with an empty word.
                if field.checks:
                    self._begin(field, values)
                read.append((field.name, self._value(field, domain, words[at], values)))
                if field.checks:
                    self._check_totals(field.checks, values)
                at += 1
        if at < len(words):
            raise self._mismatch(
                line, words, f"it has {count_text(len(words) - at, 'value')} too many"
            )
        if self._tally:
            self._tally.line(fields, read, values)
            for name, found, span in arrays:
                if span:
                    self._tally.column(name, span, values)
                elif found:
                    self._tally.array(name, found, values)
        return read

    def _array(
        self, field: Field, words: list[bytes], values: Values
    ) -> tuple[list[Value], Span | None]:
        """Returns an array's values and, for a tally, perhaps their lowest and highest."""
        domain, outer = self._domains[field.name], values.get(INDEX)
        is_tied = self._has_index and INDEX in domain.names
        is_plain = not (is_tied or domain.is_word)
        found: list[Value] = []
        span: Any = None
        self._begin(field, values)
        can_be_whole = not is_tied or tables.can_be_tied(domain, self._domains)
        if can_be_whole and not (field.adds_to or field.totals) and (is_plain or not self._tally):
            places: tables.Columns = {INDEX: range(1, len(words) + 1)} if is_tied else {}
            found = list(tables.column(words, domain, values, places) or ())
            span = (min(found), max(found)) if found and self._tally else None
            if field.kept:
                lookups.keep(field.name, map(domain.number, found), values)
        for index, word in enumerate(() if found else words, 1):
            if self._has_index:
                values[INDEX] = index
            found.append(self._value(field, domain, word, values, index))
        if self._has_index:
            values[INDEX] = outer
        self._check_column(field.name, Column(found, []), values)
        self._check_totals(field.checks, values)
        return found, span

    def _value(
        self, field: Field, domain: Domain, word: bytes, values: Values, index: int = 0
    ) -> Value:
        rule = domain.rule
        try:
            value = tokens.one(word, domain, values)
            values[field.name] = domain.number(value)
            for condition in domain.conditions:
                rule = condition.rule
                if not condition.holds(values):
                    raise ValueError(f"is {tokens.shown(word)}, but is to be {condition.test.text}")
        except (ValueError, lookups.Missing) as error:
            name = f"value {index:,} of {field.name}" if index else field.name
            text = (
                str(error) if isinstance(error, ValueError) else f"cannot be checked, since {error}"
            )
            raise self._invalid(f"{name} {text}", rule) from None
        if field.kept:
            lookups.keep(field.name, (values[field.name],), values)
        for running in field.totals:
            values[running.key] += running.amount(value, domain, values)
        for total in field.adds_to:
            key = total.key
            values[key] -= total.of.value(values)
            if values[key] < 0:
                raise self._invalid(f"the sum of {total.of.text} passes its limit", total.rule)
        for total in field.opens:
            values[total.key] = total.most.value(values)
        return value
