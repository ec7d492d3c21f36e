"""Says where each name of a format stands, and tells apart the same name in different blocks.

A rule such as `u v in edge: tree n` holds only in the repeat that is called `edge`. Everything else
knows a variable by its name alone. So a name that stands both inside such a repeat and outside it
is renamed there, to `edge.u`, and each rule is read with the names of the place where it applies.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from judge.inputs import arithmetic, read_arithmetic
from judge.inputs.arithmetic import Expression
from judge.inputs.description import (
    INDEX,
    DescriptionError,
    Field,
    Item,
    Line,
    Repeat,
    fields,
    repeats,
)
from judge.inputs.read_arithmetic import Names


class Place(NamedTuple):
    """One field of a format."""

    field: Field
    line: Line
    around: tuple[Repeat, ...]  # The repeats that it is in, from the outermost.
    names: Names  # The variable that each name of the format stands for here.
    written: str  # Its own name, as the format has it.

    @property
    def dimensions(self) -> tuple[Repeat | Field, ...]:
        """What gives it many values: the repeats round it, and itself if it is an array."""
        return (*self.around, self.field) if self.field.length else self.around

    def is_in(self, block: str) -> bool:
        return any(repeat.counter == block for repeat in self.around)


class Places:
    """A format whose names have been told apart. `blocks` are those that have their own rules."""

    def __init__(self, items: Sequence[Item], blocks: Collection[str]) -> None:
        self._blocks = blocks
        self._written = [field.name for field in fields(items)]
        self.counters = {repeat.counter for repeat in repeats(items)} - {""}
        self.names = {name: name for name in (*self._written, *sorted(self.counters))}
        self._check_counters(items, {*self._written, INDEX})
        self.items = self._renamed(items, self.names)
        self.all = list(self._places(self.items, items, (), self.names))

    def of(self, variable: str) -> list[Place]:
        return [place for place in self.all if place.field.name == variable]

    def _check_counters(self, items: Sequence[Item], taken: set[str]) -> None:
        for repeat in (item for item in items if isinstance(item, Repeat)):
            if repeat.counter in taken:
                text = f"{repeat.counter} is already a name here; call this repeat something else"
                raise DescriptionError(text, repeat.line)
            self._check_counters(repeat.body, taken | {repeat.counter} - {""})

    def _inside(self, repeat: Repeat, names: Names) -> Names:
        """Returns the names in the body of a repeat, which is one that has not been renamed."""
        own = (
            [field.name for field in fields(repeat.body)] if repeat.counter in self._blocks else []
        )
        shared = (name for name in own if own.count(name) < self._written.count(name))
        return {**names, **{name: f"{repeat.counter}.{name}" for name in shared}}

    def _renamed(self, items: Sequence[Item], names: Names) -> tuple[Item, ...]:
        def count(expression: Expression) -> Expression:
            if expression.is_just(expression.text):
                return arithmetic.variable(names.get(expression.text, expression.text))
            return read_arithmetic.parse(expression.text, names)

        def field(one: Field) -> Field:
            length = one.length and count(one.length)
            return one._replace(name=names.get(one.name, ""), length=length)

        def item(one: Item) -> Item:
            if isinstance(one, Line):
                alternatives = (tuple(map(field, each)) for each in one.alternatives)
                return one._replace(alternatives=tuple(alternatives))
            body = self._renamed(one.body, self._inside(one, names))
            return one._replace(times=count(one.times), body=body)

        return tuple(map(item, items))

    def _places(
        self,
        items: Sequence[Item],
        originals: Sequence[Item],
        around: tuple[Repeat, ...],
        names: Names,
    ) -> Iterator[Place]:
        for item, original in zip(items, originals, strict=True):
            if isinstance(item, Line):
                for field, written in zip(fields([item]), fields([original]), strict=True):
                    yield Place(field, item, around, names, written.name)
            else:
                assert isinstance(original, Repeat)
                inside = self._inside(original, names)
                yield from self._places(item.body, original.body, (*around, item), inside)
