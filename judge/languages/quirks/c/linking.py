"""Reads which names a linker found no definition of, and says so in terms of the source."""

import re
from collections.abc import Iterator

from judge.languages import slips
from judge.languages.slips import Source

_UNDEFINED = (
    r"(?m)undefined reference to [`'‘](.+)['’]$"  # GNU ld and gold
    r"|undefined symbol: (.+)$"  # lld and mold
    r'|^ +"_?(.+)", referenced from:$'  # macOS
)
_TABLE_OF_CLASS = r"^(?:vtable|typeinfo|VTT) for "
_LANDMARK = r"[{};]|\b(?P<word>\w++)(?P<gap>\s*+)"
_STATEMENT_WORDS = ("return", "else", "do", "new", "throw", "and", "or", "not")
_COMMON = ("printf", "scanf", "puts", "getchar", "putchar", "strlen", "strcmp", "malloc", "sqrt")
_MOST_EXPLAINED = 5


def undefined_names(said: str) -> list[str]:
    """Each name once. Of `int A::f<int>(long) const`, it is `A::f`."""
    symbols = (found[found.lastindex or 0] for found in re.finditer(_UNDEFINED, said))
    return list(dict.fromkeys(filter(None, map(_name, symbols))))


def _name(symbol: str) -> str:
    """A class whose first virtual function is missing is reported as `vtable for CLASS`."""
    symbol = symbol.replace("(anonymous namespace)::", "")
    if operator := re.search(r"\boperator(?:\(\)|[^\w\s(]+)", symbol):
        return operator[0]
    kept, depth = [], 0
    for letter in symbol:
        depth += letter in "<["
        kept.append("" if depth else letter)
        depth -= letter in ">]"
    bare = "".join(kept).partition("(")[0]
    if re.match(_TABLE_OF_CLASS, bare):
        return re.sub(_TABLE_OF_CLASS, "vtable for ", bare)
    return bare.rpartition(" ")[2]


def sentences(names: list[str], files: list[Source]) -> Iterator[str]:
    """One for each of these undefined names that the solution's own files mention."""
    known = [found[1] for _, found in slips.find(r"\b([^\W\d]\w*+)\s*+\(", files)]
    known = [one for one in (*known, *_COMMON) if one not in names]
    for name in names[:_MOST_EXPLAINED]:
        if owner := name.partition("vtable for ")[2]:
            yield f"`{owner}` declares a virtual function that is never defined."
        elif name.startswith("operator"):
            yield f"`{name}` is declared and used, but never defined with those parameters."
        elif place := _place_of_use(word := name.rpartition("::")[2], files):
            advice = _advice(name, word, files, known)
            yield f"`{name}` ({place}) is used, but never defined.{advice}"


def _advice(name: str, word: str, files: list[Source], known: list[str]) -> str:
    definition = rf"\b{re.escape(word)}\s*+\([^(){{}};]*+\)\s*+(?:const\s*+)?\{{"
    for file, found in slips.find(definition, files):
        what = "class and its parameters" if "::" in name else "parameters, `static` and `inline`"
        return f" The `{word}` at {file.place(found.start())} does not match: check its {what}."
    near = slips.near_name(word, known)
    return near and f" Did you mean `{near}`?"


def _place_of_use(word: str, files: list[Source]) -> str:
    """The first mention that looks like a use, or else the first of all, or else "".

    The linker knows no lines. A use lies within braces, and does not follow a type's name.
    """
    first = ""
    for file in files:
        depth, end_of_type = 0, -1
        for found in re.finditer(_LANDMARK, file.code):
            depth += (found[0] == "{") - (found[0] == "}")
            if found["word"] == word:
                if depth > 0 and found.start() != end_of_type:
                    return file.place(found.start())
                first = first or file.place(found.start())
            if found["word"] and found["word"] not in _STATEMENT_WORDS:
                end_of_type = found.end()
    return first
