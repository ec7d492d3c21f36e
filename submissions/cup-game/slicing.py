"""Keeps the circle as a list that starts at the current cup, and rebuilds it on each move."""

labels, count, moves = input().split()
count = int(count)
cups = [*map(int, labels), *range(10, count + 1)]
for _ in range(int(moves)):
    current, lifted = cups[0], cups[1:4]
    target = current - 1 or count
    while target in lifted:
        target = target - 1 or count
    after = cups.index(target) + 1
    cups = cups[4:after] + lifted + cups[after:] + [current]

one = cups.index(1)
rest = cups[one + 1 :] + cups[:one]
print("".join(map(str, rest)) if count == 9 else rest[0] * rest[1])
