"""Sources as the history's first format kept them, which are built by the rules of that time."""

from pathlib import Path

from judge.languages.quirks.java.declarations import classes
from judge.languages.table import Languages
from judge.model import Program, Solution
from judge.solutions.staging import is_data
from judge.text import decode


def solution(name: str, files: dict[str, bytes], named: str, languages: Languages) -> Solution:
    """All files of a folder count, and the main one is `main`, or else the first."""
    prefix = "" if name in files else f"{name}/"
    own = [key.removeprefix(prefix) for key in sorted(files, key=Path) if key.startswith(prefix)]
    language = languages.choose(Program(Path(name), named or None), own if prefix else [name])
    sources = [key for key in own if language.owns(key)] if prefix else [name]
    main_classes = {
        key: classes(decode(files[prefix + key])).main() for key in sources if language.classes
    }
    candidates = [key for key, found in main_classes.items() if found] or sources or [""]
    mains = (key for key in candidates if Path(key).stem.strip("_").lower() == "main")
    main = next(mains, candidates[0])
    data = [key for key in own if prefix and is_data(key, language)]
    return Solution(
        name,
        language.name,
        main and prefix + main,
        files,
        folder=prefix,
        built=tuple(key for key in sources if key != main),
        data=tuple(data),
        entry=main_classes.get(main) or "",
    )
