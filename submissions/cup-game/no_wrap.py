"""Wrong: below the lowest label it settles for the lowest cup, and does not wrap round."""

labels, count, moves = input().split()
cups = [*map(int, labels), *range(10, int(count) + 1)]
for _ in range(int(moves)):
    current, lifted, others = cups[0], cups[1:4], cups[4:]
    cut = others.index(max((cup for cup in others if cup < current), default=min(others))) + 1
    cups = [*others[:cut], *lifted, *others[cut:], current]
print(*(cups * 2)[cups.index(1) + 1 :][:8], sep="")
