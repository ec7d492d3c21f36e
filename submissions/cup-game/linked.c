// A linked list, as an array that holds the next cup at the index of each label.
#include <stdio.h>

static int after[1000001];

int main(void) {
    char labels[10];
    int count, moves;
    if (scanf("%9s %d %d", labels, &count, &moves) != 3) return 1;

    int current = labels[0] - '0', last = current;
    for (int i = 1; i < count; i++) {
        int cup = i < 9 ? labels[i] - '0' : i + 1;
        after[last] = cup;
        last = cup;
    }
    after[last] = current;

    while (moves--) {
        int first = after[current], second = after[first], third = after[second];
        int target = current;
        do target = target > 1 ? target - 1 : count;
        while (target == first || target == second || target == third);
        after[current] = after[third];
        after[third] = after[target];
        after[target] = first;
        current = after[current];
    }

    if (count > 9) printf("%lld", (long long)after[1] * after[after[1]]);
    else for (int cup = after[1]; cup != 1; cup = after[cup]) printf("%d", cup);
    puts("");
}
