"""The keys `driver` and `languages`. The core, which has the table, checks the languages' names."""

from judge.files.document import Value
from judge.formats.keys import Kind, Schema
from judge.formats.kinds import ExistingPath, ListOf, MappingOf, Text
from judge.model import Driver


class Drivers(Kind[tuple[Driver, ...]]):
    """For each language, a source file, or a list that starts with it."""

    def read(self, value: Value) -> tuple[Driver, ...]:
        if not value.is_mapping:
            raise value.error("write driver: {c: add/main.c, python: add/main.py}")
        return tuple(_driver(name, entry) for name, entry in value.mapping().items())

    def schema(self) -> Schema:
        return MappingOf(ListOf(ExistingPath())).schema()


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
    paths = ListOf(ExistingPath()).read(entry)
    if not (paths and all(path.is_file() for path in paths)):
        raise entry.error(f"the driver for {language} must be a source file, as in add/main.c")
    if len({path.name for path in paths}) < len(paths):
        raise entry.error(f"the driver for {language} has two files of one name; rename one")
    return Driver(language, paths[0], paths[1:] if entry.is_list else None)
