"""What DOMjudge adds to a package: domjudge-problem.ini, and @EXPECTED_RESULTS@."""

import re
from pathlib import Path
from typing import NamedTuple

from judge.errors import Unsupported
from judge.formats.kattis import programs
from judge.model import Verdict
from judge.text import read_text

INI = "domjudge-problem.ini"
RESULTS = {
    **dict.fromkeys(("CORRECT", "ACCEPTED"), (Verdict.AC,)),
    **dict.fromkeys(("WRONG-ANSWER", "NO-OUTPUT", "PRESENTATION-ERROR"), (Verdict.WA,)),
    **dict.fromkeys(("TIMELIMIT", "TIME-LIMIT-EXCEEDED"), (Verdict.TLE,)),
    **dict.fromkeys(("RUN-ERROR", "RUN-TIME-ERROR"), (Verdict.RE, Verdict.MLE)),
    "MEMORY-LIMIT": (Verdict.MLE,),
    "OUTPUT-LIMIT": (Verdict.OLE,),
    "COMPILER-ERROR": (Verdict.CE,),
}
_FOLDERS = {"no_output": "NO-OUTPUT", "output_limit": "OUTPUT-LIMIT"}


class Setting(NamedTuple):
    text: str
    line: int


def setting(top: Path, key: str) -> Setting | None:
    """The last value of a key, without quotes or comment; None if it is absent or empty."""
    text = read_text(top / INI) if (top / INI).is_file() else ""
    found = None
    for number, line in enumerate(text.splitlines(), 1):
        if match := re.match(rf"\s*{key}\s*=[\s'\"]*([^'\";#]*)", line):
            found = Setting(match[1].strip(), number)
    return found if found and found.text else None


def expected_results(solution: Path) -> list[str]:
    """The results that a comment in the source expects, or else those of a DOMjudge-only folder."""
    files = sorted(solution.rglob("*")) if solution.is_dir() else [solution]
    for file in filter(Path.is_file, files):
        if found := re.search(rb"(?i)@EXPECTED_RESULTS@:[ \t]*([a-z][\w ,-]*)", file.read_bytes()):
            words = (word.strip(" -") for word in found[1].decode().upper().split(","))
            return [word.replace("_", "-") for word in words if word]
    return [_FOLDERS[solution.parent.name]] if solution.parent.name in _FOLDERS else []


def special_comparer(top: Path, has_validator: bool) -> Path | None:
    """The program that `special_compare` names, unless problem.yaml has brought its own."""
    named = setting(top, "special_compare")
    if not named or named.text == "compare" or has_validator:  # `compare` is the default one
        return None
    for path in programs.programs_in(top / "output_validators"):
        if named.text in (path.name, path.stem):
            return path
    text = (
        f"special_compare names {named.text}, a program on a DOMjudge server; "
        f"put it into output_validators/{named.text}/, or remove the line for the default validator"
    )
    raise Unsupported(text, top / INI, named.line)


def check_special_run(top: Path, interactive: bool) -> None:
    """Refuses a run script, unless it is the interactor that problem.yaml declares."""
    named = setting(top, "special_run")
    if named and named.text != "run" and not interactive:
        text = (
            f"special_run names {named.text}, a script on a DOMjudge server; for an interactor, "
            "put it in output_validators/, with `validation: custom interactive` in problem.yaml"
        )
        raise Unsupported(text, top / INI, named.line)
