"""Finds the HTML in Markdown that a browser does not show: comments, and hidden elements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.names import clipped

_ATTRIBUTE = re.compile(r"""\s++([A-Za-z_:][\w.:-]*+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s"'<>`]++))?""")
_TAG = rf"<(?P<name>[A-Za-z][A-Za-z0-9-]*+)(?P<attributes>(?>{_ATTRIBUTE.pattern})*+)\s*/?>"
_START = re.compile(rf"(?<!\\)(?:<!--|{_TAG})")
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)\b")
_NEVER_SHOWN = ("script", "style", "template")
_WITHOUT_END_TAG = ("img", "br", "hr", "input")
# An end tag within one of these ends nothing.
_COMMENT_OR_CODE = r"<!--.*?-->|^ *(?P<fence>```|~~~).*?^ *(?P=fence)|`[^`\n]+`"


class Hidden(NamedTuple):
    start: int
    end: int
    fault: str = ""  # what `verify` says of it


def find(source: str, position: int = 0) -> Iterator[Hidden]:
    """Yields each stretch that is hidden unless it starts in code. They may overlap."""
    for found in _START.finditer(source, position):
        if hidden := _element(found) if found["name"] else _comment(found):
            yield hidden


def _comment(opening: re.Match[str]) -> Hidden:
    source, start = opening.string, opening.start()
    if (end := source.find("-->", start + 2)) >= 0:
        return Hidden(start, end + len("-->"))
    return Hidden(start, len(source), "a comment has no `-->`, so all that follows it is hidden")


def _element(tag: re.Match[str]) -> Hidden | None:
    name, attributes = tag["name"].lower(), dict(_ATTRIBUTE.findall(tag["attributes"].lower()))
    is_marked = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
    if not is_marked and name not in _NEVER_SHOWN:
        return None
    shown = clipped(" ".join(tag[0].split()), 60)
    if end := tag.end() if name in _WITHOUT_END_TAG else _end(name, tag):
        return Hidden(tag.start(), end, f"{shown} is left out, with all that it encloses")
    has_bare_words = any(key != "hidden" and not value for key, value in attributes.items())
    if has_bare_words or not is_marked:
        return None  # it is prose, as in "print <the hidden number>"
    fault = f"{shown} has no </{name}>, so all that follows it is hidden"
    return Hidden(tag.start(), len(tag.string), fault)


def _end(name: str, tag: re.Match[str]) -> int | None:
    """The place after the end tag that matches this start tag."""
    landmark = re.compile(rf"(?ims){_COMMENT_OR_CODE}|(?<!\\)<(?P<slash>/?){name}(?:\s[^<>]*)?>")
    depth = 1
    for found in landmark.finditer(tag.string, tag.end()):
        depth += {"": 1, "/": -1, None: 0}[found["slash"]]
        if not depth:
            return found.end()
    return None
