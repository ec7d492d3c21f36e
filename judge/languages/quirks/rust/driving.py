"""Rust: the submission is the driver's `mod solution`.

A file that was written as a program has no reason to say `pub`. So `pub` is added to the items,
methods and fields that the driver names.
"""

import posixpath
import re
from collections.abc import Iterator

from judge.languages.driving import Driving, Side, beside, top_level, words
from judge.languages.lexer import edited

_NAMED = r"\b(?:fn|struct|enum|trait|type|mod|const(?!\s++fn)|static(?:\s++mut)?)\s++(?P<name>\w++)"
_LANDMARK = (
    r"[{};]|\b(?P<block>impl|for)\b|(?P<public>\bpub\b(?:\s*+\([^()]*+\))?\s*+)?"
    rf"(?:(?<!')(?P<item>\b(?:(?:const|async|unsafe)\s++){{0,3}}{_NAMED})|\b(?P<field>\w++)\s*+:(?!:))"
)
_ERROR = r"(?m)^error(?P<text>.*)\n *--> (?P<file>[^:\n]+):.*(?>\n(?!error|warning).*)*+"


class RustDriving(Driving):
    module = "solution"
    import_form = "`mod solution;`"
    what_to_check = "its parameters and its type, and that it is not inside a `mod` or an `impl`"
    error = _ERROR
    owed_to_solution = r"^\[E0(?!308|382|384|596)|cannot find"

    def definitions(self, code: str) -> dict[str, int]:
        return {one["name"]: one.start() for one in top_level(rf"(?<!'){_NAMED}", code)}

    def members(self, code: str) -> dict[str, int]:
        inner = {one[1]: one.start() for one in re.finditer(r"\bfn\s++(\w++)", code)}
        return inner | self.definitions(code)

    def flaw(self, driver: Side) -> str:
        starts = self.quirks.starts(driver.files[driver.main])
        return super().flaw(driver) or ("" if starts else "has no `main`")

    def solution_names(self, solution: Side, driver: Side) -> dict[str, str]:
        """A module with files of its own must be a folder."""
        if len(solution.files) == 1:
            return super().solution_names(solution, driver)
        top = posixpath.dirname(f"/{solution.main}")
        names = {key: posixpath.relpath(f"/{key}", top) for key in solution.files}
        names[solution.main] = "mod.rs"
        return {key: beside(solution.main, f"solution/{name}") for key, name in names.items()}

    def solution_text(self, key: str, solution: Side, driver: Side) -> str:
        text = solution.files[key]
        code, theirs = self.quirks.masked(text), self.code(driver)
        # What the submission took for the crate's root is now one level down.
        own = self.definitions(self.quirks.masked(solution.files[solution.main])).keys()
        paths = (one for one in re.finditer(r"\bcrate::(\w++)", code) if one[1] in own)
        edits = [(one.start(1), one.start(1), "solution::") for one in paths]
        if key == solution.main:
            edits += ((at, at, added) for at, added in _openings(code, words(theirs)))
        return edited(text, edits)

    def names_missed(self, said: str, driver: Side) -> list[str]:
        names, wanted = [], self.wanted(driver)
        for error in re.finditer(_ERROR, said):
            if not posixpath.basename(error["file"]).startswith("_driver_"):
                continue
            if re.search(r"unresolved|cannot find|named|undeclared|private", error["text"]):
                names += re.findall(r"`(?:\w+::)*(\w+)`", error["text"])[:1]
            names += re.findall(r"defined here\n.*solution.*\n.*\n.*?\bfn (\w+)", error[0])
        return [name for name in names if name in wanted]


def _openings(code: str, wanted: set[str]) -> Iterator[tuple[int, str]]:
    """Where to add `pub`, and where to say that an unused `main` is as it should be.

    `pub` may stand at the top level, in a struct, and in an `impl` that is not of a trait. So each
    open brace is kept with the kind of the item that it belongs to.
    """
    blocks: list[str] = []
    opening = ""
    for found in re.finditer(_LANDMARK, code):
        if found[0] == "{":
            blocks.append(opening)
        elif found[0] == "}":
            del blocks[-1:]
        if found[0] in ("{", "}", ";"):
            opening = ""
        elif found["block"]:
            opening = "trait" if found["block"] == "for" else opening or "impl"
        elif found["item"] and not opening:
            opening = found["item"].split()[0]
            if found["name"] == "main" and not blocks:
                yield found.start(), "#[allow(dead_code)] "
            elif found["name"] in wanted and blocks in ([], ["impl"]) and not found["public"]:
                yield found.start(), "pub "
        elif found["field"] in wanted and blocks == ["struct"] and not found["public"]:
            yield found.start(), "pub "
