"""Reads a statement as its author sees it: with its macros expanded, and without its hidden notes.

| Module | Does |
| --- | --- |
| `tree` | The one form that every statement is read into |
| `markdown`, `tex/` | Read a source into it |
| `hidden_html` | Finds the HTML in Markdown that a browser does not show |
| `markdown_faults` | Finds what Markdown would lose without a word |
| `formulas` | Turns TeX's mathematics into MathML, or into text |
| `links` | Decides which files its links may give out |
| `to_html`, `to_text`, `to_tex` | Write it for a page, a terminal or a package |

Import this package only where a statement is shown: its libraries are slow to load.
"""

import re
from pathlib import Path

from judge.formats.statement.tree import Node, Statement, unreadable
from judge.model import Problem
from judge.model.authoring import Constants
from judge.text import decode, is_utf16, read_text

NOT_UTF8 = "some letters are lost, since the text is not saved as UTF-8"


def read(path: Path, constants: Constants = ()) -> Statement:
    """Reads Markdown or TeX, by the file's extension. Anything else is plain text."""
    with path.open("rb") as file:
        if is_utf16(file.read(2)):  # no mark of a comment would be recognised in it
            return unreadable(path, "it is saved as UTF-16; save it as UTF-8")
    found = _read_by_extension(path, constants)
    if "\ufffd" in found.body.text:
        return found._replace(faults=[NOT_UTF8, *found.faults])
    return found


def _read_by_extension(path: Path, constants: Constants) -> Statement:
    if path.suffix.lower() == ".tex":
        from judge.formats.statement import tex

        return tex.read(path, constants)
    if path.suffix.lower() == ".md":
        from judge.formats.statement import markdown

        return markdown.read(path, constants)
    text = read_text(path)
    if path.suffix.lower() in (".html", ".htm"):
        text = html_without_comments(text)
    return Statement(path, Node("body", [Node("pre", [text], {"class": "prose"})]))


def html_without_comments(page: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", page)


def as_typed(statement: Statement) -> str:
    """Gives the source without its hidden text. TeX is given as it would be typed in Markdown."""
    from judge.formats.statement import markdown, to_text

    match statement.path.suffix.lower():
        case ".tex":
            return to_text.as_typed(statement)
        case ".md":
            return markdown.as_typed(statement)
    return statement.body.text


def of(problem: Problem) -> Statement:
    """Reads a problem's statement, without the examples that are shown anyway as its samples."""
    path = problem.authoring.statement
    assert path
    statement = read(path, problem.authoring.constants)
    if problem.interactor or not any(statement.body.find("example")):
        return statement
    samples = [
        [decode(file.read_bytes()).split() for file in (case.input, case.answer)]
        for case in problem.cases
        if case.sample and case.input.is_file() and case.answer and case.answer.is_file()
    ]
    blocks = statement.body.nodes
    kept: list[Node] = []
    for block, following in zip(blocks, [*blocks[1:], Node("h2")], strict=True):
        if block.kind != "example" or [side.text.split() for side in block.nodes] not in samples:
            kept.append(block)
        elif kept and kept[-1].kind == following.kind == "h2":
            kept.pop()  # the heading of the examples has nothing left under it
    return statement._replace(body=Node("body", kept))


def faults(statement: Statement, pictures: bool = True) -> list[str]:
    """Says what a reader will not see as the author meant it."""
    from judge.formats.statement import formulas

    found = list(statement.faults)
    for name in statement.picture_names() if pictures else ():
        if not statement.picture(name):
            found.append(f"the picture {name} is not a PNG, JPEG, GIF, SVG, WebP or PDF beside it")
    for node in statement.body.find("formula", "display"):
        if fault := formulas.fault(node.text):
            found.append(fault)
    return list(dict.fromkeys(found))
