// Waits for ever: its first guess stays in the output buffer.
#include <stdio.h>

int main(void) {
    char reply[16] = "";
    for (int low = 1, high = 1000; reply[0] != 'c';) {
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        if (scanf("%15s", reply) != 1) break;
        if (reply[0] == 'h') low = guess + 1;
        else high = guess - 1;
    }
}
