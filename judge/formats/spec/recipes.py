"""The spec's `generate`: the cases that `judge case generate` makes."""

from collections.abc import Iterator, Mapping

from judge.formats.keys import Key, Section
from judge.formats.kinds import Arguments, ToolProgram
from judge.model import Program, Recipe, case_names


class RecipeKeys(Section):
    shorthand = "args"

    program = Key(ToolProgram(), "A generator for this case alone.", otherwise="the `generator`")
    args = Key(Arguments(), "The generator's arguments.", default=())


def read(entries: Mapping[str, RecipeKeys], generator: Program | None) -> Iterator[Recipe]:
    for name, entry in entries.items():
        program = entry.program or generator
        if not program:
            advice = "name one under `generator`, or write {program: FILE, args: ...}"
            raise entry.whole.error(f"generate needs a generator; {advice}")
        if not case_names.is_valid(name):
            raise entry.whole.error(f"{name} cannot name a case; write NAME or GROUP/NAME")
        yield Recipe(name, program, entry.args)
