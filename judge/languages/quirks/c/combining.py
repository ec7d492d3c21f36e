"""Writes the mutants of a C++ source as one program, which picks one of them as it starts.

The statement that a mutant changes is copied, and the copy runs in its place:

    if (judge_mutant == 7) { total -= a[i]; } else { total += a[i]; }

A statement that may declare something is copied with the rest of its block, which is the scope of
what it declares. A copy is the mutant's own text in the mutant's own scope, so its types, macros,
constants and overloads need no thought. A change outside any function cannot be copied in this way.

The optimiser does other things with such a program, which shows only where behaviour is undefined.
So the program traps on all that a compiler may take for granted, such as that no sum overflows and
no index is outside its array. It also fills each local variable that has no initialiser, in one of
several ways. A stray pointer or reference is not caught. In the heap, and past a global that starts
as zeros, it meets what it would in a plain build. On the stack it may not.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from judge.languages.mutations import Combiner
from judge.languages.quirks.c.statements import Block, Statements, Unbalanced
from judge.languages.sources import Staged

_HEADER_NAME = "_mutants_.h"
# It includes nothing, so that the source's own first lines still come before every header. Its
# variables lie just past the source's globals, where a plain build has zeros, so `gap` comes first.
_HEADER = b"""extern "C" char *judge_getenv(const char *) __asm__("getenv");
extern "C" int judge_atoi(const char *) __asm__("atoi");
static struct { char gap[4096]; int mutant, byte; } judge_state __attribute__((used));
#define judge_mutant judge_state.mutant
#define judge_byte judge_state.byte
__attribute__((constructor(101))) static void judge_start() {
  judge_mutant = judge_atoi(judge_getenv("JUDGE_MUTANT"));
  judge_byte = judge_atoi(judge_getenv("JUDGE_FILLING"));
}
__attribute__((noinline, unused)) static void judge_set(void *place, __SIZE_TYPE__ size) {
  if (judge_byte >= 0) __builtin_memset(place, judge_byte, size);
}
#define judge_fill(x) if (__is_trivial(__typeof__(x))) judge_set((void *)&x, sizeof x)
"""
_NO_FILLING = -1
_CHECKS = (
    "-fsanitize=undefined,float-cast-overflow",
    "-fno-sanitize=vptr,null,alignment,pointer-overflow,nonnull-attribute",
    "-fsanitize-undefined-trap-on-error",
)
_GCC_CHECKS = ("-fsanitize=bounds-strict", "-fno-diagnostics-show-caret")
_QUICK_START = ("-static-libstdc++", "-static-libgcc")

# With these, what a program does, or whether it compiles, depends on how its code is laid out.
_DEPENDS_ON_LAYOUT = re.compile(
    r"__LINE__|__COUNTER__|__builtin_LINE|source_location|setjmp|\b(?:signal|sigaction)\s*\("
    r"|-Werror|diagnostic\s+error|no_sanitize|judge_|#\s*line\b|\benviron\b"
)
_LOOSE_ARITHMETIC = re.compile(r"Ofast|-math|fma|arch=")
_LAMBDA_OR_AUTO = re.compile(r"(?:\]|\bauto\b[\s&*)]*[\w:]+)\s*\(")
_COPY = re.compile(r"(?s)if \(judge_mutant == (\d+)\) \{\n.*?/\*judge_end\*/")
_MESSAGE = re.compile(r"(?m)^(?P<file>.+?):(?P<line>\d+):\d+: +(?P<kind>\w+)")


class _Stretch(NamedTuple):
    start: int
    end: int


def combiner(source: bytes, other_files: list[bytes], command: list[str]) -> Combiner | None:
    text, others = source.decode("latin-1"), [one.decode("latin-1") for one in other_files]
    everything = "\n".join((text, *others, *command))
    if _DEPENDS_ON_LAYOUT.search(everything) or "{sources}" not in command:
        return None
    if _LOOSE_ARITHMETIC.search(everything) and re.search("float|double", everything):
        return None
    try:
        return _CppCombiner(text, others)
    except (Unbalanced, RecursionError):
        return None


class _CppCombiner(Combiner):
    fillings: tuple[int, ...] = (0x7F, 0xFE, 0, _NO_FILLING)  # large, negative, zero, left over
    flag_sets: tuple[tuple[str, ...], ...] = (
        (*_CHECKS, *_GCC_CHECKS, *_QUICK_START),
        (*_CHECKS, *_GCC_CHECKS),
        _CHECKS,
    )

    def __init__(self, text: str, others: list[str]) -> None:
        self._text, self._others = text, others
        self._statements = Statements(text, others)

    def added_size(self, mutant: bytes, offset: int) -> int | None:
        stretch = self._stretch(mutant.decode("latin-1"), offset)
        return stretch and stretch.end - stretch.start

    def source(self, mutants: Mapping[int, tuple[bytes, int]]) -> bytes:
        copies: dict[_Stretch, str] = {}
        for number, (source, offset) in mutants.items():
            mutant = source.decode("latin-1")
            stretch = self._stretch(mutant, offset)
            assert stretch
            copy = mutant[stretch.start : stretch.end + len(mutant) - len(self._text)]
            branch = f"\nif (judge_mutant == {number}) {{\n{copy}\n}} /*judge_end*/\nelse "
            copies[stretch] = copies.get(stretch, "") + branch
        closings = [(stretch.end, "}") for stretch in copies]
        openings = [(stretch.start, branches + "{") for stretch, branches in copies.items()]
        text = _inserted(self._text, closings + openings)
        return _inserted(text, list(self._fills(text))).encode("latin-1")

    def blamed(self, source: bytes, said: str) -> set[int]:
        lines, in_error = set(), False
        for message in _MESSAGE.finditer(said):
            if message["kind"] in ("error", "warning"):
                in_error = message["kind"] == "error"
            if (in_error or message["kind"] == "required") and message["file"][0] != "/":
                lines.add(int(message["line"]))
        text, numbers = source.decode("latin-1"), set()
        for copy in _COPY.finditer(text):
            first = text.count("\n", 0, copy.start()) + 1
            if lines.intersection(range(first, first + copy[0].count("\n") + 1)):
                numbers.add(int(copy[1]))
        return numbers

    def staged(self, flags: tuple[str, ...], plain: Staged) -> Staged:
        flags = (*plain.flags, *flags, "-include", _HEADER_NAME)
        files = plain.files | {_HEADER_NAME: _HEADER}
        return plain._replace(files=files, flags=flags, is_quiet=True)

    def environment(self, number: int, filling: int) -> dict[str, str]:
        return {"JUDGE_MUTANT": str(number), "JUDGE_FILLING": str(filling)}

    def for_timing(self) -> Combiner:
        return _TimingCombiner(self._text, self._others)

    def _stretch(self, mutant: str, offset: int) -> _Stretch | None:
        """What to copy of the original for a change, or None if no copy would be true to it."""
        text, statements = self._text, self._statements
        around = [block for block in statements.blocks if block.start <= offset < block.end]
        if any(map(_may_run_in_compiler, around)):
            return None
        for start, end in self._stretches(around, offset):
            outer = (block for block in around if block.start <= start)
            if "return" in statements.code[start:end] and any(map(_may_deduce_type, outer)):
                continue  # The copies would have to agree on the type of the result.
            if mutant.endswith(text[end:]):
                has_directive = any(start <= at < end for at in statements.directives)
                return None if has_directive else _Stretch(start, end)
        return None

    def _stretches(self, around: list[Block], offset: int) -> Iterator[_Stretch]:
        """The stretches that could be copied, the shortest first."""
        for block in reversed(around):
            for start, end, may_declare in self._statements.of(block):
                if start <= offset < end:
                    yield _Stretch(start, block.end if may_declare else end)

    def _fills(self, text: str) -> Iterator[tuple[int, str]]:
        statements = Statements(text, self._others)
        at_build = list(filter(_may_run_in_compiler, statements.blocks))
        for block in statements.blocks:
            if not any(one.start <= block.start <= one.end for one in at_build):
                for statement in statements.of(block):
                    for name in statements.unset_variables(statement):
                        yield statement.end, f" judge_fill({name});"


class _TimingCombiner(_CppCombiner):
    """Copies the rest of the function, from the outermost statement round the change.

    The optimiser then sees the mutant's loops whole. That matters to a TLE, since it may drop an
    endless loop that has no effect.
    """

    fillings = (_NO_FILLING,)
    flag_sets = ((),)

    def _stretches(self, around: list[Block], offset: int) -> Iterator[_Stretch]:
        for start, _ in super()._stretches(around[:1], offset):
            if self._statements.has_loop(start, around[0].end):
                yield _Stretch(start, around[0].end)

    def _fills(self, text: str) -> Iterator[tuple[int, str]]:
        return iter(())


def _may_deduce_type(block: Block) -> bool:
    """Whether it may be the body of a lambda or a function whose `return` decides its type."""
    return bool(_LAMBDA_OR_AUTO.search(block.head)) and "->" not in block.head.rpartition(")")[2]


def _may_run_in_compiler(block: Block) -> bool:
    return bool(re.search(r"\bconst(?:expr|eval)\b", block.head))


def _inserted(text: str, insertions: list[tuple[int, str]]) -> str:
    """Insertions at one offset keep their order."""
    parts, done = list[str](), 0
    for at, new in sorted(insertions, key=lambda one: one[0]):
        parts += text[done:at], new
        done = at
    return "".join([*parts, text[done:]])
