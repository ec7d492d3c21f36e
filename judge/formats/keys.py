"""How the keys of a spec or a set are declared.

A `Section` is a YAML mapping with known keys. Each key is one attribute of its class:

    class FileKeys(Section):
        input = Key(FileName("stdin"), "The file that a solution reads.", default="")

That line is all that the loader, the JSON Schema and the manual know of the key. The loader
writes `FileKeys(value).input`, and gets a value of the kind's type, or an error that names the
line. `schema.py` and docs/generate.py walk the same declarations. A rule that involves several
keys is ordinary code in the loader, which blames one of them with `Section.error`.

Every `judge submit` runs the declarations, so they must stay cheap: they import no library, and
build no schema until one is asked for.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar, overload

from judge.errors import UsageError
from judge.files.document import Fields, Value

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
Schema = dict[str, Any]


class Kind(ABC, Generic[T_co]):
    """The type of a key's value, such as a number, a time limit or a list of names."""

    @abstractmethod
    def read(self, value: Value) -> T_co:
        """Converts a value, or raises a UsageError that gives its line and says what to write."""

    @abstractmethod
    def schema(self) -> Schema:
        """The JSON Schema by which an editor checks a value. `read` has the last word."""

    def spell(self, default: Any) -> str | float | None:
        """A default as a user would write it, or None if it is empty and needs no mention."""
        return default or None

    def is_blank(self, value: Value) -> bool:
        """Whether a value says nothing, so that it will not do for a required key."""
        return not value or (value.is_text and not value.text())


class Key(Generic[T_co]):
    """One key of a section. It takes its name from the attribute that it is assigned to.

    `help` is whole sentences of Markdown, for the manual's table and an editor's tooltip. A key
    that is left out, or left empty, reads as `default`. Where the default is a behaviour and not
    a value, `otherwise` describes it for the manual.
    """

    @overload
    def __init__(
        self: Key[T], kind: Kind[T], help: str, *, default: T, otherwise: str = ""
    ) -> None: ...

    @overload
    def __init__(self: Key[T], kind: Kind[T], help: str, *, required: Literal[True]) -> None: ...

    @overload
    def __init__(self: Key[T | None], kind: Kind[T], help: str, *, otherwise: str = "") -> None: ...

    def __init__(
        self,
        kind: Kind[Any],
        help: str,
        *,
        default: Any = None,
        otherwise: str = "",
        required: bool = False,
    ) -> None:
        self.kind = kind
        self.help = help
        self.default = default
        self.otherwise = otherwise
        self.required = required

    def __set_name__(self, section: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, section: None, owner: type) -> Self: ...

    @overload
    def __get__(self, section: Section, owner: type) -> T_co: ...

    def __get__(self, section: Section | None, owner: type) -> Any:
        """On the class this is the declaration. On a section it is the value, read on first use."""
        if section is None:
            return self
        value = section.source(self)
        if self.required and self.kind.is_blank(value):
            raise section.missing(self)
        result = self.kind.read(value) if value else self.default
        setattr(section, self.name, result)
        return result

    @property
    def spelt_default(self) -> str | float | None:
        return None if self.default is None else self.kind.spell(self.default)


class Section:
    """A YAML mapping whose keys are declared as the attributes of a subclass.

    A subclass of a section has its keys too, and may declare some of them anew.
    """

    # Every key by its name, in the order in which messages and the manual list them.
    declared: ClassVar[dict[str, Key[Any]]] = {}
    # The name of a key whose value may be written alone, in place of the whole mapping.
    shorthand: ClassVar[str] = ""
    # What to say of a value that is no mapping, where the general message would not help.
    not_a_mapping: ClassVar[str] = ""
    # The kind of the keys that the user names. With None, an undeclared key is an error.
    other_keys: ClassVar[Kind[Any] | None] = None

    def __init_subclass__(cls) -> None:
        own = {name: key for name, key in vars(cls).items() if isinstance(key, Key)}
        cls.declared = cls.declared | own

    def __init__(self, value: Value) -> None:
        self.whole = value
        if self.shorthand and not value.is_mapping:
            self.written = Fields(value)
            self.written[self.shorthand] = value
        elif self.not_a_mapping and value and not value.is_mapping:
            raise value.error(self.not_a_mapping)
        else:
            self.written = value.mapping(None if self.other_keys else self.declared)

    def source(self, key: Key[Any]) -> Value:
        """A key's value as it was written, with its line. It is false if the key is left out."""
        return self.written[key.name]

    def error(self, key: Key[Any], text: str) -> UsageError:
        """An error at the line of a key, or at the section's own if the key is left out."""
        return self.source(key).error(text)

    def missing(self, key: Key[Any]) -> UsageError:
        """The error for a required key that is left out. Override it to show an example."""
        return self.error(key, f"{self.whole.key} needs `{key.name}`")

    @classmethod
    def extra_schema(cls) -> Schema:
        """Rules that involve several keys, for those that an editor should check too."""
        return {}
