"""Crashes: labels run from 1 to the count, so the list is one short."""

labels, count, moves = input().split()
cups = [*map(int, labels), *range(10, int(count) + 1)]
after = [0] * int(count)
for index, cup in enumerate(cups):
    after[cups[index - 1]] = cup
