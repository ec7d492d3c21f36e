"""generate.py SEED [SIZE]: about SIZE cups, and as many moves."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = int(sys.argv[2]) if len(sys.argv) > 2 else 20
print("".join(rng.sample("123456789", 9)), min(max(size, 9), 10**6), min(size, 10**7))
