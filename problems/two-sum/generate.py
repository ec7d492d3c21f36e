"""generate.py SEED [SIZE]: SIZE numbers."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
n = min(int(sys.argv[2]), 10**5) if len(sys.argv) > 2 else 8
print(n, rng.randint(0, 20 * n))
print(*(rng.randint(0, 10 * n) for _ in range(n)))
