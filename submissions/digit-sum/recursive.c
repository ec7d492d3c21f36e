int digit_sum(int n) {
    if (n < 0) return digit_sum(-n);
    return n < 10 ? n : n % 10 + digit_sum(n / 10);
}
