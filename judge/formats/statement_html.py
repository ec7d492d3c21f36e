"""Renders a statement as HTML with MathML. No script or markup of its own gets through."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it.token import Token
from markupsafe import Markup

from judge.formats import tex

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf")
_ACTIVE = ("href", "style", "class", "id", "src")


class Rendered(NamedTuple):
    html: Markup
    files: dict[str, Path]  # the pictures that it shows, by their path from the statement
    missing: list[str]  # the pictures that it names and does not show


def render(text: str, path: Path, address: Callable[[str, Path], str | None]) -> Rendered:
    """`text` is that of the file `path`: Markdown, TeX, or else plain text.

    `address` gets a picture's name and file. It returns the URL to show it by, or None to leave
    it out.
    """
    if path.suffix.lower() not in (".md", ".tex"):
        return Rendered(Markup('<pre class="prose">{}</pre>').format(text), {}, [])
    parser, files, missing = tex.markdown(), {}, []

    def picture(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        token = tokens[index]
        source = unquote(str(token.attrs["src"]))
        file = _picture(path.parent, source)
        name = file.relative_to(path.parent.resolve()).as_posix() if file else ""
        if not (file and (url := address(name, file))):
            missing.append(source)
            return Markup("[picture: {}]").format(token.content or token.attrs["src"])
        files[name] = file
        if file.suffix.lower() == ".pdf":  # no browser shows it as a picture
            return Markup('<a href="{}">[the figure, as PDF]</a>').format(url)
        return Markup('<img src="{}" alt="{}">').format(url, token.content)

    parser.add_render_rule("image", lambda *args: str(picture(*args)))
    for rule in ("math_inline", "math_inline_double", "math_block", "math_block_label"):
        parser.add_render_rule(rule, _mathematics)
    tokens = parser.parse(tex.as_markdown(text) if path.suffix.lower() == ".tex" else text)
    for token in tokens:
        token.attrs.pop("style", None)
        token.tag = "h2" if token.tag == "h1" else token.tag
    return Rendered(Markup(parser.renderer.render(tokens, parser.options, {})), files, missing)


def _picture(folder: Path, name: str) -> Path | None:
    """Finds a picture in the statement's folder. TeX lets its extension be left out."""
    for ending in ("", *_PICTURES):
        file = (folder / f"{name}{ending}".replace("\0", "")).resolve()
        is_ours = file.is_relative_to(folder.resolve())
        if is_ours and file.suffix.lower() in _PICTURES and file.is_file():
            return file
    return None


def _mathematics(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Renders a formula as MathML, or as its source if it cannot be converted.

    ElementTree writes the result, since the converter's own serialiser would let markup through, as
    in \\text{<b>}.
    """
    token = tokens[index]
    try:
        root = convert_to_element(
            token.content, display="inline" if token.type == "math_inline" else "block"
        )
    except Exception:  # it has no one class for what it cannot read
        return f"<code>{html.escape(token.content)}</code>"
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {key: value for key, value in element.items() if key not in _ACTIVE}
    return ElementTree.tostring(root, "unicode", short_empty_elements=False)
