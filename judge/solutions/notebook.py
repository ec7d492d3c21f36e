"""A Jupyter notebook as a Python program."""

import json
import re
import warnings

_TIMED_CELL = ("%%time", "%%prun", "%%capture")  # other cell magics hold no Python
_MAGIC = r"(?m)^([ \t]*)(?=%%?[a-z]{2}|![a-z./])"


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
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(cell, "cell", "exec")  # a line of a string may start with % too
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return re.sub(_MAGIC, r"\1pass  # ", re.sub(r"(?m)^([ \t]*)%time +", r"\1", cell))
    return cell
