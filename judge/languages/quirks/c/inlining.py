"""C and C++: each #include of one of the solution's files becomes that file's text.

No condition is evaluated, for the site's compiler may decide it otherwise. A guarded header is
left out only where an earlier copy is sure to have been read; elsewhere it comes again, and its
guard does the rest.
"""

import itertools
import posixpath
import re
from collections import Counter

from judge.errors import CompileError
from judge.languages.quirks.c.directives import Line, guard, is_standard, lines
from judge.languages.sources import MAX_SOURCE, Staged
from judge.text import is_utf16

_MAX_DEPTH = 200  # as in gcc
_HEADER = r'<[^<>]+>|"[^"]+"'


def inline(staged: Staged) -> tuple[bytes, list[str]]:
    if others := [staged.shown(key) for key in staged.compiled[1:]]:
        advice = f"#include each from {staged.shown(staged.main)}, or move its code to a header"
        raise CompileError(f"files built apart cannot be joined: {', '.join(others)}; {advice}")
    inliner = _Inliner(staged)
    inliner.expand((staged.main,))
    text = "".join(inliner.output)
    return text.encode(errors="surrogateescape"), list(inliner.warnings)


class _Inliner:
    """Writes the main file out, and goes into each header as the preprocessor would.

    Each branch of an #if gets a new number. A guarded header is sure to have been read while the
    branch that holds its last copy is still open.
    """

    def __init__(self, staged: Staged) -> None:
        self.output: list[str] = []
        self.warnings: dict[str, None] = {}
        self._staged = staged
        self._size = 0
        # Two paths may lead to one header, so it is known by the first key with its content.
        firsts: dict[bytes, str] = {}
        self._first = {key: firsts.setdefault(text, key) for key, text in staged.files.items()}
        self._lines = {key: lines(text) for text, key in firsts.items()}
        self._numbers = itertools.count()
        self._open_branches = {next(self._numbers): None}  # outermost first; the first never ends
        self._branch_of_copy: dict[str, int] = {}
        self._flags: dict[str, str] = {}
        self._times_set: Counter[str] = Counter()
        self._headers_of_macro: dict[str, dict[str, None]] = {}
        self._resolved: dict[tuple[str, str, bool], str | None] = {}
        for line in itertools.chain.from_iterable(self._lines.values()):
            if line.directive in ("define", "undef") and (macro := line.macro):
                self._times_set[macro] += 1
                if header := re.match(_HEADER, line.rest.removeprefix(macro).strip()):
                    self._headers_of_macro.setdefault(macro, {})[header[0]] = None

    def expand(self, stack: tuple[str, ...]) -> None:
        """Writes the last file of `stack`, which the others have led to."""
        key, outside = stack[-1], len(self._open_branches)
        own_guard = self._own_guard(key) if len(stack) > 1 else None
        for line in self._lines[self._first[key]]:
            is_next_branch = line.directive in ("else", "elif", "elifdef", "elifndef")
            if is_next_branch or line.directive == "endif":
                self._close_branches(keep=max(outside, len(self._open_branches) - 1))
            is_if = line.directive in ("if", "ifdef", "ifndef") and line is not own_guard
            if is_if or is_next_branch:
                self._open_branch()

            if line.directive == "include" and (header := self._header(line, key)):
                self._include((*stack, header))
            elif line.is_pragma_once and len(stack) > 1:
                self.output.append("" if own_guard else f"#define {self._flag(key)}\n")
            elif line.directive in ("if", "elif"):
                self.output.append(self._condition(line, stack))
            else:
                self.output.append(line.text)
        self._close_branches(keep=outside)

    def _open_branch(self) -> None:
        self._open_branches[next(self._numbers)] = None

    def _close_branches(self, keep: int) -> None:
        while len(self._open_branches) > keep:
            self._open_branches.popitem()

    def _include(self, stack: tuple[str, ...]) -> None:
        key, first = stack[-1], self._first[stack[-1]]
        if self._branch_of_copy.get(first) in self._open_branches:
            return
        content, name = self._staged.files[key], self._staged.shown(key)
        if is_utf16(content):
            self.output.append(f'#error "{name} is saved as UTF-16"\n')
            return
        if stack.count(key) > 2:  # a condition of its own has most likely ended the cycle
            self.output.append(f'#error "{name} includes itself; give it #pragma once"\n')
            return
        self._size += len(content)
        if self._size > MAX_SOURCE or len(stack) > _MAX_DEPTH:
            raise CompileError(f"its headers repeat too often, as {name} does; add #pragma once")

        is_guarded, outside = bool(self._own_guard(key)), len(self._open_branches)
        pragmas = [line for line in self._lines[first] if line.is_pragma_once]
        needs_flag = pragmas and not is_guarded
        if is_guarded or any(line.depth == 0 for line in pragmas):
            self._branch_of_copy[first] = next(reversed(self._open_branches))
        elif needs_flag:
            self._open_branch()
        self.output.append(f"// begin {name}\n")
        self.output.append(f"#ifndef {self._flag(key)}\n" if needs_flag else "")
        self.expand(stack)
        self.output.append("#endif\n" if needs_flag else "")
        self.output.append(f"// end {name}\n")
        self._close_branches(keep=outside)

    def _own_guard(self, key: str) -> Line | None:
        """Its include guard, unless something else defines or undefines that macro too."""
        opening, macro = guard(self._lines[self._first[key]])
        return opening if self._times_set[macro] == 1 else None

    def _flag(self, key: str) -> str:
        """The macro that stands in for a header's #pragma once, which a main file cannot have."""
        name = re.sub(r"[^A-Z0-9]+", "_", posixpath.basename(key).upper())
        return self._flags.setdefault(self._first[key], f"BUNDLED_{len(self._flags) + 1}_{name}")

    def _condition(self, line: Line, stack: tuple[str, ...]) -> str:
        """An #if, with the answers to what it asks about files that will be gone."""

        def answer(asked: re.Match[str]) -> str:
            return "1" if self._resolve(asked[1], stack[-1]) else asked[0]

        text = re.sub(rf"__has_include\s*\(\s*({_HEADER})\s*\)", answer, line.text)
        if len(stack) == 1:
            return text
        level = r"(defined[ (]*)?\b__INCLUDE_LEVEL__\b"
        return re.sub(level, lambda used: used[0] if used[1] else str(len(stack) - 1), text)

    def _header(self, line: Line, key: str) -> str | None:
        """The file of ours that an #include names, by itself or through a macro."""
        is_conditional = len(self._open_branches) > 1
        question = (line.macro or line.rest, posixpath.dirname(key), is_conditional)
        if question not in self._resolved:
            self._resolved[question] = self._look_up(line, key, is_conditional)
        return self._resolved[question]

    def _look_up(self, line: Line, key: str, is_conditional: bool) -> str | None:
        named = re.match(_HEADER, line.rest)
        names = [named[0]] if named else list(self._headers_of_macro.get(line.macro, ()))
        headers = {name: self._resolve(name, key) for name in names}
        if len(headers) > 1 and any(headers.values()):
            raise CompileError(f"#include {line.macro} may mean several files; name the one")
        for header, found in headers.items():
            is_foreign = (header[0] == '"' or "/" in header) and not is_standard(header[1:-1])
            if not found and is_foreign and not is_conditional:
                text = f"{header} is not beside it or in a library folder, so its #include stays"
                self.warnings[text] = None
        return next(iter(headers.values()), None)

    def _resolve(self, header: str, key: str) -> str | None:
        """The staged file that a header's name leads to, searched for in the build's own order."""
        name = header[1:-1]
        folders = [posixpath.dirname(key)] if header[0] == '"' else []
        folders += () if is_standard(name) else self._staged.roots
        paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
        return next((path for path in paths if path in self._first), None)
