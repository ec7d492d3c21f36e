import re
import sys

found = re.fullmatch(r"([1-9]{9}) ([1-9]\d*) (0|[1-9]\d*)\n", sys.stdin.read())
if not found:
    sys.exit("expected one line: LABELS CUPS MOVES")
if len(set(found[1])) != 9:
    sys.exit("LABELS must hold each of the digits 1 to 9 once")
if not 9 <= int(found[2]) <= 10**6:
    sys.exit("CUPS must be from 9 to 1,000,000")
if int(found[3]) > 10**7:
    sys.exit("MOVES must be at most 10,000,000")
