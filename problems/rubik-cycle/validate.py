import re
import sys

lines = sys.stdin.readlines()
if not 1 <= len(lines) <= 5000:
    sys.exit("expected 1 to 5,000 lines")
for number, line in enumerate(lines, 1):
    if not re.fullmatch(r"[FBUDLRfbudlr]{1,80}\n", line):
        sys.exit(f"line {number}: expected 1 to 80 of the letters FBUDLR, in either case")
