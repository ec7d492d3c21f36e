"""Joins a statement's outline with the formats that fit the examples.

It works in both directions. The outline is turned into layouts, which are tried before those that
the search found. And the lines of any format are aligned with the outline's, in order, as `diff`
aligns two files. That gives each variable its symbol, and the format a score.
"""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs import read_arithmetic
from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.layout import Layout, Repeat, Term, Variable, repeats
from judge.inputs.inference.line_forms import Alternative, Expected, Format
from judge.inputs.inference.statement import comparisons, outline, sections
from judge.inputs.inference.statement.markup import SYMBOL
from judge.inputs.inference.statement.outline import Line, Value, base, key

_MOST_LINES = 40
_RESERVED = {"index", "lines", "except", "distinct", "sorted", "null", "tree", "graph"}


class Match(NamedTuple):
    """What the statement calls the variables of one format."""

    values: dict[Variable, Value]
    lines: dict[int, Line]  # By format line.
    score: int

    def names(self) -> dict[Variable, str]:
        """`a_i` is called a, and `x_1` is called x1."""
        symbols = {variable: key(value.symbol) for variable, value in self.values.items()}
        names = {v: re.sub(r"\[i\]|\W", "", symbol) for v, symbol in symbols.items()}
        return {v: name for v, name in names.items() if name and name not in _RESERVED}

    def is_called(self, variable: Variable, symbol: str) -> bool:
        """`a` and `a_i` are taken for the same, unless each is some variable's symbol."""
        if not (value := self.values.get(variable)) or base(value.symbol) != base(symbol):
            return False
        own, asked = key(value.symbol), key(symbol)
        is_anothers = any(key(other.symbol) == asked for other in self.values.values())
        indices = "[a-lo-z]" if own.endswith("[i]") else "i"  # `a_n` is only the last of them.
        is_general = re.fullmatch(rf"@\w+(?:\[{indices}\])?", asked)
        return own == asked or bool(is_general and not is_anothers)


class StatementReader:
    def __init__(self, source: str, suffix: str) -> None:
        """`suffix` is that of the statement's file, and tells its markup."""
        self.sections = sections.read(source, suffix.lower())
        self.lines = outline.read(self.sections)[:_MOST_LINES]
        self.sentences = self.sections.input + self.sections.constraints
        self.comparisons = [one for text in self.sentences for one in comparisons.read(text)]
        self.story_bounds = [  # Those in brackets after a symbol, as in "n cities (n <= 100)".
            comparison
            for sentence in self.sections.story
            for text in re.findall(rf"{SYMBOL}[\w ]*(\([^()]*<[^()]*\))", sentence)
            for comparison in comparisons.read(text)
        ]

    def layouts(self) -> Iterator[tuple[Layout, dict[int, Expected]]]:
        """Yields the outline as many tests, if it may be that, and then as one."""
        places: dict[str, Variable] = {}
        items: list[int | Repeat] = []
        expected: dict[int, Expected] = {}
        for number, line in enumerate(self.lines):
            times = _term(line.times, places)
            if line.times and not times:
                return
            items.append(Repeat(times, (number,)) if times else number)
            own = {base(v.symbol): Variable(number, at) for at, v in enumerate(line.values)}
            length = _term(line.values[-1].length, places | own) if line.values else None
            words = frozenset(at for at, value in enumerate(line.values) if value.is_word)
            integers = frozenset(at for at, value in enumerate(line.values) if value.is_integer)
            expected[number] = Expected(
                len(line.values), length, words, line.has_keywords, integers
            )
            if not times:
                places |= {name: one for name, one in own.items() if name not in places}
        if len(items) > 1 and expected[0].width == 1:
            tests = Term(Variable(0, 0))
            counts_lines = any(repeat.times == tests for repeat in repeats(tuple(items)))
            counts_values = any(one.length == tests for one in expected.values())
            has_tests = re.search(r"(?i)cases|tests|test ?case|@case|scenar", self.sections.whole)
            if has_tests and not (counts_lines or counts_values):
                yield (0, Repeat(tests, tuple(items[1:]))), expected
        if items:
            yield tuple(items), expected

    def match(self, format: Format) -> Match:
        tables = {repeat.only_line for repeat in repeats(format.layout)}
        found = list(format.lines.items())

        @functools.cache
        def best(ours: int, theirs: int) -> tuple[int, tuple[tuple[int, int], ...]]:
            """The best alignment of the lines from these two on: its score, and its pairs."""
            if ours == len(found) or theirs == len(self.lines):
                return 0, ()
            number, alternatives = found[ours]
            gain = _likeness(alternatives, number in tables, self.lines[theirs])
            score, pairs = best(ours + 1, theirs + 1)
            paired = [(score + gain, ((number, theirs), *pairs))] if gain > 0 else []
            options = (*paired, best(ours + 1, theirs), best(ours, theirs + 1))
            return max(options, key=lambda option: option[0])

        score, pairs = best(0, 0)
        lines = {number: self.lines[theirs] for number, theirs in pairs}
        values: dict[Variable, Value] = {}
        for number, alternatives in found:
            for one in alternatives:
                stated = lines[number].values if number in lines else []
                own = self._query(one) if one.keyword else stated
                values |= zip((column.variable for column in one.columns), own, strict=False)
        match = Match(values, lines, score)
        self._add_leftovers(match, format.columns)
        return match

    def _query(self, query: Alternative) -> list[Value]:
        """Finds a kind of query, such as `2 l r`, anywhere in the statement."""
        keyword = rf"(?<![\w\]])(?<![<=>] ){re.escape(query.keyword)}[`\"']?"
        pattern = rf"{keyword}((?: +{SYMBOL}){{{len(query.columns)}}})(?! +@| *[<>=])"
        found = re.search(pattern, self.sections.whole)
        return list(map(Value, re.findall(SYMBOL, found[1]))) if found else []

    def _add_leftovers(self, match: Match, columns: list[Column]) -> None:
        """A symbol may stand only in the constraints, as the x_i of "n integers" may.

        Such symbols go to the numbers that have none, in order, if there are as many of each.
        """
        taken = {base(value.symbol) for value in match.values.values()} | {"@i", "@j"}
        sides = (side for one in self.comparisons for side in (one.left, one.right))
        lone = dict.fromkeys(key(side) for side in sides if re.fullmatch(SYMBOL, side))
        symbols = [symbol for symbol in lone if base(symbol) not in taken]
        numbers = [column.variable for column in columns if column.type is not Type.WORD]
        unnamed = [one for one in numbers if not match.values.get(one, Value()).symbol]
        if len(symbols) == len(unnamed):
            match.values.update(zip(unnamed, map(Value, symbols), strict=True))


def _likeness(alternatives: list[Alternative], repeats: bool, line: Line) -> int:
    """Scores a format line against a line of the outline. They may be paired if it is above 0."""
    if len(alternatives) > 1 or not line.values:
        return 2 if repeats and line.times else 0
    columns = alternatives[0].columns
    score = 4 if len(columns) == len(line.values) else 1
    score += 1 if repeats == bool(line.times) else -1
    for column, value in zip(columns, line.values, strict=False):
        is_word = column.type is Type.WORD
        is_list, is_stated_list = repeats or column.length, line.times or value.length
        score -= 3 * (bool(is_list) != bool(is_stated_list) and not is_word)
        score -= bool(column.length) != bool(value.length)
        score -= 2 * (value.is_word and not is_word)
    return score


def _term(expression: str, places: dict[str, Variable]) -> Term | None:
    """Reads a count that is linear in one earlier value, such as `2n-1`."""
    symbols = set(re.findall(SYMBOL, expression))
    if len(symbols) > 1 or not all(base(symbol) in places for symbol in symbols):
        return None
    text = re.sub(SYMBOL, "x", re.sub(r"(?<=[0-9])(?=[@(])", "*", expression))
    try:
        at_0, at_1, at_2 = (int(read_arithmetic.parse(text).value({"x": x})) for x in range(3))
    except (ValueError, ArithmeticError, KeyError):
        return None
    if not symbols:
        return Term(None, at_0)
    is_linear = at_2 - at_1 == at_1 - at_0 > 0
    return Term(places[base(symbols.pop())], at_0, at_1 - at_0) if is_linear else None
