"""Splits the blocks of a C++ source into statements, from its brackets and first words alone.

A grammar loses its way in contest code, where `rep(i, 0, n) { ... }` is a loop. This reader knows
which macros begin loops, and takes anything that it does not recognise for a declaration.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.languages import lexer
from judge.languages.quirks.c.syntax import SYNTAX

_DIRECTIVE = re.compile(r"(?m)^[ \t]*+#.*")
_DEFINE = re.compile(r"(?m)^[ \t]*+#[ \t]*+define[ \t]++(\w++)(?:\([^()]*+\))?[ \t]*+(\w*+)")
# What comes before the brace of a block, and not before that of a class or a list of values.
_BEFORE_BLOCK = re.compile(
    r"(?:\)(?>\s*+(?:const|noexcept|mutable|override))*+(?:\s*+->[^;{}()=]++)?"
    r"|\b(?:else|do|try))\s*+\Z"
)
_LABEL = re.compile(r"(?:case\b(?>[^:;]|::)*+|\w++\s*+):(?!:)")
_JUMPS = ("return", "break", "continue", "goto", "throw", "delete", "do")
_EXPRESSION = re.compile(r"\+\+|--|[*(;]|[\w:]++\s*+(?:[=[.(]|->|\+\+|--|<<|>>|[-+*/%&|^]=)")
_TYPE_WORD = re.compile(r"auto|bool|char|short|int|long|float|double|decltype|typeof|alignas|__\w+")
# These two read a declaration whose brackets have been emptied, as in `long long a, b[], c = 1`.
_TYPE = re.compile(
    r"(?!(?:static|extern|thread_local|register|typedef|using|else)\b)"
    r"(?:(?:unsigned|signed|long|short|struct)\s++)*[\w:]++(?:\s*+<[^;=]*>)?(?=[\s*]*+\w)"
)
_WITHOUT_VALUE = re.compile(r"[\s*]*+(\w++)\s*+(?>\[\s*+\]\s*+)*+")


class Unbalanced(Exception):
    """The brackets of a source do not pair up, as may happen round an `#ifdef`."""


class Statement(NamedTuple):
    start: int
    end: int
    may_declare: bool  # a name that the statements after it can use


class Block(NamedTuple):
    head: str  # the code before its brace, such as a function's signature
    start: int  # just after its opening brace
    end: int  # at its closing brace


class Statements:
    def __init__(self, text: str, other_files: Iterable[str] = ()) -> None:
        """Macros are also taken from the `other_files`. Raises Unbalanced."""
        masked = lexer.masked(text, SYNTAX)
        self.directives = [found.start() for found in _DIRECTIVE.finditer(masked)]
        self.code = _DIRECTIVE.sub(lambda found: " " * len(found[0]), masked)
        self._closing = _pairs(self.code)
        everything = "\n".join([*(lexer.masked(other, SYNTAX) for other in other_files), masked])
        for directive in _DIRECTIVE.findall(everything):
            _pairs(directive)
        self._macros, self._loops = set[str](), {"for", "while"}
        for name, first_word in _DEFINE.findall(everything):
            self._macros.add(name)
            if first_word in self._loops:
                self._loops.add(name)
        self.blocks = list(self._blocks())  # an outer one comes before those inside it
        self._statements = {block: list(self._split(block)) for block in self.blocks}

    def of(self, block: Block) -> list[Statement]:
        return self._statements[block]

    def has_loop(self, start: int, end: int) -> bool:
        return not self._loops.isdisjoint(re.findall(r"\w+", self.code[start:end]))

    def unset_variables(self, statement: Statement) -> list[str]:
        """The local variables that a statement declares with no initialiser, and does not use."""
        text = self._outside_brackets(statement.start, statement.end).removesuffix(";")
        if not (statement.may_declare and (kind := _TYPE.match(text))):
            return []
        declarators = text[kind.end() :].partition("<")[0].split(",")
        words = re.findall(r"\w+", self.code[statement.start : statement.end])
        bare = filter(None, map(_WITHOUT_VALUE.fullmatch, declarators))
        return [one[1] for one in bare if words.count(one[1]) == 1 and one[1] not in self._macros]

    def _blocks(self) -> Iterator[Block]:
        for opening in sorted(at for at in self._closing if self.code[at] == "{"):
            before = max(self.code.rfind(mark, 0, opening) for mark in ";{}")
            if _BEFORE_BLOCK.search(head := self.code[before + 1 : opening]):
                yield Block(head, opening + 1, self._closing[opening])

    def _split(self, block: Block) -> Iterator[Statement]:
        at = block.start
        while (at := self._skip_space(at)) < block.end:
            yield (statement := self._statement(at, block.end))
            at = statement.end

    def _statement(self, start: int, limit: int) -> Statement:
        """The statement that begins at `start`. A label counts as one."""
        code, word = self.code, self._word(start)
        after_word = self._skip_space(start + len(word))
        if code.startswith("{", start):
            return Statement(start, self._closing[start] + 1, False)
        if label := _LABEL.match(code, start, limit):
            return Statement(start, label.end(), True)
        if (word in ("if", "switch") or word in self._loops) and code.startswith("(", after_word):
            end = self._statement(self._skip_space(self._closing[after_word] + 1), limit).end
            if word == "if" and self._word(after := self._skip_space(end)) == "else":
                end = self._statement(self._skip_space(after + len("else")), limit).end
            return Statement(start, end, False)
        end = self._statement(after_word, limit).end if word == "do" else start
        while end < limit and code[end] != ";":
            end = self._closing.get(end, end) + 1
        may_be_type = word in self._macros or _TYPE_WORD.fullmatch(word)
        is_plain = word in _JUMPS or (_EXPRESSION.match(code, start) and not may_be_type)
        return Statement(start, min(end + 1, limit), not is_plain)

    def _outside_brackets(self, start: int, end: int) -> str:
        parts = []
        while start < end:
            closing = self._closing.get(start)
            parts.append(self.code[start] + (self.code[closing] if closing else ""))
            start = (closing or start) + 1
        return "".join(parts)

    def _word(self, at: int) -> str:
        found = re.compile(r"\w+").match(self.code, at)
        return found[0] if found else ""

    def _skip_space(self, at: int) -> int:
        found = re.compile(r"\S").search(self.code, at)
        return found.start() if found else len(self.code)


def _pairs(code: str) -> dict[int, int]:
    """Where the bracket that opens at each offset closes. Raises Unbalanced."""
    closing, waiting = {}, []
    for found in re.finditer(r"[(){}[\]]", code):
        if found[0] in "({[":
            waiting.append(found.start())
        elif waiting and code[waiting[-1]] + found[0] in ("()", "{}", "[]"):
            closing[waiting.pop()] = found.start()
        else:
            raise Unbalanced
    if waiting:
        raise Unbalanced
    return closing
