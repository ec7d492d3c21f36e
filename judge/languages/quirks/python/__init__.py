"""Python, as CPython and PyPy run it."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import CompileError
from judge.languages.compiler import InlineProgram
from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree, Staged, as_utf8

if TYPE_CHECKING:
    from judge.inputs.traits import Attack
    from judge.languages.attacks import Target
    from judge.languages.driving import Driving
    from judge.languages.mutations import Mutations
    from judge.languages.slips import Source
    from judge.languages.syntax import Syntax

_DECLARED_ENCODING = (
    rb"\A((?:[ \t\f]*(?:#.*|\r)?\n)?[ \t\f]*#.*?coding[:=][ \t]*)(?!(?i:utf.?8))[-\w.]+"
)
_PROMPT = rb"(?<![\w.])input\(\s*[^\s)]"
_FLAGS_THAT_A_FORK_KEEPS = ("-B", "-u", "-O", "-S", "-s", "-E", "-I", "-W", "ignore")


class Python(Quirks):
    overflow_advice = (
        "Python's `int` does not overflow, so look for a mask, or for numpy's `int32`.",
        "Python's `int` does not overflow, but numpy's integers do; convert them with `int()`.",
    )

    @property
    def syntax(self) -> Syntax:
        from judge.languages.quirks.python.syntax import SYNTAX

        return SYNTAX

    def without_comments(self, text: str) -> str:
        from judge.languages.quirks.python import statements

        return statements.without_docstrings(super().without_comments(text))

    def starts(self, text: str) -> bool:
        from judge.languages.quirks.python import statements

        return statements.starts(text)

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterable[Place]:
        lines = (line for line in tree.text(file).splitlines() if "import" in line)
        if file.path.name != "__init__.py" and all(map(_is_plain_and_standard, lines)):
            return ()  # most solutions end here, with no pattern compiled
        from judge.languages.quirks.python import imports

        return imports.uses(file, main, tree)

    def encoded(self, text: str) -> bytes:
        """Text has no encoding, so one that it declares must not count, as in `compile`."""
        return re.sub(_DECLARED_ENCODING, rb"\1utf-8", text.encode())

    def as_compiled(self, name: str, source: bytes, warnings: list[str]) -> bytes:
        if name.endswith(".ctd"):
            return _from_checktestdata(name, source)
        if source.isascii() or re.match(_DECLARED_ENCODING, source):
            return source
        return as_utf8(name, source, warnings)

    def is_reserved(self, stem: str) -> bool:
        return _is_standard(stem)

    def driving(self) -> Driving:
        from judge.languages.quirks.python.driving import PythonDriving

        return PythonDriving(self)

    def search_variable(self) -> str:
        return "PYTHONPATH"

    def inline_program(self, command: list[str]) -> InlineProgram | None:
        """Without -I, the current folder would be on the search path of `-c`, but not of a file."""
        at = command.index("-c") if "-c" in command[:-1] else 0
        if "-I" not in command[:at] or "{" in command[at + 1]:
            return None
        return InlineProgram(command[:at], command[at + 1], command[at + 2 :])

    def without_prompts(self) -> tuple[dict[str, str], tuple[str, ...]]:
        hook = str(Path(__file__).with_name("no_prompts"))
        path = (hook, dict(self.language.env).get("PYTHONPATH"))
        return {"PYTHONPATH": ":".join(filter(None, path))}, (hook,)

    def prints_prompts(self, sources: Iterable[bytes]) -> bool:
        return any(re.search(_PROMPT, source) for source in sources)

    def can_start_warm(self, build: Path) -> bool:
        """Only plain `python FLAGS MAIN` can, and only if no file hides a standard module."""
        language = self.language
        if language.profiler == "pypy":
            return False  # its recursion limit counts bytes of stack, and a fork has used some
        *command, main = language.run
        has_plain_flags = all(word in _FLAGS_THAT_A_FORK_KEEPS for word in command[1:])
        is_plain = main == "{build}/{main}" and command[:1] == [language.command]
        hides_a_module = any(_is_standard(path.name) for path in build.rglob("*"))
        return is_plain and has_plain_flags and not hides_a_module

    def explain_silent_run(self, stderr: str, files: list[Source]) -> str:
        from judge.languages.quirks.python import starting

        return starting.why_not(files[0])

    def attacks(self, target: Target) -> list[Attack]:
        from judge.languages.quirks.python import collisions

        return collisions.attacks(target, is_pypy=self.language.profiler == "pypy")

    def mutations(self) -> Mutations:
        from judge.languages.quirks.python.mutations import PythonMutations

        return PythonMutations()

    def bundle_suffix(self) -> str:
        return ".py"

    def inline(self, staged: Staged) -> tuple[bytes, list[str]]:
        from judge.languages.quirks.python import inlining

        return inlining.inline(staged)

    def portable_commands(self, name: str) -> tuple[str, str] | None:
        return ("", f'python3 "$here/{name}"') if name.endswith(".py") else None


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def _is_plain_and_standard(line: str) -> bool:
    """Whether a line is one simple import statement, and names only standard modules."""
    first, _, rest = line.strip().partition(" ")
    names = rest.split(",") if first == "import" else [rest]
    modules = (name.strip().partition(" ")[0] for name in names)
    is_plain = first in ("import", "from") and line.count("import") == 1 and "\\" not in line
    return is_plain and all(map(_is_standard, modules))


def _from_checktestdata(name: str, text: bytes) -> bytes:
    """The Python program that a validator in the Checktestdata language translates to."""
    from checktestdata import parser, tokenizer

    try:
        code: str = parser.parse(tokenizer.tokenize(text)).python_code(standalone=True)
    except parser.ParserException as error:
        raise CompileError(f"{name}:{error.token.line}: {error}") from None
    except Exception as error:  # its other errors share no class
        raise CompileError(f"{name}: {error}") from None
    return code.encode()


QUIRKS = Python
