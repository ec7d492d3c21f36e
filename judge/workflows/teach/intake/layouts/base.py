"""What every layout is given, and what it must give back."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from judge.model import Sender
from judge.workflows.teach.intake.contents import Contents
from judge.workflows.teach.intake.download import Download, Item
from judge.workflows.teach.intake.problem_names import ProblemNames


class Listing(NamedTuple):
    """Files and folders that lie side by side, and that may each belong to another student."""

    folder: Item | None  # what holds them; None for the paths on the command line
    entries: list[Item]  # those that no earlier round of the table has claimed
    told: str | None = None  # the word given to `--layout`
    has_claimed: bool = False  # whether an earlier round has taken some of the entries

    @property
    def containers(self) -> list[Item]:
        return [entry for entry in self.entries if entry.is_container]


class Person(NamedTuple):
    """Someone who sent work, before they are given a name that no other has."""

    place: tuple[str, ...]  # the path that they are named after; its last part is their name
    parts: list[tuple[str, Item]]  # by the student's own name for each; "" for their top folder
    sender: Sender = Sender()
    # The entries that a course site wrote itself, each with what the student typed into it.
    forms: Mapping[Item, str] = MappingProxyType({})

    @property
    def has_blank_forms_only(self) -> bool:
        """Whether they pressed the site's button, and sent nothing."""
        return all(self.forms.get(item) == "" for _, item in self.parts)

    @classmethod
    def named_after(cls, item: Item) -> "Person":
        """Makes the person whose whole work is this file, folder or archive."""
        return cls(place_beside(item, item.stem), [("" if item.is_container else item.name, item)])


class Upload(NamedTuple):
    """A file or a folder that a course site has named after its sender.

    One student's uploads may lie in several downloads, so they are joined into a `Person` only
    when every path has been read.
    """

    site: str
    id: str
    name: str  # of the sender
    item: Item
    inner: str  # the student's own name for it; "" for a folder of their files
    attempt: tuple[int, ...] = ()  # a later one is greater; empty if the site does not say
    late: bool = False


Found = Person | Upload


class Context(NamedTuple):
    """What a layout may consult."""

    download: Download
    names: ProblemNames
    contents: Contents
    deadline: datetime | None
    read_class: Callable[[Item], list[Found]]  # reads a folder's entries by the whole table


class Layout(ABC):
    """One way in which entries belong to students."""

    name: ClassVar[str]  # the word for `--layout` that says so

    def __init__(self, context: Context) -> None:
        self.download, self.names, self.contents, self.deadline, self.read_class = context

    @abstractmethod
    def recognise(self, listing: Listing) -> list[Item]:
        """Returns the entries that are laid out in this way.

        A layout claims only what it has evidence for. It never takes an entry because no other
        layout would, since the teacher is asked about an entry that none claims.
        """

    @abstractmethod
    def read(self, listing: Listing, entries: list[Item]) -> list[Found]:
        """Says whose these entries are. One that is given to nobody is listed as unused."""


def place_beside(item: Item, name: str) -> tuple[str, ...]:
    """Returns the `place` of a person of this name, in the folder that holds the item."""
    return (*PurePosixPath(os.path.abspath(item.shown)).parent.parts, name)
