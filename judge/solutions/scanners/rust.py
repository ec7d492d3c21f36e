"""Rust: mod and include!."""

import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place

_EXTENSIONS = (".rs",)
_NOISE = r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\\n])'"""
_LANDMARK = (
    r'(?s)(?:#\[\s*path\s*=|\binclude!\s*\()\s*"(?P<path>[^"\n]+)"(?:\s*\][^;{]{0,255}+;)?'
    rf"|\bmod\s+(?:r#)?(?P<name>\w+)\s*(?P<end>[;{{])|[{{}}]|{_NOISE}"
)


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    nest: list[str] = []  # the inline module that each open brace belongs to, or ""
    text = finder.text(file)
    for found in re.finditer(_LANDMARK, text) if "mod" in text or "include!" in text else ():
        if found["path"]:
            yield from filter(None, [finder.file(file.folder, found["path"], _EXTENSIONS)])
        elif found["end"] == ";":
            module = "/".join(filter(None, (*nest, found["name"])))
            yield from filter(None, [resolve(module, file, main, finder)])
        elif found[0] == "}":
            del nest[-1:]
        elif found["end"] or found[0] == "{":
            nest.append(found["name"] or "")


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
    return bool(re.search(r"\bfn\s+main\s*\(", re.sub(f"(?s){_NOISE}", " ", text)))
