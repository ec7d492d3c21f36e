"""C and C++: each #include of one of the solution's files becomes that file's text.

No condition is evaluated, for the site's compiler may decide it otherwise. A guarded header is
left out only where an earlier copy is sure to have been read; elsewhere it comes again, and its
guard does the rest.
"""

import itertools
import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from judge.errors import CompileError
from judge.solutions.finder import MAX_SOURCE
from judge.solutions.inlining import shown
from judge.solutions.inlining.directives import Line, guard, is_standard, lines
from judge.solutions.staging import UTF16_MARKS, Staged

Branches = tuple[int, ...]  # those of the #if lines round a place, outermost first

_MAX_DEPTH = 200  # as in gcc
_HEADER = r'<[^>]+>|"[^"]+"'


def inline(staged: Staged) -> tuple[bytes, list[str]]:
    """The one file, and warnings. Raises CompileError."""
    if others := [shown(key, staged) for key in staged.compiled[1:]]:
        mend = f"#include each from {shown(staged.main, staged)}, or move its code to a header"
        raise CompileError(f"files built apart cannot be joined: {', '.join(others)}; {mend}")
    inliner = _Inliner(staged)
    text = "".join(inliner.expand((staged.main,), ()))
    return text.encode(errors="surrogateescape"), list(inliner.warnings)


class _Inliner:
    def __init__(self, staged: Staged) -> None:
        self.warnings: dict[str, None] = {}
        self._staged = staged
        self._lines = {key: lines(text) for key, text in staged.files.items()}
        self._numbers = itertools.count()
        self._size = 0
        # A header is known by its content, since two paths may lead to it.
        self._copies: dict[bytes, list[Branches]] = {}
        self._flags: dict[bytes, str] = {}
        distinct = {staged.files[key]: found for key, found in self._lines.items()}
        every = [line for found in distinct.values() for line in found]
        self._macros = [line for line in every if line.directive in ("define", "undef")]
        self._times_set = Counter(line.macro for line in self._macros)

    def expand(self, stack: tuple[str, ...], branches: Branches) -> Iterator[str]:
        """The text of the last file of `stack`, which the others have led to."""
        key = stack[-1]
        own_guard = self._own_guard(key) if len(stack) > 1 else None
        for line in self._lines[key]:
            if line.directive in ("if", "ifdef", "ifndef") and line is not own_guard:
                branches = (*branches, next(self._numbers))
            elif line.directive in ("else", "elif", "elifdef", "elifndef"):
                branches = (*branches[:-1], next(self._numbers))
            elif line.directive == "endif" and not (own_guard and line.depth == 0):
                branches = branches[:-1]

            if line.directive == "include" and (header := self._header(line, key, branches)):
                yield from self._include((*stack, header), branches)
            elif line.is_pragma_once and len(stack) > 1:
                yield "" if own_guard else f"#define {self._flag(key)}\n"
            elif line.directive in ("if", "elif"):
                yield self._condition(line, stack)
            else:
                yield line.text

    def _include(self, stack: tuple[str, ...], branches: Branches) -> Iterator[str]:
        key = stack[-1]
        content, name = self._staged.files[key], shown(key, self._staged)
        copies = self._copies.setdefault(content, [])
        if any(branches[: len(copy)] == copy for copy in copies):
            return
        if content.startswith(UTF16_MARKS):
            yield f'#error "{name} is saved as UTF-16"\n'
            return
        if stack.count(key) > 2:  # a condition of its own has most likely ended the cycle
            yield f'#error "{name} includes itself; give it #pragma once"\n'
            return
        self._size += len(content)
        if self._size > MAX_SOURCE or len(stack) > _MAX_DEPTH:
            raise CompileError(f"its headers repeat too often, as {name} does; add #pragma once")

        is_guarded = bool(self._own_guard(key))
        pragmas = [line for line in self._lines[key] if line.is_pragma_once]
        needs_flag = pragmas and not is_guarded
        if is_guarded or any(line.depth == 0 for line in pragmas):
            copies.append(branches)
        elif needs_flag:
            branches = (*branches, next(self._numbers))
        yield f"// begin {name}\n"
        yield f"#ifndef {self._flag(key)}\n" if needs_flag else ""
        yield from self.expand(stack, branches)
        yield "#endif\n" if needs_flag else ""
        yield f"// end {name}\n"

    def _own_guard(self, key: str) -> Line | None:
        """Its include guard, unless something else defines or undefines that macro too."""
        opening, macro = guard(self._lines[key])
        return opening if self._times_set[macro] == 1 else None

    def _flag(self, key: str) -> str:
        """The macro that stands in for a header's #pragma once, which a main file cannot have."""
        name = re.sub(r"[^A-Z0-9]+", "_", posixpath.basename(key).upper())
        return self._flags.setdefault(
            self._staged.files[key], f"BUNDLED_{len(self._flags) + 1}_{name}"
        )

    def _condition(self, line: Line, stack: tuple[str, ...]) -> str:
        """An #if, with the answers to what it asks about files that will be gone."""

        def answer(asked: re.Match[str]) -> str:
            return "1" if self._resolve(asked[1], stack[-1]) else asked[0]

        text = re.sub(rf"__has_include\s*\(\s*({_HEADER})\s*\)", answer, line.text)
        if len(stack) == 1:
            return text
        level = r"(defined[ (]*)?\b__INCLUDE_LEVEL__\b"
        return re.sub(level, lambda used: used[0] if used[1] else str(len(stack) - 1), text)

    def _header(self, line: Line, key: str, branches: Branches) -> str | None:
        """The file of ours that an #include names, by itself or through a macro."""
        texts = [
            one.rest.removeprefix(one.macro) for one in self._macros if one.macro == line.macro
        ]
        named = (re.match(_HEADER, text.strip()) for text in texts or [line.rest])
        headers = {one[0]: self._resolve(one[0], key) for one in named if one}
        if len(headers) > 1 and any(headers.values()):
            raise CompileError(f"#include {line.macro} may mean several files; name the one")
        for header, found in headers.items():
            is_foreign = (header[0] == '"' or "/" in header) and not is_standard(header[1:-1])
            if not found and is_foreign and not branches:
                text = f"{header} is not beside it or in a library folder, so its #include stays"
                self.warnings[text] = None
        return next(iter(headers.values()), None)

    def _resolve(self, header: str, key: str) -> str | None:
        """Looks where the build does."""
        name = header[1:-1]
        folders = [posixpath.dirname(key)] if header[0] == '"' else []
        folders += () if is_standard(name) else self._staged.roots
        paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
        return next((path for path in paths if path in self._lines), None)
