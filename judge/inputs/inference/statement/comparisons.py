"""Reads the inequalities of a sentence, whether it gives them in signs or in words.

A chain such as `1 <= l <= r <= n` is taken apart into comparisons of neighbours. An expression
stays text, in the plain form of `markup`.
"""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs.inference.statement.markup import SYMBOL
from judge.inputs.inference.statement.sections import with_short_sequences

_VALUE = rf"[0-9]++(?>\.[0-9]+)?+(?>e[0-9]+)?+|{SYMBOL}"
_INSIDE = rf"{_VALUE}|min|max|len|[-+*/^,| ]"
_BRACKETS = rf"\((?>{_INSIDE}|\((?>{_INSIDE}|\((?>{_INSIDE})++\))++\))++\)"
_ATOM = rf"(?:{_VALUE}|(?:(?:min|max|len) *)?{_BRACKETS}|\| *{SYMBOL} *\|)"
EXPRESSION = rf"(?:- *)?{_ATOM}(?> *[-+*/^] *{_ATOM}|(?=[@(]){_ATOM})*+"
SYMBOLS = rf"{SYMBOL}(?:(?: *, *(?:and +)?| +and +| +){SYMBOL})*"
AT_MOST = (
    r"(?:(?:does|do|will|would|shall|can|must) ?n[o'’]t (?:exceed|be (?:more|greater) than)"
    r"|won['’]t exceed|not exceeding|never exceeds|at most|up to|<="
    r"|(?:no|not) (?:more|greater|larger|longer) than|less than or equal to)"
)

_SIGN = r"(<=|>=|!=|<|>|=)"
_LIST = rf"{EXPRESSION}(?> *, *{EXPRESSION})*+"
_CHAIN = re.compile(rf"(?<![\w@\[]){_LIST}(?> *{_SIGN} *{_LIST})++")
_LONE = re.compile(rf"{SYMBOL}|\| *{SYMBOL} *\|")
_BEING = r" *,? *(?:(?:is|are|will be|which is) )?(?:(?:an?|all|each) )?(?:\w+ )?(?:integers? )?"
_IN_WORDS = (
    (rf"({SYMBOLS}){_BEING}(?:between|from) ({EXPRESSION}) +(?:and|to) ({EXPRESSION})", "2 1 3"),
    (rf"({SYMBOLS}) in [\[{{] *({EXPRESSION}) *,(?:[^\]}}]*,)? *({EXPRESSION}) *[\]}}]", "2 1 3"),
    (rf"({SYMBOLS}) (?:(?:is|are) )?(?!<){AT_MOST} ({EXPRESSION})", "1 2"),
    (rf"({SYMBOLS}) (?:is|are) at least ({EXPRESSION})", "2 1"),
)


class Comparison(NamedTuple):
    left: str
    sign: str  # `<=`, `<` or `!=`.
    right: str
    sentence: str
    quote: str  # The chain that it is part of, or else the sentence.


def read(sentence: str) -> Iterator[Comparison]:
    """A condition, as in "if t > 0", an exception after "or" and a total are no bounds."""
    text = with_short_sequences(sentence)
    text = re.sub(r"(?i)\b(?:if|when|unless|whether)\b[^,(]*", "", text)
    text = re.sub(rf"\b(?:sum|total)(?: of)? +{EXPRESSION}(?: *<=? *{EXPRESSION})?", "", text)
    text = re.sub(rf"\bor +{_CHAIN.pattern}", "", text)
    for symbol, numbers in _listed_values(text).items():
        text = re.sub(rf"{re.escape(symbol)} *= *[0-9]+", "", text)
        if max(numbers) - min(numbers) < len(numbers):
            yield Comparison(str(min(numbers)), "<=", symbol, sentence, sentence)
            yield Comparison(symbol, "<=", str(max(numbers)), sentence, sentence)
    for chain in _CHAIN.finditer(text):
        for left, sign, right in _neighbours(chain[0]):
            if sign == "=" or sign.startswith(">"):
                yield Comparison(right, "<" if sign == ">" else "<=", left, sentence, chain[0])
            if not sign.startswith(">"):
                yield Comparison(left, "<=" if sign == "=" else sign, right, sentence, chain[0])
    for pattern, order in _IN_WORDS:
        for found in re.finditer(pattern, text):
            terms = [
                re.findall(SYMBOL, found[1]) if group == "1" else [found[int(group)]]
                for group in order.split()
            ]
            for lower, higher in itertools.pairwise(terms):
                for left, right in itertools.product(lower, higher):
                    yield Comparison(left, "<=", right, sentence, sentence)


def without_chains(text: str) -> str:
    return _CHAIN.sub(" ", text)


def _listed_values(text: str) -> dict[str, set[int]]:
    """Finds symbols that are given several values, as in "c = 0 for red and c = 1 for blue"."""
    values: dict[str, set[int]] = {}
    for symbol, number in re.findall(rf"({SYMBOL}) *= *([0-9]{{1,9}})\b", text):
        values.setdefault(symbol, set()).add(int(number))
    return {symbol: numbers for symbol, numbers in values.items() if len(numbers) > 1}


def _neighbours(chain: str) -> Iterator[tuple[str, str, str]]:
    """A comma may join names, as in `1 <= n, m <= 9`, or end a chain: `1 <= k <= n, m <= 9`.

    It joins names if only symbols stand round it, and the chain has had just one sign so far.
    """
    first, *rest = re.split(_SIGN, chain)
    before, signs = re.findall(EXPRESSION, first), 0
    if not all(map(_LONE.fullmatch, before)):
        before = before[-1:]
    for sign, group in zip(rest[::2], rest[1::2], strict=True):
        items, signs = re.findall(EXPRESSION, group), signs + 1
        are_names = signs == 1 and sign != "!=" and all(map(_LONE.fullmatch, items))
        own = items if are_names else items[:1]
        yield from ((left, sign, right) for left in before for right in own)
        before, signs = (own, signs) if own == items else (items[1:], 0)
