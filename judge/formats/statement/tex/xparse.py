r"""\NewDocumentCommand and its kin, which list a macro's arguments by letters, as in `s O{1} m`.

A macro with a letter that is not known here is left out, arguments and all, since it may drop them.
"""

import re
from typing import Any, NamedTuple

import plasTeX
from plasTeX.Tokenizer import BeginGroup, EndGroup, EscapeSequence, Other, Token, Tokenizer

from judge.formats.statement.tex.engine import Document, Reader

Tokens = list[Any]

_NO_VALUE = "-NoValue-"
_TRUE, _FALSE = "BooleanTrue", "BooleanFalse"
_GROUP = r"\{(?:\\.|[^\\{}]|\{(?:\\.|[^\\{}]|\{[^{}]*\})*\})*\}"
_PARAMETER = re.compile(
    r"(?s)[\s+!]*(?:(?P<plain>[mvbosg])|t(?P<sign>[^\\{\s])|[rd](?P<pair>[^\\{\s]{2})"
    rf"|(?:[OG]|[RD](?P<defaulted>[^\\{{\s]{{2}}))\s*(?P<default>{_GROUP}))\s*"
)
_MARKS = {"o": "[]", "O": "[]", "g": "{}", "G": "{}", "s": "*"}


class Parameter(NamedTuple):
    letter: str
    marks: str  # the sign that may be given, or the two that enclose the argument
    default: str


class Macro(plasTeX.NewCommand):
    """A command or an environment that the statement has defined in this way."""

    parameters: list[Parameter] | None  # None if they cannot be read
    ending: Tokens
    endings: list[Tokens]  # of the environments that are open, each with its arguments filled in

    def invoke(self, reader: Reader) -> Tokens:
        if self.macroMode == self.MODE_END:
            return [*self.endings.pop(), EndGroup(" ")] if self.endings else []
        if self.parameters is None:
            return self._left_out(reader)
        given = [None, *(self._argument(reader, one) for one in self.parameters)]
        tokens: Tokens = plasTeX.expandDef(self.definition, given)
        if self.macroMode == self.MODE_NONE:
            return tokens
        self.endings.append(plasTeX.expandDef(self.ending, given))
        return [BeginGroup(" "), *tokens]

    def _argument(self, reader: Reader, parameter: Parameter) -> Tokens:
        letter, marks, default = parameter
        if letter == "m":
            return reader.readArgument() or []
        if letter == "b":
            return _body(reader, self.nodeName)
        if letter == "v":
            whole = re.compile(r"(?s)\s*+(?:\{(.*)\}|([^{])(.*)\2)")
            found = whole.fullmatch(reader.read_verbatim(whole.fullmatch))
            return list(map(Other, found[1] or found[3] or "")) if found else []
        is_given = _comes_next(reader, marks[0])
        if len(marks) == 1:
            if is_given:
                reader.readArgument(marks)
            return [EscapeSequence(_TRUE if is_given else _FALSE)]
        if is_given:
            return reader.readArgument(None if marks == "{}" else marks) or []
        return list(Tokenizer(default, self.ownerDocument.context))

    def _left_out(self, reader: Reader) -> Tokens:
        name = self.nodeName
        self.ownerDocument.fault(f"\\{name} is left out: it takes a kind of argument not read here")
        if self.macroMode == self.MODE_BEGIN:
            _body(reader, name)
            return []
        while mark := next((one for one in "{[*^_" if _comes_next(reader, one)), None):
            reader.readArgument({"{": None, "[": "[]"}.get(mark, mark))
            if mark in "^_":
                reader.readArgument()
        return []


class Definer(plasTeX.Command):
    def invoke(self, reader: Reader) -> Tokens:
        context, is_environment = self.ownerDocument.context, "Environment" in self.nodeName
        name = str(reader.readArgument(type=str if is_environment else "cs"))
        attributes = {
            "parameters": _parameters(reader.source(reader.readArgument() or [])),
            "definition": reader.readArgument(),
            "ending": reader.readArgument() if is_environment else [],
            "endings": [],
        }
        if not self.nodeName.startswith("Provide") and name != "document":
            context.forget(name)
        if not context.meaning(name):
            context.addGlobal(name, type(name, (Macro,), attributes))
        return []


class Test(plasTeX.NewCommand):
    r"""Such as \IfNoValueTF. Its name says what it asks, and which branches it has."""

    question = branches = ""

    def invoke(self, reader: Reader) -> Tokens:
        text = reader.source(reader.readArgument() or []).strip()
        answers = {"NoValue": text == _NO_VALUE, "Value": text != _NO_VALUE, "Blank": not text}
        holds = answers.get(self.question, text == f"\\{_TRUE}")
        given = {branch: reader.readArgument() for branch in self.branches}
        return given.get("T" if holds else "F") or []


def define(document: Document) -> None:
    for verb in ("New", "Renew", "Provide", "Declare"):
        for kind in ("DocumentCommand", "ExpandableDocumentCommand", "DocumentEnvironment"):
            document.context.addGlobal(verb + kind, type(verb + kind, (Definer,), {}))
    for question in ("NoValue", "Value", "Blank", "Boolean"):
        for branches in ("T", "F", "TF"):
            name, attributes = (
                f"If{question}{branches}",
                {"question": question, "branches": branches},
            )
            document.context.addGlobal(name, type(name, (Test,), attributes))


def _parameters(letters: str) -> list[Parameter] | None:
    parameters, letters = [], letters.strip()
    while found := _PARAMETER.match(letters):
        letter = found[0].lstrip("+! ")[0]
        marks = found["sign"] or found["pair"] or found["defaulted"] or _MARKS.get(letter, "")
        default = found["default"][1:-1] if found["default"] else _NO_VALUE
        parameters.append(Parameter(letter, marks, default))
        letters = letters[found.end() :]
    return None if letters else parameters


def _comes_next(reader: Reader, mark: str) -> bool:
    """Looks past spaces, and leaves them, since they are text if no argument follows."""
    ahead = []
    for token in reader.itertokens():
        ahead.append(token)
        if token.catcode != Token.CC_SPACE:
            break
    reader.pushTokens(ahead)
    return bool(ahead) and ahead[-1].catcode != Token.CC_ESCAPE and str(ahead[-1]) == mark


def _body(reader: Reader, name: str) -> Tokens:
    r"""Reads an environment's text, up to its \end, which is left to be read."""
    body: Tokens = []
    depth = 1
    for token in reader.itertokens():
        piece = [token]
        if token.macroName in ("begin", "end") and _comes_next(reader, "{"):
            argument = reader.readArgument() or []
            piece += [BeginGroup("{"), *argument, EndGroup("}")]
            if reader.source(argument) == name:
                depth += 1 if token.macroName == "begin" else -1
        if not depth:
            reader.pushTokens(piece)
            return body
        body += piece
    reader.ownerDocument.fault(f"the environment {name} never ends")
    return body
