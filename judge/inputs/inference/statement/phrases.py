"""Reads all that a statement claims of a format's variables.

Each recogniser in `_RECOGNISERS` looks at one `Subject`: a variable, and the sentences about it.
"""

import re
from collections.abc import Iterator

from judge.inputs.inference import spelling
from judge.inputs.inference.claims import Aspect, Claim
from judge.inputs.inference.columns import Type
from judge.inputs.inference.layout import Term
from judge.inputs.inference.statement import bounds, sections
from judge.inputs.inference.statement.comparisons import AT_MOST, EXPRESSION, SYMBOLS, Comparison
from judge.inputs.inference.statement.markup import SYMBOL
from judge.inputs.inference.statement.matching import Match, StatementReader
from judge.inputs.inference.statement.outline import ADJECTIVES, base
from judge.inputs.inference.statement.subject import Subject, states
from judge.inputs.inference.structure import Structure

_DISTINCT = (
    r"(?i:\b(?:distinct|unique|(?:pairwise|all|are) different|no two\b.*\b(?:same|equal|coincide)"
    r"|no \w+ (?:appears|occurs) (?:twice|more than once)))"
)
_DISTINCT_POINTS = (
    rf"(?i)^(?=.*(?:point|pair\b|pairs|position|location|coordinate|cell|\[i\] *\))).*?{_DISTINCT}"
    r"|\[i\] *\) *!= *\(|\ball\b.* (?:at|in|have) different (?:point|position|location|coordinate)"
)
_PROMISE = (
    r"(?i)guarantee|\bassume|\b(?:always|never)\b|\bthere (?:is|are) (?:no|exactly|at)"
    r"|\b(?:exactly|at least|at most|between) (?:one\b|two\b|[0-9])"
)
# The word of a rule, the sign between neighbours, and the same in prose.
_ORDERS = (
    (
        "descending",
        ">",
        r"(?<!non-)\b(?:decreasing|descending|non-?increasing) order"
        r"|(?:are|is) strictly decreasing",
    ),
    (
        "sorted",
        "<",
        r"(?<!non-)\b(?:increasing|ascending|non-?decreasing) order"
        r"|\b(?:are|is) (?:sorted\b|strictly increasing|non-?decreasing)",
    ),
)
_CLASSES = {
    "a-z": r"(?i)lower[- ]?case|small (?:english|latin)|\ba\W{1,8}z\b(?-i:(?<=z))",
    "A-Z": r"(?i)upper[- ]?case|capital|\ba\W{1,8}z\b(?-i:(?<=Z))",
    "0-9": r"\bdigits\b",
}
_GRAPH_WORDS = {
    "connected": r"\b(?:is|are|be|a|an|simple|undirected|weighted|simple and),? connected\b"
    r"(?! (?:by|to|with|comp|if))|(?:reach|travel|get)\b.*\b(?:any|every) (?:other|pair|two)",
    "simple": r"\bsimple\b[\w ,]{0,30}\bgraph|graph is simple|\b(?:no|not|without|neither)\b"
    r"(?=.*\bloops?\b).*\b(?:multi|parallel|duplicate|repeated)"
    r"|at most one (?:edge|road|bridge|street|flight)"
    r"|@\w+\[i\] *, *@\w+\[i\] *[)}] *!=",
    "acyclic": r"\bacyclic|\bDAG\b|\bno (?:directed )?cycles|\bforest\b",
    "directed": r"(?<![-\w])(?:directed|one-way|unidirectional|DAG)\b|(?:road|edge|flight) from",
}


def claims(reader: StatementReader, match: Match, structure: Structure) -> tuple[Claim, ...]:
    found: list[Claim] = []
    for column in structure.format.columns:
        subject = Subject(reader, match, structure, column)
        in_words = list(_bounds_in_words(subject))
        found += bounds.Bounds(reader, match, column, in_words, subject.parallel_arrays()).claims()
        subject.claims = found
        for recognise in _RECOGNISERS:
            found += list(recognise(subject))
    return (*found, *_sums(reader, match, structure))


def promises(reader: StatementReader) -> list[str]:
    """Quotes all that restricts the input, so that what was not understood can be shown."""
    chains = [one.quote for one in reader.comparisons if not re.search(r"@[ij]\b", one.quote)]
    compared = {one.sentence for one in reader.comparisons}
    told = [one for one in reader.sections.input if re.search(_PROMISE, one)]
    is_trivial = re.compile(r"(?i)(?:is an|are|are all) integers?\W*$|:$").search
    listed = [one for one in reader.sections.constraints if not is_trivial(one)]
    in_words = [one for one in told + listed if one not in compared]
    distinct = [one for one in reader.sentences if states(_DISTINCT, one)]
    return list(dict.fromkeys(chains + in_words + distinct))


def _bounds_in_words(it: Subject) -> Iterator[Comparison]:
    """Reads "a string of length n", "at most 20 letters" and "integers between 1 and 100"."""
    between = rf"(?:between|from|at least) ({EXPRESSION}) +(?:and|to)(?: at most)? ({EXPRESSION})"
    if it.variable.is_word:
        letters = rf" +(?:{ADJECTIVES} )*(?:characters|letters|digits|symbols)"
        length = r"\blengths?\b(?: of (?:the |each )?[\w@\[\]]+)?(?: (?:is|of|are|will be))? "
        ranges = (length + between, between + letters)
        highs = (rf"{length}{AT_MOST} ({EXPRESSION})", rf"{AT_MOST} ({EXPRESSION}){letters}")
        exact = (rf"\blength[- ](?:exactly )?({EXPRESSION})", rf"(?<![\w@])({EXPRESSION}){letters}")
    elif len(it.neighbours) == 1:
        noun = r"\b(?:integers?|numbers?|values?|elements?|each)\b(?: (?:is|are|will be|all))*,? "
        ranges, highs, exact = (noun + between,), (rf"{noun}{AT_MOST} ({EXPRESSION})",), ()  # type: ignore[assignment]
    else:
        return
    for sentence in (*it.sentences, *(it.story if it.variable.is_word else ())):
        if re.search(r"(?i)\b(?:total|sum)\b", sentence):
            continue
        text = re.sub(r"\b(?:a single|one|a) (character|letter)\b(?! of)", r"1 \1s", sentence)
        for pattern in (*ranges, *highs, *exact):
            if found := re.search(pattern, text if "contains" in text else sentence):
                low = "1" if pattern in highs else found[1]
                if it.variable.is_word or pattern not in highs or "positive" in sentence:
                    yield Comparison(low, "<=", "@it", sentence, sentence)
                yield Comparison("@it", "<=", found.groups()[-1], sentence, sentence)
                return


def _sign(it: Subject) -> Iterator[Claim]:
    has_low = any(one.variable == it.variable and one.aspect is Aspect.LOW for one in it.claims)
    for word, low in (("non-?negative", "0"), ("positive", "1")):
        sentence = it.said(rf"\b{word} (?:integer|number)")
        if sentence and it.column.type is Type.INTEGER and not has_low:
            yield it.claim(Aspect.LOW, low, sentence)
            return


def _letters(it: Subject) -> Iterator[Claim]:
    """Gathers classes and quoted characters. Unless they cover the examples, some were missed."""
    if not it.variable.is_word:
        return
    seen = set("".join(it.column.all_tokens()))
    classes: dict[str, str] = {}
    singles: dict[str, str] = {}
    for sentences in (it.sentences, it.story):
        for sentence in sentences:
            classes |= {
                name: sentence for name, how in _CLASSES.items() if re.search(how, sentence)
            }
            if not classes and re.search(r"(?i)(?:english|latin) (?:letters|alphabet)", sentence):
                classes = {"a-z": sentence, "A-Z": sentence}
            quoted = re.findall(r"(?<!\w)[`'\"“‘]+([!-~])[`'\"”’]+(?!\w)", sentence)
            item = r"@?[A-Z0-9.#*()](?:'?s)?(?![\w\[]| *[<>]=)"
            listing = rf"(?:of|characters|letters|either) ({item}(?:[ ,]+(?:(?:and|or) )?{item})+)"
            for found in re.findall(listing, sentence):
                quoted += re.findall(r"[A-Z0-9#*()]|\.(?!$)", found)
            quoted += "01" if re.search(r"\bbinary\b", sentence) else ""
            singles |= dict.fromkeys(quoted, sentence)
        in_classes = spelling.letters_of(classes)
        if singles.keys() >= seen and not (singles.keys() <= set("azAZ09") and classes):
            classes, in_classes = {}, set()  # As in "the uppercase letters `A` and `B`".
        if seen <= in_classes | singles.keys():
            text = spelling.class_of(classes, singles.keys() - in_classes)
            for sentence in dict.fromkeys((*classes.values(), *singles.values())):
                yield it.claim(Aspect.LETTERS, re.sub(r"([{}])", r"\1\1", text), sentence)
            return


def _choice(it: Subject) -> Iterator[Claim]:
    """Reads "either `left`, `right` or `stop`"."""
    word = r"[`'\"“‘]+([A-Za-z]\w+)[`'\"”’]+"
    for sentence in it.sentences if it.variable.is_word else ():
        words = dict.fromkeys(re.findall(word, sentence))
        is_listing = states(r"\b(?:either|one of|is)\b.*\b(?:or|and)\b", sentence)
        is_open = re.search(r"(?i)example|e\.g\.|such as|\blike\b|\bif\b", sentence)
        if (
            is_listing
            and not is_open
            and len(words) > 1
            and words.keys() >= {*it.column.all_tokens()}
        ):
            yield it.claim(Aspect.CHOICE, "|".join(words), sentence)


def _decimal_places(it: Subject) -> Iterator[Claim]:
    pattern = r"\b([1-9][0-9]?) +(?:decimal (?:places|digits)|decimals|digits after the)"
    for sentence in it.sentences if it.column.type is Type.DECIMAL else ():
        if found := re.search(pattern, sentence):
            yield it.claim(Aspect.PLACES, found[1], sentence)


def _kind_of_number(it: Subject) -> Iterator[Claim]:
    for word in ("even", "odd", "prime") if it.column.type is Type.INTEGER else ():
        before = rf"\b{word} (?:positive )?(?:integer|number)s? +({SYMBOLS})"
        for sentence in it.sentences:
            text = sections.with_short_sequences(sentence)
            found = re.search(rf"({SYMBOLS}) (?:is|are) (?:an? |all )?{word}\b|{before}", text)
            symbols = (
                re.findall(SYMBOL, found[0]) if found and " if " not in f" {text.lower()}" else []
            )
            if any(it.match.is_called(it.variable, symbol) for symbol in symbols):
                yield it.claim(Aspect.WORD, word, sentence)


def _counted_letters(it: Subject) -> Iterator[Claim]:
    """Reads "exactly one `S`". In a file of many tests, the count restarts with each grid."""
    rows = it.table.times.variable if it.table and it.table.times else None
    if not (it.variable.is_word and rows):
        return
    pattern = r"(?:exactly|and) one (?:\w+ ){0,3}?(?:[`'\"]+([!#-&(-z])[`'\"]|@([A-Z])\b)"
    for sentence in it.reader.sentences:
        for quoted, bare in re.findall(pattern, sentence) if "exactly one" in sentence else ():
            rule = f'count "{quoted or bare}" in {{0}} per {{1}}: 1'
            yield Claim(it.variable, Aspect.RULE, rule, sentence, (it.variable, rows))


def _order(it: Subject) -> Iterator[Claim]:
    if not it.is_list or it.variable.keyword or it.variable in it.structure.format.counters():
        return
    name = base(it.match.values[it.variable].symbol) if it.variable in it.match.values else ""
    others = [one.variable for one in it.neighbours if one is not it.column]

    def is_of_it_alone(sentence: str) -> bool:
        symbols = re.findall(SYMBOL, sentence)
        names_others = any(it.match.is_called(v, symbol) for v in others for symbol in symbols)
        return name in map(base, symbols) and not names_others

    is_alone = not others or bool(it.column.length)
    own = [sentence for sentence in it.sentences if is_alone or is_of_it_alone(sentence)]
    signs = [(sign, one) for one in it.reader.sentences for sign in _steps(one, name)]
    for word, sign, in_words in _ORDERS:
        found = [(step == sign, sentence) for step, sentence in signs if step.startswith(sign)]
        if sentence := it.said(in_words, own):
            found.append(("strictly" in sentence, sentence))
        for is_strict, sentence in found:
            yield it.claim(Aspect.WORD, word, sentence)
            if is_strict:
                yield it.claim(Aspect.WORD, "distinct", sentence)
        if found:
            break
    for one in it.reader.comparisons:
        if (one.left, one.sign, one.right) == (f"{name}[i]", "!=", f"{name}[j]"):
            yield it.claim(Aspect.WORD, "distinct", one.quote)
    if sentence := it.said(_DISTINCT, own):
        yield it.claim(Aspect.WORD, "distinct", sentence)


def _steps(sentence: str, name: str) -> Iterator[str]:
    """Yields the sign between a list's value and the next, as `a_1 < ... < a_n` gives it."""
    for found in sections.sequences(sentence):
        if f"@{found['name']}" == name and (sign := found["sign"].strip(" ,")):
            runs_backwards = found["last"].isdigit() and not found["first"].isdigit()
            yield sign.translate(str.maketrans("<>", "><")) if runs_backwards else sign
    if name:
        yield from re.findall(rf"{name}\[i(?:-1)?\] *([<>]=?) *{name}\[i(?:\+1)?\]", sentence)


def _permutation(it: Subject) -> Iterator[Claim]:
    count = it.column.length or (it.table.times if it.table and len(it.neighbours) == 1 else None)
    if it.column.type is not Type.INTEGER or not (size := it.written(count)):
        return
    values = list(map(int, it.column.all_tokens()))
    is_shown = it.structure.properties[it.variable].is_permutation
    in_the_story = it.said("(?i)given a permutation", it.story) or (
        is_shown and it.said("(?i)permutation", it.reader.sections.story)
    )
    if sentence := it.said("(?i)permutation") or in_the_story:
        text = f"0..{spelling.plus(size, -1)}" if 0 in values else size
        yield it.claim(Aspect.PERMUTATION, text, sentence)


def _pairs(it: Subject) -> Iterator[Claim]:
    """Reads a tree, a graph or distinct points, in the first two columns of a table."""
    pair = it.neighbours[:2]
    are_numbers = all(one.type is Type.INTEGER and not one.length for one in pair)
    if not (it.table and are_numbers and len(pair) == 2 and it.column is pair[1]):
        return
    if it.variable.keyword:
        return
    u, v, times = pair[0].variable, it.variable, it.table.times
    everywhere = it.reader.sentences + it.reader.sections.story
    first = min(min(int(token) for one in pair for token in one.all_tokens()), 1)
    ends = [one for one in it.claims if one.variable == v and one.aspect is Aspect.HIGH]
    lows = [one.text for one in it.claims if one.variable == u and one.aspect is Aspect.LOW]
    first = 0 if "0" in lows else first
    is_first_graph = not any(claim.aspect is Aspect.GRAPH for claim in it.claims)

    def graph(kind: str, last: str, sentence: str) -> Claim:
        nodes = last if first else f"0..{last}"
        return Claim(u, Aspect.GRAPH, f"{kind} {nodes}", sentence, it.column.earlier)

    tree = it.said(r"(?i)\btree\b", it.of_its_line + everywhere)
    if times and times.plus == -1 and tree and (last := it.written(times._replace(plus=first - 1))):
        yield graph("tree", last, tree)
        return
    edges = r"(?i)\b(?:edge|road|graph|flight|bridge|link|connect|friend|cable|path|street)"
    about_edges = it.said(edges, it.of_its_line or everywhere)
    last = next((one.text for one in ends if re.fullmatch(r"\{\d+\}(-1)?", one.text)), "")
    if guessed := it.structure.graphs.get(v.line):
        last = last or it.written(Term(guessed.nodes, guessed.first - 1))
    if sentence := it.said(r"two (?:distinct|different) (?:integer|number)", it.of_its_line):
        yield it.claim(Aspect.EXCEPT, it.written(Term(u)), sentence)
    if about_edges and last and is_first_graph:
        yield graph("graph", last, about_edges)
        # A story also uses these words for what is asked, so it counts only where it is plain.
        story = [one for one in it.reader.sections.story if re.search(r"(?i)given .*graph", one)]
        for word, pattern in _GRAPH_WORDS.items():
            if sentence := it.said(pattern, it.reader.sentences + story):
                yield Claim(u, Aspect.GRAPH_WORD, word, sentence)
    elif sentence := it.said(_DISTINCT_POINTS):
        is_named = any(it.match.is_called(v, symbol) for symbol in re.findall(SYMBOL, sentence))
        tables = [it.structure.format.lines[line][0] for line in it.structure.tables]
        if is_named or sum(len(table.columns) > 1 for table in tables) == 1:
            yield Claim(v, Aspect.RULE, "{0} {1}: distinct", sentence, (u, v))


_RECOGNISERS = (
    *(_sign, _kind_of_number, _decimal_places),
    *(_choice, _letters, _counted_letters),
    *(_order, _permutation, _pairs),
)


def _sums(reader: StatementReader, match: Match, structure: Structure) -> Iterator[Claim]:
    """Reads "the sum of n and the sum of m over all test cases do not exceed 2*10^5"."""
    variables = tuple(column.variable for column in structure.format.columns)
    words = [at for at, variable in enumerate(variables) if variable.is_word]
    start = r"\b(?:[Ss]ums?|[Tt]otal)\b"
    for sentence in reader.sentences:
        for found in re.finditer(rf"{start}(.*?){AT_MOST} *({EXPRESSION})", sentence):
            summed = re.split(r"\b(?:over|across|in all|for all|among)\b", found[1])[0]
            if "log" in summed:
                continue
            terms = re.findall(EXPRESSION, sections.with_short_sequences(summed))
            if "length" in summed:
                terms = [f"|{term}|" for term in terms]
            texts = [bounds.translated(term, match, variables) for term in terms]
            if "length" in summed and not terms and words:
                texts = ["+".join(f"len({{{at}}})" for at in words)]
            most = bounds.translated(found[2], match, variables)
            for text in filter(None, texts) if most else ():
                if "{" in text:
                    rule = f"sum {text}: {most}"
                    yield Claim(variables[0], Aspect.RULE, rule, sentence, variables)
