"""`.generated.json`, which records the cases of a folder that the judge generated."""

import json
from pathlib import Path

NAME = ".generated.json"

# A digest of each of a case's files, by its extension, and under "from" one of what made them.
Entry = dict[str, str]
EDGE = {"by": "edges"}  # in the entry of a case that `--edges` made
EDGE_PREFIX = "edge-"  # how the stem of such a case starts


def read(folder: Path) -> dict[str, Entry] | None:
    """The entries by the names of their cases, or None if the file is damaged."""
    try:
        cases = json.loads((folder / NAME).read_bytes())["cases"]
        return {name: dict(entry) for name, entry in cases.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def content(entries: dict[str, Entry]) -> bytes:
    return json.dumps({"version": 1, "cases": entries}, indent=1, sort_keys=True).encode() + b"\n"


def edges(entries: dict[str, Entry]) -> set[str]:
    return {name for name, entry in entries.items() if EDGE.items() <= entry.items()}
