"""Kotlin, whose files name no others: those of a folder are built together."""

import re
from pathlib import PurePosixPath

from judge.languages import STRING
from judge.languages.nesting import Nesting
from judge.languages.quirks import Quirks
from judge.languages.sources import Draft, Place, SourceTree
from judge.languages.syntax import DOUBLE, NESTED_BLOCK, SINGLE, SLASHES, Form, Syntax
from judge.text import decode

SYNTAX = Syntax(
    (
        SLASHES,
        NESTED_BLOCK,
        Form("string", '"""', '"{3,}+', hole=r"\$\{"),
        DOUBLE._replace(hole=r"\$\{"),
        SINGLE,
        Form("code", "`", "`", one_line=True),  # `a name that's quoted`
    )
)

_JVM_NAME = rf'@file\s*+:[^\n@]*?\bJvmName\s*+\([^"\n()]*+({STRING})'
_LANDMARK = (
    r"[{}()]|(?<![:\w])(?:class|object|interface)\s+(?P<type>\w+)"
    r"|\bfun\b(?P<main>\s+main(?=\s*\(\s*(?:\)|vararg\b|\w+\s*:\s*Array\b)))?"
)


class Kotlin(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Use `Long`, and widen before you multiply: `a.toLong() * b`.",
        "Use `BigInteger`, or take any modulus after each step.",
    )
    main_form = "`fun main() { ... }`, outside any class"
    main_not_found = r"(?m)^Error: (?:Could not find or load main class|Main method )"

    def starts(self, text: str) -> bool:
        return bool(_owners(self.masked(text)))

    def compiled_with(self, main: Place, sources: list[Place], tree: SourceTree) -> list[Place]:
        return self.folder_parts(sources, tree)

    def generated_class(self, name: str, source: bytes) -> str | None:
        """A `main` outside any class goes into one that is named after the file, as SumKt."""
        text = decode(source)
        code = self.masked(text)
        if not (owners := _owners(code)):
            return None
        if given := re.search(_JVM_NAME, code):
            of_file = text[slice(*given.span(1))].strip('"')
        else:
            stem = re.sub(r"\W", "_", PurePosixPath(name).stem)
            of_file = f"_{stem}Kt" if stem[0].isdigit() else f"{stem[0].upper()}{stem[1:]}Kt"
        package = re.search(r"\bpackage\s+([\w.`]+)", code)
        return (package[1].replace("`", "") + "." if package else "") + (min(owners) or of_file)

    def entry_point(self, draft: Draft, warnings: list[str]) -> tuple[str, str]:
        start, _ = super().entry_point(draft, warnings)
        keys = filter(None, (start, *draft.compiled))
        classes = (self.generated_class(key, draft.files[key]) for key in keys)
        return start, next(filter(None, classes), "MainKt")


def _owners(code: str) -> list[str]:
    """The classes that have a `main`, as Outer$Inner. The file's own is ""."""
    nesting, has_statics = Nesting("$"), "JvmStatic" in code
    owners, opening, parentheses = [], "", 0
    for found in re.finditer(_LANDMARK, code):
        if found[0] in "()":
            parentheses += 1 if found[0] == "(" else -1
        elif parentheses:
            continue
        elif found[0] == "}":
            nesting.close()
        else:
            if found[0] == "{":
                nesting.open(opening)
            elif found["main"] and (nesting.is_top or has_statics):
                owners.append(nesting.name)
            opening = found["type"] or ""
    return owners


QUIRKS = Kotlin
