import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"\d+ \d+\n\d+( \d+)*\n", text):
    sys.exit("expected n and the target, then a line of numbers")
n, target, *numbers = map(int, text.split())
if not len(numbers) == n <= 10**5:
    sys.exit("the second line must hold n numbers, at most 100,000")
if max(target, *numbers) > 10**9:
    sys.exit("a number is over 10^9")
