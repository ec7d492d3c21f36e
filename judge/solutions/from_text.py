"""A solution that a program gives as text, with no file of its own."""

from pathlib import Path

from judge.errors import UsageError
from judge.languages import quirks
from judge.languages.settings import Settings
from judge.model import Problem, Program, Solution
from judge.solutions.gather import gather

_STEM = "solution"


def solution(
    source: object, language: str, problem: Problem, settings: Settings, folder: Path
) -> Solution:
    """Saves the text in an empty folder, and gathers it as a file that someone has sent.

    Whatever is wrong with the text, or with the name of its language, is the solution's `fault`.
    """
    try:
        known = settings.languages.named(language)
    except UsageError as error:
        return Solution(_STEM, language, fault=error.text)
    file = folder / (_STEM + (*known.extensions, "")[0])
    if isinstance(source, str | bytes):
        try:
            file.write_bytes(
                quirks.of(known).encoded(source) if isinstance(source, str) else source
            )
            return gather(Program(file, known.name, sent=True), problem, settings)
        except UnicodeEncodeError as error:
            fault = f"is no text: {error}"
        except UsageError as error:
            fault = error.text
    else:
        fault = f"must be str or bytes, not {type(source).__name__}"
    return Solution(file.name, known.name, fault=f"the source {fault}")
