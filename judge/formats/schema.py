"""The JSON Schema of a section, from the declarations of its keys."""

import json
import re
from typing import Any

from judge.formats.keys import Key, Schema, Section


def as_text(section: type[Section], title: str) -> str:
    """The schema of a whole file, as `judge schema` prints it."""
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": title}
    return json.dumps(header | of_section(section), indent=2) + "\n"


def of_section(section: type[Section]) -> Schema:
    required = [name for name, key in section.declared.items() if key.required]
    schema: Schema = {
        "type": "object" if required else ["object", "null"],
        "properties": {name: _of_key(key) for name, key in section.declared.items()},
        "additionalProperties": section.other_keys.schema() if section.other_keys else False,
        **({"required": required} if required else {}),
        **section.extra_schema(),
    }
    if section.shorthand:
        return {"anyOf": [section.declared[section.shorthand].kind.schema(), schema]}
    return schema


def _of_key(key: Key[Any]) -> Schema:
    description = re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", key.help)  # its links are the manual's
    default = key.spelt_default
    if default is not None:
        shown = default if isinstance(default, str) else json.dumps(default)
        description += f" Default: {shown}."
    elif key.otherwise:
        description += f" Default: {key.otherwise}."
    schema = {"description": description, **key.kind.schema()}
    return schema if default is None else schema | {"default": default}
