"""Reads the user's own judge.yaml, and then the workspace's, which overrides it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.errors import Unsupported
from judge.files import document
from judge.languages.table import Languages, absolute

NAMES = ("judge.yaml", "judge.yml")


class Settings(NamedTuple):
    languages: Languages
    library: tuple[Path, ...] = ()  # the workspace's folders first
    public_library: tuple[Path, ...] = ()  # those of the workspace, which anyone may use
    files: tuple[Path, ...] = ()  # where it is, or would be, read from
    templates: Mapping[str, Path] = {}  # by language


def places(workspace: Path | None) -> tuple[Path, ...]:
    """The paths where settings may lie. With no workspace, the current folder stands for one."""
    folders = dict.fromkeys((_own_folder(), Path(os.path.abspath(workspace or "."))))
    return tuple(folder / name for folder in folders for name in NAMES)


def load(workspace: Path | None) -> Settings:
    own, files = _own_folder(), places(workspace)
    languages, library, public = Languages(), list[Path](), list[Path]()
    templates: dict[str, Path] = {}
    for file in filter(os.path.isfile, files):
        keys = document.read(file).mapping(("languages", "extensions", "library", "templates"))
        languages.add(keys["languages"], trusted=file.parent == own)
        languages.set_defaults(keys["extensions"])
        found = [_folder(item) for item in keys["library"].items()]
        library[:0] = found
        public[:0] = [] if file.parent == own else found
        _add_templates(templates, keys["templates"], languages)
    return Settings(languages, tuple(library), tuple(public), files, templates)


def _add_templates(paths: dict[str, Path], listed: document.Value, languages: Languages) -> None:
    """A key is a language or an extension. An empty value removes an earlier file's template."""
    if listed and not listed.is_mapping:
        raise listed.error("write templates: {cpp: template.cpp}")
    for key, value in listed.mapping().items():
        owners = [] if key in languages else languages.for_file(f"a.{key.lstrip('.')}")
        try:
            name = (owners[0] if owners else languages.named(key)).name
        except Unsupported as error:
            raise value.error(f"templates: {error}") from None
        paths.pop(name, None)
        if value.text():
            paths[name] = Path(absolute(value.text(), value.path))


def _folder(value: document.Value) -> Path:
    folder = Path(absolute(value.text(), value.path))
    if not value.text() or not folder.is_dir():
        advice = f"paths start from the folder of {value.path.name}"
        raise value.error(
            f"library names {value.text() or 'nothing'}, which is no folder; {advice}"
        )
    return folder


def _own_folder() -> Path:
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return Path(os.path.abspath(config), "judge")
