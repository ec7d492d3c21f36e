"""Finds the numbers and words that stand in a solution's source.

A program that tests `year % 400`, or looks a word up in a list, has a branch that random inputs
seldom reach. Its constants say where that branch is.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple, TypeVar

from judge.judging.prepared import PreparedProblem
from judge.languages import lexer, quirks
from judge.languages.syntax import DOUBLE, Syntax
from judge.model import Solution
from judge.text import decode

T = TypeVar("T")
_MOST_OF_A_SOLUTION = 500  # numbers, and as many words; a source with more holds a table
_LARGEST_NUMBER = 2**64
_LONGEST_WORD = 100

# A token is read whole whether or not it is a number, so nothing is read twice.
_TOKEN = re.compile(r"\d(?>[eE][+-]\d|\.\d|['\w])*+|\w++|\*\*|<<|\S")
_LITERAL = re.compile(
    r"(?:(?P<based>0x[\da-f]{1,32}|0o[0-7]{1,32}|0b[01]{1,80})"
    r"|(?P<decimal>\d{1,40}(?:\.\d{1,40})?(?:e[+-]?\d{1,2})?))"
    r"(?:[ulnfd]{0,3}|[iuf](?:\d{1,3}|size))"  # a suffix for the type
)
_POWERS = ("**", "^", "<<", "shl")
# A string's prefix and quotes, an escape, and the braces of a hole such as `${x}`.
_NOT_TEXT = re.compile(r"""\A\w{0,3}[@$#]{0,3}["'`]|["'`]|\\.|\A\}|[$#]?\{\Z""")


class Constants(NamedTuple):
    numbers: tuple[int, ...] = ()  # rising, and none is negative
    words: tuple[str, ...] = ()  # the parts of strings between spaces, in the order of the sources


def constants_of(prepared: PreparedProblem, *solutions: Solution) -> Constants:
    """Reads the code and the strings of some solutions, but not their comments, in linear time."""
    numbers: list[int] = []
    words: list[str] = []
    for solution in solutions:
        sources = list(_sources(prepared, solution))
        numbers += _first_distinct(n for text, syntax in sources for n in _numbers(text, syntax))
        words += _first_distinct(w for text, syntax in sources for w in _words(text, syntax))
    return Constants(tuple(sorted(set(numbers))), tuple(dict.fromkeys(words)))


def _sources(prepared: PreparedProblem, solution: Solution) -> Iterator[tuple[str, Syntax]]:
    """Yields each source without its comments, the main one first."""
    if solution.language not in prepared.languages:
        return
    language = prepared.languages[solution.language]
    known = quirks.of(language)
    syntax = known.syntax if known.syntax.forms else Syntax((DOUBLE,))
    for name in sorted(solution.sources(), key=lambda name: name != solution.main):
        yield known.without_comments(decode(solution.files[name])), syntax


def _first_distinct(values: Iterable[T]) -> list[T]:
    distinct: dict[T, None] = {}
    for value in values:
        distinct[value] = None
        if len(distinct) == _MOST_OF_A_SOLUTION:
            break
    return list(distinct)


def _words(text: str, syntax: Syntax) -> Iterator[str]:
    for kind, start, end in lexer.pieces(text, syntax):
        if kind == "string":
            words = _NOT_TEXT.sub(" ", text[start:end]).split()
            yield from (one for one in words if len(one) <= _LONGEST_WORD and one.isprintable())


def _numbers(text: str, syntax: Syntax) -> Iterator[int]:
    """Yields each number, and what each stretch of numbers and operators comes to.

    So `2 * 10**5 + 5` gives 2, 100000, 200000, 5 and 200005. The parts are kept because a stretch
    may begin inside a longer expression, as it does in `n % 400 + 1`.
    """
    total, product = 0, 0
    operator, follows_number = "", False
    for token in _with_powers_worked_out(_TOKEN.findall(lexer.masked(text, syntax))):
        if isinstance(token, str):
            operator, follows_number = token if follows_number else "", False
            continue
        if operator == "*" and abs(product) <= _LARGEST_NUMBER:
            product *= token
        elif operator in ("+", "-"):
            total, product = total + product, token if operator == "+" else -token
        else:
            total, product = 0, token
        operator, follows_number = "", True
        values = (token, abs(product), abs(total + product))
        yield from (value for value in values if value <= _LARGEST_NUMBER)


def _with_powers_worked_out(tokens: list[str]) -> list[int | str]:
    """Turns literals into numbers, and then `10**5`, `1 << 20`, `pow(10, 5)` and `(7)` too."""
    read: list[int | str] = []
    for token in tokens:
        read.append(_literal(token))
        match read[-6:]:
            case [*_, int(left), str(operator), int(right)] if operator in _POWERS and right <= 64:
                if left <= _LARGEST_NUMBER:
                    read[-3:] = [left**right if operator in ("**", "^") else left << right]
            case ["pow", "(", int(base), ",", int(exponent), ")"] if exponent <= 64:
                if base <= _LARGEST_NUMBER:
                    read[-6:] = [base**exponent]
            case [*_, "(", int(number), ")"]:
                read[-3:] = [number]
    return read


def _literal(token: str) -> int | str:
    """Returns the value of a whole number in any usual notation, and any other token as it is."""
    if not (found := _LITERAL.fullmatch(token.lower().replace("_", "").replace("'", ""))):
        return token
    if found["based"]:
        return int(found["based"], 0)
    value = Decimal(found["decimal"])
    return int(value) if value == int(value) else token
