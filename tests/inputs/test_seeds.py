"""A seed always gives the same input, whatever else the process has done."""

import os
import subprocess
import sys

from judge.inputs import shapes
from judge.inputs.notation import describe

PRINT_INPUTS = r"""
from judge.inputs import shapes
from judge.inputs.notation import describe

format = "t\nt:\n n m\n n-1: u v\n p[n-1]\n m: x y\n s\n 2: 1 a | 2 b"
where = {"t": "2..4", "n m": "3..9", "u v": "tree n", "p": "parents n", "x y": "graph n"}
description = describe(format, where | {"s": "[a-z]{n}", "a b": "1..99"})
for seed in range(30):
    print(shapes.sample(description, seed, 6))
"""


def test_neither_the_allocator_nor_the_hash_seed_changes_an_input():
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", PRINT_INPUTS],
            env=os.environ | {"PYTHONMALLOC": allocator, "PYTHONHASHSEED": hash_seed},
        )
        for allocator, hash_seed in (("pymalloc", "1"), ("malloc", "2"))
    )
    assert first == second and len(set(first.splitlines())) == 30


def test_the_trees_of_one_input_are_all_shuffled_or_all_in_order():
    description = describe("n\n6:\n n-1: u v", {"n": "30", "u v": "tree n"})
    kinds = []
    for seed in range(40):
        children = [
            int(line.split()[1]) for line in shapes.sample(description, seed, 30).splitlines()[1:]
        ]
        kinds.append({children[at : at + 29] == list(range(2, 31)) for at in range(0, 6 * 29, 29)})
    assert {True, False} not in kinds
    assert 5 <= kinds.count({True}) <= 22  # One input in three is left in order.
