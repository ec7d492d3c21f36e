def digit_sum(n):
    total = 0
    while n > 0:  # a negative number never enters the loop
        total += n % 10
        n //= 10
    return total
