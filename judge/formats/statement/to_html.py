"""Writes a statement as HTML with MathML. No script or markup of its own gets through."""

import re
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from judge.formats.statement import formulas, links
from judge.formats.statement.tree import Node, Part, Statement

_SAFE_LINK = re.compile(r"(?i)https?:|mailto:|[\w./#-]*$")


class Rendered(NamedTuple):
    html: Markup
    files: dict[str, Path]  # the pictures that it shows, by their path from the statement


def render(
    statement: Statement,
    address: Callable[[str, Path], str | None],
    linked: Mapping[str, str] = {},
) -> Rendered:
    """`address` gets a picture's name and file. It returns its URL, or None to leave it out.

    `linked` gives the URL for each link to a file. A link to any other file becomes plain text.
    """
    files = {}

    def picture(node: Node) -> str:
        file = statement.picture(node.attributes["name"])
        name = file.relative_to(statement.path.parent.resolve()).as_posix() if file else ""
        if not (file and (url := address(name, file))):
            return escape(f"[picture: {node.text or node.attributes['name']}]")
        files[name] = file
        if file.suffix.lower() == ".pdf":  # no browser shows it as a picture
            return f'<a href="{escape(url)}">[the figure, as PDF]</a>'
        return f'<img src="{escape(url)}" alt="{escape(node.text)}">'

    def written(part: Part) -> str:
        if isinstance(part, str):
            return escape(part, quote=False)
        if part.kind == "picture":
            return picture(part)
        if part.kind in ("formula", "display"):
            return formulas.as_mathml(part.text, part.kind == "display")
        children = part.children
        if part.kind in ("li", "td", "th") and [one.kind for one in part.nodes] == ["p"]:
            children = part.nodes[0].children
        inner = "".join(map(written, children))
        if part.kind == "a" and links.is_to_file(href := part.attributes["href"]):
            return f'<a href="{escape(linked[href])}">{inner}</a>' if href in linked else inner
        return _element(part, inner)

    return Rendered(Markup("\n".join(map(written, statement.body.children))), files)


def _element(node: Node, inner: str) -> str:
    match node.kind:
        case "br" | "hr":
            return f"<{node.kind}>"
        case "gap":
            return f"<mark>{inner}</mark>"
        case "example":
            return f'<div class="sides">{inner}</div>'
        case "a" if not _SAFE_LINK.match(node.attributes["href"]):
            return inner
        case "pre":
            inner = f"\n{inner}"  # a browser drops the first line break
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in node.attributes.items())
    return f"<{node.kind}{attributes}>{inner}</{node.kind}>"
