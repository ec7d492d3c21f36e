"""Which class a Java source starts from, and what its file must be called."""

import re
from typing import NamedTuple

_NOISE = (
    r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?'
)
_LANDMARK = (
    r"[{}]|\bpublic\b|\bpackage\s+(?P<package>[\w.]+)"
    r"|(?<![.\w])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)(?=\s*[\w<({])"
    r"|\bvoid\s+(?P<main>main)\s*\(\s*(?:\)|(?:final\s+)?(?:java\.lang\.)?String\b)"
)


class Classes(NamedTuple):
    public: str | None  # the public top-level class
    main: str | None  # the full name of the class with `main`


def classes(source: bytes) -> Classes:
    package, public, is_public, declared = "", None, False, ""
    nest: list[str] = []  # the class that each open brace belongs to, or ""
    mains = []
    for found in re.finditer(_LANDMARK, re.sub(_NOISE, " ", source.decode(errors="replace"))):
        if found[0] == "{":
            nest.append(declared)
            is_public, declared = False, ""
        elif found[0] == "}":
            nest[-1:], is_public = [], False
        elif found["package"]:
            package = found["package"] + "."
        elif found["type"]:
            declared = found["type"]
            public = declared if is_public and not nest else public
        elif found["main"]:
            mains.append("$".join(filter(None, nest)))
        else:
            is_public = True
    best = min(mains, key=lambda name: (name != public, name != "Main", "$" in name), default=None)
    return Classes(public, best and package + best)
