"""Finds the comments and strings of a source, in any language that a `Syntax` describes.

The lexer moves through the text once, and never goes back. In code, it searches for the nearest
opening of any form. Inside a form, it searches for the nearest escape, nested opening, hole or
closing. A hole is the code in `${...}`: the string round it waits on a stack until the hole ends,
so nesting needs no recursion. A form that is never closed runs to the end of its line or of the
text, as it does for a compiler, and is not tried again as something else.

Time and memory are therefore linear in the text, provided that a table keeps one rule: a pattern
that can read far must either keep what it has read, or be unable to start again inside it.
"""

import functools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.languages.syntax import Form, Kind, Syntax


class Piece(NamedTuple):
    kind: Kind
    start: int
    end: int


def pieces(text: str, syntax: Syntax) -> Iterator[Piece]:
    """The comments, strings and splices, in order and with their delimiters.

    A string with holes gives one piece for each stretch between them. A comment that ends with
    its line does not include the line's end.
    """
    forms = syntax.forms
    if syntax.dialect and re.search(syntax.dialect[0], text):
        forms = syntax.dialect[1]
    return _Lexer(text, forms).pieces() if forms else iter(())


def masked(text: str, syntax: Syntax, *, strings: bool = True) -> str:
    """The code alone, with everything at the same offset as in the text.

    Comments and splices become spaces, and so do the line ends inside them. Unless `strings` is
    false, each string becomes one `"` and then apostrophes, which `languages.STRING` matches.
    """
    parts: list[str] = []
    done = 0
    for kind, start, end in pieces(text, syntax):
        if kind != "string":
            parts += text[done:start], " " * (end - start)
            done = end
        elif strings:
            parts += text[done:start], '"'.ljust(end - start, "'")
            done = end
    return "".join([*parts, text[done:]])


def edited(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with each stretch replaced. An edit is a start, an end and the new text.

    The lines that follow an edit keep their numbers.
    """
    parts: list[str] = []
    done = 0
    for start, end, replacement in sorted(edits):
        parts += text[done:start], replacement + "\n" * text.count("\n", start, end)
        done = end
    return "".join([*parts, text[done:]])


class _Open:
    """A form whose closing is still to come."""

    __slots__ = ("brackets", "depth", "form", "mark")

    def __init__(self, form: Form, mark: str | None) -> None:
        self.form, self.mark = form, mark
        self.depth = 1  # how many closings it needs
        self.brackets = 0  # how many are open in its present hole


class _Lexer:
    def __init__(self, text: str, forms: tuple[Form, ...]) -> None:
        self._text, self._forms = text, forms
        self._at = 0
        self._in_holes: list[_Open] = []  # the strings round this place, outermost first
        self._on_next_line: deque[_Open] = deque()
        self._before = ""  # the end of the code so far, in which a string is one `"`

    def pieces(self) -> Iterator[Piece]:
        text, openings = self._text, _openings(self._forms, with_punctuation=False)
        while self._at < len(text):
            is_waiting = self._in_holes or self._on_next_line
            pattern = _openings(self._forms, with_punctuation=True) if is_waiting else openings
            if not (found := pattern.search(text, self._at)):
                return
            self._remember(text[self._at : found.start()])
            self._at = found.end()
            if found.lastgroup:
                piece = self._open(self._forms[int(found.lastgroup[1:])], found.start())
            else:
                piece = self._punctuation(found[0], found.start())
            if piece and piece.kind != "code":
                yield piece

    def _open(self, form: Form, start: int) -> Piece | None:
        if form.not_after and _compiled(rf"(?:{form.not_after})\Z").search(self._before):
            self._at = start + 1
            self._remember(self._text[start])
            return None
        has_mark = form.after_mark is not None
        opening = _compiled(form.opening).match(self._text, start) if has_mark else None
        opened = _Open(form, opening[1] if opening else None)
        if form.next_line:
            self._on_next_line.append(opened)
        if form.closing and not form.next_line:
            return self._read(opened, start)
        self._remember('"' if form.kind in ("string", "code") else " ")
        return Piece(form.kind, start, self._at)

    def _punctuation(self, character: str, start: int) -> Piece | None:
        """Goes back into a string, if this character ends its hole or the line that opened it."""
        if character == "\n" and self._on_next_line:
            self._at = start
            return self._read(self._on_next_line.popleft(), start)
        if self._in_holes:
            string = self._in_holes[-1]
            if not string.brackets and character in string.form.hole_ends:
                return self._read(self._in_holes.pop(), start)
            if character in "([{":
                string.brackets += 1
            elif character in ")]}" and string.brackets:
                string.brackets -= 1
        self._remember(character)
        return None

    def _read(self, opened: _Open, start: int) -> Piece:
        """Reads on to the form's end, or to its next hole."""
        text, form, landmarks = self._text, opened.form, _landmarks(opened.form)
        stands_for = '"' if form.kind in ("string", "code") else " "
        while opened.depth:
            if not (found := landmarks.search(text, self._at)):
                self._at = len(text)
                break
            self._at = found.end()
            if found.lastgroup == "line_end":
                self._at = found.start()
                break
            if found.lastgroup == "hole":
                self._in_holes.append(opened)
                stands_for = "("
                break
            if found.lastgroup == "nested":
                opened.depth += 1
            elif found.lastgroup == "closing":
                if opened.mark is None or self._take_mark(opened.mark, form):
                    opened.depth -= 1
                else:
                    self._at = max(self._at, found.start() + 1)
        self._remember(stands_for)
        return Piece(form.kind, start, self._at)

    def _take_mark(self, mark: str, form: Form) -> bool:
        """Steps over the rest of a closing, if it is here."""
        if not self._text.startswith(mark, self._at):
            return False
        if rest := _compiled(form.after_mark or "").match(self._text, self._at + len(mark)):
            self._at = rest.end()
        return bool(rest)

    def _remember(self, code: str) -> None:
        """Keeps enough to tell a keyword. White space after it is one space or one line end."""
        if code:
            code = self._before + code
            words = code.rstrip()
            space = code[len(words) :]
            self._before = words[-12:] + ("\n" if "\n" in space else " " if space else "")


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.DOTALL | re.MULTILINE)


@functools.cache
def _openings(forms: tuple[Form, ...], *, with_punctuation: bool) -> re.Pattern[str]:
    """Matches any form's opening. An empty group after each tells which one it was."""
    choices = [f"(?:{form.opening})(?P<_{number}>)" for number, form in enumerate(forms)]
    return _compiled("|".join([*choices, r"[][(){}:\n]"] if with_punctuation else choices))


@functools.cache
def _landmarks(form: Form) -> re.Pattern[str]:
    """Matches all that matters inside a form."""
    patterns = {
        "escape": form.escape,
        "hole": form.hole,
        "nested": form.nested,
        "closing": form.closing,
        "line_end": r"[\r\n]" if form.one_line else "",
    }
    return _compiled("|".join(f"(?:{one})(?P<{name}>)" for name, one in patterns.items() if one))
