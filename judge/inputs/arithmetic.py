"""Parses the arithmetic in ranges and counts. It is never run as Python.

An expression is compiled into two functions. `value` evaluates it once its variables are known.
`span` uses interval arithmetic to bound it while some of them are known only to lie in a range.

A rule such as `m: 1..2^n` may stand for a number that no machine could hold. So a power or product
is exact only up to twice the digits that a value may have. A larger one is replaced by a fixed
stand-in, which compares with every value just as the true number would. Arithmetic that would bring
a stand-in back among the values, as `2^n / 2^k` can, raises OverflowError.
"""

from __future__ import annotations

import functools
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from judge.inputs import numerals
from judge.inputs.numerals import MOST_DIGITS
from judge.names import clipped

Number = int | Fraction
Span = tuple[Number, Number]  # A lower and an upper bound, both included.
Values = dict[str, Any]  # Each name's Number. For `Expression.span`, it may be a Span.

_TOKEN = re.compile(r"[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|\w+|\*\*|\S")
_MOST_TOKENS = 100
_MOST_TERMS = 1000  # They are counted with every square and cube written out.
_VALUE_BITS = math.ceil(MOST_DIGITS * math.log2(10))
_EXACT_BITS = 2 * _VALUE_BITS
_STAND_IN = 1 << (_EXACT_BITS + 1000)
_TOO_LONG = "the arithmetic is too long; shorten it"
_TOO_LARGE = f'a number may have {MOST_DIGITS:,} digits; a longer one is a word: "[0-9]{{1..1e6}}"'


class Expression(NamedTuple):
    """A compiled expression, with the names of the variables that it uses."""

    text: str
    names: frozenset[str]
    value: Callable[[Values], Number]  # It may raise ArithmeticError.
    span: Callable[[Values], Span]  # It holds every possible value, and perhaps others.
    digits: int = 0  # The decimal places of its longest literal.
    terms: int = 1
    powers: tuple[Callable[[Values], int], ...] = ()  # Each gives the digits of one power in it.


def parse(text: str) -> Expression:
    """Raises ValueError, with a message that says how to correct the text."""
    tokens = _TOKEN.findall(text.replace("−", "-").replace("×", "*").replace("·", "*"))
    if len(tokens) > _MOST_TOKENS:
        raise ValueError(_TOO_LONG)
    parser = _Parser(tokens)
    found = parser.sum()
    if parser.next:
        advice = "write * to multiply" if re.match(r"[\w(]", parser.next) else "remove it"
        raise ValueError(
            f"{clipped(parser.next, 20)} is out of place in `{text.strip()}`; {advice}"
        )
    return found._replace(text=text.strip())


def constant(number: Number, digits: int = 0) -> Expression:
    if max(abs(number.numerator), number.denominator).bit_length() * 0.3 > MOST_DIGITS:
        raise ValueError(_TOO_LARGE)
    return Expression("", frozenset(), lambda _: number, lambda _: (number, number), digits)


def variable(name: str) -> Expression:
    def span(values: Values) -> Span:
        known = values[name]
        return known if type(known) is tuple else (known, known)

    return Expression(name, frozenset([name]), operator.itemgetter(name), span)


def combined(sign: str, left: Expression, right: Expression) -> Expression:
    """Applies one of + - * / min max to two expressions. Two constants are folded into one."""
    apply, digits = _OPERATIONS[sign], max(left.digits, right.digits)
    if not (names := left.names | right.names):
        if sign == "/" and not right.value({}):
            raise ValueError("it divides by zero")
        return constant(apply(left.value({}), right.value({})), digits)
    if (terms := left.terms + right.terms) > _MOST_TERMS:
        raise ValueError(_TOO_LONG)
    first, second, can_shrink = left.value, right.value, sign in ("+", "-", "/")

    def value(values: Values) -> Number:
        operand = first(values)
        result: Number = apply(operand, second(values))
        if can_shrink and _bits(operand) > _EXACT_BITS and _bits(result) <= _VALUE_BITS:
            raise OverflowError
        return result

    def span(values: Values) -> Span:
        low, high = others = right.span(values)
        if sign == "/":  # A quotient is largest where the divisor is nearest to zero.
            divisors = [n for n in (low, high, -1, 1) if n and low <= n <= high] or [1]
        corners = [
            apply(a, b) for a in left.span(values) for b in (divisors if sign == "/" else others)
        ]
        return min(corners), max(corners)

    return Expression("", names, value, span, digits, terms, left.powers + right.powers)


def within_limit(end: int) -> int:
    """Clamps the end of a range to the largest value that an input may hold."""
    if end.bit_length() < _VALUE_BITS:
        return end
    limit = numerals.power_of_ten(MOST_DIGITS)
    return max(-limit, min(end, limit))


def _bits(number: Number) -> int:
    return int(number).bit_length()


def _multiply(left: Number, right: Number) -> Number:
    if _bits(left) + _bits(right) > _EXACT_BITS + 1 and int(left) and int(right):
        return _STAND_IN if (int(left) > 0) == (int(right) > 0) else -_STAND_IN
    return left * right


_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": operator.floordiv,
    "min": min,
    "max": max,
}


class _Parser:
    """A recursive-descent parser. From the loosest, its levels are sum, product, sign and atom."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]

    @property
    def next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self.next in wanted else ""

    def sum(self) -> Expression:
        found = self._product()
        while sign := self._take("+", "-"):
            found = combined(sign, found, self._product())
        return found

    def _product(self) -> Expression:
        found = self._signed()
        while sign := self._take("*", "/"):
            found = combined(sign, found, self._signed())
        return found

    def _signed(self) -> Expression:
        if sign := self._take("-", "+"):
            return combined(sign, constant(0), self._signed())
        base = self._atom()
        return _power(base, self._signed()) if self._take("^", "**") else base

    def _atom(self) -> Expression:
        if not self.next:
            raise ValueError("a number or a name is missing")
        token = self._tokens.pop()
        if token == "(":
            return self._closed(self.sum())
        if token[0] in "0123456789":
            return _number(token)
        if not token.isidentifier():
            text = f"{clipped(token, 20)} is no number or name"
            raise ValueError(f"{text}; arithmetic has + - * / ^, min, max and len")
        if not self._take("("):
            return variable(token)
        if token == "len":  # In `Values`, a word already stands for its length.
            return self._closed(self._atom())
        if token not in ("min", "max"):
            raise ValueError(
                f"{token}(…) is not known; there are min, max and len, and * multiplies"
            )
        found = self.sum()
        while self._take(","):
            found = combined(token, found, self.sum())
        return self._closed(found)

    def _closed(self, found: Expression) -> Expression:
        if not self._take(")"):
            raise ValueError("a ( is not closed")
        return found


def _number(token: str) -> Expression:
    """Reads a literal exactly. `2.5e5` is an integer, but `1.00` is a decimal with two places."""
    mantissa, _, exponent = token.lower().replace("_", "").partition("e")
    whole, _, part = mantissa.partition(".")
    is_long = len(whole + part) > MOST_DIGITS + 1 or len(exponent) > 7
    if is_long or abs(power := int(exponent or 0)) > MOST_DIGITS:
        raise ValueError(_TOO_LARGE)
    number = numerals.parse((whole + part).encode()) * Fraction(10) ** (power - len(part))
    digits = max(len(part) - power, 0)
    is_whole = number.denominator == 1
    return constant(
        number.numerator if is_whole else number, 0 if is_whole and exponent else digits
    )


def _power(base: Expression, exponent: Expression) -> Expression:
    """Compiles a power of a constant, such as 2^k, or a square or cube, such as n^2."""
    if base.names or base.digits or exponent.digits:
        times = 0 if exponent.names else exponent.value({})
        if times not in (2, 3):
            raise ValueError("a value can only be squared or cubed; write the product out")
        return combined("*", base, base if times == 2 else combined("*", base, base))
    number = int(base.value({}))
    if number < 2:
        raise ValueError("the base of a power is 2 or more")
    most = int(_EXACT_BITS / math.log2(number))

    @functools.lru_cache(maxsize=64)
    def raised(times: Number) -> int:
        if times > most:
            return _STAND_IN
        return int(number ** int(times)) if times >= 0 else 0

    if not exponent.names:
        if (times := exponent.value({})) < 0:
            raise ValueError("write a small decimal as 1e-6")
        return constant(raised(times))

    def value(values: Values) -> int:
        return raised(exponent.value(values))

    def digits(values: Values) -> int:
        times = exponent.value(values)
        return int(times * math.log10(number)) if 0 <= times <= most else 0

    def span(values: Values) -> Span:
        low, high = exponent.span(values)
        return raised(low), raised(high)

    return Expression("", exponent.names, value, span, 0, exponent.terms, (digits,))
