"""Says why a Python program ended without doing anything."""

import re

from judge.languages import STRING, slips
from judge.languages.quirks.python import statements
from judge.languages.slips import Source

_GUARD = rf"(?m)^if[ (]++__name__\s*+==\s*+({STRING})"
_NAMED_ONLY = r"(?m)(?:^|:)[ \t]*+(main)[ \t\r]*+$"


def why_not(file: Source) -> str:
    """Returns "" unless the source shows that its work is never started."""
    for guard in re.finditer(_GUARD, file.code):
        if file.text[slice(*guard.span(1))].strip("\"'") != "__main__":
            place = file.place(guard.start())
            return f'The test at {place} is never true. Write `if __name__ == "__main__":`.'
    if not re.search(r"\bdef\s", file.code):
        return ""
    calls_main = len(re.findall(r"\bmain\s*+\(", file.code)) > 1  # one is the definition
    if not calls_main and (named := re.search(_NAMED_ONLY, file.code)):
        return f"`main` ({file.place(named.start(1))}) is named, but not called. Write `main()`."
    if sentence := slips.uncalled_main(file, "def"):
        return sentence
    if statements.starts(file.text):
        return ""
    return "The file only defines things. Call a function at its end, on a line with no indent."
