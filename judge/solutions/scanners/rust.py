"""Rust: mod and include!."""

import re
from collections.abc import Iterator

from judge.languages import STRING
from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked
from judge.solutions.scanners.nesting import Nesting

_EXTENSIONS = (".rs",)
_LANDMARK = (
    rf"(?:(?P<attribute>#\[\s*+path\s*+=)|\binclude!\s*+\()\s*+(?P<path>{STRING})"
    r"|\bmod\s++(?:r#)?(?P<name>\w++)\s*+(?P<end>[;{])|[{}]"
)


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    text = finder.text(file)
    if not re.search(r"\b(?:mod\b|include!)", text):
        return
    nesting = Nesting("/")
    has_path = False  # whether a #[path] has named the next module's file
    for found in re.finditer(_LANDMARK, masked(text, "rust")):
        if found["path"]:
            path = text[slice(*found.span("path"))].partition('"')[2].rpartition('"')[0]
            yield from filter(None, [finder.file(file.folder, path, _EXTENSIONS)])
        elif found["end"] == ";":
            if not has_path:
                yield from filter(None, [resolve(nesting.inner(found["name"]), file, main, finder)])
        elif found[0] == "}":
            nesting.close()
        else:
            nesting.open(found["name"] or "")
        has_path = bool(found["attribute"])


def resolve(module: str, file: Place, main: Place, finder: Finder) -> Place | None:
    folders = [file.folder]
    if file == main:  # rustc has no search path, so a library's module goes beside the main file
        folders += [Place(file.folder.key, library.path) for library in finder.libraries]
    elif file.path.name != "mod.rs":
        folders.insert(0, file.folder / file.path.stem)
    names = (f"{module}.rs", f"{module}/mod.rs")
    found = (finder.file(folder, name, _EXTENSIONS) for folder in folders for name in names)
    return next(filter(None, found), None)


def starts(text: str) -> bool:
    return bool(re.search(r"\bfn\s+main\s*\(", masked(text, "rust")))
