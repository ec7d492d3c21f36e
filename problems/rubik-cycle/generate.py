"""generate.py SEED [SIZE]: SIZE lines, which take some 1,300 turns each to simulate."""

import random
import sys

rng = random.Random(int(sys.argv[1]))
for _ in range(min(int(sys.argv[2]), 5000) if len(sys.argv) > 2 else 5):
    print("".join(rng.choices("FBUDLRfbudlr", k=rng.randint(1, 20))))
