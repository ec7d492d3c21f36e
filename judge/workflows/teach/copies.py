"""Finds solutions that are equal but for white space and comments."""

import re
from collections import defaultdict
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments import lexers, util
from pygments.lexer import Lexer

from judge.files.cache import digest
from judge.model import Solution
from judge.solutions import notebook
from judge.solutions.finder import LIBRARY
from judge.workflows.teach.gradebook import Gradebook

_LEXED = 64 << 10  # a lexer may be slow on a longer file, so its comments stay
_COMMENT = re.compile(r"Token\.(Comment(?!\.Preproc)|Literal\.String\.Doc)")


class Copies(NamedTuple):
    problem: str
    students: list[str]


def find(book: Gradebook) -> list[Copies]:
    alike = defaultdict(list)
    for row in book.rows:
        for problem, solution in row.solutions.items():
            if not solution.fault and (code := _code(solution)):
                alike[problem, digest(*code)].append(row.student)
    return [Copies(problem, names) for (problem, _), names in alike.items() if len(names) > 1]


def _code(solution: Solution) -> list[str]:
    """The student's own files, whatever their names."""
    own = (item for item in solution.files.items() if f"{LIBRARY}/" not in item[0])
    return sorted(filter(None, (_bare(name, content) for name, content in own)))


def _bare(name: str, content: bytes) -> str:
    suffix, text = PurePosixPath(name).suffix.lower(), content.decode("utf-8-sig", "replace")
    if suffix == ".ipynb":
        try:
            suffix, text = ".py", notebook.code(content)
        except ValueError:
            return ""
    if len(text) <= _LEXED and (lexer := _lexer(suffix)):
        text = "".join(
            piece for kind, piece in lexer.get_tokens(text) if not _COMMENT.match(f"{kind}")
        )
    return "".join(text.split())


@cache
def _lexer(suffix: str) -> Lexer | None:
    try:
        return lexers.get_lexer_for_filename(f"a{suffix}")
    except util.ClassNotFound:
        return None
