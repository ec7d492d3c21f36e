"""Our regular expressions must mean the same on every Python that we support.

Before 3.11.5, and so on Debian 12, a possessive repeat of a group keeps the text of a round that
failed: `(?:ab?c)*+` matches the `a` of `ad`. An atomic group, `(?>ab?c)*+`, is right everywhere.
"""

import ast
import re
from pathlib import Path

import judge

PART = re.compile(r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\((?:\?>)?|[)\0](?:(?:[*+?]|\{[\d,]+\})\+)?")


def texts(tree):
    """Each string of a module. A NUL stands for what an f-string puts in."""
    if isinstance(tree, ast.JoinedStr):
        yield "".join(one.value if isinstance(one, ast.Constant) else "\0" for one in tree.values)
    elif isinstance(tree, ast.Constant) and isinstance(text := tree.value, str | bytes):
        yield text if isinstance(text, str) else text.decode("latin-1")
    else:
        for child in ast.iter_child_nodes(tree):
            yield from texts(child)


def repeats_a_plain_group(pattern):
    opened = []
    for part in PART.findall(pattern):
        if part[0] == "(":
            opened.append(part)
        elif part[0] in ")\0":
            opening = opened.pop() if opened and part[0] == ")" else ""
            if part[1:] and opening != "(?>":
                return True
    return False


def test_a_group_that_is_repeated_possessively_is_atomic():
    assert repeats_a_plain_group(r"(?>a(?:[)]b)?+)") and not repeats_a_plain_group(r"(?>a\)(b))*+")
    found = [
        (file.name, text)
        for file in Path(judge.__file__).parent.rglob("*.py")
        if re.search(r"[)}][*+?}]\+", source := file.read_text())
        for text in texts(ast.parse(source))
        if repeats_a_plain_group(text)
    ]
    assert found == []
