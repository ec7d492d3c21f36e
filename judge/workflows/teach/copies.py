"""Finds solutions that are equal but for white space and comments."""

from collections import defaultdict
from typing import NamedTuple

from judge.files.cache import digest
from judge.languages import quirks, settings
from judge.languages.sources import LIBRARY, is_notebook
from judge.languages.table import Language, Languages
from judge.model import Solution
from judge.model.gradebook import Gradebook
from judge.solutions import notebook
from judge.text import decode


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
    language = languages.get(solution.language)
    reader = quirks.of(language) if language else quirks.Plain(Language(solution.language))
    own = (item for item in solution.files.items() if f"{LIBRARY}/" not in item[0])
    return sorted(filter(None, (_bare(name, content, reader) for name, content in own)))


def _bare(name: str, content: bytes, reader: quirks.Quirks) -> str:
    """Strips a source of its white space and comments, and in Python of its docstrings."""
    text = decode(content)
    if is_notebook(name):
        try:
            text = notebook.code(content)
        except ValueError:
            return ""
    return "".join(reader.without_comments(text).split())
