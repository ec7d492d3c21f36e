"""Turns a statement's comparisons into the two ends of each variable's range.

A rule may use only earlier values. So where a comparison leads to a later one, it is followed on
through that value's own comparisons. From `1 <= l < r <= n`, l gets `1..n-1` and r gets `l+1..n`.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from judge.inputs import read_arithmetic
from judge.inputs.inference import spelling
from judge.inputs.inference.claims import Aspect, Claim
from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.layout import Variable
from judge.inputs.inference.statement.comparisons import Comparison
from judge.inputs.inference.statement.markup import SYMBOL
from judge.inputs.inference.statement.matching import Match, StatementReader
from judge.inputs.inference.statement.outline import Value, key

_LENGTH = rf"\| *({SYMBOL}) *\||len\( *({SYMBOL}) *\)"
_BRACKETED_NUMERATOR = r"(?<![\w*/^])\(((?:[^-+(),]|\([^()]*\))*)\)(?=/)"  # It is a product.
_MOST_STEPS = 4


def translated(expression: str, match: Match, visible: Sequence[Variable]) -> str | None:
    """Writes an expression in the notation, with `{0}` for the first of `visible`.

    Returns None if it uses any other symbol, or arithmetic that the notation lacks.
    """

    def place(symbol: str, is_word: bool) -> str:
        for at, variable in reversed(list(enumerate(visible))):
            if variable.is_word == is_word and match.is_called(variable, symbol):
                return f"{{{at}}}"
        if re.fullmatch("@[A-Za-z]{2}", symbol):  # `nm` is a product.
            return "*".join(place(f"@{letter}", is_word) for letter in symbol[1:])
        raise ValueError

    text = re.sub(r"(?<=[\w)\]])(?<!min)(?<!max)(?<!len)(?=[@(])", "*", expression.replace(" ", ""))
    try:
        text = re.sub(_LENGTH, lambda found: f"len({place(found[1] or found[2], True)})", text)
        text = re.sub(SYMBOL, lambda found: place(found[0], False), text)
        text = re.sub(r"(?<!\w)\((\{\d+\}|\d+)\)", r"\1", text)
        text = re.sub(_BRACKETED_NUMERATOR, r"\1", text)
        read_arithmetic.parse(re.sub(r"\{\d+\}", "x", text))
    except (ValueError, ArithmeticError):
        return None
    return spelling.with_short_numbers(text).replace(",", ", ")


class Bounds:
    """The comparisons that concern one variable."""

    def __init__(
        self,
        reader: StatementReader,
        match: Match,
        column: Column,
        more: Sequence[Comparison],
        parallel: Sequence[Variable],
    ) -> None:
        """`more` holds comparisons that were read from words. In them, `@it` is the variable.

        `parallel` holds the earlier arrays of its own length, as a is for `a_i <= b_i`.
        """
        self._parallel = parallel
        self._match, self._column, self._own = match, column, column.variable
        self._value = match.values.get(self._own, Value())
        line = match.lines.get(self._own.line)
        near = line.sentences if line else []
        # Another line may use the same symbol for a value of its own.
        far = {
            sentence
            for other in match.lines.values()
            if other is not line and any(v.symbol == self._value.symbol for v in other.values)
            for sentence in other.sentences
        }
        stated = [
            one for one in reader.comparisons if one.sentence in near or one.sentence not in far
        ]
        self._sources = ([*stated, *more], reader.comparisons, reader.story_bounds)

    def claims(self) -> Iterator[Claim]:
        for aspect, direction in ((Aspect.LOW, -1), (Aspect.HIGH, 1)):
            for source in self._sources:
                if ends := dict(self._ends(source, None, direction, 0, _MOST_STEPS)):
                    yield from (self._claim(aspect, *end) for end in ends.items())
                    break
        for one in self._sources[0] if self._column.type is Type.INTEGER else ():
            for ours, theirs in ((one.left, one.right), (one.right, one.left)):
                is_ours = one.sign == "!=" and self._is_ours(ours) and not self._is_ours(theirs)
                if is_ours and (text := self._translated(theirs)):
                    yield self._claim(Aspect.EXCEPT, text, one.quote)

    def _claim(self, aspect: Aspect, text: str, quote: str) -> Claim:
        return Claim(self._own, aspect, text, quote, (*self._column.earlier, *self._parallel))

    def _is_ours(self, side: str) -> bool:
        """A word is bounded by its length, and a number by itself."""
        if side == "@it":
            return True
        found = re.fullmatch(_LENGTH if self._own.is_word else f"({SYMBOL})()", side)
        return bool(found and self._match.is_called(self._own, found[1] or found[2]))

    def _ends(
        self, source: list[Comparison], via: str | None, direction: int, gap: int, steps: int
    ) -> Iterator[tuple[str, str]]:
        """Yields each bound with its quote. `via` is the later value that has been reached.

        `direction` is 1 for upper bounds. `gap` counts the strict comparisons on the way.
        """
        for one in source if steps else ():
            near, far = (one.left, one.right)[::direction]
            if one.sign == "!=":
                continue
            is_here = key(near) == key(via) if via else self._is_ours(near)
            if not is_here and not via:
                far = self._solved(one, direction)
            if not (is_here or (far and not via)) or self._is_ours(far):
                continue
            total = gap + (one.sign == "<")
            if text := self._translated(far):
                if text := self._shifted(text, -direction * total):
                    yield text, one.quote
            elif re.fullmatch(rf"{SYMBOL}|{_LENGTH}", far):
                yield from self._ends(source, far, direction, total, steps - 1)

    def _solved(self, one: Comparison, direction: int) -> str:
        """Gets a bound from `|x| <= c`, `a*x <= c` or `a+x <= c`. Returns "" if there is none."""
        if self._own.is_word:
            return ""
        most = f"({one.right})" if re.search("[-+]", one.right) else one.right
        if (size := re.fullmatch(_LENGTH, one.left)) and self._is_ours(size[1] or size[2]):
            return one.right if direction > 0 else f"-{most}"
        pair = re.fullmatch(rf"({SYMBOL}) *([*+]) *({SYMBOL})", one.left)
        if not pair or direction < 0 or not any(map(self._is_ours, (pair[1], pair[3]))):
            return ""
        other = pair[3] if self._is_ours(pair[1]) else pair[1]
        if not self._translated(other):
            return one.right
        return f"{most}{'/' if pair[2] == '*' else '-'}{other}" if one.sign == "<=" else ""

    def _translated(self, expression: str) -> str | None:
        if re.fullmatch(r"@i( *[-+] *\d+)?", expression) and "[" in self._value.symbol:
            offset = int(expression[2:].replace(" ", "") or 0) + self._value.first_index - 1
            return spelling.plus("index", offset)
        for at, other in enumerate(self._parallel, len(self._column.earlier)):
            if re.fullmatch(r"@\w+\[i\]", expression) and self._match.is_called(other, expression):
                return f"{{{at}}}[index]"
        return translated(expression, self._match, self._column.earlier)

    def _shifted(self, text: str, units: int) -> str | None:
        """Moves a bound by units of the last place. A decimal's bound must be a constant."""
        if self._column.type is not Type.DECIMAL:
            return None if re.search(r"\.\d+(?![\de])", text) else spelling.plus(text, units)
        if "{" in text or "index" in text:
            return None
        digits = max(len(token.partition(".")[2]) for token in self._column.all_tokens())
        value = read_arithmetic.parse(text).value({}) + Fraction(units, 10**digits)
        return spelling.decimal(Fraction(value), digits)
