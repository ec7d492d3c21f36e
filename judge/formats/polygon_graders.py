"""The resources of a Polygon package that go with each solution: graders, libraries and data.

A resource says which programs get it (`assets`), in which languages (`for-types`) and when
(`stages`). If one of a language's resources starts a program, it is that language's driver, and the
others go with it. If none does, they are a library for a solution that has its own `main`.
"""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from judge.errors import Unsupported, UsageError, short_path
from judge.files import cache
from judge.model import Driver, GivenFile
from judge.text import read_text

# Our languages, by the first word of Polygon's types, as in `cpp.g++17`, `java21` or `pas.fpc`.
_FAMILIES = {
    **{name: name for name in ("c", "cpp", "csharp", "go", "haskell", "java", "javascript")},
    **{name: name for name in ("kotlin", "pascal", "php", "python", "ruby", "rust")},
    "js": "javascript",
    "pas": "pascal",
    "delphi": "pascal",
}
# The languages whose graders are read, with the suffixes of their sources.
_SOURCES = {"cpp": (".cpp", ".cc", ".cxx"), "c": (".c",), "python": (".py",), "java": (".java",)}
_HEADERS = (".h", ".hpp")


class Graders(NamedTuple):
    drivers: tuple[Driver, ...] = ()
    languages: tuple[str, ...] = ()  # those allowed; with none, all
    include: Path | None = None  # the libraries, in a folder for each language
    data: tuple[GivenFile, ...] = ()
    notes: tuple[str, ...] = ()


def read(xml: Element, file: Callable[[str | None], Path], spec: Path) -> Graders:
    """`file` finds a path of the package. A language whose grader cannot be read is not allowed."""
    code, data = _resources(xml, file, spec)
    drivers, libraries, unread = [], {}, {}
    for language, files in code.items():
        if language not in _SOURCES:
            unread[language] = "graders are read only in C, C++, Python 3 and Java"
            continue
        files = _with_headers(files)
        starts = _starts(language, files)
        if len(starts) > 1:
            unread[language] = f"both {starts[0].name} and {starts[1].name} start a program"
        elif starts:
            drivers.append(Driver(language, starts[0], tuple(f for f in files if f != starts[0])))
        else:
            libraries[language] = files
    for main in xml.findall("assets/solutions/solution[@tag='main']/source"):
        if reason := unread.get(_language(main.get("type", ""))):
            raise Unsupported(f"the main solution's grader cannot be read: {reason}", spec)
    allowed = []
    if drivers or unread:
        # Polygon runs a solution that has no grader as a whole program. That is only of use in a
        # language in which the jury has one.
        solutions = xml.findall("assets/solutions/solution/source")
        used = dict.fromkeys([*code, *(_language(one.get("type", "")) for one in solutions)])
        allowed = [name for name in used if name in _FAMILIES.values() and name not in unread]
        if not allowed:
            raise Unsupported(f"no grader can be read: {next(iter(unread.values()))}", spec)
    notes = (f"{short_path(spec)}: a solution in {name} is CE: {unread[name]}" for name in unread)
    return Graders(tuple(drivers), tuple(allowed), _laid_out(libraries), data, tuple(notes))


def _resources(
    xml: Element, file: Callable[[str | None], Path], spec: Path
) -> tuple[dict[str, list[Path]], tuple[GivenFile, ...]]:
    """Returns the files that each language's solutions are built with, and those that runs read."""
    code: dict[str, list[Path]] = {}
    data = []
    for resource in xml.findall("files/resources/file[assets]"):
        path = file(resource.get("path"))
        assets, stages = _names(resource, "assets/asset"), _names(resource, "stages/stage")
        is_header = path.suffix in _HEADERS
        is_source = any(path.suffix in suffixes for suffixes in _SOURCES.values())
        # The problem's own programs find their headers and modules in files/, but nothing else.
        if (others := assets - {"solution"}) and not (is_header or path.suffix == ".py"):
            text = (
                f"gives {path.name} to the {min(others)}, which can have only headers and modules"
            )
            raise Unsupported(text, spec)
        if "solution" not in assets:
            continue
        if not path.is_file():
            raise UsageError(f"names {resource.get('path')}, which is not in the package", spec)
        if "run" in stages and not (is_header or is_source):
            data.append(GivenFile(path.name, path))
        else:
            for language in _languages_of(resource.get("for-types", ""), path):
                code.setdefault(language, []).append(path)
    return code, tuple(data)


def _names(resource: Element, where: str) -> set[str]:
    return {one.get("name", "").lower() for one in resource.findall(where)}


def _language(kind: str) -> str:
    """The language of a type, or of a pattern for types. One that we lack keeps Polygon's name."""
    if kind.startswith(("python.2", "python.pypy2")):
        return "Python 2"
    word = re.split(r"[^a-z]", kind)[0]
    return _FAMILIES.get(word, word)


def _languages_of(for_types: str, path: Path) -> list[str]:
    """`for-types` lists patterns, as in `cpp.*;c.*`. For one that fits all, the suffix decides."""
    named = [_language(pattern.strip()) for pattern in for_types.split(";") if pattern.strip()]
    if named and all(named):
        return list(dict.fromkeys(named))
    if path.suffix in _HEADERS:
        return ["cpp", "c"]
    by_suffix = [language for language, suffixes in _SOURCES.items() if path.suffix in suffixes]
    return by_suffix or [_language(path.suffix[1:]) or path.name]


def _with_headers(marked: list[Path]) -> list[Path]:
    """Adds the headers that the files include. Setters often mark only the grader itself."""
    files = list(dict.fromkeys(marked))
    for path in files:  # which grows
        for name in re.findall(r'(?m)^\s*#\s*include\s*["<]([\w.-]+)[">]', read_text(path)):
            header = path.parent / name
            if header.is_file() and not header.is_symlink() and header not in files:
                files += [header] if header.suffix in _HEADERS else []
    return files


def _starts(language: str, files: list[Path]) -> list[Path]:
    """The sources that start a program. A header's `main` belongs to the file that includes it."""
    sources = [path for path in files if path.suffix in _SOURCES[language]]
    if language == "python":
        named = [path for path in sources if path.name == "__main__.py"]
        imports = r"(?m)^(import|from)\s+solution\b"
        return named or [path for path in sources if re.search(imports, read_text(path))]
    comment, main = r"(?s)//[^\n]*|/\*.*?\*/", r"\bmain\s*\("
    return [path for path in sources if re.search(main, re.sub(comment, "", read_text(path)))]


def _laid_out(libraries: dict[str, list[Path]]) -> Path | None:
    """Copies the libraries into the cache, as a Kattis package's `include` folder has them.

    The folder python3 serves PyPy too.
    """
    if not libraries:
        return None
    folders = {name.replace("python", "python3"): files for name, files in libraries.items()}
    copies = {f"{name}/{path.name}": path for name, files in folders.items() for path in files}

    def fill(folder: Path) -> None:
        for name, path in copies.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)

    digests = [(name, cache.file_digest(path)) for name, path in copies.items()]
    return cache.folder("include", cache.digest(digests), fill)
