"""A statement as HTML, with its mathematics as MathML. Nothing in it can act."""

import functools
import html
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it.token import Token
from markupsafe import Markup

from judge.formats import tex
from judge.model import Problem
from judge.report.problem import statement as text_of

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf")
_ACTIVE = ("href", "style", "class", "id", "src")


class Statement(NamedTuple):
    html: Markup
    files: dict[str, Path]  # by name: those that it shows, and the only ones that are served


def of(problem: Problem) -> Statement:
    if not (path := problem.authoring.statement):
        return Statement(Markup(), {})
    link = f"/problems/{quote(problem.id)}/files/"
    if path.suffix.lower() == ".pdf":
        text = Markup('<p><a href="{}statement.pdf">Read the statement (PDF)</a></p>')
        return Statement(text.format(link), {"statement.pdf": path})
    if path.suffix.lower() not in (".md", ".tex"):
        return Statement(Markup('<pre class="prose">{}</pre>').format(text_of(problem)), {})
    return _rendered(text_of(problem), path, link)


@functools.lru_cache(64)
def _rendered(text: str, path: Path, link: str) -> Statement:
    parser, files = tex.markdown(), {}

    def picture(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        token = tokens[index]
        if not (file := _picture(path.parent, unquote(str(token.attrs["src"])))):
            return Markup("[picture: {}]").format(token.content or token.attrs["src"])
        files[name := file.relative_to(path.parent.resolve()).as_posix()] = file
        if file.suffix.lower() == ".pdf":  # no browser shows it as a picture
            return Markup('<a href="{}">[the figure, as PDF]</a>').format(link + quote(name))
        return Markup('<img src="{}" alt="{}">').format(link + quote(name), token.content)

    parser.add_render_rule("image", lambda *args: str(picture(*args)))
    for rule in ("math_inline", "math_inline_double", "math_block", "math_block_label"):
        parser.add_render_rule(rule, _mathematics)
    tokens = parser.parse(tex.as_markdown(text) if path.suffix.lower() == ".tex" else text)
    for token in tokens:
        token.attrs.pop("style", None)
        token.tag = "h2" if token.tag == "h1" else token.tag
    return Statement(Markup(parser.renderer.render(tokens, parser.options, {})), files)


def _picture(folder: Path, name: str) -> Path | None:
    """TeX lets the extension be left out."""
    for ending in ("", *_PICTURES):
        file = (folder / f"{name}{ending}".replace("\0", "")).resolve()
        is_ours = file.is_relative_to(folder.resolve())
        if is_ours and file.suffix.lower() in _PICTURES and file.is_file():
            return file
    return None


def _mathematics(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """The converter's own serialiser would let markup through, as in \\text{<b>}."""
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
