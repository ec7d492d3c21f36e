"""The optional parts of an installation."""

import importlib.util

from judge.errors import UsageError

_MODULES = {
    "cluster": ("distributed",),
    "mutate": ("tree_sitter",),
    "server": ("starlette", "uvicorn", "argon2", "python_multipart"),
}


def require(extra: str, need: str) -> None:
    if not all(map(importlib.util.find_spec, _MODULES[extra])):
        raise UsageError(f"{need}; in the judge's checkout run `pip install '.[{extra}]'`")
