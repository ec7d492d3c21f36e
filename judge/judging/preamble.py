"""Splits a C++ source into the leading lines that can be precompiled, and the rest.

Those are its directives, with `using` and `typedef` lines among them, up to an include that is
outside any conditional.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_GAP = re.compile(rb"(?s)(?:\s|//[^\n\\]*\n|/\*.*?\*/)*+")
_LINE = re.compile(
    rb"#[ \t]*(?P<word>include|define|undef|pragma|if|ifdef|ifndef|elif|else|endif)\b"
    rb"(?P<rest>(?:[^\n\\]|\\\r?\n|\\.)*)\n"
    rb"|(?:using|typedef)[ \t][\w \t:=<>,*]+;[ \t]*(?://[^\n\\]*)?\r?\n"
)
_HEADER = re.compile(rb'[ \t]*(<[^>\n]+>|"[^"\n]+")\s*(?://[^\n\\]*)?')
_OPTION = re.compile(rb"[ \t]*GCC[ \t]+(?:optimize|optimization|target)\b|[ \t]*comment\b")
# What would mean something else in another file, or may go on past its line.
_UNMOVABLE = re.compile(rb'__(?:INCLUDE_LEVEL|BASE_FILE)__|_Pragma|/\*|R"|\r(?!\n)')
_STATEFUL = re.compile(rb"#[ \t]*pragma[ \t]+(?!once\b)|_Pragma|__(?:INCLUDE_LEVEL|BASE_FILE)__")

# A precompiled header keeps the macros that a `#pragma GCC` defines, which the plain build would
# not see, and forgets its options. So the macros are put back, and the pragmas are said again.
_MACROS = (
    b"OPTIMIZE OPTIMIZE_SIZE NO_INLINE FAST_MATH FINITE_MATH_ONLY NO_MATH_ERRNO NO_TRAPPING_MATH "
    b"NO_SIGNED_ZEROS RECIPROCAL_MATH ASSOCIATIVE_MATH ROUNDING_MATH SUPPORT_SNAN"
)
_RESTORE = b"".join(b'#pragma pop_macro("__%s__")\n' % name for name in _MACROS.split())
_SAVE = _RESTORE.replace(b"pop_", b"push_") + b"#pragma GCC push_options\n"
_POP_OPTIONS = b"#pragma GCC pop_options\n"


class Preamble(NamedTuple):
    header: bytes
    pragmas: bytes  # to be included after the header
    rest: bytes
    includes: tuple[bytes, ...]
    is_bare: bool  # it has only pragmas and one include


def preambles(name: str, source: bytes) -> Iterator[Preamble]:
    """Each that the source has, the shortest first."""
    own_name = name.rpartition("/")[2].encode()
    header, pragmas, includes = list[bytes](), list[bytes](), list[bytes]()
    end, depth, is_bare, has_new = 0, 0, True, False

    def place(offset: int) -> bytes:
        return b'#line %d "%s"\n' % (source.count(b"\n", 0, offset) + 1, name.encode())

    while line := _LINE.match(source, _skip_gap(source, end)):
        word, rest, text, end = line["word"], line["rest"], line[0], line.end()
        if _UNMOVABLE.search(text) or (word == b"pragma" and not _OPTION.match(rest)):
            return
        if word == b"include":
            if not (named := _HEADER.fullmatch(rest)) or named[1].endswith(b'%s"' % own_name):
                return
            is_bare, has_new, text = is_bare and not includes, True, b"#include %s\n" % named[1]
            includes.append(named[1][1:-1])
        elif word == b"pragma":
            mark = b"JUDGE_PRAGMA_%d" % len(pragmas)  # is defined if no conditional skips the line
            pragmas.append(b"#ifdef %s\n%s#endif\n" % (mark, text))
            text += b"#define %s\n" % mark
        else:
            depth += (word in (b"if", b"ifdef", b"ifndef")) - (word == b"endif")
            is_bare = False
        header.append(text if is_bare else place(line.start()) + text)  # a bare one has no owner
        if has_new and not depth:
            has_new = False
            yield Preamble(
                header=b"".join([_SAVE, *header, _POP_OPTIONS] if pragmas else header),
                pragmas=b"".join([_RESTORE, *pragmas] if pragmas else []),
                rest=place(end) + source[end:],
                includes=tuple(includes),
                is_bare=is_bare,
            )


def can_be_precompiled(header: bytes) -> bool:
    """Whether a user's own header leaves nothing behind that a precompiled one would forget."""
    return not _STATEFUL.search(header)


def _skip_gap(source: bytes, start: int) -> int:
    return gap.end() if (gap := _GAP.match(source, start)) else start
