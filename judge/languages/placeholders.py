"""The placeholders of a language's commands, and the check for a misspelt one."""

import re
from collections.abc import Iterable

from judge.names import hint

PATTERN = re.compile(r"\{(\w+)\}")
_ANYWHERE = (
    *("main", "class", "build", "bin", "program", "runtime", "home"),
    *("memory_mib", "heap_mib", "young_mib", "stack_kib"),
)
KNOWN = {
    "build": (*_ANYWHERE, "sources", "cache"),
    "run": _ANYWHERE,
    "env": (*_ANYWHERE, "cache"),
    "readable": ("prefix",),
}


def check(key: str, words: Iterable[str]) -> None:
    """Raises ValueError for a misspelt placeholder. The braces of a script are left alone."""
    words = list(words)
    for word in words:
        if key == "build" and word != "{sources}" and re.search(r"(?<!\$)\{sources\}", word):
            raise ValueError("{sources} must be a word of its own, outside any quotes")
        for name in re.findall(r"(?<![$%\\{])\{([a-z_]\w*)\}", word):
            if name in KNOWN[key]:
                continue
            advice = hint(name, KNOWN[key])
            is_free_text = key == "env" or " " in word or any("awk" in other for other in words)
            if not is_free_text or (advice.endswith("?") and _is_misspelling(name, KNOWN[key])):
                raise ValueError(f"{{{name}}} is no placeholder; {advice}")


def _is_misspelling(name: str, known: Iterable[str]) -> bool:
    return any(sorted(name) == sorted(one) or f"{name}s" == one for one in known)
