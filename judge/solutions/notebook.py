"""A Jupyter notebook as a Python program."""

import json
import re

from judge.languages import lexer
from judge.languages.quirks.python.syntax import SYNTAX

_TIMED_CELL = ("%%time", "%%prun", "%%capture")  # other cell magics hold no Python
_LANDMARK = (
    r"(?m)^[ \t]*+(?:(?P<timed>%time +)|(?P<magic>%%?[a-z]{2}|![a-z./]))"
    r"|(?P<opening>[(\[{])|(?P<closing>[)\]}])"
)


def code(saved: bytes) -> str:
    """Its code cells, with IPython's own commands left out. Raises ValueError."""
    try:
        notebook = json.loads(saved)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        cells = ["".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("is not a notebook that can be read; save it again") from None
    if not str(language).lower().startswith("python"):
        raise ValueError(f"is a notebook in {language}, and only Python's are read")
    kept = (cell for cell in cells if cell.startswith(_TIMED_CELL) or not cell.startswith("%%"))
    return "".join(_without_magics(cell).removesuffix("\n") + "\n" for cell in kept)


def _without_magics(cell: str) -> str:
    """A line that starts with % or ! is IPython's, unless it is inside a string or brackets."""
    code, landmarks = lexer.masked(cell, SYNTAX), re.compile(_LANDMARK)
    parts = []
    at = copied = depth = 0
    while found := landmarks.search(code, at):
        at = found.end()
        if found["opening"] or found["closing"]:
            depth = depth + 1 if found["opening"] else max(depth - 1, 0)
        elif not depth and found["timed"]:
            parts.append(cell[copied : found.start("timed")])
            copied = at
        elif not depth:
            parts.append(cell[copied : found.start("magic")] + "pass  # ")
            copied = found.start("magic")
            at = line_end if (line_end := cell.find("\n", at)) >= 0 else len(cell)
    return "".join([*parts, cell[copied:]])
