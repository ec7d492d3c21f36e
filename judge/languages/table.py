"""The table of languages, and which of them a file is written in."""

import functools
import math
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from judge.errors import Unsupported
from judge.files import cache, document
from judge.languages import placeholders
from judge.model import Program
from judge.names import hint

# Many a judge.yaml defines these in full. Its definition stands, and takes nothing from ours.
_REPLACEABLE = ("cpp23", "kotlin", "csharp", "haskell", "ruby", "php", "pascal")
_BUILT_IN = Path(__file__).with_name("languages.yaml")


class Language(NamedTuple):
    """One entry of the table. docs/languages.md describes the keys; the code is in `quirks`."""

    name: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    dialect_of: str = ""
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()
    runtime: str = ""
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ("--version",)
    readable: tuple[str, ...] = ()
    runtime_mib: int = 32
    scanner: str = ""
    classes: bool = False
    precompile: str = ""
    chatter: str = ""
    heap_full: str = ""
    crashed: str = ""
    exception: str = ""
    frame: str = ""
    innermost_last: bool = False
    debug_build: tuple[str, ...] = ()
    debug_without: tuple[str, ...] = ()
    debug_run: tuple[str, ...] = ()
    debug_env: tuple[tuple[str, str], ...] = ()
    debug_noise: str = ""
    debug_time: int = 1
    debug_memory: int = 1
    similar_compilers: str = ""
    install: str = ""
    profiler: str = ""
    self_test: str = ""
    # The remaining fields are not keys. They follow from where the language was defined.
    trusted: bool = True  # its `locate` and `version` may run outside the sandbox
    granted: tuple[str, ...] = ()  # the part of `readable` that a judge.yaml gave
    replaceable: bool = False
    default_for: tuple[str, ...] = ()  # the extensions for which a judge.yaml chose it

    @property
    def command(self) -> str:
        """The compiler or interpreter, as the table names it."""
        return (self.build or self.run)[0]

    @property
    def queries(self) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
        """All that decides what is run to find its toolchain."""
        return self.command, self.locate, self.version

    @property
    def sanitized(self) -> bool:
        """Whether its debug build has a sanitizer."""
        return any(flag.startswith("-fsanitize=") for flag in self.debug_build)

    @property
    def has_checks(self) -> bool:
        """Whether its debug build does more than define LOCAL, as `-DLOCAL` or `-tags LOCAL` do."""
        flags = " ".join((*self.debug_build, *self.debug_run))
        return bool(re.sub(r"(-\S+ (?!-))?\S*LOCAL\S*", "", flags).strip())

    def owns(self, file: str) -> bool:
        suffix = Path(file).suffix
        return suffix in self.extensions or suffix.lower() in self.extensions


_KEYS = Language._fields[1 : Language._fields.index("trusted")]
_PATTERN_KEYS = (
    *("chatter", "heap_full", "crashed", "exception", "frame"),
    *("debug_noise", "similar_compilers"),
)


@functools.cache
def scanners() -> tuple[str, ...]:
    """The values that the `scanner` key may have: the modules and packages in `quirks/`."""
    names = os.listdir(Path(__file__).with_name("quirks"))
    return tuple(sorted(name.removesuffix(".py") for name in names if name[0].isalpha()))


class Languages(dict[str, Language]):
    def __init__(self) -> None:
        """Starts with the built-in table. It is cached, since parsing it slows a run by a tenth."""

        def read() -> list[Any]:
            self.add(document.read(_BUILT_IN), trusted=True)
            return list(self.values())

        key = cache.digest(_BUILT_IN.read_bytes(), cache.stamp(__file__))
        for fields in cache.remember(key, read):
            self[fields[0]] = Language(*_frozen(fields))

    def add(self, table: document.Value, trusted: bool) -> None:
        """Adds or changes languages. Only a `trusted` table's commands may run unsandboxed."""
        for name, entry in table.mapping().items():
            changes = {key: _setting(key, value) for key, value in entry.mapping(_KEYS).items()}
            if "run" in changes and "extensions" in changes and table.path != _BUILT_IN:
                self._remove_replaceable(name)
            new = self.get(name, Language(name, name))._replace(**changes)
            if not new.run:
                raise entry.error(f"{name} needs a command, such as `run: ruby {{build}}/{{main}}`")
            if name not in self and "scanner" not in changes:  # another compiler for known files
                kin = (old for old in self._sharing_an_extension(new) if not old.replaceable)
                new = _inheriting(new, next(kin, new))._replace(**changes)
            if new.dialect_of and new.dialect_of not in self:
                advice = hint(new.dialect_of, self)
                raise entry.error(f"dialect_of names no language, {new.dialect_of}; {advice}")
            if table.path == _BUILT_IN:
                new = new._replace(replaceable=name in _REPLACEABLE)
            if "readable" in changes and table.path != _BUILT_IN:
                new = new._replace(granted=new.readable)
            vouched = (old.queries for old in self.values() if old.trusted)
            self[name] = new._replace(trusted=trusted or new.queries in vouched)

    def _remove_replaceable(self, name: str) -> None:
        """Removes a replaceable built-in language, before a full definition takes its name."""
        for old in list(self.values()):
            if old.replaceable and old.name == name.lower():
                del self[old.name]

    def _sharing_an_extension(self, language: Language) -> list[Language]:
        return [old for old in self.values() if set(old.extensions) & set(language.extensions)]

    def set_defaults(self, table: document.Value) -> None:
        """Takes `extensions` of a judge.yaml: the language that each extension stands for."""
        for key, value in table.mapping().items():
            extension = "." + key.lstrip("*.")
            if not re.fullmatch(r"\.[^\s.,/*]+", extension) or not value.text():
                advice = "give one extension and its language, such as `.cpp: cpp23`"
                raise value.error(f"extensions cannot have `{key}: {value.text()}`; {advice}")
            try:
                chosen = self.named(value.text())
            except Unsupported:
                text = f"{key} names an unknown language, {value.text()}"
                raise value.error(f"{text}; {hint(value.text(), self)}") from None
            if key in self and not self.for_file(f"a{extension}"):
                advice = f"write its extension, such as {(*self[key].extensions, '.cpp')[0]}"
                raise value.error(f"{key} is a language; {advice}")
            for name, old in self.items():
                kept = tuple(one for one in old.default_for if one != extension)
                self[name] = old._replace(default_for=kept)
            self[chosen.name] = chosen._replace(
                extensions=tuple(dict.fromkeys((*chosen.extensions, extension))),
                default_for=(*chosen.default_for, extension),
            )

    def named(self, name: str) -> Language:
        for language in sorted(self.values(), key=lambda one: one.replaceable):
            if name.lower() == language.name.lower() or name.lower() in language.aliases:
                return language
        raise Unsupported(f"unknown language {name}; {hint(name, self)}")

    def for_file(self, name: str) -> list[Language]:
        """The languages that take a file of this name, in one dialect each, the default first."""
        suffix = Path(name).suffix
        if not any(suffix in language.extensions for language in self.values()):
            suffix = suffix.lower()
        takers = [language for language in self.values() if suffix in language.extensions]
        families: dict[str, Language] = {}
        for one in sorted(takers, key=lambda one: (suffix not in one.default_for, one.replaceable)):
            families.setdefault(one.dialect_of or one.name, one)
        return list(families.values())

    def choose(self, program: Program, files: list[str]) -> Language:
        """The language that a program names, or else that of the first file that has one."""
        if program.language:
            return self.named(program.language)
        for file in files:
            if found := self.for_file(file):
                return found[0]
        kinds = ", ".join(sorted({Path(file).suffix for file in files} - {""})) or "no extension"
        advice = "name one with --language, or add it to judge.yaml"
        raise Unsupported(f"no language is known for files with {kinds}; {advice}", program.path)


def _inheriting(new: Language, kin: Language) -> Language:
    """A new language with what it takes from `kin`, a known language with the same extension.

    It always takes the keys that describe the sources and their crashes. It takes the debug build
    only if its compiler accepts the same flags.
    """
    keys = ["scanner", "exception", "frame", "innermost_last", "similar_compilers"]
    ours, theirs = (os.path.basename(one.command) for one in (new, kin))
    if theirs in ours or (kin.similar_compilers and re.search(kin.similar_compilers, ours)):
        keys += [key for key in _KEYS if key.startswith("debug_")]
    return new._replace(**{key: getattr(kin, key) for key in keys})


def _frozen(items: list[Any]) -> tuple[Any, ...]:
    return tuple([_frozen(item) if isinstance(item, list) else item for item in items])


def absolute(path: str, file: Path) -> str:
    """Resolves a path that a judge.yaml gives, from that file's folder."""
    return os.path.abspath(file.parent / os.path.expanduser(path))


def _setting(key: str, value: document.Value) -> Any:
    if key in placeholders.KNOWN:
        return _with_placeholders(key, value)
    if key == "scanner":
        return value.choice(scanners(), "") if value else ""
    if key == "extensions":
        return tuple("." + word.lstrip(".") for word in value.words())
    if key == "debug_env":
        return _with_placeholders("env", value)
    if key in ("debug_time", "debug_memory"):
        return math.ceil(value.number(1, least=1))
    if key in _PATTERN_KEYS:
        try:
            groups = re.compile(value.text()).groupindex
        except re.error as error:
            raise value.error(f"{key} is not a regular expression: {error}") from None
        if key == "frame" and value.text() and not {"file", "line"} <= groups.keys():
            raise value.error("frame needs the groups (?P<file>...) and (?P<line>...)")
    default = Language._field_defaults[key]
    if isinstance(default, bool):
        return value.flag()
    if isinstance(default, int):
        return int(value.number(default))
    return value.words() if isinstance(default, tuple) else value.text()


def _with_placeholders(key: str, value: document.Value) -> Any:
    env = {name: text.text() for name, text in value.mapping().items()} if key == "env" else {}
    words = list(env.values() if key == "env" else value.words())
    if value.path != _BUILT_IN:
        try:
            placeholders.check(key, words)
        except ValueError as error:
            raise value.error(f"{key}: {error}") from None
    for index, word in enumerate(words):
        is_path = key == "readable" or (index == 0 and "/" in word)
        if is_path and not word.startswith(("{", "/")):
            path = absolute(word, value.path)
            # A `run` of ./main means no file of the user's, and is left to fail in its own words.
            words[index] = path if key == "readable" or os.path.exists(path) else word
    return tuple(env.items() if key == "env" else words)
