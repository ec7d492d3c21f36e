def digit_sum(n):
    n, total = abs(n), 0
    while n > 0:
        total += n % 10
        n //= 10
    return total
