/* Returns the sum of the decimal digits of n. */
int digit_sum(int n) {
    return 0; /* replace this line */
}
