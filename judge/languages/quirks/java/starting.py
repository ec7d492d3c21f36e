"""Says why the JVM found no `main` to start from."""

import re

from judge.languages import slips
from judge.languages.slips import Source

# A method's modifiers and its type, of which there are never many, and its parameters.
_MAIN = r"(?P<before>(?:\b\w++\s++){1,6})(?P<name>main)\s*+\((?P<parameters>[^()]*+)\)"
_ARGUMENTS = r"[^,]*?\bString\b[^,\[.]*+(?:\[\s*+\]|\.\.\.)[^,\[]*+"
_LONGEST = 200  # characters of the parameters that are read


def why_not(form: str, files: list[Source]) -> str:
    """Returns "" if there is a `main` with nothing wrong, since the cause then lies elsewhere."""
    sentences: list[str] = []
    for file, found in slips.find(_MAIN, files):
        words, parameters = found["before"].split(), found["parameters"][:_LONGEST]
        faults = [f"is not `{word}`" for word in ("public", "static", "void") if word not in words]
        if not re.fullmatch(_ARGUMENTS, parameters):
            faults.append("does not take `String[] args`")
        if not faults:
            return ""
        if not sentences:
            place = file.place(found.start("name"))
            sentences.append(f"`main` ({place}) {' and '.join(faults)}, so Java cannot start it.")
    return f"{sentences[0]} It needs {form}." if sentences else slips.missing_main(form, files)
