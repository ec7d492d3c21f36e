"""Lists the lines that a statement gives its input, and the symbols on each.

AtCoder's statements show the lines in a template. Others tell of them in prose, where a phrase such
as "the next m lines" starts a line, and the symbols that follow it are that line's values.
"""

import dataclasses
import re
from typing import NamedTuple

from judge.inputs.inference.statement import comparisons, sections
from judge.inputs.inference.statement.comparisons import EXPRESSION, SYMBOLS
from judge.inputs.inference.statement.markup import SYMBOL, VERTICAL_DOTS
from judge.inputs.inference.statement.sections import Sections

_NUMBERS = {"a": 1, "an": 1, "one": 1, "single": 1, "two": 2, "pair of": 2, "three": 3}
_NUMBERS |= {"four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
ADJECTIVES = (
    r"(?:(?:space|blank|whitespace)[- ]separated|non-?\w+|positive|distinct|different|single|more"
    r"|pairwise|real|decimal|floating[- ]point|integer|natural|unique|lower-?case|upper-?case"
    r"|binary|English|Latin|further|additional|subsequent|following|input|other)"
)
_NOUN = rf"(?:{ADJECTIVES},? +)*(integer|number|value|real|string|word|name|character|letter)s?\b"
_COUNTED = re.compile(
    rf"(?i:\b({'|'.join(_NUMBERS)})|(?<![\w@\[])({EXPRESSION})) +{_NOUN}(?!(?<=number) of)"
)
_LINES = re.compile(rf"(?<![\w@\[])({EXPRESSION}) +(?:{ADJECTIVES} +)*(?:lines|rows)\b")
_LINE = re.compile(
    r"(?i)\b(?:first|second|third|fourth|fifth|next|last|final|following|only|single|one|another"
    r"|a|\d(?:st|nd|rd|th))(?: and only)?(?: input)? (?:line|row)\b"
)
_EACH_LINE = re.compile(r"(?i)\b(?:each|every|ith)\b[\w ]{0,25}\b(?:line|row|which|them|these)")
_QUERY = re.compile(rf"(?<![\w@\]*^/.])(?<![-+<=>*] )([0-9])((?: +{SYMBOL})+)(?! *[<>=(])")
_BOUNDS = r"\((?:[^()]|\([^()]*\))*<"  # The start of brackets that hold an inequality.
_SOME = "?"  # The count of lines that repeat, if the statement does not name it.
_PLACEHOLDER = re.compile(r"(?i)@(query|case|test|testcase|op|operation|event)\b")


class Value(NamedTuple):
    """One value or array of a line."""

    symbol: str = ""
    length: str = ""  # An expression, if it is an array.
    is_word: bool = False
    first_index: int = 1
    is_integer: bool = False  # The statement calls it one.


@dataclasses.dataclass
class Line:
    times: str = ""  # An expression, if the line repeats.
    values: list[Value] = dataclasses.field(default_factory=list)
    sentences: list[str] = dataclasses.field(default_factory=list)
    has_keywords: bool = False  # It is one of several kinds of query.
    wanted: int = 0  # How many more values it is said to have.
    is_counted: bool = False  # A phrase such as "two integers" gave its values.


def read(statement: Sections) -> list[Line]:
    has_queries = len({found[1] for found in _QUERY.finditer(statement.whole)}) > 1
    lines = _from_templates(statement.templates) or _from_prose(statement.input, has_queries)
    _guess_missing_counts(lines)
    if has_queries and lines and lines[-1].times and not lines[-1].values:
        lines[-1].has_keywords = True
    return lines


def key(symbol: str) -> str:
    """Spells `a_j`, `a_{i,j}` and `a_{i+1}` alike. `x_1` and `d_s` are names of their own."""
    return re.sub(r"\[(?:[ijk,]+|[ij][-+]1|[ij],[0-9])\]", "[i]", symbol)


def base(symbol: str) -> str:
    return symbol.partition("[")[0]


def _guess_missing_counts(lines: list[Line]) -> None:
    """Lines that repeat with no count named take the latest value that counts nothing else."""
    counts = " ".join(f"{line.times} {v.length}" for line in lines for v in (*line.values, Value()))
    used, free = set(re.findall(SYMBOL, counts)), []
    for line in lines:
        if not line.times:
            free += [v.symbol for v in line.values if v.symbol not in used and not v.length]
        elif line.times == _SOME and free:
            line.times = free.pop() or _SOME


def _from_templates(templates: list[list[str]]) -> list[Line]:
    """A later template may show what one test of the first holds."""
    lines = _from_template(templates[0]) if templates else []
    if lines and len(lines[-1].values) == 1 and _PLACEHOLDER.match(lines[-1].values[0].symbol):
        placeholder = lines[-1].values.pop().symbol
        if re.search("(?i)case|test", placeholder) and len(templates) > 1:
            return lines[:-1] + _from_template(templates[1])
        if len(templates) == 2 and templates[1][0].startswith("@"):
            lines[-1].values = _from_template(templates[1])[0].values
    return lines


def _from_template(rows: list[str]) -> list[Line]:
    """Rows in a run that differ only in their indices are one repeated line."""
    lines: list[Line] = []
    names_before, first_row, after_dots = None, "", False
    for row in rows:
        if "@" not in row:
            after_dots = bool(set(row) & {".", ":", VERTICAL_DOTS})
            continue
        symbols = re.findall(SYMBOL, sections.with_short_sequences(row))
        names = [base(symbol) for symbol in symbols]
        row_index = _indices(re.findall(SYMBOL, row)[0], bool(list(sections.sequences(row))))[0]
        if names == names_before and (after_dots or row_index.isdigit() or not row_index):
            if after_dots:
                line, start = lines[-1], int(first_row) if first_row.isdigit() else 1
                line.times = _count(first_row, row_index) if row_index else _SOME
                line.values = [
                    value._replace(symbol=f"{base(value.symbol)}[i]", first_index=start)
                    for value in line.values
                ]
                names_before = None
        else:
            lines.append(Line(values=_template_values(row)))
            names_before, first_row = names, row_index
        after_dots = False
    return lines


def _template_values(row: str) -> list[Value]:
    values: list[Value] = []
    start = 0
    for found in sections.sequences(row):
        values += map(Value, re.findall(SYMBOL, row[start : found.start()]))
        values.append(_array(found))
        start = found.end()
    return [*values, *map(Value, re.findall(SYMBOL, row[start:]))]


def _array(sequence: re.Match[str]) -> Value:
    first, last = (_indices(f"[{sequence[end]}]", True)[-1] for end in ("first", "last"))
    start = int(first) if first.isdigit() else 1
    return Value(f"@{sequence['name']}[i]", _count(first, last), first_index=start)


def _indices(symbol: str, may_be_two: bool) -> list[str]:
    """A matrix's two indices may have no comma between them, as in `a_{1M}`."""
    index = symbol.partition("[")[2].removesuffix("]")
    is_pair = may_be_two and re.fullmatch(r"[01A-Z]\w", index)
    return list(index) if is_pair else index.split(",")


def _count(first: str, last: str) -> str:
    """Counts the indices from `first` to `last`."""
    last = re.sub("[A-Za-z]+(?:_\\w)?", lambda found: f"@{found[0].partition('_')[0]}", last)
    return f"{last}{1 - int(first):+}" if first.isdigit() and first != "1" else last


def _from_prose(sentences: list[str], has_queries: bool) -> list[Line]:
    lines: list[Line] = []
    for sentence in sentences:
        for clause in _clauses(sentence):
            if started := _started_line(clause, lines):
                lines.append(started)
            if not lines:
                continue
            line = lines[-1]
            line.sentences.append(sentence)
            if has_queries and line.times and _QUERY.search(clause):
                line.values, line.wanted, line.has_keywords = [], 0, True
            if line.times and not line.is_counted and _tells_of_each_line(clause):
                line.values = []  # They were only mentioned, as f is in "n lines describe f".
            if line.wanted or not (line.values or line.has_keywords):
                _Clause(clause, lines).add_values()
    for line in lines:
        line.values += [Value()] * line.wanted
    # "The input consists of t lines" and the like may come before the line that gives t.
    return [line for line in lines if line.values or (line.times and line is not lines[0])]


def _tells_of_each_line(clause: str) -> bool:
    """Whether it is like "Each such line contains two integers"."""
    each = _EACH_LINE.search(clause)
    return bool(each and _COUNTED.search(clause, each.end()))


def _clauses(sentence: str) -> list[str]:
    """Splits a sentence that tells of several lines."""
    joint = r"(?:,? and|,? then|,? followed by|[,;]) "
    lines = rf"(?:second|third|next|last) line|(?:next |another )?{EXPRESSION} lines"
    return re.split(rf"{joint}(?=(?:on |each of )?(?:the |a )?(?:{lines}))", sentence)


def _started_line(clause: str, lines: list[Line]) -> Line | None:
    last = lines[-1] if lines else None
    known = {base(value.symbol) for line in lines for value in line.values}
    opening = re.split(rf"\b(?:where|indicating|denoting|representing)\b|{_BOUNDS}", clause)[0]
    many, one = _LINES.search(opening), _LINE.search(opening)
    if many and not (one and one.start() < many.start()):
        is_announced = last and last.times == many[1] and not last.values
        if {base(symbol) for symbol in re.findall(SYMBOL, many[1])} <= known:
            return None if is_announced else Line(many[1])
    if one:
        is_empty = last and not (last.values or last.times)
        return None if is_empty else Line()
    if not last:
        return Line() if re.search(r"(?i)\b(?:input|given|contains?|consists?)\b", clause) else None
    if last.values and re.search(r"(?i)\b(?:each|every) (?:test|case)\b.* (?:cont|cons)", clause):
        return Line() if "@" in clause else None
    is_more = last.values and not last.times and _EACH_LINE.search(opening)
    return Line(_SOME) if is_more and "@" in clause else None


class _Clause:
    """Reads the values that one clause gives a line.

    A phrase such as "two integers" gives their number. Their symbols follow it directly, or else
    are the next ones that are new. "n integers" is an array, and "n characters" is a word. A value
    whose symbol has not come yet is `wanted`, and a later clause may name it.
    """

    def __init__(self, clause: str, lines: list[Line]) -> None:
        self._line = lines[-1]
        self._arrays = {f"@{one['name']}[i]": _array(one) for one in sections.sequences(clause)}
        text = _LINES.sub(" lines", sections.with_short_sequences(clause))
        prose = comparisons.without_chains(text)
        self._prose = re.sub(r"\bthe(?= (?:integer|number|string) +@)", "one", prose)
        # Bounds in brackets introduce a value, even if an earlier line has used its symbol.
        self._introduced = set(map(key, re.findall(rf"({SYMBOL}) *\([^()]*<", text)))
        known = {key(value.symbol) for line in lines for value in line.values} - self._introduced
        known |= {"@i", "@j", *(key(value.symbol) for value in self._line.values)}
        mentioned = dict.fromkeys(map(key, re.findall(SYMBOL, f"{prose} {text}")))
        self._new = [symbol for symbol in mentioned if symbol not in known]

    def add_values(self) -> None:
        line = self._line
        if not (phrases := list(_COUNTED.finditer(self._prose))):
            for symbol in self._new[: line.wanted or None]:
                as_word = rf"(?:string|word)s? (?:{SYMBOL} and )?{re.escape(symbol)}"
                self._add(symbol, is_word=bool(re.search(as_word, self._prose)))
                line.wanted = max(line.wanted - 1, 0)
            return
        line.is_counted = True
        for phrase in phrases:
            is_joined = re.search(r"(?:and|by|then|,) *$", self._prose[: phrase.start()])
            last = line.values[-1] if line.values else Value()
            # Otherwise it says more of the last value, as in "a string of n characters".
            if is_joined or not (last.length or last.is_word):
                first = len(line.values)
                self._add_phrase(phrase)
                if phrase[3] == "integer":
                    line.values[first:] = [v._replace(is_integer=True) for v in line.values[first:]]
        for symbol in [one for one in self._new if one in self._introduced and not line.wanted]:
            self._add(symbol)

    def _add_phrase(self, phrase: re.Match[str]) -> None:
        noun = phrase[3]
        is_word = noun in ("string", "word", "name", "character", "letter")
        listed = re.match(rf"[ ,:(]*({SYMBOLS})", self._prose[phrase.end() :])
        symbols = [key(one) for one in re.findall(SYMBOL, listed[1])] if listed else []
        count = _NUMBERS.get((phrase[1] or "").lower(), 0)
        if not count and phrase[2].isdigit() and int(phrase[2]) <= len(symbols):
            count = int(phrase[2])
        if not count:
            indexed = [one for one in (*symbols, *self._new) if "[" in one]
            if noun in ("character", "letter"):
                self._add([*indexed, ""][0], is_word=True)
            else:
                self._add([*indexed, *symbols, ""][0], is_word=is_word, length=phrase[2])
            return
        for symbol in symbols[:count]:
            self._add(symbol, is_word=is_word)
        for _ in range(count - len(symbols)):
            if self._new and (symbols or not is_word):
                self._add(self._new[0], is_word=is_word)
            elif count == 1:
                self._add("", is_word=is_word)
            else:
                self._line.wanted += 1

    def _add(self, symbol: str, is_word: bool = False, length: str | None = None) -> None:
        value = self._arrays.get(symbol, Value(symbol))._replace(is_word=is_word)
        is_text = is_word and length is None and not re.search("strings|words", self._prose)
        self._line.values.append(value._replace(length="" if is_text else length or value.length))
        if symbol in self._new:
            self._new.remove(symbol)
