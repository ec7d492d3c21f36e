"""Pascal: uses and {$include}."""

import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place

_EXTENSIONS = (".pas", ".pp", ".inc")
_NOISE = r"(?s)//[^\n]*|\{.*?(?:\}|\Z)|\(\*.*?(?:\*\)|\Z)|'[^'\n]*'?"
_INCLUDE = r"(?i)\{\$(?:i|include)\s+'?([^\s'}]+)"
# A neighbour of such a name is another solution: these units come with the compiler.
_STANDARD = ("system", "objpas", "sysutils", "math", "classes", "strutils", "strings", "crt")


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    text = finder.text(file)
    for name in re.findall(_INCLUDE, text):
        if found := finder.file(file.folder, name, _EXTENSIONS):
            yield found
    clauses = re.findall(r"(?i)\buses\s([^;]*)", re.sub(_NOISE, " ", text))
    roots = (main.folder, *finder.libraries)
    for unit in re.findall(r"[\w.]+", " ".join(clauses)):
        stems = () if unit.lower() in _STANDARD else (unit, unit.lower(), unit.upper())
        for name in (stem + suffix for stem in stems for suffix in (".pp", ".pas")):
            found = finder.search(roots, name, _EXTENSIONS)
            if found and not starts(finder.text(found)):
                yield found
                break


def starts(text: str) -> bool:
    return not re.match(r"(?i)\s*unit\b", re.sub(_NOISE, " ", text))
