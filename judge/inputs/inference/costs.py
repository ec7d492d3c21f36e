"""Prices a format in bits, so that the likeliest of those that fit can be chosen.

This is the principle of minimum description length. The cost of a format is the bits that it takes
to write the format down, plus the bits that it then takes to write the inputs. A format that
explains more makes the inputs cheaper, and one with more parts costs more itself. The price of a
part reflects how rare that part is in contest problems, and a negative price is a reward. The
prices are empirical, and only their differences matter.
"""

import math

from judge.inputs.inference.layout import INTEGER, Repeat, Term

LINE = 6
VARIABLE = 4
ARRAY = 1
ALTERNATIVE = 6

# The counts that are tried, as (plus, times), the likeliest first: n, n-1, n+1 and 2*n.
COUNTS = {(0, 1): 2, (-1, 1): 5, (1, 1): 11, (0, 2): 13}
_RARE_COUNT = 16  # Any other, which only a statement can propose.
_CONSTANT_COUNT = 12
_NO_COUNT = 36  # Lines that run to the end fit any input, so they are the last resort.

_OFFSET_REPEAT = 6  # A count such as n-1 is rarer for lines than for an array.
_TABLE_OF_ONE_ROW = 4
UNUSED_HEADER = 7  # The first line counts nothing, though other lines follow.
USED_COUNT = -1  # A variable counts something.
SENTINEL = -20  # The last line only marks the end of the input.
AS_STATED = 8  # The reward for each point by which a format agrees with the statement.

_LETTER = 3.3
_FRACTION = 7  # The digits after a decimal point.
_SUMMARY = 24  # Stating a range or a vocabulary, which then makes each token cheaper.
_NUMBER_AMONG_WORDS = 12


def count(term: Term | None) -> float:
    if not term:
        return _NO_COUNT
    return COUNTS.get((term.plus, term.times), _RARE_COUNT) if term.variable else _CONSTANT_COUNT


def repeat(repeat: Repeat, is_one_row: bool) -> float:
    has_offset = bool(repeat.times and repeat.times.plus)
    return count(repeat.times) + is_one_row * _TABLE_OF_ONE_ROW + has_offset * _OFFSET_REPEAT


def coincidence(length: Term, width: int, start: int, table: Repeat | None) -> int:
    """Prices the risk in reading rows that all have one `width` as an array from token `start`.

    An earlier value often equals that width by chance: with `n = 2`, the rows of `n: x y` also read
    as `n: a[n]`. The risk is greatest if the array follows other values, if a count is not a plain
    variable, and if the rows are narrow.
    """
    bits = 8 if start else 0
    if table and length.variable:
        bits += 12 * any(term and term != Term(term.variable) for term in (length, table.times))
        bits += (7 if length == table.times else 4) if width <= 3 else 2
    return bits


def query_types(types: int, rows: int) -> int:
    """Rewards a table whose many rows start with 1, 2 or 3, as the types of queries do."""
    return -(20 * types + rows) if rows >= 8 * types and types <= 4 else 0


def numbers(tokens: list[str], are_decimals: bool = False) -> float:
    """Prices each number by its own size, or all of them by their range, whichever is cheaper.

    The first way ensures that a few numbers gain nothing by being split into several variables.
    """
    values = list(map(float, tokens))
    if not values:
        return 0
    low, high = min(values), max(values)
    one_by_one = sum(math.log2(abs(value) + 2) + 1 for value in values)
    ends = _SUMMARY + 2 * math.log2(max(high, -low) + 2)
    by_range = ends + len(tokens) * math.log2(high - low + 1)
    return min(one_by_one, by_range) + are_decimals * _FRACTION * len(tokens)


def words(tokens: list[str], is_length_known: bool) -> float:
    """Prices each word by its letters, or all of them by a vocabulary, whichever is cheaper.

    Numbers among words cost extra, since they suggest that two different lines were taken for one.
    """
    vocabulary = set(tokens)
    lengths = 2 + len(tokens) if is_length_known else 3 * len(tokens)
    one_by_one = _LETTER * sum(map(len, tokens)) + lengths
    listing = _SUMMARY + _LETTER * sum(map(len, vocabulary))
    by_vocabulary = listing + len(tokens) * math.log2(len(vocabulary))
    is_mixed = not "".join(vocabulary).isdigit() and any(map(INTEGER.fullmatch, vocabulary))
    return min(one_by_one, by_vocabulary) + is_mixed * _NUMBER_AMONG_WORDS * (1 + len(tokens) / 4)
