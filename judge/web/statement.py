"""Renders a problem's statement for its page, and lists the files that go with it."""

import functools
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from judge.formats import statement_html
from judge.model import Problem
from judge.report.problem import statement as text_of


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
    return _rendered(text_of(problem), path, link)


@functools.lru_cache(64)
def _rendered(text: str, path: Path, link: str) -> Statement:
    rendered = statement_html.render(text, path, lambda name, _: link + quote(name))
    return Statement(rendered.html, rendered.files)
