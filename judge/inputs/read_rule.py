"""Parses one entry of `where`. A mistake raises ValueError, which says how to correct it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from judge.inputs import arithmetic, brackets, joined
from judge.inputs.arithmetic import Expression
from judge.inputs.description import Condition, Domain, Graph, Letters, Rule
from judge.inputs.read_arithmetic import Names, parse
from judge.names import hint

_ORDERS = ("distinct", "sorted")
_TESTS = {"even": "x % 2 = 0", "odd": "x % 2 = 1", "prime": "prime(x)"}
# A format may use these as names too, so each is a keyword only where no name could stand.
_UNRESERVED = ("descending", "balanced", *_TESTS)
_WORDS = _ORDERS + _UNRESERVED
_GRAPH_WORDS = ("simple", "connected", "acyclic", "directed")
_BEFORE_ARITHMETIC = ("permutation", "parents", "except")
_PIECE = re.compile(r"\[((?:\\.|[^\]\\])+)\](?:\{([^{}]*)\})?")
_COMPARISON = re.compile(r"[=≤≥≠]|(?<![<>])[<>](?![<>])")
_MOST_FIXED = 1000  # The most letters in a fixed part of a word, or in a range such as a-z.
_ONE = arithmetic.constant(1)


def names_of(key: str) -> list[str]:
    names = key.replace(",", " ").split()
    for name in names or [key]:
        if not name.isidentifier():
            raise ValueError("a rule starts with names alone, as in `a: 1..9` for a[n]")
    return names


def split(text: str, names: Container[str]) -> tuple[str, str]:
    """Splits a rule into what comes before its `and`, and the condition. Either may be empty."""
    is_word = text.lstrip("\"'“").startswith("[")
    if "|" in text and not is_word:
        return text, ""
    if not (is_word or ".." in text or _is_joined(text, names)):
        start = re.split(r"\sand\s", _outside_brackets(text))[0]
        if _COMPARISON.search(start) or re.match(r"(not\s+)?prime\(|not\s*\(|\(\)\s*or\s", start):
            return "", text
    for found in re.finditer(r"\s+and(?:\s+|$)", text) if "and" not in names else ():
        if "(" not in _outside_brackets(_PIECE.sub("", text[: found.start()])).replace("()", ""):
            if found.end() == len(text):
                raise ValueError("a condition is missing after `and`")
            return text[: found.start()], text[found.end() :]
    return text, ""


def _outside_brackets(text: str) -> str:
    """Empties each pair of round brackets."""
    while (shorter := re.sub(r"\([^()]*\)", "\0", text)) != text:
        text = shorter
    return text.replace("\0", "()")


def is_graph(text: str) -> bool:
    return bool(re.match(r"(tree|graph)(\s|$)", text))


def _is_joined(text: str, names: Container[str]) -> bool:
    return bool(re.match(r"joined\s+[^|\s]", text)) and "joined" not in names


def read_graph(rule: Rule, names: Names | None = None, ends: list[str] | None = None) -> Graph:
    """`ends` are the variables that the rule is for, if its key does not name them plainly."""
    names, ends = names or {}, ends or names_of(rule.key)
    kind, *rest = split(rule.text, names)[0].split(None, 1)
    if len(set(ends)) != 2 or len(ends) != 2 or not rest:
        raise ValueError(f"write an edge's two names and the count of nodes: `u v: {kind} n`")
    nodes, words = _last_words(rest[0], _GRAPH_WORDS, names)
    low, high = _whole_range(nodes, names)
    tree = kind == "tree"
    simple, connected, acyclic = (tree or word in words for word in _GRAPH_WORDS[:3])
    directed = "directed" in words
    return Graph(rule, (ends[0], ends[1]), low, high, simple, connected, acyclic, directed, tree)


def read_domain(rule: Rule, name: str, known: Domain | None, names: Names) -> Domain:
    """`known` is what earlier rules say of the variable. A bare `sorted` or `even` adds to it."""
    text = split(rule.text, names)[0]
    if _is_joined(text, names):
        parts = text.split()[1:]
        words = {parts.pop() for _ in _WORDS if len(parts) > 1 and parts[-1] in _WORDS}
        choices = joined.Joined(tuple(one for part in parts for one in _joined_parts(part)))
        domain = Domain(rule, _ONE, arithmetic.constant(choices.size), choices=choices)
        return _with_words(domain, name, words)
    text, words = _last_words(text, _WORDS, names)
    text = text.strip("\"'“”")
    if not text and known and words:
        domain = known._replace(rule=rule, conditions=())
    elif not text:
        raise ValueError('it needs a range, such as 1..100, or a word, such as "[a-z]{1..9}"')
    elif text.startswith("["):
        domain = _word(rule, text, names)
    elif "|" in text:
        listed = tuple(sorted({word.strip("\"' ") for word in text.split("|")}))
        if any(len(word.split()) != 1 for word in listed):
            raise ValueError('write single words between the bars: "YES|NO"')
        domain = Domain(rule, _ONE, arithmetic.constant(len(listed)), choices=listed)
    else:
        text, *others = re.split(r"\bexcept\b", text)
        text, more = _last_words(text, _WORDS, names)
        domain, words = _numbers(rule, text, others, names), words | more
        if domain.parents and (more or others):
            raise ValueError("it takes the nodes alone, as in `parents n`")
    return _with_words(domain, name, words)


def _with_words(domain: Domain, name: str, words: set[str]) -> Domain:
    """Applies the words that follow a range. Some are short for a condition."""
    tests = {word: text for word, text in _TESTS.items() if word in words}
    if tests and (domain.digits or domain.choices):
        raise ValueError(f"only a whole number can be {min(tests)}")
    if {"sorted", "descending"} <= words:
        raise ValueError("`sorted` means rising; write `descending` alone")
    if "balanced" in words:
        if not (letters := domain.letters) or letters.before or letters.after:
            raise ValueError('only a word of one part can be balanced: "[()]{2..n} balanced"')
        pairs = brackets.pairs_among(letters.middle)
        domain = domain._replace(letters=letters._replace(brackets=pairs))
        tests |= {"of even length": _TESTS["even"]} if len(pairs) == len(letters.middle) else {}
    parsed = {word: parse(text, {"x": name}, is_condition=True) for word, text in tests.items()}
    conditions = [Condition(domain.rule, name, one._replace(text=w)) for w, one in parsed.items()]
    return domain._replace(
        distinct=domain.distinct or "distinct" in words,
        sorted=domain.sorted or bool(words & {"sorted", "descending"}),
        descending="descending" in words or (domain.descending and "sorted" not in words),
        conditions=tuple(conditions),
    )


def read_tests(text: str, names: Names) -> Iterator[Expression]:
    """Reads a condition, and yields each of the parts that `and` joins."""
    stack = [parse(text, names, is_condition=True)]
    while stack:
        if (test := stack.pop()).sign == "and":
            stack += reversed(test.operands)
        elif test.sign in arithmetic.TESTS:
            yield test._replace(text=f"such that {test.text}")
        elif test.text in _WORDS:
            raise ValueError(f"write {test.text} straight after the range, with no `and`")
        else:
            raise ValueError("a condition compares a name with something, as `n % 3 != 0` does")


def read_length(rule: Rule, names: Names) -> Domain:
    """Reads the range of lengths in an array such as `w[1..50]`."""
    return Domain(rule, *_whole_range(rule.text, names))


def _last_words(text: str, known: tuple[str, ...], names: Names) -> tuple[str, set[str]]:
    """Splits the `known` words off the end of a text. Any other word there is taken for a typo."""
    parts, words = text.split(), set()

    def follows_a_whole_rule(ending: str) -> bool:
        before = parts[-2] if len(parts) > 1 else ""
        return bool(re.search(ending, before)) and before not in _BEFORE_ARITHMETIC

    while parts and (word := parts[-1].rstrip(",")) in known:
        is_alone = len(parts) == 1 and word not in names
        if word in _UNRESERVED and not (is_alone or follows_a_whole_rule(r"[\w)\]}\",]$")):
            break
        words.add(parts.pop().rstrip(","))
    if "|" not in text and follows_a_whole_rule(r"[\w)}\"]$") and parts[-1].isalpha():
        if parts[-1] == "not":
            raise ValueError("`not` belongs in a condition, as in `a: 1..9 and not prime(a)`")
        raise ValueError(f"{parts[-1]} is not known here; {hint(parts[-1], known)}")
    return " ".join(parts).rstrip(","), words


def _numbers(rule: Rule, text: str, excepted: list[str], names: Names) -> Domain:
    if re.match(r"parents\b", text):
        return Domain(rule, *_whole_range(text.removeprefix("parents"), names), parents=True)
    if complete := bool(re.match(r"permutation\b", text)):
        low, high = _whole_range(text.removeprefix("permutation"), names)
    else:
        low, high = read_range(text, names)
    return Domain(
        rule,
        low,
        high,
        digits=max(low.digits, high.digits),
        distinct=complete,
        complete=complete,
        excepted=tuple(parse(one, names) for one in excepted),
    )


def read_range(text: str, names: Names) -> tuple[Expression, Expression]:
    """Reads `LOW..HIGH`. A single value is both ends."""
    ends = re.split(r"\.\.\.?|…", text)
    if len(ends) == 1 and (dash := re.fullmatch(r"([0-9]+)\s*-\s*([0-9e^]+)", text)):
        raise ValueError(f"write a range as {dash[1]}..{dash[2]}")
    if len(ends) > 2 or _COMPARISON.search(_outside_brackets(text)):
        raise ValueError("write a range as LOW..HIGH, such as 1..2e5, and a condition after `and`")
    return parse(ends[0], names), parse(ends[-1], names)


def _whole_range(text: str, names: Names) -> tuple[Expression, Expression]:
    """Reads a range of whole numbers, in which a single value n means 1..n."""
    low, high = read_range(text, names)
    if low.digits or high.digits:
        raise ValueError("it takes whole numbers")
    return (low if ".." in text else _ONE), high


def _word(rule: Rule, text: str, names: Names) -> Domain:
    """Reads a pattern such as `[1-9][0-9]{0..99}`. Only one of its parts may vary in length."""
    if not text or _PIECE.sub("", text):
        raise ValueError('write a word as its letters and its length: "[a-z]{1..n}"')
    found = _PIECE.findall(text)
    pieces = [(_letters(s), *read_range(_with_dots(n) or "1", names)) for s, n in found]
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


def _joined_parts(text: str) -> list[joined.Part]:
    """Reads one part of `joined +|- d 3..10`. A part such as `[A-Z]{3}` makes several."""
    if found := _PIECE.fullmatch(text):
        if (length := _fixed_length(*read_range(found[2] or "1", {}))) is None:
            raise ValueError(f"{text} varies in length; in a joined word, give it one length")
        return [tuple(_letters(found[1]))] * length
    if "|" in text or not re.search(r"\w\.\.[-\w]", text):
        words = sorted({word.strip("\"'") for word in text.split("|")})
        return [tuple(sorted(words, key=len))]  # The shrinker moves towards the first.
    low, high = read_range(text, {})
    if low.names or high.names or low.digits or high.digits or low.value({}) > high.value({}):
        raise ValueError(f"in a joined word, {text} must go up from one whole number to another")
    padding = re.match(r"0[0-9]+", text)
    return [
        joined.Numbers(int(low.value({})), int(high.value({})), padding.end() if padding else 0)
    ]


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
