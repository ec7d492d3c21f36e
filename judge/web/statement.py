"""Renders a problem's statement for its page, and lists the files that go with it."""

from urllib.parse import quote

from markupsafe import Markup

from judge.formats import statement
from judge.formats.statement import links
from judge.formats.statement.to_html import Rendered, render
from judge.model import Problem


def of(problem: Problem) -> Rendered:
    """The files that it lists are the only ones of the statement's that are served."""
    if not (path := problem.authoring.statement):
        return Rendered(Markup(), {})
    link = f"/problems/{quote(problem.id)}/files/"
    if path.suffix.lower() == ".pdf":
        text = Markup('<p><a href="{}statement.pdf">Read the statement (PDF)</a></p>')
        return Rendered(text.format(link), {"statement.pdf": path})
    found = statement.of(problem)
    linked = links.of(found, problem).files
    urls = {
        address: link + quote(file.name) + "".join(address.partition("#")[1:])
        for address, file in linked.items()
    }
    html, pictures = render(found, lambda name, _: link + quote(name), urls)
    return Rendered(html, dict(linked.values()) | pictures)
