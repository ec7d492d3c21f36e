"""Right too, though it often finds another pair than seen.py."""

n, target = map(int, input().split())
items = sorted((int(word), position) for position, word in enumerate(input().split(), 1))
low, high = 0, n - 1
while low < high and items[low][0] + items[high][0] != target:
    if items[low][0] + items[high][0] < target:
        low += 1
    else:
        high -= 1
print(f"{items[low][1]} {items[high][1]}" if low < high else "none")
