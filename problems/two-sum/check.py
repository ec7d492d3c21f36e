"""The checker. testlib protocol: check.py INPUT OUTPUT ANSWER; exit status 1 rejects."""

import sys
from pathlib import Path

given, output, answer = (Path(name).read_bytes().split() for name in sys.argv[1:4])
n, target, *numbers = map(int, given)
if output == [b"none"]:
    sys.exit(0 if answer == output else "a pair exists")
if len(output) != 2 or not all(word.isdigit() and len(word) < 9 for word in output):
    sys.exit("expected two positions, or none")
i, j = map(int, output)
if i == j or not (1 <= i <= n and 1 <= j <= n):
    sys.exit(f"{i} and {j} are not two different positions")
if numbers[i - 1] + numbers[j - 1] != target:
    sys.exit(f"{numbers[i - 1]} + {numbers[j - 1]} is not {target}")
