// Simulates 3x3 faces, copied on each turn, until the cube is solved.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct { char face[6][3][3]; } Cube;
typedef struct { int face, row, column, down, across; } Strip;  // its first sticker, and its step

// The faces lie as on an unfolded cube: L F R B in a row, U above F and D below it.
// A clockwise turn moves each strip round a face to the next in its ring.
enum { F, B, U, D, L, R };
static const char LETTERS[] = "FBUDLR";
static const Strip RINGS[6][4] = {
    {{U, 2, 0, 0, 1}, {R, 0, 0, 1, 0}, {D, 0, 2, 0, -1}, {L, 2, 2, -1, 0}},
    {{U, 0, 0, 0, 1}, {L, 2, 0, -1, 0}, {D, 2, 2, 0, -1}, {R, 0, 2, 1, 0}},
    {{F, 0, 0, 0, 1}, {L, 0, 0, 0, 1}, {B, 0, 0, 0, 1}, {R, 0, 0, 0, 1}},
    {{F, 2, 0, 0, 1}, {R, 2, 0, 0, 1}, {B, 2, 0, 0, 1}, {L, 2, 0, 0, 1}},
    {{F, 0, 0, 1, 0}, {D, 0, 0, 1, 0}, {B, 2, 2, -1, 0}, {U, 0, 0, 1, 0}},
    {{F, 0, 2, 1, 0}, {U, 0, 2, 1, 0}, {B, 2, 0, -1, 0}, {D, 0, 2, 1, 0}},
};

static char *sticker(Cube *cube, Strip s, int i) {
    return &cube->face[s.face][s.row + i * s.down][s.column + i * s.across];
}

static Cube turn(Cube old, int f, int clockwise) {
    Cube new = old;
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            new.face[f][r][c] = clockwise ? old.face[f][2 - c][r] : old.face[f][c][2 - r];
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < 3; i++)
            *sticker(&new, RINGS[f][(k + (clockwise ? 1 : 3)) % 4], i) = *sticker(&old, RINGS[f][k], i);
    return new;
}

int main(void) {
    Cube solved;
    for (int f = 0; f < 6; f++) memset(solved.face[f], f, 9);
    char line[81];
    while (scanf("%80s", line) == 1) {
        Cube cube = solved;
        int times = 0;
        do {
            for (char *letter = line; *letter; letter++)
                cube = turn(cube, strchr(LETTERS, toupper(*letter)) - LETTERS, isupper(*letter));
            times++;
        } while (memcmp(&cube, &solved, sizeof cube));
        printf("%d\n", times);
    }
}
