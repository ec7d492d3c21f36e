"""The arithmetic in ranges, counts and conditions, as `read_arithmetic` builds it.

An expression is compiled into two functions. `value` evaluates it once its variables are known.
`span` uses interval arithmetic to bound it while some of them are known only to lie in a range.

A rule such as `m: 1..2^n` may stand for a number that no machine could hold. So a power or product
is exact only up to twice the digits that a value may have. A larger one is replaced by a fixed
stand-in, which compares with every value just as the true number would. Arithmetic that would bring
a stand-in back among the values, as `2^n / 2^k` can, raises OverflowError.
"""

from __future__ import annotations

import contextlib
import functools
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from judge.inputs import lookups, numerals, primes
from judge.inputs.numerals import MOST_DIGITS

Number = int | Fraction
Span = tuple[Number, Number]  # A lower and an upper bound, both included.
Values = dict[str, Any]  # Each name's Number. For `Expression.span`, it may be a Span.

COMPARISONS = ("<", "<=", "=", "!=", ">=", ">")
TESTS = (*COMPARISONS, "and", "or", "prime")  # The signs of what is true or false.
_VARIABLE = "variable"  # The sign of a name that stands alone.
_MOST_TERMS = 1000  # They are counted with every square and cube written out.
_VALUE_BITS = math.ceil(MOST_DIGITS * math.log2(10))
_EXACT_BITS = 2 * _VALUE_BITS
_STAND_IN = 1 << (_EXACT_BITS + 1000)
TOO_LONG = "the arithmetic is too long; shorten it"
TOO_LARGE = f'a number may have {MOST_DIGITS:,} digits; a longer one is a word: "[0-9]{{1..1e6}}"'


class Expression(NamedTuple):
    """A compiled expression, with the names of the variables that it uses."""

    text: str
    names: frozenset[str]
    value: Callable[[Values], Number]  # It may raise ArithmeticError.
    span: Callable[[Values], Span]  # It holds every possible value, and perhaps others.
    digits: int = 0  # The decimal places of its longest literal.
    terms: int = 1
    powers: tuple[Callable[[Values], int], ...] = ()  # Each gives the digits of one power in it.
    sign: str = ""  # Its outermost operation, if it has one.
    operands: tuple[Any, ...] = ()  # The expressions that this operation takes.

    def is_just(self, name: str) -> bool:
        return self.sign == _VARIABLE and name in self.names


def constant(number: Number, digits: int = 0) -> Expression:
    if max(abs(number.numerator), number.denominator).bit_length() * 0.3 > MOST_DIGITS:
        raise ValueError(TOO_LARGE)
    return Expression("", frozenset(), lambda _: number, lambda _: (number, number), digits)


def variable(name: str) -> Expression:
    def span(values: Values) -> Span:
        known = values[name]
        return known if type(known) is tuple else (known, known)

    return Expression(name, frozenset([name]), operator.itemgetter(name), span, sign=_VARIABLE)


def lookup(name: str, subscripts: Sequence[Expression]) -> Expression:
    """Compiles `a[i]` or `g[j][i]`. Its `names` hold the key under which `lookups` keeps them."""
    if any(one.digits or not (one.names or one.value({}) > 0) for one in subscripts):
        raise ValueError(f"the places in {name} are whole numbers, and count from 1")
    key, places = lookups.key_of(name, len(subscripts)), [one.value for one in subscripts]

    def value(values: Values) -> Number:
        found: Number = lookups.item(key, [place(values) for place in places], values)
        return found

    def span(values: Values) -> Span:
        kept: lookups.Kept | Span = values.get(key, (0, 0))
        if isinstance(kept, tuple):
            return kept
        spans = [one.span(values) for one in subscripts]
        with contextlib.suppress(lookups.Missing):
            if all(low == high for low, high in spans):
                found = lookups.item(key, [low for low, _ in spans], values)
                return found, found
        return kept.summary()[:2]

    names = frozenset([key]).union(*(one.names for one in subscripts))
    terms = 1 + sum(one.terms for one in subscripts)
    return Expression("", names, value, span, 0, terms, sign=key, operands=tuple(subscripts))


def sum_of(name: str) -> Expression:
    """Compiles `sum(a)`, the sum of an earlier array or column."""
    key = lookups.key_of(name)

    def span(values: Values) -> Span:
        if isinstance(kept := values.get(key, (0, 0)), tuple):
            return product_span(kept, values.get(lookups.length_key(key), (0, _STAND_IN)))
        return kept.summary()[2], kept.summary()[2]

    return Expression("", frozenset([key]), lambda values: values[key].summary()[2], span)


def primality(number: Expression) -> Expression:
    def holds(found: Number) -> int:
        return int(found == int(found) and primes.is_prime(int(found)))

    def span(values: Values) -> Span:
        low, high = number.span(values)
        with contextlib.suppress(OverflowError):
            if low == high:
                return holds(low), holds(low)
        return 0, int(high >= 2)

    def value(values: Values) -> int:
        return holds(number.value(values))

    return Expression("", number.names, value, span, 0, number.terms, (), "prime", (number,))


def combined(sign: str, left: Expression, right: Expression) -> Expression:
    """Applies one of `_OPERATIONS` to two expressions. Two constants are folded into one.

    A comparison, an `and` and an `or` are 1 if they hold, and otherwise 0.
    """
    apply, digits = _OPERATIONS[sign], 0 if sign in TESTS else max(left.digits, right.digits)
    if sign in ("/", "%") and not (right.names or right.value({})):
        raise ValueError("it divides by zero")
    if not (names := left.names | right.names):
        return constant(apply(left.value({}), right.value({})), digits)
    if (terms := left.terms + right.terms) > _MOST_TERMS:
        raise ValueError(TOO_LONG)
    first, second = left.value, right.value
    can_shrink, is_both = sign in ("+", "-", "/", "%", "gcd"), sign == "and"

    def value(values: Values) -> Number:
        operand = first(values)
        result: Number = apply(operand, second(values))
        if can_shrink and _bits(operand) > _EXACT_BITS and _bits(result) <= _VALUE_BITS:
            raise OverflowError
        return result

    def lazy_value(values: Values) -> int:
        """The right side may have a meaning only where the left does not settle the matter."""
        return int(bool(second(values))) if bool(first(values)) == is_both else int(not is_both)

    def span(values: Values) -> Span:
        return _span(sign, left.span(values), right.span(values))

    compiled = lazy_value if sign in ("and", "or") else value
    powers = left.powers + right.powers
    return Expression("", names, compiled, span, digits, terms, powers, sign, (left, right))


def product_span(left: Span, right: Span) -> Span:
    return _span("*", left, right)


def _span(sign: str, left: Span, right: Span) -> Span:
    """Bounds the result of an operation. It is exact if each operand is one number."""
    apply, (least, most), (low, high) = _OPERATIONS[sign], left, right
    if least == most and low == high and (low or sign not in ("/", "%")):
        return (result := apply(least, low)), result
    if sign in ("=", "!="):
        return (0, 1) if least <= high and low <= most else (int(sign == "!="),) * 2
    if sign == "gcd":
        return 0, max(most, -least, high, -low)
    if sign == "%" and not (low == high != 0 and least // low == most // low):
        return min(low, 0), max(high if least < 0 else min(high, most), 0)
    operands: Sequence[Number] = left
    others: Sequence[Number] = right
    if sign in ("and", "or"):
        operands, others = ([*one, 0] if one[0] < 0 < one[1] else one for one in (left, right))
    elif sign == "/":  # A quotient is largest where the divisor is nearest to zero.
        others = [n for n in (low, high, -1, 1) if n and low <= n <= high] or [1]
    corners = [apply(a, b) for a in operands for b in others]
    return min(corners), max(corners)


def lookups_in(expression: Expression) -> Iterator[Expression]:
    """Yields each part such as `a[i]`. Its `sign` is its key, and its `operands` its subscripts."""
    if expression.sign.endswith(lookups.SUBSCRIPT):
        yield expression
    for operand in expression.operands:
        yield from lookups_in(operand)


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
    "%": operator.mod,
    "gcd": lambda left, right: math.gcd(int(left), int(right)),
    "<": lambda left, right: int(left < right),
    "<=": lambda left, right: int(left <= right),
    "=": lambda left, right: int(left == right),
    "!=": lambda left, right: int(left != right),
    ">=": lambda left, right: int(left >= right),
    ">": lambda left, right: int(left > right),
    "and": lambda left, right: int(bool(left and right)),
    "or": lambda left, right: int(bool(left or right)),
}


def power(base: Expression, exponent: Expression) -> Expression:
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

    return Expression(
        "", exponent.names, value, span, 0, exponent.terms, (digits,), "^", (exponent,)
    )
