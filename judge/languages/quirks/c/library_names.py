"""Keeps the C library from answering for a submission, where a driver asks for `strlen` or `abs`.

The library could answer in three ways. The linker takes its function if the submission has none,
so every source is told to give the name another symbol, which only the submission can define. The
compiler has built-in versions of such functions, and the library's headers have macros and inline
ones. Those would be used even if the submission does define the name, so they are turned off.
"""

import ctypes
from collections.abc import Iterable

from judge.languages.sources import Staged

PREFIX = "judge_asks_for_"
_HEADER = "judge-library-names.h"
_NO_INLINE_VERSIONS = """\
#undef _FORTIFY_SOURCE
#define __NO_CTYPE 1
#ifndef __NO_INLINE__
#define __NO_INLINE__ 1
#endif
"""
# In C++ a macro would also rename `std::abs`. In C the pragma would miss a function that is
# defined without being declared first.
_RENAMING = """\
#ifdef __cplusplus
#pragma redefine_extname {0} {1}
#else
#define {0} {1}
#endif
"""


def withheld(staged: Staged, asked: Iterable[str]) -> Staged:
    """The layout, so built that the library supplies none of these functions."""
    library = ctypes.CDLL(None)  # this process has the C library too
    if not (names := sorted(name for name in asked if hasattr(library, name))):
        return staged
    header = _NO_INLINE_VERSIONS + "".join(_RENAMING.format(name, PREFIX + name) for name in names)
    return staged._replace(
        files=staged.files | {_HEADER: header.encode()},
        flags=(*staged.flags, *(f"-fno-builtin-{name}" for name in names), "-include", _HEADER),
        renamed=(*staged.renamed, *((PREFIX + name, name) for name in names)),
    )
