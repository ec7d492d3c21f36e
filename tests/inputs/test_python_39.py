"""An exported package carries these modules as its validator, which may run on Python 3.9."""

import ast
from pathlib import Path

from judge import inputs


def test_nothing_is_assigned_within_a_subscript():
    for module in Path(inputs.__file__).parent.glob("*.py"):
        nodes = ast.walk(ast.parse(module.read_text("utf-8")))
        slices = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
        assert not any(isinstance(one, ast.NamedExpr) for one in slices), module.name
