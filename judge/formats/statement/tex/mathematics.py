"""Takes each formula whole, as TeX for `formulas` to convert. Only its macros are expanded."""

import re
from typing import Any

import plasTeX
from plasTeX.Base.TeX.Primitives import IfCommand
from plasTeX.Tokenizer import EscapeSequence, Token

from judge.formats.statement.tex.engine import Reader

ENVIRONMENTS = ("equation", "eqnarray", "align", "alignat", "flalign", "gather", "multline")
_EXPANDED = (plasTeX.NewCommand, plasTeX.Definition, plasTeX.IgnoreCommand, plasTeX.NewIf)
_ALSO_EXPANDED = ("csname", "expandafter", "else", "or", "fi")


class Formula(plasTeX.Command):
    """A formula that has been read, and the base of the commands that start one."""

    tex = ""
    is_display = False

    def read(self, reader: Reader, closer: str) -> None:
        """Reads up to `closer`, outside any braces. A formula cannot outlast its paragraph."""
        document, text, depth = self.ownerDocument, "", 0
        for token in reader.itertokens():
            name = token.macroName if token.catcode == Token.CC_ESCAPE else None
            if name == "par":
                break
            meaning = document.context.meaning(name)
            if name in _ALSO_EXPANDED or (meaning and issubclass(meaning, (*_EXPANDED, IfCommand))):
                reader.pushTokens(document.createElement(name).invoke(reader))
                continue
            depth += (token.catcode == Token.CC_BGROUP) - (token.catcode == Token.CC_EGROUP)
            source = _source(token, meaning)
            text += " " * bool(source[:1].isalnum() and re.search(r"\\[A-Za-z]+$", text[-40:]))
            text += source
            if depth <= 0 and text.endswith(closer) and source != "\\$":
                self.tex = text.removesuffix(closer).strip()
                return
        self.tex = text.strip()
        document.fault(f"the formula that starts with {self.tex[:30]} has no {closer}")


def _source(token: Any, meaning: Any) -> str:
    if token.catcode != Token.CC_ESCAPE:
        return str(token)
    name = str(plasTeX.macroName(meaning) if meaning else token.macroName)  # \let gives two names
    name = "active::~" if name == " " else name  # a space that outlasts `strip`
    return name.removeprefix("active::") if name.startswith("active::") else f"\\{name}"


class Dollar(Formula):
    macroName = "active::$"

    def invoke(self, reader: Reader) -> None:
        following = next(reader.itertokens(), None)
        self.is_display = following is not None and following.catcode == Token.CC_MATHSHIFT
        if not self.is_display:
            reader.pushToken(following)
        self.read(reader, "$$" if self.is_display else "$")


class Bracket(Formula):
    def invoke(self, reader: Reader) -> None:
        self.is_display = self.nodeName == "["
        self.read(reader, "\\]" if self.is_display else "\\)")


class Argument(Formula):
    def invoke(self, reader: Reader) -> None:
        reader.pushTokens([*reader.readArgument(), EscapeSequence(")")])
        self.read(reader, "\\)")


class Environment(Formula):
    def invoke(self, reader: Reader) -> None:
        name, self.macroMode = self.nodeName, self.MODE_NONE
        self.is_display = name != "math"
        self.read(reader, f"\\end{{{name}}}")
        if name in ENVIRONMENTS:
            rows = [self.tex] if name in ("equation", "multline") else _rows(self.tex)
            self.tex = "\\\\".join(map(self._numbered, rows))
        if name.rstrip("*") in ENVIRONMENTS[1:]:
            starred = name.rstrip("*") + "*"
            self.tex = f"\\begin{{{starred}}}{self.tex}\\end{{{starred}}}"

    def _numbered(self, row: str) -> str:
        """Gives a row the next number, and tells that number to its labels."""
        if not row.strip() or re.search(r"\\(?:nonumber|notag)\b", row):
            return row
        document = self.ownerDocument
        if tag := re.search(r"\\tag\*?\{([^{}]*)\}", row):
            number = tag[1]
        else:
            document.context.counters["equation"].stepcounter()
            number = str(document.context.counters["equation"].value)
            row += f"\\qquad({number})"
        for label in re.findall(r"\\label\{([^{}]*)\}", row):
            target = document.createElement("relax")
            target.ref = document.createTextNode(number)
            document.context.label(label, target)
        return row


def _rows(tex: str) -> list[str]:
    """Splits at each line break that is not within a matrix or braces."""
    rows, depth = [""], 0
    for piece in re.findall(r"(?s)\\begin\b|\\end\b|\\.|.", tex):
        depth += (piece in ("\\begin", "{")) - (piece in ("\\end", "}"))
        if piece == "\\\\" and not depth:
            rows.append("")
        else:
            rows[-1] += piece
    return rows
