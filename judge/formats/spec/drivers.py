"""The keys `driver` and `languages`. The core, which has the table, checks the languages' names."""

from judge.files.document import Value
from judge.formats.keys import Kind, Schema
from judge.formats.kinds import ExistingPath, ListOf, MappingOf, Text
from judge.model import Driver


class Drivers(Kind[tuple[Driver, ...]]):
    """A source file for each language."""

    def read(self, value: Value) -> tuple[Driver, ...]:
        if not value.is_mapping:
            raise value.error("write driver: {c: add/main.c, python: add/main.py}")
        return tuple(_driver(name, entry) for name, entry in value.mapping().items())

    def schema(self) -> Schema:
        return MappingOf(ExistingPath()).schema()


class LanguageNames(Kind[tuple[str, ...]]):
    """A list of languages, which may also be typed without its brackets."""

    def read(self, value: Value) -> tuple[str, ...]:
        names = " ".join(item.text() for item in value.items()).replace(",", " ").split()
        if not names:
            raise value.error("languages allows none; list some, as in [c, cpp], or remove the key")
        return tuple(dict.fromkeys(names))

    def schema(self) -> Schema:
        return ListOf(Text()).schema()


def _driver(language: str, entry: Value) -> Driver:
    if not (entry.text() and (path := ExistingPath().read(entry)).is_file()):
        raise entry.error(f"the driver for {language} must be a source file, as in add/main.c")
    return Driver(language, path)
