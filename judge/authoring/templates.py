"""Starts submissions/ID/ from the templates that judge.yaml names."""

import os
from pathlib import Path

from judge.errors import UsageError, short_path, warn
from judge.files import atomic
from judge.languages import quirks, settings
from judge.languages.settings import Settings
from judge.languages.table import Language
from judge.model import Group, Problem, Program
from judge.solutions import gather, last_saved


def start_solutions(home: Path, problem: str) -> list[Path]:
    """A file for each template: a copy, or the solution in that language that is there already.

    A fault in the settings is only warned of, since the problem is of use without a template.
    """
    folder = home / "submissions" / problem
    folder.mkdir(parents=True, exist_ok=True)
    try:
        chosen = settings.load(home)
    except UsageError as error:
        warn(f"no template is used: {error}")
        return []
    started = []
    for name, template in chosen.templates.items():
        language = chosen.languages[name]
        try:
            there = last_saved.sources(folder, chosen, name)
            started.append(there[0] if there else _copy(template, folder, language, chosen))
        except OSError as error:
            warn(f"the template {short_path(template)} is not used: {error.strerror}")
    return list(dict.fromkeys(started))


def _copy(template: Path, folder: Path, language: Language, chosen: Settings) -> Path:
    own = quirks.of(language)
    stem = own.template_stem(template.stem)
    keeps_suffix = language.owns(template.name) or not language.extensions
    target = folder / (stem + (template.suffix if keeps_suffix else language.extensions[0]))

    def moved(path: str) -> str:
        return _path_from_copy(path, template, folder, chosen)

    atomic.create(target, own.with_paths_changed(template.read_bytes(), moved))
    for lost in sorted(_used(template, language, chosen) - _used(target, language, chosen)):
        advice = "name it from a `library` folder of judge.yaml"
        warn(f"{template.name} uses {short_path(lost)}, which its copy does not find; {advice}")
    return target


def _path_from_copy(name: str, template: Path, folder: Path, chosen: Settings) -> str:
    """What the copy must write for a header that the template names from its own folder."""
    header = Path(os.path.normpath(template.parent / name))
    if os.path.isabs(name) or not os.path.isfile(header):
        return name
    if not header.is_relative_to(folder.parent.parent):  # so that the workspace can be moved
        for library in filter(header.is_relative_to, chosen.library):
            return str(header.relative_to(library))
    return os.path.relpath(header, folder)


def _used(file: Path, language: Language, chosen: Settings) -> set[Path]:
    paths = gather.paths(Program(file, language.name), Problem("", file, Group("", ())), chosen)
    return {path.resolve() for path in paths} - {file.resolve()}
