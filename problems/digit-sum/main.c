#include <stdio.h>

int digit_sum(int n);

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    printf("%d\n", digit_sum(n));
    return 0;
}
