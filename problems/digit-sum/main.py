from solution import digit_sum

print(digit_sum(int(input())))
