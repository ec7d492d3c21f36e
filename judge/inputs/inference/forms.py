"""What each kind of line holds: values, an array, or alternatives.

Of two readings, the one wins that writes the format and then the inputs in fewer bits.
"""

import contextlib
import enum
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs.inference.layout import INTEGER, Block, Layout, Misfit, Place, Row, Rows, Term

_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,18})(\.[0-9]{1,18})?")
_KEYWORD = re.compile(r"[A-Za-z_]{1,12}|[-+*/?!<>=]{1,2}")
_MOST_COLUMNS = 8
_MOST_KEYS = 6
_MOST_KNOWN = 8

# In bits.
_LINE, _COLUMN, _ARRAY, _KEYED, _MIXED = 6, 4, 1, 6, 12
_TERMS = {(0, 1): 2, (-1, 1): 5, (1, 1): 11, (0, 2): 13}  # by `plus` and `times`
_CONSTANT, _TO_THE_END = 12, 36
_LETTER = 3.3

Known = tuple[Place, ...]  # the earlier values that a count or a rule may use


class Type(enum.Enum):
    INTEGER = enum.auto()
    DECIMAL = enum.auto()
    WORD = enum.auto()


class Column(NamedTuple):
    """One name of the format, with all that the inputs have there."""

    place: Place
    type: Type
    rows: list[Row]
    known: Known
    length: Term | None  # of an array
    letters: Term | None  # the length of each word, if an earlier value gives it
    bits: float

    def tokens(self, row: Row) -> list[str]:
        at = self.place.column
        return row.tokens[at:] if self.length else row.tokens[at : at + 1]


class Form(NamedTuple):
    key: str
    columns: list[Column]


class Fit(NamedTuple):
    forms: dict[int, list[Form]]  # the alternatives of each kind of line
    known: Known  # after the layout
    bits: float

    @property
    def columns(self) -> list[Column]:
        return [c for forms in self.forms.values() for form in forms for c in form.columns]


def fit(layout: Layout, rows: Rows, known: Known = (), table: Block | None = None) -> Fit:
    """`table` is the repeat whose only line this is. Raises Misfit."""
    forms: dict[int, list[Form]] = {}
    bits = 0.0
    for item in layout:
        if isinstance(item, Block):
            tests = item.times.place if item.times and len(item.body) > 1 else None
            inner = tuple(place for place in known if place != tests)  # it bounds nothing in them
            body = fit(item.body, rows, inner, item if len(item.body) == 1 else None)
            forms |= body.forms
            is_once = len(item.body) == 1 and len(rows[min(body.forms)]) == 1
            bits += body.bits + _term_bits(item.times) + is_once * 4
            bits += 6 if item.times and item.times.plus else 0
            continue
        if not (own := rows.get(item)):
            raise Misfit
        options = [(form_bits, [form]) for form_bits, form in _forms(own, known, "", table)]
        if table:
            with contextlib.suppress(Misfit):
                options.append(_alternatives(own, known, table))
        if not options:
            raise Misfit
        line_bits, forms[item] = min(options, key=lambda option: option[0])
        bits += _LINE + line_bits
        if len(forms[item]) == 1:
            known = _with(known, forms[item][0].columns)
    return Fit(forms, known, bits)


def terms(known: Known) -> Iterator[Term]:
    """What a count may be, the likeliest first."""
    for plus, times in _TERMS:
        yield from (Term(place, plus, times) for place in known if not place.is_word)


def _term_bits(term: Term | None) -> float:
    if not term:
        return _TO_THE_END
    return _TERMS[term.plus, term.times] if term.place else _CONSTANT


def _with(known: Known, columns: list[Column]) -> Known:
    more = (c.place for c in columns if not c.length and c.type is not Type.DECIMAL)
    return (*known, *more)[:_MOST_KNOWN]


def _alternatives(rows: list[Row], known: Known, table: Block) -> tuple[float, list[Form]]:
    by_key: dict[str, list[Row]] = {}
    for row in rows:
        by_key.setdefault(row.tokens[0] if row.tokens else "", []).append(row)
    are_numbers = any(map(str.isdigit, by_key))
    if not 1 < len(by_key) <= min(_MOST_KEYS, max(len(rows) / 2, 2 + are_numbers)):
        raise Misfit
    if are_numbers:
        numbered = set(map(str, range(len(by_key) + 1)))
        if not by_key.keys() <= numbered:
            raise Misfit
        bits = _number_bits([row.tokens[0] for row in rows], is_decimal=False)
        are_nodes = all(set(row.tokens[:2]) <= numbered for row in rows)
        if len(rows) >= 8 * len(by_key) and len(by_key) <= 4 and not are_nodes:
            bits -= 20 * len(by_key) + len(rows)  # kinds of query, each with rules of its own
    elif all(map(_KEYWORD.fullmatch, by_key)):
        bits = len(rows) * math.log2(len(by_key))
    else:
        raise Misfit
    forms = []
    for key, own in sorted(by_key.items()):
        if not (options := list(_forms(own, known, key, table))):
            raise Misfit
        form_bits, form = min(options, key=lambda option: option[0])
        bits += _KEYED + form_bits
        forms.append(form)
    if not any(form.columns for form in forms):
        raise Misfit
    return bits, forms


def _forms(
    rows: list[Row], known: Known, key: str, table: Block | None
) -> Iterator[tuple[float, Form]]:
    """Single values alone, or up to two of them and then an array."""
    widths, start = {len(row.tokens) for row in rows}, int(bool(key))
    fixed = min(widths) if len(widths) == 1 else None
    columns: list[Column] = []
    for at in range(start, min(*widths, _MOST_COLUMNS) + 1):
        place, bits = Place(rows[0].kind, at, key), sum(column.bits for column in columns)
        if at == fixed != 0:
            yield bits, Form(key, columns)
            return
        earlier = _with(known, columns)
        if at <= start + 2:
            length = next(
                (term for term in terms(_nearest(earlier)) if _counts(term, rows, at)), None
            )
            if not length and fixed is not None and at == start and not 0 < fixed <= 4:
                length = Term(None, fixed - start)
            if length:
                array = _column(place, rows, earlier, length)
                bits += array.bits + _ARRAY + _term_bits(length)
                bits += 0 if fixed is None else _chance_bits(length, fixed, at, table)
                yield bits, Form(key, [*columns, array])
        if at == min(widths) or (fixed is None and at == start + 2):
            return
        columns = [*columns, _column(place, rows, earlier, None)]


def _nearest(known: Known) -> Known:
    return tuple(sorted(known, key=lambda place: -place.kind))


def _chance_bits(length: Term, width: int, at: int, table: Block | None) -> int:
    """Against an array in lines of one width, which an earlier value may equal by chance."""
    bits = 8 if at else 0
    if table and length.place:
        bits += 12 * any(term and term != Term(term.place) for term in (length, table.times))
        bits += (7 if length == table.times else 4) if width <= 3 else 2
    return bits


def _counts(term: Term, rows: list[Row], start: int) -> bool:
    return all(term.at(row) == len(row.tokens) - start for row in rows)


def _column(place: Place, rows: list[Row], known: Known, length: Term | None) -> Column:
    column = Column(place, Type.INTEGER, rows, known, length, None, 0)
    tokens = [token for row in rows for token in column.tokens(row)]
    different = set(tokens)
    is_integer = all(map(INTEGER.fullmatch, different))
    letters = None
    if not is_integer or _may_be_digits(different):
        letters = next((term for term in map(Term, _nearest(known)) if _spells(term, column)), None)
    is_decimal = any("." in t for t in different) and all(map(_DECIMAL.fullmatch, different))
    if is_decimal or (is_integer and not letters):
        kind = Type.DECIMAL if is_decimal else Type.INTEGER
        return column._replace(type=kind, bits=_COLUMN + _number_bits(tokens, is_decimal))
    bits = _word_bits(tokens, different, is_spelt=bool(letters))
    place = place._replace(is_word=True)
    return column._replace(place=place, type=Type.WORD, letters=letters, bits=_COLUMN + bits)


def _number_bits(tokens: list[str], is_decimal: bool) -> float:
    """Each by its own size, so that a few gain nothing by standing apart; or all by their range."""
    numbers = list(map(float, tokens))
    if not numbers:
        return 0
    low, high = min(numbers), max(numbers)
    alone = sum(math.log2(abs(number) + 2) + 1 for number in numbers)
    ends = 24 + 2 * math.log2(max(high, -low) + 2)
    return min(alone, ends + len(tokens) * math.log2(high - low + 1)) + is_decimal * 7 * len(tokens)


def _word_bits(tokens: list[str], different: set[str], is_spelt: bool) -> float:
    alone = _LETTER * sum(map(len, tokens)) + (2 + len(tokens) if is_spelt else 3 * len(tokens))
    listed = 24 + _LETTER * sum(map(len, different)) + len(tokens) * math.log2(len(different))
    is_mixed = not "".join(different).isdigit() and any(map(INTEGER.fullmatch, different))
    return min(alone, listed) + (_MIXED * (1 + len(tokens) / 4) if is_mixed else 0)


def _may_be_digits(numbers: set[str]) -> bool:
    """Whether these numbers may be words, such as the rows of a grid of 0 and 1."""
    return max(map(len, numbers), default=0) >= 3 and all(map(str.isdigit, numbers))


def _spells(term: Term, column: Column) -> bool:
    words = [(word, row) for row in column.rows for word in column.tokens(row)]
    if term.place and term.place.is_word and sum(len(word) for word, _ in words) < 8:
        return False  # two short words are often of one length
    return all(len(word) == term.at(row) for word, row in words)
