"""Simulates 3x3 faces, copied on each turn by list comprehensions, until the cube is solved."""

import sys

# The faces lie as on an unfolded cube: L F R B in a row, U above F and D below it.
# A clockwise turn moves each strip of stickers round a face to the next in its ring.
TOP, BOTTOM = [(0, 0), (0, 1), (0, 2)], [(2, 0), (2, 1), (2, 2)]
LEFT, RIGHT = [(0, 0), (1, 0), (2, 0)], [(0, 2), (1, 2), (2, 2)]
F, B, U, D, L, R = range(6)
RINGS = [
    [(U, BOTTOM), (R, LEFT), (D, TOP[::-1]), (L, RIGHT[::-1])],
    [(U, TOP), (L, LEFT[::-1]), (D, BOTTOM[::-1]), (R, RIGHT)],
    [(F, TOP), (L, TOP), (B, TOP), (R, TOP)],
    [(F, BOTTOM), (R, BOTTOM), (B, BOTTOM), (L, BOTTOM)],
    [(F, LEFT), (D, LEFT), (B, RIGHT[::-1]), (U, LEFT)],
    [(F, RIGHT), (U, RIGHT), (B, LEFT[::-1]), (D, RIGHT)],
]
SOLVED = [[[face] * 3 for _ in range(3)] for face in range(6)]


def sticker(cube, face, row, column):
    return cube[face][row][column]


def copy_row(cube, face, row):
    return [sticker(cube, face, row, 0), sticker(cube, face, row, 1), sticker(cube, face, row, 2)]


def turn(cube, face, clockwise):
    new = [[copy_row(cube, f, r) for r in range(3)] for f in range(6)]
    old = cube[face]
    for r in range(3):
        for c in range(3):
            new[face][r][c] = old[2 - c][r] if clockwise else old[c][2 - r]
    for k in range(4):
        source, cells = RINGS[face][k]
        target, places = RINGS[face][(k + (1 if clockwise else 3)) % 4]
        for i in range(3):
            new[target][places[i][0]][places[i][1]] = sticker(
                cube, source, cells[i][0], cells[i][1]
            )
    return new


for line in sys.stdin.read().split():
    cube, times = SOLVED, 0
    while times == 0 or cube != SOLVED:
        for letter in line:
            cube = turn(cube, "FBUDLR".index(letter.upper()), letter.isupper())
        times += 1
    print(times)
