"""As rotate.py, with NumPy's rot90 and slices. On 3x3 arrays the calls cost more than the work."""

import sys

import numpy as np

F, B, U, D, L, R = range(6)
at = np.s_
RINGS = [
    [at[U, 2, :], at[R, :, 0], at[D, 0, ::-1], at[L, ::-1, 2]],
    [at[U, 0, :], at[L, ::-1, 0], at[D, 2, ::-1], at[R, :, 2]],
    [at[F, 0, :], at[L, 0, :], at[B, 0, :], at[R, 0, :]],
    [at[F, 2, :], at[R, 2, :], at[B, 2, :], at[L, 2, :]],
    [at[F, :, 0], at[D, :, 0], at[B, ::-1, 2], at[U, :, 0]],
    [at[F, :, 2], at[U, :, 2], at[B, ::-1, 0], at[D, :, 2]],
]
SOLVED = np.arange(6).repeat(9).reshape(6, 3, 3)


def turn(cube, face, clockwise):
    step = 1 if clockwise else -1
    new = cube.copy()
    new[face] = np.rot90(cube[face], -step)
    for k in range(4):
        new[RINGS[face][(k + step) % 4]] = cube[RINGS[face][k]]
    return new


for line in sys.stdin.read().split():
    cube, times = SOLVED, 0
    while times == 0 or not np.array_equal(cube, SOLVED):
        for letter in line:
            cube = turn(cube, "FBUDLR".index(letter.upper()), letter.isupper())
        times += 1
    print(times)
