"""Wrong: takes the permutation's longest cycle for its order."""

import itertools
import sys

# A sticker is a point: 2 or -2 on the axis that it faces along, and -1, 0 or 1 on the other two.
STICKERS = [
    p for p in itertools.product(range(-2, 3), repeat=3) if sum(abs(x) // 2 for x in p) == 1
]
FACES = {"R": (0, 1), "L": (0, -1), "U": (1, 1), "D": (1, -1), "F": (2, 1), "B": (2, -1)}


def turned(point, axis, side, way):
    moved = list(point)
    if point[axis] * side > 0:
        a, b = (axis + 1) % 3, (axis + 2) % 3
        moved[a], moved[b] = point[b] * side * way, -point[a] * side * way
    return STICKERS.index(tuple(moved))


TURNS = {
    letter: [turned(point, *FACES[letter.upper()], 1 if letter < "a" else -1) for point in STICKERS]
    for letter in "FBUDLRfbudlr"
}

for line in sys.stdin.read().split():
    places = range(54)
    for letter in line:
        places = [TURNS[letter][place] for place in places]
    lengths, unseen = [], set(places)
    while unseen:
        place, length = min(unseen), 0
        while place in unseen:
            unseen.remove(place)
            place, length = places[place], length + 1
        lengths.append(length)
    print(max(lengths))
