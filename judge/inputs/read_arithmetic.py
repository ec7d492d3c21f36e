"""Parses the arithmetic in ranges, counts and conditions. It is never run as Python."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from fractions import Fraction

from judge.inputs import arithmetic, numerals
from judge.inputs.arithmetic import TOO_LARGE, TOO_LONG, Expression, combined, constant
from judge.inputs.numerals import MOST_DIGITS
from judge.names import clipped

Names = Mapping[str, str]  # The variable that each name stands for. Any other stands for itself.

_TOKEN = re.compile(r"[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|\w+|\*\*|<<|>>|[<>=!]=|\S")
_SPELLINGS = {"−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "**": "^"}
_MOST_TOKENS = 100
_FUNCTIONS = "min, max, abs, gcd, len, sum and prime"


def parse(text: str, names: Names | None = None, *, is_condition: bool = False) -> Expression:
    """Raises ValueError, with a message that says how to correct the text.

    Unless it is a condition, a comparison in it needs brackets.
    """
    parser = _Parser(text, names or {})
    found = parser.either() if is_condition else parser.shift()
    if parser.next:
        advice = "write * to multiply" if re.match(r"[\w(]", parser.next) else "remove it"
        if parser.next in arithmetic.COMPARISONS:
            advice = "put a comparison in brackets"
        raise ValueError(
            f"{clipped(parser.next, 20)} is out of place in `{text.strip()}`; {advice}"
        )
    return found._replace(text=text.strip())


class _Parser:
    """A recursive-descent parser. Its methods are its levels, from the loosest, as in Python."""

    def __init__(self, text: str, names: Names) -> None:
        self._text, self._names = text, names
        self._found = list(_TOKEN.finditer(text))
        if len(self._found) > _MOST_TOKENS:
            raise ValueError(TOO_LONG)
        self._at = 0

    @property
    def next(self) -> str:
        token = self._found[self._at][0] if self._at < len(self._found) else ""
        return _SPELLINGS.get(token, token)

    def _take(self, *wanted: str) -> str:
        if (token := self.next) not in wanted:
            return ""
        self._at += 1
        return token

    def _since(self, start: int, found: Expression) -> Expression:
        """Gives a part of a condition its text, by which a message names it."""
        text = self._text[self._found[start].start() : self._found[self._at - 1].end()]
        return found._replace(text=text)

    def either(self) -> Expression:
        start, found = self._at, self._both()
        while self._take("or"):
            found = self._since(start, combined("or", found, self._both()))
        return found

    def _both(self) -> Expression:
        found = self._negation()
        while self._take("and"):
            found = combined("and", found, self._negation())
        return found

    def _negation(self) -> Expression:
        """`not` may be a name too, so it negates only where an operand follows it."""
        start = self._at
        if self._take("not") and re.match(r"[\w(]", self.next) and self.next not in ("and", "or"):
            return self._since(start, combined("=", self._negation(), constant(0)))
        self._at = start
        return self._comparison()

    def _comparison(self) -> Expression:
        """A chain such as `a < b < c` holds if each of its comparisons does."""
        start, left, tests = self._at, self.shift(), []
        while sign := self._take(*arithmetic.COMPARISONS):
            tests.append(combined(sign, left, left := self.shift()))
        chain = [self._since(start, test) for test in tests or [left]]
        return functools.reduce(functools.partial(combined, "and"), chain)

    def shift(self) -> Expression:
        found = self._sum()
        while sign := self._take("<<", ">>"):
            power = arithmetic.power(constant(2), self._sum())
            found = combined("*" if sign == "<<" else "/", found, power)
        return found

    def _sum(self) -> Expression:
        found = self._product()
        while sign := self._take("+", "-"):
            found = combined(sign, found, self._product())
        return found

    def _product(self) -> Expression:
        found = self._signed()
        while sign := self._take("*", "/", "%"):
            found = combined(sign, found, self._signed())
        return found

    def _signed(self) -> Expression:
        if sign := self._take("-", "+"):
            return combined(sign, constant(0), self._signed())
        base = self._atom()
        return arithmetic.power(base, self._signed()) if self._take("^") else base

    def _atom(self) -> Expression:
        if not (token := self._take(self.next)):
            raise ValueError("a number or a name is missing")
        if token == "(":
            return self._closed(self.either())
        if token[0] in "0123456789":
            return _number(token)
        if not token.isidentifier():
            text = f"{clipped(token, 20)} is no number or name"
            raise ValueError(f"{text}; arithmetic has + - * / % ^ <<, {_FUNCTIONS}")
        if self._take("("):
            return self._closed(self._call(token))
        name, subscripts = self._names.get(token, token), []
        while self._take("["):
            subscripts.append(self.shift())
            if not self._take("]"):
                raise ValueError("a [ is not closed")
        return arithmetic.lookup(name, subscripts) if subscripts else arithmetic.variable(name)

    def _call(self, function: str) -> Expression:
        if function == "len":  # In `Values`, a word already stands for its length.
            return self._atom()
        if function == "sum":
            if not (name := self._take(self.next)).isidentifier() or self.next != ")":
                raise ValueError("sum(…) takes the name of an array, as in sum(a)")
            return arithmetic.sum_of(self._names.get(name, name))
        if function not in ("min", "max", "gcd", "abs", "prime"):
            raise ValueError(
                f"{function}(…) is not known; there are {_FUNCTIONS}, and * multiplies"
            )
        found = self.shift()
        if function == "prime":
            return arithmetic.primality(found)
        if function == "abs":
            larger = combined("max", found, combined("-", constant(0), found))
            return combined("max", larger, constant(0))  # The 0 only tightens its span.
        while self._take(","):
            found = combined(function, found, self.shift())
        return found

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
        raise ValueError(TOO_LARGE)
    number = numerals.parse((whole + part).encode()) * Fraction(10) ** (power - len(part))
    digits = max(len(part) - power, 0)
    is_whole = number.denominator == 1
    return constant(
        number.numerator if is_whole else number, 0 if is_whole and exponent else digits
    )
