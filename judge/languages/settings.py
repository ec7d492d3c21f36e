"""What judge.yaml says."""

from pathlib import Path
from typing import NamedTuple

from judge.languages.table import Languages


class Settings(NamedTuple):
    languages: Languages
    library: tuple[Path, ...] = ()
    files: tuple[Path, ...] = ()  # where it is, or would be, read from


def places(workspace: Path | None) -> tuple[Path, ...]:
    return tuple(workspace / name for name in ("judge.yaml", "judge.yml")) if workspace else ()


def load(workspace: Path | None) -> Settings:
    return Settings(Languages(workspace), files=places(workspace))
