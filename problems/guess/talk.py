"""The interactor. Kattis protocol: talk.py INPUT ANSWER FEEDBACK/"""

import os
import sys
from pathlib import Path


def reject(reason):
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


secret = int(Path(sys.argv[1]).read_text())
for _ in range(10):
    line = sys.stdin.buffer.readline(100).strip()
    if not line.isdigit():
        reject("expected a guess: a whole number on a line of its own")
    guess = int(line)
    print("correct" if guess == secret else "higher" if guess < secret else "lower", flush=True)
    if guess == secret:
        os.close(1)
        if sys.stdin.buffer.read(100).strip():
            reject("went on guessing after `correct`")
        os._exit(42)
sys.stdin.buffer.readline(100)  # the eleventh
reject(f"ten guesses did not find {secret}")
