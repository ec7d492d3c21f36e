"""Pascal: uses and {$include}."""

import re
from collections.abc import Iterator

from judge.languages import STRING
from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked

_EXTENSIONS = (".pas", ".pp", ".inc")
_INCLUDE = r"(?i)\{\$(?:i|include)\s+'?([^\s'}]+)"
# A neighbour of such a name is another solution: these units come with the compiler.
_STANDARD = ("system", "objpas", "sysutils", "math", "classes", "strutils", "strings", "crt")


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    text, roots = finder.text(file), (main.folder, *finder.libraries)
    if "{$i" not in text.lower() and not finder.mentions_a_neighbour(file, roots):
        return
    code = masked(text, "pascal")
    for string in re.finditer(STRING, code):  # a directive is masked as a string is
        directive = re.match(_INCLUDE, text[slice(*string.span())])
        if directive and (found := finder.file(file.folder, directive[1], _EXTENSIONS)):
            yield found
    clauses = re.findall(r"(?i)\buses\s([^;]*)", code)
    for unit in dict.fromkeys(re.findall(r"[\w.]+", " ".join(clauses))):
        stems = () if unit.lower() in _STANDARD else (unit, unit.lower(), unit.upper())
        for name in (stem + suffix for stem in stems for suffix in (".pp", ".pas")):
            found = finder.search(roots, name, _EXTENSIONS)
            if found and not finder.once(starts, finder.text(found)):
                yield found
                break


def starts(text: str) -> bool:
    return not re.match(r"""(?i)[\s"']*+unit\b""", masked(text, "pascal"))
