"""A column is one variable with all the tokens that the inputs hold there. This finds its type."""

import enum
import re
from typing import NamedTuple

from judge.inputs.inference import costs
from judge.inputs.inference.layout import INTEGER, Row, Term, Variable

_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,18})(\.[0-9]{1,18})?")
_MOST_EARLIER = 8

Earlier = tuple[Variable, ...]  # The variables that a count or a bound may use, in input order.


class Type(enum.Enum):
    INTEGER = enum.auto()
    DECIMAL = enum.auto()
    WORD = enum.auto()


class Column(NamedTuple):
    variable: Variable
    rows: list[Row]
    earlier: Earlier
    length: Term | None  # The length of the array, if it is one. An array ends its line.
    type: Type = Type.INTEGER
    letters: Term | None = None  # The length of each word, if an earlier variable gives it.
    bits: float = 0

    def tokens(self, row: Row) -> list[str]:
        at = self.variable.column
        return row.tokens[at:] if self.length else row.tokens[at : at + 1]

    def all_tokens(self) -> list[str]:
        return [token for row in self.rows for token in self.tokens(row)]


def typed(column: Column) -> Column:
    """Gives a column the first of `TYPES` that fits its tokens, and the cost of that."""
    tokens = column.all_tokens()
    different = set(tokens)
    return next(found for recognise in TYPES if (found := recognise(column, tokens, different)))


def extended(earlier: Earlier, columns: list[Column]) -> Earlier:
    """Adds those of the columns that a later count or bound may use: single integers and words."""
    usable = (c.variable for c in columns if not c.length and c.type is not Type.DECIMAL)
    return (*earlier, *usable)[:_MOST_EARLIER]


def nearest_first(earlier: Earlier) -> Earlier:
    return tuple(sorted(earlier, key=lambda variable: -variable.line))


def _decimals(column: Column, tokens: list[str], different: set[str]) -> Column | None:
    if not (any("." in token for token in different) and all(map(_DECIMAL.fullmatch, different))):
        return None
    bits = costs.VARIABLE + costs.numbers(tokens, are_decimals=True)
    return column._replace(type=Type.DECIMAL, bits=bits)


def _integers(column: Column, tokens: list[str], different: set[str]) -> Column | None:
    """Digits whose count an earlier value gives, as in a grid of 0 and 1, are left to be words."""
    may_be_words = max(map(len, different), default=0) >= 3 and all(map(str.isdigit, different))
    return None if may_be_words and _word_length(column) else as_integers(column)


def as_integers(column: Column) -> Column | None:
    """Types a column that is said to hold integers, even if they look like the rows of a grid."""
    tokens = column.all_tokens()
    if not all(map(INTEGER.fullmatch, set(tokens))):
        return None
    return column._replace(bits=costs.VARIABLE + costs.numbers(tokens))


def as_words(column: Column) -> Column:
    """Types a column that is known to hold words, even if they look like numbers."""
    tokens = column.all_tokens()
    return _words(column, tokens, set(tokens))


def _words(column: Column, tokens: list[str], different: set[str]) -> Column:
    letters = _word_length(column)
    bits = costs.VARIABLE + costs.words(tokens, is_length_known=bool(letters))
    variable = column.variable._replace(is_word=True)
    return column._replace(variable=variable, type=Type.WORD, letters=letters, bits=bits)


TYPES = (_decimals, _integers, _words)


def _word_length(column: Column) -> Term | None:
    """Finds the earlier variable that gives the length of every word, if there is one."""
    words = [(word, row) for row in column.rows for word in column.tokens(row)]
    for variable in nearest_first(column.earlier):
        if variable.is_word and sum(len(word) for word, _ in words) < 8:
            continue  # Two short words often have the same length by chance.
        term = Term(variable)
        if all(len(word) == term.at(row) for word, row in words):
            return term
    return None
