def digit_sum(n):
    """Returns the sum of the decimal digits of n."""
    return 0  # replace this line
