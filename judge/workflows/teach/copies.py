"""Finds solutions that are equal but for white space and comments."""

import re
from collections import defaultdict
from typing import NamedTuple

from judge.files.cache import digest
from judge.languages import STRING, lexer, settings, syntax
from judge.languages.table import Languages
from judge.model import Solution
from judge.model.gradebook import Gradebook
from judge.solutions import notebook
from judge.solutions.finder import LIBRARY
from judge.text import decode

# In masked Python, a string on lines of its own, or what comes before one that is a value.
_LONE_STRING = (
    rf"[(\[{{,=+%]\s*+[rRuU]?{STRING}"
    rf"|(?m:^[ \t]*+(?P<alone>[rRuU]?{STRING})[ \t\r]*+$)"
)


class Copies(NamedTuple):
    """Students whose solutions to one problem are equal."""

    problem: str
    students: list[str]


def find(book: Gradebook) -> list[Copies]:
    languages = {one.id: settings.load(one.workspace).languages for one in book.problems.problems}
    alike = defaultdict(list)
    for row in book.rows:
        for problem, solution in row.solutions.items():
            if not solution.fault and (code := _code(solution, languages[problem])):
                alike[problem, digest(*code)].append(row.student)
    return [Copies(problem, names) for (problem, _), names in alike.items() if len(names) > 1]


def _code(solution: Solution, languages: Languages) -> list[str]:
    """Returns the bare code of the student's own files, in an order that ignores their names."""
    scanner = languages[solution.language].scanner if solution.language in languages else ""
    own = (item for item in solution.files.items() if f"{LIBRARY}/" not in item[0])
    return sorted(filter(None, (_bare(name, content, scanner) for name, content in own)))


def _bare(name: str, content: bytes, scanner: str) -> str:
    """Strips a source of its white space and comments, and in Python of its docstrings."""
    text = decode(content)
    if name.lower().endswith(".ipynb"):
        try:
            text = notebook.code(content)
        except ValueError:
            return ""
    text = lexer.masked(text, syntax.of(scanner), strings=False)
    return "".join((_without_docstrings(text) if scanner == "python" else text).split())


def _without_docstrings(text: str) -> str:
    parts, done = [], 0
    for found in re.finditer(_LONE_STRING, lexer.masked(text, syntax.PYTHON)):
        start, end = found.span("alone")
        if found["alone"] and text.endswith(('"""', "'''"), start, end):
            parts.append(text[done:start])
            done = end
    return "".join([*parts, text[done:]])
