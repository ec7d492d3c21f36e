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


class Preamble(NamedTuple):
    header: bytes
    options: bytes  # a precompiled header forgets its `#pragma GCC` lines, so these say them again
    rest: bytes  # the source with empty lines in the header's place
    includes: tuple[bytes, ...]
    is_bare: bool  # it has only pragmas and one include


def preambles(name: str, source: bytes) -> Iterator[Preamble]:
    """Each that the source has, the shortest first."""
    header, options, includes = [b""], [b""], list[bytes]()
    end, depth, is_bare, has_new = 0, 0, True, False
    while line := _LINE.match(source, _skip_gap(source, end)):
        word, rest, text, end = line["word"], line["rest"], line[0], line.end()
        if _UNMOVABLE.search(text) or (word == b"pragma" and not _OPTION.match(rest)):
            return
        if word == b"include":
            if not (named := _HEADER.fullmatch(rest)) or name.encode() in named[1]:
                return
            includes.append(named[1][1:-1])
            header.append(b"#include %s\n" % named[1])
        elif word == b"pragma":
            mark = b"JUDGE_PRAGMA_%d" % len(options)  # is defined if no conditional skips the line
            header.append(b"%s#define %s\n" % (text, mark))
            options.append(b"#ifdef %s\n%s#endif\n" % (mark, text))
        else:  # a message may point here, so it keeps its place
            number = source.count(b"\n", 0, line.start()) + 1
            header.append(b'#line %d "%s"\n%s' % (number, name.encode(), text))
            depth += (word in (b"if", b"ifdef", b"ifndef")) - (word == b"endif")
            is_bare = False
        has_new = has_new or word == b"include"
        if has_new and not depth:
            blank, has_new = b"\n" * source.count(b"\n", 0, end), False
            parts = b"".join(header), b"".join(options), blank + source[end:]
            yield Preamble(*parts, tuple(includes), is_bare and len(includes) == 1)


def can_be_precompiled(header: bytes) -> bool:
    """Whether a user's own header leaves nothing behind that a precompiled one would forget."""
    return not _STATEFUL.search(header)


def _skip_gap(source: bytes, start: int) -> int:
    return gap.end() if (gap := _GAP.match(source, start)) else start
