"""Kotlin, whose files name no others, and the class that the compiler puts `main` in."""

import re
from pathlib import PurePosixPath

from judge.languages import STRING, lexer, syntax
from judge.solutions.scanners.nesting import Nesting
from judge.solutions.scanners.plain import uses

__all__ = ["main_class", "starts", "uses"]

_JVM_NAME = rf'@file\s*+:[^\n@]*?\bJvmName\s*+\([^"\n()]*+({STRING})'
_LANDMARK = (
    r"[{}()]|(?<![:\w])(?:class|object|interface)\s+(?P<type>\w+)"
    r"|\bfun\b(?P<main>\s+main(?=\s*\(\s*(?:\)|vararg\b|\w+\s*:\s*Array\b)))?"
)


def starts(text: str) -> bool:
    return bool(_owners(lexer.masked(text, syntax.KOTLIN)))


def main_class(name: str, source: bytes) -> str | None:
    """The full name of the class to start from, if the file of this name has a `main`."""
    text = source.decode(errors="replace")
    code = lexer.masked(text, syntax.KOTLIN)
    if not (owners := _owners(code)):
        return None
    if given := re.search(_JVM_NAME, code):
        of_file = text[slice(*given.span(1))].strip('"')
    else:
        stem = re.sub(r"\W", "_", PurePosixPath(name).stem)
        of_file = f"_{stem}Kt" if stem[0].isdigit() else f"{stem[0].upper()}{stem[1:]}Kt"
    package = re.search(r"\bpackage\s+([\w.`]+)", code)
    return (package[1].replace("`", "") + "." if package else "") + (min(owners) or of_file)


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
