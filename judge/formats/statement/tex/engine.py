"""plasTeX, held to what a statement may do.

It opens no file: one that the statement names comes from `Document.fetch`. No name in a statement
leads to a Python module or a program. Conditionals are skipped as TeX skips them, since that is
where juries keep their notes.
"""

from collections.abc import Callable
from typing import Any

import plasTeX
from plasTeX.Base.TeX.Primitives import IfCommand
from plasTeX.Context import Context
from plasTeX.TeX import TeX
from plasTeX.Tokenizer import Token

# These are far more than a statement needs, and are used up in a second or two.
_MOST_COMMANDS = 40_000
_MOST_TOKENS = 200_000
# A redefinition of one of these sets its looks, in commands that only LaTeX itself has.
_KEPT = {"section", "subsection", "subsubsection", "paragraph", "begin", "end", "par"}


class Endless(BaseException):
    """The statement has used up its budget. It is no Exception, since plasTeX swallows some."""


class Definitions(Context):
    """What each command means at the present point."""

    def meaning(self, name: str | None) -> Any:
        """The class of a command, or None if nothing has defined it."""
        found = self.top.get(name)
        is_unknown = not found or issubclass(found, plasTeX.UnrecognizedMacro)
        return None if is_unknown or name in ("undefined", "@undefined") else found

    def is_conditional(self, name: str) -> bool:
        """An unknown \\ifsomething is taken for one: a contest's own class has declared it."""
        if found := self.meaning(name):
            return issubclass(found, (IfCommand, plasTeX.NewIf))
        return name.startswith("if")

    def forget(self, name: str) -> None:
        for scope in self.contexts if name not in _KEPT else ():
            scope.pop(name, None)

    # plasTeX would ignore a new definition of any command that it has built in.
    def newcommand(self, name: str, *arguments: Any, **options: Any) -> None:
        self.forget(name)
        super().newcommand(name, *arguments, **options)

    def newenvironment(self, name: str, *arguments: Any, **options: Any) -> None:
        if name != "document":
            self.forget(name)
            super().newenvironment(name, *arguments, **options)

    def newif(self, name: str, initial: bool = False) -> None:
        self.forget(name)
        super().newif(name, initial)

    def loadPackage(self, tex: "Reader", file_name: str, options: Any = None) -> bool:
        """Reads a package that lies beside the statement. `commands` stands in for any other."""
        if file_name.endswith(".sty") and file_name not in (*self.packages, "olymp.sty"):
            self.packages[file_name] = {}
            if (text := tex.ownerDocument.fetch(file_name)) is not None:
                tex.input(f"\\makeatletter {text}\n\\makeatother ")
        return True


class Document(plasTeX.TeXDocument):
    def __init__(self, fetch: Callable[[str], str | None], constants: dict[str, str]) -> None:
        """`fetch` gives the text of a file, or None if the statement may not read it."""
        super().__init__(context=Definitions(load=True))
        self.charsubs: list[str] = []  # `convert` makes the ligatures, since code has none
        self.fetch = fetch
        self.constants = constants
        self.cuts_listings = False  # by a setting or a style, which are not followed
        self.faults: list[str] = []
        self.commands = self.tokens = 0
        self._source: Any = None
        self._last_command = ""

    def read(self, source: str) -> Any:
        reader = Reader(self).input(source)
        self._source = reader.inputs[0][0]
        return reader.parse(self.createDocumentFragment())

    def place(self) -> str:
        return f"at \\{self._last_command}, near line {self._source.lineNumber}"

    def fault(self, text: str) -> None:
        self.faults.append(text)

    def createElement(self, name: str) -> Any:
        self.commands += 1
        if self.commands > _MOST_COMMANDS:
            raise Endless
        if name.isalpha() and name not in ("bgroup", "egroup", "par"):
            self._last_command = str(name)
        if not self.context.meaning(name) and self.context.is_conditional(name):
            self.fault(f"\\{name} is not known, so it is taken as false")
            self.context.newif(name)
        return super().createElement(name)


class Reader(TeX):
    is_negated = False  # by \unless, for the next conditional

    def kpsewhich(self, name: str) -> str:
        """plasTeX asks this for every file that it would open, and would run a program for it."""
        raise FileNotFoundError(name)

    def pushTokens(self, tokens: Any) -> None:
        tokens = list(tokens or ())
        self.ownerDocument.tokens += len(tokens)
        if self.ownerDocument.tokens > _MOST_TOKENS:
            raise Endless
        super().pushTokens(tokens)

    def processIfContent(self, which: bool | int, debug: bool = False) -> None:
        r"""Skips to the chosen branch. The \else or \or that ends it then skips the rest.

        plasTeX's own way would read that branch ahead, which spoils any verbatim text in it, and
        would take the sign \iff for the start of another conditional.
        """
        branch = int(which == self.is_negated) if isinstance(which, bool) else which
        self.is_negated = False
        while branch and self.skip_branch() == "or":
            branch -= 1

    def skip_branch(self) -> str:
        r"""Skips past the next \or, \else or \fi of this conditional, and says which it was."""
        depth, previous = 0, ""
        for token in self.itertokens():
            name = str(token.macroName or "")
            if previous != "newif" and self.ownerDocument.context.is_conditional(name):
                depth += 1
            elif name in ("or", "else", "fi") and not depth:
                return name
            elif name == "fi" or (name == "repeat" and depth):  # a loop's test ends so
                depth -= 1
            previous = name
        self.ownerDocument.fault("an \\if has no \\fi, so all that follows it is hidden")
        return "fi"

    def readNumber(self, *arguments: Any, **options: Any) -> Any:
        """plasTeX's own runs the command after the digits, even one that is about to be skipped."""
        digits = ""
        self.readOptionalSpaces()
        for token in self.itertokens():
            meaning = self.ownerDocument.context.meaning(token.macroName)
            is_macro = meaning and issubclass(meaning, (plasTeX.NewCommand, plasTeX.Definition))
            if is_macro and not digits:
                self.pushTokens(self.ownerDocument.createElement(token.macroName).invoke(self))
            elif token.catcode == Token.CC_OTHER and token in "0123456789":
                digits += token
            else:
                self.pushToken(None if token.catcode == Token.CC_SPACE else token)
                break
        return plasTeX.number(int(digits)) if digits else super().readNumber(*arguments, **options)

    def readToken(self, *arguments: Any, **options: Any) -> Any:
        argument, source = super().readToken(*arguments, **options)
        if source and not self.inputs:
            self.ownerDocument.fault("a { has no }, so what follows it may be missing")
        return argument, source

    def peek(self) -> Any:
        """The next token that is not a space, or None."""
        self.readOptionalSpaces()
        token = next(self.itertokens(), None)
        self.pushToken(token)
        return token

    def read_verbatim(self, is_whole: Callable[[str], object]) -> str:
        """Reads characters as they stand, until `is_whole` accepts the text so far."""
        context, text = self.ownerDocument.context, ""
        context.push()
        context.setVerbatimCatcodes()
        for token in self.itertokens():
            is_command = token.catcode == Token.CC_ESCAPE  # it was read ahead, as an argument
            text += token.source.rstrip(" ") if is_command else str(token)
            if is_whole(text):
                break
        else:
            self.ownerDocument.fault("a comment, a drawing or a verbatim text never ends")
        context.pop()
        return text
