"""The spec's `generate`: the cases that `judge case generate` makes."""

import re
from collections.abc import Iterator, Mapping

from judge.formats.keys import Key, Section
from judge.formats.kinds import Arguments, ToolProgram
from judge.model import Program, Recipe, case_names

_RANGE = re.compile(r"\{ *([0-9]{1,20}) *\.\. *([0-9]{1,20}) *\}")
_MOST_IN_A_RANGE = 10_000  # Every command that reads the spec lists them all.


class RecipeKeys(Section):
    shorthand = "args"

    program = Key(ToolProgram(), "A generator for this case alone.", otherwise="the `generator`")
    args = Key(
        Arguments(), "The generator's arguments. Under a range, `{}` is the number.", default=()
    )


def read(entries: Mapping[str, RecipeKeys], generator: Program | None) -> Iterator[Recipe]:
    listed: dict[str, str] = {}  # the key that gave each name
    for key, entry in entries.items():
        program = entry.program or generator
        if not program:
            advice = "name one under `generator`, or write {program: FILE, args: ...}"
            raise entry.whole.error(f"generate needs a generator; {advice}")
        for name, args in _expanded(key, entry):
            if not case_names.is_valid(name):
                advice = "one range such as NAME-{1..5}" if "{" in key else "NAME or GROUP/NAME"
                raise entry.whole.error(f"{key} cannot name a case; write {advice}")
            if listed.setdefault(name, key) != key:
                text = f"{listed[name]} and {key} both name the case {name}; rename one"
                raise entry.whole.error(text)
            yield Recipe(name, program, args)


def _expanded(key: str, entry: RecipeKeys) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The name and the arguments for each number of the key's range, if it has one.

    As in a shell, a leading zero pads the names to one width. The arguments get the plain number,
    since a generator may refuse `08`, or read it as octal.
    """
    if not (found := _RANGE.search(key)):
        yield key, entry.args
        return
    ends = found.groups()
    first, last = map(int, ends)
    if first > last:
        raise entry.whole.error(f"{found[0]} runs backwards; write {{{ends[1]}..{ends[0]}}}")
    if (count := last - first + 1) > _MOST_IN_A_RANGE:
        text = f"{found[0]} would make {count:,} cases; a range has at most {_MOST_IN_A_RANGE:,}"
        raise entry.whole.error(text)
    if count > 1 and not any("{}" in arg for arg in entry.args):
        advice = 'put {} where the number goes, in quotes: "{} 1000"'
        raise entry.whole.error(f"every case of {key} would be the same; {advice}")
    width = max(map(len, ends)) if any(end != str(int(end)) for end in ends) else 0
    for number in map(str, range(first, last + 1)):
        name = key[: found.start()] + number.zfill(width) + key[found.end() :]
        yield name, tuple(arg.replace("{}", number) for arg in entry.args)
