"""Rust, whose files use one another through mod and include!."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.languages import STRING
from judge.languages.nesting import Nesting
from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree
from judge.languages.syntax import CHARACTER, LONG_DOUBLE, NESTED_BLOCK, SLASHES, Form, Syntax

if TYPE_CHECKING:
    from judge.languages.driving import Driving

SYNTAX = Syntax(
    (
        SLASHES,
        NESTED_BLOCK,
        Form("string", r'(?<!\w)[bc]?r(#{0,255}+)"', '"', after_mark=""),
        LONG_DOUBLE,
        Form("string", CHARACTER),  # any other apostrophe starts a lifetime or a label
    )
)

_EXTENSIONS = (".rs",)
_LANDMARK = (
    rf"(?:(?P<attribute>#\[\s*+path\s*+=)|\binclude!\s*+\()\s*+(?P<path>{STRING})"
    r"|\bmod\s++(?:r#)?(?P<name>\w++)\s*+(?P<end>[;{])|[{}]"
)


class Rust(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Use `i64`: an integer whose type is not given is an `i32`.",
        "Use `i128`, or take any modulus after each step.",
    )
    main_form = "`fn main() { ... }`"
    main_not_found = r"error\[E0601\]"

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
        text = tree.text(file)
        if not re.search(r"\b(?:mod\b|include!)", text):
            return
        nesting = Nesting("/")
        has_path = False  # whether a #[path] has named the next module's file
        for found in re.finditer(_LANDMARK, self.masked(text)):
            if found["path"]:
                path = text[slice(*found.span("path"))].partition('"')[2].rpartition('"')[0]
                yield from filter(None, [tree.file(file.folder, path, _EXTENSIONS)])
            elif found["end"] == ";":
                module = nesting.inner(found["name"])
                if not has_path and (source := _resolve(module, file, main, tree)):
                    yield source
            elif found[0] == "}":
                nesting.close()
            else:
                nesting.open(found["name"] or "")
            has_path = bool(found["attribute"])

    def driving(self) -> Driving:
        from judge.languages.quirks.rust.driving import RustDriving

        return RustDriving(self)

    def starts(self, text: str) -> bool:
        return bool(re.search(r"\bfn\s+main\s*\(", self.masked(text)))


def _resolve(module: str, file: Place, main: Place, tree: SourceTree) -> Place | None:
    folders = [file.folder]
    if file == main:  # rustc has no search path, so a library's module goes beside the main file
        folders += [Place(file.folder.key, library.path) for library in tree.libraries]
    elif file.path.name != "mod.rs":
        folders.insert(0, file.folder / file.path.stem)
    names = (f"{module}.rs", f"{module}/mod.rs")
    found = (tree.file(folder, name, _EXTENSIONS) for folder in folders for name in names)
    return next(filter(None, found), None)


QUIRKS = Rust
