"""Kotlin, whose files name no others, and the class that the compiler puts `main` in."""

import re
from pathlib import PurePosixPath

from judge.solutions.scanners.plain import uses

__all__ = ["main_class", "starts", "uses"]

_NOISE = (
    r'(?s)(@file\s*:[^\n]*)|//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)'
    r"""|"(?:\\.|\$\{[^{}\n]{0,200}+\}|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'"""
)
_LANDMARK = (
    r"[{}()]|(?<![:\w])(?:class|object|interface)\s+(?P<type>\w+)"
    r"|\bfun\b(?P<main>\s+main(?=\s*\(\s*(?:\)|vararg\b|\w+\s*:\s*Array\b)))?"
)


def starts(text: str) -> bool:
    return bool(_owners(_code(text)))


def main_class(name: str, source: bytes) -> str | None:
    """The full name of the class to start from, if the file of this name has a `main`."""
    code = _code(source.decode(errors="replace"))
    if not (owners := _owners(code)):
        return None
    if given := re.search(r'@file\s*:[^\n]*?\bJvmName\s*\([^"\n]*"([^"\n]+)"', code):
        of_file = given[1]
    else:
        stem = re.sub(r"\W", "_", PurePosixPath(name).stem)
        of_file = f"_{stem}Kt" if stem[0].isdigit() else f"{stem[0].upper()}{stem[1:]}Kt"
    package = re.search(r"\bpackage\s+([\w.`]+)", code)
    return (package[1].replace("`", "") + "." if package else "") + (min(owners) or of_file)


def _code(text: str) -> str:
    return re.sub(_NOISE, lambda found: found[1] or " ", text)


def _owners(code: str) -> list[str]:
    """The classes that have a `main`, as Outer$Inner. The file's own is ""."""
    nest: list[str] = []  # the class that each open brace belongs to, or ""
    owners, opening, parentheses = [], "", 0
    for found in re.finditer(_LANDMARK, code):
        if found[0] in "()":
            parentheses += 1 if found[0] == "(" else -1
        elif parentheses:
            continue
        elif found[0] == "}":
            del nest[-1:]
        else:
            if found[0] == "{":
                nest.append(opening)
            elif found["main"] and (not nest or "JvmStatic" in code):
                owners.append("$".join(filter(None, nest)))
            opening = found["type"] or ""
    return owners
