"""Parses one entry of `where`. A mistake raises ValueError, which says how to correct it."""

import re

from judge.inputs import arithmetic
from judge.inputs.arithmetic import Expression
from judge.inputs.description import Domain, Graph, Letters, Rule, Sum
from judge.names import hint

_ORDERS = ("distinct", "sorted")
_GRAPH_WORDS = ("simple", "connected", "acyclic", "directed")
_PIECE = re.compile(r"\[((?:\\.|[^\]\\])+)\](?:\{([^{}]*)\})?")
_MOST_FIXED = 1000  # The most letters in a fixed part of a word, or in a range such as a-z.
_ONE = arithmetic.constant(1)


def names_of(rule: Rule) -> list[str]:
    names = rule.key.replace(",", " ").split()
    for name in names or [rule.key]:
        if not name.isidentifier():
            raise ValueError("a rule starts with names alone, as in `a: 1..9` for a[n]")
    return names


def is_sum(rule: Rule) -> bool:
    return bool(re.match(r"sum[\s(]", rule.key))


def is_graph(rule: Rule) -> bool:
    return bool(re.match(r"(tree|graph)(\s|$)", rule.text))


def is_points(rule: Rule) -> bool:
    return rule.text == "distinct" and len(names_of(rule)) > 1


def read_sum(rule: Rule) -> Sum:
    if ".." in rule.text:
        raise ValueError(f"a sum takes its most alone: `{rule.key}: {rule.text.split('..')[-1]}`")
    found = Sum(rule, arithmetic.parse(rule.key[3:]), arithmetic.parse(rule.text))
    if not found.of.names:
        raise ValueError("name what adds up, as in `sum n: 2e5`")
    return found


def read_graph(rule: Rule) -> Graph:
    names = names_of(rule)
    kind, *rest = rule.text.split(None, 1)
    if len(set(names)) != 2 or len(names) != 2 or not rest:
        raise ValueError(f"write an edge's two names and the count of nodes: `u v: {kind} n`")
    nodes, words = _last_words(rest[0], _GRAPH_WORDS)
    low, high = _whole_range(nodes)
    tree = kind == "tree"
    simple, connected, acyclic = (tree or word in words for word in _GRAPH_WORDS[:3])
    directed = "directed" in words
    return Graph(rule, (names[0], names[1]), low, high, simple, connected, acyclic, directed, tree)


def read_domain(rule: Rule, known: Domain | None) -> Domain:
    """`known` is what earlier rules say of the variable. A bare `sorted` adds to it."""
    text, words = _last_words(rule.text, _ORDERS)
    text = text.strip("\"'“”")
    if not text and known and words:
        domain = known._replace(rule=rule)
    elif not text:
        raise ValueError('it needs a range, such as 1..100, or a word, such as "[a-z]{1..9}"')
    elif text.startswith("["):
        domain = _word(rule, text)
    elif "|" in text:
        choices = tuple(sorted({word.strip("\"' ") for word in text.split("|")}))
        if any(len(word.split()) != 1 for word in choices):
            raise ValueError('write single words between the bars: "YES|NO"')
        domain = Domain(rule, _ONE, arithmetic.constant(len(choices)), choices=choices)
    else:
        domain = _numbers(rule, text)
    return domain._replace(
        distinct=domain.distinct or "distinct" in words, sorted=domain.sorted or "sorted" in words
    )


def read_length(rule: Rule) -> Domain:
    """Reads the range of lengths in an array such as `w[1..50]`."""
    return Domain(rule, *_whole_range(rule.text))


def _last_words(text: str, known: tuple[str, ...]) -> tuple[str, set[str]]:
    """Splits the `known` words off the end of a text. Any other word there is taken for a typo."""
    parts, words = text.split(), set()
    while parts and parts[-1].rstrip(",") in known:
        words.add(parts.pop().rstrip(","))
    is_whole = len(parts) > 1 and re.search(r"[\w)}\"]$", parts[-2]) and "|" not in text
    if is_whole and parts[-1].isalpha() and parts[-2] not in ("permutation", "parents", "except"):
        raise ValueError(f"{parts[-1]} is not known here; {hint(parts[-1], known)}")
    return " ".join(parts).rstrip(","), words


def _numbers(rule: Rule, text: str) -> Domain:
    text, *others = re.split(r"\bexcept\b", text)
    text, words = _last_words(text, _ORDERS)
    if re.match(r"parents\b", text):
        if words or others:
            raise ValueError("it takes the nodes alone, as in `parents n`")
        return Domain(rule, *_whole_range(text.removeprefix("parents")), parents=True)
    if complete := bool(re.match(r"permutation\b", text)):
        low, high = _whole_range(text.removeprefix("permutation"))
    else:
        low, high = _range(text)
    return Domain(
        rule,
        low,
        high,
        digits=max(low.digits, high.digits),
        distinct=complete or "distinct" in words,
        sorted="sorted" in words,
        complete=complete,
        excepted=tuple(map(arithmetic.parse, others)),
    )


def _range(text: str) -> tuple[Expression, Expression]:
    """Reads `LOW..HIGH`. A single value is both ends."""
    ends = re.split(r"\.\.\.?|…", text)
    if len(ends) == 1 and (dash := re.fullmatch(r"([0-9]+)\s*-\s*([0-9e^]+)", text)):
        raise ValueError(f"write a range as {dash[1]}..{dash[2]}")
    if len(ends) > 2 or re.search("[<>≤≥]", text):
        raise ValueError("write a range as LOW..HIGH, such as 1..2e5")
    return arithmetic.parse(ends[0]), arithmetic.parse(ends[-1])


def _whole_range(text: str) -> tuple[Expression, Expression]:
    """Reads a range of whole numbers, in which a single value n means 1..n."""
    low, high = _range(text)
    if low.digits or high.digits:
        raise ValueError("it takes whole numbers")
    return (low if ".." in text else _ONE), high


def _word(rule: Rule, text: str) -> Domain:
    """Reads a pattern such as `[1-9][0-9]{0..99}`. Only one of its parts may vary in length."""
    if not text or _PIECE.sub("", text):
        raise ValueError('write a word as its letters and its length: "[a-z]{1..n}"')
    pieces = [(_letters(s), *_range(_with_dots(n) or "1")) for s, n in _PIECE.findall(text)]
    if any(end.digits for _, *ends in pieces for end in ends):
        raise ValueError("a length is a whole number")
    lengths = [_fixed_length(low, high) for _, low, high in pieces]
    if lengths.count(None) > 1:
        raise ValueError("only one part of a word may vary in length")
    middle = lengths.index(None) if None in lengths else 0
    before, after = (
        tuple(pieces[i][0] for i in part for _ in range(lengths[i] or 0))
        for part in (range(middle), range(middle + 1, len(pieces)))
    )
    letters, *ends = pieces[middle]
    fixed, none = arithmetic.constant(len(before + after)), arithmetic.constant(0)
    low = arithmetic.combined("+", arithmetic.combined("max", ends[0], none), fixed)
    high = arithmetic.combined("+", ends[1], fixed)
    return Domain(rule, low, high, letters=Letters(letters, before, after))


def _with_dots(length: str) -> str:
    """Accepts a regular expression's {1,5} for {1..5}."""
    return length if "(" in length else length.replace(",", "..")


def _fixed_length(low: Expression, high: Expression) -> int | None:
    """Returns the length of a part of a word, if that length is a small constant."""
    if low.names or high.names or not 0 <= low.value({}) == high.value({}) <= _MOST_FIXED:
        return None
    return int(low.value({}))


def _letters(text: str) -> str:
    """Expands a class such as `a-z.#` into its letters."""
    letters = ""
    for first, last in re.findall(r"(?s)\\?(.)(?:-\\?(.))?", text):
        if not 0 <= ord(last or first) - ord(first) < _MOST_FIXED:
            raise ValueError(f"{first}-{last} is no range of letters; put a plain - last")
        letters += "".join(map(chr, range(ord(first), ord(last or first) + 1)))
    if not letters.isprintable() or " " in letters:
        raise ValueError("a word holds no spaces; describe a sentence as an array of words")
    return "".join(dict.fromkeys(letters))
