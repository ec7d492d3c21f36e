"""Finds the sentences of a statement that are about one variable.

A sentence is about a variable if it has its symbol. One with no symbol of a list or a word, such as
"All of them are distinct", is about the line that the statement was telling of.
"""

import re

from judge.inputs.inference import spelling
from judge.inputs.inference.claims import Aspect, Claim
from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.layout import Term, Variable
from judge.inputs.inference.statement import sections
from judge.inputs.inference.statement.markup import SYMBOL
from judge.inputs.inference.statement.matching import Match, StatementReader
from judge.inputs.inference.structure import Structure

_DOUBT = r"(?i)\bnot necessar|\bnot guaranteed|\b(?:may|might|can|could)\b(?! assume| be assumed)"


def states(pattern: str, sentence: str) -> bool:
    """Whether the sentence states something, and does not merely allow it."""
    found = re.search(pattern, sentence)
    return bool(found and not re.search(_DOUBT, sentence[: found.end()]))


class Subject:
    """A variable, with the sentences about it."""

    def __init__(
        self, reader: StatementReader, match: Match, structure: Structure, column: Column
    ) -> None:
        self.reader, self.match, self.structure, self.column = reader, match, structure, column
        self.variable = own = column.variable
        self.claims: list[Claim] = []  # Those made so far, of any variable.
        self.table = structure.tables.get(own.line)
        self.is_list = bool(column.length or self.table)
        columns, counters = structure.format.columns, structure.format.counters()
        self.neighbours = [
            other
            for other in columns
            if (other.variable.line, other.variable.keyword) == (own.line, own.keyword)
        ]
        line = match.lines.get(own.line)
        self.of_its_line = line.sentences if line else []
        rivals = [
            other.variable
            for other in columns
            if other.variable.is_word == own.is_word
            and (own.is_word or other.variable not in counters)
            and (own.is_word or other.length or other.variable.line in structure.tables)
        ]
        is_only_one = {rival.line for rival in rivals} == {own.line}
        of_other_lines = {
            s for one in match.lines.values() if one is not line for s in one.sentences
        }

        def is_about(sentence: str) -> bool:
            symbols = re.findall(SYMBOL, sections.with_short_sequences(sentence))
            named = {v for v in (own, *rivals) if any(match.is_called(v, s) for s in symbols)}
            if sentence in of_other_lines and sentence not in self.of_its_line:
                return is_only_one and own.is_word
            return own in named if named else is_only_one or sentence in self.of_its_line

        self.sentences = list(filter(is_about, reader.sentences))
        self.story = list(filter(is_about, reader.sections.story))

    def parallel_arrays(self) -> list[Variable]:
        """Returns the arrays of numbers on earlier lines that have its own length."""
        return [
            other.variable
            for other in self.structure.format.columns
            if other.length and other.length == self.column.length
            if other.variable.line < self.variable.line and other.type is Type.INTEGER
            if other.variable.line not in self.structure.tables
        ]

    def said(self, pattern: str, sentences: list[str] | None = None) -> str:
        """Returns the first sentence that states something, if there is one."""
        among = self.sentences if sentences is None else sentences
        return next((sentence for sentence in among if states(pattern, sentence)), "")

    def claim(self, aspect: Aspect, text: str, sentence: str) -> Claim:
        return Claim(self.variable, aspect, text, sentence, self.column.earlier)

    def written(self, term: Term | None) -> str:
        """A term as a claim's text; "" if it does not stand for an earlier value."""
        if not (term and term.variable in self.column.earlier and term.times == 1):
            return ""
        return spelling.plus(f"{{{self.column.earlier.index(term.variable)}}}", term.plus)
