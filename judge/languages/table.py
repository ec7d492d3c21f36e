"""The table of languages, and which of them a file is written in."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from judge.errors import Unsupported
from judge.files import document
from judge.model import Program
from judge.names import hint, is_litter


class Language(NamedTuple):
    name: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ("--version",)
    readable: tuple[str, ...] = ()
    runtime_mib: int = 32
    classes: bool = False
    precompile: str = ""
    heap_full: str = ""
    crashed: str = ""
    install: str = ""
    profiler: str = ""
    self_test: str = ""

    @property
    def command(self) -> str:
        """The compiler or interpreter, as the table names it."""
        return (self.build or self.run)[0]

    def owns(self, file: str) -> bool:
        suffix = Path(file).suffix
        return suffix in self.extensions or suffix.lower() in self.extensions


class Languages(dict[str, Language]):
    def __init__(self, workspace: Path | None) -> None:
        self._add(document.read(Path(__file__).with_name("languages.yaml")))
        for name in ("judge.yaml", "judge.yml"):
            if workspace and (workspace / name).is_file():
                self._add(document.read(workspace / name).mapping(["languages"])["languages"])

    def _add(self, table: document.Value) -> None:
        for name, entry in table.mapping().items():
            settings = entry.mapping(Language._fields[1:])
            changes = {key: _setting(key, value) for key, value in settings.items()}
            self[name] = self.get(name, Language(name, name))._replace(**changes)
            if not self[name].run:
                raise entry.error(f"{name} needs a command, such as `run: ruby {{build}}/{{main}}`")

    def named(self, name: str) -> Language:
        for language in self.values():
            if name.lower() == language.name.lower() or name.lower() in language.aliases:
                return language
        raise Unsupported(f"unknown language {name}; {hint(name, self)}")

    def for_file(self, name: str) -> list[Language]:
        """Every language that takes a file of this name. The first is the default."""
        exact = [language for language in self.values() if Path(name).suffix in language.extensions]
        return exact or [language for language in self.values() if language.owns(name)]

    def of(self, program: Program) -> Language:
        if program.language:
            return self.named(program.language)
        path = program.path
        files = [f for f in path.rglob("*") if not is_litter(f.name)] if path.is_dir() else [path]
        found = {languages[0] for f in files if (languages := self.for_file(f.name))}
        if len(found) == 1:
            return found.pop()
        if found:
            titles = " and ".join(sorted(language.title for language in found))
            raise Unsupported(f"mixes {titles}; choose one with --language", path)
        kinds = ", ".join(sorted({file.suffix for file in files} - {""})) or "no extension"
        mend = "name one with --language, or add it to judge.yaml"
        raise Unsupported(f"no language is known for files with {kinds}; {mend}", path)


def _setting(key: str, value: document.Value) -> Any:
    if key == "env":
        return tuple((name, text.text()) for name, text in value.mapping().items())
    if key == "extensions":
        return tuple("." + word.lstrip(".") for word in value.words())
    if key in ("heap_full", "crashed"):
        try:
            re.compile(value.text())
        except re.error as error:
            raise value.error(f"{key} is not a regular expression: {error}") from None
    default = Language._field_defaults[key]
    if isinstance(default, bool):
        return value.flag()
    if isinstance(default, int):
        return int(value.number(default))
    return value.words() if isinstance(default, tuple) else value.text()
