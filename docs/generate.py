"""Rewrites what is made from the declarations of the keys: the tables in spec.md, and the schema
of the bundled problems.

In spec.md a table stands between `<!-- generated: NAME -->` and `<!-- end -->`. NAME is the class
of a section, or BUILT_IN for the built-in checkers.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.formats import native, sets
from judge.formats.keys import Key, Section
from judge.formats.spec.checker import BUILT_IN

CHECKOUT = Path(__file__).resolve().parent.parent
PLACE = re.compile(r"(?ms)^(<!-- generated: (\w+) -->\n).*?^(<!-- end -->)")


def files() -> dict[Path, str]:
    """Each file, with the text that it should have."""
    manual, by_name = CHECKOUT / "docs/spec.md", tables()
    text = manual.read_text("utf-8")
    for name in sorted(by_name.keys() - {place[2] for place in PLACE.finditer(text)}):
        raise SystemExit(f"docs/spec.md needs the lines <!-- generated: {name} -->, <!-- end -->")
    return {
        manual: PLACE.sub(lambda place: f"{place[1]}\n{by_name[place[2]]}\n{place[3]}", text),
        CHECKOUT / "problems/.schema.json": native.schema_text(),
    }


def tables() -> dict[str, str]:
    checkers = [[f"`{name}`", accepts] for name, accepts in BUILT_IN.items()]
    found = {"BUILT_IN": table(["`checker`", "Accepts"], checkers)}
    for section in {native.SpecKeys, sets.SetKeys, *sections_below(Section)}:
        rows = [[f"`{name}`", key.help, default(key)] for name, key in section.declared.items()]
        found[section.__name__] = table(["Key", "Meaning", "Default"], rows)
    return found


def sections_below(base: type[Section]) -> Iterator[type[Section]]:
    for section in base.__subclasses__():
        if section.__module__.startswith("judge."):
            yield section
            yield from sections_below(section)


def default(key: Key[Any]) -> str:
    if (value := key.spelt_default) is not None:
        return f"`{value if isinstance(value, str) else json.dumps(value)}`"
    return "Required" if key.required else key.otherwise[:1].upper() + key.otherwise[1:]


def table(titles: list[str], rows: list[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        plain = (cell.removesuffix(".").replace("|", r"\|") for cell in cells)
        return "|" + "".join(f" {cell} |" if cell else " |" for cell in plain) + "\n"

    return "".join(map(line, [titles, ["---"] * len(titles), *rows]))


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, "utf-8")
