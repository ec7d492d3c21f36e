"""Makes a precompiled C++ header, if the compiler shows that using it would change nothing.

A precompiled header keeps declarations well. It is not to be trusted with the rest of the
compiler's state: it forgets most pragmas, brings back a predefined macro that was undefined, and
keeps the macros that a `#pragma GCC` defines, which the plain build may not see. So a header is
made in three steps, and is given up if a step fails or the compiler says anything at all.

1. The preprocessor lists the pragmas and macros that really take effect, in whichever file they
   stand. A pragma that sets options is said again after the header. Any other must be of a kind
   that is known to leave nothing behind.
2. The header is precompiled.
3. A probe includes it as a build will, and checks each macro against the list.
"""

import contextlib
import posixpath
import re
import tempfile
from collections import Counter
from pathlib import Path

from judge.errors import CompileError
from judge.languages import compiler
from judge.languages.compiler import Compile
from judge.languages.quirks import Quirks
from judge.languages.sources import Staged

NAME = "judge-preamble.h"
_PRAGMAS = "judge-pragmas.h"  # is included after the header
_MACRO_NAMES = "judge-macros"

# These mean something else in a header, or leave a state that the preprocessor does not list.
# A raw string could hold a line that looks like a directive in that list.
_UNMOVABLE = re.compile(rb'__(?:DATE|TIME|TIMESTAMP|BASE_FILE)__|(?:push|pop)_macro|\bpoison\b|R"')
# An include that a macro names may be of the main file, as `#include __FILE__` is.
_MAY_INCLUDE_ITSELF = re.compile(rb'__INCLUDE_LEVEL__|#[ \t]*+include[ \t]*+[^<"]')

_MACRO = re.compile(rb"(?m)^#(define|undef) ([^\s(]+)(.*)")
_PRAGMA = re.compile(rb"(?m)^[ \t]*+#[ \t]*+pragma[ \t]++(.*)")
_HARMLESS = re.compile(rb"(?:once|comment|GCC +(?:optimization|system_header|unroll|ivdep))\b")
_SCOPED = re.compile(
    rb"GCC +(?:(?P<options>push_options|pop_options|optimize|target)"
    rb"|visibility +(?P<visibility>push|pop)|diagnostic +(?P<diagnostic>push|pop|ignored))\b"
)

# The macros that `#pragma GCC optimize` defines or undefines. They are saved before the header,
# and put back after it.
_OPTION_MACROS = (
    b"__OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ __FAST_MATH__ __FINITE_MATH_ONLY__ "
    b"__NO_MATH_ERRNO__ __NO_TRAPPING_MATH__ __NO_SIGNED_ZEROS__ __RECIPROCAL_MATH__ "
    b"__ASSOCIATIVE_MATH__ __ROUNDING_MATH__ __SUPPORT_SNAN__"
).split()
_SAVE = b"".join(b'#pragma push_macro("%s")\n' % name for name in _OPTION_MACROS)
_RESTORE = _SAVE.replace(b"push_", b"pop_")


class _Unsafe(Exception):
    """The header might change a build, so it is not made."""


def can_move(text: bytes) -> bool:
    """Whether these lines of a user's mean the same in a precompiled header."""
    return not _UNMOVABLE.search(text)


def may_include(text: bytes, main: str) -> bool:
    """Whether a source may include the main file, which lacks its leading lines in the build."""
    name = posixpath.basename(main).encode()
    return bool(_MAY_INCLUDE_ITSELF.search(text) or re.search(rb'%s[">]' % re.escape(name), text))


def is_usable(folder: Path, header: str) -> bool:
    return (folder / f"{header}.gch").exists()


def macro_names(folder: Path) -> set[bytes]:
    return set((folder / _MACRO_NAMES).read_bytes().split())


def flags(folder: Path, header: str) -> list[str]:
    """The flags that make a build use the header."""
    return ["-include", f"{folder}/{header}", "-include", f"{folder}/{_PRAGMAS}"]


def make(quirks: Quirks, layout: Staged, run: Compile, out: Path) -> None:
    """Tries to make the header in `out`. Afterwards, `is_usable` tells whether it did.

    The main file of `layout` holds the lines to precompile, so they keep their file's name. What
    it compiles is the header, which is written here and includes that file.
    """
    (header,) = layout.compiled
    text = b'#include "%s"\n' % posixpath.basename(layout.main).encode()

    def step(options: list[str], output: str, source: bytes, folder: Path) -> None:
        command = quirks.build_command(layout, options)
        command[command.index("-o") + 1] = output
        run(command, layout.files | {header: source}, folder, (str(out),))
        if (folder / compiler.DIAGNOSTICS).exists():
            raise _Unsafe

    with contextlib.suppress(CompileError, _Unsafe), tempfile.TemporaryDirectory(dir=out) as name:
        aside = Path(name)
        step(["-E", "-dD", "-x", "c++-header"], "listing", text, aside)
        listing = (aside / "listing").read_bytes()
        if options := _lasting_options(listing):
            text = b"%s#pragma GCC push_options\n%s#pragma GCC pop_options\n" % (_SAVE, text)
        step(["-c", "-x", "c++-header"], f"{header}.gch", text, out)
        names = {name for _, name, _ in _MACRO.findall(listing)}
        (out / _MACRO_NAMES).write_bytes(b" ".join(names))
        (out / _PRAGMAS).write_bytes(_RESTORE + options if options else b"")
        # A compiler that cannot use the .gch silently reads this file instead. Now it will fail.
        (out / header).write_bytes(b"#error the precompiled header was passed over\n")
        step([*flags(out, header), "-fsyntax-only", "-x", "c++"], "probe", _probe(listing), aside)
        return
    (out / f"{header}.gch").unlink(missing_ok=True)


def _lasting_options(listing: bytes) -> bytes:
    """The `optimize` and `target` pragmas that are still in force at the end. Raises _Unsafe."""
    depths, lasting = Counter[str](), list[bytes]()
    for pragma in _PRAGMA.findall(listing):
        if _HARMLESS.match(pragma):
            continue
        if not (found := _SCOPED.match(pragma)):
            raise _Unsafe
        kind = str(found.lastgroup)
        depths[kind] += found[kind].startswith(b"push") - found[kind].startswith(b"pop")
        if depths[kind] < 0 or (found[kind] == b"ignored" and not depths[kind]):
            raise _Unsafe
        if found[kind] in (b"optimize", b"target") and not depths[kind]:
            lasting.append(b"#pragma %s\n" % pragma)
    if any(depths.values()):
        raise _Unsafe
    return b"".join(lasting)


def _probe(listing: bytes) -> bytes:
    """A source that compiles only if each macro is defined, or not, as the listing leaves it.

    Those that the compiler itself may change are numbers, so a number's value is checked too.
    """
    wrong_if = {name: b"defined %s" % name for name in _OPTION_MACROS}
    for word, name, body in _MACRO.findall(listing):
        if word == b"undef":
            wrong_if[name] = b"defined %s" % name
        elif re.fullmatch(rb" (?:0|[1-9]\d{0,8})", body):
            wrong_if[name] = b"!defined %s || %s !=%s" % (name, name, body)
        else:
            wrong_if[name] = b"!defined %s" % name
    return b"".join(b"#if %s\n#error\n#endif\n" % test for test in wrong_if.values())
