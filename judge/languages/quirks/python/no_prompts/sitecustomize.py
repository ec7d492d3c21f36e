"""Loaded into a Python solution under `prompts: ignore`: its input() then prints no prompt."""

import builtins

_input = builtins.input
vars(builtins)["input"] = lambda prompt="": _input()
